"""A table's cells as the file has them, whatever its format."""

import difflib
import re
import unicodedata
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dr_lessons.reporting.limits import SEPARATORS, TableError
from dr_lessons.reporting.reading.cells import each_column, is_bare, is_text, may_hold
from dr_lessons.reporting.reading.numbers import is_missing, looks_numeric, without_missing
from dr_lessons.reporting.wording import listed, quoted

_SUMMARY = re.compile(r"((grand|column) )?(totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)


@dataclass
class Sheet:
    """Columns of cells, by name.

    Attributes:
        columns: Text columns are trimmed; others keep the type that the file gave them.
        lines: Each row's number as an editor or a spreadsheet shows it.
        unnamed: The columns that had no name.
        notes: What the reader should know about how the file was read.
        marks: The decimal marks that reading has already met.
        separator: What separated the cells, in a text file.
        index: The columns that the source declares to be row ids.
    """

    columns: dict[str, pa.ChunkedArray]
    lines: np.ndarray
    unnamed: set[str]
    notes: list[str]
    marks: set[str] = field(default_factory=set)
    separator: str | None = None
    index: set[str] = field(default_factory=set)

    def find(self, wanted: str, purpose: str) -> str:
        """The column called `wanted`, whatever its letter case, spaces and underscores."""
        if wanted in self.columns:
            return wanted
        matches = [name for name in self.columns if _key(name) == _key(wanted)]
        if len(matches) == 1:
            return matches[0]
        close = matches or difflib.get_close_matches(wanted, self.columns)
        advice = f"Did you mean {' or '.join(map(quoted, close))}?"
        choices = f"The columns are {listed([quoted(name) for name in self.columns], 15)}."
        raise TableError(f"There is no column {quoted(wanted)} {purpose}. {advice if close else choices}")

    def cell_error(self, name: str, position: int, problem: str) -> TableError:
        """An error that points at one cell."""
        cell = quoted(str(self.columns[name][position].as_py()))
        return TableError(f"Row {self.lines[position]}, column {quoted(name)}: {cell} {problem}")


def make_sheet(
    names: list[str], columns: list[pa.ChunkedArray], lines: np.ndarray, notes: list[str]
) -> Sheet:
    """Tidy the names, and leave out empty rows, empty margins, and totals and notes below the data."""
    sheet = Sheet({}, lines, set(), notes)
    for given, cells in zip(names, each_column(_trimmed, columns, len(lines)), strict=True):
        name = " ".join(unicodedata.normalize("NFC", given).split())
        if not name and _missing(cells).all():
            continue
        unique = base = name or f"column {len(sheet.columns) + 1}"
        copy = 1
        while unique in sheet.columns:
            unique = f"{base} ({(copy := copy + 1)})"
        sheet.columns[unique] = cells
        if not name:
            sheet.unnamed.add(unique)
    columns.clear()  # From here on the sheet alone holds the cells, and can free them.

    empty = np.ones(len(lines), dtype=bool)
    for column in sorted(sheet.columns.values(), key=is_text):  # Numbers are quicker to check.
        if not empty.any():
            break
        empty &= _missing(column)
    for position in np.flatnonzero(~empty)[:-11:-1]:
        if not (footer := _footer(sheet, int(position))):
            break
        sheet.notes.append(f"Left out row {lines[position]}, {footer}.")
        empty[position] = True
    if empty.any():
        sheet.lines, keep = lines[~empty], pa.array(~empty)
        for name, column in sheet.columns.items():
            sheet.columns[name] = column.filter(keep)
    return sheet


def separator_advice(separator: str) -> str:
    """A sentence for errors that a wrong guess at the separator could cause."""
    name = next(name for name, character in SEPARATORS.items() if character == separator)
    return f"The cells were split at {name}s; if that is wrong, use --separator."


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if not is_text(column) or is_bare(column):
        return column
    text = pc.utf8_trim_whitespace(column)
    if may_hold(text, b'"'):  # A space before a quote hides it from the parser.
        text = pc.replace_substring_regex(text, '^"([^"]*)"$', r"\1")
    return text


def _missing(column: pa.ChunkedArray) -> np.ndarray:
    return (without_missing(column) if is_text(column) else column).is_null(nan_is_null=True).to_numpy()


def _footer(sheet: Sheet, position: int) -> str | None:
    """Describe the row if it is a summary or a remark, and not data."""
    if not any(map(is_text, sheet.columns.values())):
        return None
    cells = [(column, str(column[position])) for column in sheet.columns.values()]
    cells = [(column, cell) for column, cell in cells if not is_missing(cell)]
    words = [(column, cell) for column, cell in cells if is_text(column) and not looks_numeric(cell)]
    if len(words) != 1:
        return None
    column, word = words[0]
    if _SUMMARY.fullmatch(word) and pc.sum(pc.equal(column, word)).as_py() == 1:
        return f"a summary row ({quoted(word)})"
    return f"which holds only {quoted(word)}" if len(cells) == 1 and len(sheet.columns) > 2 else None


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name).casefold())
