import base64
import io
import json
import re
import shutil

import pypdf
import pytest

import reportgen
from reportgen import limits
from reportgen.verify.opening import open_report
from reportgen.writers import embedding
from reportgen.writers.html import data_uri
from reportgen.writers.pdf import missing_library
from tests.support import COST, EXAMPLES, ROOT, needs_pango

EXAMPLE = EXAMPLES / "two-algorithms" / "two-algorithms.yaml"
SMALL = (
    f"{COST}hypotheses: [{{id: h, algorithm: A, against: B, p0: 0.5}}]\nanalyses: [sample_size]\n"
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    formats = ["html", "json"] + ["pdf"] * (not missing_library())
    return reportgen.build(EXAMPLE, tmp_path_factory.mktemp("built"), formats).folder


class Forgery:
    """A copy of report.html to alter."""

    def __init__(self, project, folder):
        self.project, self.html = project, (folder / "report.html").read_text(encoding="utf-8")

    def _link(self, name):
        return re.search(f'download="{name}" href="([^"]*)"', self.html)[1]

    def file(self, name):
        return base64.b64decode(self._link(name).partition(",")[2]).decode()

    def edit(self, name, old, new, reseal=True):
        content = self.file(name)
        assert old in content
        changed = content.replace(old, new).encode()
        self.html = self.html.replace(self._link(name), data_uri(changed, "text/plain"))
        if reseal and name != embedding.MANIFEST:
            self.edit(
                embedding.MANIFEST, embedding.digest(content.encode()), embedding.digest(changed)
            )

    def reword(self, old, new):
        assert old in self.html
        self.html = self.html.replace(old, new)

    def verify(self, *arguments):
        return self.project.run(
            "verify", self.project.write("forged.html", self.html.encode()), *arguments
        )


@pytest.fixture
def forgery(project, built):
    return Forgery(project, built)


def test_an_untouched_report_verifies_and_says_what_was_not_checked(forgery):
    run = forgery.verify()
    assert run.status == 0
    assert re.search(
        r"\d+ stored values, recomputed.*Not checked:.*figures.*genuine", run.out, re.S
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("on 8 of 10", "on 9 of 10"),
        ("<strong>not refuted</strong>", "<strong>established</strong>"),
        ("<td>1,875</td>", "<td>1,876</td>"),
        ("</main>", "<p>A is the best.</p></main>"),
        ("<strong>not refuted", "<strong><span hidden>not </span>refuted"),
        ("</style>", "strong { display: none }</style>"),
        ("</body>", "<script></script></body>"),
        ('"use strict";', "document.body.remove();"),
        ("<body>", '<body onload="this.remove()">'),
    ],
)
def test_a_change_to_what_is_seen_is_found(forgery, old, new):
    forgery.reword(old, new)
    run = forgery.verify()
    assert (run.status, "- text: " in run.out) == (3, True)


@pytest.mark.parametrize("claims_other_wording", [False, True])
def test_text_and_its_record_changed_together_are_found(forgery, claims_other_wording):
    forgery.reword("on 8 of 10", "on 9 of 10")
    forgery.edit(embedding.MANIFEST, "on 8 of 10", "on 9 of 10")
    if claims_other_wording:
        forgery.edit(embedding.MANIFEST, embedding.wording(), "another")
    run = forgery.verify()
    assert run.status == 3
    assert re.search("on 9 of 10.* should read .*on 8 of 10", run.out)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("data.csv", "1875.0", "1975.0", "successes is 8, but recomputes as 7"),
        (
            "results.json",
            '"not_refuted"',
            '"established"',
            "verdict is established, but recomputes as not_refuted",
        ),
        ("results.json", '"p_value": 0.624', '"p_value": 0.625', "p_value is 0.625"),
        ("results.json", '"ties": 0,', "", "ties is missing"),
        ("spec.yaml", "p0: 0.8", "p0: 0.7", "p0 is 0.8, but recomputes as 0.7"),
        ("binomial-test--tests.csv", ",8,", ",9,", "does not hold the recomputed table"),
    ],
)
def test_a_changed_file_is_found_even_with_its_checksum_renewed(forgery, name, old, new, message):
    forgery.edit(name, old, new)
    run = forgery.verify()
    assert (run.status, message in run.out) == (3, True)


def test_a_change_too_small_to_show_is_found_by_its_checksum(forgery):
    forgery.edit("data.csv", "1875.0", "1875.0000000001", reseal=False)
    assert "data.csv was changed after the report was built" in forgery.verify().out


