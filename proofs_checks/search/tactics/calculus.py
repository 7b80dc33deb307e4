"""Goals about integrals, series, limits and entropies."""

from __future__ import annotations

from proofs_checks.search.tactics.kinds import Tactics

AS_WRITTEN: Tactics = ()
STRUCTURAL: Tactics = ()
LAST: Tactics = ()
