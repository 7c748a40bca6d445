"""The analysis that the manual adds, in a copy of the package."""

import json
import shutil
import subprocess
import sys

from tests.support import COST, ROOT
from tests.test_docs import EXTENDING, blocks

SCRIPT = """
from reportgen.cli import main
from reportgen.writers.registry import WRITERS
assert not main(["build", "named.yaml", "--out", "out", "--format", ",".join(WRITERS)])
assert not main(["verify", "out/report.html", "--strict"])
assert not main(["build", "defaults.yaml", "--out", "defaults", "--format", "json"])
"""
FINDING = "In cost, 2 of 3 instances had a sole winner."


def test_it_needs_nothing_but_its_registration(project):
    for folder in ("reportgen", "templates"):
        shutil.copytree(ROOT / folder, project.folder / folder)
    for _, name, text in blocks(EXTENDING):
        if name:
            project.write(name, text.encode())
    with (project.folder / "reportgen/analyses/rankings/__init__.py").open("a") as family:
        family.write("MODULES += ('sole_wins',)")
    project.write("results.csv", {"A": [1, 2, 3], "B": [2, 2, 1], "C": [4, 4, 4]})
    project.write("named.yaml", f"{COST}analyses: sole_wins")
    project.write("defaults.yaml", COST)
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=project.folder, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert FINDING in run.stdout
    assert "Fewer than 5 instances" in run.stderr
    for name in ("report.html", "summary.md", "latex/appendix.tex"):
        assert FINDING[:-1] in (project.out / name).read_text(encoding="utf-8")
    numbers = (project.out / "latex/numbers.tex").read_text(encoding="utf-8")
    assert r"{sole-wins/cost/decided}{67\%}" in numbers
    assert (
        project.out / "tables/sole-wins--wins.csv"
    ).read_text() == "Algorithm,Wins\nA,1\nB,1\nC,0\n"
    defaults = json.loads((project.folder / "defaults/results.json").read_bytes())
    assert defaults["analyses"]["sole_wins"]["results"][0]["n"] == 3
