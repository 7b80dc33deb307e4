"""Hand-written certificates: for each rule some that are right, and for each side condition one of a
falsehood, or of a formula with no value, which must be rejected for that very reason."""

import re
from fractions import Fraction

import pytest

from proofs_checks import kernel
from proofs_checks.kernel import steps
from proofs_checks.kernel.steps import Branch, Citation, Fact, Lemma, Side, Smaller
from proofs_checks.run import certificates
from symbolic.syntax.parser import parse, parse_formulas
from symbolic.syntax.statement import Statement, Variable
from symbolic.syntax.substitution import Lambda


def statement(show, given="", integers=""):
    return Statement.of(parse(show), parse_formulas(given), integers.split())


def lemma(show, *proof, given="", integers="", measure=None):
    return Lemma(show, statement(show, given, integers), proof, measure and parse(measure))


def cite(show, given="", integers=""):
    return Citation(show, statement(show, given, integers), "a test")


def use(source, **values):
    """A family's value is written "i, j -> term"."""

    def read(value):
        head, arrow, body = value.partition("->")
        return Lambda(tuple(head.replace(",", " ").split()), parse(body)) if arrow else parse(value)

    source = Fact(source) if isinstance(source, str) else source
    return steps.Use(source, tuple((name, read(value)) for name, value in values.items()))


def arith(goal, using="", rewriting="", integers=False):
    return steps.Arith(parse(goal), tuple(parse_formulas(using)), tuple(parse_formulas(rewriting)), integers)


def split(goal, *branches):
    return steps.Split(parse(goal), tuple(Branch(parse(case), tuple(by)) for case, *by in branches))


def generalize(goal, variable, *by):
    return steps.Generalize(parse(goal), variable, by)


def instance(known, term):
    return steps.Instance(parse(known), parse(term))


def monotone(function, low, high, strict=False, closed=(), inside=(), variable="s"):
    return steps.Monotone(parse(function), variable, parse(low), parse(high), strict, closed, inside)


def numeric(goal, *box, **options):
    sides = tuple(Side(name, Fraction(low), Fraction(high)) for name, low, high in box)
    return steps.Numeric(parse(goal), sides, **options)


def by_arith(show, given="", integers=""):
    return lemma(show, arith(show, given, integers=bool(integers)), given=given, integers=integers)


def by_induction(show, base, given="n >= 0", measure="n", integers="n"):
    """For a statement about f, where f[n] = f[n - 1] from n = 1 on."""
    step = "for all k >= 1: f[k] = f[k - 1]"
    inductive = (
        "n >= 1",
        arith("n - 1 >= 0", "n >= 1"),
        use(Smaller(), n="n - 1", f="k -> f[k]"),
        instance(step, "n"),
        arith(show, f"f[n] = f[n - 1], {show.replace('[n]', '[n - 1]')}"),
    )
    return lemma(
        show,
        arith("n = 0 or n >= 1", "n >= 0", integers=True),
        split(show, ("n = 0", arith(show, base, "n = 0")), inductive),
        given=f"{given}, {base}, {step}",
        integers=integers,
        measure=measure,
    )


POSITIVE = by_arith("x + 1 > 0", "x > 0")
UNIT, ON_UNIT = ("x", 0, 1), "0 <= x, x <= 1"
ALL_POSITIVE = "for all i in 1..n: f[i] > 0"
MAKES_INTEGER = lemma("floor(x) = x", given="f[x] > 0")
MAKES_NONZERO = lemma("x != 0", given="f[floor(1/x)] > 0")

