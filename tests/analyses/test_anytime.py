"""Runs along a budget: what they are worth, who leads when, and what the report says of it."""

import re
from statistics import fmean

import numpy as np
import pandas as pd
import pytest

from reportgen.analyses.optimisation.anytime_exhibits import curves_of
from reportgen.stats.progress import Steps
from tests.support import prose

TRACED = "results: [{path: results.csv, columns: {budget: evals}}]\n"
COST = TRACED + "measures: {cost: {direction: minimize}}\n"
REWARD = TRACED + "measures: {reward: {direction: maximize}}\n"
ANYTIME = "analyses: [anytime]\n"


def rows(measure, **curves):
    """One run of each algorithm on one instance, from its values by budget."""
    return pd.DataFrame(
        {"instance": "p", "algorithm": name, "evals": budget, measure: value}
        for name, curve in curves.items()
        for budget, value in curve.items()
    )


def untidy(seed):
    """Unequal runs that start and end anywhere, with ties, gaps and crashes."""
    random, found = np.random.default_rng(seed), []
    for instance in "pqr":
        for algorithm in ("ant", "bee", "cat"):
            for run in range(random.integers(1, 4)):
                status = "crash" if seed % 3 == 0 and random.random() < 0.1 else "ok"
                budgets = np.unique([1 + seed % 2 * run, *random.integers(1, 60, 6)])
                found += [
                    (instance, algorithm, run, int(at), float(random.integers(8, 20)), status, 8)
                    for at in budgets
                ]
    return pd.DataFrame(
        found, columns=["instance", "algorithm", "run", "evals", "cost", "status", "optimum"]
    )


def leaders_by_hand(runs, budget, worth):
    standing = {}
    for algorithm in ("ant", "bee", "cat"):
        cells, lacking, count = {}, 0, 0
        for (name, instance, _), records in runs.items():
            seen = [cost for at, cost, status in records if at <= budget and status == "ok"]
            if name == algorithm:
                count, lacking = count + 1, lacking + (not seen)
                cells.setdefault(instance, []).extend([worth(seen)] if seen else [])
        mean = fmean(fmean(cell) for cell in cells.values() if cell)
        standing[algorithm] = lacking / count, round(mean, 9)
    return [name for name in standing if standing[name] == min(standing.values())], standing


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("keys", "worth"),
    [("{value: best}", min), ("{value: last, window: 2}", lambda seen: fmean(seen[-2:]))],
)
def test_the_finding_agrees_with_the_raw_rows(project, seed, keys, worth):
    table, runs = untidy(seed), {}
    for row in table.itertuples():
        key = row.algorithm, row.instance, row.run
        runs.setdefault(key, []).append((row.evals, row.cost, row.status))
    spec = f"{COST}traces: {keys}\nanalyses: [{{kind: anytime, budgets: [70, 1]}}]"
    report = project.build(spec, table)
    (result,), (finding,) = report.analyses["anytime"].results, report.findings
    recorded = sorted(set(table.evals))
    leaders = [leaders_by_hand(runs, budget, worth)[0] for budget in recorded]
    changes = [at for at in range(1, len(recorded)) if leaders[at] != leaders[at - 1]]
    assert [(one.after, one.by, one.leaders) for one in result.lead_changes] == [
        (recorded[at - 1], recorded[at], leaders[at]) for at in changes
    ]
    lead = r"(\w+(?: and \w+)?) (?:leads|share the lead) (?:in cost )?from (\d+) to 70"
    names, since = re.search(lead, finding).groups()
    standings = [leaders_by_hand(runs, budget, worth)[1].values() for budget in recorded]
    behind = [min(one)[1] > min(mean for _, mean in one) for one in standings]
    caught_up = [] if behind[-1] else [at + 1 for at, is_so in enumerate(behind) if is_so]
    assert names.split(" and ") == leaders[-1]
    assert int(since) == recorded[max([0, *changes, *caught_up])]
    said = " ".join([finding, *report.caveats])
    earlier = re.search(r"Before \d+ evals, (?:.*of the way, )?(.*?) (in the lead|only brie)", said)
    assert set(re.findall("ant|bee|cat", earlier[1] if earlier else "")) == {
        name for some in leaders if len(some) < 3 for name in some
    } - set(leaders[-1])
    means = [mean for _, mean in leaders_by_hand(runs, 70, worth)[1].values()]
    expected = [mean / 8 - 1 for mean in means] if worth is min else means
    assert [one.means(result.scale)[0] for one in result.algorithms] == pytest.approx(expected)
    assert len(finding.split()) <= 60


