"""The table with a row for each algorithm, recomputed with pandas, and `comparison`'s figures."""

import contextlib
import random
import re

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.document.plain import plain
from tests.support import passages
from tests.test_invariants import NONSENSE, awkward_study

SCORE = {"score": {"direction": "maximize", "percent": True, "digits": 1}}
MAIN = {"kind": "results_table", "rows": "algorithms"}


def study(instances=12, runs=3, seed=0):
    """B is as good as A, and C is clearly worse."""
    keys = [[f"p{n:02}" for n in range(instances)], list("ABC"), range(runs)]
    names = ["instance", "algorithm", "run"]
    frame = pd.MultiIndex.from_product(keys, names=names).to_frame(index=False)
    noise = np.random.default_rng(seed).uniform(0, 0.1, len(frame))
    return frame.assign(score=0.7 + noise - 0.2 * (frame.algorithm == "C"))


def build(frame, analyses, measures=SCORE, **keys):
    spec = reportgen.Spec(results=[frame], measures=measures, analyses=analyses, **keys)
    return reportgen.build(spec, formats=[])


def printed(report, name):
    """Return a table's cells by header, its bold ones, and its caption."""
    (table,) = (one for one in report._outputs.document.tables if one.label.endswith(name))
    columns = {(c.group, c.header) if c.group else c.header: c for c in table.grid.printed}
    cells = {key: [" ".join(cell.split()) for cell in c.cells] for key, c in columns.items()}
    return cells, {key: c.bold for key, c in columns.items()}, plain(table.caption)


def mean_sd(values):
    by_algorithm = (100 * values).groupby("algorithm")
    return [f"{one.mean():.1f} ± {one.std():.1f}" for _, one in by_algorithm]


@pytest.mark.parametrize("seed", range(3))
def test_an_instance_and_an_average_spread_over_the_runs(seed):
    frame = study(4, seed=seed)
    cells, bold, caption = printed(build(frame, [MAIN]), "algorithms")
    averages = frame.groupby(["algorithm", "run"]).score.mean()
    assert cells["p02"] == mean_sd(frame[frame.instance == "p02"].set_index("algorithm").score)
    assert cells["Average"] == mean_sd(averages)
    assert np.argmax(bold["Average"]) == averages.groupby("algorithm").mean().argmax()
    assert "in %" in caption and "over 3 runs" in caption and "†" not in caption


def test_without_whole_series_of_runs_an_average_spreads_over_the_instances():
    frame = study().drop(index=4)
    frame["class"] = np.where(frame.instance < "p05", "easy", "hard")
    cells, _, caption = printed(build(frame, [MAIN]), "algorithms")
    easy = frame[frame["class"] == "easy"].groupby(["algorithm", "instance"]).score.mean()
    assert list(cells) == ["Algorithm", "easy", "hard", "Average"]
    assert cells["easy"] == mean_sd(easy) and "over instances" in caption


def test_a_mark_needs_a_test_of_that_column_against_the_best():
    def marks(*tests):
        cells, bold, caption = printed(build(study(10), [*tests, MAIN]), "algorithms")
        marked = {(key, at) for key in cells for at in range(3) if "†" in cells[key][at]}
        return marked, bold["Average"].index(True), caption

    marked, best, caption = marks("comparison")
    assert marked == {("Average", 1 - best)} and "Under Average, a †" in caption
    assert not marks({"kind": "comparison", "control": "C"})[0]


def test_several_measures_are_groups_of_one_table_with_one_format_in_a_column():
    frame = study(2).assign(time=lambda rows: 1000 * rows.score**8)
    measures = SCORE | {"time": {"direction": "minimize", "unit": "s"}}
    report = build(frame, [MAIN], measures)
    cells, bold, _ = printed(report, "algorithms")
    assert bold["time (s)", "Average"] == [False, False, True] and ("score (%)", "p00") in cells
    assert len({len(cell.split()[0].partition(".")[2]) for cell in cells["time (s)", "p00"]}) == 1
    raw = report.tables["results-table--algorithms"]
    assert raw["score (%): p00 (SD)"][0] == pytest.approx(100 * frame.score[:3].std())


def test_the_brief_averages_many_instances_by_size_or_else_has_a_row_for_each_algorithm():
    frame = study(100, 1)
    sized = frame.assign(size=frame.instance.str[1:].astype(int) + 1)
    cells, _, _ = printed(build(sized, ["results_table"], layout="brief"), "classes")
    assert cells["Size"] == ["1–25", "26–50", "51–75", "76–100", "All"]
    first = sized[(sized["size"] <= 25) & (sized.algorithm == "A")]
    assert cells["Value (%)", "A"][0] == f"{100 * first.score.mean():.1f}"
    cells, _, caption = printed(build(frame, ["results_table"], layout="brief"), "classes")
    assert cells["Algorithm"] == list("ABC") and "each column" in caption


