"""The hooks of the pytest plugin. Every pytest run loads this module, so it imports the rest on demand."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

_TIMEOUT = "Seconds for each claim or step."


def pytest_addoption(parser: pytest.Parser) -> None:
    strict = "Fail on tested, unknown and skipped too."
    parser.addini("lemmata_targets", "Papers, results, files and folders to verify.", "args")
    parser.addini("lemmata_timeout", _TIMEOUT)
    parser.addini("lemmata_strict", strict, "bool", default=False)
    group = parser.getgroup("lemmata")
    group.addoption("--lemmata-timeout", metavar="SECONDS", help=_TIMEOUT)
    group.addoption("--lemmata-strict", action="store_true", help=strict)
    group.addoption("--lemmata-no-cache", action="store_true", help="Neither read nor write the cache.")


def pytest_load_initial_conftests(early_config: pytest.Config, parser: pytest.Parser) -> None:
    """In pytest 9, `[tool.pytest]` tells `5` from `"5"`. The setting may be either."""
    try:
        early_config.getini("lemmata_timeout")
    except (TypeError, pytest.UsageError):
        parser.addini("lemmata_timeout", _TIMEOUT, "float")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "lemmata: a claim, or a step of a document, that lemmata checks")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    config, suffix = parent.config, file_path.suffix
    if file_path == config.inipath:
        return _settings(parent, with_paths=True)
    if suffix not in (".toml", ".tex"):
        return None
    named = parent.session.isinitpath(file_path)
    if not named and not (suffix == ".toml" and file_path.name.startswith("test_")):
        return None
    from proofs_checks.report.pytest_items import SourceFile, is_other_toml

    if suffix == ".toml" and is_other_toml(file_path):
        return None
    return SourceFile.from_parent(parent, path=file_path)


@pytest.hookimpl(hookwrapper=True)  # the newer `wrapper` would stop every run under an older pluggy
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, None]:
    """With no path on the command line, the configured targets run wherever `testpaths` points."""
    outcome = yield
    if collector is collector.session and outcome.excinfo is None and outcome.get_result().passed:
        outcome.get_result().result.extend(filter(None, [_settings(collector, with_paths=False)]))


def _settings(parent: pytest.Collector, *, with_paths: bool) -> pytest.Collector | None:
    config = parent.config
    if not config.getini("lemmata_targets") or (config.args_source == config.ArgsSource.ARGS) != with_paths:
        return None
    from proofs_checks.report.pytest_items import ConfiguredTargets

    return ConfiguredTargets.from_parent(parent, path=config.inipath or config.rootpath / "lemmata_targets")
