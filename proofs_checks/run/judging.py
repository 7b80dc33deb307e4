"""Judge entries in parallel: each claim once, under its own time limit, after those that it uses."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeAlias, Union, cast

from proofs_checks.judge.dependencies import in_order
from proofs_checks.results import Result
from proofs_checks.run import workers
from proofs_checks.run.cache_folder import cache_folder
from proofs_checks.run.outcomes import Outcome, combined
from proofs_checks.run.packing import pack
from proofs_checks.run.serve import Lost
from proofs_checks.run.settling import settled
from symbolic.claims import Claim
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text

if TYPE_CHECKING:
    from proofs_checks.documents import DocumentStep
    from proofs_checks.run.targets import Entry

Job: TypeAlias = Union[Claim, "Entry"]
"""A claim, or the entry of a document's step."""
_MAX_SECONDS = 1_000_000


@dataclass(frozen=True)
class Options:
    timeout: float | None = None
    """Seconds for each claim or step; by default each entry's own."""
    jobs: int | None = None
    cache: bool = True
    certificates: bool = False
    megabytes: int = workers.MEGABYTES
    shared: dict[Job, Outcome] | None = None
    """Where several runs keep their outcomes, so that each claim is judged once among them."""

    def __post_init__(self) -> None:
        if self.timeout is not None and (math.isnan(self.timeout) or self.timeout <= 0):
            raise ReadError(f"the timeout must be a positive number of seconds, not {self.timeout:g}")
        if self.jobs is not None and self.jobs < 1:
            raise ReadError(f"the number of jobs must be at least 1, not {self.jobs}")

    def seconds(self, usual: float) -> float:
        return min(self.timeout or usual, _MAX_SECONDS)


@dataclass
class Batch:
    results: list[Result] = field(default_factory=list)
    certificates: list[tuple[str, str]] = field(default_factory=list)
    """The id and the JSON text of each proved claim's certificate, if they were asked for."""
    cached: int = 0
    """How many proofs came from the cache."""
    failures: list[Exception] = field(default_factory=list)
    """Faults of ours. The claims that met them are `unknown`."""


def judge_all(entries: Sequence[Entry], options: Options) -> list[Result]:
    """One result for each entry, in order. An internal error is raised."""
    done = run(entries, options)
    if done.failures:
        raise done.failures[0]
    return done.results


def run(
    entries: Sequence[Entry], options: Options, progress: Callable[[int, int], None] | None = None
) -> Batch:
    """`progress` is told how many jobs have ended, and how many there are."""
    schedule = _Schedule(entries, options)
    with workers.Crew(workers.DECIDING, options.jobs or workers.usual_jobs(), options.megabytes) as crew:
        while schedule.ready or crew.is_working:
            while schedule.ready and crew.has_room:
                schedule.submit_next(crew)
            if progress:
                progress(len(schedule.outcomes), len(schedule.needs))
            schedule.record(*crew.wait())
    reported = dict.fromkeys(job for entry in entries for job in _jobs(entry))
    outcomes = [schedule.outcomes[job] for job in reported]
    results = settled([schedule.result_of(entry) for entry in entries])
    void = {result.id for result in results if result.role and result.verdict != "proved"}
    proved = [o for o in outcomes if o.result.verdict == "proved" and o.result.id not in void]
    return Batch(
        results,
        [(outcome.result.id, outcome.certificate) for outcome in proved if outcome.certificate],
        sum(outcome.cached for outcome in outcomes),
        schedule.failures,
    )


def _jobs(entry: Entry) -> Sequence[Job]:
    return getattr(entry.subject, "claims", (entry,))


class _Schedule:
    def __init__(self, entries: Sequence[Entry], options: Options) -> None:
        self.options = options
        self.cache = str(cache_folder()) if options.cache else None
        self.needs: dict[Job, list[Claim]] = {}
        self.seconds: dict[Job, float] = {}
        for entry in entries:
            jobs = [job for job in _jobs(entry) if job not in self.needs]
            needs = in_order(job for job in jobs if isinstance(job, Claim))
            for job in (*needs, *jobs):
                self.needs.setdefault(job, needs[job] if isinstance(job, Claim) else [])
                self.seconds.setdefault(job, options.seconds(entry.seconds))
        self.users: dict[Job, list[Job]] = {}
        for job, used in self.needs.items():
            for claim in used:
                self.users.setdefault(claim, []).append(job)
        self.outcomes = {} if options.shared is None else options.shared
        self.ready = deque(filter(self._is_ready, self.needs))
        self.failures: list[Exception] = []

    def _is_ready(self, job: Job) -> bool:
        return job not in self.outcomes and all(used in self.outcomes for used in self.needs[job])

    def submit_next(self, crew: workers.Crew) -> None:
        job = self.ready.popleft()
        certify = self.options.certificates or job in self.users or self.options.shared is not None
        settings = (self.seconds[job], self.cache, certify)
        if isinstance(job, Claim):
            known = [(used, self.outcomes[used]) for used in self.needs[job]]
            # In this order, pickling a long chain of lemmas does not recurse along it.
            crew.submit(job, "judge_claim", pack(list(in_order([job])), known, *settings), settings[0])
        else:
            crew.submit(job, "judge_step", pack(job.subject, *settings), settings[0])

    def record(self, job: Job, answer: Outcome | Lost | Exception) -> None:
        if isinstance(answer, ReadError):
            raise ReadError(f"{job.file}:{job.line}: in {job.id}: {answer}")
        if isinstance(answer, Exception):
            self.failures.append(answer)
            failed = _unknown(job, Lost(f"internal error: {answer}"))
            answer = Outcome(replace(failed, internal_error=True))
        self.outcomes[job] = answer if isinstance(answer, Outcome) else Outcome(_unknown(job, answer))
        self.ready.extendleft(filter(self._is_ready, self.users.get(job, ())))

    def result_of(self, entry: Entry) -> Result:
        subject = entry.subject
        if isinstance(subject, Claim):
            result = self._claim_result(subject, entry.id)
        elif hasattr(subject, "claims"):
            # The parts of a paper's result all bear its id, so their names tell them apart.
            parts = [self._claim_result(c, c.name if c.id == entry.id else c.id) for c in subject.claims]
            result = combined(entry.id, parts)
            result.expect = getattr(subject, "expect", None) or result.expect
            result.note = getattr(subject, "note", "")
        else:
            result = self.outcomes[entry].result
        return replace(result, file=entry.file, line=entry.line)

    def _claim_result(self, claim: Claim, name: str) -> Result:
        result = self.outcomes[claim].result
        return replace(
            result, id=name, expect=claim.expect, note=claim.note, file=claim.file, line=claim.line
        )


def _unknown(job: Job, lost: Lost) -> Result:
    result = Result(job.id, "unknown", "", reason=lost.reason, seconds=lost.seconds)
    if isinstance(job, Claim):
        result.statement = "; ".join(map(text, job.shows.values())) or job.prose
        result.given = [text(given) for given in job.givens]
    else:
        step = cast("DocumentStep", job.subject)
        result.statement, result.role, result.label = step.statement, step.role, step.label
    return result
