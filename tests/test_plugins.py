"""Plug-ins, found through real entry points in a folder on the path."""

import json
import shutil
import sys
import tomllib

import pytest

import reportgen
from reportgen.analyses.from_plugins import adapted
from reportgen.document import bibliography, dialect
from reportgen.plugins import installed
from reportgen.verify.opening import open_report
from tests.support import COST, EXAMPLES, ROOT
from tests.test_docs import blocks

EXAMPLE = EXAMPLES / "plugin"
FINDING = "In makespan, tabu has the smallest worst-case regret. On 8 instances, it was never more"
VALUES = {"A": [1, 2, 3], "B": [2, 2, 1]}


class Site:
    """A folder of packages, into which the example is installed as pip would install it."""

    def __init__(self, folder):
        self.package = shutil.copytree(EXAMPLE / "reportgen_regret", folder / "reportgen_regret")
        self.record = folder / "reportgen_regret-1.0.dist-info"
        self.record.mkdir()
        groups = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
        lines = (
            f"[{group}]\n{name} = {target}\n"
            for group, entries in groups.items()
            for name, target in entries.items()
        )
        (self.record / "entry_points.txt").write_text("".join(lines))
        (self.record / "METADATA").write_text("Name: reportgen-regret\nVersion: 1.0\n")
        self.restart()

    def edit(self, path, old, new):
        assert old in path.read_text(encoding="utf-8")
        path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        self.restart()

    def uninstall(self):
        shutil.rmtree(self.record, ignore_errors=True)
        self.restart()

    def restart(self):
        """Forgets what a new process would not know."""
        for cached in (installed._entries, adapted, bibliography.works, dialect.bundled_macros):
            cached.cache_clear()
        for name in [name for name in dialect._IN_MEMORY if "regret" in name]:
            del dialect._IN_MEMORY[name]
        for name in [name for name in sys.modules if name.startswith("reportgen_regret")]:
            del sys.modules[name]


