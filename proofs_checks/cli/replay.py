"""`lemmata replay`."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from proofs_checks.cli.output import Jobs, Json, Timeout, emit, emit_json, finish, progress_bar, screen
from proofs_checks.results import Result
from proofs_checks.run import workers
from proofs_checks.run.data import document
from proofs_checks.run.judging import Options
from proofs_checks.run.packing import pack
from proofs_checks.run.serve import Lost
from proofs_checks.run.targets import SECONDS_WITH_PROOF
from symbolic.syntax.errors import ReadError

_TRUST = "Accept citations that no installed paper makes, and print what they say."


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of certificates, or one of them.")],
    trust_citations: Annotated[bool, typer.Option("--trust-citations", help=_TRUST)] = False,
    timeout: Timeout = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Check certificates with the kernel alone."""
    seconds = Options(timeout, jobs).seconds(SECONDS_WITH_PROOF)
    if not os.path.exists(folder):
        raise ReadError(f"{folder}: no such file or directory")
    files = sorted(map(str, folder.rglob("*.json"))) if folder.is_dir() else [str(folder)]
    if not files:
        raise ReadError(f"{folder}: the folder holds no certificates, whose names end in .json")
    waiting, found = files[::-1], dict[str, Result]()
    with progress_bar() as progress, workers.Crew(workers.REPLAYING, jobs or workers.usual_jobs()) as crew:
        while waiting or crew.is_working:
            while waiting and crew.has_room:
                file = waiting.pop()
                crew.submit(file, "replay", pack(file, os.path.abspath(file), trust_citations), seconds)
            file, answer = crew.wait()
            if isinstance(answer, Exception):
                raise answer
            if isinstance(answer, Lost):
                answer = Result(
                    file, "unknown", "", reason=f"refused: {answer.reason}", seconds=answer.seconds
                )
            found[file] = replace(answer, file=file, expect="proved")
            if progress:
                progress(len(found), len(files))
    results = [found[file] for file in files]
    if as_json:
        emit_json(document(results))
    else:
        # Nothing else tells the reader under which givens a certificate proves its statement.
        shown = [
            replace(r, statement=f"{r.statement} given {', '.join(r.given)}", given=[]) if r.given else r
            for r in results
        ]
        emit("\n".join([*screen().table(shown, whole=True), "", *screen().summary(results)]))
    finish(results)
