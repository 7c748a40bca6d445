"""Reports that release 1.0.0 wrote."""

import re

import pytest

from tests.frozen import frozen_reports

CORRECTED = {
    "failed-runs.html": "a failed run is no success",
    "gate-answers.html": "answers are now checked",
    "gate-guards.html": "a pass must now clear guards",
    "gate-order.html": "releases are now ordered",
    "sign-test.html": "exact sign test",
    "tied-runs.html": "exact under ties",
    "tied-wilcoxon.html": "exact under ties",
}


@pytest.mark.parametrize("name", frozen_reports())
def test_it_verifies_and_its_corrections_are_named(project, name):
    run = project.run("verify", project.write(name, frozen_reports()[name]))
    assert (run.status, run.out[:15]) == (0, "Partly verified"), run.out
    corrections = run.out.partition("Corrected since")[2].partition("Findings, as")[0]
    assert CORRECTED[name] in corrections if name in CORRECTED else not corrections
    judged, unjudged = (
        int(re.search(rf"([\d,]+) passages? {words}", run.out)[1].replace(",", ""))
        for words in ("of visible text", "that this release would word")
    )
    assert unjudged < judged * (1.5 if corrections else 1), run.out


def test_strict_refuses_what_is_only_partly_verified(project):
    path = project.write("old.html", frozen_reports()["sign-test.html"])
    assert project.run("verify", path, "--strict").status == 3
