"""Exponentials split over sums, logarithms and roots over products, and powers become exponentials."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpz

from proofs_checks.kernel.algebra import Form, normal, root_degree
from proofs_checks.search.forms import constant, integer_gap, is_call, of_factor, positive, summands
from proofs_checks.search.rewrites.common import by_fact, common_unit, equation, sign_of
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic import facts, library
from symbolic.syntax.tree import ONE, ZERO, Call, Node, Pow, literal

_MAX_MULTIPLE, _MAX_ROOT, _MAX_SUMMANDS = 24, 6, 24


def _exp(space: Workspace, atom: Call) -> Node | None:
    argument = normal(atom.args[0])
    parts = summands(argument, divide=True)
    if not parts:
        return space.use(facts.exp_zero)
    if len(parts) > _MAX_SUMMANDS:
        return None
    if len(parts) > 1:
        return space.use(facts.exp_sum, u=parts[0].node, v=normal(argument.node - parts[0].node).node)
    multiple, rest = argument.coefficient, Form(Fraction(1), argument.factors).node
    if (
        is_call(rest, "log")
        and abs(multiple.numerator) <= _MAX_MULTIPLE
        and multiple.denominator <= _MAX_ROOT
    ):
        base = rest.children[0]
        if multiple == 1:
            return space.use(facts.exp_log, u=base)
        if multiple.numerator == 1:
            return equation(space, atom, base**multiple, space.use(facts.power_exp, u=base, v=multiple))
        return space.use(facts.exp_multiple, u=rest / multiple.denominator, v=multiple.numerator)
    return space.use(facts.exp_multiple, u=(-argument).node, v=-1) if multiple < 0 else None


def _exp_among(space: Workspace, atom: Call, atoms: Sequence[Node]) -> Node | None:
    argument = normal(atom.args[0])
    unit = common_unit(argument, atoms, ("exp",), _MAX_MULTIPLE)
    if unit is None or unit == argument.coefficient:
        return None
    return space.use(facts.exp_multiple, u=Form(unit, argument.factors).node, v=argument.coefficient / unit)


def _primes(number: int) -> list[tuple[int, int]]:
    if number.bit_length() > 60:
        return [(number, 1)]
    return [(int(prime), int(power)) for prime, power in fmpz(number).factor()]


def _first_piece(space: Workspace, form: Form, strict: bool) -> tuple[Form, int] | None:
    """A positive factor of a positive form, with its power; not negative, unless `strict`."""
    for factor, power in form.factors:
        if sign := sign_of(space, factor.node, strict or power < 0):
            return of_factor(factor, sign), power
    for part, sign in ((abs(form.coefficient.numerator), 1), (form.coefficient.denominator, -1)):
        if part > 1:
            prime, power = _primes(part)[0]
            return constant(prime), sign * power
    return None


def _log(space: Workspace, atom: Call) -> Node | None:
    argument = normal(atom.args[0])
    node = argument.node
    if node is ONE:
        return space.use(facts.log_one)
    if is_call(node, "exp"):
        return space.use(facts.log_exp, u=node.children[0])
    if isinstance(node, Pow) and argument.atoms == (node,):
        return space.use(facts.log_power, u=node.base, v=node.exponent)
    piece = _first_piece(space, argument, strict=True)
    if piece is None:
        return None
    base, power = piece
    rest = argument * base**-power
    if rest.node is not ONE:
        return space.use(facts.log_product, u=(base**power).node, v=rest.node)
    return space.use(facts.log_power, u=base.node, v=power) if power != 1 else None


def _root(space: Workspace, atom: Pow, degree: int) -> Node | None:
    radicand = normal(atom.base)
    if is_call(radicand.node, "exp") or radicand.node is ONE:
        return space.use(facts.power_exp, u=radicand.node, v=atom.exponent)
    if any(
        is_call(inner, "exp") and inner.free
        for factor, _ in radicand.factors
        if not factor.is_atom
        for inner in factor.atoms
    ):
        return None  # splitting would halve exponents that stay whole under the root
    piece = _first_piece(space, radicand, strict=False)
    if piece is None:
        squares = [(f, n) for f, n in radicand.factors if n > 0 and n % 2 == 0]
        if degree != 2 or not squares:
            return None
        half = of_factor(squares[0][0]) ** (squares[0][1] // 2)
        if (half**2).node is radicand.node:
            return space.use(library.root_of_square, u=half.node)
        piece = half**2, 1
    base, power = piece
    rest = radicand * base**-power
    if rest.node is not ONE:
        return space.use(facts.power_of_product, PLAIN, u=(base**power).node, v=rest.node, w=atom.exponent)
    if power == 1:
        return None
    return equation(space, atom, Pow(base.node, atom.exponent) ** power, positive(base, strict=False))


def _power(space: Workspace, atom: Pow) -> Node | None:
    base, exponent, fixed = atom.base, atom.exponent, literal(atom.exponent)
    if base is ZERO:
        return space.use(facts.power_of_zero, u=base, v=exponent)
    if degree := root_degree(atom):
        return _root(space, atom, degree)
    if fixed and 1 < fixed.denominator <= _MAX_ROOT and 0 < fixed.numerator <= _MAX_MULTIPLE:
        return space.use(facts.power_of_power, u=base, v=Fraction(1, fixed.denominator), w=fixed.numerator)
    if space.prove(positive(base)):
        return space.use(facts.power_exp, u=base, v=exponent)
    return None


def _power_among(space: Workspace, atom: Pow, atoms: Sequence[Node]) -> Node | None:
    """An integer power of a base of either sign comes down to the lowest such power."""
    for other in atoms:
        if isinstance(other, Pow) and other.base is atom.base:
            gap = integer_gap(atom.exponent, other.exponent)
            if gap and 0 < gap <= _MAX_MULTIPLE and space.context.is_integer(atom.exponent):
                return space.use(facts.power_step, u=atom.base, n=normal(atom.exponent - 1).node)
    return None


LOCAL = {
    "exp": _exp,
    "log": _log,
    "^": _power,
    **{name: by_fact(f"{name}_exp") for name in ("sinh", "cosh", "tanh")},
    **{name: by_fact(f"{name}_log") for name in ("asinh", "acosh", "atanh")},
}
RELATIVE = {"exp": _exp_among, "^": _power_among}
