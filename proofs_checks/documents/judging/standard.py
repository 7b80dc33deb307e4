"""What usual notation means where the text does not spell it out.

f' is the derivative of a defined f, a distribution adds up to 1, and its means and divergences are sums.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from proofs_checks.documents.judging.instances import KnownInstance, throughout
from proofs_checks.documents.known import Known
from proofs_checks.documents.steps import DocumentStep
from symbolic.latex.members import occurrences
from symbolic.sorts.setting import Definition, Place
from symbolic.sorts.terms import (
    TWO,
    Apply,
    Derivative,
    Expectation,
    Gradient,
    Measure,
    Member,
    Norm,
    Notation,
    Over,
    Property,
    Sealed,
)
from symbolic.syntax.substitution import fresh, substitute
from symbolic.syntax.tree import Call, Indexed, Node, Rel, Var, call, rel

USUAL = Place("notation")
LAW = Known(None, USUAL)
DISTRIBUTIONS = ("distribution", "positive distribution")
_ALPHABETS = re.compile(r"\\mathcal\{[X-Z]\}|Omega")


def _meaning(head: Node, body: Node, parameters: tuple[str, ...] = (), place: Place = USUAL) -> Known:
    definition = Definition(head, parameters, body, place)
    return Known(Rel("=", head, body), place, definition=definition, general=parameters)


def derivatives(known: Sequence[Known], goal: Node) -> Iterator[Known]:
    definitions = [each.definition for each in known if each.definition]
    special = {name for each in known if isinstance(each.formula, Property) for name in each.formula.free}
    for made in definitions:
        match made.head:
            case Apply(Var(name) | Indexed(name, _) as function, (Var(letter) as point,)) if (
                letter in made.parameters
            ):
                body = made.body
                for primed in (f"{name}'", f"{name}''"):
                    inner = fresh(f"{letter}_{len(primed) - len(name)}", body.free | goal.free)
                    body = Derivative(substitute(body, {letter: Var(inner)}), inner, point)
                    if (
                        primed in goal.free
                        and all(other.name != primed for other in definitions)
                        and primed not in special
                    ):
                        head = Indexed(primed, function.children) if function.children else Var(primed)
                        yield _meaning(Apply(head, (point,)), body, made.parameters, made.place)


def _whole_sums(function: Node, goal: Node, alphabets: Sequence[Node] = ()) -> list[Over]:
    """The sums in `goal` that run over all the outcomes of a distribution."""

    def is_whole(collection: Node) -> bool:
        is_usual = isinstance(collection, Var) and _ALPHABETS.fullmatch(collection.name)
        return collection in alphabets if alphabets else bool(is_usual)

    return [
        part
        for part in goal.walk()
        if isinstance(part, Over)
        and part.kind == "Sum"
        and part.index not in function.free
        and all(map(is_whole, part.within))
        and Apply(function, (Var(part.index),)) in part.body.walk()
    ]


def _drawn(mean: Expectation) -> tuple[Node, str] | None:
    """The distribution of E_P[g(X)] or of E_{X ~ P}[g(X)], and the letter that is drawn from it."""
    match mean.law:
        case (Notation(template, (Var(name), law)),) if template.split() == ["#1", r"\sim", "#2"]:
            return law, name
        case (Var() | Indexed() as law,):
            arguments = {a for part in mean.operand.walk() if isinstance(part, Apply) for a in part.args}
            if len(arguments) == 1 and isinstance(only := arguments.pop(), Var) and only.name.isupper():
                return law, only.name
    return None


def logarithm_in(goal: Node) -> str:
    """A divergence is in bits where the step has only logarithms to base 2."""
    names = {part.name for part in goal.walk() if isinstance(part, Call)}
    return "log2" if "log2" in names and "log" not in names else "log"


def as_sums(goal: Node) -> Iterator[Known]:
    """The divergences and means whose distributions the goal also sums over."""
    for part in dict.fromkeys(goal.walk()):
        if isinstance(part, Measure) and part.name in ("KL", "chi2"):
            for total in _whole_sums(part.args[0], goal)[:1]:
                p, q = (Apply(law, (Var(total.index),)) for law in part.args)
                term = p * call(logarithm_in(goal), p / q) if part.name == "KL" else (p - q) ** 2 / q
                yield _meaning(part, Over("Sum", term, total.index, total.within))
        elif isinstance(part, Expectation) and not part.condition and (drawn := _drawn(part)):
            law, letter = drawn
            for total in _whole_sums(law, goal)[:1]:
                is_plain = not any(isinstance(inner, Sealed | Expectation) for inner in part.operand.walk())
                if is_plain and total.index not in part.operand.free - {letter}:
                    index = Var(total.index)
                    term = Apply(law, (index,)) * substitute(part.operand, {letter: index})
                    yield _meaning(part, Over("Sum", term, total.index, total.within))


def of_distribution(known: Known, goal: Node) -> Iterator[KnownInstance]:
    """Its values in `goal` are not negative, and all of them add up to 1."""
    assert isinstance(known.formula, Property)
    function, *alphabets = known.formula.args
    found: list[Node | None] = []
    for part, binders in occurrences(goal):
        is_value = isinstance(part, Apply) and part.function is function and len(part.args) == 1
        is_entry = isinstance(part, Indexed) and Var(part.name) is function and len(part.indices) == 1
        if is_value or is_entry:
            sign = rel(part, ">" if known.formula.name.startswith("positive") else ">=", 0)
            found.append(throughout(sign, binders, {binder.index for binder in binders}))
    for total in _whole_sums(function, goal, alphabets):
        found.append(
            rel(Over("Sum", Apply(function, (Var(total.index),)), total.index, total.within), "=", 1)
        )
    yield from (KnownInstance(known, formula) for formula in dict.fromkeys(found) if formula)


def subgradient_bounds(known: Sequence[Known], step: DocumentStep) -> Iterator[Known]:
    """A subgradient of a convex function is no longer than its Lipschitz constant, in the Euclidean norm."""
    said = [k.formula for k in known if isinstance(k.formula, Property) and not k.provided]
    norms = (
        p for k in (*step.givens, *step.earlier) if k.formula for p in k.formula.walk() if isinstance(p, Norm)
    )
    if "other norms" in step.customs or any(norm.order is not TWO for norm in norms):
        return
    convex = {p.args[0] for p in said if p.name == "convex"}
    slopes = {p.args[0]: p.args[1] for p in said if p.name == "lipschitz" and p.args[0] in convex}
    for each in known:
        match each.formula:
            case Member(member, Gradient(function)) if function in slopes:
                yield replace(each, formula=rel(Norm(member, TWO), "<=", slopes[function]), place=USUAL)


def moduli(said: Iterable[Node | None]) -> list[tuple[Node | None, Node | None]]:
    """For each function, its constants of strong convexity and of smoothness. By custom 0 < mu <= L."""
    properties = {(p.name, p.args[0]): p.args[-1] for p in said if isinstance(p, Property) and p.args[1:]}
    functions = dict.fromkeys(f for name, f in properties if name in ("strongly_convex", "smooth"))
    return [(properties.get(("strongly_convex", f)), properties.get(("smooth", f))) for f in functions]
