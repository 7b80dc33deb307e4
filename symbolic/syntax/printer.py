"""Plain text of a tree. Reading it back gives a tree of the same value and the same domain."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise

from symbolic.syntax.tokens import KEYWORDS, NAME
from symbolic.syntax.tree import (
    Add,
    And,
    Big,
    Call,
    Const,
    Div,
    Extension,
    ForAll,
    Indexed,
    Mul,
    Neg,
    Node,
    Num,
    Or,
    Pow,
    Rel,
    Var,
)

_BINDING = {ForAll: 0, Or: 1, And: 2, Rel: 3, Add: 4, Mul: 5, Div: 5, Neg: 6, Pow: 7}
_TIGHTEST = 8


def quoted(name: str) -> str:
    """A name as it must be typed."""
    plain = NAME.fullmatch(name) and name not in (*KEYWORDS, "e", "pi", "oo")
    return name if plain else "`" + name.replace("`", "``") + "`"


def _at(node: Node, binding: int) -> str:
    return text(node) if _BINDING.get(type(node), _TIGHTEST) >= binding else f"({text(node)})"


def _factor(node: Node) -> str:
    return _at(node, _BINDING[Pow])


def _is_chain(parts: tuple[Node, ...]) -> bool:
    """Whether each relation starts where the one before it ends, as in 0 < x <= 1."""
    return all(isinstance(a, Rel) and isinstance(b, Rel) and a.right is b.left for a, b in pairwise(parts))


@lru_cache(maxsize=1 << 15)
def text(node: Node) -> str:
    match node:
        case Num(digits):
            return digits
        case Const(constant):
            return constant
        case Var(name):
            return quoted(name)
        case Indexed(name, indices):
            return f"{quoted(name)}[{', '.join(map(text, indices))}]"
        case Add((first, *rest)):
            signed = [f" - {_at(t.operand, 5)}" if isinstance(t, Neg) else f" + {_at(t, 5)}" for t in rest]
            return _at(first, 5) + "".join(signed)
        case Neg(operand):
            return "-" + _factor(operand)
        case Mul((first, *rest)):
            return "*".join([_at(first, 6 if isinstance(first, Mul) else 5), *map(_factor, rest)])
        case Div(top, bottom):
            return f"{_at(top, 5)}/{_factor(bottom)}"
        case Pow(base, exponent):
            return f"{_at(base, _TIGHTEST)}^{_at(exponent, _TIGHTEST)}"
        case Call(name, args):
            return f"{'log' if name == 'logb' else name}({', '.join(map(text, args))})"
        case Big(kind, body, index, low, high):
            return f"{kind}({text(body)}, ({quoted(index)}, {text(low)}, {text(high)}))"
        case Rel(op, left, right):
            return f"{text(left)} {op} {text(right)}"
        case And((Rel() as first, *rest)) if rest and _is_chain(node.children):
            return text(first) + "".join(
                f" {link.op} {text(link.right)}" for link in rest if isinstance(link, Rel)
            )
        case And(parts):
            return " and ".join(_at(part, 3) for part in parts)
        case Or(parts):
            return " or ".join(_at(part, 3) for part in parts)
        case ForAll(body, index, low, high):
            span = f">= {text(low)}" if high is None else f"in {text(low)} .. {text(high)}"
            return f"for all {quoted(index)} {span}: {text(body)}"
        case Extension():
            return node.spelt()
    raise TypeError(f"not a tree: {node!r}")
