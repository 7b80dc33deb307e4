"""What a worker answers, and how the results of several claims become one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from proofs_checks.results import Result
from symbolic.claims import Verdict

FAULTS: tuple[Verdict, ...] = ("refuted", "undefined", "vacuous", "gap")
UNDECIDED: tuple[Verdict, ...] = ("unknown", "skipped", "tested")
WORST_FIRST: tuple[Verdict, ...] = (*FAULTS, *UNDECIDED, "proved", "cited")


@dataclass(frozen=True)
class Outcome:
    """A result, with its certificate as JSON text if that was asked for."""

    result: Result
    certificate: str | None = None
    cached: bool = False
    is_repeatable: bool = True
    """False after a crash or a stall, which another run may well not meet."""


def is_finding(result: Result, *, strict: bool = False, suspects: bool = False) -> bool:
    """Whether the result makes the exit status 1."""
    if any(step.expect and is_finding(step) for step in result.steps):
        return True
    if result.expect:
        return result.verdict != result.expect
    is_undecided = result.verdict in UNDECIDED and result.role not in ("definition", "assumption")
    return result.verdict in FAULTS or (strict and is_undecided) or (suspects and result.suspect)


def combined(name: str, parts: Sequence[Result]) -> Result:
    """One result under the worst verdict of its parts, with that part's evidence."""
    if not parts:
        return Result(name, "unknown", "", reason="it holds no claims")
    worst = min(parts, key=lambda part: WORST_FIRST.index(part.verdict))
    if len(parts) == 1:
        reason = worst.reason
    elif worst.verdict == "proved":
        reason = "each part is proved" + " or cited" * any(part.verdict == "cited" for part in parts)
    else:
        reason = f"{worst.id}: {worst.reason or worst.verdict}"
    own = [part.id for part in parts if part.verdict == "cited" and worst.verdict != "cited"]
    expected = worst.expect == worst.verdict and not any(map(is_finding, parts))
    return replace(
        worst,
        id=name,
        statement=joined_statements(parts),
        given=[given for given in worst.given if all(given in part.given for part in parts)],
        let=worst.let if all(part.let == worst.let for part in parts) else "",
        reason=reason,
        explanation=[],
        rests_on=sorted({*own, *(cited for part in parts for cited in part.rests_on)}),
        internal_error=any(part.internal_error for part in parts),
        uses=sorted({used for part in parts for used in part.uses} - {name, *(part.id for part in parts)}),
        steps=list(parts),
        expect=worst.expect if expected else None,
        note="",
        seconds=sum(part.seconds for part in parts),
    )


def joined_statements(parts: Iterable[Result]) -> str:
    return "; ".join(dict.fromkeys(part.statement for part in parts))
