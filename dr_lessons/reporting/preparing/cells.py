"""Finding a sheet's columns by name, and taking their cells as numbers or as categories."""

import difflib
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dr_lessons._core.words import listed
from dr_lessons.reporting.limits import MAX_LEVELS, TableError
from dr_lessons.reporting.reading import Sheet, is_text
from dr_lessons.reporting.wording import quoted

LARGEST_CELL = 1e100


def columns_named(wanted: str, names: Collection[str]) -> list[str]:
    """The column called `wanted`, or else those that differ in letter case, spaces and underscores alone."""
    return [wanted] if wanted in names else [name for name in names if _key(name) == _key(wanted)]


def find(wanted: str, names: Collection[str], purpose: str) -> str:
    """The one column that `wanted` means."""
    if len(found := columns_named(wanted, names)) == 1:
        return found[0]
    close = found or difflib.get_close_matches(wanted, names)
    advice = f"Did you mean {' or '.join(map(quoted, close))}?"
    choices = f"The columns are {listed([quoted(name) for name in names], 15)}."
    raise TableError(f"There is no column {quoted(wanted)} {purpose}. {advice if close else choices}")


def is_numeric(cells: pa.ChunkedArray) -> bool:
    """Whether the column holds numbers, or true and false."""
    return not (is_text(cells) or pa.types.is_temporal(cells.type))


def read_numbers(sheet: Sheet, name: str, out: np.ndarray | None = None) -> np.ndarray:
    """The column's numbers, with NaN where one is missing."""
    cells = sheet.columns[name]
    if not is_numeric(cells) and cells.null_count < len(cells):
        raise TableError(sheet.faults.get(name) or _not_numbers(sheet, name))
    parts = [chunk.to_numpy(zero_copy_only=False) for chunk in cells.cast(pa.float64(), safe=False).chunks]
    values = np.concatenate(parts, out=out)
    values += 0.0  # This turns -0 into 0.
    if np.fmax.reduce(values) > LARGEST_CELL or np.fmin.reduce(values) < -LARGEST_CELL:
        huge = int(np.argmax(np.abs(values) > LARGEST_CELL))
        raise bad_cell(sheet.lines[huge], name, values[huge], f"is beyond the limit of {LARGEST_CELL:.0e}.")
    return values


def read_levels(cells: pa.ChunkedArray, missing: Collection[str] = ()) -> tuple[list[str], np.ndarray]:
    """A column's distinct values in order, and each row's position among them, or NaN."""
    codes, values = pd.factorize(cells.to_pandas(), sort=True)
    names = np.array([value if isinstance(value, str) else str(value).removesuffix(".0") for value in values])
    real = np.array([name not in missing for name in names], dtype=bool)
    positions = np.append(np.where(real, real.cumsum() - 1, np.nan), np.nan)  # A missing cell's code is -1.
    return names[real].tolist(), positions[codes]


def check_levels(levels: list[str], name: str, verb: str) -> None:
    """Refuse a category with too many values."""
    if len(levels) > MAX_LEVELS:
        found = f"it has {len(levels):,} values, and the limit is {MAX_LEVELS}"
        raise TableError(f"Cannot {verb} {quoted(name)}: {found}.")


def as_key(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """An id that arrived as a float, as every number in a workbook does, must not be written as 1.2e+11."""
    if pa.types.is_floating(cells.type):
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.int64())
    return cells


def bad_cell(line: int, name: str, cell: float | str, problem: str) -> TableError:
    """An error that points at one cell."""
    return TableError(f"Row {line}, column {quoted(name)}: {quoted(str(cell).removesuffix('.0'))} {problem}")


def _not_numbers(sheet: Sheet, name: str) -> str:
    place = pc.index(sheet.columns[name].is_valid(), True).as_py()
    return str(bad_cell(sheet.lines[place], name, str(sheet.columns[name][place]), "is not a number."))


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name).casefold())
