from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from tests.support import COST, EXAMPLES, prose

TABLE_1 = (EXAMPLES / "two-algorithms" / "results.csv").read_text()


def claims(*entries, analyses="[binomial_test]", more="", base=COST):
    lines = [f"  - {{id: h{n}, algorithm: A, {entry}}}" for n, entry in enumerate(entries, 1)]
    return f"{base}{more}\nanalyses: {analyses}\nhypotheses:\n" + "\n".join(lines) + "\n"


def duel(wins, losses=0, ties=0, **columns):
    b = [11] * wins + [9] * losses + [10] * ties
    return {"instance": range(len(b)), "A": 10, "B": b, **columns}


def test_the_papers_example_is_not_refuted_and_says_what_that_is_worth(project):
    report = project.build(claims("against: B, p0: 0.8, p1: 0.6, beta: 0.1"), TABLE_1)
    assert report.findings == [
        "A was at least as good as B on 8 of 10 instances. That is 80% (90% interval 49% to 96%). "
        "The claim of at least 80% is not refuted, but not established either (p = 0.62)."
    ]
    assert "mean loss of A is 4% (95% interval −9% to 16%)" in prose(report)
    assert "60% in only 37% of such studies; 47 are needed for a power of 90%." in prose(report)
    assert "mean 16.80 and standard deviation 174.2 (paired t = 0.305" in prose(report)
    assert "rule out a share below 49% or above 96%" in prose(report)


@pytest.mark.parametrize(
    ("case", "wins", "verdict", "p"),
    [
        (1, 18, "established", "p = 0.00020"),
        (1, 2, "refuted", "p = 0.00020"),
        (2, 18, "refuted", "p = 0.00020"),
        (2, 2, "established", "p = 0.00020"),
        (3, 18, "refuted", "p = 0.00040"),
        (3, 10, "not refuted", "p = 1"),
    ],
)
def test_a_finding_quotes_the_p_value_of_the_test_that_decided(project, case, wins, verdict, p):
    report = project.build(claims(f"against: B, p0: 0.5, case: {case}"), duel(wins, 20 - wins))
    assert f"is {verdict}" in report.findings[0] and f"({p})" in report.findings[0]


def test_an_algorithm_is_never_called_better_than_its_copy(project):
    report = project.build(claims("against: B, p0: 0.5"), duel(0, ties=12))
    assert "at least as good as B on 12 of 12" in report.findings[0]
    assert "12 ties" in report.findings[0]
    assert "better" not in report.findings[0]
    assert "counting them as failures gives “refuted”" in report.caveats[0]
    assert "all 12 instances are ties" in project.error(claims("against: B, p0: 0.5, ties: drop"))


def test_dropped_ties_leave_the_untied_instances(project):
    report = project.build(claims("against: B, p0: 0.5, ties: drop"), duel(6, 2, 4))
    assert "strictly better than B on 6 of 8 untied instances" in report.findings[0]
    assert "That is 75%" in report.findings[0]


def test_a_gain_of_exactly_gamma0_succeeds_in_either_direction(project):
    data = {"instance": ["x", "y"], "A": [3, 100], "B": [3.3, 109.99]}
    assert project.result(claims("against: B, p0: 0.5, gamma0: 0.1"), data).successes == 1
    data = {"instance": ["x", "y"], "A": [3, 100], "B": [2.7, 90.01]}
    maximise = COST.replace("minimize", "maximize")
    spec = claims("against: B, p0: 0.5, gamma0: 0.1", base=maximise)
    assert project.result(spec, data).successes == 1


def test_a_result_beyond_the_optimum_is_a_caveat(project):
    data = {"instance": list("wxyz"), "A": [100, 101, 120, 95], "optimum": 100}
    report = project.build(claims("against: optimum, p0: 0.5, gamma0: 0.01"), data)
    assert "came within 1% of the optimum on 3 of 4" in report.findings[0]
    assert "better than the stated optimum on 1 instance," in report.caveats[0]


def test_a_failure_loses_and_does_not_vanish(project):
    data = """
        instance,algorithm,status,cost
        x,A,crash,0.01
        x,B,ok,50
        y,A,ok,70
        y,B,timeout,1
        z,A,crash,
        z,B,crash,
    """
    result = project.result(claims("against: B, p0: 0.5, ties: failure"), data.rstrip(" "))
    assert (result.n, result.successes, result.ties) == (3, 1, 1)


def test_holm_decides_only_when_the_spec_says_so(project):
    entries = ["against: B, p0: 0.5", "against: B, p0: 0.9"]
    plain = project.build(claims(*entries), duel(9, 1)).analyses["binomial_test"].results[0]
    assert plain.p_established_holm == pytest.approx(2 * 11 / 1024)
    entries = ["against: B, p0: 0.5, alpha: 0.02", "against: B, p0: 0.9"]
    report = project.build(claims(*entries))
    assert "is established" in report.findings[0]
    assert (
        "With Holm’s adjustment for several hypotheses, “h1” would be not refuted."
        in report.caveats
    )
    assert "is not refuted" in project.build(claims(*entries, more="correction: holm")).findings[0]


