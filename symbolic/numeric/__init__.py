"""The values of trees at given numbers, apart from the kernel's own.

`exact` evaluates in rationals and Arb balls, and `refuted` rests on it. `floats` evaluates over NumPy
arrays and decides nothing. `sampling` finds points that satisfy a list of givens.
"""
