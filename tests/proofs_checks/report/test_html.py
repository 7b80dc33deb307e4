import html
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest

from proofs_checks.report import graph, witness_plot
from proofs_checks.report.digest import Judged
from proofs_checks.report.html import MAX_PLOTS, render
from proofs_checks.report.mathml import Typesetter
from proofs_checks.report.paper import PaperPage
from proofs_checks.results import Result
from proofs_checks.run.outcomes import combined
from proofs_checks.run.targets import resolve_all
from symbolic.claims import VERDICTS
from symbolic.sorts.setting import Setting
from symbolic.syntax.parser import parse

EXAMPLES = Path(__file__).parents[3] / "examples"
MARKUP = '<b id="mine">a & "b"</b> {{ 7*7 }}'
_MEASURE = """<script>
const all = query => [...document.querySelectorAll(query)];
const width = shape => shape.getBBox().width;
all("aside").forEach(a => a.style.display = "block");
all("details").forEach(d => { d.open = true; d.style.contentVisibility = "visible"; });
const [top_, bottom] = [...document.querySelector("mfrac").children].map(c => c.getBoundingClientRect());
document.title = [
  top_.bottom <= bottom.top,
  all("math").every(m => m.getBoundingClientRect().width > 0),
  all(".curve").every(c => width(c) > 20),
  all(".node a").every(a => width(a.querySelector("text")) < width(a.querySelector("rect"))),
  document.documentElement.scrollWidth <= innerWidth,
].join();
</script>"""


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.elements if attribute in attributes]

    def count(self, tag):
        return sum(found == tag for found, _ in self.elements)


def refuted(name, statement, witness, **more):
    return Result(name, "refuted", statement, witness=witness, failing=statement, sides=("1", "0"), **more)


def plot(failing, witness, given=(), integers=()):
    return witness_plot.plot(parse(failing), [parse(g) for g in given], witness, integers)


@pytest.fixture(scope="module")
def report(lemmata_command, tmp_path_factory):
    file = tmp_path_factory.mktemp("report") / "report.html"
    done = subprocess.run([*lemmata_command, "verify", EXAMPLES, "--html", file], capture_output=True)
    assert done.returncode == 1, done.stderr
    return file.read_text(encoding="utf-8")


def test_findings_come_first(report):
    first = Page(report[report.index("<main>") : report.index("</section>")])
    assert first.values("id")[0] == "findings"
    assert first.count("details") == 1
    assert "paper.tex:24" in first.text
    assert "plot" in first.values("class")


def test_the_page_is_self_contained(report):
    page = Page(report)
    assert not page.values("src")
    assert not page.count("script") + page.count("link")
    assert not re.search(r"url\(|@import", report)
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert set(page.values("href")) <= {f"#{name}" for name in ids}


def test_a_paper_has_its_graph_definitions_and_steps(report):
    text = Page(report).text
    assert "hoeffding/markov: cited" in text
    assert "by Hoeffding's lemma" in text
    assert 'title="psi(t) = log(1 - p + p*exp(t)) - t*p"' in report


