"""Evaluate trees at given numbers. The kernel has an evaluator of its own.

`exact` evaluates in rationals and Arb balls, and `refuted` rests on it. `floats` evaluates over NumPy
arrays and decides nothing. `sampling` finds points that satisfy a list of givens.
"""
