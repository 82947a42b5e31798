"""Reading CSV and TSV files."""

import csv
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from dr_lessons.reporting.limits import SEPARATORS, TableError, check_size
from dr_lessons.reporting.reading.cells import each_column, is_text, may_hold
from dr_lessons.reporting.reading.dialect import find_encoding, find_separator
from dr_lessons.reporting.reading.header import Grid, find_header
from dr_lessons.reporting.reading.plain import Plan, plan_columns
from dr_lessons.reporting.reading.sheet import Sheet, make_sheet, separator_advice
from dr_lessons.reporting.wording import count, quoted

_HEAD_LINES, _HEAD_CELLS = 200, 200_000
_SURVEYED_BYTES = 2**20


def read_delimited(path: Path, separator: str | None = None) -> Sheet:
    """Read a text file. `separator` is a name in `SEPARATORS`; by default the first rows decide."""
    encoding = find_encoding(path)
    with path.open(encoding=encoding) as file:
        lines = list(islice(file, _HEAD_LINES))
    delimiter = SEPARATORS[separator] if separator else find_separator(lines)
    grid, ends = _first_rows(lines, delimiter)

    header = find_header(grid)
    body = [row for row in grid[header.start :] if any(row)]
    if not body:
        raise TableError("The file has a header, but no rows below it.")
    width = Counter(map(len, body)).most_common(1)[0][0]
    check_size(_estimate_lines(path) - header.start, width)
    body = [row for row in body if len(row) == width]
    names = _fit_names(header.names, body, header.start, delimiter)

    source = _Body(path, encoding, delimiter, ends[header.start], header.notes)
    plan = plan_columns(body, assume_points=delimiter == ",")
    try:
        columns, numbers = source.parse_regular(plan)
    except pa.ArrowInvalid:  # A later row is not as plain as the first ones.
        plan = plan_columns(body, assume_points=False)  # That row may hold a decimal comma.
        columns, numbers = source.parse_as_text(width)
        columns = each_column(lambda j: plan.convert(j, columns[j]), range(width), len(numbers))
    sheet = make_sheet(names, columns, numbers, header.notes)
    sheet.marks, sheet.separator = plan.marks, delimiter
    _check_quotes(sheet, delimiter)
    return sheet


def _first_rows(lines: list[str], delimiter: str) -> tuple[Grid, list[int]]:
    """The first rows, fewer in a wide table, and how many lines come before each."""
    widest = max(line.count(delimiter) + 1 for line in lines)
    reader = csv.reader(lines[: max(30, _HEAD_CELLS // widest)], delimiter=delimiter, skipinitialspace=True)
    grid, ends = [], [0]
    for row in reader:
        grid.append(list(map(str.strip, row)))
        ends.append(reader.line_num)
    return grid, ends


def _estimate_lines(path: Path) -> int:
    with path.open("rb") as file:
        start = file.read(_SURVEYED_BYTES)
    return start.count(b"\n") * path.stat().st_size // len(start)


def _fit_names(names: list[str], body: Grid, line: int, delimiter: str) -> list[str]:
    """Give each cell of a row its name."""
    width = len(body[0])
    used = next(j + 1 for j in reversed(range(width)) if any(row[j] for row in body))
    if len(names) + 1 == used == width and len({row[0] for row in body}) == len(body):
        return ["", *names]  # R gives the column of row names no cell in the header.
    if names and (len(names) < used or any(names[width:])):
        raise TableError(
            f"The header in row {line} has {count(len(names), 'name')}, but most rows have "
            f"{count(width, 'cell')}. A cell that holds the separator needs quotes. "
            + separator_advice(delimiter)
        )
    return (names + [""] * width)[:width]


@dataclass(frozen=True)
class _Body:
    """The rows below the first `skip` lines."""

    path: Path
    encoding: str
    delimiter: str
    skip: int
    notes: list[str]

    def parse_regular(self, plan: Plan) -> tuple[list[pa.ChunkedArray], np.ndarray]:
        """The columns, and each row's number in the file. Every row must fit the plan."""
        table = self._parse(plan, None)
        return table.columns, np.arange(table.num_rows) + self.skip + 1

    def parse_as_text(self, width: int) -> tuple[list[pa.ChunkedArray], np.ndarray]:
        """The same for any cells, with a look at each row that has too few or too many."""
        odd: list[arrow_csv.InvalidRow] = []

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            odd.append(row)
            return "skip"

        table = self._parse(Plan([pa.string()] * width, line_breaks=True), set_aside)
        numbers = np.arange(table.num_rows + len(odd)) + self.skip + 1
        numbers = np.delete(numbers, [row.number - self.skip - 1 for row in odd])
        for row in odd:
            self._excuse(row, table.slice(int(np.searchsorted(numbers, row.number))))
        return table.columns, numbers

    def _parse(self, plan: Plan, on_odd_row: Callable[..., str] | None) -> pa.Table:
        schema = pa.schema([(str(j), kind) for j, kind in enumerate(plan.types)])
        with pa.OSFile(os.fsencode(self.path)) as file:
            return arrow_csv.read_csv(
                file,
                arrow_csv.ReadOptions(
                    column_names=schema.names,
                    skip_rows=self.skip,
                    # Arrow reads these itself, and sends any other through Python.
                    encoding="utf-8" if self.encoding in ("ascii", "utf-8-sig") else self.encoding,
                    # Small blocks stay in cache, but each must hold a whole row.
                    block_size=max(2**20, 4000 * len(schema)),
                    use_threads=on_odd_row is None,  # With threads, odd rows lose their numbers.
                ),
                arrow_csv.ParseOptions(
                    delimiter=self.delimiter,
                    newlines_in_values=plan.line_breaks,
                    ignore_empty_lines=False,
                    invalid_row_handler=on_odd_row,
                ),
                arrow_csv.ConvertOptions(
                    column_types=schema, null_values=sorted(plan.nulls), decimal_point=plan.mark
                ),
            )

    def _excuse(self, row: arrow_csv.InvalidRow, below: pa.Table) -> None:
        """Refuse a row with the wrong number of cells, unless it is blank, a comment or a footnote."""
        text = row.text.strip().strip(self.delimiter + " ")
        if not text:
            return
        is_last = len(below) <= 10 and not any(any(cells.values()) for cells in below.to_pylist())
        if not (text.startswith("# ") or (is_last and row.actual_columns == 1 and "\n" not in text)):
            raise TableError(
                f"Row {row.number} has {count(row.actual_columns, 'cell')} where the others have "
                f"{row.expected_columns}: {quoted(text)}. Look for a missing or an extra separator or quote. "
                + separator_advice(self.delimiter)
            )
        self.notes.append(f"Left out row {row.number}, which holds only {quoted(text)}.")


def _check_quotes(sheet: Sheet, delimiter: str) -> None:
    """Refuse a cell that has swallowed the rows below it."""
    whole_row = rf"\n([^\n{delimiter}]*[{delimiter}]){{{min(max(len(sheet.columns) - 1, 1), 50)}}}[^\n]*"
    for name, column in sheet.columns.items():
        if is_text(column) and may_hold(column, b"\n"):
            position = pc.index(pc.match_substring_regex(column, whole_row * 2), True).as_py()
            if position >= 0:
                raise sheet.cell_error(name, position, "opens a quote that runs on over the next rows.")
