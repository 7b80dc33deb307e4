"""What "suppose that the claim holds for m" gives, in a proof by induction."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from proofs_checks.documents import patterns
from proofs_checks.documents.parsing import Said
from proofs_checks.documents.prose.sentences import Sentence
from proofs_checks.documents.scopes import TextScope
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Node, Rel, Var


def _meant(proof: TextScope, label: str, words: str) -> Sequence[Node]:
    """The formula that is named, else the last that the proof set out to show, else its theorem."""
    goals = (proof.proves.goals if proof.proves else {}) | proof.goals
    if label or ("" in proof.goals and not any(kind in words for kind in ("lemma", "theorem"))):
        return [goals[label]] if label in goals else []
    return [known.formula for known in proof.proves.results if known.formula] if proof.proves else []


def _counter(claim: Node, said: Mapping[int, Said], proof: TextScope) -> set[str]:
    """The letters that the induction is on, or to which the sentence gives a value."""
    equations = (r for each in said.values() for r in each.relations if isinstance(r, Rel) and r.op == "=")
    given = {equation.left.name for equation in equations if isinstance(equation.left, Var)}
    return set(proof.counters or given) & claim.free


def note_induction(sentence: Sentence, said: Mapping[int, Said], proof: TextScope) -> None:
    if found := patterns.BY_INDUCTION.search(sentence.text):
        terms = said[int(found[1])].terms if found[1] and int(found[1]) in said else []
        proof.counters = [term.name for term in terms if isinstance(term, Var)] or proof.counters or []


def supposed(sentence: Sentence, said: Mapping[int, Said], proof: TextScope) -> Iterator[Node]:
    """The claim at the value for which the sentence supposes it."""
    found = patterns.HOLDS_FOR.search(sentence.text)
    if proof.counters is None or not found or int(found["at"]) not in said:
        return
    at = said[int(found["at"])]
    label = sentence.label_at(sentence.text.index("§", found.start())) if "§" in found[0] else ""
    if len(at.terms) != 1 or ("§" in found[0] and not label):
        return
    for claim in _meant(proof, label, found["what"]):
        value, letters = at.terms[0], _counter(claim, said, proof)
        match at.relations:
            case [Rel("=", Var(name), other)]:
                value, letters = other, {name} & claim.free
            case _ if not letters:
                letters = set(value.free & claim.free)
        if len(letters) == 1 and (value.free & claim.free) <= letters | set(proof.counters):
            yield substitute(claim, dict.fromkeys(letters, value))
