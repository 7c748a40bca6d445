"""Choosing the reader for a file."""

import re
from pathlib import PurePosixPath

from reportgen.readers import delimited, frames, json_files, solver_files, workbooks
from reportgen.readers.header import Expected
from reportgen.readers.table import Origin, Table
from reportgen.spec.sources import FileOptions
from reportgen.spec.text import to_utf8

_TEXT_READERS = {
    "json": json_files.read_json,
    "jsonl": json_files.read_json,
    "arff": solver_files.read_arff,
    "trace": solver_files.read_trace,
    "solu": solver_files.read_solu,
    "embedded": delimited.read_embedded,
}
_EXTENSIONS = {
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "json"),
    **{".arff": "arff", ".trc": "trace", ".solu": "solu"},
}
_OPENINGS = {
    "json": rb'\s*(\[\s*)?\{\s*"',
    "arff": rb"(?i)(?:\s*+%[^\n]*\n)*+\s*@relation",
    "trace": rb"\* Trace Record",
    "solu": rb"=(opt|best|inf)=",
}
_PACKED = re.compile(rb"(?P<bzip2>BZh\d1AY)|(?P<xz>\xfd7zXZ)|(?P<zstd>\x28\xb5\x2f\xfd)")


def read_table(origin: Origin, raw: bytes, options: FileOptions, expected: Expected) -> Table:
    kind: str | None = options.format
    if kind == "workbook" or (not kind and raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))):
        return workbooks.read_workbook(origin, raw, options, expected)
    if kind == "parquet" or (not kind and raw.startswith(b"PAR1\x15")):
        return frames.read_parquet(origin, raw)
    if not kind and (packer := _PACKED.match(raw)):
        message = f"this is packed with {packer.lastgroup}. Unpack it, or pack it with gzip."
        raise origin.fault(None, message)
    content, encoding = to_utf8(raw, origin.location, options.encoding)
    if encoding:
        origin.guess(f"Read as {encoding}, since it is not UTF-8; `encoding` names another.")
    suffix = PurePosixPath(origin.name.lower().removesuffix(".gz")).suffix
    by_content = (name for name, start in _OPENINGS.items() if re.match(start, content[:4096]))
    kind = kind or _EXTENSIONS.get(suffix) or next(by_content, "csv")
    if kind in _TEXT_READERS:
        return _TEXT_READERS[kind](origin, content)
    return delimited.read_delimited(origin, content, options, expected)
