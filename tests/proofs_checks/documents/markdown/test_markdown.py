import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from proofs_checks.documents import read_document
from proofs_checks.documents.tex.blocks import Begin, End
from symbolic import ReadError


@pytest.fixture
def read(tmp_path):
    def document(source, name="notes.md"):
        (tmp_path / name).write_text(source, encoding="utf-8")
        return read_document(tmp_path / name)

    return document


def claims(document):
    return [step.statement for step in document.steps if step.role == "claim"]


def certain(step):
    return {known.place.line for known in step.givens if known.certain}


@pytest.mark.parametrize(
    "source",
    [
        r"$$a^2 + b^2 \ge 2ab$$",
        "We have\n$$\na^2\n+ b^2\n\\ge\n2ab\n$$\nas is known.",
        "We have $$a^2\n+ b^2 \\ge 2ab$$ as is known.",
        "$$\na^2 + b^2\n\n\\ge 2ab\n$$",
        "> - We have\n>   $$\n>   a^2\n>   + b^2 \\ge 2ab\n>   $$",
        "```math\na^2 + b^2 \\ge 2ab\n```",
        "```{math}\n:label: squares\na^2 + b^2 \\ge 2ab\n```",
        "````{note}\n```{math}\na^2 + b^2 \\ge 2ab\n```\n````",
        "\\[\na^2\n+ b^2 \\ge 2ab\n\\]",
        r"\\[ a^2 + b^2 \ge 2ab \\]",
        "\\begin{align*}\na^2\n+ b^2 &\\ge 2ab\n\\end{align*}",
        "$$\n\\begin{align}\na^2 + b^2 &\\ge 2ab\n\\end{align}\n$$ {#eq-squares}",
        "$$\\begin{aligned} a^2 + b^2 &\\ge 2ab \\end{aligned}$$",
        '<p align="center">\n$$a^2 + b^2 \\ge 2ab$$\n</p>',
        "$\\newcommand{\\sq}[1]{#1^2}$\n\n$$\\sq a + \\sq b \\ge 2ab$$",
        "\\newcommand{\\sq}[1]{#1^2}\n\n$$\\sq a + \\sq b \\ge 2ab$$",
        "---\nheader-includes: |\n  \\newcommand{\\sq}[1]{#1^2}\n---\n$$\\sq a + \\sq b \\ge 2ab$$",
        "It costs $5, or $10. Thus $a^2 + b^2 \\ge 2ab$.",
        "Thus $`a^2 + b^2 \\ge 2ab`$.",
    ],
)
def test_ways_to_write_a_formula(read, source):
    document = read(source)
    (step,) = document.steps
    assert (step.statement, document.typescript.warnings) == ("a^2 + b^2 >= 2*a*b", [])
    spot = document.typescript.spot(step.at)
    assert source.split("\n")[spot.line - 1][spot.column - 1 :].startswith(r"\ge")


@pytest.mark.parametrize(
    "source",
    [
        "```\n$$1 = 2$$\n```",
        "```{python}\n$$1 = 2$$\n```",
        "Type `$$1 = 2$$` there.",
        "<!--\n\n$$1 = 2$$\n\n-->",
        "It was ~~$$1 = 2$$~~ once.",
        r"\$\$1 = 2\$\$",
        "<script>\n$$1 = 2$$\n</script>",
    ],
)
def test_what_is_not_printed_as_a_formula_is_not_read(read, source):
    assert read(source).steps == []


@pytest.mark.parametrize(
    ("source", "cause"), [("$$\n1 = 2", "never closed"), ("a\n\n    $$1 = 2$$", "as code")]
)
def test_what_may_be_a_formula_gives_a_warning(read, source, cause):
    (warning,) = read(source).typescript.warnings
    assert cause in warning.message


def test_markdown_reads_no_other_file(read, tmp_path):
    (tmp_path / "other.tex").write_text(r"\[ 1 = 2 \]")
    assert claims(read("```{=latex}\n\\input{other}\n```")) == []


