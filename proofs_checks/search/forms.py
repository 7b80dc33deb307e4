"""Looking inside normal forms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import isqrt
from typing import Any

from flint import fmpq_mpoly_ctx

from proofs_checks.kernel.algebra import Form, Polynomial, normal, root_degree, total
from symbolic.numeric.reals import to_fraction
from symbolic.syntax.printer import text
from symbolic.syntax.tree import (
    MIRRORED,
    ZERO,
    And,
    Big,
    Call,
    ForAll,
    Indexed,
    Node,
    Or,
    Rel,
    Var,
    rel,
)


def constant(value: Fraction | int) -> Form:
    return Form(Fraction(value))


def of_factor(factor: Polynomial, sign: int = 1) -> Form:
    return Form(Fraction(sign), ((factor, 1),))


@lru_cache(maxsize=1 << 14)
def excess(relation: Rel) -> Form:
    """The greater side less the smaller; for = and !=, the left less the right."""
    difference = normal(relation.left - relation.right)
    return -difference if relation.op in ("<", "<=") else difference


def positive(term: Node | Form, strict: bool = True) -> Rel:
    return rel(term.node if isinstance(term, Form) else term, ">" if strict else ">=", ZERO)


def is_strict(relation: Rel) -> bool:
    return relation.op in ("<", ">")


def is_inequality(formula: Node) -> bool:
    return isinstance(formula, Rel) and formula.op not in ("=", "!=")


def is_call(node: Node, *names: str) -> bool:
    return isinstance(node, Call) and node.name in names


def _operands(atom: Node) -> tuple[Node, ...]:
    """The terms directly inside an atom, except the body of a sum."""
    return atom.children[1:] if isinstance(atom, Big) else atom.children


@lru_cache(maxsize=1 << 14)
def atoms_of(node: Node) -> tuple[Node, ...]:
    """The atoms of a term or formula at every depth, inner ones first, outside all binders."""
    if isinstance(node, ForAll):
        return ()
    if isinstance(node, Rel):
        return atoms_in(excess(node))
    if is_formula_list(node):
        return union(atoms_of(part) for part in node.children)
    return atoms_in(normal(node))


@lru_cache(maxsize=1 << 14)
def values_of(node: Node) -> tuple[Node, ...]:
    """Those of its atoms that arithmetic can use: not the ones that only index a family or limit a sum."""
    if isinstance(node, ForAll) or is_formula_list(node):
        return () if isinstance(node, ForAll) else union(map(values_of, node.children))
    atoms = (excess(node) if isinstance(node, Rel) else normal(node)).atoms
    return union(
        (atom,) if isinstance(atom, Indexed | Big) else (*union(map(values_of, atom.children)), atom)
        for atom in atoms
    )


def is_formula_list(node: Node) -> bool:
    return isinstance(node, And | Or)


def atoms_in(form: Form) -> tuple[Node, ...]:
    return union((*union(map(atoms_of, _operands(atom))), atom) for atom in form.atoms)


def union(groups: Iterable[Iterable[Node]]) -> tuple[Node, ...]:
    return tuple(dict.fromkeys(node for group in groups for node in group))


def is_algebraic(atom: Node) -> bool:
    return isinstance(atom, Var | Indexed) or root_degree(atom) is not None


@lru_cache(maxsize=1 << 14)
def variables_of(node: Node) -> list[Var]:
    return [Var(name) for name in sorted(node.free)]


def _monomial(atoms: tuple[Node, ...], row: Iterable[Any], coefficient: Fraction) -> Form:
    return Form.of(coefficient, [(Polynomial.of_atom(a), int(n)) for a, n in zip(atoms, row, strict=True)])


@lru_cache(maxsize=1 << 12)
def summands(form: Form, divide: bool = False) -> tuple[Form, ...]:
    """Monomials over the common denominator that add up to `form`.

    With `divide`, the whole part of the quotient comes first, so that x/(x+1) is 1 - 1/(x+1).
    """
    if all(factor.is_atom for factor, _ in form.factors):
        return (form,) if form.coefficient else ()
    atoms = tuple(sorted(form.atoms, key=text))
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    places = {atom: place for place, atom in enumerate(atoms)}
    top, bottom = ring.constant(1), ring.constant(1)
    for factor, power in form.factors:
        if power > 0:
            top *= factor.within(ring, places) ** power
        elif not factor.is_atom:
            bottom *= factor.within(ring, places) ** -power
    divisors = [item for item in form.factors if item[1] < 0]
    whole, rest = divmod(top, bottom) if divide else (ring.constant(0), top)
    return tuple(
        _monomial(atoms, row, to_fraction(c)) * Form(form.coefficient, tuple(below))
        for part, below in ((whole, [d for d in divisors if d[0].is_atom]), (rest, divisors))
        for row, c in part.terms()
    )


def numerator(form: Form) -> Form:
    return Form(form.coefficient, tuple(item for item in form.factors if item[1] > 0))


def denominator(form: Form) -> Form:
    return Form(Fraction(1), tuple((factor, -power) for factor, power in form.factors if power < 0))


def square_root(square: Form) -> Form | None:
    scale = Fraction(isqrt(abs(square.coefficient.numerator)), isqrt(square.coefficient.denominator))
    root = Form.of(scale, [(factor, power // 2) for factor, power in square.factors])
    return root if root**2 == square else None


@lru_cache(maxsize=1 << 12)
def coefficients(form: Form, atom: Node) -> dict[int, Form]:
    """`form` as a polynomial in one atom, by degree; empty if it is no polynomial in it."""
    if any(power < 0 and atom in factor.atoms for factor, power in form.factors):
        return {}
    inside = Form(Fraction(1), tuple(item for item in form.factors if atom in item[0].atoms))
    outside = form * inside**-1
    groups: dict[int, list[Form]] = {}
    for term in summands(inside):
        degree = dict(term.factors).get(Polynomial.of_atom(atom), 0)
        groups.setdefault(degree, []).append(term * Form.of_atom(atom) ** -degree)
    return {degree: total(terms) * outside for degree, terms in sorted(groups.items())}


@lru_cache(maxsize=1 << 12)
def linear_in(form: Form, atom: Node) -> tuple[Form, Form] | None:
    """(a, b) such that `form` is a*atom + b, if the atom occurs nowhere within other atoms."""
    if atom not in form.atoms or any(atom in atoms_of(other)[:-1] for other in form.atoms):
        return None
    if isinstance(atom, Var) and any(atom.name in other.free for other in form.atoms if other is not atom):
        return None
    by_degree = coefficients(form, atom)
    return (by_degree[1], by_degree.get(0, constant(0))) if max(by_degree, default=0) == 1 else None


def separate(form: Form, name: str) -> tuple[Form, Form]:
    """The factors that are free of a variable, with the coefficient, and those that are not."""
    bound = Form(Fraction(1), tuple(item for item in form.factors if name in item[0].node.free))
    return form * bound**-1, bound


def integer_gap(high: Node, low: Node) -> int | None:
    """`high - low`, if that is a whole number."""
    gap = normal(high - low)
    return None if gap.factors or gap.coefficient.denominator != 1 else gap.coefficient.numerator


def tidy(formula: Node) -> Node:
    """A formula in normal form, each relation with 0 on the right and never < or <=."""
    if isinstance(formula, Rel):
        flipped = MIRRORED[formula.op] if formula.op in ("<", "<=") else formula.op
        return Rel(flipped, excess(formula).node, ZERO)
    return formula.map(tidy) if is_formula_list(formula) else formula


def connected(
    formulas: Iterable[Node], atoms: Iterable[Node], links: Callable[[Node], Iterable[Node]] = atoms_of
) -> list[Node]:
    """The formulas that share an atom with `atoms`, directly or through each other.

    Constants such as pi connect only formulas that have no variable.
    """
    reached, pending, chosen = set(atoms), list(formulas), set()

    def touches(formula: Node) -> bool:
        return any(atom in reached and (atom.free or not formula.free) for atom in links(formula))

    while new := [f for f in pending if f not in chosen and touches(f)]:
        chosen.update(new)
        reached.update(union(map(links, new)))
    return [formula for formula in pending if formula in chosen]


def tied_names(formulas: Sequence[Node], names: frozenset[str]) -> frozenset[str]:
    """`names`, and those that share a formula with them, directly or through each other."""
    while more := [formula for formula in formulas if formula.free & names and not formula.free <= names]:
        names = names.union(*(formula.free for formula in more))
    return names
