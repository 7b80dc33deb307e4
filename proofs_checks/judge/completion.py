"""Find the laws that a claim about entropies, integrals, limits or orders needs, or else a counterexample.

The result is the same claim with those laws in its statement, and the advice that justifies them. Nothing
here is trusted to prove: `trust.establishes` checks the advice again.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product

from proofs_checks.judge import counterexamples
from proofs_checks.judge.laws import extension
from proofs_checks.judge.laws.extension import ORDER, Recorded, analytic_terms, theory_of
from proofs_checks.judge.laws.values import Bounds
from proofs_checks.judge.searching import Searching
from proofs_checks.kernel.steps import Advice, Lemma, Rejected
from proofs_checks.refute import Attack, attack
from proofs_checks.refute.joint_tables import attack_entropies
from proofs_checks.search.prover import Attempt, find_proof
from proofs_checks.search.shannon import shannon_advice
from symbolic import clock
from symbolic.claims import Claim
from symbolic.sorts.terms import Derivative
from symbolic.syntax.printer import text
from symbolic.syntax.tree import ZERO, Node, Rel, Var, lift
from symbolic.theories import Lowered
from symbolic.theories.entropy import Entropies
from symbolic.theories.orders import Orders

_CONSTANTS, _THRESHOLDS = (1, 2, 4, 16, 100, 10**4, 10**8), (2, 10, 100, 10**4)


@dataclass
class Completion:
    claim: Claim
    advice: tuple[Advice | Lemma, ...] = ()
    notes: list[str] = field(default_factory=list)
    """The laws in words, for the explanation."""
    fault: Attack = field(default_factory=Attack)
    obstacle: str = ""
    """Why the claim cannot be proved, whatever search finds."""
    attempt: Attempt | None = None
    """A proof that was found on the way."""


def completed(claim: Claim, seconds: float) -> Completion:
    lowered, done = claim.lowered, Completion(claim)
    if lowered is None or lowered.lowering is None or claim.cited:
        return done
    end, lenient = clock.now() + seconds, claim.setting.lenient
    search, found = Searching(end - (0.7 if lenient else 0.3) * seconds), dict[Node, Bounds]()
    for variable, term in analytic_terms(lowered).items():
        try:
            found[variable] = search.value(variable, term, lowered)
        except Rejected as error:
            if term.must_exist:
                done.obstacle = f"{text(term.source)} is not shown to exist: {error}"
    current = extension.with_values(lowered, found) if found else lowered
    values = {v.name: known.lower for v, known in found.items() if isinstance(v, Var) and known.exact}
    advice, done.notes = search.found, search.notes
    if not lenient and not all(v in found and found[v].exact for v in analytic_terms(lowered)):
        done.fault = counterexamples.at_a_point(claim, clock.now() + seconds / 4)
    if (entropies := theory_of(lowered, Entropies)) and entropies.terms:
        laws, is_enough = shannon_advice(entropies, current.statement, end)
        shown = [extension.shannon_laws(current, law) for law in laws]
        current = extension.changed(current, {}, [formula for formulas in shown for formula in formulas])
        done.notes += _in_words([formulas[0] for formulas in shown])
        advice += laws
        if not is_enough and not lenient:
            done.fault = attack_entropies(claim.setting, claim.goal, seconds / 3)
    if (orders := theory_of(lowered, Orders)) and orders.bounds and not done.obstacle:
        if not lenient:
            done.fault = counterexamples.along_a_curve(
                claim, orders, values, current, clock.now() + seconds / 4
            )
        if not done.fault.verdict:
            advice += _choose_constants(done, orders, current, values, end)
    if advice or found:
        _adopt(done, Recorded(advice), found, values)
    return done


def _in_words(laws: list[Node]) -> list[str]:
    """An equation is found once in each direction, and is said once."""
    said: dict[object, Node] = {}
    for law in laws:
        if set(law.children) != {ZERO}:
            said.setdefault(frozenset(law.children) if isinstance(law, Rel) and law.op == "=" else law, law)
    return [f"{text(law)} by Shannon's inequalities and the chain rule" for law in said.values()]


def _carried_over(lowered: Lowered, found: dict[Node, Bounds], refutable: Lowered) -> Lowered:
    """The refuter's premises include the proof's, so the values hold under them too."""
    known = {(term.source, term.term): found.get(v) for v, term in analytic_terms(lowered).items()}
    usable, doubtful = dict[Node, Bounds](), []
    for variable, term in analytic_terms(refutable).items():
        value = known.get((term.source, term.term))
        if value and value.exact and isinstance(variable, Var) and value.lower.free <= term.source.free:
            usable[variable] = value
            if not term.must_exist and len(term.source.free) > 1 and isinstance(term.source, Derivative):
                doubtful.append(term.source)  # in a paper, the other symbols may depend on the variable
    refutable = extension.with_values(refutable, usable)
    return replace(refutable, gaps=(*refutable.gaps, *doubtful))


def _adopt(done: Completion, grounds: Recorded, found: dict[Node, Bounds], values: dict[str, Node]) -> None:
    """Take the statement that replay will arrive at, and keep only the advice that it uses."""
    claim = done.claim
    assert claim.lowered
    try:
        lowered = extension.extended(claim.lowered, grounds)
    except Rejected as error:
        done.obstacle = done.obstacle or str(error)
        return
    refutable = lowered if claim.refutable is claim.lowered else claim.refutable
    if refutable is not lowered and found:
        refutable = _carried_over(claim.lowered, found, refutable)
    if not refutable.exact and not lowered.exact:  # it can only tell search to give up, so it needs the laws
        refutable = lowered
    done.claim, done.advice = claim.restated(lowered, refutable, values), tuple(grounds.used)


def _candidates(orders: Orders, lowered: Lowered, end: float) -> Iterator[tuple[Advice, Lowered]]:
    """The least constants that survive a short attack, and then more generous ones."""
    for constant, threshold in product(_CONSTANTS, _THRESHOLDS if orders.threshold else (1,)):
        advice = Advice(ORDER, "constants", (lift(constant), lift(threshold)))
        fixed = extension.changed(lowered, extension.constants(lowered, advice))
        if clock.now() < end and not attack(fixed.statement, 0.2, thorough=False, simplest=False).verdict:
            yield advice, fixed


def _choose_constants(
    done: Completion, orders: Orders, lowered: Lowered, values: dict[str, Node], end: float
) -> list[Advice]:
    share, tried = (end - clock.now()) / 5, set()
    for advice, fixed in _candidates(orders, lowered, end - share):
        constant, threshold = advice.terms
        if constant in tried:
            continue
        tried.add(constant)
        with suppress(Rejected):
            attempt = find_proof(done.claim.restated(fixed, fixed, values), clock.now() + share, {})
            if attempt.certificate:
                where = [_near(variable, point, threshold) for variable, point in orders.arrows]
                done.notes.append(" and ".join([f"take the constant {text(constant)}", *where]))
                done.attempt = attempt
                return [advice]
    done.obstacle = "search found no constant with which it could prove the bound"
    return []


def _near(variable: Node, point: Node, threshold: Node) -> str:
    if point.is_scalar:
        return f"abs({text(variable - point if text(point) != '0' else variable)}) <= 1/{text(threshold)}"
    return f"{text(variable)} {'<= -' if point.children else '>= '}{text(threshold)}"
