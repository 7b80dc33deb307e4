import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from proofs_checks.inputs import papers
from symbolic import (
    Bound,
    Claim,
    Group,
    Paper,
    ReadError,
    Regime,
    calc,
    cases,
    catalog,
    have,
    induct,
    smaller,
)
from symbolic.papers import Chapter, PaperOutline, Passage
from symbolic.typeset import latex
from symbolic.typeset.lines import lines, width

LONG = " + ".join(f"log(1 + x_{i}^2/{i})*y" for i in range(1, 14))
NASTY = r"50% & \input{x} _a #1 $ ε 日本 } [x]"
PAIR = Claim("(100)", show="(t+a)*(t+b) <= (t + (a+b)/2)^2")
CHAIN = Claim(
    "Claim 3",
    let="t, M: integer",
    given="t >= 1, M >= 0",
    show={"(97)": "(t+M)!/(t-1)! <= (t + M/2)^(M+1)"},
    proof=induct("M", cases("M = 0", "M = 1", otherwise=calc(
        "(t+M)!/(t-1)!",
        ("<= t*(t+M) * (t + M/2)^(M-1)", smaller(t="t+1", M="M-2")),
        ("<= (t + M/2)^(M+1)", PAIR.at(a="0", b="M")),
    ))),
)  # fmt: skip


@pytest.fixture
def compiled(tmp_path):
    """Compiles a document, and fails if a display runs into the margin. Returns its number of pages."""
    if shutil.which("pdflatex") is None:
        pytest.skip("pdflatex is not installed")

    def run(source):
        (tmp_path / "out.tex").write_text(source, encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "out.tex"]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=300
        )
        assert done.returncode == 0, done.stdout[-1500:]
        assert [w for w in re.findall(r"Overfull \\hbox \(([\d.]+)pt", done.stdout) if float(w) > 15] == []
        return int(re.search(r"\((\d+) pages?", done.stdout)[1])

    return run


def test_a_bound_keeps_the_authors_order_and_notation():
    written = catalog.get("generalization/proposition-3-dp").latex()
    assert r"\begin{cases}" in written
    assert r"(|\mathcal{Z}|-1) (1 + \epsilon N)" in written
    assert r"\frac{|\mathcal{Z}|-2}{2}" in written
    assert not re.search(r"\bK\b", written)


def test_a_chain_is_aligned_with_its_reasons_after_what_it_uses():
    written = CHAIN.latex()
    assert re.search(r"&\\le [^&]*&&\\text\{by \(100\) at \$a := 0\$", written.replace(r"\quad {}", ""))
    assert "induction hypothesis" in written
    assert written.index(r"\paragraph{(100)") < written.index(r"\paragraph{Claim 3")
    assert "Proof" not in latex(CHAIN, proofs=False)


def test_a_false_claim_is_marked():
    assert r"\textbf{refuted}" in Claim("slip", show="x > 0", expect="refuted").latex()


def test_a_hint_that_cannot_be_read_names_its_claim():
    with pytest.raises(ReadError, match="in the proof of broken"):
        Claim("broken", show="x = x", proof="x >").latex()


def test_breaking_loses_nothing():
    source = " + ".join(rf"\log\left(\frac{{a_{{{i}}}}}{{b}} - c\right)" for i in range(20))
    pieces = lines(rf"\left({source}\right)", 200)
    assert max(map(width, pieces)) <= 200
    assert " ".join(pieces) == rf"\biggl({source}\biggr)"


