import errno
import io
import os
import subprocess
import sys

import pandas as pd
import pytest

import reportgen
from reportgen.cli import main
from tests.support import COST, EXAMPLES, ROOT

EXAMPLE = EXAMPLES / "two-algorithms" / "two-algorithms.yaml"


def imported_by(code):
    script = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules, file=sys.stderr)"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    return run.stdout, set(run.stderr.split())


def test_help_has_examples_and_loads_no_numerics():
    out, modules = imported_by("from reportgen.cli import main; main(['--help'])")
    assert "reportgen plan --p0" in out
    assert not {"numpy", "pandas", "pydantic"} & modules


def test_json_draws_nothing(tmp_path):
    _, modules = imported_by(
        f"import reportgen; reportgen.build({str(EXAMPLE)!r}, {str(tmp_path)!r}, ['json'])"
    )
    assert "pandas" in modules
    assert not {"matplotlib", "weasyprint", "ziamath", "scipy.stats"} & modules


def test_version(project):
    with pytest.raises(SystemExit, match="0"):
        project.run("--version")
    assert project.capsys.readouterr().out == f"reportgen {reportgen.__version__}\n"


def test_build_prints_findings_and_paths_without_terminal_codes(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    run = project.run("build", EXAMPLE, "--format", "json,markdown")
    assert (run.status, run.err) == (0, "")
    assert run.out.startswith("- ") and " on 8 of 10 " in run.out
    assert f"wrote {os.path.join('build', 'two-algorithms', 'summary.md')}\n" in run.out


def test_progress_shows_on_a_terminal(project, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert " running binomial_test" in project.run("check", EXAMPLE).err


def test_check_says_what_was_read_and_guessed_and_writes_nothing(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    project.write("results.csv", "A;B\n1,5;2\n2,5;4\n")
    run = project.run("check", project.write("spec.yaml", COST))
    assert run.status == 0
    assert "read results.csv: 2 rows" in run.out and "decimal" in run.out
    assert "2 algorithms (A and B) and 2 instances" in run.out
    assert sorted(path.name for path in project.folder.iterdir()) == ["results.csv", "spec.yaml"]


def test_plan(project):
    run = project.run("plan", "--p0", "0.8", "--p1", "0.6", "--beta", "0.1")
    assert run.out.startswith("Run 47 instances")
    assert "32 or fewer successes" in run.out and "from 50 on" in run.out
    assert "at most 90%" in project.run("plan", "--p0", "0.9", "--p1", "0.95").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("plan --p0 80 --p1 0.6", "Write 80% as 0.8"),
        ("plan --p0 0.5 --p1 0.5 --case at_least", "p1"),
        ("plan --p0 0.5 --p1 0.5000001", "more than 1,000,000 instances"),
        ("build nowhere.yaml", "nowhere.yaml: cannot be read"),
        ("build nowhere.yaml --format htlm", "Did you mean 'html'?"),
    ],
)
def test_a_fault_in_the_call_exits_2_without_a_traceback(project, arguments, message):
    run = project.run(*arguments.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err and "Traceback" not in run.err


def test_only_a_bug_exits_1(project, monkeypatch):
    monkeypatch.setattr("reportgen.cli.commands.json_schema", lambda: 1 / 0)
    run = project.run("schema")
    assert (run.status, "bug in reportgen" in run.err) == (1, True)


def test_the_published_schema_is_current():
    printed = subprocess.check_output([sys.executable, "-m", "reportgen", "schema"], text=True)
    assert printed == (ROOT / "specs" / "spec.schema.json").read_text()


def test_the_python_call_takes_frames_and_gives_frames_and_a_display():
    frame = pd.DataFrame({"<i>": [1.0, 2, 3], "B": [2.0, 4, 7]}, index=list("xyz"))
    spec = reportgen.Spec(
        results=[frame], measures={"cost": {"direction": "minimize"}}, analyses=["summary"]
    )
    report = reportgen.build(spec, formats=[])
    assert report.analyses["summary"].results[0].orders["mean"] == [["<i>"], ["B"]]
    assert report.tables["summary--statistics"]["Mean"].tolist() == pytest.approx([13 / 3, 2])
    assert "&lt;i&gt; has the best mean" in report._repr_html_()
    assert report.files == []


@pytest.mark.parametrize("spec", sorted(EXAMPLES.glob("*/*.yaml")), ids=lambda path: path.stem)
def test_every_example_builds_without_a_guess_and_has_a_note(spec):
    report = reportgen.build(spec, formats=[])
    assert report.findings and not report.warnings
    assert spec.name in (spec.parent / "README.md").read_text(encoding="utf-8")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_closed_pipe_is_no_fault_and_a_full_output_is_the_users():
    command = [sys.executable, "-m", "reportgen", "--help"]
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (run.returncode, run.stderr) == (0, "")
    with open("/dev/full", "w") as full:
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.returncode == 2 and run.stderr.startswith("standard output cannot be written")


@pytest.mark.parametrize(
    ("epoch", "out", "status"),
    [("", "a", 0), ("May", "a", 2), ("9" * 30, "a", 2), ("0", "a" * 5000, 2)],
    ids=["empty", "word", "far", "long path"],
)
def test_an_odd_epoch_or_path_gets_its_status(project, monkeypatch, epoch, out, status):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", epoch)
    run = project.run("build", EXAMPLE, "--format", "json", "--out", project.folder / out)
    assert (run.status, "Traceback" in run.err) == (status, False)


def test_an_override_that_matches_no_macro_warns_and_no_template_can_write(project):
    spec, data = f"{COST}analyses: [summary]\ntemplates: own", {"A": [1, 2], "B": [2, 4]}
    project.write("own/analyses/summary.md.j2", "{% macro findng(r) %}x{% endmacro %}")
    assert "findng" in " ".join(project.build(spec, data).warnings)
    target = project.folder / "written"
    project.write(
        "own/analyses/summary.md.j2",
        f"{{% macro finding(r) %}}{{{{ r.values.tofile('{target}') }}}}{{% endmacro %}}",
    )
    assert "this template fails" in project.error()
    assert not target.exists()


def test_a_closed_pipe_is_no_fault_as_windows_reports_it(tmp_path, monkeypatch):
    class Closed(io.TextIOWrapper):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with Closed((tmp_path / "out").open("wb")) as stream:
        monkeypatch.setattr(sys, "stdout", stream)
        assert main(["plan", "--p0", "0.8", "--p1", "0.6"]) == 0
