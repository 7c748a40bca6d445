from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from reportgen import ReportgenError
from reportgen.ingest.load import load
from reportgen.readers.files import Memory
from reportgen.spec_file import parse_spec
from tests.data.mutation import VALID, examples, mutated

SPEC = """\
version: 1
title: A study
results:
  - path: r
    columns: {instance: instance, time: "t*", algorithm: [algorithm]}
    where: {run: [1, 2]}
    set: {dataset: X}
    encoding: utf-8
    separator: ","
    header_row: 1
instances: {name: "p{size}"}
algorithms: [A, {name: B, label: b}]
solved: [ok]
measures:
  time: &time {direction: minimize, limit: 60, missing: drop}
hypotheses:
  - {id: h, algorithm: A, against: B, γ0: 0, p0: 0.5, p1: 0.3, case: 1}
analyses:
  - binomial_test
  - {id: m, kind: mixed_model, measures: [time]}
  - {kind: consensus, of: [m], weights: {measures: {time: 2}}}
""".encode()
TOKENS = [
    *":-[]{},&*!|>%#'\"\n\t ?~",
    *("", "[]", "{}", "[[a]]", "{a: b}", "[{a: b}]", "*time", "<<", "!!set", "---", "null", "-1"),
    *("1e999", "nan", "80", "9" * 5000, "kind", "path", "data", "name", "size", "value", "limit"),
    *("measure", "status", "class", "column", "{run}", "{1}", "{é}", "{size}", "{algorithm}"),
    *("utf-16", "rot13", "idna", "hex", "unicode_escape", '"\\U99999999"', '"\\ud800"', "α"),
]


def test_the_spec_to_be_mutated_is_valid():
    assert load(parse_spec(SPEC, "s")[0], Memory({"r": VALID[0]})).data.algorithms == ["A", "B"]


@examples(250)
@given(mutated([SPEC], TOKENS))
def test_a_mutated_spec_gives_a_result_or_our_error(content):
    with suppress(ReportgenError):
        load(parse_spec(content, "s")[0], Memory({"r": VALID[0]}))


@examples(100)
@given(st.binary(max_size=100) | st.lists(st.sampled_from(TOKENS)).map("".join).map(str.encode))
def test_random_bytes_give_a_spec_or_our_error(content):
    with suppress(ReportgenError):
        parse_spec(content, "s")