ACCEPTED = {
    "signs alone": lemma("x^2*exp(y) + abs(y) >= 0"),
    "a given has a value": lemma("x > 0", given="log(x) < 1"),
    "a cancelled divisor": lemma("x/x = 1", given="x != 0"),
    "a squared root": lemma("sqrt(x)^2 = x", given="x >= 0"),
    "sums that differ in their index": lemma("Sum(f[i], (i, 1, 5)) = Sum(f[j], (j, 1, 5))"),
    "no value is needed in an empty range": lemma(
        "for all i in 1..0: log(x) > 0",
        generalize("for all i in 1..0: log(x) > 0", "k", arith("1 < 0", "1 <= k, k <= 0"))
    ),
    "arith": by_arith("x^2 + y^2 >= x*y"),
    "arith, a negative coefficient": by_arith("1 - x < 0", "2 - x < 0"),
    "arith, a divisor": by_arith("1/x < 1", "x > 1, x != 0"),
    "arith, a root": by_arith("sqrt(x) <= (1 + x)/2", "x >= 0"),
    "arith, integers": by_arith("n^2 >= n", integers="n"),
    "arith, rewriting": lemma("sin(x) = sin(2)", arith("sin(x) = sin(2)", rewriting="x = 2"), given="x = 2"),
    "use, a fact": lemma("exp(log(y^2 + 1)) = y^2 + 1", use("exp_log", u="y^2 + 1")),
    "use, a lemma": lemma("y > -1", use(POSITIVE, x="y"), given="y > 0"),
    "use, a family": lemma(
        "Sum(x*i^2, (i, 1, n)) = x*Sum(i^2, (i, 1, n))",
        use("sum_scaled", a="1", b="n", c="x", f="k -> k^2"),
        integers="n",
    ),
    "use, a family at an integer": lemma("floor(2) = 2", use(MAKES_INTEGER, x="2", f="i -> 1")),
    "split": lemma(
        "abs(x) + x^2 > 0 or x = 0",
        arith("x = 0 or x != 0"),
        split("abs(x) + x^2 > 0 or x = 0", ("x = 0",), ("x != 0",)),
    ),
    "generalize": lemma(
        "for all i >= 1: i^3 >= i", generalize("for all i >= 1: i^3 >= i", "k", arith("k^3 >= k", "1 <= k"))
    ),
    "instance": lemma(
        "f[2] > 0", instance("for all i in 1..3: f[i] > 0", "2"), given="for all i in 1..3: f[i] > 0"),
    "induction": by_induction("f[n] > 0", "f[0] > 0"),
    "monotone": lemma("atan(x) < atan(y)", monotone("atan(s)", "x", "y", strict=True), given="x < y"),
    "monotone, not smooth at an end": lemma("sqrt(0) <= sqrt(x)", monotone(
        "sqrt(s)", "0", "x", inside=(arith("sqrt(s) > 0", "0 < s"),)), given="x >= 0"),
    "numeric, a constant": lemma("e^pi > pi^e", numeric("e^pi > pi^e")),
    "numeric, a box": lemma(
        "exp(x) > x + 1/4", numeric("exp(x) > x + 1/4", UNIT, splits=(0, -1, -1)), given=ON_UNIT
    ),
    "numeric, Taylor form": lemma(
        "x - sin(x) > -1/4", numeric("x - sin(x) > -1/4", UNIT, order=1), given=ON_UNIT
    ),
}  # fmt: skip

