"""Make settings from settings: join several, copy one under new names, or keep what a claim needs.

Of a setting that declares n and one that assumes x > n, `joined` makes one that does both.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from symbolic.sorts.setting import Definition, Setting, member
from symbolic.syntax.errors import ReadError
from symbolic.syntax.substitution import Lambda, substitute
from symbolic.syntax.tree import Node, Var, size_of

__all__ = ["joined", "needed", "renamed"]


def _meanings(setting: Setting) -> Iterable[tuple[str, object]]:
    yield from setting.index_sets.items()
    yield from ((name, (count, role)) for (name, count), role in setting.roles.items())
    yield from ((definition.name, definition) for definition in setting.definitions)


def joined(*settings: Setting) -> Setting:
    """All that these settings say. A name that several of them explain must mean the same in each."""
    known: dict[str, object] = {}
    for setting in settings:
        for name, meaning in _meanings(setting):
            if known.setdefault(name, meaning) != meaning:
                raise ReadError(f"{name} has two meanings in the settings that are joined")
    whole = Setting(
        {symbol: role for setting in settings for symbol, role in setting.roles.items()},
        {index: own for setting in settings for index, own in setting.index_sets.items()},
        tuple(dict.fromkeys(definition for setting in settings for definition in setting.definitions)),
    )
    for definition in whole.definitions:
        if definition.name in whole.reach(definition.free):
            raise ReadError(f"{definition.name} is defined by itself in the settings that are joined")
    # As in a single claim, what the kinds imply comes before the givens.
    premises = [premise for setting in settings for premise in setting.premises]
    return whole.assuming(sorted(premises, key=lambda premise: premise.place.origin != "declaration"))


def renamed(setting: Setting, names: Mapping[str, str]) -> Setting:
    """The same setting, with other names for some of its numbers and families."""
    values: dict[str, Node | Lambda] = {old: Var(new) for old, new in names.items()}
    families = [(name, role.indices) for name, role in setting.named.items()]
    for name, indices in families + [(d.name, d.parameters) for d in setting.definitions]:
        if name in names and indices:
            values[name] = Lambda(indices, member(names[name], indices))

    def restated(definition: Definition) -> Definition:
        outer = {name: value for name, value in values.items() if name not in definition.parameters}
        return replace(
            definition, head=substitute(definition.head, outer), body=substitute(definition.body, outer)
        )

    return replace(
        setting,
        roles={(names.get(name, name), count): role for (name, count), role in setting.roles.items()},
        definitions=tuple(map(restated, setting.definitions)),
        premises=tuple(replace(p, formula=substitute(p.formula, values)) for p in setting.premises),
    )


def needed(setting: Setting, nodes: Iterable[Node]) -> Setting:
    """Only the symbols that `nodes` mention, through definitions too, and the premises about those alone."""
    names = setting.reach(name for node in nodes for name in node.free)
    definitions = tuple(definition for definition in setting.definitions if definition.name in names)
    indices = {index for name, role in setting.named.items() if name in names for index in role.indices}
    indices.update(parameter for definition in definitions for parameter in definition.parameters)
    names.update(size_of(own).name for index, own in setting.index_sets.items() if index in indices)
    return replace(
        setting,
        roles={symbol: role for symbol, role in setting.roles.items() if symbol[0] in names},
        index_sets={index: own for index, own in setting.index_sets.items() if size_of(own).name in names},
        definitions=definitions,
        premises=tuple(premise for premise in setting.premises if premise.formula.free <= names),
    )
