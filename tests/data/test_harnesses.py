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


def statuses(project, content, name="a.out"):
    return read(project, content, TIME, name=name).data.runs.status.tolist()


@pytest.mark.parametrize("writer", [google, pytest_benchmark, hyperfine, jmh, lab])
def test_the_order_of_keys_does_not_matter(project, writer):
    def backwards(pairs):
        return dict(reversed(pairs))

    content = writer(BUILDS["old"], "old")
    turned = json.dumps(json.loads(content, object_pairs_hook=backwards))
    assert read(project, turned, TIME).table() == read(project, content, TIME).table()


def test_the_words_and_the_limit_of_a_res_file(project):
    words = ["ok (vipr-verified)", "ok (1/1)", "gaplimit", "sollimit", "fail", "fail (abort)"]
    content = res(list(enumerate([2] * 6)), "s").replace("timelimit: 60", "timelimit: 1e+06")
    for word in words:
        content = content.replace("2 ok\n", f"2 {word}\n", 1)
    assert statuses(project, content) == ["ok"] * 4 + ["wrong", "crash"]
    assert read(project, content, TIME).data.spec.measures["time"].limit == 1_000_000


def test_the_limit_of_lab_is_the_planners(project):
    runs = json.loads(lab(BUILDS["old"], "old"))
    for run, left in zip(runs.values(), [2, 59, 58], strict=True):
        run |= {"planner_time_limit": 60, "limit_search_time": left}
    assert read(project, json.dumps(runs), TIME).data.spec.measures["time"].limit == 60


def test_perprofs_mintime_is_a_floor(project):
    content = perprof(BUILDS["old"], "old").replace("success", "mintime: 2\nsuccess")
    assert list(read(project, content, TIME).table()["old"].values()) == [2, 2, 3]


@pytest.mark.parametrize("template", ["make -j{n}", "run {n} 2>&1", "seq 1 {n}0"])
def test_a_scan_of_hyperfine_is_one_instance(project, template):
    results = [
        {"command": template.format(n=n), "mean": n, "parameters": {"n": str(n)}} for n in (1, 2, 3)
    ]
    table = read(project, json.dumps({"results": results}), TIME).table()
    assert table == {f"n={n}": {template: n} for n in (1, 2, 3)}


def test_another_violation_is_unsolved_and_a_column_may_come_in_two_units(project):
    content = (
        "tool\t\tA\tA\tA\nrun set\t\tx\tx\tx\ntasks/\t\tstatus\tcputime (ms)\tcputime (s)\n"
        "a.yml\tfalse(valid-deref)\tfalse(valid-deref)\t1500\t1.5\n"
        "b.yml\tfalse(valid-deref)\tfalse(valid-free)\t500\t0.5\n"
        "c.yml\tfalse(valid-deref)\ttrue\t500\t0.5\n"
    )
    assert statuses(project, content) == ["ok", "unsolved", "wrong"]
    assert read(project, content, TIME).table()["A"]["a.yml"] == 1.5
