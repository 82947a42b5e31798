"""Leaving out the rows below the header that are not data: comments, footnotes and a short second table."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dr_lessons._core.words import counted, listed, noun
from dr_lessons.reporting.limits import SEPARATORS, TableError
from dr_lessons.reporting.reading.frames import as_text
from dr_lessons.reporting.reading.header import Header, is_wordy
from dr_lessons.reporting.reading.numerals import is_missing, looks_numeric, matches
from dr_lessons.reporting.reading.sheet import Sheet, is_text
from dr_lessons.reporting.wording import quoted

_MOST_BELOW = 10  # More rows than this below the table may be a part of it.
_MOST_GAPS = 100
_SUMMARY = r"(?i)\b((sub)?totals?|sum|summe|gesamt|mean|average|median|sd|std|min|max)\b"


class Ragged(NamedTuple):
    """A row of a text file that has another number of cells than the rest."""

    text: str
    width: int


def drop_remarks(sheet: Sheet, header: Header, ragged: dict[int, Ragged]) -> None:
    """Leave only rows of data, with a note of all but the empty ones. Any other ragged row is an error."""
    sheet.notes += header.notes
    sheet.drop_empty_rows(_is_blank)
    ragged = {line: row for line, row in ragged.items() if row.text.strip(f" \t{sheet.separator}")}
    body = _Body(sheet, header, ragged)
    comments = body.comments()
    lines = np.setdiff1d(np.append(sheet.lines, np.array(list(ragged), int)), comments, assume_unique=True)
    lines.sort(kind="stable")
    end = body.end(lines, comments)
    if not end:
        raise TableError("The file has a header, but no rows below it.")
    if line := min(ragged.keys() - {*comments, *lines[end:].tolist()}, default=0):
        raise TableError(
            f"Row {line} has {counted(ragged[line].width, 'cell')} where the others have "
            f"{len(sheet.columns)}: {body.quote(line)}. Look for a missing or an extra separator or quote."
            + separator_advice(sheet.separator)
        )
    for what, left_out in (
        ("as a comment, a header or a summary", comments),
        ("below the table", lines[end:].tolist()),
    ):
        if left_out:
            rows = f"{noun(len(left_out), 'row')} {listed(list(map(str, left_out)))}"
            sheet.notes.append(f"Left out {rows}, {what}: {body.quote(left_out[0])}.")
    sheet.drop_rows(np.isin(sheet.lines, comments) | (sheet.lines > lines[end - 1]))


def separator_advice(separator: str | None) -> str:
    """A sentence to append to errors that a wrong guess at the separator could cause."""
    names = [name for name, character in SEPARATORS.items() if character == separator]
    return f" The cells were split at {names[0]}s; if that is wrong, use --separator." if names else ""


def _is_blank(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_is_space(cells).fill_null(True) if is_text(cells) else cells.is_null()


class _Body(NamedTuple):
    """The rows below the header, looked up by their lines."""

    sheet: Sheet
    header: Header
    ragged: dict[int, Ragged]

    def comments(self) -> list[int]:
        """The lines of comments, of copies of the header, and of "Total" in a first column of numbers."""
        found = [line for line, row in self.ragged.items() if re.match(r"\s*#(?!\d)", row.text)]
        first, names = next(iter(self.sheet.columns.values())), self.header.names
        if is_text(first):
            marked = pc.or_(pc.starts_with(first, "#"), pc.equal(first, names[0] if names else "#"))
            for line in self.sheet.lines[marked.fill_null(False).to_numpy()][:_MOST_GAPS].tolist():
                cells = self.cells(line)
                if cells == names or (cells[0].startswith("#") and self.is_remark(line)):
                    found.append(line)
            if 0 in self.header.numeric:
                found += self.sheet.lines[matches(first, _SUMMARY)].tolist()
        return sorted(set(found))

    def end(self, lines: np.ndarray, comments: list[int]) -> int:
        """How many of the lines belong to the table. A heading after an empty row ends it."""
        end = len(lines)
        after_gap = (np.diff(lines) > 1) & ~np.isin(lines[1:] - 1, comments)
        for start in np.flatnonzero(after_gap)[:_MOST_GAPS] + 1 if after_gap.sum() < end / 2 else []:
            if self.is_remark(line := int(lines[start])):
                if end - start > min(_MOST_BELOW, start) and not all(map(self.is_remark, lines[start:])):
                    raise TableError(
                        f"Row {line} starts a second table or a section: {self.quote(line)}. "
                        "Remove that row, or save each table in a file of its own."
                    )
                end = int(start)
                break
        last = max(end - _MOST_BELOW, 1)
        while end > last and self.is_footnote(int(lines[end - 1])):
            end -= 1
        return end

    def is_remark(self, line: int) -> bool:
        """Whether the row is a footnote or a stray cell, or has words where the others have numbers."""
        cells = self.cells(line)
        is_stray = sum(map(bool, cells)) == 1 and len(cells) > 2
        return is_stray or self.is_footnote(line) or is_wordy(cells, self.header.numeric)

    def is_footnote(self, line: int) -> bool:
        """Whether the row holds one piece of text and nothing else."""
        cells = self.cells(line)
        if line in self.ragged:  # Its text may hold the separator.
            numbers = (looks_numeric(cells[j]) for j in self.header.numeric if j < len(cells))
            return "\n" not in self.ragged[line].text and not any(numbers)
        filled = [cell for cell in cells if not is_missing(cell)]
        return len(filled) == 1 and len(cells) > 2 and not looks_numeric(filled[0])

    def cells(self, line: int) -> list[str]:
        """The row's cells, as text."""
        if line in self.ragged:
            return [cell.strip() for cell in self.ragged[line].text.split(self.sheet.separator)]
        position = int(np.searchsorted(self.sheet.lines, line))
        return [as_text(cells[position].as_py()) for cells in self.sheet.columns.values()]

    def quote(self, line: int) -> str:
        """The row's start, for a message."""
        return quoted((self.sheet.separator or ", ").join(filter(None, self.cells(line))))