def test_a_mean_keeps_a_tiny_gap_that_follows_a_huge_one():
    values = np.array([1e15, 3e-9, 1e-9, 1e12, 1e-9])
    runs = Steps(2, np.array([0, 0, 0, 1, 1]), np.array([1.0, 2, 4, 1, 3]), values)
    mean = runs.mean(np.zeros(2, dtype=int), 1).at(np.array([0.0, 3, 4]))
    np.testing.assert_allclose(mean, [[np.nan, 2e-9, 1e-9]], rtol=1e-14)


def test_the_figure_has_both_sides_of_a_change_among_many_budgets(project):
    slow = {at: 2000 - at for at in range(1, 1500)}
    result = project.result(COST + ANYTIME, rows("cost", slow=slow, flat={1: 1222.5}))
    assert [(one.after, one.by) for one in result.lead_changes] == [(777, 778)]
    drawn = curves_of(result)[0].budgets
    assert {777, 778} <= set(drawn) and len(drawn) < 200


def test_a_run_that_stops_logging_has_spent_the_whole_budget(project):
    table = pd.concat(
        [rows("cost", a={5: 10}).assign(run=1), rows("cost", a={2: 20}).assign(run=2)]
    )
    assert project.result(COST + ANYTIME, table).algorithms[0].ert == 7
    assert project.result(COST + ANYTIME + "traces: {until: 100}").algorithms[0].ert == 105


def test_a_cut_drops_later_rows_and_the_failures_that_came_with_them(project):
    table = rows("cost", a={1: 9, 10: 5, 50: 1}, b={1: 8, 10: 6, 50: 0}, c={20: 0})
    table["status"] = ["", "", "ok", "", "", "crash", "ok"]
    result = project.result(COST + ANYTIME + "traces: {until: 10}", table)
    assert [one.mean_gaps[-1] for one in result.algorithms] == [0, pytest.approx(0.2), None]
    assert [one.failed for one in result.algorithms] == [0, 0, 1]
    assert "spec.yaml:4: no run has a row by" in project.error(
        COST + ANYTIME + "traces: {until: .5}"
    )


def test_a_failed_run_has_no_value_unless_its_status_is_accepted(project):
    table = rows("cost", liar={1: 1}, honest={1: 5}).assign(status=["crash", "ok"])
    result = project.result(COST + ANYTIME, table)
    assert (result.leaders, result.algorithms[1].successes) == ([["honest"]], 0)
    accepting = COST.replace("minimize", "minimize, accept: crash")
    assert project.result(accepting + ANYTIME).leaders == [["liar"]]


def test_whoever_is_held_back_by_failures_is_named(project):
    table = pd.concat(rows("cost", a={1: 1}, b={1: 5}).assign(run=run) for run in (1, 2))
    report = project.build(COST + ANYTIME, table.assign(status=["crash", "ok", "ok", "ok"]))
    assert report.findings[0].startswith(
        "a has the best mean in cost at a budget of 1, but 1 of its 2 runs failed. Among those"
    )
    assert "over the runs with a value" in prose(report)


