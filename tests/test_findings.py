"""Page one of small awkward studies, against counts made from the raw rows."""

import re
from statistics import mean

import numpy as np
import pandas as pd
import pytest

import reportgen

LIMIT = 7.5
COUNTS = re.compile(
    r"(\w) is better than (\w) on (\d+|none) of (\d+) instances and worse on (\d+|none)"
)
CLAIM = re.compile(
    r"\b([A-H]) (?:leads in y: it )?is significantly better than (each other algorithm|\w\b)"
)


def study(seed):
    """Ties, crashes, timeouts, gaps and zeros, in either direction."""
    random = np.random.default_rng(seed)
    names, is_time = list("ABCDEFGH")[: random.integers(2, 9)], seed % 3 == 0
    lead, trouble = random.choice([0, 1, 3], len(names)), random.choice([0, 0.1, 0.3])
    rows = []
    for instance in range(random.choice([3, 6, 12, 25])):
        for name, effect in zip(names, lead, strict=True):
            status = "crash" if random.random() < trouble else "ok"
            if random.random() >= trouble / 3:
                rows.append((f"i{instance}", name, status, float(effect + random.integers(8))))
    measure = {"direction": "maximize" if seed % 3 == 1 else "minimize"}
    return rows, measure | ({"limit": LIMIT} if is_time else {})


def losses(rows, measure):
    sign, limit = (1 if measure["direction"] == "minimize" else -1), measure.get("limit", np.inf)
    return {
        (name, instance): sign * value if status == "ok" and value <= limit else np.inf
        for instance, name, status, value in rows
    }


def tally(table, a, b):
    shared = [
        (loss, table[b, i]) for (name, i), loss in table.items() if name == a and (b, i) in table
    ]
    return sum(x < y for x, y in shared), len(shared), sum(x > y for x, y in shared), shared


def built(rows, measure, **keys):
    frame = pd.DataFrame(rows, columns=["instance", "algorithm", "status", "y"])
    return reportgen.build(
        reportgen.Spec(results=[frame], measures={"y": measure}, **keys), formats=[]
    )


@pytest.mark.parametrize("kind", ["comparison", "friedman", "mixed_model"])
def test_counts_winners_and_directions_follow_from_the_rows(kind):
    counted = claimed = 0
    for seed in range(60):
        rows, measure = study(seed)
        try:
            report = built(rows, measure, analyses=[kind])
        except reportgen.ReportgenError:
            continue
        table, text = losses(rows, measure), " ".join(report.findings)
        names = {name for name, _ in table}
        if kind == "friedman":
            table = {
                (n, i): v for (n, i), v in table.items() if all((o, i) in table for o in names)
            }
        if kind == "mixed_model" and not all(status == "ok" for _, _, status, _ in rows):
            continue
        for a, b, *numbers in COUNTS.findall(text):
            counted += 1
            assert [int(n.replace("none", "0")) for n in numbers] == list(tally(table, a, b)[:3]), (
                seed,
                text,
            )
        for a, rival in CLAIM.findall(text):
            for b in names - {a} if len(rival) > 1 else [rival]:
                claimed += 1
                wins, _, defeats, _ = tally(table, a, b)
                assert wins > defeats, (seed, text)
    assert counted > 15 and claimed > 3


def test_every_pair_of_a_comparison_follows_from_the_rows():
    for seed in range(60):
        rows, measure = study(seed)
        table, sign = losses(rows, measure), -1 if measure["direction"] == "maximize" else 1
        analyses = [{"kind": "comparison", "scale": "difference"}]
        for pair in built(rows, measure, analyses=analyses).analyses["comparison"].results[0].pairs:
            wins, n, defeats, shared = tally(table, pair.a, pair.b)
            assert (pair.wins, pair.n, pair.losses, pair.ties) == (
                wins,
                n,
                defeats,
                n - wins - defeats,
            )
            cap = measure.get("limit", np.inf)
            gaps = [min(x, cap) - min(y, cap) for x, y in shared if min(max(x, y), cap) < np.inf]
            assert pair.estimate == (pytest.approx(sign * mean(gaps)) if gaps else None), seed


def test_a_win_rate_never_counts_a_failed_run_as_a_success():
    for seed in range(40):
        rows, measure = study(seed)
        claim = {"id": "h", "algorithm": "A", "against": "B", "p0": 0.5}
        report = built(rows, measure, hypotheses=[claim], analyses=["binomial_test"])
        shared = tally(losses(rows, measure), "A", "B")[3]
        successes = sum(x <= y and x < np.inf for x, y in shared)
        assert report.analyses["binomial_test"].results[0].successes == successes, seed
        assert f" {successes} of {len(shared)} instance" in report.findings[0].replace(
            "none", "0"
        ), seed


def test_a_default_report_on_one_measure_has_at_most_three_findings():
    for seed in range(1, 30, 3):
        assert len(built(*study(seed)).findings) <= 3
