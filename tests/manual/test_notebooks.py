import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from symbolic.claims import VERDICTS

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def told(notebook):
    """The verdicts and the figures, in order. Witnesses and proofs may change as search does."""
    found = []
    for output in outputs(notebook):
        data = output.get("data", {})
        text = "" if "text/latex" in data else output.get("text") or data.get("text/plain", "")
        found += ["figure"] if "image/png" in data else re.findall(rf"\b(?:{'|'.join(VERDICTS)})\b", text)
    return found


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_tells_what_was_committed(path, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    committed, fresh = nbformat.read(path, 4), nbformat.read(path, 4)
    assert "proved" in told(committed)
    assert not any(o.output_type == "error" or o.get("name") == "stderr" for o in outputs(committed))
    NotebookClient(fresh, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert told(fresh) == told(committed)
