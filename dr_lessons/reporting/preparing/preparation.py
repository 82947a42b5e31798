"""The one preparation: learned from training rows, and applied to held-out rows and to new files alike."""

from dataclasses import dataclass, replace

import numpy as np

from dr_lessons.methods.filling import fill_with_means
from dr_lessons.methods.scaling import fit_scaling
from dr_lessons.reporting.preparing.filling import Filler, learn_filler
from dr_lessons.reporting.preparing.table import Column


@dataclass(frozen=True, eq=False)
class Preparation:
    """Turns a table's cells into a complete, centered and scaled matrix.

    A number is divided by its standard deviation. An indicator is divided by the root of its level's
    frequency, as in the factor analysis of mixed data (FAMD): a category with m levels weighs as much as
    m - 1 numbers, so that yes and no weigh as much as 1 and 0.

    Attributes:
        center: What is subtracted from each prepared column.
        spread: What it is then divided by. 0 marks one that did not vary, and which gives zeros.
    """

    columns: list[Column]
    center: np.ndarray
    spread: np.ndarray
    filler: Filler | None = None

    def scale(self, X: np.ndarray, *, overwrite: bool = False) -> np.ndarray:
        """The scaled rows, with NaN where a cell is missing or its level is new."""
        Z = _expand(X, self.columns, self.center > 0)
        Z = np.subtract(Z, self.center, out=Z if overwrite or Z is not X else None)
        Z *= np.divide(1, self.spread, out=np.zeros_like(self.spread), where=self.spread > 0)
        return Z

    def fill(self, Z: np.ndarray) -> np.ndarray:
        """Fill the gaps of scaled rows in place. Without a filler, they get the means."""
        if np.isnan(Z.sum()):
            if self.filler:
                self.filler.fill(Z)
            else:
                Z[np.isnan(Z)] = 0
        return Z

    def transform(self, X: np.ndarray) -> np.ndarray:
        """The scaled and filled rows."""
        return self.fill(self.scale(X))


def learn_scaling(X: np.ndarray, columns: list[Column]) -> Preparation:
    """The centers and spreads of the known cells, without a filler."""
    cells = _expand(X, columns)
    known: np.ndarray | int = len(cells)
    if np.isnan(cells.sum()):
        known = np.count_nonzero(~np.isnan(cells), axis=0).clip(1)
        cells = fill_with_means(cells, np.nansum(cells, axis=0) / known)
    scaling = fit_scaling(cells)
    spread = scaling.std * np.sqrt(len(cells) / known)
    is_indicator = np.array([bool(column.levels) for column in columns]).repeat(widths(columns))
    spread[is_indicator] = np.sqrt(scaling.mean[is_indicator].clip(0))
    return Preparation(columns, scaling.mean, np.where(scaling.constant, 0, spread))


def learn_preparation(X: np.ndarray, columns: list[Column], *, always_fill: bool = False) -> Preparation:
    """Learn from training rows. A filler is learned if they have gaps, or if later rows may."""
    preparation = learn_scaling(X, columns)
    if not (always_fill or np.isnan(X.sum())):
        return preparation
    return replace(preparation, filler=learn_filler(preparation.scale(X[:: 1 + len(X) // 20_000])))


def widths(columns: list[Column]) -> list[int]:
    """How many prepared columns each column gives."""
    return [len(column.levels) if column.levels else 1 for column in columns]


def owners(columns: list[Column]) -> np.ndarray:
    """For each prepared column, the position of the column that it comes from."""
    return np.arange(len(columns)).repeat(widths(columns))


def _expand(X: np.ndarray, columns: list[Column], seen: np.ndarray | None = None) -> np.ndarray:
    """Give each level an indicator. A level that was not `seen` counts as missing."""
    if not any(column.levels for column in columns):
        return X
    ends = np.cumsum(widths(columns))
    out = np.empty((len(X), ends[-1]), order="F")
    for cells, column, block in zip(X.T, columns, map(slice, [0, *ends], ends), strict=False):
        out[:, block] = cells[:, None] == np.arange(len(column.levels)) if column.levels else cells[:, None]
        if column.levels:
            known = out[:, block] if seen is None else out[:, block][:, seen[block]]
            out[~known.any(axis=1), block] = np.nan
    return out


def own_units(spread: np.ndarray) -> np.ndarray:
    """What undoes the scaling. A column that the largest one would drown in rounding stays at zero."""
    return np.where(spread > 1e-12 * spread.max(), spread, 0)
