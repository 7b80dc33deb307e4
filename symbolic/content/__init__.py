"""What claims, proofs and bounds say. The public classes add LaTeX output and evaluation to these."""
