"""`lemmata verify`."""

from __future__ import annotations

import os
import re
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from proofs_checks.cli import output
from proofs_checks.inputs import papers
from proofs_checks.inputs.files import require_writable, write_whole
from proofs_checks.results import Result
from proofs_checks.run import workers
from proofs_checks.run.data import document
from proofs_checks.run.judging import Options, run
from proofs_checks.run.targets import SUFFIXES, Sources, resolve_all
from symbolic.syntax.errors import ReadError

_ROOT = "The folder within which a document may include files."
_TARGETS = "Papers, results, .py, .toml or .tex files, or folders. By default the bundled papers."


def command(
    targets: Annotated[list[str] | None, typer.Argument(metavar="[TARGET]...", help=_TARGETS)] = None,
    timeout: output.Timeout = None,
    jobs: output.Jobs = None,
    memory: Annotated[int, typer.Option(metavar="MB", min=512, help="For each worker.")] = workers.MEGABYTES,
    strict: output.Strict = False,
    no_cache: output.NoCache = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report as one page.")] = None,
    certificates: Annotated[Path | None, typer.Option(metavar="DIR", help="Write each proof there.")] = None,
    as_json: output.Json = False,
    suspects: Annotated[bool, typer.Option("--suspects", help="Count suspects as findings.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Print every step of a document.")] = False,
    root: Annotated[Path | None, typer.Option(metavar="DIR", help=_ROOT)] = None,
) -> None:
    """Check papers, claims files, derivations and LaTeX documents."""
    options = Options(timeout, jobs, not no_cache, certificates is not None, memory)
    if html:
        if html.suffix.lower() in SUFFIXES:  # as in `verify --html paper.tex`
            raise ReadError(f"--html takes the name of the report to write, and {html} is that of a source")
        require_writable(html)
    if certificates:
        require_writable(certificates, folder=True)
    if root and not root.is_dir():
        raise ReadError(f"--root: {root} is not a folder")
    sources = Sources(root)
    entries = resolve_all(targets or papers.BUNDLED, sources)
    with output.progress_bar() as progress:
        done = run(entries, options, progress)
    if as_json:
        output.emit_json(document(done.results, sources.warnings))
    else:
        claims: list[Result] = []
        steps: list[Result] = []
        for entry, result in zip(entries, done.results, strict=True):
            (claims if hasattr(entry.subject, "claims") else steps).append(result)
        screen = output.screen(strict=strict, suspects=suspects)
        is_chosen = everything or any("::" in target for target in targets or ())
        lines = [*screen.table(claims), *screen.steps(steps, everything=is_chosen)]
        lines += screen.warnings((w.file, w.line, w.message) for w in sources.warnings)
        lines += ["", *screen.summary(claims, steps, done.cached)]
        output.emit("\n".join(lines).lstrip("\n"))
    if certificates:
        _write_certificates(certificates, done.certificates)
    if html:
        from proofs_checks.report.html import render

        write_whole(html, render(done.results, entries, strict=strict))
    output.finish(done.results, done.failures, strict=strict, suspects=suspects)


def _write_certificates(folder: Path, certificates: list[tuple[str, str]]) -> None:
    os.makedirs(folder, exist_ok=True)
    taken: Counter[str] = Counter()
    for name, certificate in certificates:
        # An id is the user's text: it must name no other folder, nor clash where case is ignored.
        stem = re.sub(r"[^A-Za-z0-9_.-]+", "-", name.replace("/", "--")).strip(".-")[-120:] or "claim"
        taken[stem.lower()] += 1
        suffix = f"+{taken[stem.lower()]}" if taken[stem.lower()] > 1 else ""
        write_whole(folder / f"{stem.lstrip('.')}{suffix}.json", certificate)
