"""Turning a sheet whose samples stand in columns, and noticing tables that are not rows of samples."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dr_lessons._core.words import listed
from dr_lessons.reporting.limits import TableError, check_size
from dr_lessons.reporting.preparing import roles
from dr_lessons.reporting.preparing.cells import columns_named, is_numeric, read_numbers
from dr_lessons.reporting.preparing.table import Table, spaced
from dr_lessons.reporting.reading import Sheet, is_text
from dr_lessons.reporting.wording import quoted

SAMPLE = "sample"


def transposed(sheet: Sheet) -> Sheet:
    """A row for each numeric column. The first other column names the new columns."""
    others = [name for name in sheet.columns if _is_no_sample(sheet, name)]
    samples = [name for name in sheet.columns if name not in set(others)]
    if not samples:
        raise TableError("The table has no column of numbers to turn into a row.")
    check_size(len(samples), len(sheet.lines))
    given = sheet.columns[others[0]].to_pylist() if others else [None] * len(sheet.lines)
    columns = {SAMPLE: pa.chunked_array([samples])}
    values = np.column_stack([read_numbers(sheet, name) for name in samples])
    for place, (name, cells) in enumerate(zip(given, values, strict=True)):
        name = f"row {place + 1}" if name is None else str(name)
        columns[f"{name} (row {place + 1})" if name in columns else name] = pa.chunked_array([cells])
    if others[1:]:
        sheet.notes.append(f"Before transposing, left out {listed([quoted(name) for name in others[1:]])}.")
    lines = np.arange(len(samples)) + 1
    return Sheet(columns, lines, sheet.notes, index={SAMPLE}, separator=sheet.separator, name=sheet.name)


def drop_before_turning(sheet: Sheet, names: Sequence[str]) -> tuple[str, ...]:
    """Remove those of `names` that are columns as the file stands, and give the rest."""
    found = {name: columns_named(name, sheet.columns) for name in names}
    for column in {columns[0] for columns in found.values() if len(columns) == 1}:
        del sheet.columns[column]
    return tuple(name for name, columns in found.items() if len(columns) != 1)


def layout_question(table: Table) -> str | None:
    """A question for the reader, if the rows may not be samples."""
    X, (n, p) = table.X, table.X.shape
    if len(table.numeric) < p:
        return None
    if n == p and not X.diagonal().any() and np.array_equal(X, X.T, equal_nan=True):
        return "Is this a table of distances? Then multidimensional scaling suits it better than PCA."
    names = (name for name, cells in table.keys.items() if is_text(cells))
    has_names = any(table.skipped.get(name) in (roles.NAMES, roles.ROW_ID) for name in names)
    if has_names and table.dependence.kind == "independent" and n >= max(100, 2 * p) and p >= 4 and _alike(X):
        return (
            "Do the samples stand in columns, as in a table of genes? The columns look like copies of one "
            "measurement. If so, this answer is about the wrong thing: use --transpose."
        )
    return None


def _alike(X: np.ndarray) -> bool:
    """Whether a cell's rank among all cells is mostly its row's doing, and hardly its column's."""
    some = X[np.ix_(spaced(len(X), 1_000), spaced(X.shape[1], 50))]
    some = some[~np.isnan(some).any(axis=1)]
    if len(some) < 20:
        return False
    ranks = np.searchsorted(np.sort(some, axis=None), some)
    return bool(ranks.mean(axis=1).var() > 0.6 * ranks.var() and ranks.mean(axis=0).var() < 0.1 * ranks.var())


def _is_no_sample(sheet: Sheet, name: str) -> bool:
    if name in sheet.index or name in sheet.dates or roles.is_named_id(name):
        return True
    return not is_numeric(sheet.columns[name]) and name not in sheet.faults
