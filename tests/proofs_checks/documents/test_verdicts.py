"""Slips are found at their lines, true steps are proved, and nothing else is accused."""

import json
import pickle
from pathlib import Path

import pytest

from proofs_checks.documents import judge, read_steps

DATA = Path(__file__).parents[2] / "data" / "latex"
EXPECTED = json.loads((DATA / "docs" / "expected.json").read_text())
GIVEN = r"""% lemmata: given n \ge 1, 0 < \eta \le 1, a_i > 0, 0 \le Z \le 1
% lemmata: integer n
\def\E{\mathbb{E}}
"""


@pytest.mark.parametrize("name", EXPECTED)
def test_the_sample_documents(name):
    results = [judge(pickle.loads(pickle.dumps(step)), 20) for step in read_steps(DATA / "docs" / name)]
    verdicts = {f"{Path(result.file).name}:{result.line}": result.verdict for result in results}
    wanted = dict.fromkeys(EXPECTED[name]["slips"], "refuted") | dict.fromkeys(
        EXPECTED[name]["true"], "proved"
    )
    assert {place: verdict for place, verdict in verdicts.items() if verdict != "skipped"} == wanted


@pytest.mark.parametrize("name", ["generalization.tex", "learn-to-distort.tex"])
def test_most_displays_of_the_two_papers_are_read(name):
    steps = read_steps(DATA / name)
    assert sum(not step.skipped for step in steps) > 0.8 * len(steps) > 100


def test_the_command_names_the_line_of_a_slip(lemmata):
    done = lemmata("verify", DATA / "docs" / "acceleration.tex", "--jobs", "1")
    assert done.returncode == 1
    assert "acceleration.tex:11:4: refuted" in done.stdout


def test_a_comment_holds_to_the_end_of_its_environment(results_of):
    source = r"""\begin{proof}
        % lemmata: given x > 0
        \[ x \le 2x \] and \[ 2x \le x \]
        \end{proof}
        \[ x \le 2x \]"""
    assert [result.verdict for result in results_of(source)] == ["proved", "refuted", "unknown"]


@pytest.mark.parametrize(
    ("comments", "formula", "verdict"),
    [
        (r"given \epsilon > 0; let \rho = \epsilon^2 / 2", r"\sqrt{2\rho} = \epsilon", "proved"),
        (r"given \epsilon > 0; let \rho = \epsilon^2 / 2", r"\rho = \epsilon^2", "refuted"),
        (r"given \rho \le 2; let \rho = \epsilon^2 / 2", r"\epsilon \le 2", "proved"),
        ("let a = 2; let b = a + 1", "ab = 6", "proved"),
        ("integer n", r"n^2 \ge n", "proved"),
        (r"given n \in \mathbb{N}", r"n^2 \ge n", "proved"),
        ("given n > 0", r"n^2 \ge n", "refuted"),
        ("given x > 0; log base 2", r"\log(2x) = 1 + \log x", "proved"),
        ("given x > 0; log base 2", r"\ln(2x) = 1 + \ln x", "refuted"),
        ("given F > 0, x > 0", "F(x + 1) = Fx + F", "proved"),
        ("given x > 0; function F", "F(x + 1) = Fx + F", "unknown"),
        ("given x > 0, y > 0", "F(x + y) = F(x) + F(y)", "unknown"),
        ("given x > 0; skip", r"2x \le x", "skipped"),
        (r"given x \ge 0", "x/x = 1", "undefined"),
        ("given x > 0", "y/y = 2", "unknown"),
        ("given x > 1, x < 0", r"x \le 0", "vacuous"),
        (r"given n \ge 1", r"n! \ge n", "proved"),
    ],
)
def test_what_a_comment_does(results_of, comments, formula, verdict):
    source = "".join(f"% lemmata: {comment}\n" for comment in comments.split("; "))
    assert [result.verdict for result in results_of(source + rf"\[ {formula} \]")] == [verdict]


def test_skip_applies_to_the_next_display_only(steps_of):
    assert [bool(step.skipped) for step in steps_of("% lemmata: skip\n$$a < b$$ and $$a < b$$")] == [
        True,
        False,
    ]


def test_an_undeclared_variable_keeps_a_failure_from_being_a_finding(results_of):
    (result,) = results_of("% lemmata: given x > 0\n\\[ x + \\zeta \\ge x \\]")
    assert result.verdict == "unknown"
    assert result.witness["zeta"].startswith("-")
    assert "% lemmata: given zeta" in result.reason


def test_without_comments_a_proof_lists_only_the_signs_that_it_needs(results_of):
    root, square, numbers = results_of(
        r"\[ \sqrt{x}^2 = x \] and \[ 2xy \le x^2 + y^2 \] and \[ 2 + 2 = 5 \]"
    )
    assert (root.verdict, square.verdict, numbers.verdict) == ("proved", "proved", "refuted")
    assert (len(root.assumes), square.assumes) == (1, [])


