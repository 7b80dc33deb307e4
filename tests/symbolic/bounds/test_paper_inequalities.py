"""The paper's inequalities in mpmath, written out apart from the catalogue, at random parameters."""

from fractions import Fraction
from itertools import pairwise
from math import comb, isqrt
from types import SimpleNamespace

import mpmath
import pytest
from hypothesis import strategies as st
from mpmath import ceil, e, exp, floor, fsum, log, log1p, loggamma, mpf, pi, sqrt, tanh

from symbolic import catalog
from symbolic.catalog.generalization import compare
from symbolic.numeric import precise
from symbolic.syntax.tree import Or, Rel, call, conjuncts, lift, rel

NUDGES = st.sampled_from([0, 0, Fraction(1, 10**25), -Fraction(1, 10**25)])
SCALED = st.builds(lambda m, k: Fraction(m, 100) * Fraction(10) ** k, st.integers(1, 999), st.integers(-3, 0))


def sizes(huge):
    return st.integers(1, 12) | st.integers(1, 10**4) | st.integers(4, huge).map(lambda k: 10**k + k)


@st.composite
def settings(draw, huge=30):
    """N, K, and a level that is ordinary, extreme, or on or beside the boundary of a regime."""
    n, k = draw(sizes(huge)), draw(sizes(huge // 3 + 2) | st.integers(1, 40).map(lambda r: r * r))
    root = isqrt(k)
    edges = [1, 2, Fraction(1, n), Fraction(1, root), Fraction(1, n * root), Fraction(2, isqrt(k + 1))]
    level = draw(
        SCALED
        | st.builds(lambda edge, nudge: edge * (1 + Fraction(nudge)), st.sampled_from(edges), NUDGES)
        | st.builds(lambda x, edge: 10 * x * edge, SCALED, st.sampled_from(edges))
        | st.integers(-40, 20).map(lambda power: Fraction(10) ** power)
    )
    return n, k, level


def written_out(n, k, level):
    N, K, g = mpf(n), mpf(k), mpf(level.numerator) / level.denominator
    Z, h, u = K + 1, log(2 * pi * K) / 2, sqrt(N * log(N))
    b = {
        20: K * log(N + 1),
        24: K * log1p(e * g * N),
        25: K / 2 * log1p(e * K * g**2 * N**2),
        26: K * (1 + g * N) - h,
        27: K * log1p(2 * g * N / K) + K * log(e**2 / 2) - h,
        28: K * (1 + K / 2 * g**2 * N**2) - h,
        29: K * log1p(2 * g * N / sqrt(K)) + K * log(e**1.5 / 2) - h,
        30: K * log1p(N / K) + K - h,
        33: Z * log1p(e * g * u) + 2 * Z * g / N,
        34: Z * log1p(2 * u) + 2 * Z * g / N,
        35: Z / 2 * log1p(e * Z * g**2 * u**2) + Z * g**2,
        36: Z * log1p(2 * u) + Z * g**2,
    }
    return SimpleNamespace(N=N, K=K, Z=Z, g=g, h=h, u=u, b=b, x=g * N, y=sqrt(K) * g * N)


def log_types(n, k):
    return loggamma(n + k + 1) - loggamma(n + 1) - loggamma(k + 1)


def simplex(s, t):
    return s.K * log(t + (s.K - 1) / 2) - loggamma(s.K + 1)


def gap(s):
    return s.K * log(s.K / e) + s.h


def whole(x):
    return max(1, floor(x))


def at_alpha(s, cost, x):
    """The first and second lines of (64) or (67), at alpha = 1 + g."""
    scale = exp(cost + 1)
    first = s.K * log(scale * ((1 + s.g) * x / s.K + (s.K - 1) / (2 * s.K))) - s.h
    return first, s.K * log(scale / 2 * (1 + 2 * (1 + s.g) * x / s.K)) - s.h


# Each gives a chain that must not fall, or nothing where its condition fails.
CHAINS = {
    "(15), (17)": lambda s: (s.x * tanh(s.x / 2), min(s.x**2 / 2, s.x), s.x),
    "Remark 3": lambda s: (s.x, s.x**2 / 2) if s.x >= 2 else (s.x**2 / 2, s.x),
    "(21), (48), (99)": lambda s: (log_types(s.N, s.K), s.b[20]),
    "(24) against (20)": lambda s: (s.b[24], s.b[20]) if s.g <= 1 / e else (s.b[20], s.b[24]),
    "(25) against (20)": lambda s: (s.b[25], s.b[20]) if s.g <= 1 / sqrt(e * s.K) else (),
    "(31) and (24), (27)": lambda s: (s.b[24] - s.b[27], gap(s)),
    "(31) and (25), (29)": lambda s: (
        (gap(s) - s.K**2 / (2 * s.y), s.b[25] - s.b[29], gap(s)) if s.y >= 1 else ()
    ),
    "(31) and (20), (30)": lambda s: (s.b[20] - s.b[30], gap(s)),
    "(37) against (32)": lambda s: (s.u, s.N),
    "(40)": lambda s: (
        -log1p(mpmath.expm1(-s.g * tanh(s.g / 2)) / 2),
        -log1p(mpmath.expm1(-(s.g**2) / 2) / 2),
    ),
    "(50), (52)": lambda s: (
        ((floor(s.N / s.K) + 1) / 2, s.N / (2 * s.K) + 0.5, s.N / s.K) if s.K <= s.N else ()
    ),
    "(53) to (55)": lambda s: (s.K * log(e * s.x), s.K * s.x / s.K + s.K * log(s.K)),
    "(55), (56) to (24)": lambda s: (s.K * (log(e * s.x) if s.x >= 1 else s.x), s.b[24]),
    "(53) to (24)": lambda s: (s.K * s.x / ceil(s.x) + s.K * log(ceil(s.x)), s.b[24]),
    "(57) to (59)": lambda s: (s.K * log(sqrt(e) * s.y), s.K * s.y**2 / (2 * s.N**2) + s.K * log(s.N)),
    "(59) to (25)": lambda s: (s.K * log(sqrt(e) * s.y), s.b[25]),
    "(25), repaired": lambda s: (
        (((s.N / whole(s.y) + 1) / 2 * s.K * s.g) ** 2 / 2 + s.K * log(whole(s.y)), s.b[25])
        if s.y <= s.N
        else ()
    ),
    "Remark 6": lambda s: (log(e * s.x), log(sqrt(e) * s.y))[:: 1 if s.K >= 3 else -1],
    "(60), (61)": lambda s: (log_types(s.N - 1, s.K), simplex(s, s.N)),
    "(62) to (26)": lambda s: (s.K * s.x + simplex(s, 1), s.b[26]),
    "(62) to (27)": lambda s: (s.K * s.x / ceil(s.x) + simplex(s, ceil(s.x)), s.b[27]) if s.x > 1 else (),
    "(63)": lambda s: (-loggamma(s.K + 1), -s.h - s.K * log(s.K) + s.K),
    "(64)": lambda s: (s.K / (1 + s.g) + simplex(s, (1 + s.g) * s.x), *at_alpha(s, 1 / (1 + s.g), s.x)),
    "(65) to (28)": lambda s: (s.K * s.y**2 / 2 + simplex(s, 1), s.b[28]),
    "(65) to (29)": lambda s: (
        (s.K * (s.y / ceil(s.y)) ** 2 / 2 + simplex(s, ceil(s.y)), s.b[29]) if s.y > 1 else ()
    ),
    "(67)": lambda s: (
        s.K / (2 * (1 + s.g) ** 2) + simplex(s, (1 + s.g) * s.y),
        *at_alpha(s, 1 / (2 * (1 + s.g) ** 2), s.y),
    ),
    "(68) to (30)": lambda s: (log_types(s.N, s.K), simplex(s, s.N + 1), s.b[30]),
    "(71) to (73)": lambda s: (2 * s.Z * exp(-2 * s.N * (s.u / s.N) ** 2), 2 * s.Z / s.N**2),
    "(75)": lambda s: (
        ((floor(2 * s.u / s.K) + 1) / 2, s.u / s.K + 0.5, 2 * s.u / s.K) if 2 * s.u >= s.K else ()
    ),
    "(80), (88)": lambda s: (2 * s.Z / s.N**2 * (s.x + s.x**2 / 2), 2 * s.Z * s.g / s.N + s.Z * s.g**2),
    "(83), (85) to (33)": lambda s: (
        s.Z * (log(e * s.g * s.u) if s.g * s.u >= 1 else s.g * s.u) + 2 * s.Z * s.g / s.N,
        s.b[33],
    ),
    "(86)": lambda s: (s.Z * log(floor(2 * s.u) + 1), s.b[36] - s.Z * s.g**2),
    "(89) to (35)": lambda s: (
        (s.Z * log(sqrt(e * s.Z) * s.g * s.u) + s.Z * s.g**2, s.b[35]) if s.N > 1 else ()
    ),
    "(97)": lambda s: (loggamma(s.N + s.K + 1) - loggamma(s.N), (s.K + 1) * log(s.N + s.K / 2)),
    "(100)": lambda s: ((s.N - s.g) * (s.N + s.K), (s.N + (s.K - s.g) / 2) ** 2),
}


def rises(chain):
    return all(a <= b + mpf(10) ** -100 * abs(b) + mpf(10) ** -150 for a, b in pairwise(chain))


@pytest.fixture(autouse=True)
def _precise():
    with mpmath.workdps(220):
        yield


def test_every_chain(for_all):
    def check(setting):
        s = written_out(*setting)
        assert [name for name, chain in CHAINS.items() if not rises(chain(s))] == []

    for_all(check, settings(), examples=120)


def test_the_rates_hold_with_the_constant_2(for_all):
    """(2) and (32), from the catalogue: Theorem 3 at the bound on the information, once N is large enough."""
    tried = set()

    def check(setting, kind, beyond):
        _, k, level = setting
        z, private = k + 1, kind == "epsilon"
        root = 1 if private else isqrt(k - 1) + 1
        rates = {
            "theorem-2": (8 * (1 if private else z) / level**2, 33 if private else 35, {"Z": z}),
            "equation-32": (3 * root / level, 24 if private else 25, {"K": k}),
        }
        for key, (least, number, size) in rates.items():
            n = max(3, -(-least.numerator // least.denominator)) + beyond
            found = compare(n, z, **{kind: level}, sharper=False)
            if str(number) in found.bounds:
                tried.add(number)
                rate = catalog.get(f"generalization/{key}").evaluate(N=n, sigma="1/2", gamma=level, **size)
                assert found[number].generalization <= 2 * rate.value

    for_all(check, settings(huge=6), st.sampled_from(["epsilon", "mu"]), st.just(0) | sizes(12), examples=60)
    assert tried == {24, 25, 33, 35}


def test_the_errata_fail():
    s = written_out(100, 1, Fraction(136, 10000))
    assert not rises((min((s.x / t) ** 2 / 2 + log(t) for t in range(1, 101)), s.b[25]))
    assert not rises((s.b[30], s.b[20]))


def test_lemma_2_and_jensen(for_all):
    """(18), (19), (43) to (45) and (78)."""
    weights = st.lists(SCALED | st.just(Fraction(1, 10**30)), min_size=3, max_size=3)

    def check(p, w, phi, components):
        p, w, phi, *qs = (
            [mpf(x.numerator) / x.denominator for x in (v / sum(row) for v in row)]
            for row in (p, w, phi, *components)
        )

        def kl(q):
            return fsum(a * log(a / b) for a, b in zip(p, q, strict=True))

        mixture = [mpmath.fdot(w, column) for column in zip(*qs, strict=True)]
        d = [kl(q) for q in qs]
        soft = -log(mpmath.fdot(w, [exp(-x) for x in d]))
        assert rises((kl(mixture), soft, min(x - log(b) for x, b in zip(d, w, strict=True))))
        assert rises((soft, fsum(f * (x + log(f / b)) for f, x, b in zip(phi, d, w, strict=True))))
        assert rises((soft, mpmath.fdot(w, d), max(d)))

    for_all(check, weights, weights, weights, st.tuples(weights, weights, weights))


def test_hoeffding_for_counts(for_all):
    """(71) for one letter, against the exact binomial tail."""

    def check(n, percent):
        p, u = Fraction(percent, 100), sqrt(n * log(n))
        far = [c for c in range(n + 1) if abs(c - mpf(n * percent) / 100) > u]
        assert sum(comb(n, c) * p**c * (1 - p) ** (n - c) for c in far) <= Fraction(2, n**2)

    for_all(check, st.integers(1, 120), st.integers(1, 99))


def test_remark_4_needs_a_large_sample():
    def entropy(n):
        return n * log(2) - fsum(mpf(comb(n, c)) / 2**n * log(comb(n, c)) for c in range(n + 1))

    bound = catalog.get("generalization/equation-22")
    assert all(entropy(n) <= bound.evaluate(N=n, Z=2).value for n in (1, 10, 300))
    assert bound.evaluate(N=1, Z=100).value < 0


def test_the_catalogue_agrees_with_the_formulas_written_out(for_all):
    def check(setting, kind):
        n, k, level = setting
        if kind == "epsilon":
            regimes = {
                24: level <= 1,
                26: level * n <= 1,
                27: 1 < level * n <= n,
                33: level <= 2,
                34: level > 2,
            }
        else:
            y, z = k * level**2, (k + 1) * level**2
            regimes = {25: y <= 1, 28: y * n * n <= 1, 29: 1 < y * n * n <= n * n, 35: z <= 4, 36: z > 4}
        s, found = written_out(*setting), compare(n, k + 1, **{kind: level}, digits=40, sharper=False)
        assert set(found.bounds) == {"20", "30", *(str(number) for number, on in regimes.items() if on)}
        for key, nats in found.bounds.items():
            assert abs(nats / s.b[int(key)] - 1) < 1e-40
            assert abs(found[key].generalization / sqrt(nats / (2 * n)) - 1) < 1e-40
            if n > 1 and int(key) <= 30:
                assert abs(found[key].pac_bayes / sqrt((nats + log(20 * sqrt(n))) / (2 * n - 2)) - 1) < 1e-40
            else:
                assert found[key].pac_bayes is None

    for_all(check, settings(), st.sampled_from(["epsilon", "mu"]), examples=100)


def test_the_sharper_bounds_never_exceed_the_printed_ones(for_all):
    def check(setting, kind):
        n, k, level = setting
        found = compare(n, k + 1, **{kind: level}, digits=30).bounds
        for key in filter(str.isdigit, found):
            assert found["covering" if int(key) <= 30 else "typical"] <= found[key] * (1 + mpf(10) ** -28), (
                key
            )

    for_all(check, settings(huge=8), st.sampled_from(["epsilon", "mu"]), examples=100)


def nearly(formula):
    """With a hair of slack, since no precision settles a tie between irrational numbers."""
    if not isinstance(formula, Rel):
        return formula.map(nearly) if isinstance(formula, Or) else formula
    slack = lift(Fraction(1, 10**40)) * (1 + call("abs", formula.right))
    if formula.op == "=":
        return rel(call("abs", formula.left - formula.right), "<=", slack)
    return rel(formula.left, "<=", formula.right + slack) if formula.op == "<=" else formula


def test_what_the_catalogues_bounds_expand_into(for_all):
    ids = [
        id for id in catalog.ids() if id.startswith(("generalization/prop", "generalization/optimal-alpha"))
    ]
    claims = {claim for id in ids for claim in catalog.get(id).claims if claim.expect is None}
    # "Stationary" assumes an irrational root; the claims that use it are tested instead.
    statements = {c.statement: c.name for c in claims if not c.statement.goal.free & {"t_0", "alpha_0"}}
    tried = set()

    def check(setting, t):
        n, k, level = setting
        point = {"N": Fraction(n), "K": Fraction(k), "Z": Fraction(k + 1), "t": t * 10, "alpha": t}
        point |= {"eps": level, "mu": level}
        for statement, name in statements.items():
            if all(precise.holds(given, point) for given in statement.givens):
                tried.add(statement)
                assert all(precise.holds(nearly(part), point) for part in conjuncts(statement.goal)), name

    for_all(check, settings(huge=12), SCALED, examples=60)
    assert tried == set(statements)
