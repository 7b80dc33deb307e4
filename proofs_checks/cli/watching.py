"""`lemmata verify --watch`: read and report again whenever a source is saved."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NoReturn

import watchfiles

from proofs_checks.cli.output import complain
from proofs_checks.run.targets import SUFFIXES, Entry, Sources, resolve_all
from symbolic.syntax.errors import ReadError

_POLL_MILLISECONDS = 300


def _is_source(_: watchfiles.Change, path: str) -> bool:
    return path.lower().endswith((*SUFFIXES, ".sty", ".cls")) and not os.path.basename(path).startswith(".")


def _folders(targets: Sequence[str], sources: Sources) -> set[str]:
    """Folders are watched, since many editors save by replacing the file."""
    named = [Path(target.partition("::")[0]).absolute() for target in targets]
    paths = (*named, *map(Path, sources.files))
    return {str(next(folder for folder in (path, *path.parents) if os.path.isdir(folder))) for path in paths}


def _changes(folders: set[str]) -> Iterator[object]:
    """The changes at each poll, often none. The first poll is taken here, since it starts the watch."""
    changes = watchfiles.watch(
        *folders,
        watch_filter=_is_source,
        recursive=False,
        yield_on_timeout=True,
        rust_timeout=_POLL_MILLISECONDS,
    )
    next(changes)
    return changes


def watch(
    targets: Sequence[str], root: Path | None, report: Callable[[list[Entry], Sources], object]
) -> NoReturn:
    """Only Ctrl-C ends it. A save during a run leads to another run."""
    folders = _folders(targets, Sources())
    changes = _changes(folders)
    while True:
        complain("lemmata: checking")
        sources = Sources(root)
        try:
            entries = resolve_all(targets, sources)
            if not (needed := _folders(targets, sources)) <= folders:
                folders, sources = needed, Sources(root)
                changes = _changes(folders)
                entries = resolve_all(targets, sources)  # in case one was saved before it was watched
            report(entries, sources)
        except ReadError as error:
            # The file at fault, with which the message begins, may be in a folder that is not yet known.
            if not (needed := _folders([re.split(r":[\d ]", str(error))[0]], sources)) <= folders:
                folders |= needed
                changes = _changes(folders)
            complain(f"error: {error}")
        complain("lemmata: watching for changes; Ctrl-C ends it")
        next(filter(None, changes))
