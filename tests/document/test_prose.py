import re

import pytest

from reportgen.document import markup
from reportgen.document.bibliography import works
from reportgen.document.printed_numbers import not_among
from reportgen.document.prose import Prose
from reportgen.document.templates import Templates
from reportgen.document.tree import Bullets, Cite, Equation, Math, Paragraph, Text
from reportgen.resources import TEMPLATES
from reportgen.writers import formulas
from tests.studies import AWKWARD_NAMES
from tests.support import COST, prose

DATA = {"A": [1, 2, 3, 4], "B": [2, 4, 4, 7]}
SPEC = f"{COST}analyses: [summary]\ntemplates: own\n"


@pytest.mark.parametrize(
    "name", [*AWKWARD_NAMES, "$$x$$", "[@holm-1979]", "\ue000t41\ue001", "- x"]
)
def test_an_interpolated_name_is_never_markup(name):
    assert markup.from_template(f"**{markup.placeholder(name)}**") == [
        Paragraph([Text(name, bold=True)])
    ]


def test_templates_have_mathematics_and_citations():
    assert markup.from_template("So $p$ [@a; @b]\n$$x^2$$") == [
        Paragraph([Text("So "), Math("p"), Text("\xa0"), Cite(("a", "b"))]),
        Equation("x^2"),
    ]


def test_an_authors_markdown_has_no_html_images_or_local_links():
    (paragraph, items) = markup.from_author(
        "*So* <img src=x> ![alt](file:///a) [b](file:///b) "
        "[c](https://example.org) $5 or $6\n\n3. one"
    )
    assert [span.link for span in paragraph.content if span.link] == ["https://example.org"]
    assert "<img src=x> ![alt](file:///a)" in "".join(span.text for span in paragraph.content)
    assert paragraph.content[0] == Text("So", italic=True)
    assert paragraph.content[-1] == Text(" $5 or $6")
    assert items == Bullets([[Paragraph([Text("one")])]], start=3)


def test_an_authors_paragraphs_stand_where_they_belong(project):
    spec = f"{COST}abstract: Short.\nintroduction: Why.\n"
    spec += "analyses: [{kind: summary, note: Mind this.}]"
    text = prose(project.build(spec, DATA))
    assert re.search(
        r"Short\.\n1 Findings.*2 Introduction\nWhy\..*Summary statistics\nMind this\.", text, re.S
    )


def test_every_work_is_cited_and_every_citation_is_a_work():
    sources = "".join(path.read_text(encoding="utf-8") for path in TEMPLATES.rglob("*.md.j2"))
    assert set(re.findall(r"@([a-z-]+\d{4})", sources)) == set(works())


def test_a_folder_overrides_single_macros_and_adds_css(project):
    project.write(
        "own/analyses/summary.md.j2", "{% macro finding(r) %}On {{ r.n }} of them.{% endmacro %}"
    )
    project.write("own/custom.css", "h1 { color: teal }")
    report = project.build(SPEC, DATA, ["html"])
    assert report.findings == ["On 4 of them."]
    assert "Each algorithm is described" in prose(report)
    assert "color: teal" in (project.out / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "body", ["{{ r.no_such }}", "{% if %}", "{{ r.__class__.__mro__ }}", "{{ 1 // 0 }}"]
)
def test_a_fault_in_a_users_template_is_theirs_with_its_line(project, body):
    project.write(
        "own/analyses/summary.md.j2", f"{{% macro finding(r) %}}\n{body}\n{{% endmacro %}}"
    )
    assert "summary.md.j2:2: this template fails" in project.error(SPEC, DATA)


def test_a_missing_template_folder_is_a_fault_at_its_line(project):
    assert "spec.yaml:4: there is no folder 'own'" in project.error(SPEC, DATA)


def test_the_stored_formulas_are_those_of_the_templates():
    stored = set(formulas.STORE.iterdir())
    assert stored == set(map(formulas.stored_path, formulas.bundled_formulas()))
    assert formulas.formula(r"\frac{k}{n} + 1")[1] > formulas.formula(r"\frac{k}{n}")[1] > 0


def test_an_authors_table_keeps_its_columns():
    (table,) = markup.from_author("| a | b |\n| - | - |\n| long | 2 |")
    assert table.text == "a     b\nlong  2"


@pytest.mark.parametrize(
    ("body", "printed"),
    [
        ("{{ r.share }} {{ r.interval[0] }} {{ r.p0 }}", "75% 25% 0.5"),
        ("{{ r.p_value }} {{ r.gamma.mean }} {{ r.paired_t.sd ~ '!' }}", "0.94 66.7% 0.9574!"),
    ],
)
def test_a_number_prints_as_its_field_declares(project, body, printed):
    macro = f"{{% macro finding(r) %}}{body}{{% endmacro %}}"
    project.write("own/analyses/binomial_test.md.j2", macro)
    spec = f"{COST}templates: own\nanalyses: [binomial_test]\n"
    spec += "hypotheses: [{id: h, algorithm: A, against: B, p0: 0.5, ties: failure}]"
    assert project.build(spec, {"A": [1, 2, 3, 4], "B": [2, 4, 5, 4]}).findings == [printed]


def test_a_quoted_number_is_recorded_in_the_form_in_which_it_was_printed(project):
    spec = f"{COST}analyses: [{{kind: comparison, scale: ratio}}]"
    report = project.build(spec, {"A": [8, 16, 24, 32], "B": [10, 20, 30, 40]})
    (finding,) = report._outputs.front.findings
    path = "/analyses/comparison/results/0/headline/estimate"
    assert "20.0% lower" in report.findings[0]
    assert f"complement in percent:{path}" in finding.paths
    results = {"analyses": {"comparison": {"results": [{"headline": {"estimate": 0.8}}]}}}
    assert not_among("20% 80% 0.8 1.25", results, finding.paths) == ["80", "0.8", "1.25"]
    assert not_among("20% 80% 0.8 1.25 7", results, [path]) == ["7"]


def test_a_surplus_argument_is_a_fault_unless_an_author_has_templates(tmp_path):
    with pytest.raises(TypeError):
        Prose(Templates(None), {}, {}).call("plan.md.j2", "plan", 1, 2, 3)
    (tmp_path / "plan.md.j2").write_text("{% macro plan(a) %}{{ a }}{% endmacro %}")
    assert Prose(Templates(tmp_path), {}, {}).words("plan.md.j2", "plan", 1, 2, 3) == "1"


def test_an_author_replaces_one_sentence_of_a_finding_or_calls_it(project):
    spec, own = f"{COST}analyses: [comparison]\ntemplates: own", "own/analyses/comparison.md.j2"
    project.write(own, "{% macro margin(r, pair, name) %}Of {{ pair.a_solved }}.{% endmacro %}")
    assert project.build(spec, DATA).findings[0].endswith("difference. Of 4.")
    project.write(own, "{% macro finding(r) %}{{ margin(r, r.pairs[0], 'B') }}{% endmacro %}")
    assert project.build().findings[0].startswith("B beats A on none of 4 instances")
