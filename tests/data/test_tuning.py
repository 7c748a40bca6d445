"""Choosing settings by one measure, and what the report says of it."""

from statistics import fmean

import numpy as np
import pandas as pd
import pytest

from tests.data.test_designs import read
from tests.support import passages, prose

MEASURES = "measures: {valid: {direction: maximize}, test: {direction: maximize}}\n"
SPEC = "results: [results.csv]\n" + MEASURES


def tuned(more=""):
    return f"{SPEC}tuning: {{over: [lr], by: valid{more}}}\n"


def sweep(seed=0, settings=(4, 4), instances=6):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {"dataset": f"d{at % 2}", "instance": f"p{at}", "algorithm": name, "lr": lr, "run": run}
        | dict(zip(("valid", "test"), random.random(2), strict=True))
        for at in range(instances)
        for name, count in zip("ab", settings, strict=True)
        for lr in range(count)
        for run in range(random.integers(1, 4))
    )


@pytest.mark.parametrize("per", ["instance", "dataset", "study"])
def test_the_choice_agrees_with_the_raw_rows(project, per):
    table = sweep().assign(study="")
    data = read(project, tuned(f", per: {per}"), table.to_csv(index=False))
    kept = []
    for (place, algorithm), own in table.groupby([per, "algorithm"]):
        means = {
            lr: fmean(fmean(cell.valid) for _, cell in rows.groupby("instance"))
            for lr, rows in own.groupby("lr")
        }
        best = max(means, key=means.get)
        (one,) = (
            c
            for c in data.tuned.chosen
            if c.algorithm == algorithm and (c.instance or c.dataset or "") == place
        )
        assert (one.setting, one.mean, one.tried) == (str(best), pytest.approx(means[best]), 4)
        kept += own.test[own.lr == best].tolist()
    assert sorted(data.runs.recorded["test"]) == pytest.approx(sorted(kept))


@pytest.mark.parametrize(
    ("rival", "winner"),
    [
        ("p,a,y,1,.9,1,ok\np,a,y,2,.9,1,crash\nq,a,y,1,.9,1,ok", "x"),
        ("p,a,y,1,.9,1,ok\np,a,y,2,,1,ok\nq,a,y,1,.9,1,ok", "x"),
        ("p,a,y,1,.9,1,ok\np,a,y,2,.9,1,ok", "x"),
        ("p,a,y,1,.9,1,ok\np,a,y,2,.9,1,ok\np,a,y,3,,1,ok\nq,a,y,1,.9,1,ok", "y"),
    ],
    ids=["crashed", "diverged", "not run everywhere", "run again without validation"],
)
def test_a_setting_with_a_failed_or_missing_value_comes_last(project, rival, winner):
    rows = "instance,algorithm,lr,run,valid,test,status\n"
    rows += "p,a,x,1,.5,0,ok\np,a,x,2,.5,0,ok\nq,a,x,1,.5,0,ok\n"
    assert read(project, tuned(", per: study"), rows + rival).tuned.chosen[0].setting == winner


def test_items_and_folds_are_not_tuned_one_by_one(project):
    table = sweep()
    assert read(project, tuned(), table.to_csv(index=False)).tuned.per == "instance"
    folds = "resampled: {role: instance, test_share: 0.1}"
    assert read(project, tuned() + folds).tuned.per == "dataset"
    assert read(project, tuned(), table.round().to_csv(index=False)).tuned.per == "dataset"


def test_algorithms_may_have_their_own_parameters_or_none(project):
    project.write("plain.csv", "instance,algorithm,valid,test\np,plain,.1,.1")
    spec = "results: [results.csv, plain.csv]\ntuning: {over: [c, depth], by: valid}\n" + MEASURES
    rows = "instance,algorithm,c,depth,valid,test\np,svm,1,,.2,1\np,svm,2,,.3,2\np,tree,,5,.4,3"
    assert [c.setting for c in read(project, spec, rows).tuned.chosen] == ["", "c=2", "depth=5"]


def test_rows_that_no_parameter_tells_apart_are_refused(project):
    rows = "instance,algorithm,lr,depth,valid,test\np,a,1,2,.1,.1\np,a,1,3,.2,.2"
    message = project.error(tuned(), rows)
    assert (
        "results.csv:3: a second value of 'valid' for instance 'p', algorithm 'a', lr '1';"
        in message
    )


@pytest.mark.parametrize(("other", "count"), [("1e-3", 1), ("0.002", 0)])
def test_one_value_in_two_spellings_draws_a_warning(project, other, count):
    rows = f"instance,algorithm,lr,valid,test\np,a,0.001,.1,.1\nq,a,{other},.2,.2"
    warnings = project.build(tuned() + "analyses: [summary]", rows).warnings
    assert sum("were kept apart" in warning for warning in warnings) == count


def test_defaults_leave_out_the_measure_that_chose(project):
    report = project.build(tuned(), sweep().drop(columns="dataset"))
    results = [r for one in report.analyses.values() for r in one.results]
    assert {getattr(r, "measure", "test") for r in results} == {"test"}
    assert not any("optimistic" in text or "tuned equally" in text for text in report.caveats)
    assert "chosen on each instance by the best mean valid, from 4 candidates" in prose(report)


def test_unfair_tuning_is_a_caveat(project):
    spec = tuned() + "analyses: [{kind: comparison, measures: valid}]"
    caveats = " ".join(project.build(spec, sweep(settings=(2, 12))).caveats)
    assert "chosen by valid itself" in caveats
    assert "equally: b had 12 settings to choose from, and a 2." in caveats


@pytest.mark.parametrize(("layout", "table"), [("full", "chosen"), ("brief", "tally")])
def test_the_choices_are_printed_and_verified(project, layout, table):
    spec = tuned() + f"layout: {layout}\nanalyses: [comparison]"
    report = project.build(spec, sweep(instances=8), ["html", "latex", "docx", "markdown"])
    assert f"tuning--{table}" in [one.label for one in report._outputs.document.tables]
    assert len(report.tables["tuning--chosen"]) == 16
    assert any("Only the runs of the chosen settings" in text for text in passages(report))
    assert project.run("verify", project.out / "report.html", "--strict").status == 0


def test_a_better_setting_that_came_last_is_a_caveat(project):
    table = sweep(settings=(2, 2)).assign(valid=lambda f: f.lr / 2)
    whole = " ".join(project.build(tuned(", per: study"), table).caveats)
    gap = (table.algorithm == "a") & (table.lr == 1) & (table.instance == "p0")
    gappy = " ".join(project.build(tuned(", per: study"), table[~gap]).caveats)
    assert "came last" not in whole and "The setting 1 of a has a better mean valid" in gappy
