"""Expansions as u tends to infinity: log(1 + 1/u) is 1/u - 1/(2*u^2) + O(1/u^3).

A monomial is the exponential of a sum of scales, each with a coefficient that is free of u. A scale is a
product of rational powers of u, log u, log log u and log log log u that tends to infinity. So u^a is
exp(a*log u), and the greatest scale in a quotient of monomials decides whether it grows or vanishes.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from proofs_checks.kernel.algebra import Form, total
from proofs_checks.kernel.steps import Rejected

Scale = tuple[Fraction | int, ...]
Monomial = tuple[tuple[Scale, Form], ...]
"""The greatest scale comes first."""
LOGS: tuple[Scale, ...] = ((0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))
UNIT = Form(Fraction(1))
_MOST_TERMS = 150


def monomial(parts: Iterable[tuple[Scale, Form]]) -> Monomial:
    return tuple(sorted(_collected(parts), key=lambda part: part[0], reverse=True))


def _collected(parts: Iterable[tuple[Any, Form]]) -> list[tuple[Any, Form]]:
    groups: dict[Any, list[Form]] = {}
    for key, coefficient in parts:
        groups.setdefault(key, []).append(coefficient)
    return [(key, whole) for key, group in groups.items() if (whole := total(group)).coefficient]


def raised(base: Monomial, power: Form) -> Monomial:
    return monomial((scale, coefficient * power) for scale, coefficient in base)


def quotient(top: Monomial, bottom: Monomial) -> Monomial:
    return monomial((*top, *raised(bottom, -UNIT)))


def _is_within(small: Monomial, large: Monomial) -> bool:
    """Whether plain numbers show that the first is O of the second."""
    ratio = quotient(small, large)
    return not ratio or (not ratio[0][1].factors and ratio[0][1].coefficient < 0)


@dataclass(frozen=True)
class Germ:
    """The sum of the `terms`, plus O of the sum of the `errors`."""

    terms: tuple[tuple[Monomial, Form], ...] = ()
    errors: tuple[Monomial, ...] = ()

    @staticmethod
    def of(terms: Iterable[tuple[Monomial, Form]], errors: Iterable[Monomial] = ()) -> Germ:
        kept: list[Monomial] = []
        for error in errors:
            if not any(_is_within(error, other) for other in kept):
                kept = [*(other for other in kept if not _is_within(other, error)), error]
        left = [term for term in _collected(terms) if not any(_is_within(term[0], e) for e in kept)]
        if len(left) + len(kept) > _MOST_TERMS:
            raise Rejected("an expansion is too long")
        return Germ(tuple(left), tuple(kept))

    @staticmethod
    def constant(value: Form) -> Germ:
        return Germ.of([((), value)])

    @property
    def sizes(self) -> tuple[Monomial, ...]:
        """It is O of their sum."""
        return *(size for size, _ in self.terms), *self.errors

    def __add__(self, other: Germ) -> Germ:
        return Germ.of(self.terms + other.terms, self.errors + other.errors)

    def __mul__(self, other: Germ) -> Germ:
        terms = [(monomial(m + n), c * d) for m, c in self.terms for n, d in other.terms]
        errors = [
            monomial(e + m) for a, b in ((self, other), (other, self)) for e in a.errors for m in b.sizes
        ]
        return Germ.of(terms, errors)

    def series(self, coefficients: list[Form]) -> Germ:
        """A smooth function, from its first Taylor coefficients at 0, at this germ, which vanishes."""
        result = Germ.of((), [raised(size, Form(Fraction(len(coefficients)))) for size in self.sizes])
        power = Germ.constant(UNIT)
        for coefficient in coefficients:
            result, power = result + power * Germ.constant(coefficient), power * self
        return result
