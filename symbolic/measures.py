"""Information measures, and the sums that they stand for. Logarithms are natural."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from symbolic.syntax.errors import ReadError
from symbolic.syntax.parser import parse_term
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import fresh, substitute
from symbolic.syntax.tree import ONE, Big, Call, Indexed, Node, Var, size_of


@dataclass(frozen=True)
class Measure:
    """`outer`, at S = the sum of `term` over all outcomes."""

    parameters: str
    """A letter for each argument: a is a number, p and q are distributions, and f is a channel."""
    latex: str
    """#1, #2 and #3 are the arguments."""
    term: str = ""
    outer: str = "S"


# r is q, but 1 where p and q both vanish: such a term is then 0, and not 0/0.
_DIVISOR = "q + 0^(p + q)"
MEASURES = {
    "H": Measure("p", r"H(#1)", "xlogx(p)", "-S"),
    "KL": Measure("pq", r"\mathrm{KL}(#1 \,\|\, #2)", "xlogx(p) - xlogy(p, q)"),
    "TV": Measure("pq", r"\mathrm{TV}(#1, #2)", "abs(p - q)", "S/2"),
    "chi2": Measure("pq", r"\chi^{2}(#1 \,\|\, #2)", "(p - q)^2/r"),
    "hellinger": Measure("pq", r"\mathrm{Hel}(#1, #2)", "(sqrt(p) - sqrt(q))^2", "sqrt(S/2)"),
    "renyi": Measure("apq", r"D_{#1}(#2 \,\|\, #3)", "p^a*r^(1 - a)", "log(S)/(a - 1)"),
    "JS": Measure("pq", r"\mathrm{JS}(#1 \,\|\, #2)", "xlogx(p)/2 + xlogx(q)/2 - xlogx((p + q)/2)"),
    "skewJS": Measure(
        "apq", r"\mathrm{JS}_{#1}(#2 \,\|\, #3)", "a*xlogx(p) + (1 - a)*xlogx(q) - xlogx(a*p + (1 - a)*q)"
    ),
    "I": Measure("pf", r"I(#1, #2)"),
}
_template = cache(parse_term)


@dataclass(frozen=True)
class Families:
    """What a measure needs to know of the names around it."""

    indices: Mapping[str, tuple[str, ...]]
    """The declared indices of each family."""
    index_sets: Mapping[str, str]
    kinds: Mapping[str, str]

    def open_indices(self, argument: Node, call: Call) -> tuple[str, ...]:
        """The last indices of the families in `argument`, which were left out and range over outcomes."""
        found = [self._left_out(part) for part in argument.walk() if self._left_out(part)]
        if not found:
            raise ReadError(
                f"in {text(call)}: {text(argument)} is not a distribution; "
                "name a family without its last index, as in p for p[x], or f[w] for f[w,x]"
            )
        for indices in found:
            self.require_alike(found[0], indices, call)
        return found[0]

    def require_alike(self, first: tuple[str, ...], second: tuple[str, ...], call: Call) -> None:
        for index in (*first, *second):
            if index not in self.index_sets:
                raise ReadError(f"in {text(call)}: declare '{index}: index' before a measure over it")
        if [self.index_sets[i] for i in first] != [self.index_sets[i] for i in second]:
            sets = " and ".join(f"[{', '.join(indices)}]" for indices in (first, second))
            raise ReadError(f"in {text(call)}: the outcomes {sets} are not the same set")

    def _left_out(self, part: Node) -> tuple[str, ...]:
        if not isinstance(part, Var | Indexed):
            return ()
        return self.indices.get(part.name, ())[len(part.children) :]

    def at(self, argument: Node, outcome: tuple[Var, ...]) -> Node:
        if isinstance(argument, Var | Indexed) and self._left_out(argument):
            return Indexed(argument.name, (*argument.children, *outcome))
        return argument.map(lambda child: self.at(child, outcome))

    def total(self, term: Node, outcome: tuple[Var, ...], indices: tuple[str, ...]) -> Node:
        for bound, index in zip(reversed(outcome), reversed(indices), strict=True):
            term = Big("Sum", term, bound.name, ONE, size_of(self.index_sets[index]))
        return term


def _outcome(indices: tuple[str, ...], call: Call) -> tuple[Var, ...]:
    """Names for the indices of the sums, which capture none in the arguments."""
    taken = {part.name for part in call.walk() if isinstance(part, Var | Indexed)}
    taken |= {part.index for part in call.walk() if isinstance(part, Big)}
    outcome = []
    for index in indices:
        outcome.append(Var(fresh(index, taken)))
        taken.add(outcome[-1].name)
    return tuple(outcome)


def _mutual_information(call: Call, families: Families) -> Node:
    """The entropy of the output less that of the output given the input, which always has a value."""
    source, channel = call.args
    inputs, both = families.open_indices(source, call), families.open_indices(channel, call)
    if len(both) <= len(inputs):
        raise ReadError(f"in {text(call)}: expected a distribution and a channel, as in I(p, f) for f[x,y]")
    families.require_alike(inputs, both[: len(inputs)], call)
    outcome = _outcome(both, call)
    sent, received = (outcome[: len(inputs)], inputs), (outcome[len(inputs) :], both[len(inputs) :])
    p, f = families.at(source, sent[0]), families.at(channel, outcome)
    given_input = families.total(p * families.total(Call("xlogx", (f,)), *received), *sent)
    return given_input - families.total(Call("xlogx", (families.total(p * f, *sent),)), *received)


def expand(call: Call, families: Families) -> Node:
    """The sums that a measure stands for."""
    measure = MEASURES[call.name]
    if not measure.term:
        return _mutual_information(call, families)
    values = dict(zip(measure.parameters, call.args, strict=True))
    indices, divisor = families.open_indices(values["p"], call), values.get("q")
    outcome = _outcome(indices, call)
    for name in values.keys() - {"a"}:
        families.require_alike(indices, families.open_indices(values[name], call), call)
        values[name] = families.at(values[name], outcome)
    if divisor is not None:
        plain = isinstance(divisor, Var | Indexed) and "positive" in families.kinds.get(divisor.name, "")
        values["r"] = values["q"] if plain else substitute(_template(_DIVISOR), values)
    total = families.total(substitute(_template(measure.term), values), outcome, indices)
    return substitute(_template(measure.outer), {**values, "S": total})
