"""Read text as people save it, and write a file whole or not at all."""

from __future__ import annotations

import codecs
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from symbolic.syntax.errors import ReadError

MAX_BYTES = 20_000_000
# The little-endian mark of UTF-32 begins with that of UTF-16, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_GREEK_OR_SIGN = re.compile("[\u0391-\u03f5\u2070-\u2aff]")


def read_text(path: str | os.PathLike[str], limit: int = MAX_BYTES) -> str:
    """The text of a file in any usual encoding, with "\\n" at the end of each line."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            raise ReadError(f"{path}: this is not a regular file")
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > limit:
                raise ReadError(f"{path}: the file has {size:,} bytes; the limit is {limit // 10**6} MB")
            data = file.read(size)
    except OSError as error:
        raise ReadError(f"{path}: {_cause(error)}") from None
    try:
        text = _decode(data)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ReadError(f"{path}:{line}: the text is not valid {error.encoding}; save it as UTF-8") from None
    if "\0" in text:
        raise ReadError(f"{path}: this is not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    # Without a mark, UTF-16 shows by the zero byte beside each ASCII character.
    for start, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if data[start:200:2].count(0) * 4 > len(data[:200]):
            return data.decode(encoding)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        # Read as Latin-1, the UTF-8 part of a mixed file would silently become other letters.
        if _GREEK_OR_SIGN.search(data.decode("utf-8", "ignore")):
            raise
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return data.decode("latin-1")


def write_whole(path: str | os.PathLike[str], data: str | bytes, *, durable: bool = True) -> None:
    """Replace the file in one step, so that no reader and no crash ever sees a part of it.

    Unless `durable`, the data may still be lost to a power cut.
    """
    content = data.encode("utf-8", "backslashreplace") if isinstance(data, str) else data
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(content)  # a device or a pipe must not be replaced
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".lemmata-{os.urandom(8).hex()}.tmp")
        try:
            with open(draft, "xb") as file:
                file.write(content)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            with suppress(OSError):
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ReadError(f"{path}: cannot be written: {_cause(error)}") from None


def require_writable(path: Path, *, folder: bool = False) -> None:
    """Refuse, before any long work, an output that could not be written afterwards."""
    if os.path.exists(path) and os.path.isdir(path) != folder:
        raise ReadError(f"{path}: cannot be written: it is {'not ' if folder else ''}a folder")
    nearest = next(place for place in (path, *path.absolute().parents) if os.path.exists(place))
    if nearest != path and not nearest.is_dir():
        raise ReadError(f"{path}: cannot be written: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise ReadError(f"{path}: cannot be written: permission denied")


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
