"""Which of a sheet's columns hold numbers, and what the numbers are."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dr_lessons.reporting.reading.cells import each_column, is_text, sample_cells
from dr_lessons.reporting.reading.numbers import NumberText, read_numbers, without_missing
from dr_lessons.reporting.reading.roles import is_named_id
from dr_lessons.reporting.reading.sheet import Sheet

_LARGEST = 1e100


class NumberReader:
    """Reads a sheet's numeric columns, which are in `unread`. One's decimal mark can settle another's."""

    def __init__(self, sheet: Sheet, as_text: set[str], decimal: str | None) -> None:
        self.sheet, self.decimal = sheet, decimal

        def recognize(name: str) -> NumberText | pa.ChunkedArray | None:
            cells = sheet.columns[name]
            if not is_text(cells):
                return None if pa.types.is_temporal(cells.type) else cells
            return (name not in as_text and _as_numbers(name, cells)) or _as_truths(cells)

        found = zip(sheet.columns, each_column(recognize, sheet.columns, len(sheet.lines)), strict=True)
        self.unread = {name: cells for name, cells in found if cells is not None}
        texts = (text for text in self.unread.values() if isinstance(text, NumberText))
        self.marks = sheet.marks | {text.mark for text in texts if text.mark}

    def read(self, name: str, out: np.ndarray) -> np.ndarray:
        """Fill `out` with the column's numbers, and NaN where one is missing. A column is read only once."""
        cells = self.unread.pop(name)
        if isinstance(cells, NumberText):
            parts = [self._convert(name, cells)]
        else:
            parts = [chunk.to_numpy(zero_copy_only=False) for chunk in cells.chunks]
        values = np.concatenate(parts, out=out)
        values += 0.0  # This turns -0 into 0.
        if np.fmax.reduce(values) > _LARGEST or np.fmin.reduce(values) < -_LARGEST:
            huge = int(np.argmax(np.abs(values) > _LARGEST))
            raise self.sheet.cell_error(name, huge, f"is beyond the limit of {_LARGEST:.0e}.")
        return values

    def _convert(self, name: str, text: NumberText) -> np.ndarray:
        mark = text.mark or self.decimal or (min(self.marks) if len(self.marks) == 1 else None)
        stray = text.first_stray(mark or ".")
        if stray is not None:
            other_mark = text.fits["."][stray] or text.fits[","][stray]
            problem = "has another decimal mark than the rest" if other_mark else "is not a number"
            advice = "Correct or empty the cell, or leave the column out with --drop."
            raise self.sheet.cell_error(name, stray, f"{problem}. {advice}")
        # Among commas as separators, a lone point is a decimal point unless other cells say otherwise.
        doubtful = "," if self.sheet.separator == "," and not self.marks else "[.,]"
        if mark is None and (position := text.first_match(doubtful)) is not None:
            advice = "Name the decimal mark with --decimal point or --decimal comma."
            raise self.sheet.cell_error(name, position, f"may hold decimals or thousands. {advice}")
        return text.values(mark or ".")


def _as_numbers(name: str, cells: pa.ChunkedArray) -> NumberText | None:
    """The text as numbers, if enough of it is. A sample spares a long column of words the full search."""
    if len(sample := sample_cells(cells)) < len(cells):
        some = read_numbers(sample)
        if some.present.sum() >= max(200, 10 * some.numbers):
            return None
    text = read_numbers(cells)
    # An id may mix numbers and words. Elsewhere, a word among numbers is a fault.
    needed = text.present.sum() * (1 if is_named_id(name) else 0.5)
    return text if text.numbers >= max(needed, 1) else None


def _as_truths(cells: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """A column of true and false as ones and zeros."""
    for part in (cells[:100], cells):
        text = without_missing(part)
        codes = pc.index_in(pc.utf8_lower(text), pa.array(["false", "true"]))
        if codes.null_count > text.null_count:
            return None
    return codes
