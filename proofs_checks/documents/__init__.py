"""Check the displayed formulas of a LaTeX document, a step at a time."""

from proofs_checks.documents.steps import DocumentStep, read_steps
from proofs_checks.documents.verdicts import judge

__all__ = ["DocumentStep", "judge", "read_steps"]
