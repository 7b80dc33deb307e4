"""No random claim is both proved and refuted. LEMMATA_PROFILE=long draws ten times as many.

Search with the kernel, and the refuter, each get the claim without the other's answer.
"""

import os
from collections import Counter

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from proofs_checks import kernel
from proofs_checks.refute import attack
from proofs_checks.search.prover import find_proof
from symbolic import Claim, clock

EXAMPLES = 300 * {"quick": 1, "long": 10}[os.environ.get("LEMMATA_PROFILE", "quick")]
SEARCH_SECONDS, ATTACK_SECONDS = 0.15, 0.15

LEAVES = "x y n x y n 0 1 2 1/2 -1 pi x+1 n+1 -x x*y x^2 f[n] f[1]"
SHAPES = (
    "{0} + {1}; {0} - {1}; {0}*{1}; {0}/{1}; {0}^2; {0}^3; {0}^-1; {0}^(1/3); {0}^n; {0}^{1}; sqrt({0}); "
    "log({0}); exp({0}); abs({0}); min({0}, {1}); max({0}, {1}); floor({0}); ceil({0}); sin({0}); "
    "tanh({0}); atan({0}); xlogx({0}); {0}!; binomial({0}, n); Sum({0}, (n, 1, n)); Sum({0}*i, (i, 0, n))"
)
# Each holds on some domain, which the givens may or may not keep to.
LAWS = """
{0}/{0} = 1; {0}*{1}/{1} = {0}; {0} - {0} = 0; 0*{0} = 0; {0}^0 = 1; sqrt({0})^2 = {0}; sqrt({0}^2) = {0}
sqrt({0}^2) = abs({0}); sqrt({0}*{1}) = sqrt({0})*sqrt({1}); ({0}^{1})^2 = {0}^(2*{1})
({0}^2)^{1} = {0}^(2*{1})
log({0}*{1}) = log({0}) + log({1}); log({0}^2) = 2*log({0}); exp(log({0})) = {0}; log(exp({0})) = {0}
exp({0} + {1}) = exp({0})*exp({1}); {0}^(n + 1) = {0}*{0}^n; ({0} + 1)! = ({0} + 1)*{0}!; tan(atan({0})) = {0}
atan(tan({0})) = {0}; asin(sin({0})) = {0}; floor({0} + {1}) = floor({0}) + {1}; sin({0})^2 + cos({0})^2 = 1
{0}^2 + {1}^2 >= 2*{0}*{1}; {0}^2 >= {0}; {0}^2 >= 0; {0} + 1/{0} >= 2; exp({0}) >= 1 + {0}
log({0}) <= {0} - 1
log(1 + {0}) >= {0}/(1 + {0}); tanh({0}) <= {0}; sin({0}) <= {0}; abs({0} + {1}) <= abs({0}) + abs({1})
sqrt({0}*{1}) <= ({0} + {1})/2; floor({0}) <= {0}; min({0}, {1}) <= max({0}, {1}); (1 + {0})^n >= 1 + n*{0}
2^n >= n + 1; n! >= n; xlogx({0}) >= {0} - 1; 1/({0} + 1) <= 1/{0}; cosh({0}) >= 1; erf({0}) <= 2*{0}
Sum({0}, (i, 1, n)) = n*{0}; Sum(i, (i, 1, n)) = n*(n + 1)/2; Sum(f[i]^2, (i, 1, n)) >= 0
Sum(f[i], (i, 1, n)) >= f[1]; Sum(f[i], (i, 1, n + 1)) = Sum(f[i], (i, 1, n)) + f[n + 1]
Sum({0}*f[i], (i, 1, n)) = {0}*Sum(f[i], (i, 1, n)); Sum(1/(i*(i + 1)), (i, 1, n)) = n/(n + 1)
Sum(x^i, (i, 0, n))*(1 - x) = 1 - x^(n + 1); Product({0}, (i, 1, n)) = {0}^n; Product(f[i], (i, 1, n)) >= 0
log(Product(f[i], (i, 1, n))) = Sum(log(f[i]), (i, 1, n)); binomial(n, 1) = n; binomial(n, n) = 1
{0} <= {1}; {0} >= 0; {0} <= abs({0}); {0} = {0}
"""
# The first is no given at all.
DOMAINS = (
    ["", "x > 0", "x > 0", "x >= 0", "x >= 1", "0 < x < 1", "x != 0", "x > -1", "x < 0", "x = 0"],
    ["", "y > 0", "y > 0", "y >= 0", "y >= x", "y < 0", "x + y = 1"],
    ["", "n >= 1", "n >= 1", "n >= 0", "n >= 2", "n >= -1", "n <= 0"],
    ["", "for all i in 1..n: f[i] > 0", "for all i in 1..n: f[i] >= 0"],
)
SLIPS = {
    " = ": [" = 1e-9 + ", " != "],
    " >= ": [" > ", " >= 1e-9 + ", " <= "],
    " <= ": [" < ", " + 1e-9 <= "],
}


def filled(templates, parts):
    return st.builds(
        lambda form, u, v: form.format(f"({u})", f"({v})"), st.sampled_from(templates), parts, parts
    )


leaves = st.sampled_from(LEAVES.split())
shallow = st.one_of(leaves, filled(SHAPES.split("; "), leaves))
terms = st.one_of(leaves, shallow, filled(SHAPES.split("; "), shallow))


@st.composite
def claims(draw):
    show = draw(filled(LAWS.strip().replace("\n", "; ").split("; "), terms))
    relation = next(sign for sign in SLIPS if sign in show)
    show = show.replace(relation, draw(st.sampled_from([relation] * 6 + SLIPS[relation])))
    return show, [given for domain in DOMAINS if (given := draw(st.sampled_from(domain)))]


def is_proved(claim):
    certificate = find_proof(claim, clock.now() + SEARCH_SECONDS, {}).certificate
    return certificate is not None and kernel.check(certificate).statement == claim.statement


def test_nothing_is_both_proved_and_refuted():
    verdicts = Counter()

    @seed(1)
    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(claims())
    def judge(drawn):
        claim = Claim("random", let="n: integer", show=drawn[0], given=drawn[1])
        proved, found = is_proved(claim), attack(claim.statement, ATTACK_SECONDS, thorough=False)
        assert not (proved and found.verdict), f"proved, and {found.verdict} at {found.witness}"
        verdicts["proved" if proved and found.points else found.verdict] += 1

    judge()
    print(dict(verdicts))
    for verdict in ("proved", "refuted", "undefined"):
        assert verdicts[verdict] >= EXAMPLES / 15, verdicts