def test_runs_that_end_at_different_budgets_are_told(project):
    table = rows("cost", long={10: 9, 100: 8, 1000: 1}, short={10: 7, 100: 6})
    found = project.result(COST + ANYTIME, table).unequal_budgets
    assert (found.shortest, found.smallest, found.largest) == ("short", 100, 1000)
    assert found.leaders == ["short"]
    assert project.result(COST + ANYTIME + "traces: {until: 1000}").unequal_budgets is None
    alike = rows("cost", a={100: 1}, b={110: 2})
    assert project.result(COST + ANYTIME, alike).unequal_budgets is None


@pytest.mark.parametrize(
    ("header", "keys", "unit"),
    [("step", "", "steps"), ("time (s)", "", "s"), ("budget", "", None), ("t", "{unit: h}", "h")],
)
def test_a_budget_has_its_unit(project, header, keys, unit):
    table = rows("cost", a={1: 2, 9: 1}, b={1: 3}).rename(columns={"evals": header})
    spec = COST.replace("evals", header) + ANYTIME + (keys and f"traces: {keys}")
    assert project.result(spec, table).budget_unit == unit


FALLING = rows("reward", fragile={1: 0, 2: 900, 3: 50}, steady={1: 0, 2: 500, 3: 800})


def test_a_peak_is_called_one(project):
    report = project.build(REWARD + ANYTIME, FALLING)
    assert "fragile average 900 at their best, and 50 at their end" in " ".join(report.caveats)
    assert any("traces: {value: last}" in warning for warning in report.warnings)
    assert "its best value so far" in prose(report)
    assert not project.build(REWARD + ANYTIME + "traces: {value: best}").warnings


def test_learning_curves_end_at_their_last_value_and_verify(project):
    table = pd.concat(FALLING.assign(instance=name, run=run) for name in "pq" for run in (1, 2))
    report = project.build(REWARD + ANYTIME + "traces: {value: last}", table, ["html"])
    assert report.findings[0].startswith("steady leads in reward at 3 evals.")
    assert "best value" not in prose(report) and not report.caveats
    assert project.run("verify", project.out / "report.html", "--strict").status == 0


def test_reference_scores_normalise_the_curves_and_unlike_scales_are_a_caveat(project):
    large = rows("reward", a={1: 0, 2: 1000}, b={1: 0, 2: 900}).assign(instance="large", human=1000)
    small = rows("reward", a={1: 0, 2: 1}, b={1: 0, 2: 9}).assign(instance="small", human=10)
    spec = REWARD + ANYTIME + "traces: {value: last}"
    report = project.build(spec, pd.concat([large, small]).assign(random=0))
    assert report.findings[0].startswith("a leads") and "on large span" in report.caveats[0]
    result = project.result(spec.replace("evals}", "evals, score_zero: random, score_one: human}"))
    assert [one.mean_values[-1] for one in result.algorithms] == pytest.approx([0.55, 0.9])


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (COST + "traces: {window: 3}", "Add `value: last`"),
        ("results: [results.csv]\n" + COST[len(TRACED) :] + "traces: {until: 3}", "no file gives"),
    ],
)
def test_keys_that_would_do_nothing_are_refused(project, spec, message):
    assert message in project.error(spec, rows("cost", a={1: 1}))


def test_where_one_instance_decides_the_mean_gap_each_is_drawn_on_page_one(project):
    curves = {"wild": {1: 900, 2: 500}, "p": {1: 3, 2: 2}, "q": {1: 4, 2: 2}}
    table = pd.concat(
        rows("cost", a={1: 1}, b=curve).assign(instance=name) for name, curve in curves.items()
    )
    report = project.build(COST + ANYTIME, table)
    assert "the final gaps on wild are over twenty times" in report.caveats[0]
    assert next(iter(report.figures)) == "anytime--panels"
    report = project.build(COST + ANYTIME, table[table.instance != "wild"])
    assert not report.caveats and next(iter(report.figures)) == "anytime--convergence"


LAST = REWARD + ANYTIME + "traces: {value: last}"


