import sys
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import manifold
from sklearn.datasets import load_digits
from sklearn.neighbors import NearestNeighbors

from dr_lessons import neighbor_recall, trustworthiness
from dr_lessons._core import ranking, search
from dr_lessons.measures.neighbors import nearest_neighbors

pytestmark = pytest.mark.usefixtures("two_threads")
BASE = np.random.default_rng(0).normal(size=(450, 6))
TABLES = {
    "plain": BASE,
    "large means": BASE + 1.7e9,
    "far clusters": BASE + 1e8 * (np.arange(450) % 2)[:, None] * [0, 0, 0, 0, 0, 1],
    "beyond float32": BASE * 1e30,
    "below float32": BASE * 1e-30,
    "one far row": np.vstack([BASE[1:] * 1e-25, np.ones(6)]),
    "closer than float32 tells": np.tile((2 * BASE[:45]).round(), (10, 1)) + BASE.round() / 1024,
    "duplicates": np.vstack([BASE[:150]] * 3),
    "boolean": BASE > 0,
    "one place": np.ones((450, 6)),
    "digits": load_digits().data[:700, 20:],
}


@pytest.fixture(autouse=True, scope="module")
def several_strips():
    with patch.object(ranking, "STRIP_CELLS", 2**16):
        yield


def full_order(X):
    squares = cdist(X.astype(float), X.astype(float), "sqeuclidean")
    np.fill_diagonal(squares, np.inf)
    return np.argsort(squares, axis=1, kind="stable")


def assert_matches_a_full_sort(X, Y, k):
    n, before, after = len(X), full_order(X), full_order(Y)[:, :k]
    places = np.take_along_axis(np.argsort(before, axis=1) + 1, after, axis=1)
    assert_array_equal(nearest_neighbors(X, k), before[:, :k])
    assert neighbor_recall(X, Y, k) == np.mean(places <= k)
    assert trustworthiness(X, Y, k) == 1 - 2 * (places - k).clip(0).sum() / (n * k * (2 * n - 3 * k - 1))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("k", [1, 3, 12, 200])
def test_matches_a_stable_sort_of_all_distances(name, k):
    assert_matches_a_full_sort(TABLES[name], TABLES[name][:, -2:], k)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(("columns", "k"), [(1, 32), (3, 1), (4, 12)])
def test_a_search_by_tree_gives_the_same(monkeypatch, name, columns, k):
    monkeypatch.setattr(search, "TREE_ROWS", 0)
    monkeypatch.setattr(search, "TREE_SHARE", 0.4)
    assert_matches_a_full_sort(TABLES[name][:, -columns:], TABLES[name][:, -2:], k)


@given(
    arrays(np.int8, st.tuples(st.integers(7, 60), st.just(1)) | st.tuples(st.integers(16, 60), st.just(2))),
    st.integers(1, 3),
)
def test_a_tree_gives_the_same_on_any_small_table(X, k):
    with patch.multiple(search, TREE_ROWS=0, TREE_SHARE=1):
        assert_matches_a_full_sort(X, X[:, :1], k)


def test_without_scipy_a_long_table_gives_the_same(monkeypatch):
    X = np.random.default_rng(0).integers(40, size=(search.TREE_ROWS, 2))
    by_tree = nearest_neighbors(X, 5)
    monkeypatch.setitem(sys.modules, "scipy", None)
    assert_array_equal(nearest_neighbors(X, 5), by_tree)


def test_a_table_with_many_columns():
    X = np.random.default_rng(0).normal(size=(800, 300))
    assert_matches_a_full_sort(X, X[:, :2], 5)


@given(arrays(np.int8, st.tuples(st.integers(7, 60), st.just(3))), st.integers(1, 3))
def test_matches_a_stable_sort_on_any_small_table(X, k):
    assert_matches_a_full_sort(X, X[:, :1], k)


def test_matches_scikit_learn_where_nothing_ties():
    expected = manifold.trustworthiness(BASE, BASE[:, :2], n_neighbors=7)
    assert trustworthiness(BASE, BASE[:, :2], 7) == pytest.approx(expected, abs=1e-14)


def test_ties_survive_the_rounding_of_a_rotation():
    X = load_digits().data[:600]
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(64, 64)))[0]
    assert_array_equal(nearest_neighbors(X @ rotation, 30), nearest_neighbors(X, 30))


def test_the_cosine_matches_scikit_learn_whatever_the_lengths_of_the_rows():
    X, search_by_angle = BASE + 0.5, NearestNeighbors(n_neighbors=7, metric="cosine")
    before, after = (search_by_angle.fit(T).kneighbors(return_distance=False) for T in (X, X[:, :3]))
    stretched = X * np.logspace(-200, 130, len(X))[:, None]
    assert_array_equal(nearest_neighbors(stretched, 7, metric="cosine"), before)
    kept = (before[:, :, None] == after[:, None, :]).sum() / before.size
    assert neighbor_recall(stretched, X[:, :3], 7, metric="cosine") == kept


def test_multiples_of_a_row_tie_by_the_cosine():
    X = np.outer(np.arange(1, 30), [1, 3, 7])
    assert_array_equal(nearest_neighbors(X, 3, metric="cosine")[3:], [[0, 1, 2]] * 26)


@pytest.mark.parametrize(
    ("metric", "message"), [("cosine", "Y has only zeros in row 1"), ("l1", "metric='l1'")]
)
def test_what_has_no_cosine_or_is_no_metric(metric, message):
    with pytest.raises(ValueError, match=message):
        neighbor_recall(BASE[:3], [[1], [0], [2]], 1, metric=metric)


def test_every_other_row_can_be_asked_for():
    assert_array_equal(nearest_neighbors(BASE[:40], 39), full_order(BASE[:40])[:, :39])


@pytest.mark.parametrize(
    ("measure", "k", "allowed"),
    [(neighbor_recall, 0, "1 to 9"), (neighbor_recall, 10, "1 to 9"), (trustworthiness, 5, "1 to 4")],
)
def test_k_out_of_range(measure, k, allowed):
    with pytest.raises(ValueError, match=f"k={k} .* {allowed}"):
        measure(BASE[:10], BASE[:10], k)
