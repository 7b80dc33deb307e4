"""Once all the steps of a document are judged, find what each proof really rests on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from proofs_checks.results import Result


def settled(results: Sequence[Result]) -> list[Result]:
    """A proof rests on the unproved steps that it uses, also through proved ones.

    It assumes what those proved ones assume. If it rests on a doubted step, it is no longer a proof.
    """
    steps = {result.id: result for result in results if result.role}
    results = [_once(result, steps) if result.suspect else result for result in results]
    return [
        _settled(result, steps) if result.role and result.verdict == "proved" else result
        for result in results
    ]


def _once(suspect: Result, steps: dict[str, Result]) -> Result:
    """A slip in the middle of a chain breaks two links. Only the first is accused."""
    for before in filter(None, map(steps.get, suspect.rests_on)):
        if before.fix and before.reason.endswith("on the right"):
            reason = f"its left side holds the slip of {before.id}"
            return replace(suspect, suspect=False, fix="", reason=reason, rests_on=[])
    return replace(suspect, rests_on=[])


def _settled(result: Result, steps: dict[str, Result]) -> Result:
    reached, waiting = dict[str, None](), list(result.rests_on)
    while waiting:
        name = waiting.pop(0)
        if name not in reached:
            reached[name] = None
            waiting += steps[name].rests_on if name in steps and steps[name].verdict == "proved" else ()
    trusted = [name for name in reached if name not in steps or steps[name].verdict != "proved"]
    doubted = [
        n
        for n in trusted
        if n in steps and (steps[n].suspect or steps[n].verdict in ("refuted", "undefined", "vacuous"))
    ]
    if doubted or result.id in reached:
        reason = (
            f"it follows from {doubted[0]}, which is in doubt"
            if doubted
            else "its proof goes round in a circle"
        )
        return replace(
            result, verdict="unknown", reason=reason, rests_on=trusted, explanation=[], certificate=None
        )
    assumes = {assumed: assumed for assumed in result.assumes}
    for name in reached:
        for assumed in () if name in trusted else steps[name].assumes:
            assumes.setdefault(assumed, f"{assumed} (from {name})")
    return replace(result, rests_on=trusted, assumes=list(assumes.values()))
