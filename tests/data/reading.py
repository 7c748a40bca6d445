"""Reading a project's files without analysing them."""

import io
import math

import openpyxl
import pytest

from reportgen import ReportgenError
from reportgen.engine.running import located
from reportgen.ingest.load import load
from reportgen.readers.files import Folder
from reportgen.spec_file import open_spec

MEASURE = "measures: {cost: {direction: minimize}}\n"
TIME = "measures: {time: {direction: minimize, limit: 60}}\n"


class Reading:
    def __init__(self, spec):
        source = open_spec(spec)
        with located(source.positions):
            loaded = load(source.spec, Folder(source.folder))
        self.data, self.provenance = loaded.data, loaded.provenance
        self.instances = self.data.instances.tolist()
        self.warnings = "\n".join(self.provenance.all_warnings())
        self.guesses = "\n".join(text for file in self.provenance.files for text in file.guesses)

    def table(self, measure=None):
        """By algorithm and instance, after runs are aggregated. None is missing."""
        values = self.data.scores(measure or next(iter(self.data.spec.measures))).values
        return {
            algorithm: {
                instance: None if math.isnan(value) else value
                for instance, value in zip(self.instances, column, strict=True)
            }
            for algorithm, column in zip(self.data.algorithms, values.T.tolist(), strict=True)
        }


def read(project, content, rest=MEASURE, options="", name="results.csv"):
    """Text is written as it is given. `options` go beside the file's path."""
    project.write(name, content.encode() if isinstance(content, str) else content)
    return read_spec(project, f"results: [{{path: {name}, {options}}}]\n{rest}")


def read_spec(project, spec):
    return Reading(project.write("spec.yaml", spec))


def refusal(function, project, *arguments, **keywords):
    with pytest.raises(ReportgenError) as raised:
        function(project, *arguments, **keywords)
    return str(raised.value).replace(str(project.folder), "").replace("\\", "/").lstrip("/")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()