def test_a_curve_that_turns_into_nan_has_diverged(project):
    table = rows("reward", a={97: 9, 98: 9, 99: 9, 100: np.nan}, b=dict.fromkeys(range(97, 101), 5))
    report = project.build(LAST, table, "html")
    assert [one.failed for one in report.analyses["anytime"].results[0].algorithms] == [1, 0]
    assert report.findings[0].startswith("b leads") and "as diverged" in report.warnings[0]
    assert project.run("verify", "--strict", project.out / "report.html").out.startswith("Verified")
    strict = LAST.replace("maximize", "maximize, missing: error")
    assert "1 missing in all" in project.error(strict, table)


def test_a_measure_that_is_logged_less_often_has_not_diverged(project):
    sparse = {at: np.nan if at % 4 else 9 for at in range(1, 12)}
    table = rows("reward", a=sparse, b=dict.fromkeys(range(1, 12), 5))
    assert [one.failed for one in project.result(LAST, table).algorithms] == [0, 0]


def test_empty_cells_beside_a_longer_run_are_padding(project):
    spec = """
results: [{path: results.csv, set: {instance: p}, columns: {budget: step, reward: "r_{algorithm}"}}]
measures: {reward: {direction: maximize}}
traces: {value: last}
analyses: [anytime]
"""
    result = project.result(spec, "step,r_a,r_b\n1,8,1\n2,9,2\n3,,3\n4,,4\n")
    assert [one.failed for one in result.algorithms] == [0, 0]
    assert (result.unequal_budgets.smallest, result.unequal_budgets.largest) == (2, 4)


def test_who_led_most_of_the_way_is_named_and_close_means_print_apart(project):
    table = rows("reward", a={1: 2, 90: 1.701}, b={1: 1, 90: 1, 100: 1.703}, c={1: 0, 100: 0})
    table = pd.concat([table, rows("reward", a={100: 1.701})])
    said = project.build(LAST, table).findings[0]
    assert "a leads most of the whole way" in said and "1.703" in said and "1.701" in said


def test_logging_more_often_gives_no_lead_and_is_a_caveat(project):
    dense, sparse = ({at: at + by for at in range(0, 101, step)} for by, step in ((0, 5), (3, 20)))
    table = rows("reward", dense=dense, sparse=sparse)
    report = project.build(LAST, table)
    assert report.findings[0].startswith("sparse leads in reward from 20 to 100")
    assert "at steps of 5 in the budget, and sparse at steps of 20" in report.caveats[0]
    (caveat,) = project.build(LAST.replace("last", "last, window: 3"), table).caveats
    assert "span a budget of 10 for dense and of 40 for sparse" in caveat


def test_empty_rows_do_not_prolong_a_learning_curve(project):
    table = rows("reward", a={1: 1, 2: 5, 3: np.nan}, b={1: 0, 2: 3, 3: np.nan})
    assert "is 5 at 2 evals" in project.build(LAST, table).findings[0]


def test_a_minority_of_runs_that_end_early_is_a_caveat(project):
    whole, killed = {10: 5, 100: 9}, {10: 5}
    table = pd.concat(
        rows("reward", a=curve, b=whole).assign(run=run)
        for run, curve in enumerate([whole, whole, killed])
    )
    assert "count with that value: 1 of 3 for a." in " ".join(project.build(LAST, table).caveats)


def test_instances_that_end_early_are_a_caveat(project):
    short = rows("reward", a={10: 5}).assign(instance="q")
    (caveat,) = project.build(LAST, pd.concat([rows("reward", a={10: 5, 99: 9}), short])).caveats
    assert caveat.startswith("On 1 of the 2 instances, all runs end")


def test_a_lead_that_two_logging_grids_make_is_called_brief(project):
    table = rows("reward", often={at: at for at in range(1, 101, 3)}, seldom={1: 0, 50: 49.5})
    result = project.result(LAST, table)
    assert "already leads 96% of the way, and seldom only briefly" in project.build().findings[0]
    curves = curves_of(result)[0]
    assert curves.budgets[np.isfinite(curves.means[1])].tolist() == [1, 50]
