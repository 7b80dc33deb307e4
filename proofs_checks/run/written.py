"""A claim's sorted terms and setting as JSON data, so that replaying a certificate can lower them again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from proofs_checks.kernel.steps import Rejected
from symbolic.sorts import terms
from symbolic.sorts.roles import Role
from symbolic.sorts.setting import Definition, Place, Premise, Setting
from symbolic.syntax import tree
from symbolic.syntax.tree import Node

_NODES = [kind for module in (tree, terms) for kind in vars(module).values() if isinstance(kind, type)]
_TYPES = {
    kind.__name__: kind for kind in (*_NODES, Role, Definition, Place, Premise, Setting) if is_dataclass(kind)
}


def encode(value: Any) -> Any:
    """An object is its type with its fields."""
    if is_dataclass(value):
        return {
            "type": type(value).__name__,
            **{f.name: encode(getattr(value, f.name)) for f in fields(value)},
        }
    if isinstance(value, Mapping):
        return {"pairs": encode(tuple(value.items()))}
    return [encode(item) for item in value] if isinstance(value, tuple) else value


def _decode(data: Any) -> Any:
    match data:
        case {"pairs": pairs}:
            return dict(_decode(pairs))
        case {"type": name}:
            kind = _TYPES[name]
            return kind(*[_decode(data[field.name]) for field in fields(kind)])
    return tuple(map(_decode, data)) if isinstance(data, list) else data


def decode(data: Any) -> tuple[Setting, Node]:
    """The setting and the goal that were encoded as a pair."""
    try:
        setting, goal = _decode(data)
    except (KeyError, TypeError, ValueError) as error:
        raise Rejected(f"its claim is damaged: {error}") from None
    if not isinstance(setting, Setting) or not isinstance(goal, tree.Formula):
        raise Rejected("its claim is not a setting and a formula")
    return setting, goal
