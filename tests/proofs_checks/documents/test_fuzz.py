"""Whatever the two readers are given, they raise nothing but ReadError."""

import random
import re
from pathlib import Path

import pytest

from proofs_checks.documents import read_steps
from symbolic import ReadError
from symbolic.latex import parse_latex, parse_latex_formulas, to_latex

DATA = Path(__file__).parents[2] / "data" / "latex"
TOKEN = re.compile(r"\\(?:begin|end)\{\w+\*?\}|% lemmata: \w+|\\[A-Za-z]+|\\.|.", re.DOTALL)
Formula = [line.split(" ==> ")[0] for line in (DATA / "awkward.txt").read_text(encoding="utf-8").splitlines()]
DOCUMENTS = [path.read_text() for path in sorted((DATA / "docs").glob("*.tex"))]
DISPLAYS = [
    line
    for name in ("generalization", "learn-to-distort")
    for line in (DATA / f"{name}.tex").read_text().splitlines()
    if "$$" in line
]
PIECES = sorted({piece for source in (*Formula, *DOCUMENTS, *DISPLAYS) for piece in TOKEN.findall(source)})


def mutated(source, draw):
    pieces = TOKEN.findall(source)
    for _ in range(draw.randint(1, 3 + len(pieces) // 40)):
        start = draw.randrange(len(pieces) + 1)
        new = draw.choice(
            [[], [draw.choice(PIECES)], [draw.choice("{}_^&|,(=")], TOKEN.findall(draw.choice(Formula))]
        )
        pieces[start : start + draw.randint(0, 2)] = new
    return "".join(piece + " " * piece[1:].isalpha() for piece in pieces)


@pytest.mark.parametrize(("seed", "rounds"), [(0, 4000)])
def test_formulas(seed, rounds):
    draw, read = random.Random(seed), 0
    for _ in range(rounds):
        source = mutated(draw.choice(Formula), draw)
        try:
            nodes = parse_latex_formulas(source) if draw.random() < 0.2 else [parse_latex(source)]
        except ReadError:
            continue
        read += all(map(to_latex, nodes))
    assert 0.05 * rounds < read < 0.95 * rounds


@pytest.mark.parametrize(("seed", "rounds"), [(0, 300)])
def test_documents(tmp_path, seed, rounds):
    draw, steps = random.Random(seed), 0
    (tmp_path / "testing_appendix.tex").write_text(DOCUMENTS[-2])
    for _ in range(rounds):
        displays = ("$$" + mutated(line.strip("$"), draw) + "$$" for line in draw.sample(DISPLAYS, 5))
        source = mutated(draw.choice(DOCUMENTS), draw) if draw.random() < 0.5 else "\n".join(displays)
        (tmp_path / "main.tex").write_text(source, encoding="utf-8")
        try:
            steps += len(read_steps(tmp_path / "main.tex"))
        except ReadError:
            continue
    assert steps > rounds
