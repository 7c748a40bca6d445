import pytest

from tests.data.reading import MEASURE, TIME, read, refusal

BOTH = "measures:\n  time: {direction: minimize, limit: 60}\n  cost: {direction: minimize%s}\n"
RUNS = """instance,algorithm,status,time,cost
p1,A,OK,60,5
p2,A,Crash,0.01,6
p3,A,timeout,,7
p4,A,optimal,60.5,8
p5,A,error,-1,garbage
"""


def test_status_comes_before_value(project):
    reading = read(project, RUNS, BOTH % "")
    assert reading.data.solved.tolist() == [True, False, False, False, False]
    assert list(reading.table("time")["A"].values()) == [60] * 5
    assert list(reading.table("cost")["A"].values()) == [5, None, None, None, None]
    assert reading.data.scores("cost").losses[1, 0] == float("inf")


def test_accept_keeps_the_values_of_unsolved_runs(project):
    reading = read(project, RUNS, BOTH % ", accept: [Timeout]")
    assert list(reading.table("cost")["A"].values()) == [5, None, 7, 8, None]


@pytest.mark.parametrize("cell", ["timeout", "t", "T.O.", "FAIL", ">3600", "> 60 s", "inf", "OOM"])
def test_a_failure_in_a_time_column_is_an_unsolved_run(project, cell):
    reading = read(project, f"instance,A,B\np1,{cell},2\np2,3,4\n", TIME)
    assert reading.table()["A"] == {"p1": 60, "p2": 3}
    assert reading.data.solved.tolist() == [False, True, True, True]
    assert "as an unsolved run" in reading.guesses


def test_t_is_no_failure_where_no_time_is_measured(project):
    assert "results.csv:2: column 'A': 't'" in refusal(read, project, "instance,A\np,t\nq,1\n")


def test_an_unknown_status_asks_for_solved(project):
    content = "instance,algorithm,status,time\np1,A,ok,1\np2,A,SAT,2\n"
    message = refusal(read, project, content, TIME)
    assert message.startswith("results.csv:3: the status 'SAT'") and "`solved:" in message
    assert read(project, content, TIME + "solved: [sat]").table() == {"A": {"p1": 60, "p2": 2}}


def test_solved_may_list_a_sign_that_otherwise_means_missing(project):
    content = "instance,algorithm,status,time\np1,A,-,1\np2,A,x,2\n"
    assert read(project, content, TIME + "solved: ['-']").table() == {"A": {"p1": 1, "p2": 60}}


def test_a_slip_in_solved_draws_a_warning(project):
    content = "instance,algorithm,status,time\np1,A,sat,1\np2,A,optimal,2\np3,A,unsat,3\n"
    warnings = read(project, content, TIME + "solved: [sat, optimla]").warnings
    assert warnings == "The status 'optimal' counts as unsolved, though `solved` has 'optimla'."
    assert "No run counts as solved" in read(project, content, TIME + "solved: [done]").warnings


def test_a_value_without_a_status_is_unsolved(project):
    reading = read(project, "instance,algorithm,status,time\np1,A,ok,1\np2,A,,2\np3,A,,\n", TIME)
    assert reading.table() == {"A": {"p1": 1, "p2": 60, "p3": None}}
    assert "status cell is empty" in reading.warnings


def test_limits_from_a_column(project):
    rest = TIME.replace("60", "column")
    content = "instance,algorithm,limit,time\np1,A,10,11\np2,A,20,11\n"
    assert read(project, content, rest).table() == {"A": {"p1": 10, "p2": 11}}
    lacking = refusal(read, project, content + "p3,A,,1\n", rest)
    assert lacking.startswith("results.csv:4: this run's limit is missing")
    assert "no column `limit`" in refusal(read, project, "instance,A\np1,1\n", rest)


def test_a_negative_time_is_refused(project):
    message = refusal(read, project, "instance,A\np1,1\np2,-1\n", TIME)
    assert message.startswith("results.csv:3: time is -1")


@pytest.mark.parametrize("cell", ["", "NA", "NaN", "n/a", "null", "-", "?", "#N/A", "-nan"])
def test_missing_cells(project, cell):
    assert read(project, f"instance,A,B\np1,{cell},2\np2,3,4\n").table()["A"]["p1"] is None


def test_missing_may_be_filled_or_refused(project):
    content = "instance,algorithm,cost\np1,A,1\np1,B,\np2,A,3\n"
    rest = MEASURE.replace("minimize", "minimize, missing: %s")
    assert read(project, content, rest % 9).table()["B"] == {"p1": 9, "p2": 9}
    message = refusal(read, project, content, rest % "error")
    assert message.startswith("spec.yaml:2: 'B' has no value of 'cost' on instance 'p1' (2 missing")
