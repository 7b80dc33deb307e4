"""No random claim of any theory is both proved and refuted. LEMMATA_PROFILE=long draws ten times as many.

Each claim is judged twice: once with no refuter, and once with no search.
"""

import os
import re
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from proofs_checks.judge import completion, counterexamples, decide
from proofs_checks.refute import Attack
from proofs_checks.search.prover import find_proof
from symbolic import Claim, ReadError

EXAMPLES = 12 * {"quick": 1, "long": 10}[os.environ.get("LEMMATA_PROFILE", "quick")]
SECONDS = 0.7

# name: (let, terms, laws in two terms, choices of givens). A law holds of some terms, under some givens.
THEORIES = {
    "vectors": (
        "x, y: vector; A: matrix; S: symmetric; P: psd",
        "x & y & x & y & x + y & x - x & a*x & x/a & A*x & S*y & P*x",
        """norm({0} + {1})^2 = norm({0})^2 + 2*dot({0}, {1}) + norm({1})^2 & dot({0}, {1}) = dot({1}, {0})
        2*dot({0}, {1}) <= norm({0})^2 + norm({1})^2 & norm(a*{0})^2 = a^2*norm({0})^2 & dot({0}, P*{0}) >= 0
        dot({0}, S*{1}) = dot(S*{0}, {1}) & dot({0}, A*{1}) = dot(A*{0}, {1}) & norm({0}, oo) >= 0
        norm({0}, oo) <= norm({0}, 1) & norm({0}) <= norm({1}) & trace(outer({0}, {1})) = dot({0}, {1})""",
        ["a > 0", "a != 0", "x = y", "dot(x, y) = 0", "norm(x) <= norm(y)"],
    ),
    "matrices": (
        "x: vector; A, B: matrix; P: psd",
        "A & B & P & A & B & A + B & A - A & a*A & A/a & A*B & transpose(A) & outer(x, x)",
        """norm({0}*{1}) <= norm({0})*norm({1}) & norm({0} + {1}) <= norm({0}) + norm({1}) & norm({0}) >= 0
        norm({0}*x) <= norm({0})*norm(x) & norm(transpose({0})) = norm({0}) & norm({0}) <= norm({1})
        dot(x, {0}*x) <= norm({0})*norm(x)^2 & trace({0}*P) >= 0 & norm({0}) <= trace({0})""",
        ["a > 0", "a != 0", "A = B", "norm(A) <= 1", "x != 0"],
    ),
    "functions": (
        "f: function(real)",
        "x & y & x & y & s & 0 & 1/x & (x + y)/2 & x - grad(f, x)",
        """f({0}) >= f({1}) + grad(f, {1})*({0} - {1}) & (grad(f, {0}) - grad(f, {1}))*({0} - {1}) >= 0
        f({0}) <= f({1}) + grad(f, {1})*({0} - {1}) + L/2*({0} - {1})^2 & f({0}) >= f({1}) & f({0}) = f({0})
        2*f(({0} + {1})/2) <= f({0}) + f({1}) & (f({0}) - f({1}))*({0} - {1}) >= 0 & grad(f, {0})^2 <= L^2""",
        ["convex(f)", "convex(f)", "concave(f)", "smooth(f, L)", "strongly_convex(f, L)", "lipschitz(f, L)",
         "increasing(f)", "minimizes(s, f)", "L = 0", "x = y"],
    ),
    "probability": (
        "X, Y: random; A: event",
        "X & Y & X & Y & X + Y & X*Y & X^2 & 1/X & a & indicator(A) & E(X) & E(X | Y)",
        """E({0} + {1}) = E({0}) + E({1}) & E({0}*{1}) = E({0})*E({1}) & Var({0}) >= 0 & Pr({0} >= {1}) <= 1
        Cov({0}, {1}) = 0 & E(E({0} | Y)) = E({0}) & E({0}*Y | Y) = Y*E({0} | Y) & E({0}) >= 0
        E({0} | A)*Pr(A) = E({0}*indicator(A)) & Pr({0} >= 1) <= E({0}) & E({0} | Y) = E({0})""",
        ["independent(X, Y)", "independent(A, X)", "X > 0", "Y >= 0", "Pr(A) > 0", "Pr(A) = 0", "E(X) = 0"],
    ),
    "entropy": (
        "X, Y, Z: random",
        "X & Y & Z & X + Y & X - Y & 2*X & X*Y & X^2 & X - X & abs(Z)",
        """H({0}) <= H({1}) & H({0} | {1}) = 0 & H({0}, {1}) = H({0}) + H({1} | {0}) & I({0}; {1}) = 0
        I({0}; {1} | Z) <= I({0}; {1}) & H({0}, {1}) = H(X, Y) & I({0}; Z) <= I({1}; Z)
        H({0} | Z) <= H({0})""",
        ["independent(X, Y)", "independent(X, Y, Z)", "markov(X, Y, Z)", "Z = X + Y", "H(X | Y) = 0"],
    ),
    "analysis": (
        "n: integer",
        "x & x^2 & a & a*x & 1/x & exp(-x) & exp(-a*x) & abs(x - a) & a^x & 1/(x*(x + 1))",
        """Integral({0}, (x, 0, 1)) >= 0 & Integral({0}, (x, 1, oo)) <= 1 & Sum({0}, (x, 1, oo)) >= 0
        Integral({0}, (x, 0, a)) = -Integral({0}, (x, a, 0)) & Limit({0}*{1}, x, oo) = 0
        Limit({0}, x, 0) >= 0 & sup({0}, (x, 0, 1)) <= 1 & Derivative({0}, x, 1) >= 0 & {0} = O({1})
        Maximum({0}, (x, 1, n)) >= Minimum({0}, (x, 1, n)) & Maximum({0}, (x, 1, a)) >= 0""",
        ["a > 0", "0 < a < 1", "a >= 0", "a = 1", "n >= 1", "n >= 1"],
    ),
}  # fmt: skip
SLIPS = {" = ": [" = 1e-9 + "], " >= ": [" > ", " <= "], " <= ": [" < ", " >= "]}


