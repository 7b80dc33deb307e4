"""The jobs that a worker does for `asking`. SymPy may hang, and only a worker can be killed."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from proofs_checks.judge.decide import InternalError, decide
from proofs_checks.results import Result
from symbolic.claims import Claim
from symbolic.derive.optimize import propose_optimum
from symbolic.derive.questions import NoAnswer, Question
from symbolic.derive.solve import propose_condition
from symbolic.derive.unroll import propose_terms
from symbolic.syntax.errors import ReadError

_PROPOSERS = {"optimize": propose_optimum, "solve": propose_condition, "unroll": propose_terms}


def start() -> None:
    """Returns once this module has loaded, so that loading takes none of the question's time."""


def propose(kind: str, question: Question) -> Any:
    try:
        return _PROPOSERS[kind](question)
    except (NoAnswer, ReadError) as error:
        return error


def judge(claim: Claim, seconds: float) -> Result | InternalError:
    try:
        return replace(decide(claim, seconds), certificate=None, steps=[])
    except InternalError as error:
        return error
