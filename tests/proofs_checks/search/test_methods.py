"""Each method of search on a claim that needs it, and each lemma of the library."""

import pytest

from proofs_checks.judge.decide import decide
from symbolic import Claim, library

AMPLE = 120
PAIR = "x: index; p[x], q[x]: positive distribution"

# name: (let, given, show)
CASES = {
    "critical point": ("", "x > 0", "x*y <= x*log(x) - x + exp(y)"),
    "concavity": ("", "0 <= x <= pi/2", "sin(x) >= 2*x/pi"),
    "zero of x log x": ("", "0 < p < 1", "-p*log(p) - (1 - p)*log(1 - p) >= 4*p*(1 - p)*log(2)"),
    "infinite end": ("", "x > 0", "(1 + 1/x)^(x + 1/2) > e"),
    "limit of erf": ("", "x > 0", "erfc(x/sqrt(2))/2 <= exp(-x^2/2)/(x*sqrt(2*pi))"),
    "boxes": ("", "0 < x <= 0.5828", "abs(log(1 - x)) < 3*x/2"),
    "squaring": ("", "", "sqrt((a + x)^2 + (b + y)^2) <= sqrt(a^2 + b^2) + sqrt(x^2 + y^2)"),
    "fourth roots": ("a, b, c, d: positive", "", "(a*b*c*d)^(1/4) <= (a + b + c + d)/4"),
    "homogeneity": ("a, b: positive", "p >= 1", "(a + b)^p <= 2^(p - 1)*(a^p + b^p)"),
    "part of a hypothesis": ("a, x: positive", "x >= 2*a*log(a)", "x >= a*log(x)"),
    "unsplit exponential": ("", "", "exp(x + 1500) >= 1 + x + 1500"),
    "floors": ("", "", "floor(x) + floor(x + 1/2) = floor(2*x)"),
    "below a floor": ("J, N, m: integer", "m >= 1, m*J <= N", "J <= floor(N/m)"),
    "unequal integers": ("L, U: integer", "0 <= L <= U + 1, U != L - 1", "L <= U"),
    "zero derivative": ("", "x > 0", "atan(x) + atan(1/x) = pi/2"),
    "multiple angle": ("", "-1 <= x <= 1", "cos(3*acos(x)) = 4*x^3 - 3*x"),
    "induction": ("n: natural", "", "binomial(2*n, n) <= 4^n"),
    "comparison with an integral": ("n: integer", "n >= 1", "Sum(1/i, (i, 1, n)) <= 1 + log(n)"),
    "strengthening": ("n: integer", "n >= 1", "Sum(1/i^2, (i, 1, n)) < 2"),
    "closed form": ("n: integer", "n >= 1", "Sum(i/2^i, (i, 1, n)) < 2"),
    "negative base": ("n: natural", "x != 1", "Sum(x^i, (i, 0, n)) = (1 - x^(n + 1))/(1 - x)"),
    "binomial theorem": ("n: natural", "", "Sum(binomial(n, i), (i, 0, n)) = 2^n"),
    "members": ("", "for all i in 1..2: a[i] >= i", "Sum(a[i], (i, 1, 2)) >= 3"),
    "Cauchy-Schwarz": ("x: index; a[x]: real", "", "sum(a[x], x)^2 <= size_x*sum(a[x]^2, x)"),
    "Jensen": (PAIR, "", "sum(p[x]*log(q[x]), x) <= log(sum(p[x]*q[x], x))"),
    "Gibbs": (PAIR, "", "sum(p[x]*log(p[x]/q[x]), x) >= 0"),
    "power means": ("a, b, c: positive", "p >= 1", "(a + b + c)^p <= 3^(p - 1)*(a^p + b^p + c^p)"),
    "Minkowski": (
        "a, b, x, y: positive",
        "0 < r < 1",
        "((a + x)^r + (b + y)^r)^(1/r) >= (a^r + b^r)^(1/r) + (x^r + y^r)^(1/r)",
    ),
    "weighted means": ("a, b, c, r, s, t: positive", "r + s + t = 1", "a^r*b^s*c^t <= r*a + s*b + t*c"),
    "tail": ("", "x >= 0", "atan(x) <= pi*erf(x)/2"),
    "summation by parts": ("x, y, z: positive", "x*y*z >= 1", "x^4 + y^4 + z^4 >= x + y + z"),
    "potential": (
        "n: natural; x[i]: vector",
        "",
        "norm(x[n + 1] - x[1]) <= Sum(norm(x[i + 1] - x[i]), (i, 1, n))",
    ),
    "empty sum": ("n: integer", "0 < r < 1", "Sum(r^k, (k, 0, n)) <= 1/(1 - r)"),
    "braces in names": ("", "`a{b}` > 0, `{0}` > 0", "log(1 + `a{b}`) + `{0}` >= 2*`a{b}`/(2 + `a{b}`)"),
    "an exponential undone": ("n, t: positive", "0 < d < 1, 2*exp(-2*n*t^2) = d", "t = sqrt(log(2/d)/(2*n))"),
    "a logarithm undone": (
        "a, b: positive",
        "-1 < c < 1, log(a) - log(1 + c) = log(b) - log(1 - c)",
        "c = (a - b)/(a + b)",
    ),
    "rounded samples": ("x, p: positive", "x^p = y", "x = y^(1/p)"),
    "exponents with cases": (
        "k: integer; b: positive",
        "k >= 1",
        "Product(exp(-abs(z[i] - a[i])/b)/exp(-abs(z[i])/b), (i, 1, k)) <= exp(Sum(abs(a[i])/b, (i, 1, k)))",
    ),
    "two distributions": (
        "n: integer",
        "Sum(p[i], (i, 1, n)) = Sum(q[i], (i, 1, n)), Sum(q[i], (i, 1, n)) = 1",
        "Sum(min(p[i], q[i]), (i, 1, n)) = 1 - Sum(abs(p[i] - q[i]), (i, 1, n))/2",
    ),
    "named norms": (
        "n: integer; x[i]: vector",
        "n >= 1",
        "Sum(Sum(norm(x[k] - x[k - 1])^2, (k, 1, t)), (t, 1, n))"
        " <= n*Sum(norm(x[t + 1] - x[t])^2, (t, 0, n - 1))",
    ),
    "squared norm of a mean": (
        "n: integer; f: function(vector); x[i], y: vector",
        "n >= 1, smooth(f, L)",
        "norm(Sum(grad(f, x[i]), (i, 1, n))/n - grad(f, y))^2 <= L^2/n*Sum(norm(x[i] - y)^2, (i, 1, n))",
    ),
    "weights in closed form": (
        "n: integer; f: function(vector); x[i]: vector",
        "n >= 1, convex(f)",
        "f(Sum(2*i/(n*(n + 1))*x[i], (i, 1, n))) <= Sum(2*i/(n*(n + 1))*f(x[i]), (i, 1, n))",
    ),
    "sum of squares": (PAIR, "", "chi2(p, q) >= 0"),
}