@st.composite
def claims(draw, theory):
    let, terms, laws, givens = THEORIES[theory]
    law = draw(st.sampled_from(re.split(r"\s*[&\n]\s*", laws)))
    operands = st.sampled_from([f"({term})" for term in terms.split(" & ")])
    show = law.format(draw(operands), draw(operands))
    relation = max(SLIPS, key=show.rfind)
    before, _, after = show.rpartition(relation)
    show = before + draw(st.sampled_from([relation] * 5 + SLIPS[relation])) + after
    premises = draw(st.lists(st.sampled_from(givens), max_size=3, unique=True))
    return {"let": let, "show": show, "given": premises + ["x -> oo"] * ("O(" in show)}


def no_point(*_, **__):
    return Attack()


def without_refuter(parts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decide, "attack", lambda *_, **__: Attack(points=1))
        patch.setattr(completion, "attack_entropies", no_point)
        patch.setattr(counterexamples, "at_a_point", no_point)
        patch.setattr(counterexamples, "along_a_curve", no_point)
        return decide.decide(Claim("random", **parts), SECONDS)


def without_search(parts):
    with pytest.MonkeyPatch.context() as patch:
        for module in (decide, completion):
            patch.setattr(module, "find_proof", lambda claim, _, earlier: find_proof(claim, 0, earlier))
        patch.setattr(completion, "shannon_advice", lambda *_: ([], False))
        return decide.decide(Claim("random", **parts), SECONDS)


@pytest.mark.parametrize("theory", THEORIES)
def test_nothing_is_both_proved_and_refuted(theory):
    verdicts = Counter()

    @seed(1)
    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(claims(theory))
    def judge(parts):
        with suppress(ReadError):
            is_proved, other = without_refuter(parts).verdict == "proved", without_search(parts)
            assert not (is_proved and other.witness is not None), (
                f"proved, and {other.verdict} at {other.witness}"
            )
            verdicts["proved" if is_proved else other.verdict] += 1

    judge()
    print(dict(verdicts))
    assert verdicts["proved"]
    assert verdicts["refuted"]
