"""What the peers have in common. A peer's verdict is its own: nothing checks its witness or domain."""

import math
import operator
import signal
import time
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from symbolic.syntax import tree
from symbolic.syntax.statement import Statement

RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
Values = Mapping[str, Any]


class CannotPose(Exception):
    """The peer's language cannot say this."""


def answer(judge: Callable[[], str]) -> tuple[str, float, str]:
    """The verdict, the seconds that it took, and a note. An error is noted and counts as `unknown`."""
    start, note = time.perf_counter(), ""
    try:
        verdict = judge()
    except CannotPose as lack:
        verdict, note = "unsupported", str(lack)
    except MemoryError:
        raise  # the worker must be replaced
    except Exception as error:
        verdict, note = "unknown", f"{type(error).__name__}: {error}"[:200]
    return verdict, time.perf_counter() - start, note


class Language:
    """Turns a tree into a peer's own values, which have Python's arithmetic operators."""

    number: Callable[..., Any]
    power: Callable[..., Any]
    every: Callable[..., Any]
    some: Callable[..., Any]
    indices: Callable[..., Any]
    """The values of an index between two limits."""
    names: Values
    """The constants and functions that the peer knows."""

    def known(self, name: str) -> Any:
        if name not in self.names:
            raise CannotPose(name)
        return self.names[name]

    def say(self, node: tree.Node, values: Values) -> Any:
        match node:
            case tree.Var(name):
                return values[name]
            case tree.Num():
                return self.number(node.value)
            case tree.Const(name):
                return self.known(name)
            case tree.Pow(tree.Const("e"), exponent):
                return self.known("exp")(self.say(exponent, values))
            case tree.Big(kind, body, index, low, high):
                span = self.indices(self.say(low, values), self.say(high, values))
                terms = [self.say(body, {**values, index: k}) for k in span]
                join, empty = (operator.add, 0) if kind == "Sum" else (operator.mul, 1)
                return reduce(join, terms, self.number(empty))
            case tree.Indexed() | tree.ForAll():
                raise CannotPose("a family or a quantifier")
        parts = [self.say(child, values) for child in node.children]
        match node:
            case tree.Add():
                return reduce(operator.add, parts)
            case tree.Mul():
                return reduce(operator.mul, parts)
            case tree.Neg():
                return -parts[0]
            case tree.Div():
                return parts[0] / parts[1]
            case tree.Pow():
                return self.power(*parts)
            case tree.Call(name):
                return self.known(name)(*parts)
            case tree.Rel(op):
                return RELATIONS[op](*parts)
        return self.every(parts) if isinstance(node, tree.And) else self.some(parts)


class Endpoint(NamedTuple):
    value: Any
    open: bool


def ends(statement: Statement, name: str, value_of: Callable[[tree.Node], Any]) -> tuple[Endpoint, Endpoint]:
    """The range of a variable, as far as givens compare it with constants."""
    lows, highs = [Endpoint(-math.inf, True)], [Endpoint(math.inf, True)]
    for given in statement.givens:
        if not isinstance(given, tree.Rel):
            continue
        readings = (given.left, given.op, given.right), (given.right, tree.MIRRORED[given.op], given.left)
        for subject, op, limit in readings:
            if subject is tree.Var(name) and not limit.free:
                if op in (">", ">=", "="):
                    lows.append(Endpoint(value_of(limit), op == ">"))
                if op in ("<", "<=", "="):
                    highs.append(Endpoint(value_of(limit), op == "<"))
    return max(lows), min(highs, key=lambda end: (end.value, not end.open))


class _TimeUp(BaseException):
    """Not an Exception, since SymPy catches those."""


def answer_in_time(judge: Callable[[], str], seconds: float) -> tuple[str, float, str]:
    """An alarm ends most overruns, which spares starting a new worker."""

    def interrupt(*_: object) -> None:
        raise _TimeUp

    signal.signal(signal.SIGALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        found = answer(judge)
        signal.setitimer(signal.ITIMER_REAL, 0)
    except _TimeUp:
        return "unknown", seconds, "time ran out"
    return found
