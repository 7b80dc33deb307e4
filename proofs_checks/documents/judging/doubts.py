"""What keeps a failure from being a finding: every way in which the author may still be right."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TypeGuard

from proofs_checks.documents.judging.case import ASSUMED, Case
from proofs_checks.documents.judging.failures import Screening, is_declared
from proofs_checks.documents.judging.instances import KnownInstance
from proofs_checks.documents.judging.loose import atoms
from proofs_checks.documents.judging.places import key_of
from symbolic.latex.members import occurrences
from symbolic.sorts.terms import Inner, Member, Norm, Over, Transpose, symbol_of
from symbolic.syntax.printer import text
from symbolic.syntax.tree import PI, Big, Call, Div, Indexed, Mul, Node, Num, Pow, Rel, Var, literal, rel


def _is_percentage(term: Node) -> TypeGuard[Div]:
    return isinstance(term, Div) and literal(term.denominator) == 100


def _holds_up_to_rounding(goal: Node, sides: tuple[str, str] | None) -> bool:
    """Whether an equation holds a number such as 0.693, 98 or 33%, and is off by less than its last digit."""
    if not isinstance(goal, Rel) or goal.op != "=" or goal.free or not sides:
        return False
    decimals = [part for part in goal.walk() if isinstance(part, Num) and "." in part.digits and part.value]
    try:
        left, right = (Fraction(side.split()[0]) for side in sides)  # a tiny gap follows after a space
    except ValueError:
        return bool(decimals)
    result = goal.right.numerator if _is_percentage(goal.right) else goal.right
    if not decimals and isinstance(result, Num) and result.value > 2 and left.denominator > 1:
        decimals = [result]
    share = sum(Fraction(1, 10 ** len(part.digits.partition(".")[2])) / part.value for part in decimals)
    return abs(left - right) < max(abs(left), abs(right)) * min(share, Fraction(1, 2))


def _rebased(node: Node, name: str) -> Node:
    node = node.map(lambda child: _rebased(child, name))
    return Call(name, node.args) if isinstance(node, Call) and node.name == "log" else node


def _is_odd_root(node: Node) -> bool:
    power = literal(node.exponent) if isinstance(node, Pow) else None
    return power is not None and power > 0 and power.denominator > 1 and power.denominator % 2 == 1


def _holds_if_symmetric(screening: Screening) -> bool:
    case = screening.case
    symbols = (part for part in case.unfolded.walk() if key_of(part) and case.sorts.of(part) == "matrix")
    supposed = [KnownInstance(ASSUMED, rel(Transpose(m), "=", m)) for m in dict.fromkeys(symbols)]
    return bool(supposed) and screening.always_holds(case.goal, supposed)


def _is_of_fractions(case: Case) -> bool:
    """Whether the text compares one of its symbols with a fraction, which no residue is."""
    orders = (k.formula for k in case.step.givens if isinstance(k.formula, Rel) and k.formula.op[0] in "<>")
    sides = (pair for order in orders for pair in (order.children, order.children[::-1]))
    return any(one in atoms(case.goal) and (literal(other) or 0) % 1 for one, other in sides)


def conventions(screening: Screening) -> Iterator[str]:
    """The customs under which the step may hold."""
    case, failure = screening.case, screening.failure
    parts = list(case.unfolded.walk())
    if failure.found.verdict == "refuted" and _holds_up_to_rounding(case.unfolded, failure.found.sides):
        yield r"it may hold up to rounding: write \approx"
    if case.step.is_inline and PI in case.goal.children:
        yield "pi may be a variable"
    customs = () if case.declared and is_declared(case) else case.step.customs
    if (
        "residues" in customs
        and all(isinstance(p, Var | Indexed | Inner) for p in atoms(case.goal))
        and not any(isinstance(p, Div | Call) for p in parts)
        and not _is_of_fractions(case)
    ):
        yield "it may be meant modulo some number"
    if "rounding" in customs and any(getattr(part, "name", "") in ("floor", "ceiling") for part in parts):
        yield "the text ignores rounding"
    source = case.step.source
    is_plain_log = source and any(token.text == r"\log" for token in (*source.left, *source.right))
    for name, base in (("log2", 2), ("log10", 10)) if is_plain_log and case.goal.op == "=" else ():
        rebased = _rebased(case.goal, name)
        if rebased is not case.goal and not screening.attack(failure.used, rebased).verdict:
            yield f"it may hold for logarithms to base {base}"
    if any(isinstance(part, Norm) and isinstance(part.operand, Transpose) for part in parts):
        yield "a matrix may have the norm of its transpose"
    if sum(isinstance(part, Over) and part.kind.startswith("arg") for part in set(parts)) > 1:
        yield "two objectives may have the same optimiser"
    if "symmetric matrices" in customs and _holds_if_symmetric(screening):
        yield "a matrix may be symmetric"
    if failure.found.verdict == "undefined":
        if any(map(_is_odd_root, parts)):
            yield "an odd root is read only of a number that is not negative"
        products = [factor for part in parts if isinstance(part, Mul) for factor in part.factors]
        is_weighted = any(isinstance(factor, Call) and factor.name.startswith("log") for factor in products)
        if any(isinstance(end, Div) for part in parts if isinstance(part, Big) for end in part.children[1:]):
            yield "a limit of a sum may be meant to be rounded"
        if failure.found.failing.startswith("log") and is_weighted:
            yield "0 log 0 may stand for 0"


def silences(screening: Screening) -> Iterator[str]:
    """What the comments leave open, with the comment that would settle it."""
    if screening.case.needs_linear_algebra:
        yield "it may hold by a law of matrices that is not known here"
    case, failure = screening.case, screening.failure
    said = [instance for instance in failure.used if instance.known.place.origin == "text"]
    told = [case.defined.unfold(i.formula) for i in said if i not in case.definitions]
    told += [
        i.formula for i in case.uncertain if isinstance(i.formula, Member) and i.known.place.origin == "text"
    ]
    made = [i.known.definition for i in case.definitions if i.known.place.origin == "text"]
    heads = [each.head for each in made if each and each.name in case.goal.free]
    loose = [
        part
        for formula in (case.unfolded, *told, *heads)
        for part, binders in occurrences(formula)
        if isinstance(part, Var | Indexed)
        and symbol_of(part) not in case.declared
        and not any(b.index == part.name for b in binders)
    ]
    if names := list(dict.fromkeys(map(text, loose))):
        example = f"% lemmata: given {names[0]} > 0"
        yield f"the text may limit or define {', '.join(names)}: declare the true range, as in {example}"
        return
    named = {
        part
        for k in case.step.givens
        if k.formula and k.place.origin == "comment"
        for part in case.defined.unfold(k.formula).walk()
    }
    if unnamed := [
        gap
        for gap in failure.gaps
        if gap not in named or (not gap.is_scalar and gap in (k.formula for k in case.step.givens))
    ]:
        terms = ", ".join(map(text, unnamed[:4]))
        yield f"nothing more is known of {terms}: declare what is used with % lemmata: given ..."
    elif not case.unfolded.free.isdisjoint(case.defined.defined):
        yield "a definition may reach a term that was given a value at will"
    elif not all(screening.always_holds(instance.formula) for instance in failure.left_out):
        yield "no point was found that meets all that the text may be saying"
