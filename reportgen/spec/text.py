"""Bytes to text, for specs, templates and result files alike."""

import codecs
import json
from pathlib import Path

from bs4 import UnicodeDammit

from reportgen.errors import fault


def to_utf8(raw: bytes, file: str, encoding: str | None = None) -> tuple[bytes, str | None]:
    """UTF-8 with Unix line ends, and the encoding's name if it had to be guessed."""
    if not raw:
        return raw, None
    wanted = [encoding.lower()] if encoding else [json.detect_encoding(raw), "cp1252"]
    decoded = UnicodeDammit(raw, wanted)
    is_utf8 = decoded.original_encoding == "utf-8"
    if decoded.unicode_markup and (
        len(decoded.tried_encodings) > len(wanted)
        or decoded.contains_replacement_characters
        or (is_utf8 and decoded.detector.sniffed_encoding not in (None, "utf-8"))
    ):
        message = f"this is not {wanted[0]} text. Save the file as UTF-8, or give its `encoding`."
        raise fault(file, None, message)
    # A second copy of a large file costs more than decoding it did.
    content = decoded.markup if is_utf8 else (decoded.unicode_markup or "").encode()
    content = content.removeprefix(codecs.BOM_UTF8)
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content, "Windows-1252" if len(decoded.tried_encodings) > 1 else None


def read_text(path: Path) -> str:
    return to_utf8(path.read_bytes(), str(path))[0].decode()
