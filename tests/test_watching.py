"""`build --watch`, as a process of its own."""

import json
import signal
import subprocess
import sys
import threading

import pytest

from tests.support import COST

PATIENCE = 120  # seconds, after which a build that never came fails the test


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_it_follows_every_input_and_survives_faults(project):
    spec = COST.replace("[results.csv]", '"runs/*/{algorithm}.csv"') + "analyses: summary\n"
    for name, cost in (("A", 1), ("B", 2)):
        project.write(f"runs/old/{name}.csv", {"instance": ["x", "y"], "cost": [cost, cost]})
    project.write("spec.yaml", spec)
    # The output goes beside the spec, where it must not start another build.
    command = ["build", project.spec, "--watch", "--format", "json", "--out", project.folder]
    process = subprocess.Popen(
        [sys.executable, "-m", "reportgen", *command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    timer = threading.Timer(PATIENCE, process.kill)
    timer.start()

    def after(name, content):
        """Saves a file at once, as editors do, and returns what the next build prints."""
        if name:
            (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
            project.write("saving", content).replace(project.folder / name)
        lines = []
        for line in process.stdout:
            if line.startswith("Watching"):
                return "".join(lines)
            lines.append(line)
        pytest.fail("".join(lines))

    def best():
        stored = json.loads((project.folder / "results.json").read_bytes())
        return stored["analyses"]["summary"]["results"][0]["orders"]["mean"][0]

    try:
        assert "wrote" in after(None, None) and best() == ["A"]
        assert "wrote" in after("runs/old/B.csv", "instance,cost\nx,0\ny,0\n") and best() == ["B"]
        assert "spec.yaml:4: unknown key" in after("spec.yaml", spec + "titel: x\n")
        assert "no folder 'own'" in after("spec.yaml", spec + "templates: own\n")
        template = "{% macro finding(r) %}WORDS{% endmacro %}"
        assert "- WORDS" in after("own/analyses/summary.md.j2", template)
        assert "- OTHERS" in after(
            "own/analyses/summary.md.j2", template.replace("WORDS", "OTHERS")
        )
        assert "wrote" in after("runs/new/C.csv", "instance,cost\nx,-1\ny,-1\n") and best() == ["C"]
        process.send_signal(signal.SIGTERM)
        assert (process.stdout.read(), process.wait()) == ("", 0)
    finally:
        timer.cancel()
        process.kill()
        process.stdout.close()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["absent.yaml"], "cannot be read"), (["absent.yaml", "--format", "htlm"], "Did you mean")],
)
def test_a_fault_in_the_call_ends_it(project, arguments, message):
    run = project.run("build", "--watch", *arguments)
    assert run.status == 2 and message in run.err
