"""The rows on which a label can be modeled."""

from dataclasses import dataclass

import numpy as np

from dr_lessons._core.words import counted, listed
from dr_lessons.reporting.limits import MIN_ROWS, TableError
from dr_lessons.reporting.measuring.splits import distinct
from dr_lessons.reporting.preparing.table import Label, sample
from dr_lessons.reporting.wording import quoted

MIN_CLASS_ROWS = 4
_MOST_ROWS, _MOST_CELLS = 10_000, 3_000_000


@dataclass(frozen=True)
class Task:
    """The rows that a model can use, and what to tell about the others."""

    label: Label
    rows: np.ndarray
    sampled: bool
    notes: list[str]


def make_task(label: Label, copies: np.ndarray, n_columns: int, seed: int) -> Task:
    """Leave out rows without a label and classes too rare to split, and sample a large table."""
    name, y, notes = quoted(label.name), label.values, []
    rows = np.flatnonzero(~np.isnan(y))
    if len(rows) < len(y):
        notes.append(f"The models leave out {counted(len(y) - len(rows), 'row')} without a label.")
    parts = [rows]
    if label.classes is not None:
        by_class = [rows[y[rows] == code] for code in range(len(label.classes))]
        common = [len(distinct(part, copies)) >= MIN_CLASS_ROWS for part in by_class]
        parts = [part for part, keep in zip(by_class, common, strict=True) if keep]
        if len(parts) < 2:
            raise TableError(
                f"The label {name} needs 2 classes with at least {MIN_CLASS_ROWS} distinct rows each."
            )
        if rare := [quoted(c) for c, keep in zip(label.classes, common, strict=True) if not keep]:
            notes.append(
                f"The models leave out classes with under {MIN_CLASS_ROWS} distinct rows: {listed(rare)}."
            )
    elif len(distinct(rows, copies)) < MIN_ROWS or np.ptp(y[rows]) == 0:
        raise TableError(f"The label {name} needs at least {MIN_ROWS} distinct rows and 2 different values.")

    most = int(np.clip(_MOST_CELLS // n_columns, 1_000, _MOST_ROWS))
    sampled = sum(map(len, parts)) > most
    if sampled:  # Each class has its own quota, so a rare one keeps all its rows.
        rng = np.random.default_rng(seed)
        parts = [sample(part, most // len(parts), rng) for part in parts]
    return Task(label, np.sort(np.concatenate(parts)), sampled, notes)
