"""What gates and histories say, recomputed from the raw rows of seeded, untidy histories."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.frozen import blank_figures

DAY, NUMBER, NAME = r"\d{4}-\d\d-\d\d", r"[\d,]+(?:\.\d+)?", r"p\d+"
SEEDS = range(60)


@dataclass
class Study:
    """The tables are builds × instances."""

    values: pd.DataFrame  # NaN unless solved
    status: pd.DataFrame  # NaN where there is no row
    sign: int
    report: reportgen.Report

    @property
    def text(self):
        return " ".join([*self.report.findings, *self.report.caveats]).replace("\xa0", " ")


def untidy(seed):
    """Steps both ways, odd nights, crashes, lost rows, ties, late instances and accepted builds."""
    rng = np.random.default_rng(seed)
    builds, count = rng.choice([2, 3, 7, 25, 45, 45]), rng.choice([1, 2, 6, 15, 40])
    logs = rng.normal(3, 1, count) + rng.choice([0, 0.01, 0.04]) * rng.normal(size=(builds, count))
    logs[rng.random(builds) < 0.05] += rng.normal(0, 0.3)
    logs[-1, 0] += rng.choice([0, 0, 1, -1])
    status = np.full(logs.shape, "ok", dtype=object)
    for fault in rng.choice(["step", "step", "step", "crash", "gone", "late"], rng.integers(2, 6)):
        first, chosen = rng.integers(1, builds), rng.random(count) < rng.choice([0.1, 0.4, 1])
        stop = builds if rng.random() < 0.7 else first + rng.integers(1, 9)
        if fault == "step":
            logs[first:stop, chosen] += rng.choice([-1.2, -0.3, 0.15, 0.5, 1.2])
        else:
            chosen[0] &= fault == "crash"  # every build keeps a row
            span = slice(first) if fault == "late" else slice(first, stop)
            status[span, chosen] = "crash" if fault == "crash" else None
    days = pd.date_range("2026-01-01", periods=builds).strftime("%Y-%m-%d")
    axes = {"index": pd.Index(days, name="algorithm")}
    axes["columns"] = pd.Index([f"p{number}" for number in range(count)], name="instance")
    values, statuses = pd.DataFrame(np.exp(logs).round(3), **axes), pd.DataFrame(status, **axes)
    frame = (
        pd.DataFrame({"cost": values.stack(), "status": statuses.stack()}).dropna().reset_index()
    )
    if seed % 3 == 0:
        frame["class"] = [f"c{int(name[1:]) % 3}" for name in frame.instance]
    sign, keys = -1 if seed % 4 == 0 else 1, {"max_instance_slowdown": 0.25} if seed % 5 else {}
    spec = {
        "results": [frame],
        "measures": {"cost": {"direction": "minimize" if sign > 0 else "maximize"}},
        "builds": {"accepted": list(days[rng.random(builds) < 0.03])},
        "analyses": [
            {"kind": "release_gate", "baseline": "previous" if seed % 2 else "recent", **keys},
            {"kind": "release_history", "fail_on_regression": True, **keys},
        ],
    }
    report = reportgen.build(reportgen.Spec.model_validate(spec), formats=[])
    return Study(values.where(statuses == "ok"), statuses, sign, report)


@pytest.fixture(scope="module")
def studies():
    return [untidy(seed) for seed in SEEDS]


def said(studies, pattern, least):
    """Find the sentences, of which there must be enough for the test to mean something."""
    found = [(one, match) for one in studies for match in re.finditer(pattern, one.text)]
    assert len(found) >= least
    return found


def printed(text):
    """Read a number, to within half of its last digit."""
    return pytest.approx(
        float(text.replace(",", "")), abs=0.501 / 10 ** len(text.partition(".")[2])
    )


def test_findings_are_short_and_open_with_a_short_sentence(studies):
    for finding in (finding for study in studies for finding in study.report.findings):
        assert len(finding.split()) <= 60, finding
        assert len(re.split(r"(?<=\.) ", finding)[0].split()) <= 25, finding


def test_the_release_note_gives_the_geometric_mean_and_the_solved_count(studies):
    size = rf"(?:({NUMBER})% (lower|higher) cost than|({NUMBER}) times the cost of)"
    note = rf"({DAY}) has {size} ({DAY}) \(geometric mean\)(?:, and solves (\d+) (more|fewer))?"
    for study, match in said(studies, note, 10):
        new, percent, way, factor, old, count, more = match.groups()
        ratio = np.exp(np.log(study.values.loc[new] / study.values.loc[old]).mean())
        if factor:
            assert ratio == printed(factor)
        else:
            assert (100 * abs(ratio - 1), ratio > 1) == (printed(percent), way == "higher")
        solved = study.values.loc[[old, new], study.status.loc[old].notna()].count(axis=1)
        assert solved[new] - solved[old] == int(count or 0) * (1 if more == "more" else -1)


def test_a_median_of_recent_builds_is_theirs(studies):
    note = rf"has ({NUMBER})% (?:lower|higher) cost than the median of (\d+) recent builds"
    for study, match in said(studies, note, 3):
        earlier = study.values.iloc[-1 - int(match[2]) : -1]
        # With a step among them, an instance's median is of the builds since.
        if (earlier.max() / earlier.min()).max() < 1.1 and earlier.notna().all(axis=None):
            ratio = np.exp(np.log(study.values.iloc[-1] / earlier.median()).mean())
            assert 100 * abs(ratio - 1) == printed(match[1])


def test_a_slow_instance_has_its_own_values(studies):
    for study, match in said(studies, rf"cost of ({NAME}) went from ({NUMBER}) to ({NUMBER})", 2):
        own = study.values[match[1]]
        assert own.iloc[-1] == printed(match[3])
        assert 0.99 * own.min() <= float(match[2].replace(",", "")) <= 1.01 * own.max()


def test_a_step_is_one_of_the_instances_own_values(studies):
    step = rf"At ({DAY}), the cost of (.+?) (rose|fell) to ({NUMBER}) times its earlier level"
    for study, match in said(studies, step, 10):
        build, who, way, ratio = match.groups()
        listed = study.report.analyses["release_history"].results[0].regressions
        entry = next(one for one in listed if one.build == build and one.ratio == printed(ratio))
        assert who in (entry.instances[0], f"{len(entry.instances)} instances") or re.match(
            "class|the whole", who
        )
        logs = np.log(study.values[entry.instances])
        before, after = logs[logs.index < build], logs[logs.index >= build]
        # The levels on either side may be as short as one build, where steps follow each other.
        moves = [
            np.mean(
                [after[p].dropna()[:j].median() - before[p].dropna()[-i:].median() for p in logs]
            )
            for i in range(1, 10)
            for j in range(1, 10)
        ]
        assert min(moves) - 0.06 < np.log(float(ratio)) < max(moves) + 0.06
        assert (way == "rose") == (study.sign > 0)


def test_a_value_now_is_that_of_the_latest_builds(studies):
    alone = rf"cost of ({NAME}) \w+ to {NUMBER} times its earlier level\. Its median"
    values = rf"(?:{alone}|the worst, ({NAME}),) was {NUMBER} before, and is ({NUMBER}) now"
    for study, match in said(studies, values, 8):
        latest = study.values[match[1] or match[2]].dropna()[-3:]
        assert 0.9 * latest.min() < float(match[3].replace(",", "")) < 1.1 * latest.max()


def test_lost_instances_were_lost_then_and_are_lost_now(studies):
    who = rf"(?:({NAME}) has|(?:all |the )?(\d+) instances[^.]* have)"
    lost = rf"Since ({DAY}), {who} been (crashing|missing)"
    for study, match in said(studies, lost, 8):
        build, name, count, cause = match.groups()
        is_lost = study.status.isna() if cause == "missing" else study.status == "crash"
        counts = study.status.notna() | (cause == "missing")
        was_lost = is_lost.astype(float).where(counts).ffill()
        names = is_lost.loc[build] & (was_lost.shift().loc[build] == 0) & (was_lost.iloc[-1] == 1)
        assert names[name] if name else names.sum() == int(count)


def test_the_verdicts_are_those_of_the_exit_status(studies):
    for study in studies:
        is_red = re.search("It fails the gate|fails the build", study.text)
        assert bool(is_red) == (study.report.exit_status == 3)


@pytest.mark.parametrize("seed", SEEDS[::7])
def test_every_format_is_made(studies, tmp_path, seed):
    with blank_figures():
        studies[seed].report.write(tmp_path, "html,latex,docx,markdown,junit,json")
    assert "nan" not in re.findall(r"\w+", (tmp_path / "summary.md").read_text(encoding="utf-8"))
