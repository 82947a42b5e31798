"""Rows that may be taken as independent, which is what shuffling assumes.

Unrelated series look related, and so do unrelated columns of a few subjects. Their changes, and the subjects'
means, do not.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from dr_lessons.methods.scaling import fit_scaling
from dr_lessons.reporting.measuring.splits import distinct, duplicate_groups
from dr_lessons.reporting.preparing.preparation import learn_scaling, owners
from dr_lessons.reporting.preparing.table import Table, sample, spaced

ROWS, MEANS, CHANGES = "rows", "group means", "changes"
_MOST_ROWS, _MOST_CELLS, _FEWEST_CHANGES = 10_000, 2_000_000, 10

View = tuple[str, np.ndarray, np.ndarray]
"""What its rows are; the centered rows; and for each of their columns, the table's column that it is of."""


def independent_views(table: Table, copies: np.ndarray, rng: np.random.Generator) -> Iterator[View]:
    """One view of independent rows, or several of rows that belong together."""
    most = int(np.clip(_MOST_CELLS // len(table.names), 200, _MOST_ROWS))
    dependence = table.dependence
    if dependence.kind == "independent":
        yield ROWS, *_scaled(table, _independent_rows(table.X, copies, most, rng))
        return
    rows = np.argsort(dependence.position, kind="stable")[spaced(len(table.X), 2 * most)]
    Z, owner = _scaled(table, rows)
    if dependence.kind == "groups":
        groups = dependence.position[rows]
        yield MEANS, _evened(pd.DataFrame(Z).groupby(groups).mean().to_numpy()), owner
        pairs = np.flatnonzero(groups[:-1:2] == groups[1::2]) * 2
        if len(pairs) >= _FEWEST_CHANGES:
            yield CHANGES, _evened(Z[pairs + 1] - Z[pairs]), owner
        return
    for stretch in (1, 4, 16, 64):  # Noise hides a slow movement from short stretches.
        count = len(Z) // (2 * stretch)
        if stretch == 1 or count >= _FEWEST_CHANGES:
            means = Z[: 2 * stretch * count].reshape(count, 2, stretch, -1).mean(axis=2)
            # With these signs, centering does not remove a steady trend that the columns share.
            yield CHANGES, _evened((means[:, 1] - means[:, 0]) * (-1) ** np.arange(count)[:, None]), owner


def _independent_rows(X: np.ndarray, copies: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    rows = np.arange(len(X))
    if copies.max() + 1 < len(X) and not _repeats_by_chance(X[sample(rows, most, rng)], rng):
        rows = distinct(rows, copies)  # Copies of rows would make chance ties look real.
    rows = sample(rows, most, rng)
    filled = rows[~np.isnan(X[rows]).all(axis=1)]
    return filled if len(filled) > 2 else rows


def _repeats_by_chance(rows: np.ndarray, rng: np.random.Generator) -> bool:
    """Whether rows repeat even with each column shuffled, as they do when columns have few values."""
    return duplicate_groups(rng.permuted(rows, axis=0)).max() + 1 < 0.95 * len(rows)


def _scaled(table: Table, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Gaps get means here: a filler would plant the very ties that the test looks for."""
    # Two levels are one number. The order of the file's columns must not steer the shuffles.
    columns = [replace(c, levels=None) if c.levels and len(c.levels) == 2 else c for c in table.columns]
    X = table.X[rows]
    order = np.lexsort(pd.DataFrame(X[:100]).rank().to_numpy())
    X, columns = X[:, order], [columns[j] for j in order]
    return learn_scaling(X, columns).transform(X), owners(columns)


def _evened(rows: np.ndarray) -> np.ndarray:
    """Give the columns one size, and then the rows: a jump that all columns make at once is no tie."""
    rows = fit_scaling(rows).transform(rows)
    if rows.shape[1] > 2:
        rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
    return fit_scaling(rows).transform(rows)
