"""Choosing instances, the table of results, folds, equivalence, and results over time."""

import numpy as np
import pytest
from scipy import stats

from reportgen.stats.posteriors import correlated_t, signed_rank
from tests.support import COST, prose

RUNS = """
    instance,class,size,optimum,algorithm,run,cost
    p1,x,10,100,A,1,100
    p1,x,10,100,A,2,110
    p1,x,10,100,B,1,120
    p1,x,10,100,B,2,120
    p2,x,20,200,A,1,190
    p2,x,20,200,A,2,230
    p2,x,20,200,B,1,200
    p2,x,20,200,B,2,200
    q3,y,30,50,A,1,60
    q3,y,30,50,A,2,60
    q3,y,30,50,B,1,55
    q3,y,30,50,B,2,65
""".rstrip(" ")
DIFFERENCES = np.round(np.sin(np.arange(24)) * 0.03 + 0.008, 4)
TRACED = COST.replace("[results.csv]", "[{path: results.csv, columns: {budget: step}}]")
TRACES = """
    instance,optimum,algorithm,run,step,cost
    p,100,A,1,1,150
    p,100,A,1,10,100
    p,100,A,2,1,130
    p,100,A,2,20,110
    p,100,B,1,1,120
    p,100,B,1,10,125
    p,100,B,2,5,120
""".rstrip(" ")


def test_gaps_hits_and_improvements_by_hand(project):
    report = project.build(COST + "instances: {best_known: true}\nanalyses: results_table", RUNS)
    result = report.analyses["results_table"].results[0]
    a, b = result.algorithms
    assert (a.mean_gap, a.best_gap, b.mean_gap) == pytest.approx((0.3 / 3, 0.15 / 3, 0.4 / 3))
    assert (a.hits, a.improved, b.hits, b.improved) == (2, 1, 1, 0)
    assert [group.algorithms[0].mean_gap for group in result.groups] == pytest.approx([0.05, 0.2])
    assert (
        "best-known value of cost is improved on 1 of 3" in " ".join(report.findings)
        and not report.caveats
    )
    assert "results_table" in project.build(COST).analyses


@pytest.mark.parametrize(
    "keys",
    [
        "select: {size: {max: 20}}",
        "select: {class: x}",
        "select: {instances: ['p*']}",
        "select: {exclude: q3}",
        "instances: {path: facts.csv, where: {group: old}}",
    ],
)
def test_a_selection_restricts_every_analysis(project, keys):
    project.write("facts.csv", "instance,size,group\np1,10,old\np2,20,old\nq3,30,new\n")
    report = project.build(f"{COST}{keys}\nanalyses: [comparison, summary, results_table]", RUNS)
    assert [one.results[0].n for one in report.analyses.values()] == [2, 2, 2]


@pytest.mark.parametrize(
    ("keys", "listed"),
    [
        ("select: {class: z}", "'x'"),
        ("select: {instances: 'z*'}", "'p1'"),
        ("select: {size: {min: 99}}", "30"),
        ("analyses: [{kind: friedman, show: nonsense}]", "groups"),
    ],
)
def test_what_matches_nothing_is_an_error_that_lists_what_there_is(project, keys, listed):
    assert listed in project.error(COST + keys, RUNS)


def test_a_floor_makes_small_values_tie(project):
    spec = COST.replace("minimize", "minimize, floor: 1.0e-8") + "analyses: comparison"
    (pair,) = project.result(spec, {"A": [0, 1e-14, 1], "B": [1e-9, 0, 2]}).pairs
    assert (pair.wins, pair.ties) == (1, 2)


def test_show_chooses_exhibits_and_the_others_keep_their_files(project):
    report = project.build(COST + "layout: brief\nanalyses: [{kind: friedman, show: ranks}]", RUNS)
    assert [table.label for table in report._outputs.document.tables] == ["friedman--ranks"]
    assert "friedman--pairs" in report.tables and "SHA-256" not in prose(report)


def test_folds_get_the_corrected_t_test_and_a_warning_without_the_key(project):
    data = {"fold": [f"fold {n}" for n in range(24)], "A": 0.2 + DIFFERENCES, "B": 0.2}
    spec = (
        COST.replace("[results.csv]", "[{path: results.csv, columns: {instance: fold}}]")
        + "analyses: comparison\n"
    )
    assert "resampled" in " ".join(project.build(spec, data).warnings)
    (pair,) = project.result(spec + "resampled: {role: instance, test_share: 0.25}").pairs
    error = DIFFERENCES.std(ddof=1) * np.sqrt(1 / 24 + 1 / 3)
    assert pair.p_value == pytest.approx(2 * stats.t.sf(DIFFERENCES.mean() / error, 23))
    assert pair.interval == pytest.approx(stats.t.interval(0.95, 23, DIFFERENCES.mean(), error))


def test_the_posteriors_agree_with_baycomp():
    """SignedRankTest.probs with 400,000 samples, and CorrelatedTTest.probs of 6 × 4 folds."""
    (posterior,) = signed_rank([DIFFERENCES], 0.01, 50_000, 0)
    assert posterior.probabilities == pytest.approx([0.0016, 0.3757, 0.6227], abs=0.01)
    assert correlated_t(DIFFERENCES, 0.01, 0.25).probabilities == pytest.approx(
        [0.077674, 0.445683, 0.476643], abs=1e-5
    )


def test_equivalence_can_be_stated_and_repeats(project):
    spec, data = COST + "analyses: [{kind: bayesian, rope: 0.05}]", {"A": 1 + DIFFERENCES, "B": 1}
    (finding,) = project.build(spec, data).findings
    assert finding.startswith("A and B are practically equivalent")
    assert project.build().findings == [finding]


def test_runs_are_step_functions_by_hand(project):
    result = project.result(TRACED + "analyses: [{kind: anytime, budgets: [1, 10, 20]}]", TRACES)
    a, b = result.algorithms
    assert (a.mean_gaps, b.mean_gaps) == (
        pytest.approx([0.4, 0.15, 0.05]),
        pytest.approx([0.2] * 3),
    )
    assert (a.successes, a.ert, b.ert, b.without_value) == (1, 30, None, [1, 0, 0])


def test_traces_are_embedded_and_verified(project):
    project.build(TRACED + "analyses: anytime", TRACES, ["html"])
    assert project.run("verify", project.out / "report.html", "--strict").status == 0


@pytest.mark.parametrize(
    ("spec", "data", "place"),
    [
        (COST + "analyses: bayesian", RUNS, "spec.yaml:3"),
        (COST + "analyses: [{kind: bayesian, rope: -1}]", RUNS, "spec.yaml:3"),
        (COST + "resampled: {role: run, test_share: 1}", RUNS, "spec.yaml:3"),
        (
            COST + "resampled: {role: run, test_share: 0.5}\nanalyses: per_instance",
            RUNS.replace("B,2", "B,3"),
            "spec.yaml:4",
        ),
        (TRACED, TRACES.replace("B,2,5", "B,2,-5"), "results.csv:8"),
        (TRACED, TRACES.replace("B,1,10", "B,1,1"), "results.csv:7"),
    ],
    ids=["no rope", "negative rope", "share", "unpaired", "negative budget", "one budget twice"],
)
def test_bad_input_is_refused_at_its_line(project, spec, data, place):
    assert place in project.error(spec, data)
