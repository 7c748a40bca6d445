"""Aggregate scores: what each sentence says is recomputed from the rows."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import reportgen
from reportgen.document.printed_numbers import PrintedNumber
from tests.support import passages
from tests.test_invariants import NONSENSE

NUMBER = r"(−?[\d,]*\d(?:\.\d+)?)"


def rows(n=8, runs=3, leads=(0, 0.5), seed=0):
    index = range(n), list("ABCD")[: len(leads)], range(runs)
    frame = pd.MultiIndex.from_product(index, names=["instance", "algorithm", "run"]).to_frame(
        False
    )
    noise = np.random.default_rng(seed).normal(0, 0.1, len(frame))
    lead = frame.algorithm.map(dict(zip("ABCD", leads, strict=False)))
    return frame.assign(score=1 + frame.instance / 10 + lead + noise, status="ok")


def build(frame, direction="maximize", keys=None, **options):
    has_references = "random" in frame
    columns = {"score_zero": "random", "score_one": "human"} if has_references else {}
    spec = {
        "results": [{"data": frame, "columns": columns}],
        "measures": {"score": {"direction": direction}},
        "analyses": [{"kind": "scores", "resamples": 300, **options}],
    }
    return reportgen.build(reportgen.Spec(**spec | (keys or {})), formats=[])


def result(report):
    return report.analyses["scores"].results[0]


def sentences(report):
    text = "\n".join(passage for passage in passages(report) if "\t" not in passage)
    return text.partition("Reproducing this")[0]


def untidy(seed):
    """Gives unequal runs, gaps, failures, ties, negative values and heavy tails."""
    random = np.random.default_rng(seed)
    leads = random.choice([0, 0.1, 1], random.choice([1, 2, 2, 3, 4]))
    frame = rows(random.choice([1, 2, 6, 12]), random.choice([1, 2, 4, 4]), leads, seed)
    score = frame.score - random.choice([0, 5])
    score += 40 * (random.random(len(frame)) < random.choice([0, 0.15]))
    failed = random.random(len(frame)) < random.choice([0, 0, 0.08])
    frame = frame.assign(score=score.round(random.choice([-1, 0, 3, 3])))
    frame.loc[failed, "status"] = "crash"
    kept = (frame.run == 0) | (random.random(len(frame)) >= random.choice([0, 0, 0.15]))
    return frame[kept], random.choice(["maximize", "minimize"])


def recomputed(frame):
    """Gives each algorithm's IQM and mean, and the number of instances that count."""
    sound = frame[frame.status == "ok"]
    means = sound.pivot_table("score", "instance", "algorithm")
    means = means.reindex(columns=frame.algorithm.unique()).dropna()
    iqm = {}
    for name, own in sound[sound.instance.isin(means.index)].groupby("algorithm"):
        sizes = own.groupby("instance").score.transform("size")
        scores = own.score.repeat(48 // sizes) if sizes.nunique() > 1 else own.score
        iqm[name] = stats.trim_mean(scores, 0.25)
    return pd.Series(iqm), means.mean(), len(means)


def failed_alone(frame, name, other):
    failed = (frame.status != "ok").groupby([frame.instance, frame.algorithm]).any().unstack()
    return int((failed[name] & ~failed[other]).sum())


def test_every_sentence_holds_of_the_rows():
    seen = set()
    for seed in range(70):
        frame, direction = untidy(seed)
        iqm, means, n = recomputed(frame)
        if not n:
            with pytest.raises(reportgen.ReportgenError, match="every algorithm has a value"):
                build(frame, direction)
            continue
        report = build(frame, direction, control="A" if seed % 2 else None)
        sign = 1 if direction == "maximize" else -1
        (finding,) = report.findings
        said = " ".join([finding, *report.caveats])
        assert len(finding.split()) <= 60
        assert not NONSENSE.search(sentences(report)), seed
        leader = finding[0]
        assert iqm[leader] == pytest.approx(sign * (sign * iqm).max()), seed
        assert re.search(r"\b(the one instance)" if n == 1 else rf"\b{n} instances", finding), seed
        if len(iqm) == 1:
            seen.add("alone")
            continue
        if shared := re.search(rf"and (\w) share .* is {NUMBER} for both", finding):
            rival, first, second = shared.group(1, 2, 2)
        else:
            pattern = rf"is {NUMBER}, against {NUMBER} for (\w)"
            first, second, rival = re.search(pattern, finding).groups()
        assert PrintedNumber.of(first).stands_for(iqm[leader]), seed
        assert PrintedNumber.of(second).stands_for(iqm[rival]), seed
        for name, other in ((leader, rival), (rival, leader)):
            told = re.search(rf"{name} failed on (\d+) instances? where {other} did not", said)
            assert int(told[1] if told else 0) == failed_alone(frame, name, other), seed
        is_turned = sign * (means[rival] - means[leader]) > 1e-9
        assert (f"By the mean score, {rival} is ahead of {leader}" in said) == is_turned, seed
        assert ("share the best" in finding) == np.isclose(iqm[leader], iqm[rival]), seed
        if "significantly" in finding:
            ends = re.search(rf"interval {NUMBER} to {NUMBER}", finding).groups()
            assert all(sign * PrintedNumber.of(end).value > 0 for end in ends), seed
            beaten = iqm.index if "every other" in finding else [rival]
            assert not any(failed_alone(frame, leader, other) for other in beaten), seed
            assert n > 1
        is_single = frame[frame.status == "ok"].groupby(["instance", "algorithm"]).size().min() == 1
        assert is_single or "single run" not in said, seed
        assert not ("over new runs" in finding and "single run" in said), seed
        kinds = "every other|significantly better|not clearly|share the|not tested|By the|failed on"
        seen.update(re.findall(kinds, said))
    assert seen == {"alone", *kinds.split("|")}


def test_reference_scores_normalise_and_those_without_are_named():
    frame = rows().assign(random=1.0, human=lambda f: 2.0 + f.instance)
    frame.loc[frame.instance == 0, "human"] = np.nan
    frame.loc[frame.instance == 1, "human"] = 1
    report = build(frame)
    own = frame[(frame.instance > 1) & (frame.algorithm == "B")]
    expected = stats.trim_mean((own.score - 1) / (own.human - 1), 0.25)
    assert result(report).of("B").iqm == pytest.approx(expected)
    assert "1 instance (0) for lack of a reference score" in report.caveats[0]
    assert "1 instance (1) with no range to normalise by" in report.caveats[1]


@pytest.mark.parametrize(
    ("references", "normalise", "direction"),
    [
        ({}, "none", "minimize"),
        ({}, "range", "maximize"),
        ({"random": 5, "human": 1}, "reference", "maximize"),
        ({"random": 1, "human": 5}, "reference", "minimize"),
    ],
)
def test_the_lower_of_a_minimised_measure_wins_on_every_scale(references, normalise, direction):
    found = result(build(rows().assign(**references), "minimize", normalise=normalise))
    assert (found.direction, found.leader, found.pairs[0].better) == (direction, "A", "A")
    assert found.pairs[0].p_improvement == 1


def test_the_worst_on_every_instance_has_a_median_of_exactly_zero():
    found = result(build(rows(), normalise="range"))
    assert (found.of("A").median, found.of("B").mean) == (0, pytest.approx(1))


def test_reference_scores_do_not_normalise_another_measure():
    measures = {"seconds": {"direction": "minimize"}, "score": {"direction": "maximize"}}
    report = build(rows().assign(random=0, human=2, seconds=7), keys={"measures": measures})
    assert [one.normalise for one in report.analyses["scores"].results] == ["none", "reference"]


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (rows(), {"normalise": "reference"}, "no instance has both of its reference scores"),
        (rows().assign(score=1), {"normalise": "range"}, "no range to divide by"),
        (rows().assign(random=3.5, human=lambda f: f.instance), {}, "above `score_zero` on '4'"),
        (rows(leads=(0, 0, 0)), {"control": "C", "algorithms": ["A", "B"]}, "not among"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(frame, options, message):
    with pytest.raises(reportgen.ReportgenError, match=message):
        build(frame, **options)


@pytest.mark.parametrize(("crashing", "better"), [("B", None), ("A", "B")])
def test_no_verdict_favours_an_algorithm_that_failed_alone(crashing, better):
    frame = rows()
    frame.loc[(frame.algorithm == crashing) & (frame.run == 0) & (frame.instance < 2), "status"] = (
        "crash"
    )
    report = build(frame)
    assert result(report).pairs[0].better == better
    assert ("failures prevent a verdict" in report.findings[0]) == (better is None)
    assert f"{crashing} failed on 2 instances" in report.findings[0]


def test_a_control_limits_the_pairs_and_the_claim():
    report = build(rows(leads=(0, 0.5, 0.51)), control="A")
    assert [(pair.a, pair.b) for pair in result(report).pairs] == [("A", "B"), ("A", "C")]
    assert "significantly better interquartile mean of score than A" in report.findings[0]


def test_an_algorithm_that_mostly_loses_is_not_called_better_without_a_word():
    """The IQM and the mean look at the middling instances, on which alone A is ahead."""
    frame = rows(n=12, leads=(0, 0.4))
    frame["score"] += 10 * frame.instance + 5 * (
        frame.instance.between(5, 6) & (frame.algorithm == "A")
    )
    assert "a run of A more often loses to one of B" in build(frame).findings[0]


@pytest.mark.parametrize(
    ("frame", "keys", "caveat"),
    [
        (rows().assign(score=lambda f: f.score * 3.0**f.instance), {}, "such as 0 and 7"),
        (rows().assign(score=lambda f: (f.score > 1.6) * 1), {}, "is 0 or 1"),
        (rows(runs=1), {}, "only a single run"),
        (rows(n=3), {}, "With so few runs"),
        (rows(), {"resampled": {"role": "run", "test_share": 0.3}}, "overlapping samples"),
    ],
)
def test_caveats(frame, keys, caveat):
    assert caveat in " ".join(build(frame, keys=keys).caveats)
    assert caveat not in " ".join(build(rows()).caveats)


def test_the_curve_runs_from_the_first_records_to_the_final_scores():
    frame = rows()
    early = frame.assign(step=10, score=frame.score + 3)
    source = {"data": pd.concat([early, frame.assign(step=20)]), "columns": {"budget": "step"}}
    report = build(frame, keys={"results": [source], "traces": {"value": "last"}})
    lines = report.figures["scores--curves"].axes[0].lines
    for line, own in zip(lines, result(report).algorithms, strict=True):
        assert line.get_xydata().ravel() == pytest.approx([10, own.iqm + 3, 20, own.iqm])
