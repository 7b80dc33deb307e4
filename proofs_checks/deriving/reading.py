"""A question from what a user types, in plain text, LaTeX or SymPy."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from proofs_checks.inputs.statements import claim_from, is_latex
from symbolic.derive.questions import Question
from symbolic.syntax.errors import ReadError
from symbolic.syntax.from_sympy import is_sympy
from symbolic.syntax.printer import text
from symbolic.syntax.tree import ZERO, Formula, Indexed, Node, Rel, Var
from symbolic.term import Term, read, read_latex


def _term(source: Any) -> Node:
    if isinstance(source, str):
        return read_latex(source).node if is_latex(source) else read(source).node
    node = source.node if isinstance(source, Term) else source
    if not isinstance(node, Node):
        raise ReadError(f"expected text or a SymPy expression, not {type(source).__name__}")
    return node


def _names(sources: Any) -> tuple[str, ...]:
    listed = sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]
    names = []
    for word in (word for source in listed for word in str(source).replace(",", " ").split()):
        if not isinstance(node := _term(word), Var):
            raise ReadError(f"expected the name of a variable, not {word!r}")
        names.append(node.name)
    return tuple(dict.fromkeys(names))


def question_of(statement: Any, given: Any, integers: Any, let: str) -> Question:
    claim = claim_from("the question", statement, given, integers, let)
    assert claim.lowered
    if claim.lowered.lowering and any(variable.indices for variable in claim.lowered.statement.variables):
        raise ReadError("only numbers can be asked about: give a norm or an expectation a name of its own")
    if not claim.lowered.exact:
        raise ReadError(
            f"{text(claim.lowered.gaps[0])} is not a formula in numbers: give it a name of its own"
        )
    lowered = claim.lowered.statement
    return Question(lowered.goal, lowered.givens, lowered.integers, ())


def _asking_for(
    question: Question, unknowns: Any, for_all: Any, occurs_in: Iterable[Node], what: str
) -> Question:
    names, everywhere = _names(unknowns), _names(for_all)
    for part in (part for formula in (question.subject, *question.givens) for part in formula.walk()):
        if isinstance(part, Indexed):
            raise ReadError(f"a family such as {text(part)} cannot be asked about: give each member a name")
    if not names:
        raise ReadError("name at least one unknown")
    known = frozenset[str]().union(*(node.free for node in occurs_in))
    for name in (*names, *everywhere):
        if name not in known:
            others = f"its names are {', '.join(sorted(known))}" if known else "it has no names"
            raise ReadError(f"{name} does not occur in {what}; {others}")
        if name in names and name in everywhere:
            raise ReadError(f"{name} cannot be both the unknown and for all")
    return Question(question.subject, question.givens, question.integers, names, everywhere)


def optimizing(objective: Any, over: Any, given: Any, integers: Any, let: str, maximize: bool) -> Question:
    # A claim reads the givens and SymPy's assumptions, so the objective goes in as a side of one.
    if is_sympy(objective) and not objective.is_Relational and not objective.is_Boolean:
        import sympy

        statement = sympy.Eq(objective, 0, evaluate=False)
    elif is_sympy(objective) or isinstance(term := _term(objective), Formula):
        raise ReadError("the objective must be a term, not a relation")
    else:
        statement = Rel("=", term, ZERO)
    asked = question_of(statement, given, integers, let)
    term = asked.subject.children[0]
    # An unknown may enter only through an equation with the others.
    tied = [given for given in asked.givens if not given.free.isdisjoint(term.free & set(_names(over)))]
    found = _asking_for(
        Question(term, asked.givens, asked.integers, ()), over, (), [term, *tied], "the objective"
    )
    return Question(term, found.givens, found.integers, found.unknowns, (), maximize)


def solving(statement: Any, unknown: Any, for_all: Any, given: Any, integers: Any, let: str) -> Question:
    asked = question_of(statement, given, integers, let)
    ranges = [given for given in asked.givens if not given.free.isdisjoint(_names(for_all))]
    found = _asking_for(asked, unknown, for_all, [asked.subject, *ranges], "the statement")
    if len(found.unknowns) > 1:
        raise ReadError(f"solve for one name at a time, not {', '.join(found.unknowns)}")
    return found