UNSHOWN, NO_VALUE, NO_ARITH, NO_BALL = "has not been shown", "needs", "does not follow", "ball arithmetic"
REJECTED = {
    # The goal and the givens
    "no steps": (lemma("x >= 0"), UNSHOWN),
    "another goal": (lemma("x^2 > 0", arith("x^2 >= 0")), UNSHOWN),
    "x/x at 0": (lemma("x/x = 1"), NO_VALUE),
    "a literal zero divisor": (lemma("1/0 = 1/0"), NO_VALUE),
    "zero times no value": (lemma("0*log(x) = 0"), NO_VALUE),
    "no value to the power 0": (lemma("log(x)^0 = 1"), NO_VALUE),
    "a squared root of anything": (lemma("sqrt(x)^2 = x"), NO_VALUE),
    "a cube root of anything": (lemma("(x^(1/3))^3 = x"), NO_VALUE),
    "a negative power of 0": (lemma("x^-1*x = 1"), NO_VALUE),
    "a negative root of 0": (lemma("x^(-1/2) = x^(-1/2)", given="x >= 0"), NO_VALUE),
    "a real power of anything": (lemma("x^y = x^y"), NO_VALUE),
    "the factorial of any integer": (lemma("n! = n!", integers="n"), NO_VALUE),
    "a real index": (lemma("f[x] = f[x]"), NO_VALUE),
    "a real limit": (lemma("Sum(i, (i, 1, x)) = Sum(i, (i, 1, x))"), NO_VALUE),
    "a pole within a sum": (lemma("0*Sum(1/i, (i, 0, 3)) = 0"), NO_VALUE),
    "an alternative with no value": (lemma("1 > 0 or 1/x > 0"), NO_VALUE),
    "a given's other alternative": (lemma("x != 0", given="x = 0 or 1/x > 0"), NO_VALUE),
    "one alternative of a given": (lemma("x > 0", given="x > 0 or y > 0"), UNSHOWN),
    "one part of a conjunction": (lemma("x > 0 and y > 0", given="x > 0"), UNSHOWN),
    "a given over an empty range": (lemma("x > 0", given="for all i in 1..0: x > 0"), UNSHOWN),
    "a value within an empty range": (lemma("x != 0", given="Sum(1/x, (i, 1, 0)) = 0"), UNSHOWN),
    "a given over a shorter range": (
        lemma("for all i in 0..n: f[i] > 0", given=ALL_POSITIVE, integers="n"), UNSHOWN),
    "an index is not its namesake": (lemma("for all i in -1..1: i > 0", given="i > 0"), UNSHOWN),
    "a free _1 is not an index": (lemma("Sum(_1, (i, 1, 3)) = Sum(i, (i, 1, 3))"), UNSHOWN),
    "nested indices stay apart": (
        lemma("Sum(Sum(i, (j, 1, 2)), (i, 1, 3)) = Sum(Sum(j, (j, 1, 2)), (i, 1, 3))"), UNSHOWN),
    "a zero product fixes no factor": (lemma("x = 0", given="x*y = 0"), UNSHOWN),
    "a weak product fixes no sign": (lemma("x >= 0", given="y >= 0, x*y >= 0"), UNSHOWN),
    "a root of a square": (lemma("sqrt(x^2) = x"), UNSHOWN),
    "an undeclared variable": (Lemma("", Statement((), (), parse("x = x")), ()), "not declared"),
    "a variable declared twice": (
        Lemma("", Statement((Variable("x"), Variable("x", True)), (), parse("floor(x) = x")), ()), "not new"),
    "a family as a number": (
        Lemma("", Statement((Variable("f"),), (), parse("f[1] = f[1]")), ()), "not declared"),
    "an index as a family": (
        Lemma("", Statement((), (), parse("for all f in 1..2: floor(f[1]) = f[1]")), ()), "both an index"),
    # What counts as an integer
    **{
        f"{term} as an integer": (
            lemma(f"floor({term}) = {term}", given="n >= 1, x >= 1", integers="n"), UNSHOWN)
        for term in ("x", "0.5", "n/2", "n^-1", "n^(1/2)", "x^2", "2^(-n)", "n + x", "abs(x)", "min(n, x)",
                     "x!", "binomial(x, n)", "exp(n)", "f[n]", "Sum(x, (i, 1, n))", "Sum(1/i, (i, 1, n))")
    },
    # Arith
    "arith, false": (by_arith("x^2 >= x"), NO_ARITH),
    "arith, strict": (by_arith("x > 0", "x >= 0"), NO_ARITH),
    "arith, a negative coefficient": (by_arith("1 - x > 0", "2 - x < 0"), NO_ARITH),
    "arith, a hypothesis not shown": (lemma("x > 0", arith("x > 0", "x > 1")), UNSHOWN),
    "arith, an equation not shown": (lemma("x > 0", arith("x > 0", rewriting="x = 1")), UNSHOWN),
    "arith, a goal with no value": (lemma("x != 0", arith("x/x = 1")), NO_VALUE),
    "arith, a hypothesis with no value": (lemma("x != 0", arith("x != 0", "1/x^2 > 0")), NO_VALUE),
    "arith, a divisor's sign": (by_arith("x > 1", "1/x < 1"), NO_ARITH),
    "arith, an even power": (by_arith("x > 0", "x^2 > 0"), NO_ARITH),
    "arith, a root of a square": (by_arith("sqrt(x^2) = x"), NO_ARITH),
    "arith, a root of a quotient": (by_arith("sqrt(1/x) >= 1", "x >= 1, x > 0"), NO_ARITH),
    "arith, a real as an integer": (lemma("x^2 >= x", arith("x^2 >= x", integers=True)), NO_ARITH),
    "arith, two quantifiers as one": (
        by_arith("for all i in 1..3: f[i] > 0", "for all i in 1..2: f[i] > 0"), NO_ARITH),
    "arith, rewriting by an inequality": (
        lemma("x = 1", arith("x = 1", rewriting="x >= 1"), given="x >= 1"), "value of an atom"),
    "arith, rewriting a multiple": (
        lemma("x = 2", arith("x = 2", rewriting="2*x = 2"), given="2*x = 2"), "value of an atom"),
    "arith, rewriting an index": (
        lemma("Sum(i, (i, 1, 2)) = Sum(0, (i, 1, 2))",
              arith("Sum(i, (i, 1, 2)) = Sum(0, (i, 1, 2))", rewriting="i = 0, _1 = 0"),
              given="i = 0, _1 = 0"),
        NO_ARITH),
    "arith, rewriting for ever": (lemma("x = 1", arith("x = 1", rewriting="x = x")), "does not end"),
    # Use
    "use, no such fact": (lemma("1 < 0", use("absurd")), "no such fact"),
    "use, a given not shown": (lemma("y + 1 > 0", use(POSITIVE, x="y")), UNSHOWN),
    "use, a lemma with no proof": (lemma("1 < 0", use(lemma("1 < 0"))), UNSHOWN),
    "use, a variable left out": (
        lemma("x^2 >= x", use(by_arith("x^2 >= x", integers="x"))), "one value for each"),
    "use, a value with no value": (lemma("x != 0", use("log_exp", u="1/x")), NO_VALUE),
    "use, a real for an integer": (lemma("x >= 1 or x + 1 <= 1", use("integer_gap", m="x", n="1")), UNSHOWN),
    "use, a real family for integers": (
        lemma("floor(x) = x", use(lemma("floor(f[1]) = f[1]", integers="f"), f="i -> x")),
        "must be an integer"),
    "use, a number for a family": (
        lemma("f[1] > 0", use(cite("f[1] > 0", integers="f"), f="1")), "number of indices"),
    "use, a family for a number": (
        lemma("x^2 >= x", use(by_arith("x^2 >= x", integers="x"), x="i -> 1")), "number of indices"),
    "use, an index named twice": (lemma("1 < 0", use(cite("f[1, 2] > 0"), f="i, i -> i")), "twice"),
    "use, an undeclared name in a family": (
        lemma("1 < 0", use(lemma("f[1] = f[1]"), f="k -> i")), "not declared"),
    "use, a family with no value": (lemma("x != 0", use(lemma("f[1] = f[1]"), f="i -> 1/x")), NO_VALUE),
    "use, a family that hides a real index": (
        lemma("floor(y) = y", use(MAKES_INTEGER, x="y", f="i -> 1")), UNSHOWN),
    "use, a family that hides a pole": (lemma("0 != 0", use(MAKES_NONZERO, x="0", f="i -> 1")), UNSHOWN),
    "use, capture by a sum": (
        lemma("Sum(i, (i, 1, 3)) = i*(3 - 1 + 1)", use("sum_constant", a="1", b="3", c="i")), UNSHOWN),
    "use, capture within a family": (
        lemma("Sum(i, (i, 1, 3)) = Sum(i, (i, 1, 3 - 1)) + i", use("sum_last", a="1", b="3", f="k -> i")),
        UNSHOWN),
    "use, a citation's other alternative": (
        lemma("y != 0", use(cite("x = 0 or 1/x^2 > 0"), x="y")), NO_VALUE),
    "use, a citation's undeclared name": (
        lemma("x > 0", use(Citation("", Statement((), (), parse("x > 0")), ""))), "not declared"),
    "use, prose": (lemma("x > 0", use(Citation("x > 0", None, "a test"))), UNSHOWN),
    # Induction
    "induction, no measure": (lemma("x > 0", use(Smaller(), x="x")), "no such fact"),
    "induction, not smaller": (
        lemma("n < 0", use(Smaller(), n="n"), given="n >= 0", integers="n", measure="n"), UNSHOWN),
    "induction, no floor": (
        lemma("n != n", use(Smaller(), n="n - 1"), integers="n", measure="n"), "n - 1 >= 0"),
    "induction, a real measure": (
        lemma("x < 0", use(Smaller(), x="x/2"), given="x > 0", measure="x"), "floor(x) = x"),
    "induction, outside the givens": (
        lemma("n < 0", use(Smaller(), n="0"), given="n > 0", integers="n", measure="n"), "0 > 0"),
    "induction, a real instance": (
        lemma("n < 0", use(Smaller(), n="n/2"), given="n > 0", integers="n", measure="n"), "floor"),
    "induction, another lemma's hypothesis": (
        lemma("n < 0", use(lemma("1 < 0", use(Smaller()))), integers="n", measure="n"), "no such fact"),
    # Split
    "split, no cases": (lemma("x > 0", split("x > 0")), UNSHOWN),
    "split, a case left out": (lemma("x != 0", split("x != 0", ("x > 0",), ("x < 0",))), UNSHOWN),
    "split, a case not proved": (
        lemma("x > 0", arith("x > 0 or x <= 0"), split("x > 0", ("x > 0",), ("x <= 0",))), UNSHOWN),
    "split, a case leaks": (
        lemma("x > 0", arith("x > 0 or x <= 0"), split("1 > 0", ("x > 0",), ("x <= 0",))), UNSHOWN),
    "split, a case with no value": (lemma("x != 0", split("x != 0", ("x/x = 1",))), NO_VALUE),
    # Generalize and Instance
    "generalize, an old variable": (
        lemma("for all i in 1..3: f[i] > 0", generalize("for all i in 1..3: f[i] > 0", "k"),
              given="f[k] > 0", integers="k"), "not new"),
    "generalize, the variable escapes": (
        lemma("for all j in 1..1: 1 < 0", generalize("for all i in 1..2: i = k", "k"),
              generalize("for all j in 1..1: 1 < 0", "k", instance("for all i in 1..2: i = k", "2"),
                         arith("1 < 0", "2 = k, k <= 1"))),
        "not declared"),
    "generalize, not proved": (
        lemma("for all i >= 0: i > 0", generalize("for all i >= 0: i > 0", "k")), UNSHOWN),
    "generalize, a real limit": (
        lemma("floor(x) = x", generalize("for all i in 1..x: 1 > 0", "k")), UNSHOWN),
    "generalize, an empty range leaks": (
        lemma("1 < 0", generalize("for all i in 1..0: 1 < 0", "k")), UNSHOWN),
    "instance, not known": (lemma("x > 0", instance("for all i in 1..1: x > 0", "1")), UNSHOWN),
    "instance, below": (
        lemma("f[0] > 0", instance(ALL_POSITIVE, "0"), given=f"n >= 0, {ALL_POSITIVE}", integers="n"),
        "1 <= 0"),
    "instance, above": (
        lemma("f[1] > 0", instance(ALL_POSITIVE, "1"), given=ALL_POSITIVE, integers="n"), "1 <= n"),
    "instance, not an integer": (
        lemma("floor(1/2) = 1/2", instance("for all i >= 0: floor(i) = i", "1/2")), "floor(1/2)"),
    # Monotone
    "monotone, backwards": (lemma("1 <= 0", monotone("s", "1", "0")), UNSHOWN),
    "monotone, strict at one point": (lemma("0 < 0", monotone("s", "0", "0", strict=True)), UNSHOWN),
    "monotone, strict and constant": (lemma("1 < 1", monotone("1", "0", "1", strict=True)), "0 > 0"),
    "monotone, falling": (lemma("-0 <= -1", monotone("-s", "0", "1")), ">= 0"),
    "monotone, an old variable": (
        lemma("-0 <= -1", monotone("-s", "0", "1"), given="s < 0"), "not new"),
    "monotone, across a pole": (lemma("-1/-1 <= -1/1", monotone("-1/s", "-1", "1")), NO_VALUE),
    "monotone, no value at an end": (lemma("log(0) <= log(1)", monotone("log(s)", "0", "1")), "log(s) needs"),
    "monotone, across a jump": (
        lemma("-floor(0) <= -floor(1)", monotone("-floor(s)", "0", "1")), "differentiated"),
    "monotone, 0^s jumps": (lemma("0^0 <= 0^1", monotone("0^s", "0", "1")), "0 > 0"),
    "monotone, an end that moves": (lemma("1 < 0", monotone("-s", "s + 1", "s + 2")), "not declared"),
    "monotone, a corner": (lemma("abs(-1) <= abs(0)", monotone("abs(s)", "-1", "1")), "s != 0"),
    "monotone, a moving limit": (
        lemma("1 < 0", monotone("-Sum(1, (i, 1, floor(s)))", "0", "1")), "differentiated"),
    "monotone, a moving index": (
        lemma("f[floor(0)] <= f[floor(1)]", monotone("f[floor(s)]", "0", "1")), "differentiated"),
    "monotone, the inside leaks": (lemma("x < y", monotone("s", "x", "y"), given="x <= y"), UNSHOWN),
    # Numeric
    "numeric, false": (lemma("pi < 3", numeric("pi < 3")), NO_BALL),
    **{
        f"numeric, a tie as {op}": (lemma(f"sin(pi) {op} 0", numeric(f"sin(pi) {op} 0")), NO_BALL)
        for op in ("<", ">", "!=")
    },
    "numeric, a near tie": (lemma("exp(1e-60) = 1", numeric("exp(1e-60) = 1")), NO_BALL),
    "numeric, no value": (lemma("digamma(-1/2) > 0", numeric("digamma(-1/2) > 0")), NO_VALUE),
    "numeric, outside the box above": (lemma("x < 2", numeric("x < 2", UNIT), given="x >= 0"), "x <= 1"),
    "numeric, outside the box below": (lemma("x > -1", numeric("x > -1", UNIT), given="x <= 1"), "0 <= x"),
    "numeric, a variable not in the box": (lemma("x < 2", numeric("x < 2")), NO_BALL),
    "numeric, no piece": (lemma("pi < 3", numeric("pi < 3", splits=())), "not checked"),
    "numeric, half of the box": (
        lemma("x < 3/4", numeric("x < 3/4", UNIT, splits=(0, -1)), given=ON_UNIT), "not checked"),
    "numeric, the other half": (
        lemma("x < 3/4", numeric("x < 3/4", UNIT, splits=(0, -1, -1)), given=ON_UNIT), NO_BALL),
    "numeric, a split too many": (lemma("pi > 3", numeric("pi > 3", splits=(-1, -1))), "does not fit"),
    "numeric, a side twice": (lemma("x < 2", numeric("x < 2", UNIT, UNIT), given=ON_UNIT), "twice"),
    "numeric, no precision": (lemma("pi < 3", numeric("pi < 3", precision=0)), "out of range"),
    "numeric, Taylor form across a jump": (
        lemma("floor(x) < 1/2", numeric("floor(x) < 1/2", UNIT, order=1), given=ON_UNIT), NO_BALL),
    "numeric, an even power through 0": (
        lemma("(x - 1/2)^2 > 1/8", numeric("(x - 1/2)^2 > 1/8", UNIT), given=ON_UNIT), NO_BALL),
}  # fmt: skip


@pytest.mark.parametrize("certificate", ACCEPTED.values(), ids=ACCEPTED)
def test_accepted_also_from_its_text(certificate):
    assert kernel.check(certificate).statement == certificate.statement
    _, again = certificates.loads(certificates.dumps(certificate, "test"))
    assert kernel.check(again).statement == certificate.statement


@pytest.mark.parametrize(("certificate", "reason"), REJECTED.values(), ids=REJECTED)
def test_rejected(certificate, reason):
    with pytest.raises(kernel.Rejected, match=re.escape(reason)):
        kernel.check(certificate)


def test_citations_are_listed_through_lemmas_and_branches():
    cited, prose = cite("x^2 >= 0"), Citation("prose", None, "a test")
    inner = lemma("1 > 0", split("1 > 0", ("1 > 0", use(cited, x="1"))))
    assert kernel.check(lemma("2 > 0", use(inner), use(prose))).citations == (cited, prose)
    assert kernel.check(POSITIVE).citations == ()


def test_only_the_kernel_makes_theorems():
    with pytest.raises(kernel.Rejected):
        kernel.Theorem(statement("1 < 0"), (), object())
