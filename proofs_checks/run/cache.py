"""Proofs found earlier, by the content of their claims. A hit is replayed, never believed."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from proofs_checks import kernel
from proofs_checks.inputs.files import read_text, write_whole
from proofs_checks.judge.dependencies import in_order
from proofs_checks.judge.trust import Trust, establishes
from proofs_checks.results import Result
from proofs_checks.run import certificates
from proofs_checks.run.data import from_data, to_data
from symbolic import clock
from symbolic.claims import Claim
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Node

FORMAT = 1


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / f"proofs-{FORMAT}"

    def _path(self, claim: Claim) -> Path:
        key = fingerprint(claim)
        return self.folder / key[:2] / f"{key[2:]}.json"

    def recall(self, claim: Claim) -> Result | None:
        """The claim's result, if the kernel accepts the stored proof as a proof of this very claim."""
        start, path = clock.now(), self._path(claim)
        if claim.cited or claim.lowered is None:
            return None
        try:
            entry = json.loads(read_text(path, certificates.MAX_BYTES))
            lemma = certificates.from_document(entry["certificate"])[1]
            if not establishes(lemma, claim.lowered) or entry["checksum"] != _digest(entry["result"]):
                return None
            citations = kernel.check(lemma).citations
            result = from_data(entry["result"])
        except Exception:  # whatever is wrong with an entry, it is a miss
            return None
        if result.verdict != "proved" or Trust(in_order([claim])).refused(citations):
            return None
        result.id, result.certificate = claim.id, lemma
        result.rests_on = sorted({citation.name for citation in citations})
        result.seconds = clock.now() - start
        return result

    def store(self, claim: Claim, result: Result) -> None:
        if result.certificate is None:
            return
        shown = to_data(result)
        certificate = certificates.to_document(result.certificate, claim.id)
        entry = {"result": shown, "checksum": _digest(shown), "certificate": certificate}
        with suppress(ReadError):  # a cache that cannot be written only costs time
            write_whole(self._path(claim), json.dumps(entry), durable=False)


def fingerprint(claim: Claim) -> str:
    """A digest of what the claim says and how it is proved, and likewise of all that it uses.

    Its own id is left out: that of a document's step changes whenever a line is added above it.
    """
    digests: dict[Claim, str] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, Claim):
            return [value.id, digests.get(value)]  # facts and the library's lemmas go by their id alone
        if isinstance(value, Node):
            return text(value)
        if isinstance(value, tuple | list):
            return [plain(item) for item in value]
        if is_dataclass(value):
            return [type(value).__name__, *(plain(getattr(value, field.name)) for field in fields(value))]
        return repr(value)

    for c in in_order([claim]):
        written = [list(c.shows.items()), c.givens, c.setting.definitions, c.setting.declarations]
        digests[c] = _digest(plain([c.statement, written, c.hints, c.cited, c.prose]))
    return digests[claim]


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()
