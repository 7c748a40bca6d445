"""The LaTeX folder, compiled alone and by the manual's recipes."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pypdf
import pytest

import reportgen
from benchmarks import workloads
from tests.support import COST, ROOT

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX Live is not installed")
MANUAL = (ROOT / "docs" / "papers-and-reviewers.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r'^```latex title="(\w+)\.tex"\n(.*?)^```$', MANUAL, re.M | re.S))
FAULTS = re.compile(
    r"Overfull \\hbox.*\n.*|(?:Reference|Citation) .*undefined|"
    r"Float too large.*|Missing character.*|.*multiply defined"
)


def compiled(folder, name, bibtex):
    """Return the text of each page."""
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", name]
    draft = [latex[0], "-draftmode", *latex[1:]]
    for command in [draft, *([["bibtex", name], draft] if bibtex else []), latex]:
        run = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        assert run.returncode == 0, run.stdout.decode(errors="replace")[-1500:]
    assert FAULTS.findall((folder / f"{name}.log").read_text(errors="replace")) == []
    return [page.extract_text() for page in pypdf.PdfReader(folder / f"{name}.pdf").pages]


def by_recipe(name, latex, folder):
    style = re.search(r"\\documentclass.*\{(\w+)\}", RECIPES[name])[1] + ".cls"
    if subprocess.run(["kpsewhich", style], capture_output=True, check=False).returncode:
        pytest.skip(f"{style} is not installed")
    shutil.copytree(latex, folder / "results" / "latex")
    (folder / "paper.tex").write_text(RECIPES[name])
    return compiled(folder, "paper", bibtex=True)


def test_the_report_compiles_alone_with_the_findings_of_the_html(awkward, tmp_path):
    shutil.copytree(awkward.folder / "latex", tmp_path / "latex")
    pages = compiled(tmp_path / "latex", "report", bibtex=False)
    text = re.sub(r"\(Section[^)]*\)|\D", "", "".join(pages[:2]))
    assert re.sub(r"\D", "", awkward.findings[0] + awkward.findings[1]) in text


@pytest.mark.parametrize("name", ["ieee", "acm", "lncs", "elsevier"])
def test_a_recipe_keeps_every_heading_and_reference(awkward, tmp_path, name):
    text = "".join(by_recipe(name, awkward.folder / "latex", tmp_path))
    squeezed = re.sub(r"\s", "", text).lower()
    assert re.search(r"a\.?findings", squeezed) and "reproducingthisdocument" in squeezed
    assert "sectionappendix" not in squeezed and "appendixappendix" not in squeezed
    assert re.search(r"\(section[a-e][.-]", squeezed)


def test_a_paper_quotes_a_number_by_its_key(project):
    claim = "hypotheses: [{id: better, algorithm: A, against: B, p0: 0.5}]\nlayout: brief\n"
    data = {"A": [1, 2, 3, 9], "B": [2, 4, 4, 7]}
    project.build(f"{COST}{claim}analyses: binomial_test", data, ["latex"])
    assert "on 75% of" in by_recipe("paper", project.out / "latex", project.folder)[0]


def test_a_brief_report_of_eight_algorithms_takes_two_pages_of_ieeetran(project):
    claim = "hypotheses: [{id: h, algorithm: a0, against: a1, p0: 0.5}]\nlayout: brief"
    spec = workloads.block_spec("binomial_test, comparison, friedman", claim)
    project.build(spec, workloads.blocks(140, 8), ["latex"])
    pages = by_recipe("ieee", project.out / "latex", project.folder)
    text = " ".join(pages)
    assert len(pages) <= 2
    assert "Algorithm" in text and "Hypothesis" in text and "SHA-256" not in text


def test_a_narrow_table_between_wide_ones_costs_no_page(tmp_path):
    reportgen.build(ROOT / "specs" / "paper.yaml", tmp_path / "out", ["latex"])
    assert len(by_recipe("ieee", tmp_path / "out" / "latex", tmp_path)) <= 2


def test_four_algorithms_with_best_mean_and_gap_are_one_table_in_ieeetran(project):
    keys = [[f"X-n{n}01-k43" for n in range(1, 7)], list("ABCD"), [1, 2]]
    runs = pd.MultiIndex.from_product(keys, names=["instance", "algorithm", "run"]).to_frame()
    runs["optimum"] = 123_400
    runs["cost"] = 123_456 + np.arange(len(runs))
    table = "{kind: results_table, statistics: [best, mean, gap]}"
    project.build(f"{COST}layout: brief\nanalyses: [comparison, {table}]", runs, ["latex"])
    text = " ".join(by_recipe("ieee", project.out / "latex", project.folder))
    assert text.count("X-n101-k43") == 1 and "continued" not in text
    small = project.out / "latex" / "tables" / "small" / "results-table--instances.tex"
    assert "continued" in small.read_text()
