"""What must hold for every analysis."""

import re

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.analyses.registry import KINDS
from reportgen.document import formats
from reportgen.engine.results_file import as_json, dump
from reportgen.figures.render import draw, styled
from reportgen.verify.values import mismatches
from reportgen.writers.visible_text import unmarked
from tests import studies
from tests.support import COST, passages, prose

NAMES = ["A", "B", "C", "D"]
CLAIMS = {
    "verdict",
    "order",
    "orders",
    "ranks",
    "better",
    "outcome",
    "size_matters",
    "leaders",
    "leader",
}
TIMED = ("runtime", "performance_profile", "release_gate")
NONSENSE = re.compile(
    r"\b(nan|NaN|None|inf|True|False|Undefined)\b|[\ue000-\ue002]|\*\*|\[@|\(\)|\s[,.;](\s|$)|[,;:.][,;]|\.\."
)


def analysed(frame, **keys):
    spec = reportgen.Spec(results=[studies.traced(frame)], **studies.content(NAMES) | keys)
    return as_json(reportgen.build(spec, formats=[]).analyses)


def claims(content, key=None):
    if key in CLAIMS:
        return [content]
    items = (
        content.items()
        if isinstance(content, dict)
        else enumerate(content)
        if isinstance(content, list)
        else []
    )
    return [claim for name, item in items for claim in claims(item, name)]


def measures(direction="minimize", limit=60):
    time = {"direction": "minimize", "limit": limit}
    return {"cost": {"direction": direction, "accept": ["timeout"]}, "time": time}


def test_the_shared_study_runs_every_kind():
    assert {one["kind"] for one in analysed(studies.runs(NAMES)).values()} == set(KINDS)


@pytest.mark.parametrize("seed", range(3))
def test_shuffling_rows_and_columns_changes_nothing(seed):
    frame = studies.runs(NAMES, seed=seed).sample(frac=0.97, random_state=1)
    shuffled = frame.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    assert analysed(shuffled) == analysed(frame)


@pytest.mark.parametrize("factor", [1e-6, 1e3, 1e9])
def test_a_change_of_unit_changes_no_claim(factor):
    frame = studies.runs(NAMES)
    analyses = studies.content(NAMES)["analyses"]
    for options in analyses[3:]:
        if "consensus" not in options and options["kind"] in TIMED:
            options["shift"] = 10 * factor
        elif "rope" in options:
            options["rope"] *= factor
    scaled = frame.assign(cost=frame.cost * factor, time=frame.time * factor)
    before, after = (
        analysed(frame),
        analysed(scaled, measures=measures(limit=60 * factor), analyses=analyses),
    )
    assert claims(after) == claims(before)
    for name in ("mixed_model", "domain_model", "friedman"):
        p_values = [
            [pair["p_value"] for pair in one[name]["results"][0]["pairs"]]
            for one in (before, after)
        ]
        assert not list(mismatches(*p_values, is_complete=True))


@pytest.mark.parametrize("seed", range(3))
def test_negating_the_values_and_flipping_the_direction_changes_no_claim(seed):
    frame = studies.runs(NAMES, seed=seed)
    mirrored = analysed(frame.assign(cost=-frame.cost), measures=measures("maximize"))
    assert claims(mirrored) == claims(analysed(frame))
    assert len(claims(mirrored)) > 50


@pytest.mark.parametrize("alpha", [0.001, 0.05, 0.3])
def test_sentence_table_and_figure_read_one_result(project, alpha):
    data = studies.runs(NAMES, datasets=1).drop(columns="status")
    report = project.build(f"{COST}analyses: [{{kind: mixed_model, alpha: {alpha}}}]", data)
    pairs = report.analyses["mixed_model"].results[0].pairs
    significant = [pair.p_value <= alpha for pair in pairs]
    assert [pair.better is not None for pair in pairs] == significant
    assert [not pair.interval[0] < 0 < pair.interval[1] for pair in pairs] == significant
    assert report.tables["mixed-model--pairs"]["Better"].notna().tolist() == significant
    assert f"Of the 6 pairs, {sum(significant)} differ" in prose(report)
    with styled():
        lines = draw(report._outputs.document.figures[0].draw).axes[0].lines
    assert [
        dot.get_markerfacecolor() != "white" for dot in lines if dot.get_marker() == "o"
    ] == significant


def test_a_tiny_p_value_is_a_bound_and_is_significant(project):
    noise = np.random.default_rng(0).normal(size=3000)
    spec = f"{COST}hypotheses: [{{id: h, algorithm: A, against: B, p0: 0.5}}]\n"
    report = project.build(
        spec + "analyses: [binomial_test, mixed_model, friedman]",
        {"A": 50 + noise, "B": 150 - noise},
    )
    assert report.analyses["mixed_model"].results[0].pairs[0].p_value == 0
    assert "A is significantly better than B" in report.findings[0]
    assert "established (p < 0.0001)" in report.findings[1]
    assert not re.search(r"p = 0(\.0+)?\b(?!\.)", prose(report))
    assert formats.p_value(0.0) == "<\xa00.0001"


