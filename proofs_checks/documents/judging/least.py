"""Drop from a proof the premises that it can do without."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from proofs_checks.documents.judging.instances import KnownInstance
from proofs_checks.documents.judging.proving import BRIEF, Proof
from proofs_checks.search.pruning import survives
from symbolic.syntax.tree import Node

_ORDER = {"theorem": 0, "step": 0, "assumption": 1}
"""Earlier steps go first, then assumptions, and last the text's own words."""


def _halving(group: Sequence[KnownInstance], drops: Callable[[Sequence[KnownInstance]], bool]) -> None:
    if group and not drops(group) and len(group) > 1:
        _halving(group[: len(group) // 2], drops)
        _halving(group[len(group) // 2 :], drops)


class _Thinning:
    def __init__(self, proof: Proof) -> None:
        self.proof, self.prover = proof, proof.prover
        self.patience = max(BRIEF, 1.5 * proof.seconds)

    def drops(self, dropped: Sequence[KnownInstance]) -> bool:
        """By a new search."""
        kept = [instance for instance in self.proof.used if instance not in dropped]
        again = self.prover.attempt(kept, self.patience, self.proof.goal)
        if again.result.verdict == "proved":
            self.proof = again
        return again.result.verdict == "proved"

    def givens(self) -> dict[KnownInstance, set[Node]]:
        """What each premise has become in the certificate, where that can be told."""
        lemma, lowered = (
            self.proof.result.certificate,
            self.prover.case.claim(self.proof.used, self.proof.goal).lowered,
        )
        if not lemma or not lowered or lemma.advice or lemma.statement != lowered.statement:
            return {}
        found = {
            instance: {
                g
                for g, sources in lowered.sources.items()
                if any(p.formula is instance.formula for p in sources)
            }
            for instance in self.proof.used
        }
        return {instance: givens for instance, givens in found.items() if givens}

    def idle(self, givens: dict[KnownInstance, set[Node]]) -> list[KnownInstance]:
        """Those without which the certificate still goes through."""
        lemma, found = self.proof.result.certificate, list[KnownInstance]()

        def drops(group: Sequence[KnownInstance]) -> bool:
            gone = set[Node]().union(*(givens[instance] for instance in (*found, *group)))
            is_idle = lemma is not None and self.prover.time.left > self.patience and survives(lemma, gone)
            found.extend(group if is_idle else ())
            return is_idle

        _halving(sorted(givens, key=lambda instance: _ORDER.get(instance.known.place.origin, 2)), drops)
        return found


def least(proof: Proof) -> Proof:
    if proof.is_least or not proof.used or not proof.result.certificate:
        return proof
    thinning = _Thinning(proof)
    givens = thinning.givens()
    idle = thinning.idle(givens)
    unsure = [instance for instance in proof.used if instance not in givens]
    # An assumption may be there only for the sake of a definition, so it is looked at again after that.
    if idle and not thinning.drops(idle):
        unsure += idle
    before = thinning.proof
    _halving(sorted(unsure, key=lambda i: _ORDER.get(i.known.place.origin, 2)), thinning.drops)
    if thinning.proof is not before and (idle := thinning.idle(thinning.givens())):
        thinning.drops(idle)
    return thinning.proof


def grounds(proof: Proof) -> list[Proof]:
    """The least proofs of the conditions of what a proof uses."""
    reduction = proof.prover.case.reduction
    conditions = [*(reduction.conditions if reduction else ()), *(c for i in proof.used for c in i.grounds)]
    return [least(shown) for shown in map(proof.prover.shown, dict.fromkeys(conditions)) if shown]
