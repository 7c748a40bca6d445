"""Finding the files that a spec names, and fetching their bytes within the limits."""

import bz2
import glob
import gzip
import hashlib
import io
import lzma
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Protocol

from reportgen import limits
from reportgen.errors import ReportgenError, fault, suggestion
from reportgen.names import natural_key
from reportgen.readers.patterns import Captures, Pattern, is_pattern
from reportgen.readers.table import Origin
from reportgen.spec.paths import public_name
from reportgen.spec.sources import CAPTURE
from reportgen.spec.text import to_utf8

_PACKED = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh\d1AY)|(?P<xz>\xfd7zXZ)")
_OPENERS: dict[str, Any] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}
_WORTH_A_THREAD = limits.MEGABYTE


@dataclass(frozen=True)
class Match:
    path: str
    name: str
    readings: Sequence[Captures] = ({},)  # of the path by its pattern, the likeliest first
    is_on_disk: bool = True


class Files(Protocol):
    def find(self, pattern: str) -> list[Match]: ...

    def fetch(self, match: Match) -> bytes: ...


def read_bounded(path: str | Path, most: int) -> bytes:
    """Reads at most one byte more than `most`, so that the caller can tell."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            raise fault(str(path), None, "this is not a regular file. Name a file.")
        with open(path, "rb") as file:
            return file.read(min(most, os.fstat(file.fileno()).st_size) + 1)
    except OSError as error:
        message = f"cannot be read ({error.strerror}). Check the path and its permissions."
        raise fault(str(path), None, message) from None


def read_results(match: Match) -> bytes:
    if os.path.isfile(match.path) and os.path.getsize(match.path) > limits.FILE_BYTES:
        raise too_large(Origin(match.path, match.name), limits.FILE_BYTES)
    return read_bounded(match.path, limits.FILE_BYTES)


class Folder:
    """Files relative to the spec's folder."""

    def __init__(self, base: Path) -> None:
        self.base = base
        self.fetched: list[Path] = []

    def find(self, pattern: str) -> list[Match]:
        pattern = PurePosixPath(pattern.replace("\\", "/")).as_posix()
        if os.path.lexists(self.base / pattern):
            return [Match(str(self.base / pattern), public_name(pattern))]
        if not is_pattern(pattern):
            folder = (self.base / pattern).parent
            nearby = sorted(glob.glob("*", root_dir=folder))
            remedy = suggestion(Path(pattern).name, nearby) if nearby else ""
            raise ReportgenError(
                f"there is no file {pattern!r} (paths are relative to the spec). {remedy}".strip()
            )
        wildcard = "*".join(map(glob.escape, CAPTURE.sub("*", pattern).split("*")))
        compiled = Pattern(pattern, stop="/")
        matches = []
        for found in sorted(glob.glob(wildcard, root_dir=self.base), key=natural_key):
            path = Path(found).as_posix()
            # ~$ marks the lock file of an open workbook.
            if (readings := compiled.readings(path)) and not Path(path).name.startswith("~$"):
                matches.append(Match(str(self.base / path), public_name(path, pattern), readings))
        if not matches:
            raise ReportgenError(f"no file matches {pattern!r}. Paths are relative to the spec.")
        return matches

    def fetch(self, match: Match) -> bytes:
        self.fetched.append(Path(match.path))
        return read_results(match)


class Memory:
    """Files taken from a report. Nothing else can be reached through this."""

    def __init__(self, contents: dict[str, bytes]) -> None:
        self.contents = contents

    def find(self, pattern: str) -> list[Match]:
        if pattern not in self.contents:
            raise ReportgenError(f"the report holds no file {pattern!r}.")
        return [Match(pattern, pattern, is_on_disk=False)]

    def fetch(self, match: Match) -> bytes:
        return self.contents[match.path]


def too_large(origin: Origin, most: int) -> ReportgenError:
    return origin.fault(
        None,
        f"unpacked, this is over the limit of {most // limits.MEGABYTE:,} MB for its format. "
        "Keep only the rows and columns that you need, as CSV.",
    )


@contextmanager
def checksummed(origin: Origin, stored: bytes) -> Iterator[None]:
    """Gives `origin` its checksum. That of a large file is worked out beside the block."""
    if len(stored) < _WORTH_A_THREAD:
        origin.sha256 = hashlib.sha256(stored).hexdigest()
        yield
        return
    with ThreadPoolExecutor(1) as second_core:
        digest = second_core.submit(hashlib.sha256, stored)
        yield
    origin.sha256 = digest.result().hexdigest()


def unpack(match: Match, raw: bytes) -> tuple[Origin, bytes]:
    origin = Origin(match.path, match.name, is_on_disk=match.is_on_disk)
    if not (packer := _PACKED.match(raw)):
        return origin, raw
    try:
        # Measured before it is kept, so that a refusal costs no memory.
        with _OPENERS[str(packer.lastgroup)](io.BytesIO(raw)) as packed:
            while packed.read(1 << 24):
                if packed.tell() > limits.FILE_BYTES:
                    raise too_large(origin, limits.FILE_BYTES)
            packed.seek(0)
            return origin, packed.read()
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        message = f"this {packer.lastgroup} file is cut off or damaged. Make it again."
        raise origin.fault(None, message) from None


def read_attachment(origin: Origin, relative: str) -> tuple[Origin, bytes] | None:
    """Reads a file that another one names, if it is in that one's folder or below it."""
    inner = PurePosixPath(relative.replace("\\", "/"))
    path = Path(origin.location).parent / inner
    is_below = not (inner.is_absolute() or ".." in inner.parts or ":" in relative)
    if not (origin.is_on_disk and is_below and os.path.isfile(path)):
        return None
    match = Match(str(path), (PurePosixPath(origin.name).parent / inner).as_posix())
    attached, content = unpack(match, stored := read_results(match))
    attached.sha256 = hashlib.sha256(stored).hexdigest()
    origin.attachments.append(attached)
    return attached, to_utf8(content, attached.location)[0]
