"""The Python counterparts of the commands."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, overload

from proofs_checks.inputs.statements import claim_from
from proofs_checks.results import Result
from proofs_checks.run import targets
from proofs_checks.run.judging import Options, judge_all
from symbolic.bounds import Bound
from symbolic.claims import Checkable, Claim
from symbolic.papers import Paper
from symbolic.syntax.errors import ReadError

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def check(
    statement: Any,
    given: Any = (),
    integers: str | Iterable[Any] = (),
    *,
    timeout: float = targets.SECONDS_UNAIDED,
) -> Result:
    """Decide a statement, written in plain text, LaTeX or SymPy, wherever the givens hold.

    Raises `symbolic.ReadError` if it cannot be read.
    """
    entry = targets.Entry("check", claim_from("check", statement, given, integers))
    return judge_all([entry], Options(timeout, jobs=1, cache=False))[0]


@overload
def verify(
    subject: Checkable, *, timeout: float | None = ..., jobs: int | None = ..., cache: bool = ...
) -> Result: ...
@overload
def verify(
    subject: Paper, *, timeout: float | None = ..., jobs: int | None = ..., cache: bool = ...
) -> list[Result]: ...
def verify(
    subject: Checkable | Paper, *, timeout: float | None = None, jobs: int | None = None, cache: bool = True
) -> Result | list[Result]:
    """The result of a claim, a group or a bound, or the list of a paper's results.

    `timeout` is in seconds for each claim.
    """
    options = Options(timeout, jobs, cache)
    if isinstance(subject, Paper):
        return judge_all(targets.of_paper(subject), options)
    if not isinstance(subject, Checkable):
        raise TypeError(f"verify takes a claim, a group, a bound or a paper, not {type(subject).__name__}")
    entry = targets.of_checkable(subject)
    if not isinstance(subject, Claim) and (published := targets.published(subject)):
        entry = published
    return judge_all([entry], options)[0]


def strategy(claim: Claim | Bound) -> SearchStrategy[dict[str, Any]]:
    """A Hypothesis strategy of exact points, each a value by name, that satisfy the givens.

    Those of a bound can be passed to its `evaluate`.
    """
    from proofs_checks import refute

    if isinstance(claim, Bound):
        return refute.strategy(claim.points)
    if not isinstance(claim, Claim):
        raise TypeError(f"strategy takes a symbolic.Claim or a Bound, not {type(claim).__name__}")
    if claim.statement is None:
        raise ReadError(f"{claim.name} is cited in prose, so it has no variables")
    return refute.strategy(claim.statement)
