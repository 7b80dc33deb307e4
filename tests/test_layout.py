"""What import-linter cannot hold of the layout."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCES = [
    path for name in ("symbolic", "derivations", "proofs_checks") for path in (ROOT / name).rglob("*.py")
]


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in SOURCES)
    names = Counter(node.name for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []


def test_few_modules_lie_loose_in_proofs_checks():
    assert (
        len([path for path in (ROOT / "proofs_checks").glob("*.py") if not path.stem.startswith("__")]) <= 4
    )
