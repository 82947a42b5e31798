"""Choosing a sheet's columns, with a reason for every one that is left out."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dr_lessons._core.words import counted, listed
from dr_lessons.reporting import limits
from dr_lessons.reporting.limits import TableError
from dr_lessons.reporting.options import ALL, NONE, Options
from dr_lessons.reporting.preparing import roles
from dr_lessons.reporting.preparing.cells import (
    as_key,
    check_levels,
    find,
    is_numeric,
    read_levels,
    read_numbers,
)
from dr_lessons.reporting.preparing.table import EMPTY_LEVEL, Column, Table
from dr_lessons.reporting.reading import Sheet
from dr_lessons.reporting.reading.remarks import separator_advice
from dr_lessons.reporting.wording import quoted

LABEL, DROPPED, GROUP, TIME = "the label", "dropped on request", "names the groups", "gives the time"
_NUMBERS, _ENCODED = "numbers", "encoded"


def choose_columns(sheet: Sheet, options: Options) -> Table:
    """Take the measurements out of the sheet, which keeps only the columns that are left out."""
    role = _given_roles(sheet, options)
    role = {name: role.get(name) or _role(sheet, name) for name in sheet.columns}
    categories = [name for name in role if role[name] == roles.CATEGORY]
    if _says(options.encode, ALL, sheet):
        coded = (name for name in role if role[name] == _NUMBERS and _holds_few_codes(sheet, name))
        role |= dict.fromkeys(categories or coded, _ENCODED)
    elif not _says(options.encode, NONE, sheet) and _mostly_categories(sheet, role):
        role |= dict.fromkeys(categories, _ENCODED)

    rows, wanted = len(sheet.lines), [name for name in role if role[name] in (_NUMBERS, _ENCODED)]
    table = Table(
        np.empty((rows, len(wanted)), order="F"), [], np.arange(rows), sheet.lines, notes=sheet.notes
    )
    numbered = roles.numbered_columns(sheet.columns, wanted)
    for name in role:
        reason: str | None = role[name]
        if reason == _NUMBERS:
            reason = _add_numbers(table, sheet, name)
        elif reason == _ENCODED:
            reason = _add_category(table, sheet, name, options.missing)
        if reason:
            _leave_out(table, name, sheet.columns[name], reason)
        elif not (role[name] == _ENCODED or name in numbered or _is_named_subject_or_time(name)):
            del sheet.columns[name]
            if rows > 100_000:
                pa.default_memory_pool().release_unused()
    table.X = table.X[:, : len(table.columns)]
    limits.check_size(rows, len(table.names))
    return table


def set_aside(table: Table, name: str, reason: str) -> None:
    """Leave out a column that had been taken for a measurement."""
    keep = [column.name != name for column in table.columns]
    if not all(keep):
        table.X = np.asfortranarray(table.X[:, keep])
        table.columns = [column for column in table.columns if column.name != name]
    table.hints.pop(name, None)
    table.unused_categories = [other for other in table.unused_categories if other != name]
    table.skipped[name] = reason


def check_enough_columns(table: Table, separator: str | None) -> None:
    """Refuse a table that has too few measurements, and say where the other columns went."""
    if len(table.columns) < limits.MIN_COLUMNS:
        left_out = listed([f"{quoted(name)} ({why})" for name, why in table.skipped.items()], 5)
        raise TableError(
            f"The table has {counted(len(table.columns), 'usable column')}; a report needs at least "
            f"{limits.MIN_COLUMNS}.{f' Left out: {left_out}.' if left_out else ''}"
            + separator_advice(separator)
        )


def _is_named_subject_or_time(name: str) -> bool:
    return roles.is_named_subject(name) or roles.is_named_time(name)


def _says(names: Sequence[str], word: str, sheet: Sheet) -> bool:
    return word in names and word not in sheet.columns


def _given_roles(sheet: Sheet, options: Options) -> dict[str, str]:
    encode = [name for name in options.encode if name not in (ALL, NONE) or name in sheet.columns]
    role: dict[str, str] = {}
    for names, given, purpose in [
        ([] if options.label is None else [options.label], LABEL, "to use as the label"),
        (options.drop, DROPPED, "to drop"),
        (encode, _ENCODED, "to encode"),
    ]:
        for name in (find(wanted, sheet.columns, purpose) for wanted in names):
            if role.setdefault(name, given) != given:
                raise TableError(f"Column {quoted(name)} can be only one of the label, dropped and encoded.")
    for wanted, given, purpose in [
        (options.group, GROUP, "to group by"),
        (options.time, TIME, "for the time"),
    ]:
        if wanted not in (None, NONE):
            role.setdefault(find(str(wanted), sheet.columns, purpose), given)
    return role


def _role(sheet: Sheet, name: str) -> str:
    cells = sheet.columns[name]
    if name in sheet.index:
        return roles.ROW_ID
    if name in sheet.dates:
        return roles.DATES
    # An id may mix numbers and words. Elsewhere, a word among numbers is a fault.
    if is_numeric(cells) or (name in sheet.faults and not roles.is_named_id(name)):
        return _NUMBERS
    return roles.text_role(name, cells)


def _mostly_categories(sheet: Sheet, role: dict[str, str]) -> bool:
    """Whether categories outnumber measurements. Two values are a category, however they are written."""
    if roles.CATEGORY not in role.values():
        return False
    numbers = [name for name in role if role[name] == _NUMBERS and not roles.is_named_id(name)]
    amounts = sum(
        any(pc.count_distinct(part).as_py() > 2 for part in (sheet.columns[name][:50], sheet.columns[name]))
        for name in numbers
    )
    return sum(kind in (roles.CATEGORY, _ENCODED) for kind in role.values()) + len(numbers) > 2 * amounts


def _holds_few_codes(sheet: Sheet, name: str) -> bool:
    values = np.unique(read_numbers(sheet, name))
    return len(values) <= limits.MAX_NUMBERED_CLASSES and not (values % 1 > 0).any()


def _add_numbers(table: Table, sheet: Sheet, name: str) -> str | None:
    values = read_numbers(sheet, name, table.X[:, len(table.columns)])
    unnamed_first = sheet.unnamed == {name} and not table.columns and not table.skipped
    reason, doubt = roles.numeric_role(name, values, unnamed_first=unnamed_first)
    if not reason:
        table.columns.append(Column(name))
    if doubt:
        table.hints[name] = doubt
    return reason


def _add_category(table: Table, sheet: Sheet, name: str, missing: Sequence[str]) -> str | None:
    levels, codes = read_levels(sheet.columns[name], missing)
    check_levels(levels, name, "encode")
    if levels and np.isnan(codes).mean() > 0.5:  # So many gaps are an answer: "does not apply".
        codes[np.isnan(codes)] = len(levels)
        levels.append(EMPTY_LEVEL)
    if len(levels) < 2:
        return "constant" if levels else "empty"
    table.X[:, len(table.columns)] = codes
    table.columns.append(Column(name, levels))
    return None


def _leave_out(table: Table, name: str, cells: pa.ChunkedArray, reason: str) -> None:
    if reason == roles.CATEGORY:
        table.unused_categories.append(name)
    table.skipped[name] = roles.unused_category(cells) if reason == roles.CATEGORY else reason
    tells_rows_apart = reason == DROPPED and pc.count_distinct(cells).as_py() == len(cells)
    if tells_rows_apart or reason in (roles.ROW_ID, roles.NAMES, roles.DATES, LABEL, GROUP, TIME):
        table.keys[name] = as_key(cells)
