import csv
import io
import json
import os
import pickle
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from functools import partial

import docx
import pypdf
import pytest
from markdown_it import MarkdownIt
from matplotlib.image import imread

import reportgen
from reportgen.verify.checking import verify
from reportgen.verify.opening import open_report
from reportgen.writers import markdown, pdf
from reportgen.writers.csv_files import to_csv
from reportgen.writers.html import data_uri
from reportgen.writers.visible_text import PageReader
from tests import studies
from tests.support import COST, EXAMPLES, needs_pango

DATA = {"A": [1, 2, 3, 4], "B": [2, 4, 4, 7]}
SMALL = (
    f"{COST}hypotheses: [{{id: h, algorithm: A, against: B, p0: 0.5}}]\nanalyses: [sample_size]\n"
)


def test_html_is_one_offline_file_with_names_as_typed(awkward):
    html = (awkward.folder / "report.html").read_text(encoding="utf-8")
    text = "\n".join(PageReader(html, True).passages)
    assert all(name in text for name in studies.AWKWARD_NAMES)
    assert "<b>x</b>" not in html and html.count("<script") == 1 and "<p>" not in text
    addresses = set(re.findall(r'(?:src|href)="(?!data:)([^"]*)"', html))
    assert {a for a in addresses if a[0] != "#"} == {"https://example.org/a_b#c"}
    assert {a[1:] for a in addresses if a[0] == "#"} <= set(re.findall(r' id="([^"]+)"', html))
    images = re.findall(r"<img [^>]*>", html)
    assert len(images) > 20 and all(re.search(r'alt="[^"]{10}', image) for image in images)


@needs_pango
def test_the_pdf_has_findings_first_bookmarks_embedded_fonts_and_attachments(awkward):
    reader = pypdf.PdfReader(awkward.folder / "report.pdf")
    assert "Findings" in reader.pages[0].extract_text()
    assert reader.pages[2].extract_text().endswith("3")
    assert "Findings" in str(reader.outline)
    fonts = [font for page in reader.pages for font in page["/Resources"]["/Font"].values()]
    assert all("Report-" in font["/BaseFont"] for font in fonts)
    assert all("/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"] for font in fonts)
    assert reader.attachments["results.json"] == [(awkward.folder / "results.json").read_bytes()]


@pytest.mark.parametrize("name", ["report.html", pytest.param("report.pdf", marks=needs_pango)])
def test_every_analysis_verifies(awkward, name):
    assert verify(open_report(awkward.folder / name)).differences == []


def test_results_are_strict_json(awkward):
    content = json.loads((awkward.folder / "results.json").read_bytes(), parse_constant=pytest.fail)
    assert content["format"] == 1
    assert content["analyses"]["size_anova"]["results"][0]["classes"][0]["class"] == "10"


def test_markdown_is_short_and_shows_the_findings_as_typed(awkward):
    text = (awkward.folder / "summary.md").read_text(encoding="utf-8")
    html = MarkdownIt().enable("strikethrough").render(text)
    assert len(text) < markdown.MOST_CHARACTERS + 100
    shown = [passage.replace("\u200b", "") for passage in PageReader(html, False).passages]
    assert shown[0] == "A <title> & 100% {more}"
    assert set(awkward.findings[:4]) <= set(shown)


def test_every_table_is_a_csv_in_which_no_name_is_a_formula(awkward):
    paths = list((awkward.folder / "tables").glob("*.csv"))
    assert {path.stem for path in paths} == set(awkward.tables)
    cells = {
        cell
        for path in paths
        for row in csv.reader(io.StringIO(path.read_text("utf-8")))
        for cell in row
    }
    assert "'=1+1" in cells
    assert not [cell for cell in cells if re.match(r"[=+@]|-(?![\d.e+-]+$)", cell)]
    assert to_csv([("@h", ["-x", "+y", -1.5])]) == b"'@h\n'-x\n'+y\n-1.5\n"


def test_two_builds_in_other_places_and_on_other_cores_give_the_same_bytes(tmp_path):
    formats = "html,json,latex,markdown,docx" + ",pdf" * (not pdf.missing_library())
    outputs, cores = [], os.sched_getaffinity(0) if sys.platform == "linux" else None
    for number, place in enumerate([tmp_path / "one", tmp_path / "other" / "place"]):
        shutil.copytree(EXAMPLES / "two-algorithms", place)
        command = [
            sys.executable,
            "-m",
            "reportgen",
            "build",
            place / "two-algorithms.yaml",
            "--format",
            formats,
        ]
        environment = os.environ | {"PYTHONHASHSEED": str(number), "TZ": f"UTC+{number}"}
        one_core = partial(os.sched_setaffinity, 0, [min(cores)]) if number and cores else None
        run = subprocess.run(
            command,
            cwd=place,
            env=environment,
            check=True,
            capture_output=True,
            preexec_fn=one_core,
        )
        assert b"Warning" not in run.stderr  # a library's, from this process or one that draws
        files = (path for path in (place / "build").rglob("*") if path.is_file())
        outputs.append({path.relative_to(place): path.read_bytes() for path in files})
    assert len(outputs[0]) > 15
    assert [name for name in outputs[0] if outputs[0][name] != outputs[1][name]] == []


