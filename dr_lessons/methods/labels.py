"""Checks on the labels that a caller passes in."""

import numpy as np
from numpy.typing import ArrayLike


def as_labels(y: ArrayLike, n_rows: int | None = None) -> np.ndarray:
    """Return `y` as a flat array with at least one label, and one for each of `n_rows` rows if given."""
    labels = np.asarray(y)
    if labels.ndim != 1 or not labels.size:
        raise ValueError(f"y must be a flat, non-empty sequence of labels, got shape {labels.shape}.")
    if n_rows is not None and len(labels) != n_rows:
        raise ValueError(f"y must have one label for each of the {n_rows} rows, got {len(labels)}.")
    return labels


def as_binary(y: ArrayLike, n_rows: int) -> np.ndarray:
    """Return `y` as booleans, if it holds a 0 or a 1 for each of `n_rows` rows."""
    labels = as_labels(y, n_rows)
    others = labels[(labels != 0) & (labels != 1)]
    if others.size:
        raise ValueError(f"y must hold only 0 and 1, got {others[0]}. For one class of many, pass y == c.")
    return labels == 1
