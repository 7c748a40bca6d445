"""Every format of result file, and how each is recognised."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from reportgen.readers import delimited, frames, json_files, solver_files, workbooks
from reportgen.readers.harnesses import (
    benchexec,
    google_benchmark,
    hyperfine,
    jmh,
    lab,
    perprof,
    pytest_benchmark,
    res,
)
from reportgen.readers.header import Expected
from reportgen.readers.table import Origin, Table
from reportgen.spec.sources import FileOptions
from reportgen.spec.text import to_utf8

_Read = Callable[[Origin, bytes, FileOptions, Expected], Table]
_SEARCHED_BYTES = 1 << 16


@dataclass(frozen=True)
class Reader:
    read: _Read
    opening: bytes = b"(?!)"
    marks: tuple[bytes, ...] = ()  # that must all follow soon after the opening
    extensions: tuple[str, ...] = ()
    is_binary: bool = False
    is_json: bool = False  # `format: json` still minds its units and errors

    def recognises(self, content: bytes) -> bool:
        head = content[:_SEARCHED_BYTES]
        return bool(re.match(self.opening, head)) and all(
            re.search(mark, head) for mark in self.marks
        )


def _without_options(read: Callable[[Origin, bytes], Table]) -> _Read:
    return lambda origin, content, *_: read(origin, content)


_OBJECT = rb'\s*\{\s*"'
_JSON = Reader(
    _without_options(json_files.read_json),
    rb'\s*(\[\s*)?\{\s*"',
    (),
    (".json", ".jsonl", ".ndjson"),
)
# The first that recognises a file reads it.
READERS = {
    "workbook": Reader(workbooks.read_workbook, rb"PK\x03\x04|\xd0\xcf\x11\xe0", is_binary=True),
    "parquet": Reader(_without_options(frames.read_parquet), rb"PAR1\x15", is_binary=True),
    "google_benchmark": Reader(
        google_benchmark.read,
        _OBJECT,
        (rb'"context"\s*:\s*\{', rb'"(num_cpus|executable|real_time)"'),
        is_json=True,
    ),
    "pytest_benchmark": Reader(
        pytest_benchmark.read,
        _OBJECT,
        (rb'"machine_info"\s*:|"fullname"\s*:[^{]*"params"',),
        is_json=True,
    ),
    "hyperfine": Reader(
        hyperfine.read,
        _OBJECT + rb'results"\s*:\s*\[\s*\{\s*"command"',
        (rb'"(mean|times|exit_codes)"',),
        is_json=True,
    ),
    "jmh": Reader(
        jmh.read, rb'\s*\[\s*\{\s*"', (rb'"(jmhVersion|primaryMetric)"\s*:',), is_json=True
    ),
    "lab": Reader(
        lab.read, _OBJECT + rb'[^"]*"\s*:\s*\{', (rb'"domain"\s*:', rb'"(problem|coverage)"\s*:')
    ),
    "benchexec": Reader(
        benchexec.read, rb"\s*<", (rb"BenchExec result|<result\s[^>]*(benchmarkname|tool)=",)
    ),
    "benchexec_table": Reader(benchexec.read_table, rb"tool\t[^\n]*\nrun set\t"),
    "res": Reader(
        res.read,
        rb"(?:[^\n]*\n){0,20}?---[-+][^\n]*\n\s*Name\s*\|",
        (rb"\|\s*Primal Bound\s*\|", rb"\A[^\n]*-\+-|\n-+\+-"),
    ),
    "perprof": Reader(
        perprof.read,
        rb"\s*---\s*\n(?:[^\n]*\n){0,12}?(algname|success|free_format|col_\w+):|#Name \S+\n",
    ),
    "json": _JSON,
    "jsonl": _JSON,
    "arff": Reader(
        _without_options(solver_files.read_arff),
        rb"(?i)(?:\s*+%[^\n]*\n)*+\s*@relation",
        (),
        (".arff",),
    ),
    "trace": Reader(_without_options(solver_files.read_trace), rb"\* Trace Record", (), (".trc",)),
    "solu": Reader(_without_options(solver_files.read_solu), rb"=(opt|best|inf)=", (), (".solu",)),
    "embedded": Reader(_without_options(delimited.read_embedded)),
    "csv": Reader(delimited.read_delimited),
    "spaces": Reader(delimited.read_delimited),
}
_UNREAD = {
    rb"\x28\xb5\x2f\xfd": "is packed with zstd. Unpack it, or pack it with gzip, bzip2 or xz",
    rb"MATLAB \d\.\d MAT-file": "is a MATLAB .mat file. Save its matrix as CSV with `writematrix`",
    rb"(?s).*?\\begin\{(tabular|longtable)|[^\n]*&[^\n]*\\\\\s*\n": (
        "is a LaTeX table. Name the file that it was made from, or save its cells as CSV"
    ),
}


def read_table(origin: Origin, raw: bytes, options: FileOptions, expected: Expected) -> Table:
    named = READERS[options.format] if options.format else None
    for reader in [named] if named else READERS.values():
        if reader.is_binary and (named or reader.recognises(raw)):
            return reader.read(origin, raw, options, expected)
    for opening, message in () if named else _UNREAD.items():
        if re.match(opening, raw[:4096]):
            raise origin.fault(None, f"this {message}.")
    content, encoding = to_utf8(raw, origin.location, options.encoding)
    if encoding:
        origin.guess(f"Read as {encoding}, since it is not UTF-8; `encoding` names another.")
    suffix = PurePosixPath(re.sub(r"\.(gz|bz2|xz)$", "", origin.name.lower())).suffix
    allowed = [one for one in READERS.values() if not named or (named is _JSON and one.is_json)]
    harnesses = [
        one for one in allowed if (one.marks or not one.extensions) and one.recognises(content)
    ]
    by_name = [named] if named else [one for one in allowed if suffix in one.extensions]
    by_content = [one for one in allowed if one.recognises(content)]
    return [*harnesses, *by_name, *by_content, READERS["csv"]][0].read(
        origin, content, options, expected
    )
