"""`lemmata unroll`."""

from __future__ import annotations

from typing import Annotated

import typer

from proofs_checks.cli.asking import Givens, Integers, Kinds, Lemma, Seconds, tell
from proofs_checks.cli.output import Json
from proofs_checks.deriving import functions


def command(
    recurrence: Annotated[str, typer.Argument(metavar="RECURRENCE", help="A relation of a[t + 1] to a[t].")],
    given: Givens = None,
    integer: Integers = None,
    let: Kinds = None,
    timeout: Seconds = functions.SECONDS,
    as_json: Json = False,
    latex: Lemma = False,
) -> None:
    """Bound the last member of a sequence from its recurrence, by induction.

    For example: lemmata unroll "a[t+1] <= (1 - c)*a[t] + b" --given "0 < c < 1, b >= 0"
    """
    kinds = "; ".join(let or ())
    tell(
        lambda: functions.unroll(recurrence, given or (), integer or (), let=kinds, timeout=timeout),
        as_json=as_json,
        latex=latex,
    )
