import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.support import prose

TIMES = np.round(np.geomspace(1, 50, 40), 3)
NOISE = np.exp(np.random.default_rng(0).normal(0, 0.02, 40))


def spec(analyses="[release_gate]", limit="limit: 100", more=""):
    return (
        'results: ["runs/{algorithm}.csv"]\n'
        f"measures:\n  time: {{direction: minimize, unit: s, {limit}}}\n"
        f"{more}\nanalyses: {analyses}\n"
    )


def release(project, name, times, unsolved=(), **columns):
    status = ["crash" if index in unsolved else "ok" for index in range(len(times))]
    names = [f"p{index}" for index in range(len(times))]
    frame = {"instance": names, "status": status, **columns, "time": times}
    return project.write(f"runs/{name}.csv", frame)


def test_a_quick_crash_never_wins(project):
    release(project, "steady", [10, 20, 40])
    release(project, "reckless", [0.01, 0.01, 30], unsolved=[0, 1])
    report = project.build(spec("[runtime, performance_profile]"))
    reckless, steady = report.analyses["runtime"].results[0].algorithms
    assert reckless.sgm == pytest.approx((110 * 110 * 40) ** (1 / 3) - 10)
    assert (reckless.par2, reckless.par10) == pytest.approx((430 / 3, 2030 / 3))
    assert (reckless.unsolved_runs, steady.solved) == ({"crash": 2}, 3)
    assert (
        "steady leads by the shifted geometric mean, PAR2, PAR10 and the number"
        in report.findings[0]
    )
    profile = report.analyses["performance_profile"].results[0].algorithms[0]
    assert (profile.best_share, profile.solved_share) == pytest.approx((1 / 3, 1 / 3))


def test_the_finding_says_when_the_winner_depends_on_the_convention(project):
    release(project, "fast", [1] * 10, unsolved=[0])
    release(project, "robust", [15] * 10)
    (finding,) = project.build(spec("[runtime]")).findings
    assert "depends on the convention. fast solved 9 with a shifted geometric mean" in finding
    assert "and robust 10 with 15.00 s. robust leads by PAR2 and PAR10." in finding


def test_brackets_hold_instances_that_some_solved_and_some_found_hard(project):
    release(project, "a", [0.5, 5, 50, 1], unsolved=[3])
    release(project, "b", [0.2, 0.5, 1, 1], unsolved=[2, 3])
    brackets = project.result(spec("[runtime]")).brackets
    assert [(bracket.start, bracket.n) for bracket in brackets] == [
        (0, 3),
        (1, 2),
        (10, 1),
        (100, 1),
    ]


def test_several_runs_reduce_to_their_shifted_mean_and_need_a_majority(project):
    rows = {"instance": list("xxxyy"), "run": [1, 2, 3, 1, 2], "time": [10, 30, 200, 10, 200]}
    project.write("runs/a.csv", rows)
    (row,) = project.result(spec("[runtime]")).algorithms
    assert row.solved == 1
    assert row.par2 == pytest.approx(((20 * 40 * 110) ** (1 / 3) - 10 + 200) / 2)


@pytest.mark.parametrize(
    ("factor", "verdict", "status", "advice"),
    [
        (1.0, "pass", 0, "It passes the gate: a slowdown of more than 5% is ruled out."),
        (1.2, "fail", 3, "Look first at p39"),
        (
            1.054,
            "inconclusive",
            0,
            "such instances would give an even chance of settling it.",
        ),
    ],
)
def test_the_gate_says_what_to_do_and_writes_its_report(project, factor, verdict, status, advice):
    release(project, "2.9", TIMES)
    release(project, "2.10", TIMES * factor * NOISE)
    run = project.run(
        "build", project.write("spec.yaml", spec()), "--out", project.out, "--format", "markdown"
    )
    assert run.status == status
    assert run.out.startswith("- 2.10 takes ")
    assert advice in run.out
    assert re.search(rf"\| \**{verdict}\** \|", (project.out / "summary.md").read_text())
    interval = stats.ttest_1samp(np.log(factor * NOISE), 0).confidence_interval()
    assert project.result().interval == pytest.approx(np.exp(interval))