@pytest.mark.parametrize("name", CASES)
def test_search_proves_it_and_cites_nothing(name):
    let, given, show = CASES[name]
    result = decide(Claim(name, let=let, given=given, show=show), AMPLE)
    assert (result.verdict, result.rests_on) == ("proved", [])


@pytest.mark.parametrize("lemma", library.LEMMAS, ids=lambda lemma: lemma.name)
def test_the_library_is_proved_or_cited(lemma):
    result = decide(lemma, AMPLE)
    assert result.verdict == ("cited" if lemma.cited else "proved")
    assert result.rests_on == []


def test_an_explanation_gives_the_anchor_and_the_derivative():
    result = decide(Claim("pade", given="x >= 0", show="log(1 + x) >= 2*x/(2 + x)"), AMPLE)
    assert "is 0 at x = 0" in result.explanation[0]
    assert "x^2/((x + 1)*(x + 2)^2)" in result.explanation[1]


def test_a_false_step_is_a_gap_although_the_claim_is_true():
    result = decide(Claim("detour", given="x > 0", show="log(x) <= x", proof="log(x) <= x - 2"), AMPLE)
    assert result.verdict == "gap"
    assert result.steps[-1].verdict == "refuted"


def test_products_among_the_givens_do_not_hide_a_linear_consequence():
    claim = Claim(
        "layers",
        let="J, N, Z, m: integer",
        where={"L": "max(0, ceiling((N - Z*(m - 1))/m))"},
        given="m >= 1, Z >= 2, m*J <= N <= m*J + Z*(m - 1), L <= J <= floor(N/m)",
        show="L <= floor(N/m) + 1",
    )
    (reason,) = decide(claim, AMPLE).explanation
    assert reason.endswith("by polynomial arithmetic")