def test_another_machines_rounding_is_tolerated(forgery):
    stored = json.loads(forgery.file("results.json"))["analyses"]["binomial_test"]["results"][0]
    forgery.edit("results.json", repr(stored["p_value"]), repr(stored["p_value"] * (1 + 1e-9)))
    assert forgery.verify().status == 0


def test_another_wording_verifies_and_is_quoted_as_unchecked(forgery):
    forgery.reword("No value is missing", "Nothing is missing")
    forgery.edit(embedding.MANIFEST, "No value is missing", "Nothing is missing")
    assert forgery.verify().status == 3
    forgery.edit(embedding.MANIFEST, embedding.wording(), "another")
    run = forgery.verify()
    assert run.status == 0
    assert run.out.startswith("Partly verified")
    assert "1 passage that this release would word differently" in run.out


def test_an_authors_templates_are_neither_carried_nor_needed(project):
    project.write(
        "own/analyses/sample_size.md.j2", "{% macro finding(r) %}Our own words.{% endmacro %}"
    )
    project.build(SMALL + "templates: own", {"A": [1, 2], "B": [2, 3]}, ["html"])
    shutil.rmtree(project.folder / "own")
    run = project.run("verify", project.out / "report.html")
    assert run.status == 0
    assert "“Our own words.”" in run.out.partition("Not checked")[2]


@pytest.mark.parametrize("change", ["path: {secret}", "path: ../data.csv", "templates"])
def test_a_spec_that_names_other_files_is_neither_run_nor_extracted(forgery, project, change):
    secret = project.write("secret.csv", "instance,algorithm,cost\nhidden,A,1\n")
    if change == "templates":
        forgery.edit("spec.yaml", "title:", "templates: .\ntitle:")
    else:
        forgery.edit("spec.yaml", "path: data.csv", change.format(secret=secret))
    run = forgery.verify("--extract", project.folder / "unpacked")
    assert run.status != 0
    assert "names files that are not the report's own" in run.out
    assert not (project.folder / "unpacked").exists()


def test_extraction_writes_only_our_own_names_and_overwrites_nothing(forgery, project):
    forgery.reword(
        "</main>", f'<a download="../escaped.csv" href="{data_uri(b"x", "text/csv")}"></a></main>'
    )
    target = project.folder / "unpacked"
    assert forgery.verify("--extract", target).status == 3
    assert sorted(path.name for path in target.iterdir()) == [
        "data.csv",
        "results.json",
        "spec.yaml",
    ]
    assert not (project.folder / "escaped.csv").exists()
    (target / "spec.yaml").write_text("mine")
    assert forgery.verify("--extract", target).status == 2
    assert (target / "spec.yaml").read_text() == "mine"


def test_extracted_files_hold_only_what_was_used_and_build_the_same_results(project):
    data = """
        instance,algorithm,run,status,limit,size,cost,time,remark
        =Total,A,1,ok,50,1,3.25,4,private
        =Total,A,2,ok,50,1,,60,private
        =Total,B,1,crash,40,1,9,1,private
        007,A,1,ok,50,2,1e-9,0,private
        007,B,1,ok,50,2,2,2,private
        007,unselected,1,ok,50,2,2,2,private
    """
    spec = """
        results: [{path: results.csv, summary_rows: keep}]
        algorithms: [B, A]
        measures: {cost: {direction: minimize}, time: {direction: minimize, limit: column}}
        hypotheses: [{id: h, algorithm: A, against: B, measure: cost, p0: 0.5}]
        analyses: [sample_size, {kind: friedman, measures: [cost]}, runtime]
    """
    project.build(spec.rstrip(" "), data.rstrip(" "), ["html", "json"])
    target = project.folder / "unpacked"
    assert project.run("verify", project.out / "report.html", "--extract", target).status == 0
    assert not re.search("private|unselected|^=", (target / "data.csv").read_text(), re.M)
    again = reportgen.build(target / "spec.yaml", target / "out", ["json"]).files[0]
    first, second = (
        json.loads(path.read_bytes()) for path in (project.out / "results.json", again)
    )
    assert (first["analyses"], first["data"]) == (second["analyses"], second["data"])


def test_a_report_without_data_says_so(project, monkeypatch):
    project.build(SMALL + "embed_data: false", {"A": [1, 2], "B": [2, 3]}, ["html"])
    html = (project.out / "report.html").read_text(encoding="utf-8")
    assert "download=" not in html and "does not carry its data" in html
    run = project.run("verify", project.out / "report.html")
    assert (run.status, "carries no data to verify" in run.err) == (2, True)
    monkeypatch.setattr(limits, "EMBEDDED_BYTES", 40)
    assert "does not carry them" in project.build(SMALL, None, ["html"]).warnings[-1]


