"""Read a LaTeX document as a referee does, and judge its claims a step at a time."""

from proofs_checks.documents.judging.verdicts import judge
from proofs_checks.documents.reader import Document, read_document, read_steps
from proofs_checks.documents.steps import DocumentStep

__all__ = ["Document", "DocumentStep", "judge", "read_document", "read_steps"]
