"""A folder with a spec and its data, and the ways to build it."""

import json
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest

import reportgen
from reportgen.cli import main
from reportgen.document.templates import Templates
from reportgen.writers.pdf import missing_library
from reportgen.writers.visible_text import document_text

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
COST = "results: [results.csv]\nmeasures: {cost: {direction: minimize}}\n"


@dataclass
class Run:
    status: int
    out: str
    err: str


class Project:
    def __init__(self, folder, capsys):
        self.folder, self.capsys = folder, capsys
        self.spec, self.out = folder / "spec.yaml", folder / "out"

    def write(self, name, content):
        """Text is dedented; a dict of columns or a DataFrame becomes CSV."""
        if isinstance(content, dict | pd.DataFrame):
            content = pd.DataFrame(content).to_csv(index=False)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def build(self, spec=None, results=None, formats=()):
        if results is not None:
            self.write("results.csv", results)
        if spec is not None:
            self.write(self.spec.name, spec)
        return reportgen.build(self.spec, self.out, formats)

    def result(self, spec=None, results=None):
        """The first result of the last analysis."""
        return list(self.build(spec, results).analyses.values())[-1].results[0]

    def json(self, spec=None, results=None):
        self.build(spec, results, ["json"])
        return json.loads((self.out / "results.json").read_text(encoding="utf-8"))

    def error(self, spec=None, results=None):
        with pytest.raises(reportgen.ReportgenError) as raised:
            self.build(spec, results)
        return str(raised.value)

    def run(self, *arguments):
        self.capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Run(status, *self.capsys.readouterr())


def passages(report, for_screen=False):
    """All the text of a report, without drawing its figures."""
    return document_text(report._outputs.document, Templates(None), for_screen, [])


def prose(report):
    return "\n".join(passages(report))


needs_pango = pytest.mark.skipif(bool(missing_library()), reason="Pango is not installed")
