import errno
import os
import signal
import threading

import pytest

from reportgen import ReportgenError
from reportgen.writers.publishing import publish
from tests.support import COST

OLD = {"report.html": b"old", "results.json": b"old", "latex/tables/a.tex": b"old"}
NEW = {"report.html": b"new", "results.json": b"new", "latex/tables/b.tex": b"new"}


def visible(out):
    files = (path for path in out.rglob("*") if path.is_file() and ".reportgen" not in path.parts)
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def out(tmp_path):
    publish(tmp_path / "out", OLD, b"old", [])
    return tmp_path / "out"


def test_only_our_own_unchanged_files_are_ever_removed(out):
    (out / "latex" / "mine.tex").write_bytes(b"mine")
    (out / "results.json").write_bytes(b"edited")
    publish(out, {"report.html": b"new"}, b"new", [])
    assert visible(out) == {
        "report.html": b"new",
        "results.json": b"edited",
        "latex/mine.tex": b"mine",
    }


def test_other_formats_of_the_same_report_stay(out):
    publish(out, {"summary.md": b"old"}, b"old", [])
    assert visible(out) == OLD | {"summary.md": b"old"}
    publish(out, NEW, b"new", [])
    assert visible(out) == NEW


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("failing_call", range(4))
def test_a_full_disk_leaves_the_previous_report_whole(out, monkeypatch, step, failing_call):
    calls, original = iter(range(99)), getattr(os, step)

    def flaky(*arguments):
        if next(calls) == failing_call:
            raise OSError(errno.ENOSPC, "No space left on device")
        return original(*arguments)

    monkeypatch.setattr(os, step, flaky)
    with pytest.raises(ReportgenError, match="No space left on device"):
        publish(out, NEW, b"new", [])
    assert visible(out) == OLD


@pytest.mark.parametrize(("step", "survivor"), [("fsync", OLD), ("replace", NEW)])
def test_an_interrupt_leaves_one_whole_report(out, monkeypatch, step, survivor):
    original = getattr(os, step)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr(os, step, lambda *a: (signal.raise_signal(signal.SIGINT), original(*a)))
    with pytest.raises(KeyboardInterrupt):
        publish(out, NEW, b"new", [])
    signal.signal(signal.SIGINT, before)
    assert visible(out) == survivor


def test_builds_at_once_never_mix(out):
    for _ in range(5):
        reports = [{f"{n}.csv": bytes([build]) for n in range(30)} for build in range(4)]
        threads = [
            threading.Thread(target=publish, args=(out, files, files["0.csv"], []))
            for files in reports
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert visible(out) in reports


def test_a_failed_build_changes_nothing_and_an_input_is_never_overwritten(project):
    project.build(COST + "analyses: [summary]", {"A": [1, 2], "B": [2, 4]}, ["json", "markdown"])
    before = visible(project.out)
    project.write("results.csv", "instance,A,B\nx,1,2\nx,3,4\n")
    assert project.run("build", project.spec, "--out", project.out).status == 2
    assert visible(project.out) == before

    records = project.write("out/results.json", '[{"A": 1, "B": 2}, {"A": 2, "B": 5}]')
    with pytest.raises(ReportgenError, match="an input of this report"):
        project.build(COST.replace("results.csv", "out/results.json"), None, ["json"])
    assert records.read_text().startswith('[{"A"')


def test_a_file_that_we_did_not_write_is_kept_with_a_warning(out):
    (out / "results.json").write_bytes(b"edited")
    (out / "summary.md").write_bytes(b"mine")
    (warning,) = publish(out, NEW | {"summary.md": b"new"}, b"new", [])
    assert "summary.md" in warning and "replaced-1" in warning
    assert visible(out / "replaced-1") == {"results.json": b"edited", "summary.md": b"mine"}
    assert not publish(out, NEW | {"summary.md": b"newer"}, b"new", [])


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="needs SIGHUP")
@pytest.mark.parametrize(
    ("step", "nohup", "status", "is_new"),
    [("fsync", False, 130, False), ("replace", False, 130, True), ("fsync", True, 0, True)],
)
def test_a_hangup_leaves_one_whole_report(project, monkeypatch, step, nohup, status, is_new):
    formats, original = "json,markdown", getattr(os, step)
    project.build(COST + "analyses: [summary]", {"A": [1, 2], "B": [2, 4]}, formats)
    old = visible(project.out)
    project.write("results.csv", {"A": [5, 6], "B": [2, 4]})
    monkeypatch.setattr(os, step, lambda *a: (signal.raise_signal(signal.SIGHUP), original(*a)))
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN if nohup else signal.SIG_DFL)
    run = project.run("build", project.spec, "--out", project.out, "--format", formats)
    signal.signal(signal.SIGHUP, before)
    assert run.status == status
    assert {content != old[name] for name, content in visible(project.out).items()} == {is_new}


def test_files_are_staged_in_a_folder_with_ordinary_permissions(out, monkeypatch):
    """On Windows a file keeps the permissions of the folder in which it was made."""
    modes, original = set(), os.replace
    monkeypatch.setattr(
        os, "replace", lambda new, old: (modes.add(new.parent.stat().st_mode), original(new, old))
    )
    publish(out, NEW, b"new", [])
    assert modes == {out.stat().st_mode}
