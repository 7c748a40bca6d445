"""Whatever was written against release 1.0.0 keeps working."""

import json
import re
import shutil

import jinja2
import pytest

import reportgen
from reportgen.document.dialect import bundled_macros
from reportgen.verify.opening import open_report
from reportgen.verify.values import mismatches
from tests import studies
from tests.frozen import FIRST_RELEASE, blank_figures, frozen_reports
from tests.support import EXAMPLES

TEMPLATES = FIRST_RELEASE / "templates"
PROSE = sorted(path.relative_to(TEMPLATES).as_posix() for path in TEMPLATES.rglob("*.md.j2"))
STUDIES = [name for name in frozen_reports() if name.endswith(".html")]


@pytest.fixture(
    scope="module", params=sorted(FIRST_RELEASE.glob("examples/*.yaml")), ids=lambda path: path.stem
)
def example(request, tmp_path_factory):
    """What an example's first spec gave then, and the report that it gives now."""
    spec, folder = request.param, tmp_path_factory.mktemp("example")
    shutil.copytree(EXAMPLES / spec.stem, folder, dirs_exist_ok=True)
    with blank_figures():
        report = reportgen.build(shutil.copy(spec, folder), folder / "out", "json,latex,markdown")
    return json.loads(spec.with_suffix(".json").read_bytes()), report


def test_an_example_keeps_its_results(example):
    then, report = example
    now = json.loads((report.folder / "results.json").read_bytes())
    now["colophon"] |= {key: then["results"]["colophon"][key] for key in ("versions", "date")}
    assert not list(mismatches(then["results"], now, is_complete=False))


def test_an_example_keeps_its_files(example):
    then, report = example
    assert not [name for name in then["files"] if not (report.folder / name).is_file()]


def test_an_example_keeps_the_keys_of_its_numbers(example):
    then, report = example
    numbers = (report.folder / "latex" / "numbers.tex").read_text(encoding="utf-8")
    assert not set(then["number_keys"]) - set(re.findall(r"\\reportgendefine\{(.*?)\}", numbers))


@pytest.mark.parametrize("name", PROSE)
def test_every_macro_keeps_its_name_and_leading_arguments(name):
    tree = jinja2.Environment().parse((TEMPLATES / name).read_text(encoding="utf-8"))
    now = {**bundled_macros("shared.md.j2"), **bundled_macros(name)}
    for macro in tree.find_all(jinja2.nodes.Macro):
        assert macro.name in now
        assert len(now[macro.name].args) >= len(macro.args), macro.name


def test_the_first_templates_build_every_kind_of_analysis(tmp_path):
    spec = studies.every_analysis(studies.short_names(3), templates=str(TEMPLATES))
    with blank_figures():
        report = reportgen.build(spec, tmp_path, "html,latex,markdown")
    assert not report.warnings


@pytest.mark.parametrize("name", STUDIES)
def test_the_first_templates_word_what_is_now_found_in_the_first_studies(project, name):
    for file, content in open_report(project.write(name, frozen_reports()[name])).files.items():
        project.write(file, content)
    spec = project.spec.read_text(encoding="utf-8") + f"templates: {json.dumps(str(TEMPLATES))}\n"
    report = project.build(spec)
    assert report.findings and report.tables
    assert not report.warnings
