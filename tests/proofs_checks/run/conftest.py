import json
import textwrap
from dataclasses import dataclass

import pytest

from proofs_checks.cli.app import run


@dataclass
class Ending:
    status: int
    out: str
    err: str

    @property
    def results(self):
        document = json.loads(self.out)
        assert document["format"] == 1
        return {result["id"]: result for result in document["results"]}

    @property
    def verdicts(self):
        return {name: result["verdict"] for name, result in self.results.items()}


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """The command line in this process, so that tests share a worker. Each has its own cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEMMATA_CACHE_DIR", str(tmp_path / ".cache"))

    def call(*arguments):
        capsys.readouterr()
        one_job = ["--jobs", "1"] * (
            arguments[0] in ("verify", "show", "replay") and "--jobs" not in arguments
        )
        status = run([*map(str, arguments), *one_job])
        out, err = capsys.readouterr()
        assert "Traceback" not in err
        return Ending(status, out, err)

    return call


@pytest.fixture
def write(tmp_path):
    def to_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return to_file


@pytest.fixture
def claims(write):
    """A claims file with one true claim and one slip."""
    return write(
        "claims.toml",
        """
        [[claim]]
        id = "square"
        statement = "n^2 >= n"
        integers = ["n"]
        tags = ["easy"]

        [[claim]]
        id = "slip"
        statement = "x^2 >= x"
        given = ["x > 0"]
        """,
    )


@pytest.fixture
def troubled(write):
    """A derivation whose first claim makes its worker call `function(*arguments)` as it arrives."""

    def to_file(function, *arguments):
        return write(
            "troubled.py",
            f"""
            import os, time
            from symbolic import Claim

            class Trouble:
                def __reduce__(self):
                    return {function}, {arguments!r}

            first = Claim("first", show="x <= x + 1", counterexample={{"x": Trouble()}})
            second = Claim("second", show="x^2 >= 0")
            """,
        )

    return to_file
