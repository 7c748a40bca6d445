"""Effects of factors: what each sentence says is recomputed from the rows."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import reportgen
from reportgen.document.printed_numbers import PrintedNumber
from tests.analyses.test_scores import NUMBER, sentences
from tests.support import EXAMPLES, prose
from tests.test_invariants import NONSENSE

LEVELS = {"bias": ["on", "off"], "size": ["s", "m", "l"], "norm": ["yes", "no"]}


def rows(n=6, runs=2, is_grid=True, seed=0):
    base = [levels[0] for levels in LEVELS.values()]
    chosen = itertools.product(*LEVELS.values())
    chosen = [one for one in chosen if is_grid or sum(map(str.__ne__, one, base)) < 2]
    every = [(i, run, *one) for i in range(n) for one in chosen for run in range(runs)]
    frame = pd.DataFrame(every, columns=["instance", "run", *LEVELS])
    noise = np.random.default_rng(seed).normal(0, 0.1, len(frame))
    return frame.assign(score=10 + frame.instance + noise, status="ok")


def build(frame, direction="maximize", keys=None, **options):
    spec = {
        "results": [frame],
        "factors": [name for name in LEVELS if name in frame],
        "measures": {"score": {"direction": direction}},
        "analyses": [{"kind": "factors", **options}],
    }
    return reportgen.build(reportgen.Spec(**spec | (keys or {})), formats=[])


def result(report):
    return report.analyses["factors"].results[0]


def twins(frame, column, factor, level, base):
    """Gives the level's value beside the base's, for each unit and context."""
    unit = "instance" if frame.instance.nunique() > 1 else "run"
    index = [unit, *(name for name in LEVELS if name != factor)]
    table = frame.pivot_table(column, index, factor, aggfunc="mean")
    return table.reindex(columns=[level, base]).dropna().set_axis(["level", "base"], axis=1)


def differences(frame, factor, level, base):
    both = twins(frame[frame.status == "ok"], "score", factor, level, base)
    return (both.level - both.base).groupby(level=0).mean()


def failed_alone(frame, factor, level, other):
    both = twins(frame.assign(failed=frame.status != "ok"), "failed", factor, level, other)
    return int(((both.level > 0) & (both.base == 0)).groupby(level=0).any().sum())


def untidy(seed):
    """Gives absent cells, failures, ties, negative values and opposing effects."""
    random = np.random.default_rng(seed)
    frame = rows(random.choice([1, 2, 7]), random.choice([1, 5]), random.random() < 0.6, seed)
    is_off, is_large = frame.bias == "off", frame["size"] == "l"
    effects = random.choice([0, 0, 0.5, -1], 4)
    score = frame.score - random.choice([0, 20])
    score += np.column_stack([is_off, is_large, frame.norm == "no", is_off & is_large]) @ effects
    frame = frame.assign(score=score.round(random.choice([1, 4])))
    frame.loc[random.random(len(frame)) < random.choice([0, 0, 0.04]), "status"] = "crash"
    cell = frame.groupby(["instance", *LEVELS]).ngroup()
    absent = random.random(cell.max() + 1) < random.choice([0, 0, 0.15])
    return frame[~absent[cell]], random.choice(["maximize", "minimize"])


def check_verdict(frame, sign, factor, level, base, is_good):
    found = differences(frame, factor, level, base)
    assert (sign * found.mean() > 0) == is_good
    assert stats.ttest_1samp(found, 0).pvalue <= 0.05
    assert not failed_alone(frame, factor, *((level, base) if is_good else (base, level)))


def test_every_sentence_holds_of_the_rows():
    seen = set()
    for seed in range(50):
        frame, direction = untidy(seed)
        report, sign = build(frame, direction), 1 if direction == "maximize" else -1
        (finding,), base = report.findings, result(report).base
        text = sentences(report)
        assert len(finding.split()) <= 60
        assert not NONSENSE.search(text), seed
        named = re.search(r"Changing (\w+) from (\w+) to (\w+) (\w+)", finding) or re.search(
            r"change is from (\w+) = (\w+) to (\w+)()", finding
        )
        if named:
            factor, old, new, verb = named.groups()
            found = differences(frame, factor, new, old)
            size = re.search(rf"mean difference (?:is|of) {NUMBER}", text)[1]
            assert PrintedNumber.of(size).stands_for(found.mean().round(12)), seed
            if ends := re.search(rf"interval {NUMBER} to {NUMBER}", finding):
                half = stats.t.ppf(0.975, len(found) - 1) * found.sem()
                assert PrintedNumber.of(ends[1]).stands_for(found.mean() - half), seed
            if verb:
                assert f"Over {len(found)} " in finding
            if verb in ("improves", "worsens"):
                check_verdict(frame, sign, factor, new, old, verb == "improves")
        for count, factor, level, other in re.findall(
            r"(\d+) \w+, a configuration failed with (\w+) = (\w+) and not with (\w+)", text
        ):
            assert failed_alone(frame, factor, level, other) == int(count), seed
        for verb, settings in re.findall(r"[Ii]t (helps|hurts) to set ([^.]*)", text):
            for factor, level in re.findall(r"(\w+) = (\w+)", settings):
                check_verdict(frame, sign, factor, level, base[factor], verb == "helps")
        for factor, level, other, good, bad in re.findall(
            r"of (\w+) = (\w+) reverses: it helps with (\w+) = (\w+), and hurts with (\w+)", text
        ):
            for at, is_good in ((good, True), (bad, False)):
                check_verdict(frame[frame[other] == at], sign, factor, level, base[factor], is_good)
        for idle in re.findall(r"No effect of ([^.]*) is shown", text):
            assert not any(one.better for one in result(report).effects if one.factor in idle)
        if best := re.search(rf"configurations reaches {NUMBER}", finding):
            table = frame[frame.status == "ok"].pivot_table("score", "instance", list(LEVELS))
            assert PrintedNumber.of(best[1]).stands_for(sign * (sign * table.dropna().mean()).max())
        kinds = "improves|worsens|prevent a|No factor|reverses|helps to|hurts to|is no test"
        seen.update(re.findall(f"{kinds}|failed with|No effect of|depends on", text))
    assert len(seen) == 11


def test_effects_and_interactions_agree_with_scipy_and_statsmodels():
    frame = rows()
    frame["score"] += 0.2 * ((frame.bias == "off") & (frame.norm == "no"))
    found = result(build(frame))
    tests = [
        stats.ttest_1samp(differences(frame, e.factor, e.level, e.base), 0) for e in found.effects
    ]
    adjusted = multipletests([test.pvalue for test in tests], method="holm")[1]
    assert [(one.level, one.contexts) for one in found.effects] == [
        ("off", 6),
        ("m", 4),
        ("l", 4),
        ("no", 6),
    ]
    assert [one.p_value for one in found.effects] == pytest.approx(adjusted)
    (crossing,) = (i for i in found.interactions if (i.factor, i.other_factor) == ("bias", "norm"))
    no, yes = (differences(frame[frame.norm == at], "bias", "off", "on") for at in ("no", "yes"))
    test = stats.ttest_rel(no, yes)
    assert (crossing.contexts, len(found.interactions)) == (3, 5)
    assert crossing.interval == pytest.approx(tuple(test.confidence_interval()))
    assert crossing.p_value == pytest.approx(5 * test.pvalue)
    assert not found.reversals


def test_the_ablation_table_has_ticks_and_the_spread_over_seeds():
    frame = rows(runs=4, is_grid=False).sample(frac=1, random_state=0)
    report = build(frame)
    by_seed = frame.groupby([*LEVELS, "run"]).score.mean().groupby(list(LEVELS))
    for row in report.tables["factors--ablation"].itertuples():
        key = row.bias, row.size, row.norm
        assert (row.Mean, row.Sd) == pytest.approx((by_seed.mean()[key], by_seed.std()[key]))
        change = by_seed.mean()[key] - by_seed.mean()["on", "s", "yes"]
        assert row.Change == pytest.approx(change) if row.Index else key == ("on", "s", "yes")
    assert "✓\ts\t✓\t" in prose(report)


def test_ratios_are_geometric_means():
    frame = rows(is_grid=False, runs=1)
    frame["score"] *= 10.0**frame.instance * np.where(frame.bias == "off", 2, 1)
    report = build(frame, "minimize")
    logs = differences(frame.assign(score=np.log(frame.score)), "bias", "off", "on")
    assert result(report).effects[0].estimate == pytest.approx(np.exp(logs.mean()))
    assert "bias from on to off worsens" in report.findings[0]
    assert "geometric mean ratio" in report.findings[0]


def test_runs_whose_names_do_not_meet_are_paired_in_order():
    frame = rows(n=1, runs=4, is_grid=False)
    unique = frame.assign(run=[f"run-{number:02}" for number in range(len(frame))])
    assert result(build(unique)).effects == result(build(frame)).effects


def test_an_effect_rests_on_the_runs_that_both_configurations_have():
    frame = rows(runs=3, is_grid=False)
    fewer = build(frame[(frame.bias == "on") | (frame.run < 2)])
    expected = differences(frame[frame.run < 2], "bias", "off", "on").mean()
    assert result(fewer).effects[0].estimate == pytest.approx(expected)
    assert "Runs without a match were left out" in fewer.findings[0]


def test_a_level_that_always_fails_is_told_though_it_has_no_estimate():
    frame = rows(is_grid=False)
    frame.loc[frame.norm == "no", "status"] = "diverged"
    report = build(frame)
    assert "On 6 instances, a configuration failed with norm = no" in report.findings[0]
    assert result(report).effects[-1].estimate is None


def test_folds_get_the_corrected_test():
    frame = rows(n=1, runs=5, is_grid=False)
    keys = {"resampled": {"role": "run", "test_share": 0.2}}
    widths = [np.ptp(result(build(frame, keys=one)).effects[0].interval) for one in (keys, {})]
    assert widths[0] / widths[1] == pytest.approx((1 + 5 * 0.2 / 0.8) ** 0.5)


def test_clusters_of_equal_size_are_tested_as_their_means():
    frame = rows(n=12, is_grid=False).assign(passage=lambda f: f.instance // 3)
    report = build(frame, keys={"results": [{"data": frame, "columns": {"cluster": "passage"}}]})
    means = differences(frame.assign(instance=frame.passage), "bias", "off", "on")
    expected = stats.ttest_1samp(means, 0).confidence_interval()
    assert result(report).effects[0].interval == pytest.approx(tuple(expected))
    assert "only 4 clusters" in " ".join(report.caveats)


def test_a_random_sweep_is_plotted_and_not_tested():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((30, 3)), columns=["bias", "size", "score"])
    report = build(frame)
    assert not result(report).effects
    assert re.search(r"best of 30 configurations .* this is no test. No effect", report.findings[0])
    assert f"size = {frame['size'][frame.score.idxmax()]:.3f}" in report.findings[0]
    points = report.figures["factors--sweep"].axes[1].lines[0].get_xydata()
    assert np.sort(points, axis=0) == pytest.approx(np.sort(frame[["size", "score"]], axis=0))


def test_configurations_with_equal_levels_enter_no_effect():
    frame = rows(is_grid=False).assign(algorithm=lambda f: f.bias + f["size"] + f.norm)
    again = frame[frame.bias == "off"].assign(algorithm="again")
    report = build(pd.concat([frame, again]))
    assert "bias" not in {one.factor for one in result(report).effects}
    assert "offsyes and again enter no effect" in report.caveats[0]
    assert "bias = off on score is not tested" in report.caveats[1]


@pytest.mark.parametrize(("written", "level"), [("1e-3", "0.001"), ("0.10", "0.1")])
def test_a_base_level_may_be_spelt_otherwise(written, level):
    frame = rows().assign(size=lambda f: f["size"].map({"s": "0.01", "m": "0.1", "l": "0.001"}))
    assert result(build(frame, base={"size": written})).base["size"] == level


@pytest.mark.parametrize(
    ("keys", "options", "message"),
    [
        ({}, {"base": {"sise": "m"}}, "Did you mean 'size'"),
        ({}, {"base": {"size": "xl"}}, "no configuration has the base level 'xl'"),
        (
            {"results": [rows().query("bias == 'on' and norm == 'no' and size == 's'")]},
            {},
            "at least 2",
        ),
    ],
)
def test_faults_name_their_cause(keys, options, message):
    with pytest.raises(reportgen.ReportgenError, match=message):
        build(rows(), keys=keys, **options)


def test_a_base_level_may_be_a_truth_value(project):
    spec = "results: [results.csv]\nfactors: [bias]\nmeasures: {y: {direction: minimize}}\n"
    spec += "analyses: [{kind: factors, base: {bias: false}}]"
    assert project.result(spec, "bias,y\nTrue,1\nFalse,2\n").base == {"bias": "False"}


def test_a_study_without_factors_is_told_to_name_them(project):
    spec = "results: [results.csv]\nmeasures: {y: {direction: minimize}}\nanalyses: [factors]"
    assert "factors: [dropout, warmup]" in project.error(spec, {"A": [1, 2], "B": [2, 3]})


@pytest.mark.parametrize("layout", ["full", "brief"])
def test_the_example_builds_in_every_format_and_verifies(project, layout):
    for name in ("results.csv", "mazes.csv"):
        project.write(name, (EXAMPLES / "ablation" / name).read_bytes())
    spec = (EXAMPLES / "ablation" / "ablation.yaml").read_text(encoding="utf-8")
    formats = ["html", "latex", "docx", "markdown", "json"]
    report = project.build(f"{spec}layout: {layout}\n", formats=formats)
    assert "Changing replay from on to off worsens reward" in " ".join(report.findings)
    assert not report.warnings
    assert project.run("verify", "--strict", project.out / "report.html").out.startswith("Verified")


def test_seeds_whose_names_only_partly_meet_all_count():
    frame = pd.DataFrame({"instance": "p", "norm": ["yes"] * 5 + ["no"] * 5})
    frame = frame.assign(run=[0, 1, 2, 3, 4, 3, 4, 5, 6, 7], score=[1, 1, 1, 9, 9, 8, 8, 9, 9, 9])
    (effect,) = result(build(frame)).effects
    assert (effect.n, effect.estimate) == (5, pytest.approx(43 / 5 - 21 / 5))


def test_runs_without_a_value_are_traced_to_their_configuration():
    frame = rows(n=1, runs=5, is_grid=False)
    frame.loc[(frame.norm == "no") & (frame.run < 2), "score"] = np.nan
    report = build(frame)
    said = " ".join([*report.findings, *report.caveats])
    assert "has all of them, and is flattered if such runs failed" in said
    assert "Runs without a match were left out" in said


def test_a_table_on_fewer_instances_than_the_effects_is_a_caveat():
    frame = rows(is_grid=False)
    report = build(frame[(frame.norm != "no") | (frame.instance > 1)])
    assert "over the 4 of 6 instances that all share" in " ".join(report.caveats)
