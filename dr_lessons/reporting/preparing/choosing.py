"""From a sheet to a table: its columns, then its rows and cells, then how the rows belong together."""

from dataclasses import replace

import numpy as np

from dr_lessons._core.words import counted, listed
from dr_lessons.reporting.limits import MIN_ROWS, TableError
from dr_lessons.reporting.options import Options
from dr_lessons.reporting.preparing import columns
from dr_lessons.reporting.preparing.cells import as_key
from dr_lessons.reporting.preparing.codes import blank_codes
from dr_lessons.reporting.preparing.dependence import find_dependence
from dr_lessons.reporting.preparing.labels import read_label
from dr_lessons.reporting.preparing.logs import with_logs
from dr_lessons.reporting.preparing.orientation import drop_before_turning, transposed
from dr_lessons.reporting.preparing.summaries import summary_rows
from dr_lessons.reporting.preparing.table import Table, spaced
from dr_lessons.reporting.reading import Sheet

_RESIDUE = 1e-20


def make_table(sheet: Sheet, options: Options) -> Table:
    """The sheet's measurements. The sheet is emptied, to free its memory."""
    if options.transpose:
        options = replace(options, drop=drop_before_turning(sheet, options.drop))
        sheet = transposed(sheet)
    _check_rows(len(sheet.lines))
    table = without_summaries(columns.choose_columns(sheet, options))
    _check_rows(len(table.X))
    table.columns, notes = blank_codes(table.X, table.columns, options.missing)
    table.notes += notes
    if notes or len(table.X) < len(sheet.lines):
        _leave_out_constants(table)
    for label in (name for name, reason in table.skipped.items() if reason == columns.LABEL):
        table.label = read_label(table, sheet, label, options)
    columns.check_enough_columns(table, sheet.separator)

    table.dependence = find_dependence(table, sheet, options)
    if (name := table.dependence.column) and table.skipped.get(name) != columns.LABEL:
        columns.set_aside(table, name, columns.GROUP if table.dependence.kind == "groups" else columns.TIME)
        table.keys[name] = as_key(sheet.columns[name])
        columns.check_enough_columns(table, None)
    sheet.columns.clear()
    _doubt_residues(table)
    return with_logs(table, options.log) if options.log else table


def without_summaries(table: Table) -> Table:
    """The table without its totals, means and the like, which a note names."""
    if not len(rows := summary_rows(table.X, table.numeric)):
        return table
    names = listed([table.row_name(row) for row in rows], 6)
    table.notes.append(f"Left out {counted(len(rows), 'summary row')}, worked out from the others: {names}.")
    return table.without_rows(rows)


def _check_rows(rows: int) -> None:
    if rows < MIN_ROWS:
        raise TableError(f"The table has {counted(rows, 'row')}; a report needs at least {MIN_ROWS}.")


def _leave_out_constants(table: Table) -> None:
    """Without its summary rows and codes, a column may have lost a level, or all but one value."""
    for j, column in enumerate(table.columns):
        if column.levels:
            known = ~np.isnan(table.X[:, j])
            present, table.X[known, j] = np.unique(table.X[known, j], return_inverse=True)
            table.columns[j] = replace(column, levels=[column.levels[int(i)] for i in present])
    varies = np.fmin.reduce(table.X) < np.fmax.reduce(table.X)
    for column, keep in zip(list(table.columns), varies, strict=True):
        if not keep:
            columns.set_aside(table, column.name, "constant")


def _doubt_residues(table: Table) -> None:
    sizes = np.nan_to_num(np.abs(table.X[spaced(len(table.X), 200)])).max(axis=0)
    for j in np.flatnonzero((sizes > 0) & (sizes < _RESIDUE * np.median(sizes))):
        table.hints[table.columns[j].name] = (
            "is so much smaller than the other columns that it may be rounding"
        )
