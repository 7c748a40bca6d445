"""Choosing the reader for a file."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from reportgen.data import delimited, solver_files, typed_files
from reportgen.data.files import Files, unpack
from reportgen.data.header import Expected
from reportgen.data.table import Origin, Table
from reportgen.decoding import to_utf8
from reportgen.errors import KeyPath, ReportgenError, SpecError
from reportgen.spec.sources import FileOptions

_TEXT_READERS = {
    "json": typed_files.read_json,
    "jsonl": typed_files.read_json,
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
    "arff": rb"(?i)(\s*%[^\n]*\n)*\s*@relation",
    "trace": rb"\* Trace Record",
    "solu": rb"=(opt|best|inf)=",
}


def read_table(origin: Origin, raw: bytes, options: FileOptions, expected: Expected) -> Table:
    kind: str | None = options.format
    if kind == "workbook" or (not kind and raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))):
        return typed_files.read_workbook(origin, raw, options, expected)
    if kind == "parquet" or (not kind and raw.startswith(b"PAR1\x15")):
        return typed_files.read_parquet(origin, raw)
    content, encoding = to_utf8(raw, origin.location, options.encoding)
    if encoding:
        origin.guess(f"Read as {encoding}, since it is not UTF-8; `encoding` names another.")
    suffix = PurePosixPath(origin.name.lower().removesuffix(".gz")).suffix
    by_content = (name for name, start in _OPENINGS.items() if re.match(start, content[:4096]))
    kind = kind or _EXTENSIONS.get(suffix) or next(by_content, "csv")
    if kind in _TEXT_READERS:
        return _TEXT_READERS[kind](origin, content)
    return delimited.read_delimited(origin, content, options, expected)


def open_tables(
    options: FileOptions, key: KeyPath, files: Files, expected: Expected
) -> Iterator[tuple[Table, dict[str, str]]]:
    """Each table of one entry of the spec, with the roles that are constant for it."""
    if options.path is None:
        name = f"DataFrame {int(key[1]) + 1}" if key[1:] else "DataFrame of instances"
        yield typed_files.read_frame(Origin(name, name), options.data), dict(options.set)
        return
    try:
        matches = files.find(options.path)
    except ReportgenError as error:
        raise SpecError(((*key, "path"), str(error))) from None
    for match in matches:
        algorithm = match.captures.get("algorithm")
        if algorithm is None or not expected.selected or algorithm in expected.selected:
            origin, raw = unpack(match, files.fetch(match))
            yield read_table(origin, raw, options, expected), match.captures | options.set
