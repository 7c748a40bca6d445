"""reportgen as a library: what a program or a notebook gives it, and gets from it."""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure

import reportgen
from reportgen.figures.render import laid_out, styled
from tests.support import COST, needs_pango

FRAME = pd.DataFrame(
    {"A": [1.0, 2, 3, 4, 5, 6, 7], "B": [2.0, 4, 5, 7, 6, 9, 9], "C": [3.0, 5, 7, 6, 9, 11, 12]},
    index=list("stuvwxy"),
)
SPEC = {"results": FRAME, "measures": {"cost": {"direction": "minimize"}}}


@pytest.fixture(scope="module")
def report():
    return reportgen.build(SPEC | {"analyses": ["comparison", "friedman"]}, formats=[])


def test_a_dict_gives_what_a_file_gives(project):
    project.write("results.csv", FRAME.rename_axis("instance").reset_index())
    assert reportgen.build(SPEC, formats=[]).findings == project.build(COST).findings


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"mesures": {}}, "unknown key 'mesures'. Did you mean 'measures'?"),
        ({"analyses": ["sumary"]}, "Did you mean 'summary'?"),
        ({"analyses": [{"kind": "summary", "alpah": 0.1}]}, "Did you mean 'alpha'?"),
        ({"analyses": [{"kind": "summary", "measures": ("time",)}]}, "no measure 'time'"),
        ({"analyses": [{"kind": ["summary"]}]}, "unknown analysis"),
        ({"analyses": [None]}, "must be a mapping"),
    ],
)
def test_a_faulty_dict_gets_our_messages(keys, message):
    with pytest.raises(reportgen.ReportgenError, match=re.escape(message)):
        reportgen.build(SPEC | keys, formats=[])


@pytest.mark.parametrize("given", [FRAME, [FRAME], None], ids=["frame", "list", "none"])
def test_what_is_no_spec_is_told_what_to_do(given):
    with pytest.raises(reportgen.ReportgenError, match=r'build\(\{"results": frame, "measures"'):
        reportgen.build(given)


def test_figures_are_drawn_on_demand_and_keep_their_changes(report):
    label = next(name for name in report.figures if name.startswith("friedman"))
    figure = report.figures[label]
    assert isinstance(figure, Figure) and figure is report.figures[label]
    figure.suptitle("Mine")
    assert "<!-- Mine -->" in figure._repr_svg_()
    assert "Mine" not in report.to_html()
    figure.savefig(picture := io.BytesIO(), format="png")
    assert picture.getvalue().startswith(b"\x89PNG")
    assert "absent" not in report.figures
    with pytest.raises(KeyError, match=label):
        report.figures[label + "x"]


def test_writing_later_gives_the_same_bytes_and_reads_nothing(project, monkeypatch):
    spec = f"{COST}analyses: [friedman]\ntemplates: own"
    project.write("own/custom.css", "h1 { color: teal; }")
    direct = project.build(spec, FRAME, "html,json")
    expected = {path.name: path.read_bytes() for path in direct.files}
    monkeypatch.chdir(project.folder)
    early = reportgen.build("spec.yaml", formats=[])
    (project.folder / "results.csv").unlink()
    monkeypatch.chdir(project.out)
    later = early.write("later", ["html", "json"])
    assert {path.name: path.read_bytes() for path in later.files} == expected
    assert early.to_html().encode() == expected["report.html"]
    assert (later.folder, early.files) == (Path("later"), [])


@pytest.mark.parametrize("layout", ["full", "brief"])
def test_a_notebook_shows_page_one_with_its_exhibit_and_no_dead_link(layout):
    report = reportgen.build(SPEC | {"layout": layout, "title": "<T>"}, formats=[])
    page = report._repr_html_()
    assert "<h3>&lt;T&gt;</h3>" in page and "<script" not in page
    assert report.findings[0][:25] in re.sub("<.*?>", "", page)
    assert page.count("<table") + page.count("<figure") >= 1
    assert set(re.findall(r'href="#(.*?)"', page)) <= set(re.findall(r' id="(.*?)"', page))


def test_only_the_analyses_that_run_are_loaded(project):
    project.write("results.csv", FRAME)
    spec = project.write("spec.yaml", COST + "analyses: friedman")
    code = f"import reportgen, sys; reportgen.build({str(spec)!r}, formats=[]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "reportgen.analyses.rankings.friedman" in modules
    assert not [name for name in modules if name.endswith(("release_gate", "statsmodels"))]


def test_a_report_names_statsmodels_only_where_it_ran(project):
    frame = FRAME.rename_axis("instance").reset_index()
    plain = project.json(COST + "analyses: comparison", frame)
    project.write("facts.csv", {"instance": frame.instance, "cluster": list("aabbccd")})
    facts = "instances: {path: facts.csv, columns: {cluster: cluster}}\n"
    clustered = project.json(COST + facts + "analyses: comparison")
    assert "statsmodels" not in json.dumps(plain)
    assert "statsmodels" in clustered["colophon"]["versions"]


@pytest.mark.parametrize(("top", "factor"), [(5e8, "10^{8}"), (5e-5, "10^{−5}"), (500, "")])
def test_an_axis_writes_its_common_factor_as_a_power(top, factor):
    with styled():
        axis = laid_out(lambda figure: figure.subplots().plot([0, top])).axes[0].yaxis
        offset = axis.get_offset_text().get_text()
    assert factor in offset and bool(offset) == bool(factor)


@needs_pango
@pytest.mark.parametrize("change", ["a method is gone", "the arguments have moved"])
def test_a_pdf_keeps_its_figures_if_weasyprint_changes(project, monkeypatch, change):
    from weasyprint.images import SVGImage

    drawn, original = [], SVGImage.draw

    def as_now(self, stream, concrete_width, concrete_height, *rest):
        drawn.append(original(self, stream, concrete_width, concrete_height, *rest))

    def moved(self, stream, width, height, *rest):
        as_now(self, stream, width, height, *rest)

    monkeypatch.setattr(SVGImage, "draw", as_now)
    report = project.build(COST + "analyses: friedman\nlayout: brief", FRAME, "pdf")
    assert not drawn
    if change == "a method is gone":
        monkeypatch.setattr("reportgen.writers.vectors.Vector.draw", lambda _, s, *__: s.gone())
    else:
        monkeypatch.setattr(SVGImage, "draw", moved)
    report.write(formats="pdf")
    assert len(drawn) >= len(report._outputs.document.figures) > 0
    assert project.run("verify", project.out / "report.pdf", "--strict").status == 0
