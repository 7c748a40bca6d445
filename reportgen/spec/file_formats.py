"""The names by which a spec asks for a reader."""

from typing import Literal

FileFormat = Literal[
    "csv",
    "spaces",
    "workbook",
    "parquet",
    "json",
    "jsonl",
    "arff",
    "trace",
    "solu",
    "embedded",
    "benchexec",
    "benchexec_table",
    "res",
    "perprof",
    "lab",
    "google_benchmark",
    "pytest_benchmark",
    "hyperfine",
    "jmh",
]
