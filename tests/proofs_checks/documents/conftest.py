import pytest

from proofs_checks.documents import judge, read_steps
from proofs_checks.run.settling import settled


@pytest.fixture
def steps_of(tmp_path):
    """Reads a document. Other files are given by name, with _ for the full stop."""

    def read(source, **files):
        for name, content in {"main_tex": source, **files}.items():
            (tmp_path / name.replace("_", ".")).write_text(content, encoding="utf-8")
        return read_steps(tmp_path / "main.tex")

    return read


@pytest.fixture
def results_of(steps_of):
    return lambda source, **files: settled([judge(step, 20) for step in steps_of(source, **files)])