def test_the_comparison_prints_percentages_and_points_and_keeps_fractions_in_its_file():
    frame = study()
    report, means = build(frame, ["comparison"]), frame.groupby("algorithm").score.mean()
    cells, _, _ = printed(report, "against")
    assert cells["Mean"][-1] == f"{100 * means.C:.1f}%"
    assert cells["Difference"][-1] == f"−{100 * (means[cells['Algorithm'][0]] - means.C):.1f}"
    assert report.tables["comparison--against"]["Mean"].iloc[-1] == pytest.approx(means.C)


def test_the_diagram_joins_the_pairs_that_the_comparison_does_not_separate():
    report = build(study(), [{"kind": "comparison", "show": ["diagram", "scatter"]}])
    result, axes = (
        report.analyses["comparison"].results[0],
        report.figures["comparison--diagram"].axes,
    )
    (bar,) = (line.get_xdata() for line in axes[0].lines if line.get_gid() == "group")
    assert bar == pytest.approx([one.mean_place for one in result.algorithms[:2]], abs=1e-3)
    titles = [one.get_title() for one in report.figures["comparison--scatter"].axes]
    assert titles == [one.algorithm for one in result.algorithms[1:]]


def test_an_exhibit_that_cannot_be_made_draws_a_warning_with_the_reason():
    report = build(study(), [{"kind": "comparison", "control": "C", "show": ["diagram", "forest"]}])
    (warning,) = (text for text in report.warnings if "cannot be made" in text)
    assert "'diagram'" in warning and "`control`" in warning


def test_nouns_reach_headers_and_figures_but_not_names():
    frame = study().replace({"A": "run", "B": "genetic algorithm"})
    nouns = {"algorithm": "model", "instance": "task", "run": "seed"}
    report = build(frame, ["comparison", "summary"], nouns=nouns)
    assert {"run", "genetic algorithm"} < set(printed(report, "against")[0]["Model"])
    labels = " ".join(axes.get_ylabel() for axes in report.figures["summary--podium"].axes)
    assert "tasks" in labels and "instance" not in labels
    assert report._outputs.document.title == "Comparison of models"


def untidy(seed):
    """Ask for every new exhibit of a tiny, tied, gappy or failing study."""
    spec, pick = awkward_study(seed), random.Random(seed).choice
    table = {
        "kind": "results_table",
        "rows": pick(["algorithms", "algorithms", "classes", "instances"]),
        "statistics": pick([None, ["mean_sd"], ["best", "mean_sd", "time"], ["gap", "sd"]]),
        "measures": pick([None, ["cost", "time"]]),
    }
    notation = {"percent": pick([True, False]), "digits": pick([None, 0, 2])}
    cost = spec.measures["cost"].model_dump(exclude_unset=True) | notation
    return reportgen.Spec(
        results=spec.results,
        measures={"cost": cost, "time": spec.measures["time"]},
        layout=pick(["full", "brief"]),
        nouns={"instance": "task", "run": "episode"},
        analyses=[{"kind": "comparison", "show": ["against", "scatter", "diagram"]}, table],
    )


def test_untidy_studies_give_sense_or_a_refusal():
    built = 0
    for seed in range(30):
        with contextlib.suppress(reportgen.ReportgenError):
            report = reportgen.build(untidy(seed), formats=[])
            text = "\n".join(passages(report, for_screen=True)).partition("Reproducing this")[0]
            assert not NONSENSE.search(text.replace("**", "")), seed
            assert not re.search(r"\b(instances?|runs)\b", text), seed
            built += bool(report.tables)
    assert built > 10


@pytest.mark.parametrize("seed", range(3))
def test_the_finding_of_gaps_is_true_of_the_rows(seed):
    frame = study(seed=seed).drop(index=range(3)).assign(optimum=0.79)
    means = frame.pivot_table("score", "instance", "algorithm").dropna()
    gaps = (100 * (0.79 - means.mean()) / 0.79).sort_values()
    hits = (frame.pivot_table("score", "instance", "algorithm", "max") >= 0.79).sum()
    (finding,) = build(frame, ["results_table"]).findings
    assert finding.startswith(f"{gaps.index[0]} has the smallest mean gap")
    assert f"{gaps.iloc[0]:.2f}% over 11 instances" in finding
    assert f"that of {gaps.index[1]}, {gaps.iloc[1]:.2f}%" in finding
    assert f"optimum on {hits[gaps.index[0]] or 'none'} of 12" in finding
    assert (", but" in finding) == (hits.max() > hits[gaps.index[0]])


def test_a_test_that_cannot_reject_gives_no_marks():
    cells, _, caption = printed(build(study(instances=4), ["comparison", MAIN]), "algorithms")
    assert "†" not in caption + str(cells)


def test_an_average_of_unlike_scales_says_so():
    frame = study(instances=4)
    assert "scale" not in printed(build(frame, [MAIN]), "algorithms")[2]
    frame.loc[frame.instance == "p00", "score"] *= 1000
    assert "the largest decide the average" in printed(build(frame, [MAIN]), "algorithms")[2]