@pytest.mark.parametrize("more", ["", "correction: holm"])
def test_sensitivity_agrees_with_rebuilding(project, more):
    b = np.round(100 + np.random.default_rng(3).normal(4, 5, 30), 2)

    def first(b, gamma0=0):
        spec = claims(f"against: B, p0: 0.5, gamma0: {gamma0}", "against: C, p0: 0.5", more=more)
        return project.result(spec, {"instance": range(30), "A": 100, "B": b, "C": [99, 101] * 15})

    result = first(b)
    assert result.verdict == "established"
    changes = result.sensitivity.fewest_changes
    for count, verdict in ((changes - 1, "established"), (changes, "not_refuted")):
        turned = b.copy()
        turned[np.flatnonzero(b > 100)[:count]] = 99
        assert first(turned).verdict == verdict
    stretches = result.sensitivity.by_gamma0
    assert [one.verdict for one in stretches] == ["established", "not_refuted", "refuted"]
    for one, following in pairwise(stretches):
        assert first(b, one.end).verdict == one.verdict
        assert first(b, one.end + 1e-6).verdict == following.verdict


def test_sample_size_without_p1_gives_what_is_detectable(project):
    result = project.result(claims("against: B, p0: 0.8", analyses="[sample_size]"), TABLE_1)
    assert result.n_required is None
    assert stats.binom.cdf(5, 10, result.detectable_low) == pytest.approx(0.8)


def test_a_search_that_cannot_end_is_refused_at_its_line(project):
    spec = claims("against: B, p0: 0.5, p1: 0.4999999", analyses="[sample_size]")
    assert "spec.yaml:4: sample_size: " in project.error(spec, TABLE_1)
    assert "more than 1,000,000 instances" in project.error()


def test_when_size_matters_the_pooled_verdict_is_marked(project):
    b = np.r_[9 - np.arange(20) / 100, 11 + np.arange(20) / 100]
    data = {"instance": range(40), "size": [10] * 20 + [500] * 20, "A": 10, "B": b}
    report = project.build(
        claims("against: B, p0: 0.5", analyses="[size_anova, binomial_test]"), data
    )
    (finding,) = report.findings
    assert "depends on size: from 0% for size 10 to 100% for size 500" in finding
    by_class = "refuted for size 10 with 0 of 20; established for size 500 with 20 of 20"
    assert by_class in prose(report)


def test_no_size_effect_is_never_called_the_absence_of_one(project):
    data = {"instance": range(12), "size": range(12), "A": 10, "B": [9, 11, 12, 13] * 3}
    report = project.build(claims("against: B, p0: 0.5", analyses="[size_anova]"), data)
    assert "no effect of instance size was found" in report.findings[0]
    assert "does not matter" not in prose(report)
    assert [c.class_ for c in report.analyses["size_anova"].results[0].classes] == [
        "small",
        "medium",
        "large",
    ]
    result = project.result(
        claims("against: B, p0: 0.5", analyses="[{kind: size_anova, breaks: [2]}]")
    )
    assert [(c.class_, c.n) for c in result.classes] == [("up to 2", 3), ("over 2", 9)]


def test_one_size_class_gets_a_true_sentence_and_none_a_refusal(project):
    spec = claims("against: B, p0: 0.5", analyses="[size_anova]")
    assert "cannot be tested" in project.build(spec, duel(5, 3, size=7)).findings[0]
    assert "needs the instances' sizes or classes" in project.error(spec, duel(5, 3))


def test_holm_spans_hypotheses_in_separate_analyses(project):
    split = "[{kind: binomial_test, hypotheses: h1}, {id: b, kind: binomial_test, hypotheses: h2}]"
    entries = ["against: B, p0: 0.5"] * 2
    result = project.result(claims(*entries, analyses=split, more="correction: holm"), duel(9, 2))
    assert (result.p_established < 0.05, result.verdict) == (True, "not_refuted")


def test_a_value_that_an_unsolved_run_overrides_is_marked(project):
    data = "instance,algorithm,run,status,cost\nx,A,1,ok,5\nx,A,2,crash,\nx,B,1,ok,10\n"
    data += "x,B,2,ok,10\n"
    text = prose(project.build(claims("against: B, p0: 0.5"), data))
    assert "on 0 of 1 instance" in text
    assert "x\t5†\t10\t−∞" in text


def test_the_optimum_of_one_measure_is_not_set_against_another(project):
    base = "results: [results.csv]\nmeasures: {cost: &m {direction: minimize}, time: *m}\n"
    spec = claims("against: optimum, measure: time, p0: 0.5", base=base, more="optimum_of: cost")
    data = "instance,algorithm,cost,time,optimum\nx,A,5,1,5\n"
    assert "which is that of 'cost'" in project.error(spec, data)


TIME = "results: [results.csv]\nmeasures: {time: {direction: minimize, limit: 100}}\n"


