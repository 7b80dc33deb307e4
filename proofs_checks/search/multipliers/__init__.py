"""Proofs by multipliers, which are found in floats, rounded to rationals and checked by the kernel.

by_combination(space, a <= c, [a <= b, 2*b <= 2*c]) finds c - a = (b - a) + 1/2*(2*c - 2*b).
"""

from __future__ import annotations

from proofs_checks.search.multipliers.combinations import by_combination, combination_of

__all__ = ["by_combination", "combination_of"]
