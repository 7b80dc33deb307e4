import pytest

from proofs_checks.documents.tex.blocks import NUMBER, Display
from proofs_checks.documents.tex.typescript import read_typescript
from symbolic.latex.tokens import BROKEN, written


@pytest.fixture
def typeset(tmp_path):
    """Reads main.tex. Other files are given by their paths."""

    def read(source, files=()):
        for name, content in {"main.tex": source, **dict(files)}.items():
            path = tmp_path / "root" / "paper" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8")
        return read_typescript(tmp_path / "root" / "paper" / "main.tex", tmp_path / "root")

    return read


@pytest.fixture
def displays():
    """Each display without blanks and numbers, or "?" if any of it is unread."""

    def shown(display):
        if display.unread or any(token.text == BROKEN for token in display.tokens):
            return "?"
        return written(token for token in display.tokens if token.text != NUMBER).replace(" ", "")

    return lambda typescript: [shown(block) for block in typescript.blocks if isinstance(block, Display)]
