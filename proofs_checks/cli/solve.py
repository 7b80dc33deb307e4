"""`lemmata solve`."""

from __future__ import annotations

from typing import Annotated

import typer

from proofs_checks.cli.asking import Givens, Integers, Kinds, Lemma, Seconds, tell
from proofs_checks.cli.output import Json
from proofs_checks.deriving import functions


def command(
    statement: Annotated[str, typer.Argument(metavar="STATEMENT", help="A relation, in text or LaTeX.")],
    unknown: Annotated[str, typer.Option("--for", metavar="NAME", help="The unknown.")],
    for_all: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="It must hold at every value of this.")
    ] = None,
    given: Givens = None,
    integer: Integers = None,
    let: Kinds = None,
    timeout: Seconds = functions.SECONDS,
    as_json: Json = False,
    latex: Lemma = False,
) -> None:
    """Find the condition on an unknown under which a statement holds, and prove it.

    For example: lemmata solve "exp(x) - 1 <= C*x" --for C --for-all x --given "0 < x <= 1"
    """
    kinds = "; ".join(let or ())
    tell(
        lambda: functions.solve(
            statement, unknown, given or (), integer or (), for_all=for_all or (), let=kinds, timeout=timeout
        ),
        as_json=as_json,
        latex=latex,
    )
