"""The trusted part: only `check` turns a certificate into a theorem."""

from proofs_checks.kernel.rules import Theorem, check
from proofs_checks.kernel.steps import Rejected

__all__ = ["Rejected", "Theorem", "check"]