def everything_written(folder):
    """Also what the HTML and the PDF carry inside."""
    contents = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    for path in folder.glob("report.*"):
        if path.suffix == ".docx":
            with zipfile.ZipFile(path) as archive:
                contents += map(archive.read, archive.namelist())
            continue
        carried = open_report(path)
        contents += [*carried.files.values(), "".join(carried.text).encode()]
        if carried.is_pdf:
            contents.append(str(pypdf.PdfReader(path).metadata).encode())
    return b"\n".join(contents)


@needs_pango
@pytest.mark.parametrize("anonymous", [False, True])
def test_no_output_names_a_path_or_host_nor_if_anonymous_an_author(project, anonymous):
    data = project.write("private-folder/results.csv", DATA)
    spec = SMALL.replace("results.csv", json.dumps(str(data)))
    project.build(
        f"# by Secretlab\n{spec}authors: [Secretlab]\nanonymous: {anonymous}",
        None,
        "html,pdf,json,latex,markdown,docx",
    )
    written = everything_written(project.out)
    assert (b"Secretlab" in written) != anonymous
    assert b"results.csv" in written
    assert b"private-folder" not in written and str(project.folder).encode() not in written
    assert len(socket.gethostname()) < 12 or socket.gethostname().encode() not in written


def test_the_date_is_the_specs_or_source_date_epochs_or_none(project, monkeypatch):
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    assert project.json(SMALL, DATA)["colophon"]["date"] is None
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    assert project.json()["colophon"]["date"] == "1970-01-02"
    assert project.json(SMALL + "date: May 2020")["colophon"]["date"] == "May 2020"


@needs_pango
def test_a_style_sheet_cannot_make_the_renderer_read_a_file(project):
    picture = project.write("picture.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    project.write("own/custom.css", f"h1 {{ background: url({picture.as_uri()}) }}")
    with pytest.raises(reportgen.ReportgenError, match="load something from outside"):
        project.build(SMALL + "templates: own", DATA, ["pdf"])
    assert not project.out.exists()


def test_without_pango_the_html_is_written_and_the_message_says_what_to_install(
    project, monkeypatch
):
    project.write("broken/weasyprint.py", "print('banner')\nraise OSError('no libpango')\n")
    monkeypatch.syspath_prepend(project.folder / "broken")
    monkeypatch.delitem(sys.modules, "weasyprint", raising=False)
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    project.build(SMALL, DATA)
    run = project.run("build", project.spec, "--out", project.out)
    assert (run.status, "banner" in run.out) == (0, False)
    assert "brew install pango" in run.err
    assert (project.out / "report.html").exists() and not (project.out / "report.pdf").exists()
    assert project.run("build", project.spec, "--out", project.out, "--format", "pdf").status == 2


def test_characters_that_no_bundled_font_has_draw_warnings(project):
    report = project.build(SMALL + "title: 比較", DATA, ["html", "latex"])
    assert "The bundled fonts lack '比', '較'" in " ".join(report.warnings)
    assert "pdfLaTeX cannot print '比', '較'" in " ".join(report.warnings)


def test_figures_for_latex_are_files_without_type_3_fonts(awkward):
    paths = list((awkward.folder / "latex" / "figures").glob("*.pdf"))
    labels = {figure.label for figure in awkward._outputs.document.figures}
    assert {path.stem for path in paths} >= labels
    for path in paths:
        fonts = pypdf.PdfReader(path).pages[0]["/Resources"]["/Font"].values()
        assert {font["/Subtype"] for font in fonts} == {"/Type0"}


def test_word_has_real_headings_tables_and_equations_and_names_as_typed(awkward):
    word, document = docx.Document(awkward.folder / "report.docx"), awkward._outputs.document
    styles = {one.style.name for one in word.paragraphs}
    cells = {cell.text for table in word.tables[:12] for row in table.rows for cell in row.cells}
    assert {"Title", "Heading 1", "Heading 2", "Caption"} <= styles
    assert set(studies.AWKWARD_NAMES) <= cells
    assert len(word.tables) >= len(document.tables)
    assert len(word.inline_shapes) == len(document.figures)
    assert len(word.element.xpath("//m:oMathPara")) > 5


@needs_pango
def test_figures_reach_the_pdf_as_weasyprints_own_renderer_draws_them(awkward, tmp_path):
    if not shutil.which("pdftoppm"):
        pytest.skip("Poppler is not installed")
    drawings = awkward._outputs.drawings
    chosen = [
        drawings.figures[name]
        for name in ("binomial-test--shares", "comparison--forest", "anytime--convergence")
    ]
    chosen += [svg for svg, _ in list(drawings.formulas.values())[:2]]
    assert all(drawings.vectors[svg] for svg in chosen)
    html = "".join(f'<img src="{data_uri(svg, "image/svg+xml")}">' for svg in chosen)
    pages = []
    for vectors in (drawings.vectors, {}):
        (tmp_path / "a.pdf").write_bytes(pdf.write_pdf(html, {}, vectors))
        subprocess.run(["pdftoppm", "-png", "-singlefile", "a.pdf", "a"], cwd=tmp_path, check=True)
        pages.append(imread(tmp_path / "a.png"))
    ink = (pages[1] < 0.7).sum()
    assert ink > 50_000 and (abs(pages[0] - pages[1]) > 0.3).sum() < 0.02 * ink


def test_every_drawing_can_go_to_another_process(awkward):
    for figure in awkward._outputs.document.figures:
        assert b"reportgen.analyses" not in pickle.dumps(figure), figure.label
