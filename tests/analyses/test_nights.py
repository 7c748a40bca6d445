"""Gate and history on nights: single benchmarks, lost instances, machines, and `builds`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import reportgen
from benchmarks.replayed_nights import FAULTS, replayed
from tests.frozen import blank_figures

DAYS = list(pd.date_range("2026-01-01", periods=60).strftime("%Y-%m-%d"))
CRASH, TIMEOUT, NO_ROW = -1.0, -2.0, np.nan
GATE = {"kind": "release_gate", "baseline": "recent", "on_incomplete": "fail"}
HISTORY = {"kind": "release_history", "fail_on_regression": True}
SINGLE = {"max_instance_slowdown": 0.25}


def quiet(builds=40, instances=12, noise=0.01):
    """Make times as builds × instances."""
    logs = np.random.default_rng(0).normal(0, noise, (builds, instances))
    return np.linspace(10, 50, instances) * np.exp(logs)


def rows(times, names=DAYS, machines=None):
    build, instance = np.indices(times.shape).reshape(2, -1)
    time = times.ravel()
    frame = pd.DataFrame(
        {
            "algorithm": np.array(names)[build],
            "instance": [f"p{number}" for number in instance],
            "status": np.select([time == CRASH, time == TIMEOUT], ["crash", "timeout"], "ok"),
            "time": np.abs(time),
        }
    )
    return (frame if machines is None else frame.assign(machine=machines[build])).dropna()


def report(frame, keys=None, gate=None, measure=None, **more):
    frame = rows(frame) if isinstance(frame, np.ndarray) else frame
    spec = {
        "results": [{"data": frame, "columns": {"machine": "machine"}}]
        if "machine" in frame
        else [frame],
        "measures": {"time": {"direction": "minimize", "unit": "s", **(measure or {})}},
        "analyses": [GATE | (keys or {}) | (gate or {}), HISTORY | (keys or {})],
    }
    return reportgen.build(reportgen.Spec.model_validate(spec | more), formats=[])


def results(built):
    return [built.analyses[name].results[0] for name in ("release_gate", "release_history")]


def entries(built):
    listed = results(built)[1].regressions
    return [(DAYS.index(one.build), one.kind, one.instances, one.state) for one in listed]


@pytest.mark.parametrize(("keys", "state", "status"), [(SINGLE, "open", 3), ({}, "tolerated", 0)])
def test_one_slow_benchmark_is_named_with_its_own_values(keys, state, status):
    times = quiet(instances=30)
    times[25:, 3] *= 1.6
    built = report(times, keys)
    assert (built.exit_status, entries(built)) == (status, [(25, "slower", ["p3"], state)])
    (entry,) = results(built)[1].regressions
    medians = np.median(times[:25, 3]), np.median(times[25:, 3])
    assert (entry.before, entry.now) == pytest.approx(medians)
    assert entry.ratio == pytest.approx(medians[1] / medians[0])
    assert "At 2026-01-26, the time of p3 rose to 1.6" in " ".join(built.findings)


@pytest.mark.parametrize("night", range(1, 6))
def test_a_doubling_is_red_on_every_night_and_green_once_accepted(night):
    times = quiet(20 + night)
    times[20:, 4] *= 2.5
    assert report(times, SINGLE).exit_status == 3
    accepted = report(times, SINGLE, builds={"accepted": DAYS[20]})
    assert (accepted.exit_status, results(accepted)[0].verdict) == (0, "pass")


@pytest.mark.parametrize("gap", [-2, -1, 1, 2, 3, 5])
def test_accepting_a_build_accepts_no_step_beside_it(gap):
    times = quiet(40, 21) * np.exp(np.random.default_rng(1).normal(0, 0.03, (40, 1)))
    times[24:, 0] *= 3
    times[24 + gap :, 0] *= 2.2
    built = report(times, SINGLE, builds={"accepted": DAYS[24]})
    assert (results(built)[1].open, results(built)[1].drifts) == ([DAYS[24 + gap]], [])


def test_a_mend_is_told_before_it_counts():
    times = quiet()
    times[20:-2, 0] *= 3
    built = report(times, SINGLE)
    assert built.exit_status == 3 and "a mend takes three builds" in built.findings[1]


def test_a_class_is_judged_by_its_own_values():
    times = quiet(50, 18)
    times[15:, :6] *= 1.3
    times[33:, 6:] *= 1.3
    times[40:, 12:] *= 0.5
    frame = rows(times)
    frame["class"] = [f"c{int(name[1:]) // 6}" for name in frame.instance]
    listed = results(report(frame))[1].regressions
    assert [(one.build, one.class_, one.state) for one in listed] == [
        (DAYS[15], "c0", "open"),
        (DAYS[33], "c1", "open"),
        (DAYS[33], "c2", "won_back"),
    ]


def test_a_drift_is_one_entry_and_is_accepted_as_a_whole():
    times = quiet(60) * np.exp(0.3 * np.clip((np.arange(60) - 15) / 30, 0, 1))[:, None]
    (entry,) = results(report(times))[1].regressions
    assert (entry.state, entry.is_suite, entry.until is None) == ("open", True, False)
    assert entry.ratio == pytest.approx(np.exp(0.3), rel=0.03)
    assert not results(report(times, builds={"accepted": entry.build}))[1].open


@pytest.mark.parametrize(
    ("lost", "count", "limit", "keys", "expected"),
    [
        (CRASH, 1, 60, {}, ("unsolved", "open")),
        (TIMEOUT, 1, 60, {}, ("unsolved", "tolerated")),
        (TIMEOUT, 1, 60, SINGLE, ("unsolved", "open")),
        (TIMEOUT, 1, 600, {}, ("unsolved", "open")),
        (TIMEOUT, 6, 60, {}, ("unsolved", "open")),
        (NO_ROW, 1, 60, {}, ("absent", "tolerated")),
        (NO_ROW, 1, 60, SINGLE, ("absent", "open")),
        (NO_ROW, 6, 60, {}, ("absent", "open")),
    ],
)
def test_lost_instances_stay_on_the_list(lost, count, limit, keys, expected):
    times, names = quiet(), [f"p{number}" for number in range(count)]
    times[20:, :count] = lost
    measure = {"limit": limit}
    assert entries(report(times, keys, measure=measure)) == [(20, expected[0], names, expected[1])]
    times[-1] = quiet()[-1]
    assert entries(report(times, keys, measure=measure)) == [(20, expected[0], names, "won_back")]


def test_a_flaky_or_retired_instance_is_no_regression():
    times = quiet()
    times[::3, 0] = times[-2:, 0] = CRASH
    times[20:, 1:] = NO_ROW
    assert entries(report(times, SINGLE, builds={"retired": ["p1*", "p?"]})) == [
        (20, "absent", [f"p{number}" for number in range(2, 10)], "open")
    ]


def test_a_pull_request_answers_only_for_itself():
    times = quiet(31)
    times[20:] *= 1.4
    times[29:, :8] = CRASH
    frame, gate = rows(times, [*DAYS[:30], "pr-9"]), {"candidate": "pr-9"}
    built = report(frame, gate=gate)
    assert (built.exit_status, results(built)[1].open) == (0, [DAYS[20]])
    assert len(results(built)[0].lost_before) == 8
    frame.loc[frame.algorithm == "pr-9", "time"] *= 1.3
    assert report(frame, gate=gate).exit_status == 3


@pytest.mark.parametrize("changed", [slice(None), slice(2, 3)], ids=["suite", "one"])
def test_undoing_a_recent_speed_up_fails(changed):
    times = quiet()
    times[-5:-1, changed] *= 0.4
    gate = results(report(times, SINGLE))[0]
    assert gate.verdict == "fail" and gate.most_slowed[0].ratio == pytest.approx(2.5, rel=0.05)


def test_a_night_like_earlier_odd_ones_is_only_a_doubt():
    times = quiet()
    times[[7, 21, 39]] *= 1.3
    built = report(times)
    assert (built.exit_status, results(built)[0].reasons[0]) == (0, "not_clear")


def test_values_are_not_compared_across_machines_but_crashes_are():
    times, machines = quiet(), np.repeat(["old", "new"], [30, 10])
    times[10:, 5] *= 2
    times[30:] *= np.linspace(1.3, 3, 12)
    first = results(report(rows(times[:31], machines=machines), SINGLE))[0]
    assert (first.verdict, first.reasons, first.ratio) == ("inconclusive", ["new_machine"], None)
    built = report(rows(times, machines=machines), SINGLE)
    assert results(built)[0].window == DAYS[30:39]
    assert entries(built) == [(10, "slower", ["p5"], "open")]
    assert results(built)[1].regressions[0].now is None
    times[30, :7] = CRASH
    assert results(report(rows(times[:31], machines=machines)))[0].verdict == "fail"


def test_a_build_is_accepted_by_its_hash_or_day_and_a_misspelt_one_is_told():
    times = quiet(30)
    times[20:] *= 1.5
    frame = rows(times, [f"{day} 02:30:00 {0xABC0000 + n:x}" for n, day in enumerate(DAYS)])
    for name in ("abc0014", "abc0014e9f2", DAYS[20]):
        assert report(frame, builds={"accepted": name}).exit_status == 0
    built = report(frame, builds={"accepted": ["2025-01-01", "fed0014"]})
    assert built.exit_status == 3 and "No build is called fed0014," in " ".join(built.caveats)
    assert report(frame, builds={"since": DAYS[20]}).exit_status == 0


def test_accepting_a_build_does_not_accept_a_cut_off_file():
    times = quiet(20)
    times[-1, 9:] = NO_ROW
    built = report(times, builds={"accepted": DAYS[19]})
    assert (built.exit_status, results(built)[0].reasons) == (3, ["incomplete"])


@pytest.mark.parametrize("spread", np.geomspace(0.02, 0.5, 8))
def test_with_few_builds_repetitions_decide_by_welchs_test(spread):
    rng = np.random.default_rng(0)
    logs = rng.normal(0, 1, (2, 5, 4)) * [[[0.5]], [[1]]] * spread
    logs[1, 0] += 1
    build, instance, run = np.indices(logs.shape).reshape(3, -1)
    frame = pd.DataFrame({"algorithm": np.array(DAYS)[build], "instance": instance, "run": run})
    gate = results(
        report(frame.assign(time=np.exp(logs).ravel()), SINGLE, {"baseline": "previous"})
    )[0]
    excess = logs[1, 0] - np.log(1.25)
    p = stats.ttest_ind(excess, logs[0, 0], equal_var=False, alternative="greater").pvalue
    assert "0" in gate.slow_instances and ("0" in gate.failing_instances) == (5 * p <= 0.025)


def test_the_gate_compares_the_measures_own_aggregate():
    frame = pd.concat([rows(quiet(2)).assign(run=run) for run in range(5)])
    frame.loc[(frame.algorithm == DAYS[1]) & (frame.run == 0), "time"] *= 2
    peaks = frame.groupby(["instance", "algorithm"]).time.max().unstack()
    gate = results(report(frame, measure={"aggregate": "worst"}))[0]
    assert gate.ratio == pytest.approx(stats.gmean(peaks[DAYS[1]] / peaks[DAYS[0]]))


@pytest.mark.parametrize(
    ("last", "verdict", "says"),
    [
        (np.full(4, CRASH), "fail", "solves none of 4 instances"),
        (np.zeros(4), "inconclusive", "is 0 on every instance"),
        (np.full(4, 0.1), "pass", "by a factor of ten or more"),
    ],
)
def test_an_empty_or_incredible_candidate_is_told(last, verdict, says):
    built = report(np.vstack([quiet(1, 4), last]))
    assert results(built)[0].verdict == verdict
    assert says in " ".join([*built.findings, *built.caveats])
    with blank_figures():
        assert says in built.to_html()


def test_builds_of_one_day_are_refused_with_the_way_out():
    frame = rows(quiet(2), ["2026-03-01_ab12cd3", "2026-03-01_0f3e9a1"])
    with pytest.raises(reportgen.ReportgenError, match=r"same day.*Add the time"):
        report(frame)
    assert report(rows(quiet(2), ["2026-03-01T0230_ab12cd3", "2026-03-01T0900_0f3e9a1"])).findings


def allocations(counts, gates=({},)):
    analyses = [*(GATE | SINGLE | one for one in gates), HISTORY | SINGLE]
    frame = rows(counts).rename(columns={"time": "allocations"})
    measures = {"allocations": {"direction": "minimize"}}
    spec = reportgen.Spec(results=[frame], measures=measures, analyses=analyses)
    return reportgen.build(spec, formats=[])


def pull_request(times, keys=SINGLE, **gate):
    names = [*DAYS[: len(times) - 1], "pr-1"]
    return report(rows(times, names), keys, {"candidate": "pr-1", **gate})


@pytest.mark.parametrize("others", [0, 1, 70])
@pytest.mark.parametrize("count", [1, 50])
def test_a_count_that_leaves_zero_is_a_regression_without_a_ratio(others, count):
    counts = np.full((30, 12), float(others))
    counts[:, 1] = np.repeat([0, count], [20, 10])
    first = allocations(counts[:21])
    assert results(first)[0].reasons == ["slow_instance"]
    assert "above 0 on 1 instance" in first.findings[0]
    assert f"p1 went from 0 to {count}" in first.findings[0]
    later = allocations(counts)
    (entry,) = results(later)[1].regressions
    assert (entry.state, entry.ratio, entry.before) == ("open", None, 0)
    assert entry.now == pytest.approx(count)
    assert "the allocations of p1 rose from 0." in later.findings[1]
    with blank_figures():
        assert "0 counts as" in first.to_html() and "0 counts as" in later.to_html()


def test_the_ratio_of_several_instances_leaves_out_those_that_were_zero():
    counts = np.full((30, 12), 4.0)
    counts[:20, 0], counts[20:, 1] = 0, 12
    built = allocations(counts)
    (entry,) = results(built)[1].regressions
    assert (entry.ratio, entry.zeros) == (pytest.approx(3), 1)
    assert "without 1 with a median of 0" in built.findings[1]


def test_gates_that_pass_do_not_speak_for_a_build_that_fails():
    counts = np.full((30, 12), 4.0)
    counts[20:, 0] = 12
    built = allocations(counts, [{}, {"id": "lax", "max_slowdown": 0.5}])
    assert built.findings[0].startswith("Overall: fail, because a regression is open")


@pytest.mark.parametrize(("lost", "kind"), [(CRASH, "unsolved"), (NO_ROW, "absent")])
def test_a_run_of_failures_opens_once_it_is_too_long_for_a_flake(lost, kind):
    times = quiet(25)
    times[3, 3] = times[9:, 3] = lost
    assert entries(report(times[:11], SINGLE)) == []
    for end in (12, 25):
        assert entries(report(times[:end], SINGLE)) == [(9, kind, ["p3"], "open")]


@pytest.mark.parametrize("lost", [CRASH, NO_ROW])
@pytest.mark.parametrize("back", [25, 28])
def test_accepting_a_build_accepts_nothing_that_it_did_not_measure(lost, back):
    times = quiet()
    times[24:, 7] *= 1.5
    times[back:, 3] *= 3
    times[24:back, 3] = lost
    listed = entries(report(times, SINGLE, builds={"accepted": DAYS[24]}))
    assert [one for one in listed if one[3] == "open"] == [(back, "slower", ["p3"], "open")]


def test_a_step_is_not_blamed_for_one_two_builds_later():
    times = quiet(34)
    times[30:] *= 1.1
    times[32:] *= 1.6
    listed = results(report(times, SINGLE))[1].regressions
    assert [one.build for one in listed] == [DAYS[30], DAYS[32]]
    assert [one.ratio for one in listed] == pytest.approx([1.1, 1.6], rel=0.02)


def test_a_step_within_the_machines_noise_has_a_range():
    times = quiet(noise=0.002) * np.exp(np.tile([0.03, -0.03, 0], 14))[:40, None]
    times[25:] *= 1.07
    built = report(times)
    (entry,) = results(built)[1].regressions
    assert entry.earliest <= DAYS[25] <= entry.latest != entry.earliest
    assert "may have come anywhere from" in " ".join([*built.findings, *built.caveats])


@pytest.mark.parametrize("changed", [slice(None), slice(2, 3)], ids=["suite", "one"])
@pytest.mark.parametrize("odd", [5, 0.05])
def test_one_odd_night_does_not_disarm_the_gate(changed, odd):
    times = quiet()
    times[15, changed] *= odd
    times[-1, changed] *= 2.2
    assert results(report(times, SINGLE))[0].verdict == "fail"


def test_a_pull_request_that_undoes_a_mend_of_two_nights_fails():
    times = quiet(41)
    times[[*range(20, 38), 40], 3] *= 3
    assert results(pull_request(times))[0].failing_instances == ["p3"]


def test_a_new_benchmark_that_slows_down_for_good_is_named():
    times = quiet(instances=60)
    times[:30, 3] = NO_ROW
    times[32:, 3] *= 10
    built = report(times, SINGLE)
    assert entries(built) == [(32, "slower", ["p3"], "tolerated")]
    assert "lasted under three builds" in " ".join(built.findings)


@pytest.mark.parametrize("baseline", ["recent", "previous", DAYS[5]])
@pytest.mark.parametrize("nights", [1, 2])
def test_a_pull_request_is_not_blamed_when_everything_crashes_on_main(baseline, nights):
    times = quiet()
    times[-1 - nights :] = CRASH
    built = pull_request(times, baseline=baseline, max_new_crashes=0)
    assert (built.exit_status, results(built)[0].verdict) == (0, "inconclusive")


@pytest.mark.parametrize("changed", [slice(None), slice(2, 3)], ids=["suite", "one"])
def test_a_pull_request_is_not_blamed_for_last_nights_slowdown(changed):
    times = quiet()
    times[-2:, changed] *= 2.5
    gate = results(pull_request(times))[0]
    assert (gate.verdict, gate.ratio) == ("pass", pytest.approx(1, abs=0.02))
    times[-1, changed] *= 2.5
    assert pull_request(times).exit_status == 3


def test_machines_that_take_turns_keep_their_noise():
    times = quiet() * np.exp(np.random.default_rng(1).normal(0, 0.08, (40, 1)))
    gate = results(report(rows(times, machines=np.tile(["a", "b"], 20))))[0]
    assert gate.machine_noise == pytest.approx(0.08, rel=0.4)


@pytest.mark.parametrize("before", [1, 1.01])
def test_one_build_is_no_level(before):
    times = quiet(58, 2, noise=0.003)
    times[40:] *= 0.7
    times[-3] *= before
    times[-2] *= 3
    assert entries(report(times[:-1], SINGLE)) == []
    assert len(results(report(times, SINGLE))[0].window) == 10


def test_a_mend_in_the_latest_build_leaves_the_place_of_the_step_certain():
    times = quiet()
    times[25:-1, 3] *= 3
    (entry,) = results(report(times, SINGLE))[1].regressions
    assert entry.earliest == entry.latest == DAYS[25]


def test_a_change_of_the_suite_points_to_its_regression():
    times = quiet(instances=8)
    times[20:, :3] *= 2
    history = results(report(times, SINGLE))[1]
    assert [one.listed_at for one in history.changes] == history.open == [DAYS[20]]
    moved = replace(history, changes=[replace(history.changes[0], build=DAYS[19])])
    assert moved.other_steps == []


def test_junit_without_checks_draws_a_warning(project):
    content = "results: [results.csv]\nmeasures: {time: {direction: minimize}}\nanalyses: summary"
    built = project.build(content, rows(quiet(2)), ["junit"])
    assert "junit.xml has no test cases" in " ".join(built.warnings)


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_planted_faults_are_judged_under_untidy_noise(fault):
    trials = replayed(np.random.default_rng(0), 3, fault=fault)
    outcomes = [outcome for trial in trials for outcome in trial.values()]
    assert outcomes.count(fault.bounds[0] > 0) >= 5


def side_by_side(**times):
    frames = [rows(one, machines=np.repeat(name, len(one))) for name, one in times.items()]
    return pd.concat(frames, ignore_index=True)


def test_a_slowdown_on_one_of_two_machines_fails_the_gate_at_once():
    slow = quiet()
    slow[-1, 3] *= 3
    built = report(side_by_side(a=quiet(), b=slow), SINGLE)
    assert (built.exit_status, results(built)[0].failing_instances) == (3, ["p3 (b)"])


def test_machines_side_by_side_have_their_own_steps_and_values():
    fast, slow = quiet(), 5 * quiet()
    fast[30:, 3] /= 2
    slow[30:, 3] *= 2
    built = report(side_by_side(a=fast, b=slow), SINGLE)
    assert entries(built) == [(30, "slower", ["p3 (b)"], "open")]
    (entry,) = results(built)[1].regressions
    medians = np.median(slow[:30, 3]), np.median(slow[30:, 3])
    assert (entry.before, entry.now) == pytest.approx(medians)


def test_one_machines_slowdown_is_not_diluted_by_the_other():
    slow = quiet()
    slow[30:] *= 1.08
    (entry,) = results(report(side_by_side(a=quiet(), b=slow)))[1].regressions
    assert (entry.class_, entry.state) == ("(b)", "open")


def test_a_dropped_machine_is_missing_until_it_is_retired_and_slows_nothing():
    dropped = quiet(30)
    dropped[20:, 3] *= 0.4
    frame = side_by_side(a=dropped, b=quiet())
    built = report(frame, SINGLE)
    assert [(at, kind) for at, kind, *_ in entries(built)] == [(30, "absent")]
    assert "list “* (a)” in builds.retired" in " ".join(built.findings)
    retired = report(frame, SINGLE, builds={"retired": ["* (a)"]})
    assert (retired.exit_status, entries(retired)) == (0, [])


def test_an_added_machine_slows_nothing():
    added = 3 * quiet()
    added[:36] = NO_ROW
    built = report(side_by_side(a=quiet(), b=added), SINGLE)
    assert (built.exit_status, entries(built), results(built)[1].changes) == (0, [], [])


def test_a_machine_that_replaces_one_of_two_keeps_its_regressions_open():
    old, new = quiet(30), 3 * quiet()
    old[20:, 3] *= 2
    new[:30] = NO_ROW
    built = report(side_by_side(a=quiet(), b=old, c=new), SINGLE)
    assert entries(built) == [(20, "slower", ["p3 (b or c)"], "open")]


def test_a_short_handover_splits_no_instance():
    new = 3 * quiet()
    new[:27] = NO_ROW
    built = report(side_by_side(a=quiet(30), b=new), SINGLE)
    assert (built.exit_status, entries(built), results(built)[0].n) == (0, [], 12)


@pytest.mark.parametrize("loss", [CRASH, NO_ROW])
@pytest.mark.parametrize("factor", [0.2, 5])
def test_an_instance_that_leaves_is_no_step_of_the_suite(factor, loss):
    times = quiet(instances=6)
    times[15:, 0] *= factor
    times[28:, 0] = loss
    history = results(report(times))[1]
    assert ([one.build for one in history.changes], history.drifts) == ([DAYS[15]], [])


def test_the_value_before_a_crash_is_that_of_the_latest_level():
    times = quiet()
    times[33:] *= 2
    times[36:, 3] = CRASH
    lost = results(report(times, builds={"accepted": DAYS[33]}))[1].regressions[-1]
    assert (lost.kind, lost.before) == ("unsolved", pytest.approx(np.median(times[33:36, 3])))


def test_an_instance_that_never_had_a_value_is_not_missed():
    times = quiet()
    times[:, 3] = np.where(np.arange(40) < 20, CRASH, NO_ROW)
    assert entries(report(times, SINGLE)) == []


def test_a_small_step_is_open_only_with_the_word_that_steps_add_up():
    times = quiet(noise=0.002)
    times[15:] *= 1.04
    times[28:] *= 1.04
    text = " ".join(report(times).findings)
    assert "Steps add up to 1.08 times the best level held, and one of them came at" in text
    assert "At 2026" not in text


def test_candidate_and_baseline_may_be_given_by_hash_or_date():
    names = [f"{day}_abcd{number:03}" for number, day in enumerate(DAYS)]
    frame = rows(quiet(10), names)
    gate = results(report(frame, gate={"candidate": "abcd008", "baseline": DAYS[2]}))[0]
    assert (gate.candidate, gate.baseline) == (names[8], names[2])
    with pytest.raises(reportgen.ReportgenError, match="there is no algorithm"):
        report(frame, gate={"candidate": DAYS[10]})
