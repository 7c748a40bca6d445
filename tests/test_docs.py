"""Runs what the manual shows. A block with a title is a file; sh and python blocks are run."""

import re
import shlex
import shutil
import subprocess
from unittest.mock import patch

import jsonschema
import pytest
from ruamel.yaml import YAML

import reportgen
from benchmarks import error_rates
from docs import spec_tables
from reportgen import limits
from reportgen.spec_file import json_schema
from tests.frozen import blank_figures
from tests.support import EXAMPLES, ROOT

BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.M | re.S)
EXTENDING = ROOT / "docs" / "adding-an-analysis.md"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(EXAMPLES.glob("*/README.md"))]
STARTERS = sorted(ROOT.glob("specs/*.yaml"))


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def run_line(project, line):
    words = shlex.split(line, comments=True)
    if words[:1] == ["make"]:  # these would start the tests again
        assert re.search(f"^{words[1]}:", (ROOT / "Makefile").read_text(), re.M)
    elif words[:3] == ["python", "-m", "benchmarks.error_rates"]:
        with patch.object(
            error_rates, "SECTIONS", {"One": error_rates.SECTIONS["Where the assumptions hold"][:1]}
        ):
            assert error_rates.main(words[3:]) == 0
        assert "| refuted |" in project.capsys.readouterr().out
    elif words:
        assert words[0] == "reportgen"
        with blank_figures():  # other tests draw them
            run = project.run(*words[1:])
        assert run.status == 0, (line, run.out, run.err)


@pytest.mark.parametrize("page", [page for page in PAGES if page != EXTENDING], ids=page_name)
def test_every_spec_and_command_of_a_page_works(project, monkeypatch, page):
    monkeypatch.chdir(project.folder)
    shutil.copytree(EXAMPLES, "examples")
    specs = []
    for language, name, text in blocks(page):
        if name:
            project.write(name, text.encode())
            specs += [name] * name.endswith(".yaml")
        else:
            assert language in ("sh", "python", "cron", "text"), text
        # A spec may name a folder that the page shows further down.
        while specs and (
            language == "sh"
            or "templates:" not in project.folder.joinpath(specs[0]).read_text("utf-8")
        ):
            assert reportgen.build(specs.pop(0), formats=[]).findings
        if language == "sh":
            for line in text.splitlines():
                run_line(project, line)
        elif language == "python" and not name:
            exec(text, {})
        elif language == "cron":
            run_line(project, re.search(r"reportgen [^>]*", text)[0])
        elif language == "latex" and shutil.which("pdflatex"):
            subprocess.run(
                ["pdflatex", "-halt-on-error", name],
                check=True,
                capture_output=True,
                stdin=subprocess.DEVNULL,
            )
        elif name.endswith(".yml"):
            run_line(project, re.search(r"run: (reportgen .*)", text)[1])
            if shutil.which("actionlint"):
                subprocess.run(["actionlint", name], check=True)
    assert not specs


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text("utf-8"))):
        assert (page.parent / target).exists(), target


def test_the_spec_reference_is_current_and_explains_every_key():
    assert spec_tables.PAGE.read_text(encoding="utf-8") == spec_tables.page()
    assert not re.findall(r".*\|  \|$", spec_tables.page(), re.M)


def test_the_table_of_limits_is_current():
    text = (ROOT / "docs" / "performance-and-limits.md").read_text(encoding="utf-8")
    stated = dict(re.findall(r"\| `([A-Z_]+)` \| ([\d,]+(?: MB)?) \|", text))
    values = {
        name: value for name, value in vars(limits).items() if name.isupper() and name != "MEGABYTE"
    }
    assert {
        name: int(size.replace(",", "").replace(" MB", "000000")) for name, size in stated.items()
    } == values


@pytest.mark.parametrize("path", STARTERS, ids=lambda path: path.stem)
def test_starter_specs_build(path):
    assert reportgen.build(path, formats=[]).findings


def test_the_json_schema_accepts_our_specs_and_refuses_mistakes():
    validator = jsonschema.Draft202012Validator(YAML(typ="safe").load(json_schema()))
    for path in [*STARTERS, *EXAMPLES.glob("*/*.yaml")]:
        validator.validate(content := YAML(typ="safe").load(path))
    validator.validate(content | {"analyses": "summary", "algorithms": [2.9, {"name": "x"}]})
    for mistake in (
        {"analyses": ["sumary"]},
        {"titel": "x"},
        {"analyses": [{"kind": "summary", "shift": 1}]},
    ):
        assert not validator.is_valid(content | mistake)
