import copy
import json
import random
from pathlib import Path

import pytest

from proofs_checks import kernel
from proofs_checks.run import certificates

STORED = Path(__file__).parents[2] / "compatibility" / "71e8521" / "certificates"
CITING = """
from symbolic import Claim
outside = Claim("outside", show="exp(x) > x", cited="A book")
built = Claim("built", show="exp(x) > x - 1", proof=outside)
"""


def test_what_is_written_replays(cli, claims, tmp_path):
    cli("verify", claims, "--certificates", "proofs")
    (path,) = (tmp_path / "proofs").iterdir()
    document = json.loads(path.read_text())
    assert (document["format"], document["statement"], document["given"]) == (1, "n^2 >= n", [])
    ending = cli("replay", "proofs")
    assert ending.status == 0
    assert "n^2 >= n given n is an integer" in ending.out


def test_a_cache_hit_gives_its_certificate_too(cli, claims):
    cli("verify", claims)
    cli("verify", claims, "--certificates", "proofs")
    assert cli("replay", "proofs", "--json").verdicts == {"square": "proved"}


def test_ids_cannot_escape_or_clash(cli, write, tmp_path):
    names = ["../up", "a/b", "A/B", "a--b", "ε", "δ", "x" * 300]
    source = "".join(f'[[claim]]\nid = "{name}"\nstatement = "1 < 2"\n' for name in names)
    cli("verify", write("a.toml", source), "--certificates", "proofs")
    assert len({path.name.lower() for path in (tmp_path / "proofs").glob("*.json")}) == len(names)


def test_format_1_still_replays(cli):
    ending = cli("replay", STORED, "--json")
    assert set(ending.verdicts.values()) == {"proved"}
    assert len(ending.verdicts) == len(list(STORED.iterdir()))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"statement": "x + 1/x >= 2"', '"statement": "x + 1/x >= 3"'),
        ('"statement": "x + 1/x >= 2"', '"statement": "x + 1/x"'),
        ('"statement": "x + 1/x >= 2"', '"statement": "log2(-x) = log2(-x)"'),
        ('"statement": "x + 1/x >= 2"', '"statement": "0 = 1", "statement": "x + 1/x >= 2"'),
        ('"given": ["x > 0"]', '"given": []'),
        ('"given": ["x > 0"]', '"given": ["x > 0", "x < 0"]'),
        ('"format": 1', '"format": 2'),
        ('"format": 1', '"format": true'),
        ('"proof": {', '"proof": {"lemma": 1, '),
        ('"proof": {', '"proof": ' + "[" * 100_000),
        ("}\n", ""),
    ],
    ids=lambda text: text[:50],
)
def test_a_forgery_is_refused(cli, write, old, new):
    path = write("a.toml", '[[claim]]\nid = "a"\nstatement = "x + 1/x >= 2"\ngiven = "x > 0"')
    cli("verify", path, "--certificates", "proofs")
    honest = Path("proofs/a.json").read_text()
    assert old in honest
    write("proofs/a.json", honest.replace(old, new, 1))
    ending = cli("replay", "proofs", "--json")
    assert ending.status == 1
    assert "proved" not in ending.verdicts.values()
    assert "checker failed" not in ending.out
    assert "no such file" not in ending.out


def test_a_foreign_citation_needs_the_users_trust(cli, write):
    cli("verify", write("mine.py", CITING), "--certificates", "proofs")
    refused, trusted = cli("replay", "proofs"), cli("replay", "proofs", "--trust-citations")
    assert (refused.status, trusted.status) == (1, 0)
    assert all("outside (A book) says exp(x) > x" in ending.out for ending in (refused, trusted))


def test_a_papers_citation_must_say_what_the_paper_says(cli, write):
    borrowed = CITING.replace('cited="A book"', 'cited="A book", id="generalization/stirling"')
    cli("verify", write("mine.py", borrowed), "--certificates", "proofs")
    assert "refused: it cites what no installed paper does" in cli("replay", "proofs").out


def slots(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from slots(value)


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_no_mutation_proves_the_opposite(path):
    honest = json.loads(path.read_text())
    assert " <= " in honest["statement"]
    honest["statement"] = honest["statement"].replace(" <= ", " > ")
    generator = random.Random(0)
    odd = [None, True, -1, 7, 1.5, "", "0 < 0", "x", "1/0", [], {}, [[]], {"type": "Lemma", "index": 0}]
    for _ in range(60):
        mutant = copy.deepcopy(honest)
        places = list(slots(mutant["proof"]))
        (holder, key), (other, other_key) = generator.choices(places, k=2)
        if generator.random() < 0.25:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(generator.choice([other[other_key], generator.choice(odd)]))
        with pytest.raises(kernel.Rejected):
            kernel.check(certificates.loads(json.dumps(mutant))[1])


def test_a_certificate_goes_when_its_claim_is_no_longer_proved(cli, write, tmp_path):
    write("proofs/settings.json", '{"id": "aux"}')
    write("b.toml", '[[claim]]\nid = "other"\nstatement = "0 < 1"')
    for statement, lines, names in [
        ("1 < 2", "", {"aux_.json", "a.md-1.json"}),
        ("2 < 1", "#\n", {"a.md-2.json"}),
    ]:
        write("a.toml", f'[[claim]]\nid = "aux"\nstatement = "{statement}"')
        write("a.md", f"{lines}$$1 < 3$$")
        for targets in (["b.toml"], ["a.toml", "a.md"]):
            cli("verify", *targets, "--certificates", "proofs")
        assert {path.name for path in (tmp_path / "proofs").iterdir()} == {
            "settings.json",
            "other.json",
            *names,
        }
