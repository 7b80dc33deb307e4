"""The tests that the pytest plugin makes: one for each claim, result of a paper or step."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

import pytest

from proofs_checks.inputs.claims_file import holds_claims
from proofs_checks.inputs.files import read_text
from proofs_checks.report.terminal import Screen, evidence, place, printable
from proofs_checks.run.judging import Options, judge_all
from proofs_checks.run.outcomes import UNDECIDED, is_finding
from proofs_checks.run.store import Store
from proofs_checks.run.targets import Entry, resolve_all
from symbolic.syntax.errors import ReadError

_OPTIONS = pytest.StashKey[Options]()


def is_other_toml(path: Path) -> bool:
    """A project may keep test data of its own under a name such as test_config.toml."""
    try:
        return not holds_claims(read_text(path))
    except ReadError:
        return False  # collecting it gives the cause


def _options(config: pytest.Config) -> Options:
    if _OPTIONS not in config.stash:
        try:
            timeout = config.getoption("lemmata_timeout") or config.getini("lemmata_timeout")
            seconds = float(timeout) if timeout else None
        except (TypeError, ValueError, pytest.UsageError) as error:
            raise ReadError(f"lemmata's timeout must be a number of seconds: {error}") from None
        # One job: pytest-xdist is what spreads a suite over cores.
        cache = not config.getoption("lemmata_no_cache")
        config.stash[_OPTIONS] = Options(seconds, jobs=1, cache=cache, shared={})
        if cache:
            config.add_cleanup(Store().prune)
    return config.stash[_OPTIONS]


class SourceFile(pytest.File):
    def entries(self) -> list[Entry]:
        return resolve_all([self.path.name])

    def collect(self) -> Iterator[pytest.Item]:
        try:
            _options(self.config)
            with chdir(self.path.parent):
                entries = self.entries()
        except ReadError as error:
            raise self.CollectError(printable(str(error))) from None
        seen: Counter[str] = Counter()
        for entry in entries:
            name = printable(entry.id).replace("\n", " ").replace("::", ":")
            seen[name] += 1
            yield Check.from_parent(self, name=name + f"-{seen[name]}" * (seen[name] > 1), entry=entry)


class ConfiguredTargets(SourceFile):
    """The targets that the settings file names, relative to its folder."""

    def entries(self) -> list[Entry]:
        return resolve_all(self.config.getini("lemmata_targets"))


class Check(pytest.Item):
    def __init__(self, *, entry: Entry, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.entry = entry
        self.source = self.path.parent / entry.file if entry.file else self.path
        self.add_marker("lemmata")
        self.extra_keyword_matches.update(entry.tags)

    def runtest(self) -> None:
        try:
            (result,) = judge_all([self.entry], _options(self.config))
        except ReadError as error:
            raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
        result.file = os.fspath(self.source)
        strict = self.config.getoption("lemmata_strict") or self.config.getini("lemmata_strict")
        self.user_properties.append(("verdict", result.verdict))
        if is_finding(result, strict=strict):
            lines = [*Screen().detail(result, explain=True), f"{place(result)}: {result.verdict}"]
            pytest.fail("\n".join(lines), pytrace=False)
        if result.verdict in UNDECIDED and not result.expect:
            reason = printable("; ".join([result.verdict, *evidence(result)]))
            raise pytest.skip.Exception(reason, _use_item_location=True)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.source, (self.entry.line or 1) - 1, f"claim {self.name}"
