"""Formats that reportgen knows but does not read, each with the way out."""

import re

from reportgen.readers.content import Content

_AS_CSV = "Save its table as CSV"
_BINARY = {
    rb"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it, or pack it with gzip, bzip2 or xz",
    rb"MATLAB \d\.\d MAT-file": "a MATLAB .mat file. Save its matrix as CSV with `writematrix`",
    rb"\x89HDF\r\n": f"an HDF5 file. {_AS_CSV} or Parquet",
    rb"\x93NUMPY": "a NumPy array. Save it as CSV with a header, as `numpy.savetxt` can",
    rb"\x80[\x02-\x05]": f"a Python pickle, which could run code. {_AS_CSV} or Parquet",
    rb"SQLite format 3\0": "an SQLite database. Export the results as CSV",
    rb"ARROW1|FEA1": f"a Feather file. {_AS_CSV} or Parquet",
    rb"RD[XA][23]\n|X\n\0\0\0[\x02\x03]": "a file of R objects. Save its table with `write.csv`",
    rb"%PDF-": "a PDF. Name the file that its table was made from",
    rb"(?s).{12,40}brain\.Event:": "a TensorBoard log. Download its scalars as CSV",
    rb"(?s)PK\x03\x04.{26}(_journal/|header\.json|samples/)": (
        "a log of Inspect in its .eval format. Convert it with `inspect log convert --to json`"
    ),
    rb"(?s).{257}ustar": "a tar archive. Unpack it, and name the files in it",
}
_TEXT = {
    r"\\begin\{(tabular|longtable)|\A[^\n]*&[^\n]*\\\\\s*\n": (
        "a LaTeX table. Name the file that it was made from, or save its cells as CSV"
    ),
    r"\A\s*(<\?xml[^>]*>\s*)?<testsuites?\b": "a JUnit report. Name the benchmarks' own output",
    r"(?i)\A\s*<(!doctype html|html|table)\b": f"a web page. {_AS_CSV}",
    r"\A\s*<\?xml": f"XML, but not that of BenchExec or Catch2. {_AS_CSV}",
    r"^Benchmark +Time +CPU +Iterations": (
        "the console output of Google Benchmark. Run it with `--benchmark_out=FILE.json`"
    ),
    r"^# JMH version|^Benchmark +(\(\w+\) +)*Mode +Cnt +Score +Error +Units": (
        "the console output of JMH. Run it with `-rf json`"
    ),
    r"^-+ benchmark[^\n]*: \d+ tests -+$": (
        "the console output of pytest-benchmark. Run it with `--benchmark-json=FILE.json`"
    ),
    r"^  Time \(mean ± σ\):": "the console output of hyperfine. Run it with `--export-json`",
    r"^[^\n]{1,200}: Mean \+- std dev: ": "the console output of pyperf. Run it with `--output`",
    r"^[^\n]{1,200} x [\d,.]+ ops/sec ±": (
        "the console output of Benchmark.js. Save a JSON list of `name`, `unit` and `value`"
    ),
    r'\A\{"Time":"[^"]*","Action":"': "the output of `go test -json`. Run it without `-json`",
    r'\A\[\s*\{\s*"Julia"\s*:': f"a file of BenchmarkTools.jl. {_AS_CSV}",
    r"\A(suite = [^\n]*)?funcId = \d": (
        "an .info file of COCO or an old IOHprofiler. Export its runs as CSV with IOHanalyzer"
    ),
}
_SEARCHED = 4096


def _refuse(content: Content, found: list[str]) -> None:
    if found:
        raise content.origin.fault(None, f"this is {found[0]}.")


def refuse_binary(content: Content) -> None:
    head = content.data[:_SEARCHED]
    _refuse(content, [what for opening, what in _BINARY.items() if re.match(opening, head)])


def refuse_text(content: Content) -> None:
    head = content.head[:_SEARCHED]
    _refuse(content, [what for mark, what in _TEXT.items() if re.search(mark, head, re.MULTILINE)])
