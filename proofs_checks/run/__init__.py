"""Runs claims in worker processes that can be killed, and remembers their proofs."""
