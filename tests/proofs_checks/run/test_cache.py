import json
import os
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from proofs_checks import Result, verify
from proofs_checks.documents import read_steps
from proofs_checks.run import undecided
from proofs_checks.run.fingerprints import Placeless, fingerprint
from proofs_checks.run.store import Store
from proofs_checks.run.tasks import judge_step
from symbolic import Claim

CHAIN = """
import subprocess
import sys
from symbolic import Claim
base = Claim("base", given="x > 0", show="x + 1/x >= {}")
built = Claim("built", given="x > 0", show="x + 1/x >= 0", proof=base)
other = Claim("other", show="y^2 >= {}")
"""


def entries(tmp_path):
    return sorted((tmp_path / ".cache").rglob("*.json"))


def test_only_what_changed_is_searched_again(cli, write):
    assert "cache" not in cli("verify", write("chain.py", CHAIN.format(2, 0))).out
    assert "3 proved; 3 proofs replayed" in cli("verify", "chain.py").out
    assert "3 proved; 2 proofs replayed" in cli("verify", write("chain.py", CHAIN.format(2, -1))).out
    assert "3 proved; 1 proof replayed" in cli("verify", write("chain.py", CHAIN.format(1, 0))).out


def test_a_hit_reads_like_the_search(cli, write):
    path = write("chain.py", CHAIN.format(2, 0))
    first, second = (cli("show", f"{path}::built").out for _ in range(2))
    assert first == second


def test_no_cache_neither_writes_nor_reads(cli, claims, tmp_path):
    cli("verify", claims, "--no-cache")
    assert not (tmp_path / ".cache").exists()
    cli("verify", claims)
    assert "cache" not in cli("verify", claims.name, "--no-cache").out