@pytest.mark.parametrize(
    ("opening", "between", "closing"),
    [
        ("**Lemma 1.**", "*Proof.*", "∎"),
        ("**Lemma 1** (Squares).", "**Proof:**", r"$\square$"),
        ("Lemma 1.", "Proof of Lemma 1.", "QED"),
        ("### Lemma 1: squares", "#### Proof", "## Next"),
        ("::: {#lem-squares}", ":::\n::: {.proof}", ":::"),
        (":::{prf:lemma} Squares", ":::\n:::{prf:proof}", ":::"),
        (r"\begin{lemma}", r"\end{lemma} \begin{proof}", r"\end{proof}"),
    ],
)
def test_a_hypothesis_holds_in_its_lemma_and_proof_alone(read, opening, between, closing):
    body = "Thus\n$$x^3 \\ge x^2.$$"
    document = read(f"{opening}\nLet $x > 1$. {body}\n\n{between}\n{body}\n\n{closing}\n\n{body}")
    assert [step.label for step in document.steps] == ["Lemma 1", "Proof of Lemma 1", ""]
    assert [certain(step) for step in document.steps] == [{2}, {2}, set()]


def test_a_bold_statement_ends_with_its_last_sentence(read):
    source = "**Lemma.** Let $x > 1$.\n\nThen\n\n$$x^3 \\ge x^2.$$\n\nIn general, we have\n$$x^4 \\ge x^2.$$"
    assert [certain(step) for step in read(source).steps] == [{1}, set()]


@pytest.mark.parametrize("source", ["Lemma 1 shows this.", "**Theorem 2 is false**", "## Proof techniques"])
def test_words_about_a_theorem_open_none(read, source):
    assert not any(isinstance(block, Begin) for block in read(source).typescript.blocks)


def test_a_comment_and_a_label(read):
    (step,) = read("<!-- lemmata: given x > 1 -->\n$$x^3 \\ge x^2$$ {#eq-cube}", "notes.qmd").steps
    assert (step.label, step.names) == ("(1)", ("eq-cube",))
    assert [known.place.origin for known in step.givens] == ["comment"]
    with pytest.raises(ReadError, match=r"notes\.md:3: .*did you mean given"):
        read("a\n\n<!-- lemmata: gven x > 1 -->")


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebook_gives_the_places_of_its_file(read, indent):
    cells = [
        {"cell_type": "markdown", "source": "An open fence, é 𝑥\n```"},
        {"cell_type": "code", "source": ["$$1 = 2$$"]},
        {"cell_type": "markdown", "source": ["Thus\n", '"é" $$\\alpha^2 \\ge 0$$']},
    ]
    source = json.dumps({"cells": cells}, indent=indent)
    document = read(source, "notes.ipynb")
    assert claims(document) == ["alpha^2 >= 0"]
    spot = document.typescript.spot(document.steps[0].at)
    assert source.split("\n")[spot.line - 1][spot.column - 1 :].startswith(r"\\ge")
    assert (spot.part, spot.excerpt) == ("cell 3", r'"é" $$\alpha^2 \ge 0$$')


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('{\n"cells": [', r"ipynb:2:11: a notebook is JSON"),
        ('{"worksheets": []}', "no list of cells"),
        ('{"cells": [{"cell_type": "markdown", "source": [1]}]}', "cell 1 is not text"),
        ('{"cells": [{"cell_type": "Markdown", "source": "a"}]}', "type of cell 1"),
        ("[" * 100_000, "too deeply"),
    ],
    ids=["cut", "old", "number", "type", "deep"],
)
def test_a_damaged_notebook(read, source, cause):
    with pytest.raises(ReadError, match=cause):
        read(source, "notes.ipynb")


PIECES = r"""$$ $ \[ \] \( \) x^2 \ge 0 + > - 1. ``` ` ::: {#thm-a} {math} {note} **Lemma.** *Proof.* ∎ # ---
| ~~ <!-- --> <p> \begin{align} \end{align} \begin{proof} \end{proof} \newcommand{\a}{
} { @eq-a \iffalse \\ &"""


@settings(deadline=None, max_examples=150, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from([*PIECES.split(), *["\n", " ", "\n\n"] * 4, "\t", "    "]), max_size=40))
def test_any_mixture_is_read_with_balanced_environments(read, pieces):
    blocks = read("".join(pieces)).typescript.blocks
    assert sum(isinstance(block, Begin) - isinstance(block, End) for block in blocks) == 0
