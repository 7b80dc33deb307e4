"""What all tests share: a private cache, and the command line as a user runs it."""

import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEMMATA_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        for name in ("COLUMNS", "FORCE_COLOR", "NO_COLOR", "LEMMATA_DEBUG"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def lemmata_command():
    return [sys.executable, "-P", "-m", "proofs_checks.cli"]


@pytest.fixture
def lemmata(lemmata_command, tmp_path):
    """Runs the command in `tmp_path`. `env` adds to the environment; the rest goes to `subprocess.run`."""

    def run(*arguments, env=None, **options):
        usual = {"cwd": tmp_path, "capture_output": True, "text": True, "timeout": 600}
        environment = {**os.environ, **(env or {})}
        return subprocess.run([*lemmata_command, *map(str, arguments)], env=environment, **usual | options)

    return run
