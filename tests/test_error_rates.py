import pytest

from benchmarks import error_rates
from benchmarks.error_rates import Rate, main
from benchmarks.error_scenarios import HOLDING, SECTIONS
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
    for scenario in (one for section in SECTIONS.values() for one in section):
        for index, event in enumerate(scenario.bounds):
            design = "" if index else scenario.design
            assert f"| {design} | {event} | {scenario.trials:,} |" in page
