"""Opening a file or a DataFrame as a sheet."""

import csv
import os
from collections.abc import Sequence
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet
from python_calamine import CalamineError, CalamineWorkbook

from dr_lessons.reporting import limits
from dr_lessons.reporting.limits import TableError, check_size
from dr_lessons.reporting.reading.cells import is_text
from dr_lessons.reporting.reading.header import find_header
from dr_lessons.reporting.reading.numbers import is_missing
from dr_lessons.reporting.reading.sheet import Sheet, make_sheet
from dr_lessons.reporting.wording import listed, quoted

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame | np.ndarray

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_PARQUET = (".parquet", ".pq")


def open_sheet(source: Source, sheet: str | None = None, separator: str | None = None) -> Sheet:
    """Read a path, a DataFrame or a matrix. `sheet` is for a workbook, and `separator` for a text file."""
    suffix = Path(source).suffix.lower() if isinstance(source, str | os.PathLike) else None
    if sheet is not None and suffix not in _WORKBOOKS:
        raise TableError("Only a workbook has sheets to choose from.")
    if separator is not None and suffix in (None, *_WORKBOOKS, *_PARQUET):
        raise TableError("Only a text file has a separator.")
    if separator not in (None, *limits.SEPARATORS):
        raise TableError(f"separator must be one of {', '.join(limits.SEPARATORS)}; got {separator!r}.")
    if isinstance(source, str | os.PathLike):
        return _read_file(Path(source), sheet, separator)
    if isinstance(source, pd.DataFrame) or (isinstance(source, np.ndarray) and source.ndim == 2):
        return _read_frame(pd.DataFrame(source))
    raise TableError(f"The table must be a path, a DataFrame or a 2-D array, not {type(source).__name__}.")


def _read_file(path: Path, sheet: str | None, separator: str | None) -> Sheet:
    suffix = path.suffix.lower()
    try:
        size, most = (
            path.stat().st_size,
            limits.MAX_WORKBOOK_BYTES if suffix in _WORKBOOKS else limits.MAX_BYTES,
        )
        if not path.is_file():
            raise TableError(f"{path} is not a regular file.")
        if size == 0:
            raise TableError("The file is empty.")
        if size > most:
            raise TableError(
                f"{path} has {size / 1e6:,.0f} MB; the limit for its format is {most / 1e6:,.0f} MB."
            )
        if suffix in _WORKBOOKS:
            return _read_workbook(path, sheet)
        if suffix in _PARQUET:
            return _read_parquet(path)
        from dr_lessons.reporting.reading.delimited import read_delimited  # CleverCSV is slow to load.

        return read_delimited(path, separator)
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror or error}.") from error
    except UnicodeError as error:
        raise TableError(f"Cannot read {path}: it is not UTF-8, UTF-16 or Windows-1252 text.") from error
    except (CalamineError, pa.ArrowException, csv.Error) as error:
        raise TableError(f"Cannot read {path} as a {suffix or 'text'} file: {error}") from error


def _read_workbook(path: Path, wanted: str | None) -> Sheet:
    with CalamineWorkbook.from_path(path) as book:
        names = [name for name in book.sheet_names if wanted is None or name.lower() == wanted.lower()]
        if not names:
            choices = listed([quoted(name) for name in book.sheet_names])
            raise TableError(f"There is no sheet {quoted(wanted or '')}. The workbook has {choices}.")
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        chosen = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    check_size(chosen.height, chosen.width)
    rows = chosen.to_python(skip_empty_area=False)
    left = chosen.start[1] if chosen.start else 0
    header = find_header([[_text(cell).strip() for cell in row[left:]] for row in rows[:200]])
    if len(names) > 1:
        header.notes.append(f"Read {quoted(chosen.name)}, the largest sheet. Choose another with --sheet.")
    body = rows[header.start :]
    columns = [_column([row[j] for row in body]) for j in range(left, len(rows[0]))]
    lines = np.arange(header.start, len(rows)) + 1
    return make_sheet(header.names or [""] * len(columns), columns, lines, header.notes)


def _read_parquet(path: Path) -> Sheet:
    with parquet.ParquetFile(path, pre_buffer=False) as file:
        check_size(file.metadata.num_rows, len(file.schema_arrow))
        return _read_frame(file.read().to_pandas(types_mapper=pd.ArrowDtype))


def _read_frame(frame: pd.DataFrame) -> Sheet:
    check_size(*frame.shape)
    index = frame.index
    counts_rows = index.name is None and index.equals(pd.RangeIndex(len(frame)))
    levels = [] if counts_rows else [index.get_level_values(i) for i in range(index.nlevels)]
    names = ["index" if level.name is None else str(level.name) for level in levels]
    names += [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    columns = [_from_pandas(cells) for cells in [*levels, *(cells for _, cells in frame.items())]]
    sheet = make_sheet(names, columns, np.arange(len(frame)) + 1, [])
    sheet.index = set(list(sheet.columns)[: len(levels)])
    return sheet


def _from_pandas(cells: pd.Series | pd.Index) -> pa.ChunkedArray:
    if isinstance(cells.dtype, pd.SparseDtype):
        cells = pd.Series(cells.to_numpy())
    if cells.dtype.kind in "cO" and not isinstance(cells.dtype, pd.StringDtype | pd.ArrowDtype):
        return _column(cells.astype(object).where(cells.notna(), "").tolist())
    converted = pa.array(cells, from_pandas=True)
    return _simplified(converted if isinstance(converted, pa.ChunkedArray) else pa.chunked_array([converted]))


def _simplified(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Give numbers, dates and strings one plain representation each, and anything else as its text."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _simplified(column.cast(kind.value_type))
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind) or pa.types.is_null(kind):
        return column.cast(pa.float64(), safe=False)
    if pa.types.is_integer(kind) or pa.types.is_temporal(kind) or is_text(column):
        return column
    return pa.chunked_array([[_text(cell) for cell in column.to_pylist()]], pa.string())


def _column(cells: Sequence[Any]) -> pa.ChunkedArray:
    """A column of numbers if every cell is one or is missing, and of text otherwise."""
    words = {cell if isinstance(cell, str) else _text(cell) for cell in cells if not _is_number(cell)}
    if all(is_missing(word.strip()) for word in words):
        return pa.chunked_array([[float(cell) if _is_number(cell) else None for cell in cells]], pa.float64())
    return pa.chunked_array([[_text(cell) for cell in cells]], pa.string())


def _is_number(cell: Any) -> bool:
    return type(cell) is float or (isinstance(cell, Real | Decimal) and not isinstance(cell, bool))


def _text(cell: Any) -> str:
    if not isinstance(cell, float):
        return "" if cell is None else str(cell)
    text = repr(float(cell)).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." else text  # 1.2340 cannot be taken for a thousand and more.