@pytest.fixture
def site(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("site")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    site = Site(folder)
    yield site
    site.uninstall()


@pytest.fixture
def page(site, project):
    reportgen.build(EXAMPLE / "study" / "regret.yaml", project.out, "html")
    return project.out / "report.html"


def test_the_example_reaches_every_part_of_the_report(site, project):
    report = reportgen.build(EXAMPLE / "study" / "regret.yaml", project.out, "html,json,latex")
    assert not report.warnings
    assert any(finding.startswith(FINDING) for finding in report.findings)
    stored = json.loads((project.out / "results.json").read_bytes())
    (result,) = stored["analyses"]["regret"]["results"]
    assert result["largest"] == {"annealing": 11, "greedy": 12, "tabu": 2}
    assert result["close"] == {"annealing": 7 / 8, "greedy": 0, "tabu": 1}
    assert stored["colophon"]["versions"]["reportgen-regret"] == "1.0"
    assert report.tables["regret--regrets"]["Largest regret"].tolist() == [11, 12, 2]
    assert [bar.get_width() for bar in report.figures["regret--largest"].axes[0].patches] == [
        11,
        12,
        2,
    ]
    assert "The theory of statistical decision" in report.to_html()
    assert r"{regret/makespan/close/tabu}{100\%}" in (project.out / "latex/numbers.tex").read_text()
    recorded = open_report(project.out / "report.html").manifest.plugins
    assert [(one.role, one.name, one.version) for one in recorded] == [
        ("reader", "runlog", "1.0"),
        ("analysis", "regret", "1.0"),
    ]


def test_it_verifies_with_the_plugin_and_partly_without(site, project, page):
    assert project.run("verify", page, "--strict").out.startswith("Verified")
    site.uninstall()
    run = project.run("verify", page)
    assert (run.status, run.out[:15]) == (0, "Partly verified")
    assert "without reportgen-regret 1.0" in run.out.splitlines()[0]
    assert "analysis 'regret' of the plug-in reportgen-regret 1.0" in run.out
    assert not [name for name in sys.modules if name.startswith("reportgen_regret")]
    assert project.run("verify", page, "--strict").status == 3


def test_an_edited_finding_shows_without_the_plugin(site, project, page):
    site.uninstall()
    page.write_text(page.read_text(encoding="utf-8").replace("never more", "never less"), "utf-8")
    assert project.run("verify", page).status == 3


def test_another_version_of_the_plugin_is_named(site, project, page):
    site.edit(site.record / "METADATA", "1.0", "1.1")
    run = project.run("verify", page)
    assert run.status == 0 and "reportgen-regret 1.1 ran in its place" in run.out


def test_a_study_of_nothing_but_an_absent_plugin_is_partly_verified(site, project):
    project.build(COST + "analyses: [{kind: regret, show: largest}]\nlayout: brief", VALUES, "html")
    site.uninstall()
    run = project.run("verify", project.out / "report.html", "--extract", project.folder / "again")
    assert (run.status, run.out[:15]) == (0, "Partly verified"), run.out


def test_a_report_that_used_no_plugin_names_none(site, project):
    stored = project.json(COST + "analyses: summary", VALUES)
    assert "regret" not in json.dumps(stored)


def test_tables_and_figures_show_labels_as_text(site, project):
    labels = "algorithms: [{name: A, label: '$x^$'}, B]\n"
    report = project.build(COST + labels + "analyses: regret", VALUES, "html")
    assert report.tables["regret--regrets"]["Algorithm"].tolist() == ["$x^$", "B"]
    assert report.figures["regret--largest"].axes[0].get_yticklabels()[0].get_text() == "$x^$"


def test_a_failed_run_is_infinitely_bad_in_either_direction(site, project):
    site.edit(site.package / "regret.py", "    losses =", "    SEEN.append(values)\n    losses =")
    site.edit(site.package / "regret.py", "class Options", "SEEN = []\nclass Options")
    rows = "instance,algorithm,status,cost\nx,A,ok,1\nx,B,ok,3\ny,A,crash,\ny,B,ok,2\nz,A,ok,5\n"
    report = project.build(COST.replace("minimize", "maximize") + "analyses: regret", rows)
    (values,) = sys.modules["reportgen_regret.regret"].SEEN
    assert values.fillna(0).to_dict("list") == {"A": [1, float("-inf"), 5], "B": [3, 2, 0]}
    assert report.analyses["regret"].results[0].safest == ["B"]
    assert any("leave out 2 instances" in caveat for caveat in report.caveats)


@pytest.mark.parametrize(
    ("analysis", "message"),
    [
        ("{kind: regret, tolerence: 1}", "spec.yaml:3: unknown key 'tolerence'. Did you mean 'tol"),
        ("{kind: regret, algorithms: [C]}", "there is no algorithm 'C'"),
        ("regert", "Did you mean 'regret'?"),
    ],
)
def test_its_options_are_checked_like_our_own(site, project, analysis, message):
    assert message in project.error(f"{COST}analyses: [{analysis}]", VALUES)


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("regret.py", "import numpy", "import absent", "No module named 'absent'"),
        ("regret.py", "ANALYSIS = ", "ANALYSIS, _ = 1, ", "no reportgen.plugins.Analysis"),
        ("regret.py", "    n: int", "    keys: int", "field `keys`"),
        ("regret.py", "regret.md.j2", "absent.md.j2", "absent.md.j2"),
        ("regret.md.j2", "largest_figure", "other", "no macro `largest_figure`"),
        ("references.toml", "year", "when", "when"),
    ],
)
def test_a_broken_plugin_costs_a_warning_unless_the_spec_needs_it(
    site, project, file, old, new, cause
):
    site.edit(site.package / file, old, new)
    report = project.build(COST + "algorithms: [A, B]", VALUES)
    (warning,) = (one for one in report.warnings if "reportgen-regret" in one)
    assert cause in warning and report.tables
    assert cause in project.error(COST + "analyses: regret")


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("regret.py", "largest.min(),", "1 / 0,", "regret.py:48: ZeroDivisionError"),
        ("regret.py", "largest.to_dict()", "largest", "does not fit results.json"),
        ("regret.py", '"one_is_safest"', '"absent"', "no macro `absent`"),
        ("regret.py", "axes.invert_yaxis()", "axes.absent()", "AttributeError"),
        ("regret.md.j2", "r.least", "r.absent", "regret.md.j2"),
        ("regret.md.j2", "r.least", "r.least +", "regret.md.j2"),
    ],
)
def test_its_failure_is_not_called_our_bug(site, project, file, old, new, cause):
    site.edit(site.package / file, old, new)
    project.write("results.csv", VALUES)
    project.write("spec.yaml", COST + "analyses: regret")
    run = project.run("build", project.spec, "--out", project.out, "--format", "html")
    assert run.status == 2 and "reportgen-regret 1.0 is broken" in run.err, run.err
    assert cause in run.err


def test_a_plugin_cannot_replace_one_of_our_kinds(site, project):
    site.edit(site.record / "entry_points.txt", "regret =", "summary =")
    report = project.build(COST + "analyses: summary", VALUES)
    assert "summary--statistics" in report.tables
    assert any("of that name" in warning for warning in report.warnings)


def test_a_reader_is_chosen_by_format_and_explains_a_bad_file(site, project):
    spec = COST.replace("[results.csv]", "{path: results.csv, format: runlog}")
    log = "other\nsolver=A problem=x cost=1\nsolver=B problem=x cost=2\n"
    assert project.result(spec + "analyses: regret", log).safest == ["A"]
    message = project.error(None, log + "oops\n")
    assert "results.csv: the reader 'runlog'" in message and "line 4" in message


def test_a_reader_that_fails_to_look_at_a_file_is_passed_over(site, project):
    site.edit(site.package / "runlog.py", 'head.startswith(b"runlog 1")', "1 / 0")
    report = project.build(COST + "analyses: summary", VALUES)
    assert any("ZeroDivisionError" in warning for warning in report.warnings)


def test_the_manual_shows_the_example_as_it_is():
    shown = {name: text for _, name, text in blocks(ROOT / "docs" / "plug-ins.md") if name}
    assert len(shown) == 5
    assert shown == {name: (EXAMPLE / name).read_text(encoding="utf-8") for name in shown}
