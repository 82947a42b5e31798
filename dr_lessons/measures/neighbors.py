"""Whether a row's neighbors stay its neighbors.

A row is not its own neighbor. Distances that agree when rounded to about nine
digits are tied, and ties go to the lowest row index. Time grows at worst with the square of the rows;
memory does not.
"""

import numpy as np
from numpy.typing import ArrayLike

from dr_lessons._core.blocks import sum_blocks
from dr_lessons._core.checks import check_count
from dr_lessons._core.pairs import Metric, Pairs, before_and_after
from dr_lessons._core.ranking import ranks, strips
from dr_lessons._core.search import find_neighbors


def nearest_neighbors(X: ArrayLike, k: int, *, metric: Metric = "euclidean") -> np.ndarray:
    """Return an n x `k` array with the indices of each row's nearest other rows, nearest first.

    `metric` is as for `neighbor_recall`.

    Examples:
        >>> nearest_neighbors([[0], [1], [2], [9]], k=2).tolist()
        [[1, 2], [0, 2], [1, 0], [2, 1]]

    Taught in [Neighbor embeddings](../lessons/neighbor-embeddings.md).
    """
    pairs = Pairs(X, "X", metric)
    if pairs.n < 2:
        raise ValueError("Neighbors need at least 2 rows, and X has 1.")
    k = check_count("k", k, 1, pairs.n - 1, "(the number of other rows)")
    return find_neighbors(pairs, k)


def neighbor_recall(X: ArrayLike, Y: ArrayLike, k: int = 10, *, metric: Metric = "euclidean") -> float:
    """Measure the fraction of each row's `k` nearest neighbors in `X` that are also its nearest in `Y`.

    Ties between distances go to the lowest row index.

    Args:
        X: The rows as the reduction saw them.
        Y: The same rows, reduced.
        k: The number of neighbors, from 1 to n - 1.
        metric: "euclidean", or "cosine" to compare the rows' directions alone, in both tables. A row of
            zeros has no direction, and is refused.

    Returns:
        The mean over rows: 1 if all neighbors are kept, and about k / (n - 1) for an unrelated `Y`.

    Examples:
        >>> neighbor_recall([[0], [1], [3], [7]], [[0], [1], [7], [3]], k=1)
        0.5

    Taught in [Neighbor embeddings](../lessons/neighbor-embeddings.md).
    """
    before, after = before_and_after(X, Y, metric=metric)
    k = check_count("k", k, 1, before.n - 1, "(the number of other rows)")
    return overlap(*(find_neighbors(pairs, k, "neighbor recall") for pairs in (before, after)))


def overlap(first: np.ndarray, second: np.ndarray) -> float:
    """The fraction of the neighbors in each row of `first` that the same row of `second` has too."""
    both = np.hstack([first, second])
    both.sort(axis=1)
    return int(np.count_nonzero(both[:, 1:] == both[:, :-1])) / first.size


def trustworthiness(X: ArrayLike, Y: ArrayLike, k: int = 10) -> float:
    """Measure whether the neighbors that `Y` shows were close in `X`.

    Each of a row's `k` nearest neighbors in `Y` is charged the number of places by which it missed the
    `k` nearest in `X`. Ties between distances go to the lowest row index.

    Args:
        X: The rows as the reduction saw them.
        Y: The same rows, reduced.
        k: The number of neighbors: at least 1, and less than half of the rows.

    Returns:
        One less the total charge over the worst possible: 1 at best, and about 0.5 for an unrelated `Y`.

    Examples:
        >>> trustworthiness([[0], [1], [3], [7]], [[0], [1], [7], [3]], k=1)
        0.625

    Taught in [Neighbor embeddings](../lessons/neighbor-embeddings.md).
    """
    before, after = before_and_after(X, Y, min_rows=3)
    n = before.n
    k = check_count("k", k, 1, (n - 1) // 2, f"(less than half of the {n} rows)")
    blocks, shown = strips(before), find_neighbors(after, k)

    def charge(rows: slice) -> int:
        places = ranks(before, np.arange(rows.start, rows.stop), shown[rows])
        return int(np.maximum(places - k, 0).sum(dtype=np.int64))

    return 1 - 2 * sum_blocks(charge, blocks, "trustworthiness") / (n * k * (2 * n - 3 * k - 1))
