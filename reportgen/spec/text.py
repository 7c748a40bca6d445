"""Bytes to text, for specs and result files alike."""

import codecs
from pathlib import Path

from reportgen.errors import fault

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_WINDOWS = {0x81, 0x8D, 0x8F, 0x90, 0x9D}


def _detect(raw: bytes) -> str:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    head = raw[:4096]
    if head.count(0) > len(head) // 4:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    return "utf-8"


def _as_windows(raw: bytes) -> str:
    """Lines that are UTF-8 stay so: two programs may have written to one file."""
    if raw.decode(errors="ignore").isascii():
        return raw.decode("cp1252")
    lines = []
    for line in raw.splitlines(keepends=True):
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            if set(line) & _NOT_WINDOWS:
                return raw.decode("cp1252")  # raises with the place in the whole file
            lines.append(line.decode("cp1252"))
    return "".join(lines)


def to_utf8(raw: bytes, file: str, encoding: str | None = None) -> tuple[bytes, str | None]:
    """UTF-8 with Unix line ends, and the encoding's name if it had to be guessed."""
    chosen, guessed = encoding or _detect(raw), None
    if chosen != "utf-8" or not raw.isascii():
        try:
            try:
                text = raw.decode(chosen)
            except UnicodeDecodeError:
                if encoding or chosen != "utf-8":
                    raise
                text, guessed = _as_windows(raw), "Windows-1252"
            raw = text.removeprefix("\ufeff").encode()
        except UnicodeError as error:
            line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
            message = f"this is not {chosen} text. Save the file as UTF-8, or give its `encoding`."
            raise fault(file, line, message) from None
    if b"\r" in raw:
        raw = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return raw, guessed


def read_text(path: Path) -> str:
    return to_utf8(path.read_bytes(), str(path))[0].decode()
