"""Explanations in the user's terms: the member `H(X[1])`[i + 1] of a lowering's family is H(X[i + 1])."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import partial

from symbolic.syntax.errors import ReadError
from symbolic.syntax.parser import parse_term
from symbolic.syntax.printer import quoted, text
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Binder, Node
from symbolic.theories import Lowered


def _filled(found: re.Match[str], template: Node, holes: int) -> str:
    """The indices beyond the holes are an outcome or a coordinate, and stay."""
    with suppress(ReadError):
        indices = parse_term(f"a[{found[1]}]").children
        term = text(substitute(template, {f"#{k}": index for k, index in enumerate(indices[:holes], 1)}))
        return f"{term}[{', '.join(map(text, indices[holes:]))}]" if indices[holes:] else term
    return found[0]


def in_users_terms(line: str, lowered: Lowered) -> str:
    for name, (template, holes) in lowered.lowering.templates.items() if lowered.lowering else ():
        if holes and not any(isinstance(part, Binder) for part in template.walk()):
            member = re.escape(quoted(name)) + r"\[([^][]*)\]"
            line = re.sub(member, partial(_filled, template=template, holes=holes), line)
    return line
