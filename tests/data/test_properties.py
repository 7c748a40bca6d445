import gzip
import io
from contextlib import suppress
from unittest import mock

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from reportgen import ReportgenError, Spec
from reportgen.data.summary import summarise
from reportgen.ingest.load import load
from reportgen.names import clean
from reportgen.readers import delimited
from reportgen.readers.files import Memory
from reportgen.writers.csv_files import to_csv
from tests.data.mutation import TOKENS, VALID, examples, mutated
from tests.data.reading import workbook

TIME = {"time": {"direction": "minimize", "limit": 60}}
SPECS = [
    Spec(results=["r"], measures=TIME),
    Spec(results=["r"], measures=TIME, algorithms=["A", "B"], solved=["ok"]),
    Spec(results=["r"], measures={"time": {"direction": "maximize", "missing": 0}}),
    Spec(results=["r"], measures={"time": {"direction": "minimize", "limit": "column"}}),
    Spec(results=[{"path": "r", "header_row": 2}], measures=TIME),
    Spec(results=[{"path": "r", "columns": {"time": "{algorithm}"}}], measures=TIME),
    Spec(
        results=[{"path": "r", "where": {"run": 1}}], measures=TIME, instances={"name": "p{size}"}
    ),
    Spec(results=["valid"], measures=TIME, instances="r"),
    Spec(results=[{"path": "r", "format": "embedded"}], measures=TIME),
]
FRAME = pd.read_csv(io.BytesIO(VALID[0]))
PACKED = [
    gzip.compress(VALID[0], mtime=0),
    FRAME.to_parquet(),
    workbook(a=[list(FRAME), *FRAME.to_numpy().tolist()]),
]


def outcome(spec, content):
    loaded = load(spec, Memory({"r": content, "valid": VALID[0]}))
    data = loaded.data
    return data.instances.tolist(), repr(data.scores("time").values.tolist()), summarise(data)


@examples(200)
@given(mutated(VALID, TOKENS))
def test_a_mutated_file_gives_a_result_or_our_error(content):
    for spec in SPECS:
        with suppress(ReportgenError):
            outcome(spec, content)


@examples(100)
@given(mutated(PACKED, TOKENS) | st.binary(max_size=200))
def test_mutated_or_random_bytes_give_a_result_or_our_error(content):
    with suppress(ReportgenError):
        outcome(SPECS[0], content)


@examples(150)
@given(mutated(VALID[:4], TOKENS))
def test_a_mutated_file_reads_alike_by_the_path_for_large_files(content):
    def attempt():
        try:
            return outcome(SPECS[0], content)
        except ReportgenError as error:
            return str(error)

    small = attempt()
    with mock.patch.object(delimited, "LARGE_BYTES", 0):
        assert attempt() == small


NAMES = (st.sampled_from(TOKENS) | st.text(max_size=6)).map(clean).filter(bool)


@examples(100)
@given(
    st.dictionaries(
        st.tuples(NAMES, NAMES, NAMES), st.floats(-1e100, 1e100), min_size=1, max_size=4
    ),
    NAMES,
)
def test_embedded_data_reads_back_exactly(values, kind):
    keys = zip(("dataset", "instance", "algorithm"), zip(*values, strict=True), strict=True)
    content = to_csv([*keys, ("class", [kind] * len(values)), ("=z (s)", list(values.values()))])
    spec = Spec(
        results=[{"path": "r", "format": "embedded"}],
        measures={"=z (s)": {"direction": "minimize"}},
    )
    data = load(spec, Memory({"r": content})).data
    runs, k = data.runs, len(data.algorithms)
    found = {
        (runs.datasets[cell // k], runs.instances[cell // k], data.algorithms[cell % k]): value
        for cell, value in zip(runs.cell, runs.recorded["=z (s)"], strict=True)
    }
    assert (found, set(data.facts.classes)) == (values, {kind})
