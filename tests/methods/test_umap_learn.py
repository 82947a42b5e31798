import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from dr_lessons import neighbor_recall
from dr_lessons.data.datasets import load_dataset
from dr_lessons.data.shapes import swiss_roll
from dr_lessons.methods.umap import A, B, neighbor_graph, umap
from tests.methods.test_umap import as_matrix

pytestmark = pytest.mark.slow
DIGITS, ROLL = load_dataset("digits"), swiss_roll(300)[0]
OLD, NEW = np.split(np.flatnonzero(DIGITS.y < 3)[:39], [33])
PROGRAM = """
import sys
import numpy as np
from sklearn.neighbors import NearestNeighbors
from umap.umap_ import find_ab_params, fuzzy_simplicial_set
from dr_lessons.methods.umap_learn import map_with_umap_learn

X, new, roll = np.load(sys.argv[1]).values()
tight, places = map_with_umap_learn(X, new)
loose, _ = map_with_umap_learn(X, new[:1], min_dist=0.8)
distances, neighbors = NearestNeighbors(n_neighbors=15).fit(roll).kneighbors(roll)
graph = fuzzy_simplicial_set(roll, 15, None, "euclidean", knn_indices=neighbors, knn_dists=distances)[0]
curve = find_ab_params(spread=1, min_dist=0.1)
np.savez(sys.argv[1], tight=tight, places=places, loose=loose, graph=graph.toarray(), curve=curve)
"""


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    file = tmp_path_factory.mktemp("umap") / "rows.npz"
    np.savez(file, DIGITS.X[OLD], DIGITS.X[NEW], ROLL)
    # On so few rows, plain Python is done long before Numba would have compiled.
    plain = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    subprocess.run([sys.executable, "-c", PROGRAM, file], env=plain, check=True)
    return SimpleNamespace(**np.load(file))


def spacing(Y):
    """The typical distance to a point's nearest neighbor, relative to the size of the map."""
    return np.median(np.sort(cdist(Y, Y))[:, 1]) / Y.std(axis=0).mean()


def test_the_graph_and_the_curve_are_umap_learns(theirs):
    np.testing.assert_allclose(as_matrix(*neighbor_graph(ROLL, 14)), theirs.graph, atol=3e-3)
    assert tuple(theirs.curve) == pytest.approx((A, B), abs=1e-3)


def test_the_call_that_the_lesson_shows_does_what_the_lesson_says(theirs):
    X = DIGITS.X[OLD]
    recalls = [neighbor_recall(X, Y, 10) for Y in (theirs.tight, theirs.loose, umap(X))]
    assert np.ptp(recalls) < 0.05
    assert spacing(theirs.loose) > 1.5 * spacing(theirs.tight)
    assert (DIGITS.y[OLD][cdist(theirs.places, theirs.tight).argmin(axis=1)] == DIGITS.y[NEW]).all()