def test_a_later_format_asks_for_an_upgrade(forgery):
    forgery.edit(embedding.MANIFEST, '"format": 3', '"format": 4')
    assert "Upgrade reportgen" in forgery.verify().err


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe\x00", b"%PDF-1.7\nrubbish", b"<a download=manifest.json href=',e30='>"],
)
def test_what_is_no_report_is_a_clear_error(project, content):
    run = project.run("verify", project.write("report.bin", content))
    assert (run.status, "report.bin: " in run.err) == (2, True)


@needs_pango
def test_a_changed_digit_on_a_pdf_page_is_found(project, built):
    writer = pypdf.PdfWriter(clone_from=built / "report.pdf")
    writer.write(project.folder / "same.pdf")
    assert project.run("verify", project.folder / "same.pdf").status == 0
    page = writer.pages[0]
    maps = (font["/ToUnicode"].get_data().decode() for font in page["/Resources"]["/Font"].values())
    regular = max(maps, key=len)
    eight, nine = (re.search(rf"<(\w{{4}})> <003{digit}>", regular)[1].encode() for digit in "89")
    contents = page.get_contents()
    contents.set_data(
        re.sub(rb"(<(?:\w{4})*?)" + eight, rb"\g<1>" + nine, contents.get_data(), count=1)
    )
    page.replace_contents(contents)
    writer.write(project.folder / "forged.pdf")
    run = project.run("verify", project.folder / "forged.pdf")
    assert (run.status, "page 1 has" in run.out, "on9of10" in run.out) == (3, True, True)


def test_attachments_are_not_unpacked_without_bound(project, monkeypatch):
    writer, target = pypdf.PdfWriter(), io.BytesIO()
    writer.add_blank_page(10, 10)
    stream = writer.add_attachment("data.csv", b"0" * 500_000).pdf_object["/EF"]["/F"]
    packed = stream.flate_encode()
    stream.update(packed)
    stream._data = packed._data
    writer.write(target)
    monkeypatch.setattr(limits, "REPORT_BYTES", 100_000)
    assert len(target.getvalue()) < 10_000
    with pytest.raises(reportgen.ReportgenError, match="unpacks to over"):
        open_report(project.write("report.pdf", target.getvalue()))


@pytest.mark.parametrize("name", ["report.html", "report.pdf"])
def test_a_report_of_the_first_release_still_verifies(project, name):
    run = project.run("verify", ROOT / "tests" / "fixtures" / "format-1" / name)
    assert run.status == 0, run.out


def test_swapped_names_are_found_under_another_wording(forgery):
    old, new = "A was at least as good as B on 8", "B was at least as good as A on 8"
    forgery.reword(old, new)
    forgery.edit(embedding.MANIFEST, old, new)
    forgery.edit(embedding.MANIFEST, embedding.wording(), "another")
    assert forgery.verify().status == 3


@needs_pango
@pytest.mark.parametrize(
    ("name", "css"),
    [("A", '@page { @top-center { content: "Draft, page " counter(page) } }'), ("אלג 3", None)],
)
def test_running_heads_and_right_to_left_names_verify_in_a_pdf(project, name, css):
    spec = f"{COST}analyses: [summary]\n"
    if css:
        project.write("own/custom.css", css)
        spec += "templates: own"
    project.build(spec, {name: range(80), "B": range(1, 161, 2)}, ["pdf"])
    run = project.run("verify", project.out / "report.pdf")
    assert run.status == 0, run.out


def test_converted_line_ends_verify_strictly(forgery):
    forgery.reword("\n", "\r\n")
    assert forgery.verify("--strict").status == 0


@pytest.mark.parametrize("way", ["removed", "details", "style sheet"])
def test_a_missing_or_hidden_caveat_is_never_verified(project, way):
    report = project.build(
        SMALL.replace("sample_size", "binomial_test"), {"A": [1, 2, None], "B": [2, 3, 4]}, ["html"]
    )
    forgery = Forgery(project, report.folder)
    item = re.search(r"<li><p>The test of “h” leaves out.*?</li>", forgery.html, re.S)[0]
    assert forgery.verify("--strict").status == 0
    forgery.reword(
        item,
        {"removed": "", "details": f"<details>{item}</details>"}.get(
            way, item.replace("<li>", '<li class="x">')
        ),
    )
    if way == "style sheet":
        forgery.reword("</style>", ".x { display: none }</style>")
    forgery.edit(embedding.MANIFEST, embedding.wording(), "another")
    run = forgery.verify()
    assert run.status == 3 and "leaves out 1 instance" in run.out.partition("Caveats, as")[2]
