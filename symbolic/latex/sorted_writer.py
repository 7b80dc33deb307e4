"""The usual LaTeX of the sorted terms: `E(X | Y)` is `\\mathbb{E}\\left[X \\mid Y\\right]`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symbolic.latex.escaping import escape
from symbolic.sorts import terms
from symbolic.sorts.terms import MEASURES, TWO, Nodes
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Node, Var

OPEN_ENDED = (terms.Extremum, terms.Limit, terms.Derivative, terms.Over, terms.Restricted)
"""These reach over whatever factors follow them."""
_ORDERS = {"O": "O", "o": "o", "Theta": r"\Theta", "Omega": r"\Omega"}
_OVER = {"Sum": r"\sum", "Product": r"\prod", "all": r"\forall", "exists": r"\exists"}
_STANDARD = ("max", "min", "sup", "inf", "bigcup", "bigcap")


@dataclass(frozen=True)
class SortedWriter:
    write: Callable[[Node], str]
    factor: Callable[[Node], str]
    """LaTeX that may stand in a product."""
    atom: Callable[[Node], str]
    """LaTeX that may carry a script."""

    def listed(self, nodes: Sequence[Node]) -> str:
        return ", ".join(map(self.write, nodes))

    def called(
        self, head: str, inside: str, condition: Nodes = (), law: Nodes = (), brackets: str = "()"
    ) -> str:
        head += f"_{{{self.listed(law)}}}" if law else ""
        inside += rf" \mid {self.listed(condition)}" if condition else ""
        return rf"{head}\left{brackets[0]}{inside}\right{brackets[1]}"

    def latex(self, node: Node) -> str:
        write = self.write
        match node:
            case terms.Infinity():
                return r"\infty"
            case terms.Norm(operand, order):
                return rf"\left\|{write(operand)}\right\|" + ("" if order is TWO else f"_{{{write(order)}}}")
            case terms.Inner():
                return rf"\left\langle {self.listed(node.children)}\right\rangle"
            case terms.Transpose(operand):
                return rf"{self.atom(operand)}^{{\top}}"
            case terms.Trace(operand):
                return self.called(r"\operatorname{tr}", write(operand))
            case terms.Gradient(function, point):
                return self.called(rf"\nabla {write(function)}", write(point))
            case terms.Expectation(operand, condition, law):
                return self.called(r"\mathbb{E}", write(operand), condition, law, "[]")
            case terms.Covariance(left, right, condition, law):
                name, operands = ("Var", [left]) if left is right else ("Cov", [left, right])
                return self.called(rf"\operatorname{{{name}}}", self.listed(operands), condition, law)
            case terms.Probability(event, condition, law):
                return self.called(r"\Pr", write(event), condition, law)
            case terms.Indicator(event):
                return rf"\mathbf{{1}}\left\{{{write(event)}\right\}}"
            case terms.Entropy(operands, condition):
                return self.called("H", self.listed(operands), condition)
            case terms.Information(left, right, condition):
                return self.called("I", f"{self.listed(left)}; {self.listed(right)}", condition)
            case terms.Measure("h", (entropy,)):
                return "h" + write(entropy)[1:]
            case terms.Measure(name, args):
                return re.sub(r"#(\d)", lambda slot: write(args[int(slot[1]) - 1]), MEASURES[name][1])
            case terms.Order(kind, operand):
                letter = _ORDERS.get(kind.rstrip("~"), "O")
                return self.called(rf"\tilde{{{letter}}}" if kind.endswith("~") else letter, write(operand))
            case terms.Not(operand):
                return rf"\neg\left({write(operand)}\right)"
            case terms.Occurs(inner) | terms.Sealed(inner):
                return write(inner)
            case terms.Member(element, collection):
                return rf"{write(element)} \in {write(collection)}"
            case terms.Tends(variable, limit):
                return rf"{write(variable)} \to {write(limit)}"
            case terms.Property(name, args):
                return self.called(rf"\text{{{escape(name.replace('_', ' '))}}}", self.listed(args))
            case terms.Piecewise(values, conditions):
                said = [*map(write, conditions), r"\text{otherwise}"]
                rows = r" \\ ".join(
                    f"{write(value)} & {when}" for value, when in zip(values, said, strict=False)
                )
                return rf"\begin{{cases}} {rows} \end{{cases}}"
        return self.bound(node)

    def bound(self, node: Node) -> str:
        write = self.write
        match node:
            case terms.Integral(body, index, low, high):
                limits = f"_{{{write(low)}}}^{{{write(high)}}}"
                return rf"\int{limits} {self.factor(body)} \, \mathrm{{d}}{write(Var(index))}"
            case terms.Extremum("sup" | "inf" as kind, body, index, low, high):
                return (
                    rf"\{kind}_{{{write(Var(index))} \in ({write(low)}, {write(high)})}} {self.factor(body)}"
                )
            case terms.Extremum(kind, body, index, low, high):
                limits = f"_{{{write(Var(index))}={write(low)}}}^{{{write(high)}}}"
                return rf"\{kind[:3].lower()}{limits} {self.factor(body)}"
            case terms.Limit(body, index, at):
                return rf"\lim_{{{write(Var(index))} \to {write(at)}}} {self.factor(body)}"
            case terms.Derivative(body, index, at):
                name = write(Var(index))
                slope = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{name}}} {self.factor(body)}"
                return slope if at is Var(index) else rf"\left.{slope}\right|_{{{name}={write(at)}}}"
            case terms.Over(kind, body, index, within):
                head = _OVER.get(kind) or (
                    "\\" + kind if kind in _STANDARD else rf"\operatorname*{{{escape(kind)}}}"
                )
                below = r" \in ".join(map(write, (Var(index), *within)))
                if isinstance(body, terms.Restricted):
                    below, body = f"{below} : {write(body.condition)}", body.body
                return f"{head}_{{{below}}} {self.factor(body)}"
        # The template of a notation is the author's own LaTeX, which is shown and never run.
        return rf"\texttt{{{escape(text(node).strip('`'))}}}"
