"""Where to start from when a function is monotone, and which multiple of it to differentiate."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from proofs_checks.kernel.algebra import Form, normal, root_degree, total
from proofs_checks.kernel.steps import Rejected
from proofs_checks.search.forms import (
    atoms_in,
    coefficients,
    constant,
    excess,
    is_algebraic,
    is_call,
    linear_in,
    numerator,
    of_factor,
    separate,
    summands,
)
from proofs_checks.search.workspace import Workspace
from symbolic.numeric.samples import Samples
from symbolic.syntax.substitution import replace, substitute
from symbolic.syntax.tree import Add, Node, Pow, Rel, Var, call, mentions_family


def roots(form: Form, variable: Var) -> Iterator[Node]:
    """Candidates for the zeros of `form` in one variable."""
    for factor, power in form.factors:
        if power > 0 and variable.name in factor.node.free:
            yield from _roots(of_factor(factor), variable)


def _roots(form: Form, variable: Var, tries: int = 3) -> Iterator[Node]:
    moving = [atom for atom in form.atoms if variable.name in atom.free]
    if len(moving) == 1:
        by_degree = coefficients(numerator(form), moving[0])
        degree, zero = max(by_degree, default=0), constant(0)
        if degree and by_degree.keys() <= {0, degree}:
            value = (-by_degree.get(0, zero) * by_degree[degree] ** -1).node
            values = (
                [value] if degree == 1 else [value ** Fraction(1, degree), -(value ** Fraction(1, degree))]
            )
        elif degree == 2:
            c, b, a = (by_degree.get(k, zero).node for k in range(3))
            values = [(sign * call("sqrt", b**2 - 4 * a * c) - b) / (2 * a) for sign in (1, -1)]
        else:
            values = []
        for value in values:
            yield from _preimages(moving[0], value, variable, tries)
    elif tries and (level := _balance(form, variable.name)):
        yield from _roots(level, variable, tries - 1)


def _preimages(atom: Node, value: Node, variable: Var, tries: int) -> Iterator[Node]:
    if atom is variable:
        yield value
    elif tries and (is_call(atom, "exp", "log") or root_degree(atom)):
        inverse = "log" if is_call(atom, "exp") else "exp"
        inner = value ** (root_degree(atom) or 1) if isinstance(atom, Pow) else call(inverse, value)
        yield from _roots(normal(atom.children[0] - inner), variable, tries - 1)


def _balance(form: Form, name: str) -> Form | None:
    """A simpler form with the same zeros: of a difference of two products, or of two logarithms."""
    groups: dict[Form, list[Form]] = {}
    for term in summands(form):
        outside, inside = separate(term, name)
        groups.setdefault(inside, []).append(outside)
    parts = [(inside, total(outside)) for inside, outside in groups.items()]
    logs = [(inside, factor) for inside, factor in parts if is_call(inside.node, "log")]
    rest = total([factor * inside for inside, factor in parts if (inside, factor) not in logs])
    if len(logs) == 2 and name not in rest.node.free and logs[0][1] == -logs[1][1]:
        first, second = (inside.node.children[0] for inside, _ in logs)
        return normal(
            first - second * call("exp", (rest * logs[1][1] ** -1).node)
            if rest.coefficient
            else first - second
        )
    if len(parts) != 2 or logs:
        return None
    (first_inside, first_factor), (second_inside, second_factor) = parts
    ratio = first_inside * second_inside**-1
    terms = [
        power * (f.node.children[0] if is_call(f.node, "exp") else call("log", f.node))
        for f, power in ratio.factors
    ]
    return normal(Add(tuple(terms)) - call("log", (-second_factor * first_factor**-1).node))


def boundaries(space: Workspace, variable: Var) -> Iterator[Node]:
    """The points at which a hypothesis about the variable becomes tight."""
    for hypothesis in space.hypotheses:
        if (
            isinstance(hypothesis, Rel)
            and variable.name in hypothesis.free
            and not mentions_family(hypothesis)
        ):
            yield from roots(excess(hypothesis), variable)


def divisors(form: Form, variable: Var) -> Iterator[Form]:
    """1, and what to divide by so that differentiation removes a transcendental atom."""
    name, yielded = variable.name, [constant(1)]
    hard = [atom for atom in form.atoms if name in atom.free and not is_algebraic(atom)]
    leading = []
    for atom in hard:
        by_degree = coefficients(form, atom)
        top = max(by_degree)
        leading.append(separate(by_degree[top], name)[1])
        if is_call(atom, "exp"):
            yielded += [separate(by_degree[min(by_degree)], name)[1], leading[-1] * Form.of_atom(atom) ** top]
        else:
            yielded.append(leading[-1])
    if leading:
        shared = [(f, min(dict(other.factors).get(f, 0) for other in leading)) for f, _ in leading[0].factors]
        yielded.append(Form.of(Fraction(1), shared))
    yield from dict.fromkeys(yielded)


def difficulty(form: Form, name: str) -> tuple[int, int]:
    """How hard the sign of a derivative looks: its moving transcendental atoms, then its size."""
    hard = Form(Fraction(1), tuple(item for item in numerator(form).factors if not item[0].is_atom))
    moving = [atom for atom in hard.atoms if name in atom.free and not is_algebraic(atom)]
    return len(moving), hard.node.size


def continuous_at(function: Node, variable: Var, anchor: Node, points: Samples) -> Node | None:
    """The function with u*log(u) and u^c written so that they have a value where u is 0."""
    changes: dict[Node, Node] = {}
    try:
        for atom in atoms_in(normal(function)):
            if (
                is_call(atom, "log")
                and not normal(substitute(atom.children[0], {variable.name: anchor})).coefficient
            ):
                changes[atom] = call("xlogx", atom.children[0]) / atom.children[0]
            elif is_call(atom, "exp"):
                for log in [log for log in changes if is_call(log, "log")]:
                    line = linear_in(normal(atom.children[0]), log)
                    if (
                        line
                        and variable.name not in line[0].node.free
                        and (sign := points.sign(line[0].node))
                    ):
                        changes[atom] = Pow(log.children[0], (line[0] * constant(sign)).node) ** sign
        return normal(replace(function, changes)).node if changes else None
    except Rejected:
        return None
