"""Files that hold a history: asv's folders and the data.js of github-action-benchmark."""

import json

from reportgen.release_names import release_line
from tests.data.reading import read, read_spec, refusal

TIME = "measures: {time: {direction: minimize}}\n"
ASV = "results: ['results/*/*.json']\n"
DAY, NEW_YEAR = 86_400_000, 1_767_225_600_000  # in milliseconds; the start of 2026


def write_asv(project, commit, day, results, machine="box", environment="py3.12", version="v1"):
    document = {
        "commit_hash": commit * 40,
        "env_name": environment,
        "date": NEW_YEAR + day * DAY,
        "params": {"machine": machine},
        "result_columns": ["result", "params", "version"],
        "results": {name: [*entry, version] for name, entry in results.items()},
        "version": 2,
    }
    project.write(f"results/{machine}/{commit * 8}-{environment}.json", json.dumps(document))
    project.write(f"results/{machine}/machine.json", json.dumps({"machine": machine, "version": 1}))


def test_asv_gives_builds_in_order_with_parameters_failures_and_skips(project):
    grid = [["1", "2"], ["'a'", "'b'"]]
    write_asv(project, "f", 0, {"m.time_x": [[1, 2, 3, 4], grid], "m.peakmem_x": [[5e6], []]})
    write_asv(project, "a", 1, {"m.time_x": [[1, None, float("nan"), 8], grid]})
    write_asv(project, "c", 2, {"m.time_x": [None, grid]})
    reading = read_spec(project, ASV + TIME)
    names = ["m.time_x(1, 'a')", "m.time_x(1, 'b')", "m.time_x(2, 'a')", "m.time_x(2, 'b')"]
    builds = [f"2026-01-0{day} 00:00:00 {commit * 7}" for day, commit in enumerate("fac", 1)]
    values = [[1, 2, 3, 4], [1, None, None, 8], [None] * 4]
    assert reading.table() == {
        build: dict(zip(names, row, strict=True)) for build, row in zip(builds, values, strict=True)
    }
    assert release_line(reading.data.algorithms) == builds
    assert (~reading.data.solved).sum() == 5  # the skipped one is absent, and has not failed
    assert reading.data.runs.machine.names == ["box"]


def test_asv_memory_is_a_measure_of_its_own(project):
    write_asv(project, "a", 0, {"m.time_x": [[1], []], "m.peakmem_x": [[5e6], []]})
    table = read_spec(project, ASV + "measures: {peak_memory: {direction: minimize}}").table()
    assert list(table.values()) == [{"m.peakmem_x": 5}]


def test_a_benchmark_of_memory_that_once_failed_is_not_missing_from_the_times(project):
    for day, commit in enumerate("abcdef012"):
        time, memory = ([value] if day else None for value in (1 + day / 999, 5e6))
        write_asv(project, commit, day, {"time_x": [time, []], "peakmem_x": [memory, []]})
    measures = "measures: {time: {direction: minimize}, peak_memory: {direction: minimize}}\n"
    analyses = "analyses: [{kind: release_history, measure: time, max_instance_slowdown: 0.25}]"
    assert project.result(ASV + measures + analyses).regressions == []


def test_asv_first_format(project):
    results = {"time_a": 1.5, "time_b": {"result": [2, 3], "params": [["1", "2"]]}, "time_c": None}
    document = {"commit_hash": "a" * 40, "date": NEW_YEAR, "params": {"machine": "box"}}
    content = json.dumps(document | {"requirements": {}, "results": results, "version": 1})
    assert list(read(project, content, TIME).table().values()) == [
        {"time_a": 1.5, "time_b(1)": 2, "time_b(2)": 3, "time_c": None}
    ]


def test_two_environments_of_one_build_are_two_machines(project):
    for environment in ("py3.11", "py3.12"):
        write_asv(project, "a", 0, {"time_x": [[1], []]}, environment=environment)
    machines = read_spec(project, ASV + TIME).data.runs.machine
    assert sorted(machines.names) == ["box (py3.11)", "box (py3.12)"]


def test_commits_of_one_second_still_have_an_order(project):
    for commit, day in ("a", 0), ("b", 0), ("1", 1):
        write_asv(project, commit, day, {"time_x": [[1], []]})
    reading = read_spec(project, ASV + TIME)
    assert [name[-1] for name in release_line(reading.data.algorithms)] == ["a", "b", "1"]
    assert "their order is a guess" in reading.warnings


def test_an_edited_benchmark_is_told(project):
    for commit, day, version in ("a", 0, "v1"), ("b", 1, "v2"), ("c", 2, "v2"):
        write_asv(project, commit, day, {"time_x": [[1], []]}, version=version)
    [warning] = read_spec(project, ASV + TIME).warnings.splitlines()
    assert "bbbbbbbb" in warning and "'time_x' was edited" in warning


