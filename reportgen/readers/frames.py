"""DataFrames, and Parquet files by way of them."""

import io

import numpy as np
import pandas as pd

from reportgen import limits
from reportgen.data.labels import Labels
from reportgen.names import clean
from reportgen.readers.files import too_large
from reportgen.readers.table import Floats, InputTable, Origin, cell_text, check_shape


def read_frame(origin: Origin, frame: pd.DataFrame) -> InputTable:
    """A line number is the row's position, from 1."""
    if not isinstance(frame, pd.DataFrame):
        raise origin.fault(None, "this is not a pandas DataFrame. Convert it with `to_pandas()`.")
    if frame.columns.nlevels > 1:
        raise origin.fault(None, "the columns have several levels. Flatten or stack them.")
    check_shape(origin, *frame.shape)
    named = [(str(header), cells) for header, cells in frame.items()]
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        named[:0] = [
            (str(name or ""), pd.Series(frame.index.get_level_values(level)))
            for level, name in enumerate(frame.index.names)
            if not name or name not in frame.columns
        ]

    def labels(cells: pd.Series) -> Labels:
        try:
            codes, values = pd.factorize(cells, use_na_sentinel=False)
        except TypeError:  # lists and the like, which no role can use
            codes, values = pd.factorize(cells.map(str))
        return Labels(codes.astype(np.int32), list(values.to_numpy())).renamed(
            lambda value: clean(cell_text(value))
        )

    def column(cells: pd.Series) -> Labels | Floats:
        if cells.dtype.kind == "m":
            origin.guess("Read durations as seconds.")
            cells = cells.dt.total_seconds()
        elif cells.dtype.kind == "f" and cells.dtype.itemsize < 8:
            # Widened bit by bit, 0.1 would differ from another column's 0.1.
            narrow = cells.to_numpy(dtype=f"f{cells.dtype.itemsize}", na_value=np.nan)
            cells = pd.Series(narrow.astype(str).astype(float))
        if cells.dtype.kind in "iuf":
            return Floats(cells.to_numpy(dtype=float, na_value=np.nan), lambda: labels(cells))
        return labels(cells)

    columns = [column(cells) for _, cells in named]
    headers = [clean(header) for header, _ in named]
    units = ["s" if cells.dtype.kind == "m" else "" for _, cells in named]
    return InputTable(origin, headers, columns, np.arange(1, len(frame) + 1), None, units, True)


def read_parquet(origin: Origin, raw: bytes) -> InputTable:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(raw))
        shape = file.metadata
        check_shape(origin, shape.num_rows, shape.num_columns)
        size = sum(shape.row_group(i).total_byte_size for i in range(shape.num_row_groups))
        if size > limits.FILE_BYTES:
            raise too_large(origin, limits.FILE_BYTES)
        frame = file.read().to_pandas()
    except (pyarrow.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        message = f"this Parquet file cannot be read ({error}). Write it again."
        raise origin.fault(None, message) from None
    return read_frame(origin, frame)