@pytest.mark.parametrize(
    "formula",
    [
        r"\eta\|x\| \le \lVert x \rVert",
        r"\Pr(X > t)^2 \le \Pr(X>t)",
        r"\eta D(P \| Q) \le D(P \,\|\, Q) + I(X;Y)",
        r"x^\top y + x^\top y = 2 x^\top y",
        r"\max_i b_i + \max_i b_i = 2\max_i b_i",
        r"\mathbf{x} - \eta(\mathbf{x} - \mathbf{y}) = (1-\eta)\mathbf{x} + \eta \mathbf{y}",
        r"\sum_{i=1}^n (2f(x_i) + \eta) = n\eta + 2\sum_{j=1}^n f(x_j)",
        r"\sum_{t=1}^n \eta \|g_t\|^2 \le \sum_{t=1}^n \|g_t\|^2",
        r"\sum_{t=1}^n (f(x_t) - f(x_{t+1})) = f(x_1) - f(x_{n+1})",
        r"\sum_{i=1}^n \log(1 + a_i) \le \sum_{i=1}^n a_i",
        r"\sum_i \sum_j b_{ij} = \sum_j \sum_i b_{ij}",
        r"\frac{1}{|\mathcal{V}|} \sum_{v \in \mathcal{V}} \eta = \eta",
        r"\E[aX + b] = a\E[X] + b",
        r"\E[Z^2] \le \E Z",
        r"\E[(X - \E[X])^2] = \E[X^2] - (\E[X])^2",
        r"\E\Big[\sum_{i=1}^n X_i\Big] = \sum_{i=1}^n \E[X_i]",
    ],
)
def test_a_true_step_with_opaque_terms_is_proved(results_of, formula):
    assert [result.verdict for result in results_of(GIVEN + rf"\[ {formula} \]")] == ["proved"]


@pytest.mark.parametrize(
    "formula",
    [
        r"\|x\| \le \eta\|x\|",
        r"\langle x, y \rangle \ge 0",
        r"\mathbb{I}(X;Y) \le 1",
        r"x^T y = y x^T",
        r"\frac{d}{dx} x^2 = \frac{x^2}{x}",
        r"\sum_{i=1}^n f(x_i) = n f(x_i)",
        r"\sum_{i=1}^n \sum_{j \ne i} b_j = n \sum_{j \ne i} b_j",
        r"\sum_{x \in \mathcal{X}} x \ge 0",
        r"\sum_{x \in A} f(x) \le \sum_{x \in B} f(x)",
        r"\E[XY] = \E[X]\E[Y]",
        r"\E[XY] = X\E[Y]",
        r"\E[x^2] = x^2",
        r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}",
        r"a \le b + O(1)",
        r"\E_P[X] = \E_Q[X]",
        r"\E[X \mid Y] = \E[X]",
        r"\E[Y \E[X \mid Y]] = \E[Y] \E[X \mid Y]",
        r"\E_{x \sim P}[xy] = x \E_{x \sim P}[y]",
    ],
)
def test_a_false_step_with_opaque_terms_is_neither_proved_nor_accused(results_of, formula):
    (result,) = results_of(GIVEN + rf"\[ {formula} \]")
    assert result.verdict == "unknown"


def test_a_declared_family_can_be_refuted(results_of):
    (result,) = results_of(GIVEN + r"\[ \sum_{i=1}^n a_i \le \sum_{i=1}^n a_i^2 \]")
    assert result.verdict == "refuted"


def test_a_proof_says_what_it_took_as_not_random(results_of):
    (result,) = results_of(GIVEN + r"\[ \E[\eta X] = \eta \E[X] \]")
    assert result.verdict == "proved"
    assert r"taking eta as not random" in result.note


@pytest.mark.parametrize("space", ["\\ ", r"\;", "~"])
def test_a_space_that_may_part_two_formulas_accuses_neither(results_of, space):
    results = results_of(GIVEN + rf"\[ \eta \le 1 {space} \eta^2 \le \eta \]")
    assert [result.verdict for result in results] == ["unknown", "proved"]
    assert "parts two formulas" in results[0].reason


@pytest.mark.parametrize("end", ["as follows:", "as below."])
def test_a_definition_may_be_announced(steps_of, end):
    steps = steps_of(rf"Suppose $w > 0$. We define $v$ and $w$ {end} \[ w = a + b. \]")
    assert steps[-1].role == "definition"


def test_a_thin_space_is_a_product(results_of):
    results = results_of(GIVEN + r"\[ \eta \le 1 \, \eta^2 \le \eta \]")
    assert [result.verdict for result in results] == ["refuted", "proved"]


def test_no_comment_is_forgotten_however_many_follow(results_of):
    others = "".join(f"% lemmata: given c_{{{k}}} > 0\n" for k in range(1, 70))
    (result,) = results_of(
        f"% lemmata: given n \\ge 1\n% lemmata: integer n\n{others}" + r"\[ c_1 \le n c_1 \]"
    )
    assert result.verdict == "proved"
