"""Bytes to text, for specs, templates and result files alike."""

import codecs
import json
from pathlib import Path

from bs4 import UnicodeDammit

from reportgen.errors import ReportgenError, fault


def _not_text(file: str, encoding: str) -> ReportgenError:
    message = f"this is not {encoding} text. Save the file as UTF-8, or give its `encoding`."
    return fault(file, None, message)


def _as_declared(raw: bytes, file: str, encoding: str) -> tuple[bytes, str | None]:
    try:
        return raw.removeprefix(codecs.BOM_UTF8).decode(encoding).encode(), None
    except UnicodeError:
        raise _not_text(file, encoding) from None


def _as_detected(raw: bytes, file: str) -> tuple[bytes, str | None]:
    likely = [json.detect_encoding(raw), "cp1252"]
    # These are tried after the byte-order mark, which alone tells the order of UTF-16.
    decoded = UnicodeDammit(raw, user_encodings=likely)
    found, text = decoded.original_encoding, decoded.unicode_markup or ""
    is_expected = found in (decoded.detector.sniffed_encoding, *likely)
    if text and (decoded.contains_replacement_characters or not is_expected):
        raise _not_text(file, likely[0])
    # A second copy of a large file costs more than decoding it did.
    content = decoded.markup if found == "utf-8" else text.encode()
    return content, "Windows-1252" if found == "cp1252" else None


def to_utf8(raw: bytes, file: str, encoding: str | None = None) -> tuple[bytes, str | None]:
    """Returns UTF-8 with Unix line ends, and the encoding's name if it had to be guessed."""
    if not raw:
        return raw, None
    content, guess = _as_declared(raw, file, encoding) if encoding else _as_detected(raw, file)
    content = content.removeprefix(codecs.BOM_UTF8)
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content, guess


def read_text(path: Path) -> str:
    return to_utf8(path.read_bytes(), str(path))[0].decode()
