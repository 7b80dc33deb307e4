"""`lemmata latex`."""

from __future__ import annotations

import os
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import typer

from proofs_checks.cli.output import emit
from symbolic.syntax.errors import ReadError


def command(
    target: Annotated[
        str,
        typer.Argument(
            metavar="TARGET", help="A paper, a result, a bound, a .py or .toml file, or a folder."
        ),
    ],
    standalone: Annotated[bool, typer.Option("--standalone", help="A whole document for pdflatex.")] = False,
    no_proofs: Annotated[bool, typer.Option("--no-proofs", help="Only the statements.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it there instead.")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Of a bundled paper, every routine obligation and hint too.")
    ] = False,
) -> None:
    """Typeset a bound, a derivation or a paper.

    The LaTeX needs amsmath and amssymb. It shows what is written and checks nothing.
    """
    from proofs_checks.inputs.files import write_whole
    from symbolic import catalog
    from symbolic.typeset import latex

    if output is not None and output.exists() and os.path.exists(target) and output.samefile(target):
        raise ReadError(f"{output}: the output would replace the target")
    written = latex(
        *_subjects(target), standalone=standalone, proofs=not no_proofs, stated=catalog.find, full=full
    )
    if output is None:
        emit(written.rstrip("\n"))
    else:
        write_whole(output, written)


def _subjects(target: str) -> list[Any]:
    from proofs_checks.run.targets import resolve
    from symbolic import catalog
    from symbolic.claims import Checkable

    try:
        entries = resolve(target)
    except ReadError:
        # An equation's bound need not be a result of its paper. The catalogue names a near miss.
        if os.path.exists(target) or not get_close_matches(target, catalog.ids(), 1, 0.93):
            raise
        return [catalog.get(target)]
    entries = [entry for entry in entries if isinstance(entry.subject, Checkable)]
    if not entries:
        raise ReadError(f"{target}: there is nothing to typeset; a .tex file is LaTeX already")
    subjects: list[Any] = []
    for entry in entries:
        if entry.paper is None:
            subjects.append(entry.subject)
        elif len(entries) == 1:
            subjects.append((entry.paper, entry.id.removeprefix(f"{entry.paper.id}/")))
        elif entry.paper not in subjects:
            subjects.append(entry.paper)
    return subjects
