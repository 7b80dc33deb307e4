"""Run a user's `.py` derivation, and gather what it defines."""

from __future__ import annotations

import runpy
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TypeGuard

from proofs_checks.inputs.papers import clash
from symbolic import facts
from symbolic.claims import Checkable, Claim
from symbolic.papers import Paper
from symbolic.syntax.errors import ReadError


def read_definitions(path: Path) -> list[Paper | Checkable]:
    """The file's top-level papers, groups, bounds and claims, without those that another of them holds."""
    values = {id(item): item for value in _run(path) for item in _items(value)}
    found = [value for value in values.values() if _is_definition(value)]
    held: set[Claim] = set()
    kept = set()
    for value in sorted(found, key=_precedence):
        if isinstance(value, Paper) or not held.issuperset(value.claims):
            held.update(_claims(value))
            kept.add(id(value))
    return [value for value in found if id(value) in kept]


def _items(value: object) -> Iterable[object]:
    """Claims made in a loop are often kept in a list or a dict."""
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list | tuple) else (value,)


def _is_definition(value: object) -> TypeGuard[Paper | Checkable]:
    if isinstance(value, Claim):
        return not facts.is_fact(value)
    if isinstance(value, Checkable) and isinstance(value.claims, Sequence):
        return all(isinstance(claim, Claim) for claim in value.claims)
    return isinstance(value, Paper)


def _claims(value: Paper | Checkable) -> list[Claim]:
    parts = value.results.values() if isinstance(value, Paper) else [value]
    return [claim for part in parts for claim in part.claims]


def _precedence(value: Paper | Checkable) -> tuple[bool, bool, int]:
    return not isinstance(value, Paper), isinstance(value, Claim), -len(_claims(value))


def _run(path: Path) -> list[object]:
    root, names = path.resolve().parent, [path.stem]
    while (root / "__init__.py").is_file() and root != root.parent:
        root, names = root.parent, [root.name, *names]
    # A module of a package keeps its name, for relative imports. A lone file's could hide another's.
    name = ".".join(names) if len(names) > 1 else "__lemmata__"
    try:
        with _importing_from(root), redirect_stdout(sys.stderr):
            return list(runpy.run_path(str(path), run_name=name).values())
    except SyntaxError as error:
        raise ReadError(f"{error.filename or path}:{error.lineno or 1}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == str(path)), 1)
        kind = "" if isinstance(error, ReadError) else f"{type(error).__name__}: "
        raise ReadError(f"{path}:{line}: {kind}{clash(error) or error}") from error


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let the file import its neighbours, and leave neither bytecode nor those modules behind."""
    before, path, bytecode = set(sys.modules), sys.path[:], sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, bytecode
        if str(folder) not in path:
            for name in set(sys.modules) - before:
                top, file = name.partition(".")[0], getattr(sys.modules[name], "__file__", None) or ""
                if Path(file) == folder / f"{top}.py" or Path(file).is_relative_to(folder / top):
                    del sys.modules[name]
