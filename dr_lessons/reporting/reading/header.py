"""Finding the row of column names among titles, comments and data."""

import re
from dataclasses import dataclass
from statistics import median

import numpy as np

from dr_lessons.reporting.limits import TableError
from dr_lessons.reporting.reading.numbers import is_missing, looks_numeric
from dr_lessons.reporting.wording import count

Grid = list[list[str]]


@dataclass(frozen=True)
class Header:
    """The names (none if the table has no header), the position of the first data row, and what to tell."""

    names: list[str]
    start: int
    notes: list[str]


def find_header(grid: Grid) -> Header:
    """Find the header in a table's first rows: the fullest row above the first row of numbers."""
    filled = [i for i, row in enumerate(grid) if any(row)]
    if not filled:
        raise TableError("The file is empty.")
    usual = median(sum(map(bool, grid[i])) for i in filled)
    full = [i for i in filled if sum(map(bool, grid[i])) > max(usual / 2, 1)] or filled
    numeric = _numeric_columns([grid[i] for i in full[len(full) // 2 :]])
    first_data = next((i for i in full if _numbers(grid[i], numeric)), len(grid))

    above = [i for i in full if i < first_data]
    if above:
        # The first name is left out of the count, because R and pandas leave it empty.
        at = max(above, key=lambda i: sum(map(bool, grid[i][1:]))) if numeric else above[0]
        notes = []
    elif _are_names(*(_numbers(grid[i], numeric) for i in [*full, full[0]][:2])):
        at, notes = first_data, [f"Row {first_data + 1} holds numbers in order, and was read as the names."]
    else:
        return Header([], filled[0], ["No header was found, so the columns are named by position."])
    if titles := filled.index(at):
        notes.append(f"Skipped {count(titles, 'row')} above the header, which is row {at + 1}.")
    return Header(grid[at], at + 1, notes)


def enough_rows(width: int) -> int:
    """How many rows to judge the columns by."""
    return max(7, 20_000 // width)


def _numeric_columns(rows: Grid) -> list[int]:
    votes = np.zeros(max(map(len, rows)))
    for row in rows[-enough_rows(len(votes)) :]:
        votes[: len(row)] += [0 if is_missing(cell) else 1 if looks_numeric(cell) else -1 for cell in row]
    return np.flatnonzero(votes > 0).tolist()


def _numbers(row: list[str], columns: list[int]) -> list[str]:
    """The row's cells in the numeric columns, or none unless all of them are numbers."""
    cells = [row[j] for j in columns if j < len(row) and not is_missing(row[j])]
    return cells if all(map(looks_numeric, cells)) else []


def _are_names(first: list[str], second: list[str]) -> bool:
    """Whether a first row of numbers names the columns, as years, positions and wavelengths do."""
    steps, next_steps = _steps(first), _steps(second)
    if not _in_order(steps):
        return False
    years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in first)
    counted = first[0] in ("0", "1") and bool((steps == 1).all())
    even = len(steps) >= 3 and bool(np.allclose(steps, steps[0]))
    return years or counted or even or (len(steps) >= 7 and not _in_order(next_steps))


def _steps(cells: list[str]) -> np.ndarray:
    plain = all(re.fullmatch(r"\d+([.,]\d+)?", cell) for cell in cells)
    return np.diff([float(cell.replace(",", ".")) for cell in cells if plain])


def _in_order(steps: np.ndarray) -> bool:
    return len(steps) > 0 and bool((steps > 0).all() or (steps < 0).all())
