"""The processes that draw. Each test forks them from a process of its own."""

import os
import subprocess
import sys

import pytest

from tests.support import COST

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs two cores of Linux"
)
SCRIPT = """
import os, signal
from reportgen.writers.workers import Workers, drawing_pool

def killed_elsewhere():
    if os.getpid() != here:
        os.kill(os.getpid(), signal.SIGKILL)
    return here

def fails_elsewhere():
    assert os.getpid() == here
    return here

here = os.getpid()
with drawing_pool(True) as pool:
    workers = Workers(lambda stage: None, pool)
    pids = workers.draw([os.getpid, lambda: os.getpid(), fails_elsewhere, os.getpid])
    assert [pid == here for pid in pids] == [False, True, True, False]
    {ending}
"""


def run(ending):
    """Returns only once every process has closed its output."""
    command = [sys.executable, "-c", SCRIPT.format(ending=ending)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_a_job_that_cannot_be_done_elsewhere_is_done_here():
    done = run("assert [workers.draw([killed_elsewhere]) for _ in range(3)] == [[here]] * 3")
    assert (done.returncode, done.stderr) == (0, "")


def test_no_process_outlives_a_killed_build():
    assert run("os.kill(here, signal.SIGKILL)").returncode == -9


def test_the_bytes_do_not_depend_on_where_figures_are_drawn(project):
    results = {"A": [1, 2, 3, 4], "B": [2, 4, 7, 5], "C": [3, 3, 9, 9]}
    report = project.build(COST + "analyses: [summary, friedman]", results, "html")
    arguments = ["build", project.spec, "--format", "html", "--out", project.folder / "forked"]
    subprocess.run([sys.executable, "-m", "reportgen", *arguments], check=True, capture_output=True)
    assert (project.folder / "forked" / "report.html").read_bytes() == report.files[0].read_bytes()
