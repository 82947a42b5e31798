import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from dr_lessons import fit_pca

pytestmark = pytest.mark.usefixtures("two_threads")
# One shape for each route: small, tall in one block, tall on threads, square, wide, wide on threads.
SHAPES = [(40, 6), (900, 12), (60_000, 12), (20, 20), (15, 70), (40, 16_000)]


def correlated(n, d, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)) * rng.uniform(1, 3, d) + rng.normal(size=(n, 1))


def with_spectrum(n, d, values):
    """A centered table with exactly these singular values."""
    rng = np.random.default_rng(0)
    left = rng.normal(size=(n, len(values)))
    left = np.linalg.qr(left - left.mean(axis=0))[0]
    return (left * values) @ np.linalg.qr(rng.normal(size=(d, len(values))))[0].T


def assert_matches_lapack(X, scale=True):
    table = np.array(X, dtype=float)
    for _ in range(2):  # the second pass removes the rounding of the first mean
        table -= table.mean(axis=0)
    if scale:
        table /= table.std(axis=0)
    _, values, right = np.linalg.svd(table, full_matrices=False)
    pca, rank = fit_pca(X, scale=scale), np.linalg.matrix_rank(table)
    assert pca.rank == rank
    assert_allclose(pca.variances, values[:rank] ** 2 / len(table), rtol=1e-8)
    assert_allclose(np.abs(pca.directions @ right[:rank].T), np.eye(rank), atol=1e-7)
    assert pca.errors(X)[-1] == 0


@pytest.mark.parametrize("shape", [*SHAPES, (30, 1), (2, 5), (2, 1)])
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(("offset", "dtype"), [(0, "f8"), (1.7e9, "f8"), (1e4, "f4")])
def test_matches_an_svd_whatever_the_means(shape, scale, offset, dtype):
    assert_matches_lapack((correlated(*shape) + offset).astype(dtype), scale)


def test_matches_scikit_learn_on_wine_signs_included():
    X = load_wine().data
    scaled = StandardScaler().fit_transform(X)
    peer, pca = PCA(4, svd_solver="full").fit(scaled), fit_pca(X)
    assert_allclose(pca.shares[:4], peer.explained_variance_ratio_)
    assert_allclose(pca.transform(X, 4), peer.transform(scaled), atol=1e-10)
    rebuilt = peer.inverse_transform(peer.transform(scaled))
    assert_allclose(pca.reconstruct(X, 4), rebuilt * X.std(axis=0) + X.mean(axis=0))
    assert_allclose(pca.inverse_transform(pca.transform(X, 4)), pca.reconstruct(X, 4))


@pytest.mark.parametrize("scale", [True, False])
def test_two_float32_rows_far_from_zero(scale):
    pca = fit_pca(np.array([[20001, 20000], [20000, 20001]], dtype=np.float32), scale=scale)
    assert_allclose(pca.directions, [[0.5**0.5, -(0.5**0.5)]])


@pytest.mark.parametrize("shape", [(60, 10), (2000, 10), (60_000, 10), (11, 300)])
@pytest.mark.parametrize("digits", [2.9, 4, 8, 10])
def test_small_variances_survive(shape, digits):
    values = np.logspace(0, -digits, 10)
    pca = fit_pca(with_spectrum(*shape, values), scale=False)
    assert_allclose(pca.variances, values**2 / shape[0], rtol=10 ** max(digits - 14, -8))
    assert_allclose(pca.directions @ pca.directions.T, np.eye(10), atol=1e-9)


@pytest.mark.parametrize("shape", [(60, 30), (2000, 30), (30_000, 30), (20, 300)])
def test_rank_tells_small_components_from_absent_ones(shape):
    assert fit_pca(with_spectrum(*shape, np.logspace(0, -9, 12)), scale=False).rank == 12


@pytest.mark.parametrize("n", [50, 2000, 120_000])
@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_indicators_that_sum_to_one_lose_a_component(n, offset):
    X = np.eye(5)[np.random.default_rng(0).choice(5, n, p=[0.1, 0.15, 0.2, 0.25, 0.3])] + offset
    pca = fit_pca(X)
    assert (pca.rank, pca.errors(X)[-1]) == (4, 0)


@pytest.mark.parametrize("seed", range(5))
def test_dependent_columns_of_very_different_sizes(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(3000, 8)) * np.logspace(0, -7, 8) @ rng.normal(size=(8, 14))
    pca = fit_pca(X, scale=False)
    values = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)[:8]
    assert_allclose(pca.variances, values**2 / 3000, rtol=1e-7)
    assert pca.errors(X)[-1] == 0


def test_sampled_rows_that_are_all_outliers_do_not_spoil_the_fit():
    X = correlated(150_000, 3)
    X[::10_000, 0] += 1e9
    assert_allclose(fit_pca(X).scaling.std, X.T.copy().std(axis=1), rtol=1e-13)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_constant_columns_add_nothing(shape, scale, dtype):
    X = correlated(*shape).astype(dtype)
    nearly_one = np.sin(X[:, 0]) ** 2 + np.cos(X[:, 0]) ** 2
    assert np.ptp(nearly_one) > 0
    padded = np.column_stack(
        [nearly_one, 1.7e9 * nearly_one, 0 * nearly_one, np.full_like(nearly_one, 0.1), X]
    )
    pca = fit_pca(padded, scale=scale)
    assert_allclose(pca.variances, fit_pca(X, scale=scale).variances, rtol=1e-8)
    assert not pca.directions[:, :4].any()
    assert pca.errors(padded)[-1] == 0


