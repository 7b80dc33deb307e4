"""Prove or refute with `check` and `verify`, and derive with `optimize`, `solve` and `unroll`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from proofs_checks.api import check, strategy, verify
    from proofs_checks.deriving.answers import Optimum, Solution, Unrolled
    from proofs_checks.deriving.functions import optimize, solve, unroll
    from proofs_checks.judge.decide import InternalError
    from proofs_checks.results import Result

__all__ = [
    "InternalError",
    "Optimum",
    "Result",
    "Solution",
    "Unrolled",
    "check",
    "optimize",
    "solve",
    "strategy",
    "unroll",
    "verify",
]

_HOMES = {"InternalError": "judge.decide", "Result": "results"}
_HOMES |= dict.fromkeys(("Optimum", "Solution", "Unrolled"), "deriving.answers")
_HOMES |= dict.fromkeys(("optimize", "solve", "unroll"), "deriving.functions")


def __getattr__(name: str) -> Any:
    # Names load on first use, since every pytest run imports this package for its plugin.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