@pytest.mark.parametrize(
    ("kind", "b", "sentence"),
    [
        ("mixed_model", [1, 5, 9], "identical values of cost on every instance"),
        ("friedman", [1, 5, 9], "tie on all 3 instances"),
        ("mixed_model", [1.1, 5.1, 9.1], "no error to test against and makes no claim"),
    ],
)
def test_degenerate_data_get_a_true_sentence_and_no_claim(project, kind, b, sentence):
    report = project.build(f"{COST}analyses: [{kind}]", {"A": [1, 5, 9], "B": b})
    assert sentence in report.findings[0]
    assert report.analyses[kind].results[0].pairs[0].better is None


def test_a_disconnected_design_is_refused(project):
    data = "instance,A,B,C,D\nw,1,2,,\nx,2,4,,\ny,,,1,3\nz,,,2,3\n"
    assert "groups that share no instance" in project.error(f"{COST}analyses: [mixed_model]", data)


def awkward_study(seed):
    """Tiny, tied, gappy and failing, with one analysis and random options."""
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    names = ["1.0", "1.1", "1.2", "1.3"][: pick(1, 2, 2, 3, 4)]
    shape = range(pick(1, 1, 2, 4)), range(pick(1, 2, 3, 6, 12)), names, range(pick(1, 1, 3))
    frame = pd.MultiIndex.from_product(
        shape, names=["dataset", "instance", "algorithm", "run"]
    ).to_frame(index=False)
    n, effect = len(frame), frame.algorithm.map(names.index) * pick(0, 0, 1, 5)
    frame = frame.assign(
        cost=pick(0, 1, 10) + effect + random.integers(pick(1, 2, 50), size=n) * pick(1, 0.1, -1),
        time=effect + random.integers(pick(1, 2, 12), size=n) * pick(1, 0.5),
        status=np.where(random.random(n) < pick(0, 0, 0.3, 1), "timeout", "ok"),
        size=frame.instance % pick(1, 2, 7),
        optimum=pick(0, 1),
        depth=frame.algorithm.map(names.index) % 2,
        width=frame.algorithm.map(names.index) // 2,
    )
    frame.loc[random.random(n) < pick(0, 0, 0.2), "cost"] = np.nan
    frame = frame[random.random(n) >= pick(0, 0, 0.15)]
    kind = [*KINDS, None][seed % (len(KINDS) + 1)]
    columns = {"budget": "evaluations"} if kind == "anytime" else {}
    if columns:
        later = frame.assign(evaluations=10, cost=frame.cost - 1)
        frame = pd.concat([frame.assign(evaluations=1), later], ignore_index=True)
    claim = {
        "algorithm": names[0],
        "against": pick("optimum", *names[1:]),
        "measure": pick("cost", "time"),
    }
    claim |= {
        "p0": 0.6,
        "gamma0": pick(0, 0, 0.1, -0.1),
        "ties": pick("success", "failure", "drop"),
    }
    claim |= pick({"case": 1, "p1": 0.3}, {"case": 2}, {"case": 3, "p1": 0.9})
    options = {
        "mixed_model": {"transform": pick("none", "none", "relative"), "relevance": pick(None, 3)},
        "friedman": {"posthoc": pick("nemenyi", "wilcoxon")},
        "consensus": {"family": pick("weak", "linear", "partial")},
        "rank_stability": {"resamples": 10},
        "per_instance": {"paired_runs": pick(True, False)},
        "release_gate": {"objective": pick(None, "cost"), "baseline": pick("previous", "recent")},
        "comparison": {
            "scale": pick("auto", "auto", "difference", "gap"),
            "test": pick("signed_rank", "t"),
        },
        "scores": {"resamples": 100, "normalise": pick("auto", "range")},
        "bayesian": {"rope": pick(0, 0.5), "samples": 1000},
    }.get(kind, {})
    needs_ranking = kind == "consensus" or (kind == "rank_stability" and pick(True, False))
    before = ["friedman"] if needs_ranking else []
    cost = {"direction": pick("minimize", "maximize"), "missing": pick("drop", "drop", 7)}
    return reportgen.Spec(
        results=[{"data": frame, "columns": columns}],
        measures={
            "cost": cost | {"aggregate": pick("mean", "median", "best")},
            "time": {"direction": "minimize", "limit": 10},
        },
        hypotheses=[{"id": "h", **claim}, {"id": "g", **claim, "alpha": 0.2}][: pick(1, 2)],
        **({"factors": ["depth", "width"]} if kind == "factors" else {}),
        correction=pick("none", "holm"),
        analyses=kind and [*before, {"kind": kind, **options}],
    )


@pytest.mark.parametrize("first_seed", range(0, 280, 70))
def test_awkward_studies_end_in_sense_or_in_a_refusal(first_seed):
    built = 0
    for seed in range(first_seed, first_seed + 70):
        try:
            report = reportgen.build(awkward_study(seed), formats=[])
        except reportgen.ReportgenError:
            continue
        built += 1
        dump(as_json(report.analyses))
        text = "\n".join(unmarked(passages(report))).partition("Reproducing this document")[0]
        assert not (found := NONSENSE.search(text)), (
            seed,
            text[max(0, found.start() - 80) : found.end() + 40],
        )
    assert built > 30