def test_the_instances_said_to_settle_a_verdict_do(project):
    noise = np.exp(np.tile([-0.2, 0.2], 20))
    release(project, "1.0", TIMES)
    release(project, "1.1", TIMES * noise)
    assert project.build(spec("[{kind: release_gate, on_inconclusive: fail}]")).exit_status == 3
    needed = project.result().instances_needed
    for count, verdict in ((needed - 6, "inconclusive"), (needed + 2, "pass")):
        count -= count % 2
        release(project, "1.0", np.full(count, 10.0))
        release(project, "1.1", 10 * np.resize(noise, count))
        assert project.result().verdict == verdict


def test_speed_and_solved_count_may_point_opposite_ways(project):
    release(project, "1.0", TIMES, unsolved=[3, 4])
    release(project, "1.1", TIMES * 1.2 * NOISE)
    finding = project.build(spec()).findings[0]
    note = "1.1 takes 20% more time than 1.0 (geometric mean), and solves 2 more instances."
    assert finding.startswith(note)


def test_lost_instances_fail_by_mcnemar_or_by_a_cap(project):
    release(project, "1.0", TIMES)
    release(project, "1.1", TIMES, unsolved=range(6))
    result = project.result(spec())
    assert (result.verdict, result.unsolved_p_value) == ("fail", pytest.approx(1 / 64))
    release(project, "1.1", TIMES, unsolved=range(5))
    assert project.result().verdict == "inconclusive"
    assert project.result(spec("[{kind: release_gate, max_newly_unsolved: 4}]")).reasons == [
        "too_many_lost"
    ]


def test_a_wrong_answer_fails_a_faster_release(project):
    answers = np.arange(40) * 100.0
    release(project, "1.0", TIMES, objective=answers)
    release(project, "1.1", TIMES / 2, objective=answers + 1.0 * (answers == 700) + 1e-5)
    report = project.build(
        spec(
            "[{kind: release_gate, objective: objective}]",
            more="  objective: {direction: minimize}",
        )
    )
    assert report.exit_status == 3
    assert "its answers disagree with the baseline’s on p7," in report.findings[0]


def test_a_drift_is_seen_although_every_gate_passed(project):
    for step in range(5):
        release(project, f"3.{step + 7}", TIMES * 1.03**step * NOISE ** (step % 2))
    report = project.build(spec())
    result = report.analyses["release_gate"].results[0]
    assert (result.verdict, result.baseline, result.candidate) == ("pass", "3.10", "3.11")
    assert result.history[-1].against_first.ratio == pytest.approx(1.03**4)
    assert report.findings[1].startswith(
        "Since the first build, 3.7, the time has gone to 1.13 times its level"
    )


def test_a_candidate_cut_off_at_any_byte_never_passes(project):
    # The last instances were unsolved before, and others are gained: counts alone would pass.
    release(project, "1.0", TIMES[:8], unsolved=[0, 6, 7])
    path = release(project, "1.1", TIMES[:8] * 0.5)
    whole = path.read_bytes()
    assert project.result(spec()).verdict == "pass"
    for length in [*range(0, len(whole) - 40, 9), *range(len(whole) - 40, len(whole))]:
        path.write_bytes(whole[:length])
        run = project.run("build", project.spec, "--out", project.out, "--format", "markdown")
        assert run.status in (2, 3) or "neither passes nor fails" in run.out, length


def test_an_instance_that_only_the_candidate_ran_is_left_out_and_listed(project):
    release(project, "1.0", TIMES[:39])
    release(project, "1.1", TIMES)
    report = project.build(spec())
    assert report.analyses["release_gate"].results[0].n == 39
    assert "leaves out 1 instance that 1.1 ran and 1.0 did not: p39." in prose(report)


