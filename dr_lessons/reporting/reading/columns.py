"""Turning a sheet into a matrix of measurements, with a reason for every column that is left out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dr_lessons.reporting import limits
from dr_lessons.reporting.limits import TableError
from dr_lessons.reporting.reading import roles
from dr_lessons.reporting.reading.cells import each_column, is_text
from dr_lessons.reporting.reading.measurements import NumberReader
from dr_lessons.reporting.reading.numbers import MISSING, without_missing
from dr_lessons.reporting.reading.sheet import Sheet, separator_advice
from dr_lessons.reporting.wording import count, listed, quoted

MAX_NUMBERED_CLASSES = 12
_DROPPED = "dropped on request"


@dataclass(frozen=True)
class Label:
    """What to predict: a number for each row, or a position in `classes`. NaN where it is missing."""

    name: str
    values: np.ndarray
    classes: list[str] | None


@dataclass
class Table:
    """A sheet's measurements.

    Attributes:
        X: A row for each row and a column for each of `names`, with NaN in the missing cells.
        skipped: Why each other column is left out.
        hints: Doubts about columns that stay in.
        keys: The columns that tell the rows apart, and the label, as they were given.
    """

    X: np.ndarray
    names: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    hints: dict[str, str] = field(default_factory=dict)
    missing: dict[str, int] = field(default_factory=dict)
    keys: dict[str, pa.ChunkedArray] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    label: Label | None = None


def make_table(
    sheet: Sheet,
    *,
    label: str | None = None,
    label_as: str | None = None,
    drop: Sequence[str] = (),
    encode: Sequence[str] = (),
    decimal: str | None = None,
) -> Table:
    """Choose and convert the columns. The sheet is emptied, to free its memory."""
    rows = len(sheet.lines)
    if rows < limits.MIN_ROWS:
        raise TableError(f"The table has {count(rows, 'row')}; a report needs at least {limits.MIN_ROWS}.")
    label = None if label is None else sheet.find(label, "to use as the label")
    dropped = {sheet.find(name, "to drop") for name in drop}
    encoded = {sheet.find(name, "to encode") for name in encode}
    for name in sorted((dropped & encoded) | ((dropped | encoded) & {label})):
        raise TableError(f"Column {quoted(name)} can be only one of the label, dropped and encoded.")

    as_text = dropped | encoded | sheet.index | ({label} if label and label_as == "classes" else set())
    reader = NumberReader(sheet, as_text, decimal)
    levels = {name: _levels(sheet, name, "encode") for name in encoded}
    widths = {name: len(names) for name, (names, _) in levels.items()}
    limits.check_size(rows, sum(widths.get(name, 1) for name in sheet.columns))

    pa.default_memory_pool().release_unused()
    # Each candidate is read into its own column of X, and moves left if an earlier one is left out.
    candidates = reader.unread.keys() - as_text - {label}
    starts = [0, *accumulate(widths.get(name, int(name in candidates)) for name in sheet.columns)]
    place = dict(zip(sheet.columns, starts, strict=False))
    table = Table(np.empty((rows, starts[-1]), order="F"), notes=sheet.notes)
    unnamed_first = sheet.unnamed if sheet.unnamed == set(list(sheet.columns)[:1]) else set()

    def examine(name: str) -> tuple[str | None, str | None]:
        """The reason to leave the column out, or else a doubt about it."""
        if name in candidates:
            values = reader.read(name, table.X[:, place[name]])
            return roles.numeric_role(name, values, unnamed_first=name in unnamed_first)
        if name in encoded:
            return None, None
        if name == label:
            return "the label", None
        if name in dropped or name in sheet.index:
            return _DROPPED if name in dropped else roles.ROW_ID, None
        cells = sheet.columns[name]
        return roles.text_role(name, cells) if is_text(cells) else roles.DATES, None

    for name, (reason, doubt) in zip(sheet.columns, each_column(examine, sheet.columns, rows), strict=True):
        if name in encoded:
            _add_indicators(table, name, *levels[name])
        elif not reason:
            _add_measurement(table, name, table.X[:, place[name]], doubt)
        else:
            table.skipped[name] = reason
            if name == label or _is_key(sheet.columns[name], reason):
                table.keys[name] = _whole_as_integers(sheet.columns[name])
    if label is not None:
        numbers = reader.read(label, np.empty(rows)) if label in reader.unread else None
        table.label = _label(sheet, label, numbers, label_as)
    reader.unread.clear()
    sheet.columns.clear()
    pa.default_memory_pool().release_unused()

    table.X = table.X[:, : len(table.names)]
    if len(table.names) < limits.MIN_COLUMNS:
        left_out = listed([f"{quoted(name)} ({why})" for name, why in table.skipped.items()], 5)
        raise TableError(
            f"The table has {count(len(table.names), 'usable column')}; a report needs at least "
            f"{limits.MIN_COLUMNS}.{f' Left out: {left_out}.' if left_out else ''}"
            + (f" {separator_advice(sheet.separator)}" if sheet.separator else "")
        )
    return table


def _add_measurement(table: Table, name: str, values: np.ndarray, doubt: str | None) -> None:
    _append(table, name, values)
    if missing := int(np.count_nonzero(np.isnan(values))):
        table.missing[name] = missing
    if doubt:
        table.hints[name] = doubt


def _add_indicators(table: Table, name: str, levels: list[str], codes: np.ndarray) -> None:
    if len(levels) < 2:
        table.skipped[name] = "constant" if levels else "empty"
        return
    missing = np.isnan(codes)
    for code, level in enumerate(levels):
        _append(table, f"{name}={level}", np.where(missing, np.nan, codes == code))
    if missing.any():
        table.missing[name] = int(missing.sum())


def _append(table: Table, name: str, values: np.ndarray) -> None:
    table.X[:, len(table.names)] = values
    table.names.append(name)


def _levels(sheet: Sheet, name: str, verb: str) -> tuple[list[str], np.ndarray]:
    """A column's distinct values in order, and each row's position among them."""
    cells = sheet.columns[name]
    if is_text(cells):  # "None" is a usual category.
        cells = without_missing(cells, MISSING - {"none", "nil", "-"})
    codes, values = pd.factorize(cells.to_pandas(), sort=True)
    if len(values) > limits.MAX_LEVELS:
        found = f"it has {len(values):,} values, and the limit is {limits.MAX_LEVELS}"
        raise TableError(f"Cannot {verb} {quoted(name)}: {found}.")
    names = [value if isinstance(value, str) else str(value).removesuffix(".0") for value in values]
    return names, np.where(codes < 0, np.nan, codes)


def _label(sheet: Sheet, name: str, numbers: np.ndarray | None, label_as: str | None) -> Label:
    if numbers is None and label_as == "number":
        raise TableError(f"The label {quoted(name)} does not hold numbers.")
    if numbers is not None and label_as != "classes":
        values = np.unique(numbers[~np.isnan(numbers)])
        if label_as == "number" or len(values) > MAX_NUMBERED_CLASSES or (values % 1).any():
            return Label(name, numbers, None)
        if len(values) > 2:
            sheet.notes.append(
                f"The label's {len(values)} whole numbers were read as classes. "
                "If they are amounts, use --label-as number."
            )
        codes = np.where(np.isnan(numbers), np.nan, np.searchsorted(values, numbers))
        return Label(name, codes, [f"{value:.0f}" for value in values])
    classes, codes = _levels(sheet, name, "predict")
    return Label(name, codes, classes)


def _whole_as_integers(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """An id that arrived as a float, as every number in a workbook does, must not be written as 1.2e+11."""
    if pa.types.is_floating(cells.type):
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.int64())
    return cells


def _is_key(cells: pa.ChunkedArray, reason: str | None) -> bool:
    """Whether a column that is left out should stand beside the scores."""
    if reason == _DROPPED:
        return pc.count_distinct(cells).as_py() == len(cells)
    return reason in (roles.ROW_ID, roles.NAMES, roles.DATES)
