r"""An answer as a lemma in LaTeX, with a proof that says only what the kernel confirmed.

The minimum of `a/t + t` becomes `\min_{t > 0} \frac{a}{t} + t = 2\sqrt{a}`, with where it is attained.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from symbolic.derive.questions import Choice, ProposedOptimum, ProposedTerm, Question
from symbolic.latex import to_latex
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Add, And, Node, Rel, Var, conjunction, rel
from symbolic.typeset.lines import width
from symbolic.typeset.page import listed

_ROOM = 330
"""The width of the text of a 10-point article, in points, less a margin."""


def math(node: Node) -> str:
    return to_latex(node, {})


def comment(words: str) -> str:
    return f"% {' '.join(words.split())}\n"


def lemma(statement: str, proof: str) -> str:
    blocks = [("lemma", statement), *([("proof", proof)] if proof else [])]
    return "".join(f"\\begin{{{name}}}\n{body.strip()}\n\\end{{{name}}}\n" for name, body in blocks)


def _shown(latex: str, end: str = ".") -> str:
    return f"\n\\[\n  {latex}{end}\n\\]\n"


def _continues(first: Rel, second: Rel) -> bool:
    return first.right is second.left and bool(first.right.free) and first.op[0] == second.op[0]


def _chained(formulas: Sequence[Node]) -> list[Node]:
    """With 0 < x and x <= 1 as one chain."""
    chains: list[Node] = []
    for formula in formulas:
        before = chains[-1] if chains else None
        if isinstance(before, Rel) and isinstance(formula, Rel) and _continues(before, formula):
            chains[-1] = And((before, formula))
        else:
            chains.append(formula)
    return chains


def _inline(formulas: Sequence[Node]) -> str:
    return listed([f"${math(formula)}$" for formula in _chained(formulas)])


def _opening(question: Question, bound: Collection[str]) -> str:
    """The givens about the parameters, and the word that leads on from them."""
    givens = [given for given in question.givens if given.free.isdisjoint(bound)]
    integers = [Var(name) for name in question.integers if name not in bound]
    kinds = f"{_inline(integers)} {'are integers' if integers[1:] else 'is an integer'}"
    if not givens:
        return f"Suppose that {kinds}. Then" if integers else "We have"
    return f"Let {_inline(givens)}{f', where {kinds}' * bool(integers)}. Then"


def _choice(question: Question, choice: Choice) -> list[Node]:
    return [Rel("=", Var(name), choice.at[name]) for name in question.unknowns]


def optimum_display(
    question: Question, proposed: ProposedOptimum, sharp: bool, *, choices: bool = False
) -> str:
    unknowns, objective = question.unknowns, math(question.subject)
    limits = [
        math(part) for part in _chained([g for g in question.givens if not g.free.isdisjoint(unknowns)])
    ]
    limits += [rf"{math(Var(name))} \in \mathbb{{Z}}" for name in unknowns if name in question.integers]
    under = r" \\ ".join(limits or [", ".join(math(Var(name)) for name in unknowns)])
    under = rf"\substack{{{under}}}" if limits[1:] else under
    objective = rf"\left({objective}\right)" if isinstance(question.subject, Add) else objective
    # Without sharpness the extreme may not exist.
    extreme = (("inf", "sup"), ("min", "max"))[sharp][question.maximize]
    left, sign = (
        rf"\{extreme}_{{{under}}} {objective}",
        "=" if sharp else r"\ge" if question.maximize else r"\le",
    )
    rows = []
    for choice in proposed.choices:
        at = r" \quad \text{at } " + r",\ ".join(map(math, _choice(question, choice))) if choices else ""
        rows.append(
            math(choice.value)
            + at
            + (rf" & \text{{if }} {math(conjunction(list(choice.when)))}" if proposed.choices[1:] else "")
        )
    right = rows[0]
    if rows[1:]:
        right = (
            "\\begin{cases}\n    "
            + ", \\\\[1ex]\n    ".join(rf"\displaystyle {row}" for row in rows)
            + "\n  \\end{cases}"
        )
    if not choices and width(left) + max(width(row.replace("&", "")) for row in rows) + 40 > _ROOM:
        return f"\\begin{{aligned}}\n  &{left} \\\\\n  &\\quad {sign} {right}\n  \\end{{aligned}}"
    return f"{left} {sign} {right}"


def of_optimum(question: Question, proposed: ProposedOptimum, sharp: bool) -> tuple[str, str]:
    several = len(proposed.choices) > 1
    display = _shown(optimum_display(question, proposed, sharp), "." * (not several))
    slope = proposed.slope if sharp else None
    sentences = []
    if slope:
        t = math(Var(question.unknowns[0]))
        sentences.append(f"The derivative of the objective in ${t}$ is{_shown(math(slope))}")
    for choice in proposed.choices:
        sentences.append(_taking(question, choice))
        if sharp and not slope:
            sign = r" \le " if question.maximize else r" \ge "
            chain = sign.join(map(math, (question.subject, *choice.stages, choice.value)))
            order = f", choosing {_inline([Var(name) for name in choice.at])} in turn," * bool(choice.stages)
            sentences.append(f"No admissible point does better, since{order}{_shown(chain)}")
    if slope:
        first, second = ("negative", "positive") if question.maximize else ("positive", "negative")
        sentences.append(
            f"{'In each case the' if several else 'The'} derivative is not {first} at admissible points "
            f"below this choice, and not {second} above it, so no admissible point does better."
        )
    return _opening(question, question.unknowns) + display, "\n".join(map(str.strip, sentences))


def _taking(question: Question, choice: Choice) -> str:
    at = _inline(_choice(question, choice))
    words = f"If {_inline(choice.when)}, take {at}" if choice.when else f"Take {at}"
    if choice.kind == "optimal":
        return f"{words}, which is admissible and gives the stated value."
    if choice.relaxed and choice.cost:
        return (
            f"{words}, which is admissible and within $1$ of the real optimum. That optimum is "
            f"${math(choice.relaxed.value)}$, and rounding costs at most ${math(choice.cost)}$."
        )
    if choice.shares[1:]:
        return f"{words}, which is admissible, and bound each term by its values at the points listed."
    return f"{words}, which is admissible, and evaluate the objective there."


def of_condition(
    question: Question, condition: Node, worst: Sequence[Choice], steps: Sequence[Node], sharp: bool
) -> tuple[str, str]:
    names, unknown = question.for_all, math(Var(question.unknowns[0]))
    variables, scope = _inline([Var(name) for name in names]), ""
    if names:
        ranges = [given for given in question.givens if not given.free.isdisjoint(names)]
        kind = "integers " if set(names) <= set(question.integers) else ""
        scope = f" for all {kind}{variables}" + f" with {_inline(ranges)}" * bool(ranges)
    opening = _opening(question, names).replace("We have", "The relation")
    statement = f"{opening}{_shown(math(question.subject), '')}holds{scope}"
    if not condition.free:
        return f"{statement}, whatever ${unknown}$ is.", ""
    statement += f" if{' and only if' * sharp}{_shown(math(condition))}"
    if not sharp:
        route = f", through {_inline(steps)}" if steps else ""
        return statement, f"The relation follows from the stated condition on ${unknown}${route}."
    if not worst or question.unknowns[0] not in question.subject.free:
        return statement, f"Solve the relation for ${unknown}${f', through {_inline(steps)}' * bool(steps)}."
    return statement, (
        f"Solved for ${unknown}$, the relation bounds it by a function of {variables}. "
        f"The stated condition is that bound at its tightest, {listed(list(map(_place, worst)))}."
    )


def _place(choice: Choice) -> str:
    points = [f"${math(Var(name))} = {math(value)}$" for name, value in choice.at.items()]
    if choice.towards:
        name, value = list(choice.at.items())[-1]
        end = {"oo": r"\infty", "-oo": r"-\infty"}.get(choice.towards) or math(value)
        points[-1] = rf"${math(Var(name))} \to {end}$"
    condition = f" if {_inline(choice.when)}" if choice.when else ""
    return f"{'as' if choice.towards else 'at'} {listed(points)}{condition}"


def of_term(question: Question, term: ProposedTerm) -> tuple[str, str]:
    t, last = Var(term.index), Var(term.last)
    each = _inline([term.recurrence, *(given for given in question.givens if term.index in given.free)])
    opening = _opening(question, (term.index, term.last)).removesuffix("Then").removesuffix("We have")
    bounds = math(Rel(term.op, term.member, term.bound))
    statement = f"{opening}Suppose that {each} for all ${math(rel(t, '>=', term.start))}$. "
    statement += f"Then for every integer ${math(rel(last, '>=', term.first))}$," + _shown(bounds)
    statement += f"In particular, ${math(Rel(term.op, term.member, term.simpler))}$." if term.simpler else ""
    following = math(substitute(term.member, {term.last: last + 1}))
    proof = f"By induction on ${math(last)}$. The case ${math(rel(last, '=', term.first))}$ is immediate. "
    proof += (
        f"Putting the bound on ${math(term.member)}$ into the recurrence gives the bound on ${following}$."
    )
    return statement, proof