def runs(*pairs, measure="cost"):
    """A word in place of a value is the status of a failed run."""
    rows = [
        (index, name, *(("ok", value) if isinstance(value, int | float) else (value, "")))
        for index, pair in enumerate(pairs)
        for name, value in zip("AB", pair, strict=True)
    ]
    return dict(
        zip(["instance", "algorithm", "status", measure], zip(*rows, strict=True), strict=True)
    )


def test_two_crashes_are_no_success_but_are_dropped_with_the_ties(project):
    data = runs(*[("crash", "crash")] * 8, (1, 2), (1, "crash"))
    result = project.result(claims("against: B, p0: 0.5, gamma0: -0.01"), data)
    assert (result.n, result.successes, result.decided_by_failure) == (10, 2, 9)
    result = project.result(claims("against: B, p0: 0.5, ties: drop"))
    assert (result.n, result.successes) == (2, 2)


def test_a_win_that_rests_on_a_rivals_crash_says_so_and_gives_the_true_margin(project):
    rows = "".join(
        f"{i},A,1,ok,20\n{i},A,2,ok,20\n{i},B,1,ok,10\n{i},B,2,crash,\n" for i in range(9)
    )
    data = f"instance,algorithm,run,status,cost\n{rows}"
    report = project.build(claims("against: B, p0: 0.5, gamma0: 0.2"), data)
    assert "or B failed, on 9 of 9" in report.findings[0]
    assert "A failed on no instance and B on 9" in report.findings[0]
    assert "the mean loss of A is 50%" in prose(report)


@pytest.mark.parametrize("gamma0", [-1, -0.5, -0.1, 0, 0.1, 2])
def test_a_charged_time_decides_only_what_every_true_time_would(project, gamma0):
    values = [10, 60, 95, "timeout"]
    pairs = [(a, b) for a in values for b in values]
    result = project.result(
        claims(f"against: B, p0: 0.5, gamma0: {gamma0}", base=TIME), runs(*pairs, measure="time")
    )
    true = {value: [100, 104, 150, 1e9] if value == "timeout" else [value] for value in values}
    outcomes = [{(y - x) / x >= gamma0 for x in true[a] for y in true[b]} for a, b in pairs]
    x, undetermined = outcomes.count({True}), outcomes.count({True, False})
    assert (result.successes, result.undetermined, result.decided_by_failure) == (
        x,
        undetermined,
        7,
    )
    assert result.p_value == pytest.approx(stats.binom.cdf(x + undetermined, 16, 0.5))
    assert result.p_established == pytest.approx(stats.binom.sf(x - 1, 16, 0.5))
    ends = (stats.binomtest(k, 16).proportion_ci(0.9) for k in (x, x + undetermined))
    assert result.interval == pytest.approx((next(ends).low, next(ends).high))
    (stretch,) = (
        one
        for one in result.sensitivity.by_gamma0
        if (one.start is None or one.start < gamma0) and (one.end is None or gamma0 <= one.end)
    )
    assert stretch.verdict == result.verdict


def test_a_timeout_that_the_median_does_not_reach_is_no_bound(project):
    data = (
        "instance,algorithm,run,status,time\nx,A,1,ok,5\nx,A,2,ok,6\nx,A,3,timeout,\nx,B,1,ok,9\n"
    )
    spec = claims("against: B, p0: 0.5", base=TIME.replace("100", "100, aggregate: median"))
    result = project.result(spec, data)
    assert (result.successes, result.undetermined, result.decided_by_failure) == (1, 0, 0)


def test_a_p1_on_the_claims_side_plans_to_establish_it(project):
    spec = claims("against: B, p0: 0.8, p1: 0.9", analyses="[sample_size]")
    result = project.result(spec, duel(9, 1))

    def power(n):
        return stats.binom.sf(stats.binom.isf(0.05, n, 0.8), n, 0.9)

    assert (result.goal, result.n_required) == ("establish", 82)
    assert power(82) >= 0.8 > max(map(power, range(1, 82)))
    assert project.build().findings[0].startswith("It takes 82 instances to establish")


def test_a_data_set_that_reverses_the_verdict_is_named_with_its_counts(project):
    data = duel(60, 6, dataset=["easy"] * 60 + ["hard"] * 6)
    (finding,) = project.build(claims("against: B, p0: 0.7"), data).findings
    assert "is established" in finding
    assert "points the other way: hard (0 of 6)" in finding


def test_a_size_effect_that_changes_no_verdict_withholds_none(project):
    b = np.r_[11 + np.arange(20) / 100, 15 + np.arange(20) / 100]
    data = {"instance": range(40), "size": [10] * 20 + [500] * 20, "A": 10, "B": b}
    spec = claims("against: B, p0: 0.5", analyses="[binomial_test, size_anova]")
    finding = project.build(spec, data).findings[0]
    assert "but every class has this verdict" in finding
    assert "generalised" not in finding


def test_too_few_instances_for_a_verdict_are_called_so(project):
    (finding,) = project.build(claims("against: B, p0: 0.5"), duel(4)).findings
    assert "no outcome could have refuted or established the claim" in finding