def test_only_the_description_of_a_machine_is_refused_with_the_way_out(project):
    write_asv(project, "a", 0, {"time_x": [[1], []]})
    message = refusal(read_spec, project, "results: [results/box/machine.json]\n" + TIME)
    assert "asv holds no results" in message


def entry(commit, day, benches, tool="cargo"):
    listed = [{"name": name, "value": value, "unit": unit} for name, value, unit in benches]
    date = NEW_YEAR + day * DAY
    return {"commit": {"id": commit * 40}, "date": date, "tool": tool, "benches": listed}


def data_js(**suites):
    return "window.BENCHMARK_DATA = " + json.dumps({"entries": suites}, indent=1)


def test_suites_share_their_builds_and_a_repeated_commit_is_a_run(project):
    content = data_js(
        linux=[
            entry("f", 0, [("a", 1, "s"), ("b", 500, "ms")]),
            entry("e", 1, [("a", 2, "s"), ("b", 4, "iter/sec")]),
            entry("e", 2, [("a", 4, "s")]),
        ],
        mac=[entry("f", 0.5, [("a", 7, "s")])],
    )
    assert read(project, content, TIME, name="data.js").table() == {
        "2026-01-01 00:00:00 fffffff": {"a (linux)": 1, "a (mac)": 7, "b": 0.5},
        "2026-01-02 00:00:00 eeeeeee": {"a (linux)": 3, "a (mac)": None, "b": 0.25},
    }


def test_the_several_entries_of_one_go_benchmark_are_one_run(project):
    whole = ("BenchmarkA", 2e9, "ns/op\t 48 B/op")
    parts = [("BenchmarkA - ns/op", 2e9, "ns/op"), ("BenchmarkA - B/op", 48, "B/op")]
    content = data_js(go=[entry("a", 0, [whole], "go"), entry("b", 1, [whole, *parts], "go")])
    measures = "measures: {time: {direction: minimize}, memory: {direction: minimize, unit: B}}"
    reading = read(project, content, measures, name="data.js")
    assert list(reading.table().values()) == [{"BenchmarkA": 2}] * 2
    assert list(reading.table("memory").values()) == [{"BenchmarkA": None}, {"BenchmarkA": 48}]
    assert len(reading.data.solved) == 2


def test_bigger_is_better_is_never_a_time_and_unknown_units_stay_apart(project):
    tool = "customBiggerIsBetter"
    entries = [entry("a", 0, [("up", 9, "s"), ("x", 1, "pts")], tool)]
    content = data_js(one=[*entries, entry("b", 1, [("x", 2, "kpts")], tool)])
    reading = read(project, content, "measures: {score: {direction: maximize}}", name="data.js")
    assert set(reading.instances) == {"up", "x [pts]", "x [kpts]"}
    assert "maximized" in refusal(
        read, project, content, "measures: {score: {direction: minimize}}"
    )


def test_a_history_that_names_no_tool_is_read_by_its_units(project):
    only = entry("a", 0, [("a", 4, "iter/sec")])
    del only["tool"]
    reading = read(project, data_js(one=[only]), TIME, name="data.js")
    assert list(reading.table().values()) == [{"a": 0.25}]


def test_a_cut_off_history_names_its_line(project):
    lines = data_js(one=[entry("a", 0, [("a", 1, "s")])]).split("\n")
    message = refusal(read, project, "\n".join(lines[:9]), TIME, name="data.js")
    assert message.startswith("data.js:9:") and "github-action-benchmark" in message


def test_the_aggregates_of_google_benchmark_are_no_instances(project):
    names = ["a", "a_mean", "a_stddev", "b_mean", "b_cv"]
    benches = [(name, value, "s/iter") for value, name in enumerate(names, 1)]
    table = read(project, data_js(one=[entry("a", 0, benches, "googlecpp")]), TIME).table()
    assert list(table.values()) == [{"a": 1, "b": 4}]


def test_a_timing_that_always_failed_is_no_instance_of_a_memory_gate(project):
    for day, commit in enumerate("abc"):
        memory = {} if day else {"peakmem_x": [[5e6], []]}
        write_asv(project, commit, day, {"time_x": [[1], []], "time_y": [None, []], **memory})
    measures = "measures: {time: {direction: minimize}, peak_memory: {direction: minimize}}\n"
    gate = project.result(ASV + measures + "analyses: [{kind: release_gate, measure: peak_memory}]")
    assert (gate.n, gate.verdict, gate.reasons) == (0, "inconclusive", ["unmeasured"])
