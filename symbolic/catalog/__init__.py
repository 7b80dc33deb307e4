"""Each paper's bounds, by id.

A paper is a module or package here, named as its id with underscores for hyphens, that defines
`BOUNDS`: a sequence of bounds whose ids begin with the paper's. Nothing else needs to list it.
"""

from __future__ import annotations

import pkgutil
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from types import ModuleType

from symbolic.bounds import Bound
from symbolic.syntax.errors import ReadError

__all__ = ["UnknownIdError", "get", "ids"]


class UnknownIdError(ReadError, KeyError):
    """No bound has the id."""

    __str__ = ReadError.__str__


def _modules() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))


@cache
def _bounds(module: str) -> dict[str, Bound]:
    return {bound.id: bound for bound in import_module(f"{__name__}.{module}").BOUNDS}


def ids() -> list[str]:
    """The id of every bound, paper by paper."""
    return [id for module in _modules() for id in _bounds(module)]


def find(id: str) -> Bound | None:
    module = id.partition("/")[0].replace("-", "_")
    return _bounds(module).get(id) if module in _modules() else None


def get(id: str) -> Bound:
    """The bound with an id such as "generalization/proposition-2-dp"."""
    if bound := find(id):
        return bound
    known = ids()
    near = [other for other in known if other.endswith(f"/{id}")] or get_close_matches(id, known, 1, 0.5)
    hint = f"did you mean {near[0]}?" if near else "symbolic.catalog.ids() lists them"
    raise UnknownIdError(f"the catalogue has no bound {id!r}; {hint}")


def __getattr__(name: str) -> ModuleType:
    """Load a paper's module on first use, as in `symbolic.catalog.generalization`."""
    if name in _modules():
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
