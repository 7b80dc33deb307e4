import ast
import json
from pathlib import Path

import symbolic

EXAMPLES = Path(__file__).parents[2] / "examples"


def verified(lemmata, target, status):
    done = lemmata("verify", target, "--json")
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)["results"]


def test_the_claims_file(lemmata):
    verdicts = [result["verdict"] for result in verified(lemmata, EXAMPLES / "claims.toml", 0)]
    assert verdicts == ["proved", "proved", "proved", "refuted", "undefined", "vacuous"]


def test_the_document_fails_only_at_its_slip(lemmata):
    results = verified(lemmata, EXAMPLES / "paper.tex", 1)
    assert [result["verdict"] for result in results] == ["proved", "proved", "proved", "refuted", "skipped"]
    assert "The slip" in (EXAMPLES / "paper.tex").read_text().splitlines()[results[3]["line"] - 1]


def test_hoeffding_rests_only_on_markov(lemmata):
    markov, *rest = verified(lemmata, EXAMPLES / "hoeffding.py", 0)
    assert markov["verdict"] == "cited"
    assert [result["verdict"] for result in rest] == ["proved"] * 4
    assert rest[-1]["rests_on"] == ["hoeffding/markov"]


def test_hoeffding_with_a_better_constant_is_refuted(lemmata, tmp_path):
    (tmp_path / "bold.py").write_text((EXAMPLES / "hoeffding.py").read_text().replace("t^2/8", "t^2/9"))
    assert verified(lemmata, "bold.py::hoeffding/lemma", 1)[0]["verdict"] == "refuted"


def test_hoeffding_uses_only_public_names():
    tree = ast.parse((EXAMPLES / "hoeffding.py").read_text())
    (imported,) = (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom))
    assert imported.module == "symbolic"
    assert {alias.name for alias in imported.names} <= set(symbolic.__all__)
