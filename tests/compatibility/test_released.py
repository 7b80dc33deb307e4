"""What the release 71e8521 offers, and what its users have stored, keeps working. Never edit that folder."""

import inspect
import json
import shutil
import subprocess
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest
import typer

from proofs_checks.cli import app
from symbolic import catalog, facts
from symbolic.syntax.printer import text

RELEASED = Path(__file__).parent / "71e8521"
OFFERED = json.loads((RELEASED / "interface.json").read_text())


def found(path):
    module, _, attributes = path.partition(":")
    return reduce(getattr, attributes.split("."), import_module(module))


@pytest.mark.parametrize("path", OFFERED["names"])
def test_a_public_name_takes_the_calls_that_it_took(path):
    value, released = found(path), OFFERED["names"][path]
    if released is None:
        return
    signature = inspect.signature(value)
    positional = [name for name, kind, _ in released if kind.startswith("POSITIONAL")]
    signature.bind(*positional, **{name: 0 for name, kind, _ in released if kind == "KEYWORD_ONLY"})
    for name, kind, has_default in released:
        now = signature.parameters[name]
        assert now.kind.name == kind
        assert now.default is not now.empty or not has_default
    assert list(signature.parameters)[: len(positional)] == positional
    added = [p for name, p in signature.parameters.items() if name not in [row[0] for row in released]]
    assert all(p.default is not p.empty or p.kind.name.startswith("VAR") for p in added)


@pytest.mark.parametrize("name", OFFERED["flags"])
def test_a_command_keeps_its_flags(name):
    command = typer.main.get_command(app._application([name])).commands[name]
    assert set(OFFERED["flags"][name]) <= {flag for parameter in command.params for flag in parameter.opts}


def test_ids_stay():
    assert set(OFFERED["bounds"]) <= set(catalog.ids())
    for module, ids in OFFERED["results"].items():
        assert set(ids) <= set(import_module(module).paper.results)


def test_facts_say_what_they_said():
    for name, said in OFFERED["facts"].items():
        statement = getattr(facts, name).statement
        assert [*map(text, (*statement.givens, statement.goal)), *statement.integers] == said


@pytest.mark.parametrize("page", sorted((RELEASED / "manual").iterdir()), ids=lambda page: page.stem)
def test_the_python_of_the_manual_runs(page, tmp_path):
    shutil.copy(page, tmp_path / "page.py")
    done = subprocess.run([sys.executable, "page.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_examples_keep_their_results(lemmata, tmp_path):
    shutil.copytree(RELEASED / "examples", tmp_path / "examples")
    released = json.loads((RELEASED / "results.json").read_text())
    now = json.loads(lemmata("verify", "examples", "--json").stdout)
    assert now["format"] == released["format"]
    results = {result["id"]: result for result in now["results"]}
    for old in released["results"]:
        new = results[old["id"]]
        assert {key: type(new.get(key)) for key in old} == {key: type(old[key]) for key in old}
        assert (new["verdict"], new["line"], new["rests_on"]) == (
            old["verdict"],
            old["line"],
            old["rests_on"],
        )


def test_certificates_replay(lemmata):
    done = lemmata("replay", RELEASED / "certificates", "--json")
    verdicts = [result["verdict"] for result in json.loads(done.stdout)["results"]]
    assert verdicts == ["proved"] * len(list((RELEASED / "certificates").iterdir()))
