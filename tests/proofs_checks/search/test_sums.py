"""Sums as papers use them, and the instances of "for all" givens."""

import pytest

from proofs_checks import kernel
from proofs_checks.judge.decide import decide
from proofs_checks.search.prover import find_proof
from proofs_checks.search.recall import members_of, places
from symbolic import Claim, clock, library
from symbolic.syntax.parser import parse_term
from symbolic.syntax.printer import text

AMPLE = 120


def decided(show, given):
    return decide(Claim("c", let="n, m, t, T, j: integer", given=given, show=show), AMPLE)


@pytest.mark.parametrize(
    ("show", "given"),
    [
        ("a[3] <= a[1]/4", ["for all k in 1..10: a[k+1] <= a[k]/2"]),
        ("a[3] <= a[1]/4", ["for all k >= 1: a[k+1] <= a[k]/2"]),
        ("a[n] <= a[1]/2^(n-1)", ["n>=1", "for all k >= 1: a[k+1] <= a[k]/2"]),
        ("a[6] = 8", ["for all k >= 0: a[k+2] = a[k+1]+a[k]", "a[0]=0", "a[1]=1"]),
        ("Sum(r^k,(k,0,n)) <= 1/(1-r)", ["0<r<1", "n>=0"]),
        ("Sum(r^k,(k,0,n)) <= 1/(1-r)", ["0<r<1"]),
        ("Sum(b^i,(i,0,t-1)) = (1-b^t)/(1-b)", ["b!=1", "t>=1"]),
        ("(1-b)*Sum(b^(n-i)*g[i],(i,1,n)) <= G", ["0<b<1", "n>=1", "for all i in 1..n: g[i] <= G", "G>=0"]),
        (
            "Sum(r[t],(t,1,T)) <= Sum((d[t]-d[t+1])/(2*eta)+c,(t,1,T))",
            ["eta>0", "T>=1", "for all t>=1: r[t] <= (d[t]-d[t+1])/(2*eta)+c"],
        ),
        (
            "Sum(r[t],(t,1,T)) <= d[1]/(2*eta)+c*T",
            ["eta>0", "T>=1", "for all t>=1: d[t]>=0", "for all t>=1: r[t] <= (d[t]-d[t+1])/(2*eta)+c"],
        ),
        ("Sum(log(a[k]/a[k-1]),(k,1,n)) = log(a[n]/a[0])", ["n>=1", "for all k>=0: a[k]>0"]),
        ("a[t+2]=rho^2*a[t]+rho*b+b", ["t>=0", "0<rho<1", "b>0", "for all s>=0: a[s+1]=rho*a[s]+b"]),
        (
            "a[T]=rho^T*a[0]+b*Sum(rho^j,(j,0,T-1))",
            ["T>=1", "0<rho<1", "b>0", "for all s>=0: a[s+1]=rho*a[s]+b"],
        ),
        ("a[T] <= rho^T*a[0]+b/(1-rho)", ["T>=1", "0<rho<1", "b>0", "for all s>=0: a[s+1]<=rho*a[s]+b"]),
        ("a[T] <= a[0]", ["T>=0", "for all s>=0: a[s+1]<=a[s]"]),
        ("Sum(a[i],(i,1,n)) = Sum(a[i],(i,1,m))+Sum(a[i],(i,m+1,n))", ["1<=m<=n"]),
        ("Sum(a[i],(i,1,2*n)) = Sum(a[i],(i,1,n))+Sum(a[i+n],(i,1,n))", ["n>=1"]),
        ("Sum(a[i],(i,1,m)) <= Sum(a[i],(i,1,n))", ["1<=m<=n", "for all i in 1..n: a[i]>=0"]),
        ("Sum(a[i+m],(i,1,n)) = Sum(a[i],(i,m+1,m+n))", []),
        ("Sum(a[n-i]*b[i],(i,0,n)) = Sum(a[i]*b[n-i],(i,0,n))", []),
        ("a[j]^2 <= Sum(a[i]^2,(i,1,n))", ["1<=j<=n"]),
        (
            "Sum(Sum(Sum(a[i,j]*b[j,k]*c[k,i],(k,1,n)),(j,1,n)),(i,1,n))"
            " = Sum(Sum(Sum(b[i,j]*c[j,k]*a[k,i],(k,1,n)),(j,1,n)),(i,1,n))",
            [],
        ),
        ("Sum(Sum(a[i,j],(j,1,i)),(i,1,n)) = Sum(Sum(a[i,j],(i,j,n)),(j,1,n))", ["n>=1"]),
        ("Sum(a[i]*b[i],(i,0,n))^2 <= Sum(a[i]^2,(i,0,n))*Sum(b[i]^2,(i,0,n))", ["n>=0"]),
        ("exp(Sum(a[i],(i,1,n))/n) <= Sum(exp(a[i]),(i,1,n))/n", ["n>=1"]),
        ("d[1,m]=d[m,1]", ["1<=m<=n", "for all i in 1..n: for all j in 1..n: d[i,j]=d[j,i]"]),
        ("Product(a[i], (i, 1, n)) <= 2^n", ["n >= 1", "for all i in 1..n: 0 <= a[i] <= 2"]),
    ],
)
def test_these_are_proved_unaided(show, given):
    assert decided(show, given).verdict == "proved"


@pytest.mark.parametrize(
    ("show", "given"),
    [
        ("a[3] <= a[1]/4", ["for all k in 2..5: a[k + 1] <= a[k]/2"]),
        ("Sum(r^k, (k, 0, n)) = (1 - r^(n + 1))/(1 - r)", ["0 < r < 1"]),
        ("Sum(a[i], (i, 1, n)) = Sum(a[i], (i, 1, m)) + Sum(a[i], (i, m + 1, n))", ["m >= 1", "n >= 1"]),
    ],
)
def test_a_rule_does_not_reach_beyond_its_range(show, given):
    assert decided(show, given).verdict == "refuted"


@pytest.mark.parametrize(
    ("pattern", "member", "value"),
    [
        ("a[k + 1]", "a[3]", "2"),
        ("a[2*k]", "a[2*n]", "n"),
        ("a[1, k]", "Sum(a[i, n], (i, 1, 4))", "n"),
        ("a[1, k]", "a[2, n]", None),
        ("a[k, k]", "a[1, 2]", None),
        ("a[k^2]", "a[4]", None),
        ("a[k]", "Sum(a[i], (i, 1, 4))", None),
    ],
)
def test_an_index_is_solved_for(pattern, member, value):
    found = places(parse_term(f"Sum({pattern}, (k, 1, 9))"), members_of(parse_term(member))[0])
    assert [*map(text, found)] == [value] * bool(value)


@pytest.mark.parametrize(
    "name", ["geometric_sum", "sum_triangle", "sum_of_means", "product_at_most", "exp_chord", "exp_markov"]
)
def test_a_lemma_about_sums_is_proved_from_the_facts_alone(name):
    attempt = find_proof(getattr(library, name), clock.now() + AMPLE, {}, matching=False)
    assert kernel.check(attempt.certificate).citations == ()
