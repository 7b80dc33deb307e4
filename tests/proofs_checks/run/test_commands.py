import json
from fractions import Fraction

import pytest

from proofs_checks.cli import verify
from proofs_checks.run.judging import Batch


def test_check_proves(cli):
    ending = cli("check", "log(1 + x) <= x", "--given", "x > -1")
    assert (ending.status, ending.out.splitlines()[0]) == (0, "proved: log(1 + x) <= x")


def test_check_refutes_at_an_exact_point(cli):
    ending = cli("check", "x^2 >= x", "--given", "x > 0", "--json")
    (result,) = ending.results.values()
    assert (ending.status, result["verdict"]) == (1, "refuted")
    assert 0 < Fraction(result["witness"]["x"]) < 1
    assert result["rests_on"] == result["steps"] == []


@pytest.mark.parametrize(
    "arguments",
    [
        ["-x^2 <= 0"],
        ["--given", "-x < 0", "-tanh(x)^2 - x <= 0"],
        ["--", "-x^2 <= 0"],
        ["n^2 + k^2 >= n + k", "--integer", "n, k"],
        ["ε² ≥ ε", "--integer", "ε"],
        ["x*y > 0", "--given", "x > 0", "--given", r"y \ge 1"],
    ],
)
def test_ways_to_type_a_statement(cli, arguments):
    assert list(cli("check", "--json", *arguments).verdicts.values()) == ["proved"]


def test_check_shows_how_latex_was_read(cli):
    ending = cli("check", r"\frac{x^2}{2} \ge 0")
    assert ending.out.startswith("read as: x^2/2 >= 0\nproved")


def test_explain_adds_the_proof(cli):
    arguments = ("check", "log(1 + x) >= x - x^2/2", "--given", "x >= 0")
    assert len(cli(*arguments, "--explain").out) > len(cli(*arguments).out)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "x + <= 1"], "in the statement: column 5"),
        (["check", "lgo(x) <= x"], "unknown function 'lgo'"),
        (["check", "x + 1"], "expected a relation"),
        (["check", "x > 0", "--given", "x >"], "in --given"),
        (["check", "x > 0", "--integer", "2"], "in --integer"),
        (["check", "x > 0", "--gven", "x > 1"], "--gven"),
        (["check", "x > 0", "--timeout", "0"], "positive"),
        (["check", "x > 0", "--timeout", "nan"], "positive"),
        (["check", "__import__('os').mkdir('ran') > 0"], "column"),
        (["verify", "missing.toml"], "missing.toml: no such file"),
        (["verify", "missing.tex"], "missing.tex"),
        (["verify", "generalisation"], "did you mean 'generalization'"),
        (["verify", "generalization/lema-2"], "did you mean 'generalization/lemma-2'"),
        (["verify", "x <= 1"], "lemmata check"),
        (["verify", "."], "holds no claims"),
        (["verify", "--jobs", "0"], "at least 1"),
        (["verify", "--html", "paper.tex"], "that of a source"),
        (["verify", "--html", "."], "is a folder"),
        (["replay", "."], "no certificates"),
        (["replay", "missing"], "no such file"),
    ],
)
def test_bad_input(cli, tmp_path, arguments, cause):
    ending = cli(*arguments)
    assert (ending.status, ending.out) == (2, "")
    assert cause in ending.err
    assert not list(tmp_path.iterdir())


def test_verify_gives_each_claim_its_place(cli, claims):
    ending = cli("verify", claims.name, f"./{claims.name}", "--json")
    found = [(r["id"], r["verdict"], r["file"], r["line"]) for r in json.loads(ending.out)["results"]]
    assert found == [("square", "proved", "claims.toml", 1), ("slip", "refuted", "claims.toml", 7)]
    assert ending.status == 1


def test_the_table_shows_the_evidence(cli, claims):
    out = cli("verify", claims.name).out
    for words in (
        "claims.toml:7: refuted",
        "given x > 0",
        "at x = ",
        "left side",
        "1 proved, 1 refuted\n1 finding",
    ):
        assert words in out


@pytest.mark.parametrize(
    ("statement", "expect", "status"),
    [("x > 0", "refuted", 0), ("x > 0", "proved", 1), ("x = x", "refuted", 1), ("x > 0", "undefined", 1)],
)
def test_expectations(cli, write, statement, expect, status):
    path = write("a.toml", f'[[claim]]\nid = "a"\nstatement = "{statement}"\nexpect = "{expect}"')
    assert cli("verify", path).status == status


def test_show_takes_one_result(cli, claims):
    assert "\nrefuted: x^2 >= x" in cli("show", "claims.toml::slip").out
    ending = cli("show", "claims.toml")
    assert ending.status == 2
    assert "claims.toml::square" in ending.err


def test_show_numbers_the_steps_of_a_written_proof(cli, write):
    source = """
    from symbolic import Claim, have
    mine = Claim("mine", given="x > 1", show="x^3 > x", proof=[have("x^2 > 1"), have("x*x^2 > x")])
    """
    out = cli("show", write("mine.py", source)).out
    assert out.count("proved") == 1
    assert out.index("\n  1. x^2 > 1") < out.index("\n  2. x*x^2 > x")


def test_an_internal_error_has_its_own_status(cli, claims, monkeypatch):
    real = verify.run
    failure = RuntimeError("the kernel and the refuter disagree")
    monkeypatch.setattr(verify, "run", lambda *given: Batch(real(*given).results, failures=[failure]))
    ending = cli("verify", claims, "--json")
    assert (ending.status, len(ending.results)) == (3, 2)
    assert "internal error" in ending.err


def test_users_text_is_not_a_terminal_code(cli, write):
    out = cli("verify", write("a.toml", '[[claim]]\nid = "[red]\\u001b[2J"\nstatement = "1 < 0"')).out
    assert "\x1b" not in out
    assert "[red]\\x1b[2J" in out


def test_help_lists_every_command(cli):
    listed = cli("--help").out.partition("Commands:")[2].split()
    assert {"verify", "check", "show", "latex", "bound", "plot", "distort", "replay"} <= set(listed)
