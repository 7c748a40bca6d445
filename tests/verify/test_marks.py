"""What a table says by its look is verified too, and so is an archival PDF."""

import re

import pypdf
import pytest

from reportgen.writers import html
from tests.support import COST, needs_pango

RUNS = {
    "instance": list("ppppqqqq"),
    "algorithm": list("AABBAABB"),
    "run": [1, 2] * 4,
    "optimum": [10] * 4 + [20] * 4,
    "cost": [11, 13, 14, 18, 21, 23, 25, 29],
}
SPEC = f"{COST}layout: brief\nanalyses: [{{kind: results_table, statistics: [best, mean]}}]\n"


def with_bold_moved(page):
    return page.replace("<strong>11</strong>", "11").replace(">14<", "><strong>14</strong><")


def with_header_shifted(page):
    return re.sub(r'"2"></td><th colspan="2">A', '"1"></td><th colspan="3">A', page)


@pytest.mark.parametrize("edit", [with_bold_moved, with_header_shifted])
def test_a_moved_mark_or_header_is_a_difference(project, edit):
    project.build(SPEC, RUNS, ["html"])
    path = project.out / "report.html"
    assert project.run("verify", path, "--strict").status == 0
    path.write_text(edit(path.read_text("utf-8")), "utf-8")
    assert project.run("verify", path).status == 3


@needs_pango
def test_a_bold_mark_moved_in_a_pdf_is_a_difference(project, monkeypatch):
    write = html.HtmlWriter.write
    # Only the page that is set has its fonts, so the manifest keeps the true text.
    monkeypatch.setattr(
        html.HtmlWriter, "write", lambda page: (with_bold_moved if page.faces else str)(write(page))
    )
    project.build(SPEC, RUNS, ["pdf"])
    run = project.run("verify", project.out / "report.pdf")
    assert run.status == 3 and "bold marks" in run.out


@needs_pango
def test_an_archival_pdf_is_tagged_pdf_a_3_and_verifies(project):
    spec = SPEC.replace("analyses: [", "pdf: archival\nanalyses: [friedman, ")
    project.build(spec, RUNS, ["pdf"])
    path = project.out / "report.pdf"
    root = pypdf.PdfReader(path).root_object
    assert re.search(rb'pdfaid:part="3"', root["/Metadata"].get_data())
    assert root["/MarkInfo"]["/Marked"] and root["/StructTreeRoot"] and root["/OutputIntents"]
    assert {one.get_object()["/AFRelationship"] for one in root["/AF"]} == {"/Data"}
    assert project.run("verify", path, "--strict").status == 0
    first = path.read_bytes()
    project.build(formats=["pdf"])
    assert path.read_bytes() == first
