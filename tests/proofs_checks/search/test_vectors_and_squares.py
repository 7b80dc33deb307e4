"""A sample of the claims on vectors, functions, means and polynomials, and their certificates."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from proofs_checks import kernel
from proofs_checks.judge.decide import decide
from proofs_checks.kernel.steps import Use
from symbolic import Claim

CLAIMS = Path(__file__).parents[2] / "data" / "claims"
ENTRIES = {
    entry["id"]: entry
    for name in ("vectors", "vectors-more", "olympiad", "methods")
    for entry in tomllib.loads((CLAIMS / f"{name}.toml").read_text(encoding="utf-8"))["claim"]
}
SAMPLE = """
cauchy-schwarz reverse-triangle relaxed-triangle square-of-sum two-below-one mean-of-bounded bounded-product
definite max-triangle polyak-lojasiewicz step-is-nonexpansive two-steps-tight contraction average-iterate
online-regret equal-gradients similarly-ordered trace-is-cyclic weighted-cauchy-schwarz sum-is-psd
one-step-too-tight max-above-two jensen-reversed product-is-psd
chen-P15 chen-P21 moint-P6 moint-P11 567-P22 567-P90
gradient-shrinks frobenius-bound trace-cauchy-schwarz step-too-long deviations-add mgf-by-two-moments
expected-maximum bennett harmonic-is-bounded tangent-at-a-root weights-from-radicands means-are-close
congruence-is-psd symmetric-square mediant tangent-at-every-scale tangent-of-a-pair odd-degrees fitted-weights
one-cube-root
mean-of-a-reciprocal two-sided-chernoff cantelli-in-deviations markov-from-above radicands-under-a-constraint
half-exponent centring conditioning-lowers-variance maximum-below-sum
"""


def claim_of(name, old="", new=""):
    entry = ENTRIES[name]
    fields = {key: entry[key] for key in ("let", "given", "where") if key in entry}
    return Claim(name, show=entry["statement"].replace(old, new), **fields)


@pytest.mark.parametrize("name", SAMPLE.split())
def test_it_gets_its_verdict(name):
    assert decide(claim_of(name), 120).verdict == ENTRIES[name].get("expect", "proved")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("polyak-lojasiewicz", "2*mu", "3*mu"),
        ("triangle", "+ norm(y)", "+ norm(y)/2"),
        ("567-P90", "21/2", "10"),
    ],
)
def test_a_mutated_certificate_is_refused(name, old, new):
    lemma = decide(claim_of(name), 120).certificate
    kernel.check(replace(lemma))
    last = max(place for place, step in enumerate(lemma.steps) if isinstance(step, Use))
    for forged in (
        replace(lemma, statement=claim_of(name, old, new).statement),
        replace(lemma, steps=lemma.steps[:last] + lemma.steps[last + 1 :]),
    ):
        with pytest.raises(kernel.Rejected):
            kernel.check(forged)


def test_stored_certificates_replay(lemmata, tmp_path):
    tables = (CLAIMS / "vectors.toml").read_text(encoding="utf-8").split("[[claim]]")
    kept = [table for table in tables if '"polyak-lojasiewicz"' in table or '"cauchy-schwarz"' in table]
    (tmp_path / "c.toml").write_text("[[claim]]".join(["", *kept]))
    assert (
        lemmata(
            "verify", "c.toml", "--strict", "--timeout", "120", "--jobs", "1", "--certificates", "proofs"
        ).returncode
        == 0
    )
    assert lemmata("replay", "proofs").returncode == 0


def test_an_explanation_speaks_of_vectors():
    explanation = "\n".join(decide(claim_of("polyak-lojasiewicz"), 120).explanation)
    assert "norm(grad(f, x))^2" in explanation
    assert "dimension" not in explanation
