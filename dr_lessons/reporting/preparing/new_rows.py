"""Reading a new sheet by the columns of an earlier table."""

from collections.abc import Sequence

import numpy as np

from dr_lessons._core.words import counted, listed
from dr_lessons.reporting.limits import TableError, check_size
from dr_lessons.reporting.preparing.cells import as_key, columns_named, read_levels, read_numbers
from dr_lessons.reporting.preparing.choosing import without_summaries
from dr_lessons.reporting.preparing.codes import blank_new_codes
from dr_lessons.reporting.preparing.logs import take_logs
from dr_lessons.reporting.preparing.preparation import widths
from dr_lessons.reporting.preparing.table import EMPTY_LEVEL, Column, Table
from dr_lessons.reporting.reading import Sheet
from dr_lessons.reporting.wording import quoted


def match_table(sheet: Sheet, columns: list[Column], keys: Sequence[str], missing: Sequence[str]) -> Table:
    """The sheet's cells under `columns`, whatever its own order, with those of `keys` that it has."""
    found = [columns_named(column.name, sheet.columns) for column in columns]
    if absent := [quoted(columns[j].name) for j, names in enumerate(found) if len(names) != 1]:
        raise TableError(f"The table lacks {counted(len(absent), 'column')} of the fit: {listed(absent)}.")
    if not (rows := len(sheet.lines)):
        raise TableError("The table has no rows.")
    check_size(rows, sum(widths(columns)))
    table = Table(np.empty((rows, len(columns)), order="F"), columns, np.arange(rows), sheet.lines)
    table.notes += sheet.notes
    table.keys = {
        name: as_key(sheet.columns[name]) for key in keys for name in columns_named(key, sheet.columns)
    }
    for cells, column, (name,) in zip(table.X.T, columns, found, strict=True):
        if column.levels:
            cells[:] = _positions(sheet, name, column.levels, missing, table.notes)
        else:
            read_numbers(sheet, name, cells)
    table = without_summaries(table)
    table.notes += blank_new_codes(table.X, columns, missing)
    lines = table.lines[table.places]
    for cells, column in zip(table.X.T, columns, strict=True):
        take_logs(cells, column, lines)
    if gaps := np.count_nonzero(np.isnan(table.X)):
        table.notes.append(f"Filled {counted(int(gaps), 'missing cell')} from the rest of each row.")
    return table


def _positions(
    sheet: Sheet, name: str, levels: list[str], missing: Sequence[str], notes: list[str]
) -> np.ndarray:
    values, codes = read_levels(sheet.columns[name], missing)
    # Without the words that stood beside it, a level such as "01" is read as a number, and respelled.
    position = {_respelled(level): i for i, level in enumerate(levels)}
    position |= {level: i for i, level in enumerate(levels)}
    if new := [quoted(value) for value in values if value not in position]:
        notes.append(f"The fit has not seen {listed(new, 4)} in {quoted(name)}; such cells count as missing.")
    positions = np.array([position.get(value, np.nan) for value in [*values, EMPTY_LEVEL]], dtype=float)
    return positions[np.nan_to_num(codes, nan=-1).astype(int)]


def _respelled(level: str) -> str:
    try:
        return str(float(level)).removesuffix(".0")
    except ValueError:
        return level.capitalize() if level.lower() in ("true", "false") else level
