"""Turning components so that each leans on a few columns."""

import numpy as np

from dr_lessons.methods.pca import PCAFit
from dr_lessons.methods.svd import signs

MOST_ROTATED = 40


def rotated_loadings(pca: PCAFit, k: int) -> np.ndarray:
    """The varimax rotation of the first k directions, each times its deviation; the strongest comes first."""
    if not 2 <= k <= MOST_ROTATED:
        return np.zeros((0, pca.directions.shape[1]))
    start = pca.directions[:k].T * np.sqrt(pca.variances[:k] / pca.variances[0])
    rotated, reached = start, 0.0
    for _ in range(500):
        left, values, right = np.linalg.svd(start.T @ (rotated * (rotated**2 - (rotated**2).mean(axis=0))))
        rotated = start @ left @ right
        if values.sum() <= reached * (1 + 1e-10):
            break
        reached = values.sum()
    rows = rotated.T[np.argsort(-(rotated**2).sum(axis=0), kind="stable")] * np.sqrt(pca.variances[0])
    return rows * signs(rows)[:, None]
