"""The role of a symbol, and the kinds that `let` declares: "g[t]: random vector" gives g one role."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from symbolic.syntax.errors import ReadError
from symbolic.syntax.tree import Op

Sort = Literal["number", "vector", "row", "matrix", "event", "set", "object"]
"""A `row` is a transposed vector. Of an `object`, only sums and multiples have a meaning."""


@dataclass(frozen=True)
class Role:
    sort: Sort = "number"
    """For a function, that of its values."""
    integer: bool = False
    random: bool = False
    takes: Sort | None = None
    """For a function, the sort of its argument."""
    indices: tuple[str, ...] = field(default=(), compare=False)
    """For a family, the names of its indices as declared."""
    kind: str = "real"
    """The words that declared it, such as "positive distribution" or "psd"."""


NUMBER = Role()
SIGNS: dict[str, Op] = {
    "positive": ">", "nonnegative": ">=", "natural": ">=",
    "distribution": ">=", "positive distribution": ">", "channel": ">=", "positive channel": ">",
}  # fmt: skip
"""How the values of each kind compare with 0."""
_KINDS = {
    **dict.fromkeys(("real", *SIGNS), NUMBER),
    **dict.fromkeys(("integer", "natural"), Role(integer=True)),
    "vector": Role("vector"),
    **dict.fromkeys(("matrix", "symmetric", "psd"), Role("matrix")),
    "function(real)": Role(takes="number"),
    "function(vector)": Role(takes="vector"),
    "random": Role(random=True),
    "random vector": Role("vector", random=True),
    "random matrix": Role("matrix", random=True),
    "event": Role("event", random=True),
}


def role_of_kind(kind: str, indices: tuple[str, ...] = ()) -> Role:
    if kind not in _KINDS:
        raise ReadError(f"the kind must be index, {', '.join(_KINDS)}")
    return replace(_KINDS[kind], kind=kind, indices=indices)
