"""Reading one sheet of a workbook."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from dr_lessons._core.words import listed
from dr_lessons.reporting.limits import TableError, check_size
from dr_lessons.reporting.reading.frames import as_text, from_objects
from dr_lessons.reporting.reading.header import find_header, head_rows
from dr_lessons.reporting.reading.remarks import drop_remarks
from dr_lessons.reporting.reading.sheet import Sheet, make_sheet
from dr_lessons.reporting.wording import quoted

RowsByLine = dict[int, Sequence[Any]]
_EMPTY = ("", None)


def read_workbook(path: Path, wanted: str | None) -> Sheet:
    """Read the sheet called `wanted`, or else the visible one with the most filled cells."""
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        names = _candidates(book, wanted)
        sheets = _streamed(file, names) if _is_mostly_empty(file) else _loaded(book, names)
        name, rows = max(zip(names, map(_filled_rows, sheets), strict=True), key=lambda pair: _size(pair[1]))
    sheet = _make_sheet(rows)
    if len(names) > 1:
        sheet.notes.append(f"Read {quoted(name)}, the largest sheet. Choose another with --sheet.")
    return sheet


def _candidates(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        names = [sheet.name for sheet in sheets if sheet.name.lower() == wanted.lower()]
    if not names:
        choices = listed([quoted(sheet.name) for sheet in sheets]) or "none"
        raise TableError(
            f"There is no sheet {quoted(wanted) if wanted else 'in view'}. The workbook has {choices}."
        )
    return names


def _is_mostly_empty(file: BinaryIO) -> bool:
    """Whether a sheet of an .xlsx file says that it spans far more cells than it has bytes."""
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        for part in archive.infolist():
            with archive.open(part) as xml:
                span = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', xml.read(4096))
            if span:
                width = sum(26**i * (letter - ord("@")) for i, letter in enumerate(reversed(span[1])))
                if width * int(span[2]) > max(part.file_size, 10**6):
                    return True
    return False


def _loaded(book: CalamineWorkbook, names: list[str]) -> Iterator[Iterable[Sequence[Any]]]:
    """Calamine is quick, but holds every cell up to the farthest one, filled or not."""
    for name in names:
        yield book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)


def _streamed(file: BinaryIO, names: list[str]) -> Iterator[Iterable[Sequence[Any]]]:
    """Openpyxl is slower, and holds one row at a time."""
    import openpyxl

    with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
        for name in names:
            book[name].reset_dimensions()
            yield book[name].values


def _filled_rows(rows: Iterable[Sequence[Any]]) -> RowsByLine:
    return {line: row for line, row in enumerate(rows, 1) if row and _filled(row)}


def _filled(row: Sequence[Any]) -> int:
    return len(row) - sum(map(row.count, _EMPTY))


def _size(rows: RowsByLine) -> int:
    return sum(map(_filled, rows.values()))


def _make_sheet(rows: RowsByLine) -> Sheet:
    used = sorted({j for row in rows.values() for j, cell in enumerate(row) if cell not in _EMPTY})
    check_size(len(rows), len(used))
    rows = {line: [row[j] if j < len(row) else None for j in used] for line, row in rows.items()}
    head = islice(rows.items(), head_rows(len(used)))
    header = find_header({line: list(map(as_text, row)) for line, row in head})
    body = {line: row for line, row in rows.items() if line > header.last_line}
    columns = [from_objects([row[j] for row in body.values()]) for j in range(len(used))]
    sheet = make_sheet(header.names or [""] * len(used), columns, np.array(list(body), dtype=int))
    drop_remarks(sheet, header, {})
    return sheet
