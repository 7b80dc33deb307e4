"""Resolve a path or a paper's name to its claims: `claims.toml::my-id` gives that one entry."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from proofs_checks.inputs import papers
from proofs_checks.inputs.claims_file import holds_claims, read_claims, suggestion
from proofs_checks.inputs.files import read_text
from proofs_checks.inputs.python_file import read_definitions
from symbolic.claims import Checkable, Claim
from symbolic.papers import Paper
from symbolic.syntax.errors import ReadError

if TYPE_CHECKING:
    from proofs_checks.documents import DocumentStep
    from proofs_checks.documents.tex.blocks import Caveat

SECONDS_UNAIDED = 10.0
SECONDS_WITH_PROOF = 60.0
SUFFIXES = (".py", ".toml", ".tex")
_NOT_SOURCES = ("__pycache__", "node_modules", "site-packages")
_MAIN_FILE = re.compile(r"^[^%\n]*\\documentclass(?!.*\{(?:subfiles|standalone)\})", re.MULTILINE)
_IMPORTS_SYMBOLIC = re.compile(
    r"^[ \t]*(from[ \t]+|import[ \t]+([\w., \t]*,[ \t]*)?)symbolic\b", re.MULTILINE
)


@dataclass(frozen=True, eq=False)
class Entry:
    """What one result is about. `seconds` is the default time for each of its claims."""

    id: str
    subject: Checkable | DocumentStep
    seconds: float = SECONDS_UNAIDED
    file: str | None = None
    line: int | None = None
    paper: Paper | None = None
    tags: tuple[str, ...] = ()


@dataclass
class Sources:
    """Where documents may be read from, and what reading them found."""

    root: Path | None = None
    warnings: list[Caveat] = field(default_factory=list)
    files: set[str] = field(default_factory=set)


def resolve_all(targets: Iterable[str], sources: Sources | None = None) -> list[Entry]:
    """The entries of all the targets, each once."""
    found: dict[object, Entry] = {}
    real: dict[str | None, str | None] = {None: None}
    for target in targets:
        for entry in resolve(target, sources):
            if entry.file not in real:
                real[entry.file] = os.path.realpath(entry.file or "")
            found.setdefault((entry.id, real[entry.file], entry.line), entry)
    return list(found.values())


def resolve(target: str, sources: Sources | None = None) -> list[Entry]:
    """A paper, `paper/result`, a file, `file::id` or a folder. In a document, also a line or a label."""
    sources = sources or Sources()
    if os.path.isfile(target) and (Path(target).suffix or target not in papers.installed()):
        return _of_file(Path(target), sources)
    file, separator, key = target.partition("::")
    if separator:
        entries = resolve(file, sources)
        return [entry for entry in entries if _stands_at(entry, file, key)] or [_chosen(entries, key, file)]
    name, _, key = target.partition("/")
    if name in papers.installed() and not (key and os.path.isdir(target)):
        entries = of_paper(papers.load(name))
        return [_chosen(entries, f"{papers.load(name).id}/{key}", name)] if key else entries
    if os.path.isdir(target):
        return _of_folder(Path(target), sources)
    if os.path.exists(target) or target.lower().endswith(SUFFIXES):
        return _of_file(Path(target), sources)
    known = sorted(papers.installed())
    advice = suggestion(name, known) or f"; the papers are {', '.join(known)}"
    if re.search("[<=>≤≥]", target):
        advice = "; for a statement, use lemmata check"
    raise ReadError(f"{target}: there is no such file, folder or paper{advice}")


def of_paper(paper: Paper) -> list[Entry]:
    return [
        Entry(f"{paper.id}/{key}", subject, SECONDS_WITH_PROOF, *_place(subject), paper)
        for key, subject in paper.results.items()
    ]


def of_checkable(subject: Checkable) -> Entry:
    return Entry(getattr(subject, "id", "") or subject.name, subject, SECONDS_WITH_PROOF, *_place(subject))


def published(subject: Checkable) -> Entry | None:
    """For a bound of the catalogue, the result of its paper that derives it."""
    from symbolic import catalog

    name = getattr(subject, "id", "")
    try:
        # A bound that a user has altered may keep its id, and must not borrow that verdict.
        if not name or catalog.get(name) is not subject:
            return None
    except (LookupError, ReadError):
        return None
    return next((entry for entry in of_paper(papers.load(name.partition("/")[0])) if entry.id == name), None)


def _place(subject: Checkable) -> tuple[str | None, int | None]:
    """Where it is written; a group stands where its first claim does."""
    places = (subject,) if hasattr(subject, "file") else subject.claims
    return next(((getattr(p, "file", None), getattr(p, "line", None)) for p in places), (None, None))


def _stands_at(entry: Entry, file: str, place: str) -> bool:
    names = getattr(entry.subject, "names", None)
    is_in_file = names is not None and os.path.realpath(entry.file or "") == os.path.realpath(file)
    return place in (names or ()) or (is_in_file and place == str(entry.line))


def _chosen(entries: list[Entry], wanted: str, where: str) -> Entry:
    for entry in entries:
        if entry.id == wanted:
            return entry
    raise ReadError(f"{where} has no result {wanted!r}{suggestion(wanted, (e.id for e in entries))}")


def _of_file(path: Path, sources: Sources, *, may_be_empty: bool = False) -> list[Entry]:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise ReadError(f"{path}: expected a file that ends in {', '.join(SUFFIXES)}")
    if suffix == ".tex":
        from proofs_checks.documents import read_document

        document = read_document(path, sources.root)
        sources.warnings += [warning for warning in document.warnings if warning not in sources.warnings]
        sources.files.update(map(os.path.realpath, document.files))
        return [Entry(step.id, step, file=str(step.file), line=step.line) for step in document.steps]
    source = read_text(path)
    if suffix == ".toml":
        claims = read_claims(source, str(path))
        return [Entry(c.id, c, file=c.file, line=c.line, tags=tags) for c, tags in claims.items()]
    entries: dict[str, Entry] = {}
    for value in read_definitions(path):
        for entry in of_paper(value) if isinstance(value, Paper) else [of_checkable(value)]:
            if (first := entries.setdefault(entry.id, entry)) is not entry:
                cause = f"duplicate id {entry.id!r}; the first is at {first.file}:{first.line}"
                raise ReadError(f"{entry.file}:{entry.line}: {cause}")
    if not entries and not may_be_empty:
        raise ReadError(f"{path}: it gives no Claim, Group, Bound or Paper a name at its top level")
    return list(entries.values())


def _files(folder: Path) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        raise ReadError(f"{error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(
            name
            for name in folders
            if name[0] != "." and name not in _NOT_SOURCES and not Path(parent, name, "pyvenv.cfg").exists()
        )
        for name in sorted(names):
            if name[0] != "." and name.lower().endswith(SUFFIXES):
                yield Path(parent, name)


def _of_folder(folder: Path, sources: Sources) -> list[Entry]:
    """A folder also holds settings and scripts, which are neither read as claims nor run."""
    entries: list[Entry] = []
    documents: list[tuple[Path, str]] = []
    for path in _files(folder):
        source, suffix = read_text(path), path.suffix.lower()
        if suffix == ".tex":
            documents.append((path, source))
        elif holds_claims(source) if suffix == ".toml" else _IMPORTS_SYMBOLIC.search(source):
            entries += _of_file(path, sources, may_be_empty=True)
    # Alone, a file that another includes would lack that one's macros and givens.
    documents.sort(key=lambda item: (not _MAIN_FILE.search(item[1]), "\\input" not in item[1]))
    for path, _ in documents:
        if os.path.realpath(path) not in sources.files:
            entries += _of_file(path, sources)
    if not entries and not documents:
        raise ReadError(f"{folder}: the folder holds no claims file, derivation or .tex file")
    return _without_repeats(entries)


def _without_repeats(entries: list[Entry]) -> list[Entry]:
    """Drop a module's claims when a paper in another module lists them."""

    def places(entry: Entry) -> set[tuple[str, int]]:
        claims: Iterable[Claim] = getattr(entry.subject, "claims", ())
        return {(os.path.abspath(claim.file), claim.line) for claim in claims}

    listed = {place for entry in entries if entry.paper for place in places(entry)}
    return [e for e in entries if e.paper or not listed or not places(e) or not places(e) <= listed]
