"""Keep a folder of certificates up to date with a run."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from proofs_checks.inputs.files import write_whole
from symbolic.syntax.errors import ReadError

_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)
_HEAD = re.compile(rb'\{\s+"format": 1,\s+"id": (".*"),\s+"statement": ')


def _id_in(path: Path) -> str | None:
    """None for any file that is not a certificate."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        return str(json.loads(found[1])) if (found := _HEAD.match(file.read(10_000))) else None
    return None


def update(
    folder: Path, certificates: list[tuple[str, str]], ids: Collection[str], documents: Collection[str]
) -> None:
    """Write each id's certificate. Remove older ones of these `ids`, and of any line of these `documents`."""
    os.makedirs(folder, exist_ok=True)
    taken, written = Counter[str](), set[str]()
    for name, certificate in certificates:
        # An id is the user's text: it must name no other folder or device, nor clash where case is ignored.
        stem = re.sub(r"[^A-Za-z0-9_.-]+", "-", name.replace("/", "--")).strip(".-")[-120:].lstrip(".")
        stem = _DEVICE.sub(r"\1_", stem or "claim")
        taken[stem.lower()] += 1
        path = folder / (stem + f"+{taken[stem.lower()]}" * (taken[stem.lower()] > 1) + ".json")
        write_whole(path, certificate)
        written.add(path.name.lower())
    for path in folder.glob("*.json"):
        older = _id_in(path) if path.name.lower() not in written and path.is_file() else None
        if older is not None and (older in ids or re.sub(r":\d+(#\d+)?$", "", older) in documents):
            try:
                path.unlink()
            except OSError as error:
                raise ReadError(
                    f"{path}: it is out of date, but cannot be removed: {error.strerror}"
                ) from None
