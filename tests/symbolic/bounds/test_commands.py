import json

import numpy as np
import pytest

from proofs_checks.cli.app import run
from proofs_checks.report import plots
from symbolic.catalog.generalization import compare

SETTING = ["--n", "5000", "--alphabet", "100"]


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (run(list(arguments)), *capsys.readouterr())


def test_bound_as_json(command):
    status, out, _ = command("bound", *SETTING, "--epsilon", "0.6", "--digits", "25", "--json")
    document = json.loads(out)
    assert (status, document["format"]) == (0, 1)
    assert list(document["bounds"]) == ["20", "24", "27", "30", "33", "covering", "hybrid", "typical"]
    assert document["bounds"]["27"] == "534.1171956303182200502550"
    assert document["best"]["generalization"] == "hybrid"


def test_bound_as_a_table(command):
    _, out, _ = command("bound", *SETTING, "--epsilon", "0.1")
    assert next(line for line in out.splitlines() if line.startswith("(27)")).split()[:5] == [
        "(27)", "364.459", "0.190908", "0.192818", "500",
    ]  # fmt: skip
    assert "by Table I, mutual information" in out
    assert "ignores the order of its samples" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("bound --n 0 --alphabet 3", "at least 1"),
        ("bound --n 5 --alphabet 3 --epsilon 1 --mu 1", "one privacy level"),
        ("bound --n 5 --alphabet 3 --renyi 2 1 --phi k", "one privacy level"),
        ("bound --n 5 --alphabet 3 --renyi 0.5 1", "at least 1"),
        ("bound --n 5 --alphabet 3 --digits 0", "digits"),
        ("plot figure-3", "figure-1"),
        ("plot figure-1 --n 3", "draw a sweep"),
        ("plot figure-1 -o out.txt", ".png"),
        ("plot sweep --n 5 --alphabet 3", "one setting as a range"),
        ("plot sweep --n 9:2 --alphabet 3", "LOW < HIGH"),
        ("plot sweep --n 2:9 --alphabet 1", "at least 2"),
        ("plot sweep --n 1 --alphabet 2:9 --of pac-bayes", "no bound"),
        ("plot map --n 1 --alphabet 2:9 --mu 1:2 --of pac-bayes", "no bound"),
        ("plot map --n 2:9 --alphabet 3", "two settings"),
        ("latex missing.py", "missing.py"),
        ("latex generalization/noisy-sdg", "did you mean generalization/noisy-sgd"),
    ],
)
def test_bad_input(command, arguments, cause, tmp_path):
    status, out, err = command(*arguments.split())
    assert (status, out, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in err


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        ("figure-1 --no-sharper -o out.png", b"\x89PNG"),
        ("figure-2 --points 4 -o out.pdf", b"%PDF"),
        ("sweep --n 2:900 --alphabet 3 --renyi 32 0.01 --points 5 --of nats --linear -o out.svg", b"<?xml"),
        ("map --n 10:1e8 --alphabet 100 --epsilon 1e-4:10 --points 30 -o out.png", b"\x89PNG"),
    ],
)
def test_plots_are_written(command, arguments, start, tmp_path):
    assert command("plot", *arguments.split())[0] == 0
    assert (tmp_path / arguments.split()[-1]).read_bytes().startswith(start)


def test_a_curve_shows_the_bounds_values():
    figure = plots.paper_figure(1, {"sigma": "1/2"}, plots.Style(sharper=False, points=5))
    ns, errors = next(line for line in figure.axes[0].lines if line.get_label() == "(27)").get_data()
    assert list(ns) == [1, 10, 100, 1000, 10_000]
    assert np.isnan(errors[:2]).all()
    assert errors[3] == pytest.approx(float(compare(1000, 100, epsilon=0.1)[27].generalization))


def test_latex_of_a_bound_and_of_a_file(command, tmp_path):
    status, out, _ = command("latex", "generalization/equation-27")
    assert status == 0
    assert r"\tag*{(27)}" in out
    claims = '[[claim]]\nid = "a_b"\nstatement = "log(1 + x) <= x"\ngiven = ["x > -1"]\n'
    (tmp_path / "c.toml").write_text(claims)
    assert r"\log(1 + x) \le x" in command("latex", "c.toml")[1]
    assert command("latex", "c.toml", "-o", "c.toml")[0] == 2
    assert (tmp_path / "c.toml").read_text() == claims


def test_a_users_own_bound_is_plotted(lemmata, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from symbolic import Bound\n"
        'risk = Bound("risk", on="R", given="a > 0", objective="a/t + t", over="t: real, t >= 1")\n'
    )
    done = lemmata("plot", "mine.py", "--at", "a=0.1:10")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "bound.png").read_bytes().startswith(b"\x89PNG")
