"""`lemmata show`."""

from __future__ import annotations

from typing import Annotated

import typer

from proofs_checks.cli.output import (
    Jobs,
    Json,
    NoCache,
    Timeout,
    emit,
    emit_json,
    finish,
    progress_bar,
    screen,
)
from proofs_checks.inputs import papers
from proofs_checks.report.digest import steps_among
from proofs_checks.report.listing import Listing
from proofs_checks.report.terminal import place, printable
from proofs_checks.run import targets
from proofs_checks.run.data import document
from proofs_checks.run.judging import Options, run
from symbolic.syntax.errors import ReadError


def command(
    name: Annotated[
        str,
        typer.Argument(metavar="ID", help="As generalization/lemma-2, claims.toml::my-id or paper.tex::24."),
    ],
    timeout: Timeout = None,
    jobs: Jobs = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Show one result: its steps, how each was settled, and what it rests on."""
    options = Options(timeout, jobs, not no_cache)
    entries = targets.resolve(name)
    is_place = "::" in name and entries[0].document is not None
    if len(entries) != 1 and not is_place:
        prefix = "" if name in papers.installed() else f"{name}::"
        listed = "".join(f"\n  {prefix}{entry.id.removeprefix(f'{name}:')}" for entry in entries[:100])
        raise ReadError(f"{name} has {len(entries):,} results, and show takes one:{listed}")
    with progress_bar() as progress:
        done = run(entries, options, progress)
    entry, result = entries[0], done.results[0]
    if as_json:
        emit_json(document(done.results))
    elif entry.document:
        listing = Listing(screen(), everything=True)
        emit("\n\n".join("\n".join(listing.proof(step)) for step in steps_among(entries, done.results)))
    else:
        title = getattr(entry.subject, "name", entry.id)
        heading = [entry.id + (f": {title}" if title != entry.id else "")]
        heading.append(f"of {entry.paper.title}" if entry.paper else place(result))
        heading += [f"where {head} = {body}" for head, body in getattr(entry.subject, "where", {}).items()]
        emit("\n".join([*map(printable, heading), "", *screen().detail(result, explain=True)]))
    finish(done.results, done.failures)
