import pytest

from tests.data.reading import MEASURE, TIME, read, read_spec, refusal

BOTH = "measures: {cost: {direction: minimize}, time: {direction: minimize}}\n"


def write_all(project, *names, content="instance,cost\np1,{}\n"):
    for number, name in enumerate(names, 1):
        project.write(name, content.format(number))


def by_pattern(project, pattern, rest=MEASURE):
    return read_spec(project, f"results: ['{pattern}']\n{rest}")


def test_columns_are_mapped_joined_and_found_by_name(project):
    content = "ID,Solver,Version,RUN,z,algorithm\np1,x,2.10,1,4,other\np1,x,2.10,2,8,other\n"
    options = "columns: {instance: id, algorithm: [Solver, Version], cost: z}"
    assert read(project, content, options=options).table() == {"x 2.10": {"p1": 6}}


def test_a_header_that_columns_uses_is_not_found_by_its_name(project):
    reading = read(project, "run,A\n1,5\n2,6\n", options="columns: {instance: run}")
    assert reading.table() == {"A": {"1": 5, "2": 6}}
    assert reading.data.runs.run.names == [""]


@pytest.mark.parametrize(
    ("aggregate", "direction", "value"),
    [
        ("mean", "minimize", 4),
        ("median", "minimize", 2),
        ("best", "minimize", 1),
        ("best", "maximize", 9),
        ("worst", "maximize", 1),
    ],
)
def test_runs_in_headers_are_aggregated(project, aggregate, direction, value):
    rest = f"measures: {{cost: {{direction: {direction}, aggregate: {aggregate}}}}}"
    options = "columns: {cost: 'z{run}'}, set: {algorithm: A}"
    reading = read(project, "ID,z0,z1,z2,z3\np1,1,9,,2\n", rest, options)
    assert reading.table() == {"A": {"p1": value}}


def test_a_column_of_means_is_not_a_run(project):
    options = "columns: {time: 't{run}'}, set: {algorithm: A}"
    reading = read(project, "instance,t1,t2,total\np1,1,3,4\n", TIME, options)
    assert reading.table() == {"A": {"p1": 2}}
    assert "Left out 'total'" in reading.warnings


def test_each_algorithm_in_the_headers_has_its_own_status(project):
    content = "instance,a_time,a_status,b_time,b_status\np1,1,crash,2,ok\n"
    options = "columns: {time: '{algorithm}_time', status: '{algorithm}_status'}"
    assert read(project, content, TIME, options).table() == {"a": {"p1": 60}, "b": {"p1": 2}}


def test_stacked_measures(project):
    content = "instance,algorithm,measure,value\np1,A,Cost,1\np1,A,time,2\np1,A,host,x\n"
    reading = read(project, content, BOTH)
    assert (reading.table("cost"), reading.table("time")) == ({"A": {"p1": 1}}, {"A": {"p1": 2}})


def test_paths_capture_roles_in_natural_order(project):
    write_all(project, "x/2.10-a.csv", "x/2.9-b.csv", "x/2.10rc1-c.csv")
    reading = by_pattern(project, "{dataset}/{algorithm}-*.csv")
    assert reading.data.datasets == ["x"]
    assert list(reading.table().items()) == [
        ("2.9", {"p1": 2}),
        ("2.10rc1", {"p1": 3}),
        ("2.10", {"p1": 1}),
    ]


def test_a_run_in_a_path_is_the_number(project):
    write_all(project, "ga-fast-1.csv", "ga-fast-2.csv", "ga-slow-1.csv")
    reading = by_pattern(project, "{algorithm}-{run}.csv")
    assert reading.table() == {"ga-fast": {"p1": 1.5}, "ga-slow": {"p1": 3}}
    assert not reading.warnings


def test_a_path_with_two_readings(project):
    write_all(project, "tabu_search_X.csv")
    pattern = "{algorithm}_{dataset}.csv"
    assert "could be algorithm 'tabu_search'" in by_pattern(project, pattern).warnings
    reading = by_pattern(project, pattern, MEASURE + "algorithms: [tabu_search]")
    assert (reading.data.datasets, reading.warnings) == (["X"], "")


def test_a_misspelt_algorithm_is_matched_against_the_paths(project):
    write_all(project, "tabu.csv")
    message = refusal(by_pattern, project, "{algorithm}.csv", MEASURE + "algorithms: [taboo]")
    assert (
        message == "spec.yaml:3: no result file holds the algorithm 'taboo'. Did you mean 'tabu'?"
    )