def test_digits_have_three_blank_pixels():
    assert fit_pca(load_digits().data).rank == 61


@pytest.mark.parametrize("n", [1, 2, 9])
def test_a_table_without_variation_has_rank_zero(n):
    pca = fit_pca(np.full((n, 2), 0.1))
    assert pca.rank == len(pca.shares) == 0
    assert pca.transform([[3.1, 4.1]]).shape == (1, 0)
    assert_allclose(pca.reconstruct([[3.1, 4.1]]), [[0.1, 0.1]])
    assert_allclose(pca.errors([[3.1, 4.1]]), [5])


@pytest.mark.parametrize("shape", SHAPES)
def test_errors_are_distances_to_the_rebuilt_rows(shape):
    pca, held_out = fit_pca(correlated(*shape)), correlated(*shape, seed=1)
    residuals = ((held_out - pca.reconstruct(held_out, k)) / pca.scaling.std for k in range(pca.rank + 1))
    assert_allclose(pca.errors(held_out), [np.linalg.norm(r, axis=1).mean() for r in residuals], atol=1e-11)


def test_a_tiny_step_out_of_the_training_span_is_kept():
    pca = fit_pca([[0, 0, 5], [1, 0, 5], [0, 2, 5]], scale=False)
    assert pca.errors([[1, 1, 5 + 1e-9]])[-1] == pytest.approx(1e-9, rel=1e-5)


def test_duplicate_rows_in_a_wide_table():
    assert_matches_lapack(np.tile(correlated(5, 40), (3, 1)))


@pytest.mark.parametrize("seed", range(20))
def test_tied_loadings_give_the_first_a_plus(seed):
    assert (fit_pca(correlated(30, 2, seed)).directions[:, 0] > 0).all()


def read_only(X, _):
    X.flags.writeable = False
    return X


def mapped(X, folder):
    np.save(folder / "X.npy", X)
    return np.load(folder / "X.npy", mmap_mode="r")


FORMS = {
    "bool": lambda X, _: X.astype(bool),
    "uint8": lambda X, _: X.astype(np.uint8),
    "int64": lambda X, _: X.astype(np.int64),
    "float16": lambda X, _: X.astype(np.float16),
    "long double": lambda X, _: X.astype(np.longdouble),
    "big-endian": lambda X, _: X.astype(">f8"),
    "fortran": lambda X, _: np.asfortranarray(X),
    "strided": lambda X, _: np.repeat(X, 2, axis=1)[:, ::2],
    "read-only": read_only,
    "memory-mapped": mapped,
    "frame": lambda X, _: pd.DataFrame(X),
    "mixed frame": lambda X, _: pd.DataFrame(X).astype({0: bool, 1: "Int64", 2: "f4", 3: "double[pyarrow]"}),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shape", [(50, 6), (6, 50), (110_000, 20)])
def test_every_form_of_a_table_gives_the_same_fit_and_is_left_alone(form, shape, tmp_path):
    X = (correlated(*shape) > 0).astype(float)
    table, expected = FORMS[form](X.copy(), tmp_path), fit_pca(X)
    pca = fit_pca(table)
    assert_allclose(pca.reconstruct(table, 2), expected.reconstruct(X, 2), atol=1e-9)
    assert_allclose(pca.errors(table), expected.errors(X), atol=1e-9)
    assert_array_equal(np.asarray(table, dtype=float), X)


@pytest.mark.parametrize("k", [-1, 4, 1.5, True, "2"])
def test_k_out_of_range(k):
    X = correlated(9, 3)
    with pytest.raises(ValueError, match=rf"k={k!r} .* from 0 to 3 \(the rank\)"):
        fit_pca(X).reconstruct(X, k)


def test_a_fit_survives_pickle():
    X = correlated(9, 3)
    assert_array_equal(pickle.loads(pickle.dumps(fit_pca(X))).transform(X), fit_pca(X).transform(X))


@given(arrays(np.int8, array_shapes(min_dims=2, max_dims=2, max_side=9)), st.booleans())
def test_properties_of_any_small_table(X, scale):
    pca = fit_pca(X, scale=scale)
    scores, errors = pca.transform(X), pca.errors(X)
    assert pca.rank == np.linalg.matrix_rank(X.astype(int) - X[0])
    assert_allclose(scores.T @ scores / len(X), np.diag(pca.variances), atol=1e-8)
    assert_allclose(pca.reconstruct(X), X, atol=1e-8)
    assert_allclose(pca.transform(X[::2]), scores[::2], atol=1e-12)
    assert (np.diff(errors) <= 0).all() and errors[-1] == 0
    assert (pca.directions.max(axis=1) >= -pca.directions.min(axis=1) - 1e-6).all()


def test_a_first_fit_loads_nothing_heavy():
    code = "import sys, dr_lessons; dr_lessons.fit_pca([[1, 2], [3, 5], [4, 4]]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "numpy" in loaded.split()
    assert not {"scipy", "sklearn", "pandas", "threadpoolctl", "tqdm", "matplotlib"} & set(loaded.split())
