"""`lemmata verify`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from proofs_checks.cli import output
from proofs_checks.inputs import papers
from proofs_checks.inputs.files import require_writable, write_whole
from proofs_checks.report.digest import steps_among
from proofs_checks.report.listing import Listing
from proofs_checks.report.overview import Overview, whole_papers
from proofs_checks.run import certificate_folder, workers
from proofs_checks.run.data import document
from proofs_checks.run.judging import Batch, Options, run
from proofs_checks.run.targets import SUFFIXES, Entry, Sources, resolve_all
from symbolic.syntax.errors import ReadError

_ROOT = "The folder within which a document may include files."
_TARGETS = (
    "Documents (.tex, .md, .qmd, .ipynb), archives (.zip, .tar.gz), claims (.toml, .py), folders or installed"
    " papers. paper.tex::LINE or paper.tex::LABEL is one place. By default the bundled papers."
)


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
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a source is saved.")] = False,
) -> None:
    """Check documents, claims files, derivations and the bundled papers."""
    options = Options(timeout, jobs, not no_cache, certificates is not None, memory)
    if html:
        if html.suffix.lower() in SUFFIXES:  # as in `verify --html paper.tex`
            raise ReadError(f"--html takes the name of the report to write, and {html} is that of a source")
        require_writable(html)
    if certificates:
        require_writable(certificates, folder=True)
    if root and not root.is_dir():
        raise ReadError(f"--root: {root} is not a folder")
    is_chosen = any("::" in target for target in targets or ())
    listing = Listing(output.screen(strict=strict, suspects=suspects), everything or is_chosen)
    verifying = _Verifying(options, listing, as_json, html, certificates, is_chosen)
    if watch:
        from proofs_checks.cli import watching

        if not targets:
            raise ReadError("--watch needs a file or a folder to watch")
        watching.watch(targets, root, verifying.report)
    sources = Sources(root)
    done = verifying.report(resolve_all(targets or papers.BUNDLED, sources), sources)
    output.finish(done.results, done.failures, strict=strict, suspects=suspects)
    if strict and sources.is_any_empty:
        raise typer.Exit(output.FINDING)


@dataclass
class _Verifying:
    options: Options
    listing: Listing
    as_json: bool
    html: Path | None
    certificates: Path | None
    is_chosen: bool
    """Whether a target names one place or result."""

    def report(self, entries: list[Entry], sources: Sources) -> Batch:
        with output.progress_bar() as progress:
            done = run(entries, self.options, progress)
        self.options, screen = replace(self.options, earlier=done.steps), self.listing.screen
        if self.as_json:
            output.emit_json(document(done.results, sources.warnings))
        else:
            output.emit("\n".join(self._lines(entries, sources, done)).lstrip("\n"))
        if self.certificates:
            whole = [] if self.is_chosen else [f for d in sources.documents for f in d.typescript.files]
            certificate_folder.update(self.certificates, done.certificates, done.ids, whole)
        if self.html:
            from proofs_checks.report.html import render

            page = render(
                done.results,
                entries,
                strict=screen.strict,
                suspects=screen.suspects,
                warnings=sources.warnings,
            )
            write_whole(self.html, page)
        return done

    def _lines(self, entries: list[Entry], sources: Sources, done: Batch) -> list[str]:
        listing, screen = self.listing, self.listing.screen
        claims = [result for entry, result in zip(entries, done.results, strict=True) if not entry.document]
        steps = steps_among(entries, done.results)
        whole = whole_papers(entries, done.results)
        told = {result.id for found in whole.values() for result in found.values()}
        lines = [line for paper, found in whole.items() for line in Overview(screen, paper, found).lines()]
        lines += screen.table([result for result in claims if result.id not in told])
        lines += [*listing.steps(steps), *listing.warnings(sources.warnings), ""]
        lines += screen.tally(claims, done.cached)
        lines += listing.ending(steps) if steps or not claims else []
        findings = sum(map(screen.is_finding, done.results)) + (screen.strict and sources.is_any_empty)
        return [*lines, screen.total(findings)]
