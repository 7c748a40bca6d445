import gzip
import io
import zipfile

import openpyxl
import pandas as pd
import pytest

from reportgen import limits
from tests.data.reading import read, refusal, workbook

CSV = "instance,A,B,C\np1,1,2,3\np2,4,5,6\np3,7,8,9\n"
FRAME = pd.read_csv(io.StringIO(CSV))


@pytest.mark.parametrize(
    ("limit", "most", "content", "message"),
    [
        ("ROWS", 2, CSV, "rows are over the limit of 2"),
        ("ROWS", 2, FRAME.to_parquet(), "3 rows are over the limit of 2"),
        ("ROWS", 2, "@relation r\n@data\n1\n", "rows are over the limit of 2"),
        ("COLUMNS", 3, CSV, "4 columns are over the limit of 3"),
        ("ALGORITHMS", 2, CSV, "3 algorithms, and the limit is 2"),
        ("CELLS", 8, CSV, "instances × algorithms is over the limit of 8"),
        ("LINE_BYTES", 20, CSV + "x" * 50, "results.csv:5: this line is over the limit"),
        ("FILE_BYTES", 20, CSV, "over the limit"),
        ("FILE_BYTES", 500, gzip.compress(CSV.encode() + b"\n" * 500), "unpacked, this is over"),
        ("WORKBOOK_BYTES", 9000, workbook(a=[["x" * 9000]]), "unpacked, this is over"),
        ("WORKBOOK_BYTES", 20, FRAME.to_json(orient="records"), "unpacked, this is over"),
    ],
    ids=range(11),
)
def test_limits(project, monkeypatch, limit, most, content, message):
    monkeypatch.setattr(limits, limit, most)
    assert message in refusal(read, project, content)


def test_a_far_cell_in_an_xlsx_file(project, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_CELLS", 10_000)
    book = openpyxl.Workbook()
    book.active["Z1000"] = 1
    book.save(stream := io.BytesIO())
    assert "span over 10,000 cells" in refusal(read, project, stream.getvalue())


def ods_with(row):
    FRAME.to_excel(stream := io.BytesIO(), engine="odf", index=False)
    with zipfile.ZipFile(stream) as old, zipfile.ZipFile(changed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</table:table>", row + b"</table:table>"))
    return changed.getvalue()


def test_repeated_cells_in_an_ods_file_count_unless_they_are_empty(project, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_CELLS", 10_000)
    row = (
        b'<table:table-row table:number-rows-repeated="1000">'
        b'<table:table-cell table:number-columns-repeated="100"%s/></table:table-row>'
    )
    assert read(project, ods_with(row % b"")).instances == ["p1", "p2", "p3"]
    filled = ods_with(row % b' office:value-type="float" office:value="1"')
    assert "span over 10,000 cells" in refusal(read, project, filled)
