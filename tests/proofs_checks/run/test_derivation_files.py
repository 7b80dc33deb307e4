import pytest

DERIVATION = """
from symbolic import Claim, Group, Paper, facts
from neighbour import outside

print("a word from the script")
tangent = facts.log_tangent
base = Claim("Base", given="x > 0", show="x + 1/x >= 2")
built = Claim("Built", show="exp(x) + 1 >= x", proof=outside)
slip = Claim("Slip", show="x^2 > 0")
both = Group("Both", [base, built])
mixed = Group("Mixed", [base, slip], expect="refuted", note="an erratum")
paper = Paper("mine", "My paper", {"base": base, "both": both, "mixed": mixed, "outside": outside})
listed = again = [base, Claim("alone", show="1 < 2")]
"""
NEIGHBOUR = """
from symbolic import Claim
outside = Claim("Outside", show="exp(x) >= x", cited="A book")
"""


@pytest.fixture
def derivation(write):
    write("work/neighbour.py", NEIGHBOUR)
    return write("work/mine.py", DERIVATION)


def test_each_definition_is_one_result(cli, derivation):
    ending = cli("verify", derivation, "--json")
    assert ending.verdicts == {
        "mine/base": "proved",
        "mine/both": "proved",
        "mine/mixed": "refuted",
        "mine/outside": "cited",
        "alone": "proved",
    }
    both, mixed = ending.results["mine/both"], ending.results["mine/mixed"]
    assert [step["id"] for step in both["steps"]] == ["mine/base", "Built"]
    assert both["rests_on"] == ["mine/outside"]
    assert (mixed["witness"], mixed["note"], ending.status) == ({"x": "0"}, "an erratum", 0)
    assert sorted(path.name for path in derivation.parent.iterdir()) == ["mine.py", "neighbour.py"]


def test_a_folder_runs_only_derivations(cli, write, claims, derivation, tmp_path):
    write("setup.py", "open('ran', 'w')")
    write("pyproject.toml", "[project]")
    write(".hidden/more.toml", "[[claim]]")
    ids = list(cli("verify", ".", "--json").verdicts)
    assert ids == ["square", "slip", "mine/base", "mine/both", "mine/mixed", "mine/outside", "alone"]
    assert not (tmp_path / "ran").exists()


def test_a_folder_reads_an_included_file_only_in_its_context(cli, write):
    write("a.tex", r"\[ x^3 \ge 0 \]")
    write(
        "z.tex",
        "\\documentclass{article}\n% lemmata: given x > 0\n\\begin{document}\\input{a}\\end{document}",
    )
    assert list(cli("verify", ".", "--json").verdicts.values()) == ["proved"]


def test_a_module_of_a_package_may_import_relatively(cli, write):
    write("package/__init__.py", "")
    write("package/neighbour.py", NEIGHBOUR)
    assert cli("verify", write("package/main.py", "from .neighbour import outside"), "--json").verdicts == {
        "Outside": "cited"
    }


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a = Claim('a', show='x <')", "bad.py:2: column 4"),
        ("a = (", "bad.py:2: '(' was never closed"),
        ("1/0", "bad.py:2: ZeroDivisionError"),
        ("raise SystemExit(0)", "bad.py:2: SystemExit"),
        ("a, b = Claim('a', show='1 < 2'), Claim('a', show='1 < 3')", "duplicate id 'a'"),
        ("a = Claim('a', show='x <= x', proof='x +* 1 > 0')", "bad.py:2: in a: "),
        ("", "it gives no Claim"),
    ],
)
def test_a_faulty_derivation_is_bad_input(cli, write, line, message):
    ending = cli("verify", write("bad.py", f"from symbolic import Claim\n{line}"))
    assert ending.status == 2
    assert message in ending.err


def test_a_circular_use_proves_nothing(cli, write):
    source = """
    from symbolic import Claim
    a = Claim("a", show="x > 0")
    b = Claim("b", show="x > 0", proof=a)
    a.hints = (b.at(),)
    """
    ending = cli("verify", write("circle.py", source))
    assert ending.status in (1, 2)
    assert "proved" not in ending.out
