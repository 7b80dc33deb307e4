"""Concrete mechanisms and runs, held against the papers' bounds."""
