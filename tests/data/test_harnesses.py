"""Each harness's file, for a build whose three benchmarks take `factor` times 1, 2 and 3 s."""

import json
from contextlib import suppress

import pytest
from hypothesis import given

from reportgen import ReportgenError, Spec
from reportgen.ingest.load import load
from reportgen.readers.files import Memory
from tests.data.mutation import TOKENS, examples, mutated
from tests.data.reading import read, read_spec, refusal, workbook

TIME = "measures: {time: {direction: minimize}}\n"


def google(times, name):
    unit, scale = ("ns", 1e9) if name == "old" else ("us", 1e6)
    runs = [
        {
            "name": f"b{i}",
            "run_name": f"b{i}",
            "run_type": "iteration",
            "real_time": t * scale,
            "time_unit": unit,
        }
        for i, t in times
    ]
    spread = runs[0] | {"name": "b0_stddev", "run_type": "aggregate", "aggregate_name": "stddev"}
    return json.dumps({"context": {"num_cpus": 2}, "benchmarks": [*runs, spread]})


def pytest_benchmark(times, name):
    runs = [
        {"fullname": f"b{i}", "stats": {"mean": t, "stddev": 0.1, "data": [t, t]}} for i, t in times
    ]
    return json.dumps({"machine_info": {}, "benchmarks": runs})


def hyperfine(times, name):
    return json.dumps(
        {
            "results": [
                {"command": f"b{i}", "mean": t, "times": [t, t], "exit_codes": [0, 0]}
                for i, t in times
            ]
        }
    )


def jmh(times, name):
    runs = [
        {
            "jmhVersion": "1.37",
            "benchmark": "b",
            "mode": "avgt",
            "params": {"n": str(i)},
            "primaryMetric": {"score": 1e3 * t, "scoreUnit": "ms/op"},
        }
        for i, t in times
    ]
    return json.dumps(runs)


def lab(times, name):
    return json.dumps(
        {
            f"r{i}": {
                "algorithm": name,
                "domain": "d",
                "problem": f"p{i}",
                "coverage": 1,
                "total_time": t,
            }
            for i, t in times
        }
    )


def benchexec(times, name):
    runs = (
        f'<run name="t{i}"><column title="status" value="false(unreach-call)"/>'
        f'<column title="category" value="correct"/><column title="cputime" value="{t}s"/></run>'
        for i, t in times
    )
    return f'<?xml version="1.0"?>\n<result tool="{name}" timelimit="60s">{"".join(runs)}</result>'


def res(times, name):
    rule, rows = (
        "------+--------------+------+\n",
        "".join(f"p{i} 1e+20 {t} ok\n" for i, t in times),
    )
    return f"{rule}Name  | Primal Bound | Time |\n{rule}{rows}{rule}@02 timelimit: 60\n@01 {name}\n"


def perprof(times, name):
    return f"---\nalgname: {name}\nsuccess: done\n---\n" + "".join(
        f"p{i} done {t}\n" for i, t in times
    )


WRITERS = [google, pytest_benchmark, hyperfine, jmh, lab, benchexec, res, perprof]
BUILDS = {"old": list(enumerate([1.0, 2.0, 3.0])), "new": list(enumerate([2.0, 4.0, 6.0]))}


@pytest.mark.parametrize("writer", WRITERS)
def test_times_are_read_in_seconds_and_init_builds_the_right_winner(project, writer):
    paths = [project.write(f"{name}.out", writer(times, name)) for name, times in BUILDS.items()]
    table = read_spec(project, "results: ['{algorithm}.out']\n" + TIME).table()
    assert {name: list(row.values()) for name, row in table.items()} == {
        "new": pytest.approx([2, 4, 6]),
        "old": pytest.approx([1, 2, 3]),
    }
    assert project.run("init", *paths, "--out", project.spec, "--force").status == 0
    result = project.build().analyses["comparison"].results[0]
    assert (result.measure, result.leader, result.n) == ("time", "old", 3)


@pytest.mark.parametrize(
    ("writer", "name"),
    list(
        zip(
            WRITERS,
            ["Google", "pytest-benchmark", "hyperfine", "JMH", "Lab", "BenchExec", "SCIP"],
            strict=False,
        )
    ),
)
def test_a_cut_off_file_names_its_harness(project, writer, name):
    content = writer(BUILDS["old"], "old")
    message = refusal(read, project, content[: int(0.7 * len(content))], TIME, name="a.out")
    assert name in message and "cut off" in message


def test_xml_entities_are_refused(project):
    content = benchexec(BUILDS["old"], "&x;").replace("\n", '\n<!DOCTYPE result [<!ENTITY x "y">]>')
    assert "entities" in refusal(read, project, content, TIME, name="a.xml")


@pytest.mark.parametrize(
    ("writer", "old", "new"),
    [
        (google, '"real_time"', '"error_occurred": true, "real_time"'),
        (hyperfine, "[0, 0]", "[1, 1]"),
        (lab, '"coverage": 1', '"coverage": 0'),
        (benchexec, "correct", "wrong"),
        (res, " ok", " fail (abort)"),
        (perprof, "p0 done", "p0 stalled"),
    ],
)
def test_a_failed_run_is_unsolved(project, writer, old, new):
    project.write("old.out", writer(BUILDS["old"], "old").replace(old, new, 1))
    solved = read_spec(project, "results: ['{algorithm}.out']\n" + TIME).data.solved
    assert not solved[0] and solved[-2:].all()


@examples(300)
@given(mutated([writer(BUILDS["old"], "old").encode() for writer in WRITERS], TOKENS))
def test_a_mutated_file_gives_a_result_or_our_error(content):
    with suppress(ReportgenError):
        load(
            Spec(results=["r"], measures={"time": {"direction": "minimize"}}),
            Memory({"r": content}),
        )


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("p1,1,2\np2,3,4\n", "headers: [instance, A, B]"),
        ("instance,A,B\np1,1*,2\np2,3 ± 1,4 (0.5)\n", ""),
        ("instance,A,B\np1,1,2\np2,3,4\np3,/,/\n", "missing_marks: [/]"),
        ("instance,A,B\np1,0,2\np1,2,2\np2,3,4\n", "repeats: runs"),
        (
            workbook(
                a=[
                    ["instance", "A", None, "B", None],
                    [None, *["Mean", "Std"] * 2],
                    ["p1", 1, 9, 2, 9],
                    ["p2", 3, 9, 4, 9],
                ]
            ),
            "header_row: [1, 2], columns: {cost: '{algorithm} Mean'}",
        ),
    ],
    ids=["no header", "stars", "marks", "repeats", "merged header"],
)
def test_the_tables_of_papers(project, content, options):
    table = read(project, content, options=options).table()
    assert [[table[name][row] for row in ("p1", "p2")] for name in table] == [[1, 3], [2, 4]]
