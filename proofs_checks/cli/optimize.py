"""`lemmata optimize`."""

from __future__ import annotations

from typing import Annotated

import typer

from proofs_checks.cli.asking import Givens, Integers, Kinds, Lemma, Seconds, tell
from proofs_checks.cli.output import Json
from proofs_checks.deriving import functions
from symbolic.syntax.errors import ReadError


def command(
    objective: Annotated[str, typer.Argument(metavar="OBJECTIVE", help="A term, in text or LaTeX.")],
    over: Annotated[list[str], typer.Option(metavar="NAME...", help="The unknowns to choose.")],
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="NAME")] = None,
    maximize: Annotated[bool, typer.Option("--maximize", help="Seek the maximum, not the minimum.")] = False,
    given: Givens = None,
    integer: Integers = None,
    let: Kinds = None,
    timeout: Seconds = functions.SECONDS,
    as_json: Json = False,
    latex: Lemma = False,
) -> None:
    """Find the best values of some unknowns, with their regimes, and prove them.

    For example: lemmata optimize "a/t + t" --over t --given "t >= 1, a > 0"
    """
    for word in (objective, *(more or ())):
        if word.startswith("--"):
            raise ReadError(f"there is no option {word}")
    kinds = "; ".join(let or ())
    tell(
        lambda: functions.optimize(
            objective,
            [*over, *(more or ())],
            given or (),
            integer or (),
            maximize=maximize,
            let=kinds,
            timeout=timeout,
        ),
        as_json=as_json,
        latex=latex,
    )
