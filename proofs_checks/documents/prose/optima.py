"""That a point is optimal, in words or by an argmin: f(x^*) <= f(x) for all x. Or that f has a floor."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from proofs_checks.documents import patterns
from proofs_checks.documents.known import Known, is_space
from proofs_checks.documents.prose.sentences import Sentence
from symbolic.sorts.setting import Place
from symbolic.sorts.terms import Apply, Member, Over, Property, Restricted, Sealed
from symbolic.syntax.substitution import body_at, fresh
from symbolic.syntax.tree import Indexed, Node, Rel, Var

_VARYING = frozenset("ghxyz")
"""A floor with one of these letters may be a function itself."""


def _optimal(point: Node, problem: Over, place: Place) -> Iterator[Known]:
    if any(isinstance(part, Sealed | Restricted) for part in problem.body.walk()):
        return
    other = Var(fresh(problem.index, point.free | problem.free))
    within = [collection for collection in problem.within if not is_space(collection)]
    op = "<=" if problem.kind == "argmin" else ">="
    provided = tuple(Member(other, collection) for collection in within)
    compared = Rel(op, body_at(problem, point), body_at(problem, other))  # type: ignore[arg-type]
    yield Known(compared, place, general=(other.name,), provided=provided)
    yield from (Known(Member(point, collection), place) for collection in within)
    match problem.body:
        case Apply(function, (Var(name),)) if name == problem.index and op == "<=" and not within:
            yield Known(Property("minimizes", (point, function)), place)


def described(
    sentence: Sentence,
    number: int,
    terms: Mapping[int, Sequence[Node]],
    relations: Sequence[Node],
    place: Place,
) -> Iterator[Known]:
    """What the sentence says of its formula of that `number`, which holds the `relations`."""
    for relation in relations:
        match relation:
            case Rel("=", point, Over("argmin" | "argmax") as problem) | Member(
                point, Over("argmin" | "argmax") as problem
            ):
                yield from _optimal(point, problem, place)
    for found in patterns.HAS_A_FLOOR.finditer(sentence.text):
        is_whole = patterns.ENDS_A_BOUND.match(sentence.text[found.end() :])
        is_subject = patterns.BEFORE_A_FLOOR.search(sentence.text[: found.start()])
        if not (is_whole and is_subject) or patterns.NARROWS_A_FLOOR.search(sentence.text):
            continue
        match [*terms.get(int(found[1]), ()), *terms.get(int(found[2]), ())]:
            case [Var("f" | "F") as function, floor] if int(found[1]) == number and floor.free.isdisjoint(
                _VARYING
            ):
                point = Var(fresh("x", floor.free))
                yield Known(Rel(">=", Apply(function, (point,)), floor), place, general=(point.name,))
    for found in patterns.OPTIMAL.finditer(sentence.text):
        points, goals = (terms.get(int(found[name]), ()) for name in ("point", "goal"))
        if int(found["point"]) != number or len(points) != 1 or len(goals) != 1:
            continue
        goal = goals[0]
        if isinstance(goal, Var | Indexed):
            goal = Apply(goal, (Var(fresh("x", goal.free)),))
        arguments = {a for part in goal.walk() if isinstance(part, Apply) for a in part.args}
        if len(arguments) == 1 and isinstance(letter := arguments.pop(), Var):
            own = [r.collection for r in relations if isinstance(r, Member)]
            within = terms.get(int(found["within"]), ()) if found["within"] else own
            own_letters = {word for name in points[0].free for word in re.findall("[A-Za-z]+", name)}
            is_other_letter = not own_letters.isdisjoint(goal.free - {letter.name})
            is_bounded = any(isinstance(relation, Rel) for relation in relations)
            if (within or not found["within"]) and not (is_other_letter or is_bounded):
                problem = Over(f"arg{found['sense']}", goal, letter.name, tuple(within))
                yield from _optimal(points[0], problem, place)