@pytest.mark.parametrize("damage", [lambda s: "", lambda s: s[: len(s) // 2], lambda s: "[]", str.upper])
def test_a_damaged_entry_is_a_miss_and_is_mended(cli, claims, tmp_path, damage):
    cli("verify", claims)
    (entry,) = entries(tmp_path)
    entry.write_text(damage(entry.read_text()))
    assert "1 proved, 1 refuted\n" in cli("verify", claims).out
    assert "1 proof replayed" in cli("verify", claims).out


@pytest.mark.parametrize("forgery", ["another's proof", "restated", "cites itself"])
def test_a_forged_entry_proves_nothing(cli, write, tmp_path, forgery):
    cli("verify", write("a.toml", '[[claim]]\nid = "a"\nstatement = "x^2 >= 0"'))
    entry = json.loads(entries(tmp_path)[0].read_text())
    certificate = entry["certificate"]
    if forgery != "another's proof":
        certificate["statement"] = "x^2 > 0"
    if forgery == "cites itself":
        statement = {key: certificate[key] for key in ("statement", "given", "variables")}
        source = {"type": "Citation", "name": "a", "statement": statement, "source": "trust me"}
        certificate["proof"]["steps"] = [{"type": "Use", "source": source, "values": [["x", "x"]]}]
    key = fingerprint(Claim("a", show="x^2 > 0"))
    write(f".cache/proofs-1/{key[:2]}/{key[2:]}.json", json.dumps(entry))
    path = write("a.toml", '[[claim]]\nid = "a"\nstatement = "x^2 > 0"')
    assert cli("verify", path, "--json").verdicts == {"a": "refuted"}


PAPER = r"""
Let $x > 1$. We have
\[ \zeta(x) \le x^9. \]
Hence
\[ \zeta(x) \le x^{10}. \]
Let $y > 0$. Then
\[ (y + 1)^2 = y^2 - 2y + 1. \]
"""


def stamps(tmp_path):
    return {path: path.stat().st_ino for path in entries(tmp_path)}


def test_steps_that_have_moved_are_not_judged_again(cli, write, tmp_path):
    cli("verify", write("paper.tex", PAPER).name)
    before = stamps(tmp_path)
    write("paper.tex", "% A new line.\n" + PAPER.lstrip().replace("Let ", "Let\n"))
    moved, fresh = (cli("verify", "paper.tex", "--json", *more).results for more in ([], ["--no-cache"]))
    assert stamps(tmp_path) == before
    assert [r | {"seconds": 0} for r in moved.values()] == [r | {"seconds": 0} for r in fresh.values()]
    assert moved["paper.tex:6"]["rests_on"] == ["paper.tex:4"]
    assert sorted(premise["line"] for premise in moved["paper.tex:6"]["premises"]) == [3, 4]


def test_an_edit_judges_only_what_it_touches(cli, write, tmp_path):
    cli("verify", write("paper.tex", PAPER).name)
    before = stamps(tmp_path)
    assert "2 proved" in cli("verify", write("paper.tex", PAPER.replace("- 2y", "+ 2y")).name).out
    assert len(stamps(tmp_path).items() - before.items()) == 1


def test_more_time_is_a_new_attempt(cli, write, tmp_path):
    path = write("paper.tex", r"\[ \zeta(x) \le x^9 \]")
    for seconds in (5, 5, 6):
        cli("verify", path, "--timeout", seconds)
    assert len(entries(tmp_path)) == 2


@pytest.mark.parametrize(
    ("trouble", "kept"), [((time.sleep, (99,)), 0), ((os.abort, ()), 0), ((exec, ("while 1: 0",)), 1)]
)
def test_only_a_time_out_that_would_recur_is_remembered(tmp_path, monkeypatch, trouble, kept):
    class Trouble(str):
        def __reduce__(self):
            return trouble

    monkeypatch.setenv("LEMMATA_CACHE_DIR", str(tmp_path / ".cache"))
    claim = Claim("a", show="x <= x + 1", note=Trouble())
    assert verify(claim, timeout=0.5, jobs=1).verdict == "unknown"
    assert len(entries(tmp_path)) == kept


def test_a_proof_found_with_more_time_wins_over_what_was_remembered(tmp_path, monkeypatch):
    monkeypatch.setenv("LEMMATA_CACHE_DIR", str(tmp_path / ".cache"))
    claim = Claim("a", show="x <= x + 1")
    undecided.remember(Store(), fingerprint(claim), 5, Result("a", "unknown", ""))
    assert [verify(claim, timeout=s, jobs=1).verdict for s in (5, 6, 5)] == ["unknown", "proved", "proved"]


def test_a_forged_step_proves_nothing(cli, write, tmp_path):
    cli("verify", write("paper.tex", r"\[ x^2 \ge 0 \]"))
    (proof,) = entries(tmp_path)
    key = Placeless(read_steps(write("paper.tex", r"\[ 1 \ge 2 \]"))[0]).key
    write(f".cache/steps-1/{key[:2]}/{key[2:]}.json", proof.read_text())
    assert list(cli("verify", "paper.tex", "--json").verdicts.values()) == ["refuted"]


LEANING = r"""Let $x > 0$ and $y > 2$, and define $z = x y$. For all $u > 1$ we have \[ f(u) \le u^2. \]
Hence \[ f(y) + \frac{z}{x} \le y^2 + y, \] and \[ \sum_{i=1}^n (a_i + z/x) = \sum_{i=1}^n (y + a_i). \]"""


def test_a_step_is_proved_again_from_its_stored_premises_alone(write, monkeypatch, tmp_path):
    monkeypatch.setenv("LEMMATA_CACHE_DIR", str(tmp_path / ".cache"))
    steps = [Placeless(step) for step in read_steps(write("paper.tex", LEANING)) if step.role == "claim"][-2:]

    def judged():
        return [judge_step(step.step, step.key, "step", 10, Store(), True) for step in steps]

    first = judged()
    for searching in (
        "judge.decide.decide",
        "documents.judging.least.survives",
        "documents.judging.proving.glance",
    ):
        monkeypatch.setattr(f"proofs_checks.{searching}", None)
    for old, new in zip(first, judged(), strict=True):
        assert (old.result.verdict, old.cached, new.cached) == ("proved", False, True)
        assert old.result.premises
        assert replace(new.result, seconds=0) == replace(old.result, seconds=0)
        assert new.certificate == old.certificate


@pytest.mark.parametrize("chosen", [["text 1: x > 3"], [], [1], "x", None])
def test_forged_premises_prove_nothing(cli, write, tmp_path, chosen):
    cli("verify", write("paper.tex", r"Let $x > 3$. Then \[ x^2 \ge 9. \]"))
    (stored,) = (tmp_path / ".cache/steps-1").rglob("*.json")
    entry = json.loads(stored.read_text())
    entry["choices"] = dict.fromkeys(entry["choices"], chosen)
    key = Placeless(read_steps(write("paper.tex", r"Let $x > 2$. Then \[ x^2 \ge 9. \]"))[-1]).key
    write(f".cache/steps-1/{key[:2]}/{key[2:]}.json", json.dumps(entry))
    assert list(cli("verify", "paper.tex", "--json").verdicts.values())[-1] == "unknown"


def test_the_least_recently_used_entries_are_pruned(cli, claims, write, tmp_path, monkeypatch):
    cli("verify", claims)
    (used,) = entries(tmp_path)
    old, foreign = write(f".cache/proofs-1/00/{'0' * 62}.json", " x" * 600_000), write(".cache/mine.json", "")
    for path, age in ((used, 1), (old, 2), (foreign, 0)):
        os.utime(path, (age, age))
    monkeypatch.setenv("LEMMATA_CACHE_MB", "1")
    cli("verify", claims)
    assert entries(tmp_path) == [foreign, used]


def test_every_process_reads_a_paper_alike(tmp_path):
    (tmp_path / "main.tex").write_text(
        r"""We use the gamma function, entropy and matrices for $T + 1$ rounds. If $p, q$ are real numbers,
        and $n$ is a positive integer, then \[ (p + q)^n \le (|p| + |q|)^n. \]"""
    )
    program = """from proofs_checks.documents import read_steps
from proofs_checks.run.fingerprints import Placeless
print([Placeless(step).key for step in read_steps("main.tex")])"""
    keys = {
        subprocess.check_output(
            [sys.executable, "-c", program], cwd=tmp_path, env={**os.environ, "PYTHONHASHSEED": str(seed)}
        )
        for seed in range(4)
    }
    assert len(keys) == 1
