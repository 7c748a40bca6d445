"""The JSON of pyperf and pyperformance."""

from collections.abc import Iterator

from reportgen.readers.content import Content
from reportgen.readers.harnesses.common import Record, understood
from reportgen.readers.harnesses.measurements import Measurement, measured_table
from reportgen.readers.table import Harness, InputTable

NAME = "pyperf"
_VERSIONS = ("1.0", 5, 6)
_MEASURES = {"second": "time", "byte": "memory", "integer": "cost"}


def recognises(content: Content) -> bool:
    run = content.fields("benchmarks", 0, "runs", 0)
    return bool(run) and run <= {"metadata", "values", "samples", "warmups"}


def _measurements(document: Record) -> Iterator[Measurement]:
    """Metadata stand at the highest level that shares them. A calibration has no values."""
    for benchmark in document["benchmarks"]:
        shared = document.get("metadata", {}) | benchmark.get("common_metadata", {})
        for run in benchmark["runs"]:
            metadata = shared | benchmark.get("metadata", {}) | run.get("metadata", {})
            measure = _MEASURES[metadata.get("unit", "second")]
            for value in run.get("values", run.get("samples", ())):
                yield Measurement(str(metadata["name"]), {measure: float(value)})


def read(content: Content) -> InputTable:
    with understood(content, NAME):
        document = content.json()
        if document["version"] not in _VERSIONS:
            raise ValueError(f"its format has the version {document['version']}")
        return measured_table(content, list(_measurements(document)), Harness(NAME, is_timing=True))
