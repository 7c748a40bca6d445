import re

import numpy as np
import pytest

from benchmarks import error_rates
from benchmarks.error_rates import Rate, main
from benchmarks.error_scenarios import HOLDING, SECTIONS
from benchmarks.replayed_nights import History
from reportgen.stats import timing
from tests.support import ROOT


def test_the_quick_simulation_keeps_every_bound(capsys):
    status = main(["--quick"])
    assert status == 0, capsys.readouterr().out


def test_a_gate_that_never_fails_breaks_a_bound(monkeypatch, capsys):
    scenarios = [one for one in HOLDING if one.design == "Gate, 20% slower"]
    monkeypatch.setattr(error_rates, "SECTIONS", {"Gate": scenarios})
    monkeypatch.setattr(timing, "gate_reasons", lambda *_: ([], []))
    assert main(["--quick"]) == 1
    assert "0.0% **BROKEN**" in capsys.readouterr().out


@pytest.mark.parametrize(("count", "holds"), [(60, False), (100, True), (125, True), (140, False)])
def test_the_slack_is_about_three_standard_errors(count, holds):
    assert Rate("error", count, 2000, (0.05, 0.05)).holds == holds


def test_the_manual_has_every_row_of_the_simulation():
    page = (ROOT / "docs" / "error-rates.md").read_text(encoding="utf-8")
    rows = iter(re.findall(r"^\|.*\| [\d,]+ \| [\d.]+% \|.*", page, re.M))
    for scenario in (one for section in SECTIONS.values() for one in section):
        stated = [next(rows) for _ in scenario.bounds]
        assert stated[0].startswith(f"| {scenario.design} |")
        for row, (event, bounds) in zip(stated, scenario.bounds.items(), strict=True):
            assert f"| {event} | {scenario.trials:,} |" in row
            count = round(float(row.split("|")[4].strip(" %")) / 100 * scenario.trials)
            assert Rate(event, count, scenario.trials, bounds).holds, row
        if scenario.design.startswith(
            ("Binomial", "Derived", "Gate, 20%", "Tukey, 30 × 5, one leads")
        ):
            rates = error_rates.measure(scenario, quick=False)
            assert [row.split(" | ")[3] for row in stated] == [
                f"{r.count / r.trials:.1%}" for r in rates
            ]
    assert not list(rows)


@pytest.mark.parametrize("seed", [112, 147, 158, 238])
def test_a_speed_up_does_not_turn_a_benchmarks_slow_mode_into_a_regression(seed):
    history = History(np.random.default_rng(seed), "mixed runners")
    assert not history.plant(18, 0.5).is_red()
