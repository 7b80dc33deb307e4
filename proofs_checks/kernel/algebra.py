"""The normal form of a term: a rational number times integer powers of irreducible polynomials.

The polynomials are in atoms: variables, and applications of functions to terms in normal form.
Wherever a term has a value, its normal form has the same one, and each factor with a negative
power is not zero. Where the term has none, nothing is promised, so callers prove definedness first.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from math import comb, lcm, prod
from typing import Any

from flint import fmpq_mpoly_ctx

from proofs_checks.kernel.steps import Rejected
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import (
    ONE,
    Add,
    Big,
    Call,
    Const,
    Div,
    E,
    Indexed,
    Mul,
    Neg,
    Node,
    Num,
    Pow,
    Rel,
    Var,
    lift,
    literal,
)

# A power past these limits stays whole, as an atom; a larger expansion is refused.
_MAX_POWER_OF_SUM, _MAX_POWER_OF_ATOM, _MAX_BITS, _MAX_TERMS = 24, 200, 100_000, 20_000
_MAX_ROOT = 6
_HALF = lift(Fraction(1, 2))


def _product(coefficient: Fraction | int, powers: Iterable[tuple[Node, int]]) -> Node:
    factors = [base if power == 1 else Pow(base, lift(power)) for base, power in powers]
    if abs(coefficient) != 1 or not factors:
        factors.insert(0, lift(abs(Fraction(coefficient))))
    product = factors[0] if len(factors) == 1 else Mul(tuple(factors))
    return Neg(product) if coefficient < 0 else product


def _whole(number: Any) -> int:
    if number.q != 1:
        raise Rejected("a factor of an integer polynomial has a fractional coefficient")
    return int(number.p)


@dataclass(frozen=True)
class Polynomial:
    node: Node
    atoms: tuple[Node, ...] = field(compare=False)
    terms: tuple[tuple[tuple[int, ...], int], ...] = field(compare=False)
    """The exponent of each atom, and the coefficient."""

    @property
    def is_atom(self) -> bool:
        return len(self.terms) == 1

    @staticmethod
    @lru_cache(maxsize=1 << 14)
    def of_atom(atom: Node) -> Polynomial:
        return Polynomial(atom, (atom,), (((1,), 1),))

    @staticmethod
    def of(atoms: tuple[Node, ...], polynomial: Any) -> Polynomial:
        used = [k for k, degree in enumerate(polynomial.degrees()) if degree]
        atoms = tuple([atoms[k] for k in used])
        terms = tuple([(tuple([int(row[k]) for k in used]), _whole(c)) for row, c in polynomial.terms()])
        parts = [_product(c, [(a, n) for a, n in zip(atoms, row, strict=True) if n]) for row, c in terms]
        return Polynomial(parts[0] if len(parts) == 1 else Add(tuple(parts)), atoms, terms)

    def within(self, ring: Any, places: Mapping[Node, int]) -> Any:
        columns = [places[atom] for atom in self.atoms]
        terms = {}
        for row, coefficient in self.terms:
            spread = [0] * len(places)
            for column, exponent in zip(columns, row, strict=True):
                spread[column] = exponent
            terms[tuple(spread)] = coefficient
        return ring.from_dict(terms)


Factors = tuple[tuple[Polynomial, int], ...]


@dataclass(frozen=True)
class Form:
    coefficient: Fraction
    factors: Factors = ()

    @staticmethod
    def of(coefficient: Fraction, factors: Iterable[tuple[Polynomial, int]]) -> Form:
        powers: dict[Polynomial, int] = {}
        for factor, power in factors if coefficient else ():
            powers[factor] = powers.get(factor, 0) + power
        kept = [item for item in powers.items() if item[1]]
        return Form(coefficient, tuple(sorted(kept, key=lambda item: text(item[0].node))))

    @staticmethod
    def of_atom(atom: Node) -> Form:
        return Form(Fraction(1), ((Polynomial.of_atom(atom), 1),))

    def __mul__(self, other: Form) -> Form:
        return Form.of(self.coefficient * other.coefficient, self.factors + other.factors)

    def __pow__(self, power: int) -> Form:
        if power < 0 and not self.coefficient:
            raise Rejected("division by zero")
        return Form.of(self.coefficient**power, [(factor, n * power) for factor, n in self.factors])

    def __neg__(self) -> Form:
        return Form(-self.coefficient, self.factors)

    @cached_property
    def atoms(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(atom for factor, _ in self.factors for atom in factor.atoms))

    @cached_property
    def node(self) -> Node:
        top = _product(self.coefficient, [(f.node, n) for f, n in self.factors if n > 0])
        bottom = [(f.node, -n) for f, n in self.factors if n < 0]
        return Div(top, _product(1, bottom)) if bottom else top


def total(forms: Iterable[Form]) -> Form:
    """The sum: take out the common factors, expand the rest and factor it again."""
    return _total(tuple([form for form in forms if form.coefficient]))


@lru_cache(maxsize=1 << 12)
def _total(forms: tuple[Form, ...]) -> Form:
    if len({form.factors for form in forms}) <= 1:
        return Form.of(sum((f.coefficient for f in forms), Fraction(0)), forms[0].factors if forms else ())
    tables = [dict(form.factors) for form in forms]
    common = {f: min(table.get(f, 0) for table in tables) for table in tables for f in table}
    atoms = tuple(sorted({atom for factor in common for atom in factor.atoms}, key=text))
    # Over the rationals, since python-flint 0.9 overflows when it sorts large integer factors.
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    places = {atom: place for place, atom in enumerate(atoms)}
    polynomials = {factor: factor.within(ring, places) for factor in common}
    scale = lcm(*(form.coefficient.denominator for form in forms))
    expanded = ring.constant(0)
    for form, table in zip(forms, tables, strict=True):
        term = ring.constant(int(form.coefficient * scale))
        for factor, least in common.items():
            if power := table.get(factor, 0) - least:
                if len(factor.atoms) > 2 and comb(len(factor.terms) + power - 1, power) > 50 * _MAX_TERMS:
                    raise Rejected("a power is too large to expand")
                term *= polynomials[factor] ** power
                if len(term) > _MAX_TERMS:
                    raise Rejected("a product is too large to expand")
        expanded += term
    content, pieces = expanded.factor()
    found = [(Polynomial.of(atoms, piece), int(power)) for piece, power in pieces]
    return Form.of(Fraction(_whole(content), scale), [*common.items(), *found])


def _expands(base: Form, power: int) -> bool:
    bits = max(abs(base.coefficient.numerator), base.coefficient.denominator).bit_length() - 1
    return bits * abs(power) <= _MAX_BITS and (
        abs(power) == 1
        or all(
            abs(n * power) <= (_MAX_POWER_OF_ATOM if factor.is_atom else _MAX_POWER_OF_SUM)
            for factor, n in base.factors
        )
    )


def root_degree(atom: Node) -> int | None:
    """n, if the atom is the n-th root of its base for a small n."""
    power = literal(atom.exponent) if isinstance(atom, Pow) else None
    return power.denominator if power and power.numerator == 1 < power.denominator <= _MAX_ROOT else None


@lru_cache(maxsize=1 << 14)
def _without_powers_of_roots(form: Form) -> Form:
    """Replace sqrt(u)^2 by u, and so on, which is right wherever the root has a value."""
    degrees = {atom: degree for atom in form.atoms if (degree := root_degree(atom))}
    if not degrees:
        return form

    def power_of(atom: Node, power: int) -> Form:
        whole = int(power / degrees[atom]) if atom in degrees else 0
        rest = Form.of_atom(atom) ** (power - whole * degrees.get(atom, 0))
        return rest * normal(atom.children[0]) ** whole if whole else rest

    result = Form(form.coefficient)
    for factor, power in form.factors:
        powers = [list(zip(factor.atoms, row, strict=True)) for row, _ in factor.terms]
        if factor.is_atom:
            result *= power_of(factor.node, power)
        elif any(n >= degrees.get(atom, n + 1) for row in powers for atom, n in row):
            terms = [
                prod((power_of(*item) for item in row), start=Form(Fraction(c)))
                for row, (_, c) in zip(powers, factor.terms, strict=True)
            ]
            result *= total(terms) ** power
        else:
            result *= Form(Fraction(1), ((factor, power),))
    return form if result == form else _without_powers_of_roots(result)


@lru_cache(maxsize=1 << 15)
def _binders(node: Node) -> int:
    return isinstance(node, Big) + max(map(_binders, node.children), default=0)


class Normalizer:
    """Normal forms in which each atom among `equations` is replaced by the term that it equals."""

    def __init__(self, equations: Mapping[Node, Node]) -> None:
        self.equations = equations
        self.form = lru_cache(maxsize=1 << 15)(lambda node: _without_powers_of_roots(self._form(node)))

    def _atom(self, atom: Node) -> Form:
        return self.form(self.equations[atom]) if atom in self.equations else Form.of_atom(atom)

    def _form(self, node: Node) -> Form:
        match node:
            case Num():
                return Form(node.value)
            case Const("e"):
                return self._atom(Call("exp", (ONE,)))
            case Var() | Const():
                return self._atom(node)
            case Neg(operand):
                return -self.form(operand)
            case Add(terms):
                return total([self.form(term) for term in terms])
            case Mul(factors):
                forms = [self.form(factor) for factor in factors]
                coefficient = prod((form.coefficient for form in forms), start=Fraction(1))
                return Form.of(coefficient, [item for form in forms for item in form.factors])
            case Div(top, bottom):
                return self.form(top) * self.form(bottom) ** -1
            case Call("sqrt", (radicand,)):
                return self.form(Pow(radicand, _HALF))
            case Pow(base, exponent) if base is E:
                return self.form(Call("exp", (exponent,)))
            case Pow(base, exponent):
                low, high = self.form(base), self.form(exponent)
                power = high.coefficient
                if not high.factors and power.denominator == 1 and _expands(low, power.numerator):
                    return low**power.numerator
                return self._atom(Pow(low.node, high.node))
            case Call() | Indexed():
                return self._atom(node.map(lambda arg: self.form(arg).node))
            case Big(kind, _, index, start, stop):
                # One name for the index makes sums that differ only in that name one atom. The
                # equations speak of free variables, so they do not reach under the binder.
                name = f"_{_binders(node)}"
                name = index if name in node.free else name
                body = normal(body_at(node, Var(name))).node
                big = Big(kind, body, name, self.form(start).node, self.form(stop).node)
                return self.form(big) if _binders(big) < _binders(node) else self._atom(big)
        raise Rejected(f"{text(node)} is not a term")


normal = Normalizer({}).form


@lru_cache(maxsize=1 << 15)
def difference(relation: Rel) -> Form:
    return normal(relation.left - relation.right)
