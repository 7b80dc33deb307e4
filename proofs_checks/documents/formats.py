"""Read a document of any format into the blocks that it prints."""

from __future__ import annotations

from pathlib import Path

from proofs_checks.documents.tex.archived import read_archived
from proofs_checks.documents.tex.blocks import Typescript
from proofs_checks.documents.tex.typescript import read_typescript
from proofs_checks.inputs.archives import archive_of
from proofs_checks.inputs.files import MARKDOWN


def read_source(path: Path, root: Path | None = None) -> Typescript:
    if archive := archive_of(path):
        return read_archived(path, archive)
    if path.suffix.lower() in MARKDOWN:
        from proofs_checks.documents.markdown.typescript import read_markdown

        return read_markdown(path)
    return read_typescript(path, root)
