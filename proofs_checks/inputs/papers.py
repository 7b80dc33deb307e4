"""The installed papers, found through the entry point group `lemmata.papers`."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from symbolic.papers import Paper
from symbolic.syntax.errors import ReadError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

BUNDLED = ("generalization", "learn-to-distort")


@cache
def installed() -> dict[str, EntryPoint]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group="lemmata.papers")}


def clash(error: BaseException) -> str:
    """The cause, if an import failed because two packages are named `derivations`."""
    if not isinstance(error, ImportError) or (error.name or "").partition(".")[0] != "derivations":
        return ""
    return f"{error}; lemmata has a package named derivations: if you have such a folder, rename it to proofs"


def load(name: str) -> Paper:
    """Import the paper of that name, and no other."""
    if name not in installed():
        raise ReadError(f"no paper named {name!r} is installed; there are: {', '.join(sorted(installed()))}")
    point = installed()[name]
    try:
        paper = point.load()
    except Exception as error:
        cause = clash(error) or f"{type(error).__name__}: {error}"
        raise ReadError(f"the paper {name!r} does not load: {cause}") from error
    if not isinstance(paper, Paper):
        raise ReadError(f"the entry point {name} = {point.value} is not a symbolic.Paper")
    return paper
