"""The short form of a report, for a terminal."""

import textwrap

from dr_lessons._core.words import counted, listed
from dr_lessons.reporting.presenting.conclusion import Conclusion
from dr_lessons.reporting.wording import printable, quoted

_MARGIN, _MOST_LINES, _NARROW = 13, 12, 60


def summary_text(report: Conclusion, width: int) -> str:
    """The answer, then what was read and the main figures."""
    at, errors = report.errors.ks.index(report.k), report.errors
    shares = ", ".join(f"{share:.4f}" for share in report.shares[:6]) + (", ..." if report.rank > 6 else "")
    parts = {
        "Table": [
            f"{counted(report.rows, 'row')}, {counted(report.columns_counted, 'column')}, rank {report.rank}"
        ],
        "Used": [listed([column.name for column in report.table.columns])],
        "Left out": _left_out(report),
        "Check": hints(report),
        "Notes": notes(report),
        "Shares": [shares + ("" if report.scaled else " (not scaled)")],
        "Suggested k": [str(report.suggested_k), report.suggested_k_reason],
        "Error": [
            f"{errors.pca[at]:.4g} on held-out rows at k = {report.k}. Column means leave "
            f"{errors.column_means:.4g}, random directions {errors.random_directions[at]:.4g} and "
            f"random raw columns {errors.raw_columns[at]:.4g}."
        ],
    }
    lines = [_wrap(report.answer[0], width), "", _wrap(" ".join(report.answer[1:]), width), ""]
    for title, items in parts.items():
        if len(items) > _MOST_LINES:
            items = [
                *items[: _MOST_LINES - 1],
                f"and {len(items) - _MOST_LINES + 1:,} more: see --json or --out",
            ]
        if width >= _NARROW:
            lines += [_wrap(item, width, ("" if i else title).ljust(_MARGIN)) for i, item in enumerate(items)]
        elif items:
            lines += [title, *(_wrap(item, width, "  ") for item in items)]
    return "\n".join(lines)


def hints(report: Conclusion) -> list[str]:
    """One sentence for each column that stays in despite a doubt."""
    return [
        f"{quoted(name)} {doubt}. It stays in; --drop leaves it out." for name, doubt in report.hints.items()
    ]


def notes(report: Conclusion) -> list[str]:
    """What was done to the rows and cells."""
    sentences = list(report.notes)
    if categories := [column.name for column in report.table.columns if column.levels]:
        used = counted(len(categories), "category", "categories")
        sentences.append(f"Used {used} as indicators: {listed(categories, 4)}.")
    if report.columns_logged:
        sentences.append(f"Took logs of {listed(report.columns_logged, 4)}.")
    if missing := sum(report.missing_cells.values()):
        where = counted(len(report.missing_cells), "column")
        sentences.append(f"Filled {counted(missing, 'missing cell')} in {where} from the rest of each row.")
    for name, cells in report.missing_cells.items():
        if cells > report.rows / 2:
            sentences.append(f"Most of {quoted(name)} is missing; --drop leaves it out.")
    if report.duplicate_rows:
        kept = "; no split separates copies" if report.row_structure.kind == "independent" else ""
        sentences.append(f"Found {counted(report.duplicate_rows, 'duplicate row')}{kept}.")
    if report.geometry and report.geometry.sampled:
        sentences.append(
            f"Distances and neighbors use a seeded sample of {report.geometry.rows:,} held-out rows."
        )
    if report.shuffling.of == "rows" and report.shuffling.rows < 0.9 * (report.rows - report.duplicate_rows):
        sentences.append(f"The suggested k rests on a seeded sample of {report.shuffling.rows:,} rows.")
    if report.prediction and report.prediction.sampled:
        sentences.append(f"The models use a seeded sample of {report.prediction.rows:,} rows.")
    return sentences


def _left_out(report: Conclusion) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in report.columns_skipped.items():
        by_reason.setdefault(reason, []).append(name)
    return [f"{listed(names, 20)}: {reason}" for reason, names in by_reason.items()]


def _wrap(text: str, width: int, title: str = "") -> str:
    indent = " " * (len(title) + 2) if title else ""
    return textwrap.fill(
        printable(text), width, initial_indent=title, subsequent_indent=indent, break_on_hyphens=False
    )
