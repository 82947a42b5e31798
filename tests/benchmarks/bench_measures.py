"""Measures over pairs of rows.

Each table is compared with its first two principal components, at ten neighbors. The peer of
`distance_preservation` divides two SciPy `pdist` arrays in place. The peer of `neighbor_recall` is
scikit-learn's `NearestNeighbors`, with brute force on the table and a k-d tree on the two components.
When the table itself has few columns, as in the last row, the peer uses a tree on both.
"""

from dataclasses import astuple

import numpy as np
from scipy.spatial.distance import pdist
from sklearn import manifold
from sklearn.neighbors import NearestNeighbors

from dr_lessons import distance_preservation, fit_pca, neighbor_recall, trustworthiness
from tests.benchmarks.harness import compare
from tests.benchmarks.tables import frame, size, table

K = 10


def scipy_preservation(X, Y):
    ratios = pdist(Y)
    ratios /= pdist(X)
    return ratios.mean(), np.count_nonzero(ratios >= 0.9) / len(ratios), len(ratios)


def sklearn_recall(X, Y):
    before, after = (NearestNeighbors(n_neighbors=K).fit(T).kneighbors(return_distance=False) for T in (X, Y))
    return (before[:, :, None] == after[:, None, :]).sum() / before.size


MEASURES = {
    "distance_preservation": (
        lambda X, Y: astuple(distance_preservation(X, Y)),
        "`pdist`",
        scipy_preservation,
    ),
    "trustworthiness": (
        lambda X, Y: trustworthiness(X, Y, K),
        "scikit-learn",
        lambda X, Y: manifold.trustworthiness(X, Y, n_neighbors=K),
    ),
    "neighbor_recall": (lambda X, Y: neighbor_recall(X, Y, K), "`NearestNeighbors`", sklearn_recall),
}


def measure(name, X, target=None):
    ours, peer_name, peer = MEASURES[name]
    Y = fit_pca(X, scale=False).transform(X, 2)
    peers = {peer_name: lambda: peer(X, Y)}
    return compare(f"`{name}`, {size(X)}", lambda: ours(X, Y), peers, target=target, memory_limit=100)


def rows():
    yield measure("distance_preservation", table(20_000, 50), 4)
    yield measure("trustworthiness", table(10_000, 50), 10)
    yield measure("neighbor_recall", table(10_000, 50))
    for name in MEASURES:
        yield measure(name, frame(table(3_000, 300)))
    yield measure("neighbor_recall", table(10_000, 3))
