"""A sorted term that is written to LaTeX, and spelt as any author might, reads back as the same term."""

import random

import pytest

from proofs_checks.documents import read_steps
from symbolic.latex import to_latex
from symbolic.sorts import terms
from symbolic.syntax.tree import Add, Big, Call, Div, Indexed, Mul, Neg, Pow, Rel, Var, lift

PREAMBLE = r"""% lemmata: vector u, v
% lemmata: random X, Y
% lemmata: function F
% lemmata: given a > 0, b > 0, n \ge 1
It is about entropy.
"""
SPELLINGS = [
    {
        r"\left\|": [r"\left\lVert ", r"\lVert ", r"\big\lVert "],
        r"\right\|": [r"\right\rVert ", r"\rVert ", r"\big\rVert "],
    },
    {r"\left(": ["(", r"\Bigl(", r"\mleft("], r"\right)": [")", r"\Bigr)", r"\mright)"]},
    {r"\left[": ["[", r"\bigg["], r"\right]": ["]", r"\bigg]"]},
    {r"\left\langle": [r"\langle", r"\big\langle"], r"\right\rangle": [r"\rangle", r"\big\rangle"]},
    {r"\mathbb{E}": [r"\mathbb E", r"\mathop{\mathbb{E}}", r"\operatorname{E}", r"\mathbf{E}"]},
    {r"\Pr": [r"\mathbb{P}", r"\operatorname{Pr}"]},
    {r"\operatorname{Var}": [r"\mathrm{Var}", r"\text{Var}", r"\mathbb{V}"]},
    {r"\frac": [r"\dfrac", r"\tfrac"]},
    {r"\mid": [r"\,|\,", r"\vert", r"\;\middle|\;"]},
    {r"\sum": [r"\sum\limits", r"\displaystyle\sum"]},
    {r"\le": [r"\leq", r"\leqslant"]},
    {" + ": ["+", r" \,+\, ", " +\n "]},
]
X, Y = Var("X"), Var("Y")


class Terms:
    def __init__(self, seed):
        self.draw = random.Random(seed)

    def pick(self, depth, leaves, makers):
        return self.draw.choice(leaves) if not depth else self.draw.choice(makers)(depth - 1)

    def vector(self, depth):
        leaves = [Var("u"), Var("v"), Indexed("u", (Var("n") + 1,))]
        makers = [
            lambda d: self.vector(d) - self.vector(d),
            lambda d: Var("a") * self.vector(0),
            lambda d: terms.Gradient(Var("F"), self.vector(d)),
        ]
        return self.pick(depth, leaves, makers)

    def random(self, depth):
        makers = [lambda d: self.random(d) + self.number(0), lambda d: Call("exp", (self.random(d),))]
        return self.pick(depth, [X, Y, X * Y], makers)

    def number(self, depth):
        condition = self.draw.choice([(), (Y,)])
        makers = [
            lambda d: self.number(d) + self.number(d),
            lambda d: self.number(d) - self.number(d),
            lambda d: Var("a") * self.number(d),
            lambda d: Div(self.number(d), self.number(d)),
            lambda d: Pow(self.number(d), lift(2)),
            lambda d: Call("log", (self.number(d),)),
            lambda d: Big("Sum", Indexed("b", (Var("i"),)) * self.number(d), "i", lift(1), Var("n")),
            lambda d: terms.Norm(self.vector(d), self.draw.choice([terms.TWO, lift(1), terms.INFINITY])),
            lambda d: terms.Inner(self.vector(d), self.vector(d)),
            lambda d: terms.Apply(Var("F"), (self.vector(d),)),
            lambda d: terms.Expectation(self.random(d), condition),
            lambda d: terms.Covariance(*[self.random(d)] * 2),
            lambda d: terms.Probability(Rel("<=", self.random(d), self.number(0)), condition),
            lambda d: terms.Entropy((X,), condition),
            lambda d: terms.Information((X,), (Y,)),
            lambda d: terms.Integral(Var("s") * self.number(0), "s", lift(0), self.number(0)),
            lambda d: terms.Extremum("Maximum", Indexed("b", (Var("j"),)), "j", lift(1), Var("n")),
        ]
        return self.pick(depth, [Var("a"), Var("b"), lift(3), Indexed("b", (Var("n"),))], makers)

    def respelt(self, latex):
        for spellings in SPELLINGS:
            choice = self.draw.randrange(len(next(iter(spellings.values()))) + 1) - 1
            for usual, others in spellings.items() if choice >= 0 else ():
                latex = latex.replace(
                    usual + " " * (usual == r"\le"), others[choice] + " " * (usual == r"\le")
                )
        return latex


def regrouped(node):
    """Sums within sums and products within products have no brackets in print."""
    node = node.map(regrouped)
    if isinstance(node, Add | Mul):
        parts = (part.children if type(part) is type(node) else [part] for part in node.children)
        return type(node)(tuple(inner for part in parts for inner in part))
    return node.operand.operand if isinstance(node, Neg) and isinstance(node.operand, Neg) else node


@pytest.mark.parametrize("seed", range(20))
def test_a_sorted_term_reads_back(tmp_path, seed):
    draw = Terms(seed)
    wanted = [draw.number(3) for _ in range(25)]
    written = [draw.respelt(to_latex(term)) for term in wanted]
    (tmp_path / "main.tex").write_text(PREAMBLE + "".join(f"Then \\[ {side} < 1. \\]\n" for side in written))
    for step, term, latex in zip(read_steps(tmp_path / "main.tex"), wanted, written, strict=True):
        assert step.goal, (latex, step.skipped)
        assert regrouped(step.goal.left) is regrouped(term), latex