def test_all_wrong_paths_are_told_at_once(project):
    write_all(project, "results.csv")
    spec = "results:\n- result.csv\n- 'x/*.csv'\ninstances: best.csv\n" + MEASURE
    lines = refusal(read_spec, project, spec).splitlines()
    assert [line.split("spec.yaml:")[1][0] for line in lines] == ["2", "3", "4"]
    assert "Did you mean 'results.csv'?" in lines[0]


def test_wide_files_list_the_columns_that_they_take(project):
    content = "name,size,A,B,checked,state,C\np1,9,1,2,True,ok,fail\np2,8,3,4,False,error,fail\n"
    reading = read(project, content)
    assert reading.data.algorithms == ["A", "B", "C"]
    assert "algorithms: 'A', 'B', 'C'. Left out 'checked', 'state'." in reading.warnings


def test_algorithms_select_and_order(project):
    reading = read(project, "n,a,B,C\n5,1,2,3\n", MEASURE + "algorithms: [C, A]")
    assert list(reading.table().items()) == [("C", {"row 1": 3}), ("A", {"row 1": 1})]


def test_one_column_does_not_serve_two_algorithms(project):
    message = refusal(read, project, "instance,a\np1,1\n", MEASURE + "algorithms: [A, a]")
    assert message.startswith("spec.yaml:3: no result file holds the algorithm 'A'")


@pytest.mark.parametrize("content", ["cost\n{}\n9\n", ",cost\n1,{}\n0,9\n"])
def test_row_numbers_never_pair_rows_across_files(project, content):
    write_all(project, "a.csv", "b.csv", content=content)
    assert (by_pattern(project, "{algorithm}.csv").data.run_counts.sum(axis=1) == 1).all()


def test_repeated_names_do_not_pass_for_instances_unseen(project):
    assert "Column 1 repeats" in read(project, "problem,A\np,1\np,2\nq,3\nq,4\n").warnings
    message = refusal(read, project, "problem,A\np,1\np,2\nq,3\n")
    assert message.startswith("results.csv:1: column 1 looks like names of instances")


def test_data_sets_serve_as_instances(project):
    reading = read(project, "dataset,A\niris,1\nwine,2\n")
    assert (reading.instances, reading.data.datasets) == (["iris", "wine"], [None])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("instance,cost\np,1\n", "", "results.csv:1: nothing says which algorithm"),
        ("problem,algorithm,cost\np,A,1\n", "", "results.csv:1: no column names the instances"),
        ("instance,algorithm,costs\np,A,1\n", "", "Did you mean 'costs'?"),
        ("ID,A\np,1\n", "columns: {instance: IDs}", "results.csv:1: there is no column 'IDs'"),
        ("instance,A\np,1\n", "columns: {cost: 'z{run}'}", "no columns match 'z{run}'"),
        ("instance,A\np,1\nq,2\np,3\n", "", "results.csv:4: a second value of 'cost'"),
        ("instance,A\np,1\nq,2\np,3\n", "", "results.csv:2. If these are repeated runs"),
    ],
)
def test_what_is_left_open_is_asked_for(project, content, options, message):
    assert message in refusal(read, project, content, options=options)


@pytest.mark.parametrize("other", ["P1", "p 1", "p1.mps.gz"])
def test_near_misses_between_files(project, other):
    project.write("a.csv", "instance,cost\np1,1\n")
    project.write("b.csv", f"instance,cost\n{other},1\n")
    reading = by_pattern(project, "{algorithm}.csv")
    assert len(reading.instances) == 2
    assert repr(other) in reading.warnings and "spell them alike" in reading.warnings


def test_an_unselected_spelling_of_an_algorithm_draws_a_warning(project):
    content = "instance,algorithm,cost\np1,tabu,1\np2,Tabu,2\n"
    assert "'tabu', 'Tabu'" in read(project, content, MEASURE + "algorithms: [tabu]").warnings


def test_units_must_agree(project):
    project.write("a.csv", "instance,Time (s)\np1,1\n")
    project.write("b.csv", "instance,time [sec]\np1,2\n")
    assert by_pattern(project, "{algorithm}.csv", TIME).table() == {"a": {"p1": 1}, "b": {"p1": 2}}
    project.write("c.csv", "instance,time (ms)\np1,3\n")
    message = refusal(by_pattern, project, "{algorithm}.csv", TIME)
    assert message.startswith(
        "c.csv:1: column 'time (ms)' is in ms, but column 'Time (s)' of a.csv"
    )


def test_a_row_of_units_must_agree_with_the_spec(project):
    rest = "measures: {time: {direction: minimize, unit: s}}"
    assert "but the spec has 'time' in s" in refusal(read, project, "instance,A\n,ms\np,1\n", rest)
    assert read(project, "instance,x (min),x (h)\np,1,2\n", rest).table()["x (h)"] == {"p": 2}
