"""Columns of plainly written numbers, which the parser can convert as it goes.

This is the quick way. A column that does not fit stays text, and `numbers` reads it or finds its fault.
"""

import re
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from dr_lessons.reporting.reading.cells import may_hold
from dr_lessons.reporting.reading.header import Grid, enough_rows
from dr_lessons.reporting.reading.numbers import PATTERNS, is_missing, without_missing

_USUAL_NULLS = {"", "NA", "N/A", "NaN", "nan"}  # Each further one slows the parser.
_WHOLE = re.compile(r"-?(0|[1-9][0-9]{0,17})")
_PLAIN = {
    mark: re.compile(rf"-?((0|[1-9][0-9]*)([{mark}][0-9]*)?|[{mark}][0-9]+)([eE][-+]?[0-9]+)?")
    for mark in ".,"
}
_OTHER_READING = {".": re.compile(PATTERNS[","]), ",": re.compile(PATTERNS["."])}


@dataclass(frozen=True)
class Plan:
    """How to parse a file. A row that does not fit makes the parser stop with an error.

    Attributes:
        types: Each column's type.
        marks: The decimal marks that the first rows show.
        nulls: The spellings of a missing number.
        line_breaks: Whether to expect them inside cells, which slows the parser.
    """

    types: list[pa.DataType]
    marks: set[str] = field(default_factory=set)
    nulls: set[str] = field(default_factory=set)
    line_breaks: bool = False

    @property
    def mark(self) -> str:
        """The decimal mark of the columns that are floats."""
        return _float_mark(self.marks)

    def convert(self, j: int, text: pa.ChunkedArray) -> pa.ChunkedArray:
        """Give column `j` its type after it was parsed as text, if every cell fits."""
        if self.types[j] == pa.string() or may_hold(text, b"." if self.mark == "," else b","):
            return text
        cells = without_missing(text)
        try:
            return (pc.replace_substring(cells, ",", ".") if self.mark == "," else cells).cast(self.types[j])
        except pa.ArrowInvalid:
            return text


def plan_columns(rows: Grid, *, assume_points: bool) -> Plan:
    """Judge the columns by their first cells. Anything in doubt stays text.

    With `assume_points`, and no comma in any of the cells, 1.234 is not in doubt.
    """
    written = "".join(map("".join, rows))
    only_points = assume_points and "," not in written
    rows = rows[: enough_rows(len(rows[0]))]
    nulls = set(filter(is_missing, set().union(*rows)))
    columns = [[cell for cell in column if cell not in nulls] for column in zip(*rows, strict=True)]
    shown = [_mark_shown(cells, only_points) for cells in columns]
    marks = {mark for mark in shown if mark}
    types = [_plain_type(cells, mark, marks) for cells, mark in zip(columns, shown, strict=True)]
    return Plan(types, marks, _USUAL_NULLS | nulls, "\n" in written)


def _plain_type(cells: list[str], shown: str | None, marks: set[str]) -> pa.DataType:
    if shown == "":
        # Fractions may follow. A long number may be an id, with more digits than a float holds.
        is_open = len(marks) == 1 and max(map(len, cells)) < 10
        return pa.float64() if is_open else pa.int64()
    return pa.float64() if shown == _float_mark(marks) else pa.string()


def _float_mark(marks: set[str]) -> str:
    return "," if marks == {","} else "."


def _mark_shown(cells: list[str], only_points: bool) -> str | None:
    """The decimal mark of plain numbers, "" if they are whole, or None if they are not plain or not clear."""
    if not cells:
        return None
    if all(map(_WHOLE.fullmatch, cells)):
        return ""
    for mark, plain in _PLAIN.items():
        if all(map(plain.fullmatch, cells)):
            is_clear = only_points or not all(map(_OTHER_READING[mark].match, cells))
            return mark if is_clear else None
    return None