def test_what_the_gate_refuses(project):
    release(project, "1.0", TIMES)
    assert "needs at least 2 releases, and has 1" in project.error(spec())
    release(project, "nightly", TIMES)
    assert "cannot tell which of 'nightly', '1.0' is the latest" in project.error()
    assert project.result(spec(more="algorithms: [nightly, 1.0]")).candidate == "1.0"


def test_without_analyses_releases_get_a_gate(project):
    release(project, "1.0", TIMES)
    release(project, "1.1", pd.Series(TIMES * NOISE))
    report = project.build(spec().replace("analyses: [release_gate]", ""))
    assert list(report.analyses)[:3] == ["comparison", "release_gate", "runtime"]
    assert "It passes the gate" in report.findings[0]


def repeated(project, name, times, runs, crashes=0):
    rows = [
        {
            "instance": f"p{i}",
            "run": run,
            "status": "crash" if run < crashes else "ok",
            "time": time,
        }
        for i, time in enumerate(times)
        for run in range(runs)
    ]
    project.write(f"runs/{name}.csv", pd.DataFrame(rows))


def test_crashes_in_a_minority_of_runs_are_on_page_one(project):
    repeated(project, "1.0", TIMES, 3)
    repeated(project, "1.1", TIMES, 3, crashes=1)
    report = project.build(spec())
    assert "it crashes more often on 40 instances" in report.findings[0]
    told = " ".join([*report.findings, *report.caveats])
    assert "40 of the candidate’s runs and none of the baseline’s went unsolved" in told


def test_fewer_runs_substituted_times_and_unchecked_answers_do_not_pass(project):
    repeated(project, "1.0", TIMES, 3)
    repeated(project, "1.1", TIMES, 1)
    assert project.result(spec()).reasons == ["incomplete"]
    release(project, "1.0", TIMES, objective=1)
    release(project, "1.1", np.where(TIMES < 2, np.nan, TIMES), objective=np.nan)
    assert project.result(spec(limit="limit: 100, missing: 0")).verdict == "fail"
    release(project, "1.1", TIMES, objective=np.nan)
    checking = spec(
        "[{kind: release_gate, objective: objective}]", more="  objective: {direction: minimize}"
    )
    assert project.result(checking).reasons == ["unchecked"]


def test_several_gates_open_with_one_verdict_and_each_sees_its_drift(project):
    for step, factor in enumerate([1, 1.04, 1.08]):
        release(project, f"1.{step}", TIMES * factor)
    gates = "[{kind: release_gate, max_slowdown: 0.5}, "
    gates += "{id: strict, kind: release_gate, max_slowdown: 0.05}]"
    findings = project.build(spec(gates)).findings
    assert findings[0] == "Every gate below passes."
    assert "This drift would fail the gate “strict”" in findings[-1]


@pytest.mark.parametrize("recent", ['["1.2", "1.3"]', '["1.1", "1.2", "1.3"]'])
def test_a_gate_cites_the_history_of_its_own_releases(project, recent):
    for step in range(4):
        release(project, f"1.{step}", TIMES * 1.04**step)
    gates = f"[{{id: recent, kind: release_gate, algorithms: {recent}}}, "
    gates += "{id: whole, kind: release_gate}]"
    report = project.build(spec(gates))
    assert "the first build, 1.0" in report.findings[-1]
    assert list(report.tables["whole--history"]["Release"]) == ["1.1", "1.2", "1.3"]
    assert [name for name in report.tables if name.endswith("slowed")] == ["recent--slowed"]


def test_nobody_leads_where_nothing_was_solved(project):
    for name, time in (("a", 1), ("b", 2)):
        rows = {"dataset": list("wxyz"), "instance": "i", "time": [time, 500, 500, 500]}
        project.write(f"runs/{name}.csv", rows)
    report = project.build(spec("[runtime, performance_profile]"))
    assert "a leads on 1 of 4 data sets" in report.findings[0]
    assert "On 3 data sets nothing was solved" in report.findings[0]
    assert "a has the best time most often on 1 of the 4 data sets" in prose(report)
