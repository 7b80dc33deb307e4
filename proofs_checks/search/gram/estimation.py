"""Performance estimation: multipliers for the known inequalities, after which a sum of squared norms remains.

From the cocoercivity L*dot(g, x) >= norm(g)^2 and 0 < eta <= 2/L, it finds that

    norm(x)^2 - norm(x - eta*g)^2 = 2*eta/L*(L*dot(g, x) - norm(g)^2) + eta/L*(2 - eta*L)*norm(g)^2.

A multiplier is a sum of products of the parameters and of terms in them whose signs are known. Only those
products are offered that have the right units, so the semidefinite program stays small.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, product
from math import prod

import numpy as np
from flint import fmpq_mat, fmpz_mat

from proofs_checks.kernel.algebra import Form, Polynomial, total
from proofs_checks.search.forms import (
    constant,
    denominator,
    excess,
    is_inequality,
    is_strict,
    of_factor,
    positive,
    union,
)
from proofs_checks.search.gram.frame import Frame
from proofs_checks.search.multipliers.combinations import Weighted
from proofs_checks.search.multipliers.rings import Exponents, Poly, PolynomialRing, terms_of
from proofs_checks.search.multipliers.semidefinite import Squares, decompose
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.syntax.tree import ONE, Rel, rel

_MOST_PARAMETERS, _MOST_SIGNED, _MOST_BLOCKS, _MOST_VECTORS = 6, 6, 1500, 14
_ONE_IS_POSITIVE = rel(ONE, ">", 0)
_Units = tuple[int, ...]


class Estimation:
    def __init__(self, space: Workspace, frame: Frame, goal: Rel, known: Sequence[Rel]) -> None:
        self.space, self.frame, self.goal = space, frame, goal
        reads = {formula: frame.read(excess(formula)) for formula in (goal, *known, _ONE_IS_POSITIVE)}
        forms = {f: total([frame.at_coordinate(read), read.rest]) for f, read in reads.items() if read}
        self.divisors = {f: divisor for f, form in forms.items() if (divisor := self._divisor(form))}
        """The positive term by which each formula is multiplied to become a polynomial."""
        forms = {
            f: forms[f] * divisor for f, divisor in self.divisors.items() if forms[f].coefficient or f is goal
        }
        ring = self.ring = PolynomialRing(
            union(form.atoms for form in (*forms.values(), *self.divisors.values()))
        )
        self.polynomials = {formula: ring.numerator(form) for formula, form in forms.items()}
        self.coordinates = [place for place, atom in enumerate(ring.atoms) if frame.varies(atom)]
        rows = [row for polynomial in self.polynomials.values() for row in terms_of(polynomial)]
        places = {p for row in rows if any(row[c] for c in self.coordinates) for p, n in enumerate(row) if n}
        self.parameters = sorted(places - set(self.coordinates))
        self.signed = self._signed(forms)
        for row in dict.fromkeys(tuple(n * (p not in places) for p, n in enumerate(row)) for row in rows):
            sign = rel(ring.node(ring.monomial(row)), ">=", 0)
            if any(row) and space.knows(sign):
                self.polynomials[sign], self.divisors[sign] = ring.monomial(row), constant(1)

    def _divisor(self, form: Form) -> Form | None:
        divisor = denominator(form)
        for scaled in (divisor, -divisor, divisor**2):
            if self.space.signs(scaled.node) == {1}:
                return scaled
        return None

    def _signed(self, forms: dict[Rel, Form]) -> list[Poly]:
        """The irreducible terms in the parameters, other than these themselves, that are not negative."""
        own = {self.ring.atoms[place] for place in self.parameters}
        factors = (f for form in (*forms.values(), *self.divisors.values()) for f, _ in form.factors)
        found = []
        for factor in dict.fromkeys(f for f in factors if own.issuperset(f.atoms) and not f.is_atom):
            terms = (of_factor(factor, sign) for sign in (1, -1))
            if term := next((t for t in terms if self.space.prove(positive(t, False), PLAIN)), None):
                found.append(self.ring.numerator(term))
        return found[:_MOST_SIGNED]

    def _signs(self, place: int) -> frozenset[int]:
        return self.space.context.signs.of_factor(Polynomial.of_atom(self.ring.atoms[place]))

    def _vectors(self) -> list[Poly]:
        """A basis of the vectors that matter: x - y, where x and y occur in no other way."""
        forms: dict[object, dict[int, object]] = {}
        for (number, polynomial), place in product(enumerate(self.polynomials.values()), self.coordinates):
            for row, value in terms_of(polynomial.derivative(place)).items():
                other = next(c for c in self.coordinates if row[c])
                forms.setdefault((number, place, *(row[p] for p in self.parameters)), {})[other] = value
        if not forms:
            return []
        reduced, rank = fmpq_mat(
            [[form.get(c, 0) for c in self.coordinates] for form in forms.values()]
        ).rref()
        gens = [self.ring.context.gen(place) for place in self.coordinates]
        return [sum(gen * reduced[row, c] for c, gen in enumerate(gens)) for row in range(rank)]

    def _gradings(self) -> np.ndarray:
        """The units of each atom, in as many systems as make every formula homogeneous."""
        tables = [np.array([*terms_of(polynomial)]) for polynomial in self.polynomials.values() if polynomial]
        kernel, count = fmpz_mat(
            np.unique(np.vstack([t - t[0] for t in tables]), axis=0).tolist()
        ).nullspace()
        return np.array([[int(entry) for entry in row[:count]] for row in kernel.tolist()], dtype=object)

    def _monomials(self, degree: int) -> Iterator[Exponents]:
        """In the parameters, with negative powers of those that are not 0."""
        steps = [(p, n) for p in self.parameters for n in (1, -1) if n > 0 or 0 not in self._signs(p)]
        for count in range(degree + 1):
            for chosen in combinations_with_replacement(steps, count):
                row = [0] * len(self.ring.atoms)
                for place, step in chosen:
                    row[place] += step
                if sum(map(abs, row)) == count:
                    yield tuple(row)

    def solve(self, level: int) -> list[Weighted] | None:
        """Show the goal, with multipliers whose degree grows with `level`, and return what it used."""
        vectors = self._vectors() if self.goal in self.polynomials else []
        if not 0 < len(vectors) <= _MOST_VECTORS or len(self.parameters) > _MOST_PARAMETERS:
            return None
        strict = [s for s in self.signed if self.space.signs(self.ring.node(s)) == {1}]
        for scale in (self.ring.one, *(strict if level > 1 else ())):
            if (used := self._solve(level, vectors, scale)) is not None:
                return used
        return None

    def _solve(self, level: int, vectors: list[Poly], scale: Poly) -> list[Weighted] | None:
        ring, gradings, degree = self.ring, self._gradings(), 2 * level + 1

        def units(term: Poly) -> np.ndarray:
            return np.array([*map(int, term.monomial(0))]) @ gradings  # type: ignore[no-any-return]

        # Negative powers are cleared by the even power `lift`, in a multiplier, and so in each square.
        lift = np.array(
            [
                2 * level + 2 if p in self.parameters and 0 not in self._signs(p) else 0
                for p in range(len(ring.atoms))
            ]
        )
        monomials: dict[_Units, list[Exponents]] = {}
        for row in self._monomials(degree):
            monomials.setdefault(tuple(np.array(row) @ gradings), []).append(row)
        unsigned = [p for p in self.parameters if -1 in self._signs(p)]
        cores = [prod(c, start=ring.one) for n in range(level + 1) for c in combinations(self.signed, n)]
        target = self.polynomials[self.goal] * scale
        if not target:
            return None
        wanted, unit = units(target), ring.monomial(lift.tolist())
        blocks, free = [], []
        for formula, polynomial in self.polynomials.items():
            for core in () if formula is self.goal else cores if is_inequality(formula) else [ring.one]:
                for row in monomials.get(tuple(wanted - units(polynomial) - units(core)), ()):
                    multiplier = core * ring.monomial((lift + row).tolist()) * unit
                    if not is_inequality(formula):
                        free.append((multiplier, formula))
                    elif not any(row[p] % 2 for p in unsigned):
                        blocks.append(Squares(multiplier * polynomial, [ring.one], (multiplier, formula)))
        odd = [ring.context.gen(p) for p in self.parameters if p not in unsigned]
        for core, chosen in product(cores, (c for n in range(level + 2) for c in combinations(odd, n))):
            weight, basis = prod(chosen, start=core), []
            for vector in vectors:
                twice = wanted - units(weight) - 2 * units(vector)
                rows = () if any(twice % 2) else monomials.get(tuple(twice // 2), ())
                basis += [
                    vector * ring.monomial((lift + r).tolist()) for r in rows if sum(map(abs, r)) <= level + 1
                ]
            blocks += [Squares(weight, basis)] * bool(basis)
        if len(blocks) > _MOST_BLOCKS:
            return None
        found = decompose(
            target * unit**2, blocks, [m * self.polynomials[f] for m, f in free], self.space.effort.check,
            None if is_strict(self.goal) else lambda block: bool(block.label),
        )  # fmt: skip
        if found is None:
            return None
        below = ring.factored(scale * unit**2) * self.divisors[self.goal].node
        parts = [(m * value, f) for (m, f), value in zip(free, found.multiples, strict=True) if value]
        parts += [
            (block.label[0] * value * q**2, block.label[1])
            for block, value, q in found.squares
            if block.label
        ]
        used = [(ring.factored(m) * self.divisors[f].node / below, f) for m, f in parts]
        squares = [
            (ring.factored(b.weight * value) / below, ring.node(q))
            for b, value, q in found.squares
            if not b.label
        ]
        return used if self.frame.conclude(self.space, self.goal, used, squares) else None
