"""The parts of `peers.py`: how a claim is posed to each peer, and how the answers are scored."""
