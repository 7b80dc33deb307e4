"""Guess closed forms: an antiderivative of `x*exp(-x)` is `-(x + 1)*exp(-x)`. No guess is believed.

The commonest are found directly, since importing SymPy takes longer than most proofs.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from proofs_checks.kernel.algebra import Form, normal, total
from proofs_checks.kernel.calculus import derivative
from proofs_checks.kernel.limits import plain
from proofs_checks.kernel.steps import Rejected
from proofs_checks.search.forms import coefficients, integer_gap, is_call, linear_in, separate, summands
from symbolic.syntax.errors import ReadError
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import ONE, PI, ZERO, Add, Node, Pow, Var, call

_WIDEST = 12


def solved(f: Any, x: Any) -> list[Any]:
    from sympy import solve

    return list(solve(f, x, check=False))


def summed(f: Any, x: Any) -> list[Any]:
    from sympy.concrete.gosper import gosper_term

    return [(f * gosper_term(f, x)).factor()]


def integrated(f: Any, x: Any) -> list[Any]:
    from sympy.integrals.manualintegrate import manualintegrate

    return [f.integrate(x) if f.is_rational_function(x) else manualintegrate(f, x)]


@lru_cache(maxsize=256)  # each attempt at a step of a paper asks again
def by_sympy(work: Callable[..., Any], f: Node, x: Var, positive: frozenset[str]) -> tuple[Node, ...]:
    """What `work` makes of the term and the variable in SymPy: a list, of which we keep what we can read."""
    import sympy

    from symbolic.syntax.from_sympy import from_sympy
    from symbolic.syntax.to_sympy import to_sympy

    found = []
    try:
        term, variable = (to_sympy(node, real=f.free | {x.name}, positive=positive) for node in (f, x))
        answers = work(term, variable)
    except Exception:  # SymPy's algorithms give up with errors of many kinds
        return ()
    for answer in answers:
        try:
            found.append(from_sympy(answer.replace(sympy.Piecewise, _generic_case)))
        except ReadError:
            continue
    return tuple(found)


def _generic_case(*cases: Any) -> Any:
    return next(value for value, condition in cases if not condition.is_Equality)


def _exponential(form: Form, x: Var) -> tuple[Node, Form] | None:
    """g and p such that the form is p*exp(g), where p is a polynomial in x."""
    exponents, rest = [], form
    for factor, power in form.factors:
        node = factor.node
        if x.name in node.free and (
            is_call(node, "exp") or (isinstance(node, Pow) and x.name not in node.base.free)
        ):
            exponents.append(
                power * node.children[-1] * (call("log", node.base) if isinstance(node, Pow) else ONE)
            )
            rest *= Form(Fraction(1), ((factor, -power),))
    is_polynomial = coefficients(rest, x) and all(atom is x or x.name not in atom.free for atom in rest.atoms)
    return (normal(Add(tuple(exponents))).node, rest) if exponents and is_polynomial else None


def _of_exponential(form: Form, x: Var) -> Node | None:
    """A polynomial times the exponential of a linear or a quadratic term, by parts."""
    exponent, polynomial = _exponential(form, x) or (ZERO, form)
    powers = coefficients(normal(exponent), x)
    degree = max(powers, default=0)
    if degree not in (1, 2) or any(x.name in c.node.free for c in powers.values()):
        return None
    wave, slope, found = (form * polynomial**-1).node, derivative(exponent, x.name), ZERO
    while polynomial.coefficient and (top := max(coefficients(polynomial, x))) >= degree - 1:
        part = (
            (coefficients(polynomial, x)[top] * powers[degree] ** -1).node / degree * x ** (top - degree + 1)
        )
        found, polynomial = found + part, normal(polynomial.node - derivative(part, x.name) - part * slope)
    if not polynomial.coefficient:
        return found * wave
    a, b, c = (powers[k].node if k in powers else ZERO for k in (2, 1, 0))
    root = call("sqrt", -a)
    bell = (
        call("sqrt", PI)
        / (2 * root)
        * call("exp", c - b**2 / (4 * a))
        * call("erf", root * (x + b / (2 * a)))
    )
    return found * wave + polynomial.node * bell


def _of_power(form: Form, x: Var) -> Node | None:
    """A power of a linear term, alone or times a logarithm of one of its powers."""
    constant, varying = separate(form, x.name)
    logs = [f.node for f, power in varying.factors if is_call(f.node, "log") and power == 1]
    powers = [(f.node, n) for f, n in varying.factors if f.node not in logs[:1]]
    pairs = [(f.base, n * f.exponent) if isinstance(f, Pow) else (f, n * ONE) for f, n in powers]
    base = pairs[0][0] if pairs else x
    line, raised = linear_in(normal(base), x), normal(Add((ONE, *(power for _, power in pairs))))
    if not line or any(other is not base for other, _ in pairs) or x.name in raised.node.free:
        return None
    if not raised.coefficient:
        return None if logs else constant.node * call("log", base) / line[0].node
    alone = constant.node * base**raised.node / (raised.node * line[0].node)
    if not logs:
        return alone
    rate = normal(derivative(logs[0], x.name) * base / line[0].node).node
    return None if x.name in rate.free else alone * (logs[0] - rate / raised.node)


def antiderivative(f: Node, x: Var) -> Node | None:
    def of(form: Form) -> Node | None:
        return _of_power(form, x) or _of_exponential(form, x)

    if whole := of(normal(f)):
        return plain(whole).node
    parts = [of(part) for part in summands(normal(f))]
    return total(plain(part) for part in parts if part).node if all(parts) else None


def isolated(term: Node, x: Var) -> list[Node]:
    """Its roots, if x stands in one place: alone, squared, or under exp or log."""
    form = normal(term)
    atoms = [atom for atom in form.atoms if x.name in atom.free]
    powers = coefficients(form, atoms[0]) if len(atoms) == 1 else {}
    if powers.keys() - {0} not in ({1}, {2}):
        return []
    value = (-powers.get(0, Form(Fraction(0))) * powers[max(powers)] ** -1).node
    values = [value] if 1 in powers else [call("sqrt", value), -call("sqrt", value)]
    if atoms[0] is x:
        return [plain(value).node for value in values]
    if not is_call(atoms[0], "exp", "log"):
        return []
    inside, level = atoms[0].children[0], normal(values[0])
    if is_call(atoms[0], "log"):
        return isolated(inside - call("exp", level.node), x)
    if level.factors and all(power < 0 for _, power in level.factors):  # log(n), rather than -log(1/n)
        return isolated(inside + call("log", (level**-1).node), x)
    return isolated(inside - call("log", level.node), x)


def _telescoped(form: Form, x: Var) -> Node | None:
    """For partial fractions c/(x + a) whose a differ by integers, and whose c add up to 0."""
    poles = [
        isolated(factor.node, x) for factor, power in form.factors if power < 0 and x.name in factor.node.free
    ]
    if not poles or any(len(roots) != 1 for roots in poles):
        return None
    gaps = [integer_gap(poles[0][0], roots[0]) for roots in poles]
    steps = [gap for gap in gaps if gap is not None and abs(gap) < _WIDEST]
    if len(steps) < len(poles):
        return None
    found = ZERO
    for (pole,), step in zip(poles, steps, strict=True):
        residue = substitute(normal(form.node * (x - pole)).node, {x.name: pole})
        for shift in range(min(steps), step):
            found += residue / (x - poles[0][0] + shift)
    return (
        normal(found).node
        if not normal(substitute(found, {x.name: x + 1}) - found - form.node).coefficient
        else None
    )


def antidifference(f: Node, x: Var) -> Node | None:
    """F with F(x + 1) - F(x) = f, for a polynomial times a geometric sequence, or for partial fractions."""
    form = normal(f)
    exponent, polynomial = _exponential(form, x) or (ZERO, form)
    if not linear_in(normal(exponent), x):
        with suppress(Rejected):  # a pole of higher order
            return _telescoped(form, x)
        return None
    wave, ratio, found = form * polynomial**-1, ONE, ZERO
    for factor, power in wave.factors:
        node = factor.node
        slope = derivative(node.children[-1], x.name)
        ratio *= (node.base**slope if isinstance(node, Pow) else call("exp", slope)) ** power
    while polynomial.coefficient:
        top = max(coefficients(polynomial, x))
        part = coefficients(polynomial, x)[top].node / (ratio - 1) * x**top
        found += part
        polynomial = normal(polynomial.node - ratio * substitute(part, {x.name: x + 1}) + part)
    return normal(found * wave.node).node
