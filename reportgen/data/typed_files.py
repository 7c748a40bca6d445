"""Formats whose cells have types: workbooks, Parquet, JSON and DataFrames."""

import io
import json
import re
import zipfile
from typing import Any

import numpy as np
import pandas as pd

from reportgen import limits
from reportgen.data.files import too_large
from reportgen.data.header import Expected, find_layout, is_remark
from reportgen.data.numbers import is_number
from reportgen.data.table import Floats, Labels, Origin, Row, Table, check_shape, from_rows
from reportgen.errors import listing, suggestion
from reportgen.names import clean, fold
from reportgen.spec.sources import FileOptions

_CELL_ADDRESS = re.compile(rb'\sr="([A-Z]+)(\d+)"')
_MOST_SHEET_CELLS = 50_000_000


def _text(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value)


def _check_workbook(origin: Origin, raw: bytes) -> None:
    if not zipfile.is_zipfile(io.BytesIO(raw)):
        return
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise too_large(origin, limits.WORKBOOK_BYTES)
        # The reader allocates the whole rectangle, so one stray far cell would exhaust memory.
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            cells = _CELL_ADDRESS.findall(archive.read(name)) or [(b"A", b"1")]
            letters = max({column for column, _ in cells}, key=lambda text: (len(text), text))
            columns = sum((c - 64) * 26**power for power, c in enumerate(reversed(letters)))
            if columns * max(int(row) for _, row in cells) > _MOST_SHEET_CELLS:
                raise origin.fault(
                    None,
                    f"a sheet spans over {_MOST_SHEET_CELLS:,} cells, the limit. "
                    "Delete stray cells far from the table, or save it as CSV.",
                )


def _sheets(origin: Origin, raw: bytes) -> dict[str, list[Row]]:
    from python_calamine import CalamineWorkbook

    try:
        _check_workbook(origin, raw)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        grids = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except BaseException as error:  # a panic in the reader is no Exception
        if type(error).__name__ in ("ReportgenError", "KeyboardInterrupt", "MemoryError"):
            raise
        message = f"this workbook cannot be read ({error}). Save it again, without a password."
        raise origin.fault(None, message) from None
    return {
        clean(name): [(line, list(map(_text, row))) for line, row in enumerate(grid, 1)]
        for name, grid in grids.items()
    }


def read_workbook(origin: Origin, raw: bytes, options: FileOptions, expected: Expected) -> Table:
    sheets = _sheets(origin, raw)
    names = list(sheets)
    if options.sheet:
        chosen = [name for name in names if fold(name) == fold(options.sheet)]
        if not chosen:
            remedy = suggestion(options.sheet, names)
            raise origin.fault(None, f"there is no sheet {options.sheet!r}. {remedy}")
    else:
        chosen = [
            name
            for name, rows in sheets.items()
            if sum(any(map(is_number, cells)) for _, cells in rows[:1000]) > 1
        ]
        if len(chosen) > 1:
            raise origin.fault(
                None,
                f"the sheets {listing(chosen)} all hold tables. "
                f"Add `sheet: {chosen[0]}` beside this file's `path` to choose one.",
            )
        chosen = chosen or names
        if len(names) > 1:
            origin.guess(f"Read the sheet {chosen[0]!r}.")
    rows = sheets[chosen[0]] if chosen else []
    layout = find_layout(origin, rows, expected, options.header_row)
    body = [row for row in rows[layout.first_row :] if not is_remark(row[1])]
    details = {"header_line": layout.header_line, "units": layout.units}
    return from_rows(origin, layout.headers, body, point_is_decimal=True, **details)