def test_users_files_compile(compiled):
    deep = "x > 0"
    for _ in range(7):
        deep = cases(("x > 1", deep), otherwise=have("x <= 1", PAIR, label=NASTY))
    wide = Claim(
        NASTY,
        show={NASTY: f"sqrt({LONG})/(1 + e^({LONG})) <= " + "*".join(f"(x + {i})" for i in range(30))},
        given=f"{LONG} > 0",
        note=NASTY,
        counterexample={"x_1": NASTY},
        proof=[calc(LONG, (f"<= 2*({LONG})", have("x > 0", PAIR))), deep],
    )
    regimes = [Regime(f"{LONG} > 0", gives=LONG, label="a_1", note=NASTY, proof=PAIR), Regime(gives="0")]
    bound = Bound(NASTY, on="y", regimes=regimes, cited=NASTY)
    group = Group(NASTY, [CHAIN, wide, Claim(NASTY, cited=NASTY, prose=NASTY)], note=NASTY)
    written = Paper("a_b", NASTY, {"#1": group, "b": bound}).latex(standalone=True)
    assert r"\input{x}" not in written
    compiled(written)


def test_the_catalogue_compiles(compiled):
    compiled(latex(*map(catalog.get, catalog.ids()), standalone=True))


@pytest.mark.parametrize("name", papers.BUNDLED)
def test_a_bundled_paper_is_a_short_note_with_each_result_once(name, compiled):
    paper = papers.load(name)
    note = paper.latex(standalone=True)
    assert [note.count(f"{{{name}/{key}}}") for key in paper.results] == [1] * len(paper.results)
    assert not re.search(r"is admissible in|:=|sqrt\(|U\+[0-9A-F]{4}|textasciigrave|\\\{[a-z-]{4}", note)
    assert compiled(note) <= 25


@pytest.mark.parametrize("name", papers.BUNDLED)
def test_a_bundled_paper_compiles_in_full(name, lemmata, compiled):
    done = lemmata("latex", name, "--standalone", "--full")
    assert done.returncode == 0, done.stderr
    assert ":=" in done.stdout
    compiled(done.stdout)


def test_the_note_has_a_table_of_every_regime_and_optimum():
    note = papers.load("generalization").latex()
    table = note[note.index("All the bounds") : note.index("The main theorems}")]
    assert all(f"({number})" in table for number in (1, 2, 20, *range(24, 31), *range(32, 37), 40))
    assert all(f"of ({number})" in table for number in (53, 57, 62, 64, 65, 67, 81, 89))
    assert r"t = \left\lceil \epsilon N\right\rceil" in table


def test_each_result_of_a_note_can_be_set_alone(compiled):
    bundled = [papers.load(name) for name in papers.BUNDLED]
    written = latex(*((p, key) for p in bundled for key in p.results), standalone=True, stated=catalog.find)
    assert not re.search(r"§|\\\{[a-z-]{4}", written)
    compiled(written)


def test_an_outline_has_every_result_and_keeps_its_words_as_text(compiled):
    words = NASTY.replace("{x}", "x")
    outline = PaperOutline(
        words, [Chapter(NASTY, [words, Passage("a", title=NASTY, proof=["As `t >= 1`,", CHAIN])])]
    )
    written = Paper("p", NASTY, {"a": replace(CHAIN)}, outline).latex(standalone=True)
    assert r"As $t \ge 1$," in written
    assert r"\input" not in written.replace(r"\textbackslash{}input", "")
    compiled(written)
    with pytest.raises(ReadError, match="one passage for each result"):
        Paper("p", "Title", {"a": replace(CHAIN), "b": replace(PAIR)}, outline)


def test_objects_render_in_a_notebook():
    group = Group("a_b $", [CHAIN, catalog.get("generalization/covering-bound")])
    for subject in (CHAIN, group, Paper("p", "Title", {"g": group}), catalog.get("generalization/table-1")):
        shown = subject._repr_latex_()
        assert shown.startswith("$$\\begin{aligned}")
        assert "$" not in shown.strip("$")
        assert r"\tag" not in shown


def test_a_defined_function_takes_a_template_as_its_notation():
    written = Claim("c", where={"f(k)": "k^2"}, show="f(x) >= 0", notation={"f": r"\Phi[#1]"}).latex()
    assert r"\Phi[k] = k^{2}" in written
    assert r"\Phi[x] \ge 0" in written
