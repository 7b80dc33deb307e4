"""Entropies and informations as unknown numbers: `I(X; Y | Z)` becomes a variable that is not negative.

Each is recorded as a signed sum of joint entropies, from which `shannon` checks the laws that a proof asks
for. Independence and Markov chains say that some informations are 0. The lowering is never exact, since
Shannon's inequalities do not describe the entropies of four variables: a counterexample is a joint table.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from symbolic.sorts.terms import (
    Covariance,
    Entropy,
    Expectation,
    Information,
    Measure,
    Nodes,
    Probability,
    Property,
    is_tuple,
)
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.tree import (
    ONE,
    ForAll,
    Indexed,
    Node,
    Pow,
    Rel,
    Var,
    conjunction,
    conjuncts,
    lift,
    literal,
    rel,
)
from symbolic.theories.lowering import NO_GIVEN, TOP, Lowering, Position, Span, Theory, Unsupported

Joints = tuple[tuple[int, Nodes], ...]
"""A sum of joint entropies, each with its sign."""
_LONGEST_BLOCK = 12


@dataclass(frozen=True)
class EntropyTerm:
    value: Node
    """The variable, or the member of a family, that stands for it."""
    joints: Joints
    span: Span | None
    """The index around it that it mentions."""


def joints_of(node: Node) -> Joints:
    """H(X | Z) is H(X, Z) - H(Z), and I(X; Y | Z) is H(X | Z) - H(X | Y, Z)."""
    match node:
        case Entropy(operands, given) | Measure("h", (Entropy(operands, given),)):
            return (1, (*operands, *given)), (-1, given)
        case Information(left, right, given):
            return (1, (*left, *given)), (1, (*right, *given)), (-1, (*left, *right, *given)), (-1, given)
    return ()


class Entropies(Theory):
    def __init__(self, lowering: Lowering) -> None:
        super().__init__(lowering)
        self.terms: dict[tuple[Node, Span | None], EntropyTerm] = {}
        self.is_finished = False
        """What a hint lowers afterwards must not change the laws."""

    @cached_property
    def index(self) -> Var:
        """One name for the index of every law."""
        return Var(self.lowering.new_name("i"))

    @cached_property
    def parts(self) -> list[Node]:
        return [part for node in self.lowering.claim if not node.is_scalar for part in node.walk()]

    @cached_property
    def continuous(self) -> set[Node]:
        """The operands of differential entropies. If there are any, no entropy is taken to be positive."""
        inside = [part.args[0] for part in self.parts if isinstance(part, Measure) and joints_of(part)]
        return {operand for part in inside if isinstance(part, Entropy) for operand in part.operands}

    @cached_property
    def families(self) -> set[str]:
        """The names X for which X^n stands for X[1], ..., X[n]. In a paper, X[i] must occur beside it."""
        if not self.lowering.setting.lenient:
            return {name for (name, count), role in self.sorts.roles.items() if count == 1 and role.random}
        members = [part for part in self.parts if isinstance(part, Indexed) and len(part.indices) == 1]
        return {member.name for member in members if isinstance(member.indices[0], Var)}

    def block(self, node: Node) -> tuple[str, Node] | None:
        """The family and the length of X^n. To a paper, X^2 may as well be a square or a label."""
        match node:
            case Pow(Var(name), length) if name in self.families:
                return (name, length) if length.free or not self.lowering.setting.lenient else None
        return None

    def members(self, node: Node) -> Nodes:
        """X[1] and X[2] for X^2, and any other term as it is."""
        if (block := self.block(node)) and (length := literal(block[1])) in range(_LONGEST_BLOCK):
            return tuple(Indexed(block[0], (lift(k + 1),)) for k in range(int(length or 0)))
        return (node,)

    def part(self, node: Node, at: Position) -> Node | None:
        if isinstance(node, Property):
            has_averages = any(isinstance(p, Expectation | Covariance | Probability) for p in self.parts)
            is_ours = node.name == "markov" or (any(map(joints_of, self.parts)) and not has_averages)
            said = self.stated(node) if is_ours else None
            return said and self.lowering.lower(said, at)
        return self.entropy(node, at) if joints_of(node) and not at.entry else None

    def stated(self, node: Property) -> Node | None:
        """What a Markov chain or independence says of informations."""
        args = node.args
        if node.name == "markov":
            if len(args) < 3:
                raise Unsupported(f"{text(node)} needs three terms or more")
            links = [Information(args[: k - 1], (args[k],), (args[k - 1],)) for k in range(2, len(args))]
        elif node.name == "independent" and len(args) > 1:
            lists = [arg.children if is_tuple(arg) else (arg,) for arg in args]
            links = [Information(sum(lists[:k], ()), lists[k]) for k in range(1, len(args))]
        else:
            is_family = node.name == "independent" and isinstance(args[0], Var)
            return NO_GIVEN if is_family and self.is_premise(node) and args[0].free <= self.families else None
        if any(isinstance(arg, Var) and arg.name in self.families for arg in args):
            return None
        return conjunction([rel(link, "=", 0) for link in links])

    def is_premise(self, node: Node) -> bool:
        """Whether it stands only as a whole premise, so that saying less than it does is safe."""
        goal, *premises = self.lowering.claim
        others = [goal, *(part for premise in premises for part in conjuncts(premise) if part is not node)]
        return not any(node in other.walk() for other in others)

    def entropy(self, node: Node, at: Position) -> Node:
        lowering, joints = self.lowering, joints_of(node)
        if not lowering.setting.lenient:
            for operand in dict.fromkeys(operand for _, operands in joints for operand in operands):
                self.require_operand(operand, node, at)
        lowering.assumed["the entropies are finite"] = None
        value = lowering.unknown(node, at)
        if isinstance(node, Information) or not self.continuous:
            lowering.law(rel(value, ">=", 0), at)
        spans = [span for span in at.spans if span.index in node.free]
        if not self.is_finished and len(spans) <= 1 and (not self.continuous or self.has_density(node)):
            span = spans[0] if spans else None
            if span is None or at.indices.isdisjoint(span.low.free | (span.high or ONE).free):
                joints = tuple((sign, sum(map(self.members, terms), ())) for sign, terms in joints)
                self.terms[value, span] = EntropyTerm(value, joints, span)
        return value

    def has_density(self, node: Node) -> bool:
        """Whether it fits one joint density, with counting measure for the discrete variables."""
        operands = max((operands for _, operands in joints_of(node)), key=len)
        is_mixed = isinstance(node, Entropy) and not self.continuous.isdisjoint(node.operands)
        return len(set(operands)) == len(operands) and not is_mixed

    def require_operand(self, operand: Node, node: Node, at: Position) -> None:
        if block := self.block(operand):
            if not self.sorts.is_integer(block[1], at.indices):
                raise ReadError(f"in {text(node)}: the length of {text(operand)} must be an integer")
            self.lowering.require_value(block[1], at)
            return
        for part in operand.walk():
            if isinstance(part, Var) and part.name in self.families:
                raise ReadError(f"in {text(node)}: {part.name} is a family: write X[i], or X^n for n members")
        if not self.sorts.is_random(operand, at.indices) and operand.free - at.indices:
            raise ReadError(f"in {text(node)}: declare a variable of {text(operand)} as random")
        self.lowering.require_value(operand, at)

    def finish(self) -> None:
        lowering = self.lowering
        for premise, whole in zip(lowering.premises, lowering.claim[1:], strict=True) if self.terms else ():
            for formula in conjuncts(whole):
                for consequence in self.consequences(formula):
                    lowering.given(lowering.lower(consequence, TOP), TOP, premise)
        self.is_finished = bool(self.terms and self.index)

    def consequences(self, premise: Node) -> list[Node]:
        """What a premise about random terms says of the entropies that were met."""
        operands = {o: None for term in self.terms.values() for _, joint in term.joints for o in joint}
        match premise:
            case Rel("=", left, right) if not self.continuous and (left in operands or right in operands):
                if self.sorts.lenient or all(map(self.sorts.is_random, premise.children)):
                    return [rel(Entropy((a,), (b,)), "=", 0) for a, b in ((left, right), (right, left))]
            case Property("independent", (Var(name) as family,)) if name in self.families:
                own = [
                    o for o in operands if isinstance(o, Indexed) and o.name == name and not o.free - {name}
                ]
                distinct = {literal(member.indices[0]): member for member in own}
                distinct.pop(None, None)
                found = (
                    [self.stated(Property("independent", tuple(distinct.values())))]
                    if len(distinct) > 1
                    else []
                )
                i = self.index
                fresh = rel(Information((Indexed(name, (i,)),), (family ** (i - 1),)), "=", 0)
                ends = [span.high for _, span in self.terms if span and span.low is ONE and span.high]
                found += [ForAll(fresh, i.name, ONE, end) for end in dict.fromkeys(ends)]
                return [formula for formula in found if formula]
            case Property("independent") if said := self.stated(premise):
                return [said]
        return []