@pytest.mark.parametrize("width", [500, 1300])
def test_chromium_lays_it_out(report, tmp_path, width):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        pytest.skip("Chromium is not installed")
    # The page allows no script, so a copy is measured.
    copy = tmp_path / "measured.html"
    copy.write_text(re.sub("<meta http-equiv.*", "", report) + _MEASURE, encoding="utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += f" --disable-component-update --disable-sync --dump-dom --window-size={width},900"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [browser, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", copy.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    assert re.search("<title>(.*?)</title>", shown)[1] == "true,true,true,true,true"


@pytest.mark.parametrize("verdict", VERDICTS)
def test_users_text_stays_text(verdict):
    statement = f"`{MARKUP}` <= 0"
    result = Result(MARKUP, verdict, statement, [MARKUP, statement], MARKUP, [MARKUP], {MARKUP: "1"})
    result.failing, result.sides, result.note = statement, (MARKUP, MARKUP), MARKUP + "\x1b[0m\ud800"
    result.let = result.file = MARKUP
    result.rests_on = result.uses = [MARKUP + "!"]
    source = render([result, combined("group", [result, Result("prose", "cited", MARKUP)])])
    page = Page(source.encode().decode())
    assert not page.count("b")
    assert "mine" not in page.values("id")
    assert MARKUP + r"\x1b[0m\ud800" in page.text
    assert MARKUP in "".join(map(html.unescape, re.findall("<mtext.*?>(.*?)<", source))).replace("\xa0", " ")


def test_notation_gives_only_layout():
    page = Page(Typesetter(Setting(), {"x": r"\href{elsewhere}{y}\style{color:red}{z}"}).text("x < 1"))
    assert page.count("math")
    assert not page.values("href") + page.values("style")


def test_every_formula_of_the_papers_is_typeset():
    for entry in resolve_all(["generalization", "learn-to-distort"]):
        for claim in entry.subject.claims:
            for formula in claim.shows.values():
                typeset = Page(Typesetter(claim.setting, claim.notation).tree(formula))
                assert typeset.count("math"), claim.name
                assert "\\" not in typeset.text, claim.name


@pytest.mark.parametrize("paper", ["generalization", "learn-to-distort"])
def test_opaque_terms_of_documents_are_typeset(paper):
    entries = resolve_all([str(Path(__file__).parents[2] / "data" / "latex" / f"{paper}.tex")])
    steps = [Judged(e, Result(e.id, "unknown", e.subject.statement, role=e.subject.role)) for e in entries]
    page = PaperPage(entries[0].document, steps, "paper")
    assert Page(page.body).count("button") == len(steps)
    assert not Page(page.body).count("code")
    typeset = [Page(page.said(step.result.statement, step)) for step in steps if step.step.goal]
    assert len(typeset) > 100
    assert all(page.count("math") for page in typeset)
    assert [page.text for page in typeset if "\\" in page.text] == []


@pytest.fixture
def page_of(lemmata, tmp_path):
    def page(source):
        (tmp_path / "a.tex").write_text(source, encoding="utf-8")
        assert lemmata("verify", "a.tex", "--html", "a.html", "--jobs", "1").returncode in (0, 1)
        return (tmp_path / "a.html").read_text(encoding="utf-8")

    return page


def test_the_page_follows_the_paper(page_of):
    source = page_of(r"""\section{Cubes}
    \begin{lemma}\label{cube} Let $x > 1$.
    Then \begin{align} x^3 &\ge x^2 \\ &\ge x. \end{align} \end{lemma}
    \section{Squares} Unlike Lemma~\ref{cube}, this is wrong. Let $y > 0$. Then
    \[ (y + 1)^2 = y^2 - 2y + 1. \]""")
    body = Page(source[source.index("<article>") : source.index("</article>")])
    assert re.search(r"1 Cubes.*Lemma 1\..*\(1\).*\(2\).*2 Squares.*Unlike Lemma 1,", body.text)
    assert [mark for mark in body.values("class") if "mark" in mark] == [*["mark proved"] * 2, "mark suspect"]
    first, _, slip = (
        re.search(f'<aside popover id="{name}">.*?</aside>', source, re.S)[0]
        for name in body.values("popovertarget")
    )
    (premise,) = Page(first).values("href")
    assert Page(re.search(f'<span id="{premise[1:]}">(.*?)</span>', source)[1]).text == "x>1"
    assert "Lemma 1, (1)" in first
    assert "y^2 + 2y + 1" in slip


def test_a_documents_text_stays_text(page_of):
    attack = '<b id="mine">'
    source = page_of(rf"""\section{{{attack}}} {attack} \ref{{{attack}}}
    \begin{{proof}}[{attack}] \item[{attack}]
    \[ 1 < 2 \text{{{attack}}} \href{{elsewhere}}{{y}} \style{{color:red}}{{z}} \tag{{{attack}}} \]""")
    page = Page(source)
    assert "mine" not in page.values("id")
    assert not page.values("style")
    assert all(link.startswith("#") for link in page.values("href"))
    assert page.text.count(attack) >= 6


def test_what_is_too_deep_to_typeset_is_still_shown():
    statement = "sqrt(" * 190 + "x" + ")" * 190 + " < 0"
    assert html.escape(statement) in render([refuted("deep", statement, {"x": "1"})])


def test_strict_makes_undecided_results_findings():
    results = [Result("open", "tested", "x <= x", points=1234)]
    assert "No findings" in render(results)
    assert "1 finding in 1 result" in render(results, strict=True)
    assert "No findings in 0 results" in render([])


def test_a_group_shows_its_witness_once():
    group = combined("both", [Result("fine", "proved", "x <= x"), refuted("slip", "x^2 <= x", {"x": "2"})])
    assert Page(render([group])).values("class").count("plot") == 1


def test_findings_get_the_plots():
    known = [refuted(f"known-{k}", "2 < 1", {}, expect="refuted") for k in range(MAX_PLOTS)]
    source = render([*known, refuted("new", "x^2 <= x", {"x": "2"})])
    assert Page(source).values("class").count("plot") == MAX_PLOTS
    assert "Along <code>x</code>" in source


@pytest.mark.parametrize(
    ("failing", "witness"),
    [
        ("x^2 <= x", {"x": "2"}),
        ("x^2 <= 10^500*x", {"x": "10^5000"}),
        ("exp(x) <= x^100", {"x": "100000000000"}),
        ("1 + x^3 <= 1", {"x": "1/" + "1" + "0" * 30}),
        ("x^2 <= 1", {"x": "sqrt(2)"}),
        ("pi <= 3", {}),
        ("Sum(p[i]^2, (i, 1, n)) <= 1/4", {"n": "2", "p": ["1/3", "2/3"]}),
        ("f[0, 1] <= 0", {"f": {"0": ["1"]}}),
    ],
)
def test_the_greater_side_is_drawn_higher(failing, witness):
    sides, difference = plot(failing, witness, integers=["n"]).panels
    left, right = sides.curves
    assert left.at_witness <= right.at_witness
    assert difference.curves[0].at_witness < difference.zero
    assert not re.search("nan|inf", left.path + right.path)


def test_a_plot_shades_where_a_given_fails():
    drawn = plot("x^2 <= x + 0*y", {"x": "2", "y": "0"}, given=["x <= 2", "y = 0"])
    assert (drawn.variable, drawn.ticks) == ("x", ("0", "2", "4"))
    ((start, width),) = drawn.excluded
    assert witness_plot.WIDTH / 2 < start < 0.55 * witness_plot.WIDTH
    assert start + width == pytest.approx(witness_plot.WIDTH)


def test_a_plot_closes_in_on_a_narrow_failure():
    low, _, high = map(float, plot("(x - 100)^2 >= 1/100", {"x": "100"}).ticks)
    assert 99 < low < 99.9 < 100.1 < high < 101


def test_a_pole_is_a_hole_in_the_curve():
    ((curve,),) = (panel.curves for panel in plot("1/x", {"x": "0"}).panels)
    assert curve.at_witness is None
    assert curve.path.count("M") == 2


def test_a_graph_puts_users_right_of_what_they_use():
    large, small = graph.graphs({"c": ["b", "a"], "b": ["a"], "d": ["a"], "x": ["y"], "y": ["x"], "z": []})
    boxes = {box.id: box for box in large.boxes}
    assert list(boxes["c"].edges) == ["b"]
    assert boxes["a"].x < boxes["b"].x < boxes["c"].x
    assert len({(box.x, box.y) for box in large.boxes}) == 4
    assert {box.id for box in small.boxes} == {"x", "y"}
