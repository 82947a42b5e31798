"""Taking logarithms of columns, and telling which columns call for it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dr_lessons.reporting.limits import TableError
from dr_lessons.reporting.options import ALL
from dr_lessons.reporting.preparing.cells import bad_cell, find
from dr_lessons.reporting.preparing.table import Column, Table, spaced
from dr_lessons.reporting.wording import quoted

_SKEWED = 1.5


def with_logs(table: Table, wanted: Sequence[str]) -> Table:
    """A copy with logs of the wanted columns. Where one has zeros, its smallest other value is added."""
    position = {column.name: j for j, column in enumerate(table.columns)}
    if ALL in wanted and ALL not in position:
        chosen = [j for j in table.numeric if _takes_logs(table.X[:, j])]
    else:
        chosen = [position[find(name, position, "in use to take logs of")] for name in wanted]
    table = replace(table, X=table.X.copy(order="F"), columns=list(table.columns))
    for j in set(chosen):
        cells, column = table.X[:, j], table.columns[j]
        if column.levels:
            raise TableError(f"Cannot take logs of {quoted(column.name)}: it is a category.")
        smallest = float(np.min(cells, where=cells > 0, initial=np.fmax.reduce(cells)))
        table.columns[j] = replace(column, log_shift=smallest if np.fmin.reduce(cells) == 0 else 0.0)
        take_logs(cells, table.columns[j], table.lines[table.places])
    return table


def take_logs(cells: np.ndarray, column: Column, lines: np.ndarray) -> None:
    """Replace the cells by their logs, if the column asks for that."""
    if column.log_shift is None:
        return
    if (low := cells + column.log_shift <= 0).any():
        raise bad_cell(lines[low.argmax()], column.name, cells[low.argmax()], "has no logarithm.")
    np.log(cells + column.log_shift, out=cells)


def logs_to_try(table: Table) -> list[str]:
    """What to pass as `log` if a quarter of the numeric columns or more are amounts with a long tail."""
    some = table.X[spaced(len(table.X), 2_000)]
    fitting = [j for j in table.numeric if _takes_logs(some[:, j]) and np.fmin.reduce(table.X[:, j]) >= 0]
    skewed = [j for j in fitting if _skewness(some[:, j]) > _SKEWED]
    if not skewed or len(skewed) < len(table.numeric) / 4:
        return []
    return [ALL] if len(skewed) > len(fitting) / 2 else [table.columns[j].name for j in skewed]


def _takes_logs(cells: np.ndarray) -> bool:
    """Whether the cells are never negative, and have more than two values."""
    low, high = np.fmin.reduce(cells), np.fmax.reduce(cells)
    return bool(low >= 0 and ((cells > low) & (cells < high)).any())


def _skewness(cells: np.ndarray) -> float:
    known = cells[~np.isnan(cells)]
    known = known / known.max()
    return float((((known - known.mean()) / known.std()) ** 3).mean())