def read_frame(origin: Origin, frame: pd.DataFrame) -> Table:
    """A line number is the row's position, from 1."""
    if frame.columns.nlevels > 1:
        raise origin.fault(None, "the columns have several levels. Flatten or stack them.")
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        names = [name or "" for name in frame.index.names]
        repeated = all(name in frame.columns for name in names)
        frame = frame.reset_index(drop=repeated, names=names, allow_duplicates=True)
    check_shape(origin, *frame.shape)

    def labels(cells: pd.Series) -> Labels:
        try:
            codes, values = pd.factorize(cells, use_na_sentinel=False)
        except TypeError:  # lists and the like, which no role can use
            codes, values = pd.factorize(cells.map(str))
        return Labels(codes.astype(np.int32), list(values.to_numpy())).renamed(
            lambda value: clean(_text(value))
        )

    def column(cells: pd.Series) -> Labels | Floats:
        if cells.dtype.kind in "iuf":
            return Floats(cells.to_numpy(dtype=float, na_value=np.nan), lambda: labels(cells))
        return labels(cells)

    columns = [column(frame.iloc[:, index]) for index in range(frame.shape[1])]
    headers = [clean(str(header)) for header in frame.columns]
    return Table(origin, headers, columns, np.arange(1, len(frame) + 1), None, None, True)


def read_parquet(origin: Origin, raw: bytes) -> Table:
    try:
        import pyarrow.parquet
    except ImportError:
        message = "reading Parquet needs pyarrow. Run `pip install pyarrow`, or save it as CSV."
        raise origin.fault(None, message) from None
    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(raw))
        shape = file.metadata
        check_shape(origin, shape.num_rows, shape.num_columns)
        size = sum(shape.row_group(i).total_byte_size for i in range(shape.num_row_groups))
        if size > limits.FILE_BYTES:
            raise too_large(origin, limits.FILE_BYTES)
        frame = file.read().to_pandas()
    except (pyarrow.ArrowException, OSError, ValueError, KeyError) as error:
        message = f"this Parquet file cannot be read ({error}). Write it again."
        raise origin.fault(None, message) from None
    return read_frame(origin, frame)


def _flatten(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= _flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = _text(value)
    return flat


def _json_values(origin: Origin, text: str) -> list[tuple[int, Any]]:
    """The entries of one array, or a sequence of values, each with its line."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            raise origin.fault(line, "this record gives a key twice. Keep one.")
        return record

    # Numbers stay as written, since they may be names.
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=unique
    )
    text = text.rstrip()
    is_array = text.lstrip().startswith("[")
    if is_array and not text.endswith("]"):
        raise origin.fault(text.count("\n") + 1, "the list does not end. Is the file cut off?")
    position, end = (text.index("[") + 1, len(text) - 1) if is_array else (0, len(text))
    gap = re.compile(r"[\s,]*")
    values, line, counted = [], 1, 0
    try:
        while (space := gap.match(text, position)) and (position := space.end()) < end:
            line, counted = line + text.count("\n", counted, position), position
            value, position = decoder.raw_decode(text, position)
            values.append((line, value))
    except json.JSONDecodeError as error:
        message = f"not valid JSON ({error.msg}). Is the file cut off? Correct this line."
        raise origin.fault(error.lineno, message) from None
    return values


def read_json(origin: Origin, content: bytes) -> Table:
    if len(content) > limits.WORKBOOK_BYTES:
        raise too_large(origin, limits.WORKBOOK_BYTES)
    try:
        values = _json_values(origin, re.sub(r"(?m)^```\w*$", "", content.decode()))
        if len(values) == 1 and isinstance(wrapper := values[0][1], dict):
            lists = [key for key, v in wrapper.items() if isinstance(v, list) and v]
            lists = [key for key in lists if isinstance(wrapper[key][0], dict)]
            if len(lists) == 1:
                origin.guess(f"Read the records under {lists[0]!r}; lines count records.")
                values = list(enumerate(wrapper[lists[0]], 1))
        for line, value in values:
            if not isinstance(value, dict):
                raise origin.fault(line, 'expected a record, such as {"instance": "a", "cost": 1}.')
        records = [(line, _flatten(value)) for line, value in values]
    except RecursionError:
        raise origin.fault(None, "the JSON is nested too deeply. Write flat records.") from None
    headers = list({key: None for _, record in records for key in record})
    check_shape(origin, len(records), len(headers))
    rows = [(line, [record.get(key, "") for key in headers]) for line, record in records]
    return from_rows(origin, headers, rows, header_line=None, point_is_decimal=True)
