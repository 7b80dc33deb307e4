"""The grounds for a law while its proof is being found: search answers each question, and is recorded."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from proofs_checks import kernel
from proofs_checks.judge.laws.extension import value_of
from proofs_checks.judge.laws.scope import Scope
from proofs_checks.judge.laws.values import Bounds
from proofs_checks.kernel.steps import Advice, Lemma, Rejected
from proofs_checks.search.advice import Adviser
from proofs_checks.search.forms import excess, linear_in
from proofs_checks.search.side_goals import side_proof
from symbolic import clock
from symbolic.sorts.terms import Extremum, Integral
from symbolic.syntax.parser import parse
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement, unfold
from symbolic.syntax.tree import Big, Node, Rel, conjuncts
from symbolic.theories import Lowered
from symbolic.theories.analysis import AnalyticTerm

_WORDS = {
    "cut": "cut {term} at {0}",
    "concave": "{term} is reached at {0}, where its concave body is stationary",
    "balls": "enclose {term} in ball arithmetic",
    "decreasing": "compare {term} with an integral, since its terms decrease",
    "at": "{term} is at most {0}, and reaches its value at {1}",
    "low": "{term} is at most {0}, and approaches its limit at the lower end",
    "high": "{term} is at most {0}, and approaches its limit at the upper end",
    **dict.fromkeys(("first", "second"), "{0} keeps to one case throughout {term}"),
}


class Searching:
    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self.found: list[Advice | Lemma] = []
        self.notes: list[str] = []
        self.targets: list[Node] = []
        self._answers: dict[tuple[Statement, bool], bool] = {}

    def shows(self, statement: Statement, thoroughly: bool) -> bool:
        if (statement, thoroughly) not in self._answers:
            now = clock.now()
            lemma = side_proof(
                statement, now + (self.deadline - now) / (2 if thoroughly else 5), thoroughly=thoroughly
            )
            self._answers[statement, thoroughly] = lemma is not None
            if lemma:
                kernel.check(lemma)
                self._answers[statement, not thoroughly] = True
                self.found.append(lemma)
        return self._answers[statement, thoroughly]

    def advice(self, term: Node, scope: Scope) -> Iterator[Advice]:
        assert isinstance(term, Integral | Big | Extremum)
        for method, terms in Adviser(term, scope.knows, self.targets).proposals():
            if clock.now() > self.deadline:
                return
            # As a certificate will hold them.
            yield Advice(text(term), method, tuple(unfold(parse(text(t), limited=False)) for t in terms))

    def took(self, advice: Advice) -> None:
        self.found.append(advice)
        terms, words = (
            [*map(text, advice.terms)],
            _WORDS.get(advice.method, f"{{term}} is a case of {advice.method}"),
        )
        if advice.method == "between":
            kind = "partial sums" if advice.topic.startswith("Sum") else "an antiderivative"
            words = f"for {{term}} take {kind} " + ("{0}" if terms[0] == terms[1] else "between {0} and {1}")
        self.notes.append(words.format(*terms, term=advice.topic))

    def value(self, variable: Node, term: AnalyticTerm, lowered: Lowered) -> Bounds:
        self.targets = []
        for goal in conjuncts(lowered.statement.goal):
            with suppress(Rejected):
                if isinstance(goal, Rel) and (line := linear_in(excess(goal), variable)):
                    self.targets.append((-line[1] * line[0] ** -1).node)
        found = value_of(term, lowered, self)
        said = (
            f"= {text(found.lower)}"
            if found.exact
            else f"lies between {text(found.lower)} and {text(found.upper)}"
        )
        self.notes.append(f"{text(term.source)} {said}")
        return found
