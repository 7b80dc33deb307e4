"""Names, labels and operators that look like products and powers."""

import tomllib
from pathlib import Path

import pytest

from proofs_checks.documents import judge

NOTATIONS = tomllib.loads((Path(__file__).parents[2] / "data" / "latex" / "notations.toml").read_text())


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in NOTATIONS for name in NOTATIONS[kind]])
def test_a_step_is_read_and_proved_only_as_it_is_meant(steps_of, kind, name):
    step = steps_of(NOTATIONS[kind][name])[-1]
    assert step.role == "claim"
    assert not step.skipped
    result = judge(step, 20 if kind == "proved" else 2)
    assert (result.verdict == "proved") == (kind == "proved"), step.statement


@pytest.mark.parametrize(
    "step",
    [
        r"e^{2 \mathbb{E}_p[\log \sqrt{q(X)/p(X)}]} = e^{\mathbb{E}_p[\log (q(X)/p(X))]}",
        r"\int_y \log(u(x) \frac{d\mu}{d\nu}(y)) \, d\mu(x)"
        r" = \int_y \log u(x) \, d\mu(x) + \int_y \log(\frac{d\mu}{d\nu}(y)) \, d\mu(x)",
    ],
)
def test_a_measure_keeps_its_name_in_what_is_assumed(results_of, step):
    [result] = results_of(rf"Let $p(1) > 0$ and $\mu(x) > 0$. Then \[ {step}. \]")
    assert result.verdict == "proved"
    assert result.assumes
    assert not [said for said in result.assumes if "_1" in said.replace("y_1", "")]


def test_an_unknown_operator_shows_how_far_it_reaches(steps_of):
    [step] = steps_of(r"\[ \frac{d}{dt} (u - v) = \nabla_w (a + b). \]")
    assert "(u - v)" in step.statement
    assert "(a + b)" in step.statement


def test_a_sample_of_size_t_is_no_transpose(steps_of):
    [step] = steps_of(r"Let $\nu \in \mathbb{R}^d$. Then \[ \mathbb{E}_{S \sim \nu^T}[f(S)] \le 1. \]")
    assert "transpose" not in step.statement


def test_a_sum_beside_an_unknown_product_keeps_its_brackets(steps_of):
    [step] = steps_of(r"Hence \[ (u + v) \otimes w = z. \]")
    assert "(u + v)" in step.statement
