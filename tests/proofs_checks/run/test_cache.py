import json

import pytest

from proofs_checks.run.cache import fingerprint
from symbolic import Claim

CHAIN = """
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


def test_a_step_that_has_moved_is_still_a_hit(cli, write):
    step = r"\[ x^2 \ge 0 \]"
    cli("verify", write("paper.tex", step))
    out = cli("verify", write("paper.tex", f"A new line.\n{step}").name).out
    assert out.startswith("paper.tex:2: proved")
    assert "1 proof replayed" in out
