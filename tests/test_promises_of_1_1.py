"""Whatever was written against release 1.1.0 keeps working, and its reports verify."""

import json
import re
import runpy
import sys

import jinja2
import pytest

import reportgen
from reportgen.document.dialect import bundled_macros
from tests import studies
from tests.frozen import SECOND_RELEASE, blank_figures, frozen_reports, unpacked

STUDIES = SECOND_RELEASE / "studies"
SPECS = sorted(STUDIES.glob("*.yaml"))
REPORTS = frozen_reports(SECOND_RELEASE)
TEMPLATES = unpacked(SECOND_RELEASE / "templates.tar.xz")
# Only these studies have a result that has since been corrected.
CORRECTED = {"anytime.html", "history.html", "unequal-runs.html"}


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_verifies(project, name):
    run = project.run("verify", project.write(name, REPORTS[name]))
    assert (run.status, run.out[:15]) == (0, "Partly verified"), run.out
    assert name in CORRECTED or "Corrected since" not in run.out, run.out


def test_an_edited_report_does_not_verify(project):
    edited = REPORTS["defaults.html"].replace(b"1.54 lower", b"2.54 lower")
    assert edited != REPORTS["defaults.html"]
    assert project.run("verify", project.write("edited.html", edited)).status == 3


@pytest.fixture(scope="module", params=SPECS, ids=lambda path: path.stem)
def study(request, tmp_path_factory):
    """Gives what a spec gave then, and the report that it gives now."""
    then = unpacked(SECOND_RELEASE / "reports.tar.xz")[f"{request.param.stem}.json"]
    with blank_figures():
        out = tmp_path_factory.mktemp("out")
        return json.loads(then), reportgen.build(
            request.param, out, "html,json,latex,markdown,junit"
        )


def keys_in(content, path=""):
    """Yields the path of every key. The entries of a list share theirs."""
    if isinstance(content, dict):
        for key, value in content.items():
            yield f"{path}/{key}"
            yield from keys_in(value, f"{path}/{key}")
    elif isinstance(content, list):
        for item in content:
            yield from keys_in(item, path)


def test_a_spec_keeps_its_exit_status_and_its_files(study):
    then, report = study
    assert report.exit_status == then["exit_status"]
    assert not [name for name in then["files"] if not (report.folder / name).is_file()]


def test_a_spec_keeps_the_keys_of_its_results(study):
    then, report = study
    now = json.loads((report.folder / "results.json").read_bytes())
    lost = set(keys_in(then["results"])) - set(keys_in(now))
    assert lost <= {"/colophon/versions/statsmodels"}  # which is now named only where it ran


def test_a_spec_keeps_the_keys_of_its_numbers(study):
    then, report = study
    numbers = (report.folder / "latex" / "numbers.tex").read_text(encoding="utf-8")
    assert not set(then["number_keys"]) - set(re.findall(r"\\reportgendefine\{(.*?)\}", numbers))


def test_a_program_prints_what_it_printed(tmp_path, monkeypatch, capsys):
    arguments = ["program.py", str(STUDIES / "defaults.csv"), str(tmp_path / "written")]
    monkeypatch.setattr(sys, "argv", arguments)
    runpy.run_path(str(SECOND_RELEASE / "program.py"))
    assert capsys.readouterr().out == (SECOND_RELEASE / "program.txt").read_text()


def test_overrides_keep_their_effect():
    with blank_figures():
        report = reportgen.build(STUDIES / "own-templates.yaml", formats=[])
        page = report.to_html()
    assert report.findings[0] == "We compared 3 pairs in cost."
    assert all(text in page for text in ("How we compared", "What we now believe", "#224466"))


@pytest.mark.parametrize("name", [name for name in TEMPLATES if name.endswith(".md.j2")])
def test_every_macro_keeps_its_name_and_leading_arguments(name):
    now = {**bundled_macros("shared.md.j2"), **bundled_macros(name)}
    macros = jinja2.Environment().parse(TEMPLATES[name].decode()).find_all(jinja2.nodes.Macro)
    assert not [m.name for m in macros if m.name not in now or len(now[m.name].args) < len(m.args)]


@pytest.fixture(scope="module")
def copied_templates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("templates")
    for name, content in TEMPLATES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return str(folder)


def test_a_copy_of_its_templates_builds_every_kind_of_analysis(copied_templates, tmp_path):
    spec = studies.every_analysis(studies.short_names(3), templates=copied_templates)
    with blank_figures():
        report = reportgen.build(spec, tmp_path, "html,latex,markdown")
    assert not [warning for warning in report.warnings if "replaces nothing" in warning]


@pytest.mark.parametrize("spec", SPECS, ids=lambda path: path.stem)
def test_a_copy_of_its_templates_words_its_studies(project, copied_templates, spec):
    for path in STUDIES.glob("*.csv"):
        project.write(path.name, path.read_bytes())
    content = spec.read_text().replace("templates: own\n", "")
    report = project.build(f"{content}templates: {json.dumps(copied_templates)}\n")
    assert report.findings and report.tables
