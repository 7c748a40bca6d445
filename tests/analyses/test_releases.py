"""The guards of the gate, nights, histories, and what CI systems are given."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from benchmarks.workloads import NIGHTLY, nights
from tests.analyses.test_solvers import NOISE, TIMES, release, spec
from tests.support import COST

INDEX = np.arange(40)


@pytest.mark.parametrize(
    ("old", "new", "columns"),
    [
        (np.where(INDEX < 27, 0, 90), np.full(40, 90), {}),
        (TIMES, TIMES * np.where(INDEX == 39, 2, 0.8) * np.where(INDEX > 33, 1.9, 1), {}),
        (
            TIMES,
            TIMES * NOISE * np.where(INDEX < 5, 2, 0.7),
            {"class": np.where(INDEX < 5, "x", "y")},
        ),
    ],
    ids=["from zero", "total", "one family"],
)
def test_a_broken_release_does_not_pass(project, old, new, columns):
    release(project, "1.0", old, **columns)
    release(project, "1.1", new, **columns)
    result = project.result(spec(limit="limit: 1000"))
    assert result.interval[1] < 1.05 and result.verdict != "pass"
    assert result.total_ratio == pytest.approx(sum(new) / sum(old))


def test_a_flipped_answer_fails(project):
    for name, last in (("1.0", "sat"), ("1.1", "unsat")):
        project.write(
            f"runs/{name}.csv", {"instance": INDEX, "status": ["sat"] * 39 + [last], "time": TIMES}
        )
    result = project.result(spec(more="solved: [sat, unsat]"))
    assert (result.verdict, result.wrong) == ("fail", ["39"])


def test_a_damaged_baseline_clears_nothing(project):
    release(project, "1.0", TIMES)
    for name in ("1.1", "1.2"):
        release(project, name, TIMES, unsolved=range(20))
    result = project.result(spec())
    assert (result.verdict, result.fallback.build) == ("fail", "1.0")


@pytest.mark.parametrize(("direction", "verdict"), [("minimize", "fail"), ("maximize", "pass")])
def test_any_measure_is_gated_in_its_direction(project, direction, verdict):
    content = (
        COST.replace("cost", "memory").replace("minimize", direction) + "analyses: release_gate"
    )
    result = project.result(content, {"v1.0": TIMES, "v1.1": 1.3 * TIMES * NOISE})
    assert (result.verdict, result.ratio) == (verdict, pytest.approx(1.3, rel=0.01))


@pytest.mark.parametrize(
    "names",
    [
        ("2.0.0rc1", "2.0"),
        ("2026-02-28_ff00aa1", "2026-03-01_ab12cd3"),
        ("v1.2-9-gabc1234", "v1.2-10-g0bc1234"),
    ],
)
def test_names_are_ordered_as_builds_are(project, names):
    for name in names:
        release(project, name, TIMES)
    result = project.result(spec())
    assert (result.baseline, result.candidate) == names


def test_day_first_dates_are_refused_with_the_key(project):
    for name in ("28.02.2026", "01.03.2026"):
        release(project, name, TIMES)
    assert "`algorithms`" in project.error(spec())


def test_a_pull_request_is_judged_by_flag_and_reported_to_ci(project):
    for name, factor in (("1.0", 1), ("1.1", 1), ("pr-12", 1.5)):
        release(project, name, TIMES * factor * NOISE)
    path = project.write("spec.yaml", spec(more="title: 'For @team, #7'"))
    run = project.run(
        "build", path, "--out", project.out, "--candidate", "pr-12", "--format", "junit,markdown"
    )
    assert run.status == 3 and "pr-12 takes 50% more time than 1.1" in run.out
    suite = ElementTree.parse(project.out / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1")
    failure = suite.find("testcase/failure")
    assert "It fails the gate" in failure.get("message")
    assert failure.text.startswith(failure.get("message")) and "Look first at" in failure.text
    assert suite.find("testcase").get("time") == "0"
    summary = (project.out / "summary.md").read_text(encoding="utf-8")
    assert "| **fail** |" in summary and "@team" not in summary and "#7" not in summary


def test_a_regression_stays_red_until_it_is_mended_or_accepted(project):
    frame, history = (
        nights(60, 40, 1),
        NIGHTLY + "analyses: [{kind: release_history, fail_on_regression: true, accepted: %s}]",
    )
    report = project.build(history % "[]", frame)
    (step,) = report.analyses["release_history"].results[0].changes
    assert (report.exit_status, step.build, step.class_) == (3, "2012-01-31", None)
    assert step.interval[0] < np.exp(0.1) < step.interval[1]
    assert project.build(history % "2012-01-31").exit_status == 0
    mended = frame.assign(
        time=frame.time / np.where(frame.algorithm > "2012-02-15", np.exp(0.1), 1)
    )
    assert project.build(history % "[]", mended).exit_status == 0


def test_an_odd_night_and_a_changed_suite_are_no_steps(project):
    frame = nights(80, 40, 1).query("algorithm < '2012-02-10'")
    frame = frame[(frame.time < 40) | (frame.algorithm < "2012-01-20")]
    frame = frame.assign(time=frame.time * np.where(frame.algorithm == "2012-01-10", 1.5, 1))
    result = project.result(NIGHTLY + "analyses: release_history", frame)
    assert (result.changes, result.outliers) == ([], ["2012-01-10"])


def test_recent_is_the_median_of_the_window_and_allows_for_the_machine(project):
    frame = nights(40, 200, 1).query("algorithm < '2012-01-21' and status == 'ok'")
    table = frame.pivot(index="instance", columns="algorithm", values="time").dropna()
    gate = NIGHTLY + "analyses: [{kind: release_gate, baseline: recent, window: 9}]"
    result = project.result(gate, pd.DataFrame(table).reset_index())
    logs = np.log(table.iloc[:, -1] / table.iloc[:, -10:-1].median(axis=1))
    assert result.ratio == pytest.approx(np.exp(logs.mean()))
    assert 0.005 < result.machine_noise < 0.04
