from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

from dr_lessons import distance_preservation
from dr_lessons.measures.distances import distance_ratios

pytestmark = pytest.mark.usefixtures("two_threads")
BASE = np.random.default_rng(0).normal(size=(1100, 6))
TABLES = {
    "plain": BASE,
    "large means": BASE + 1.7e9,
    "float32": (BASE + 1e4).astype(np.float32),
    "far clusters": BASE + 1e8 * (np.arange(1100) % 2)[:, None],
    "duplicates": np.vstack([BASE[:400]] * 3),
    "near duplicates": np.vstack([BASE[:500], BASE[:500] + 1e-7 * BASE[500:1000], BASE[:100] + 1e-14]),
    "boolean": BASE > 0,
}


def assert_matches_scipy(X, Y):
    before, after = pdist(X.astype(float)), pdist(Y.astype(float))
    ratios = after[before >= 1e-9] / before[before >= 1e-9]
    result = distance_preservation(X, Y)
    assert result.pairs == len(ratios)
    assert result.mean_ratio == pytest.approx(ratios.mean(), rel=1e-10)
    assert result.preserved == np.mean(ratios >= 0.9 - 1e-12)
    assert_allclose(np.sort(distance_ratios(X, Y)), np.sort(ratios), rtol=1e-9)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("k", [1, 4])
def test_matches_scipy(name, k):
    assert_matches_scipy(TABLES[name], TABLES[name][:, :k])


def test_a_table_with_many_columns():
    X = np.random.default_rng(0).normal(size=(600, 700))
    assert_matches_scipy(X, X[:, :570])


@given(arrays(np.int8, st.tuples(st.integers(2, 20), st.just(3))))
def test_matches_scipy_on_any_small_table(X):
    assume((X[0] != X).any())
    assert_matches_scipy(X, X[:, :2])


@pytest.mark.parametrize("unit", [1e-100, 1e-10, 1e10, 1e100])
def test_the_unit_does_not_matter(unit):
    X = TABLES["near duplicates"]
    expected, result = distance_preservation(X, X[:, :3]), distance_preservation(X * unit, X[:, :3] * unit)
    assert astuple(result) == pytest.approx(astuple(expected), rel=1e-9)


def test_one_far_row_does_not_put_the_others_in_one_place():
    X = np.vstack([np.full(6, 1e20), BASE[:99]])
    assert distance_preservation(X, X).pairs == 100 * 99 // 2


def test_a_ratio_of_exactly_nine_tenths_is_preserved():
    assert distance_preservation(BASE, 0.9 * BASE).preserved == 1


@pytest.mark.parametrize(
    ("X", "Y", "message"),
    [
        (BASE[:5], BASE[:4], "X has 5 rows and Y has 4"),
        (BASE[:1], BASE[:1], "at least 2 rows"),
        (np.ones((3, 2)), BASE[:3], "No two rows"),
        (BASE * 1e-170, BASE, "X varies by less than"),
        (BASE[:2], [[1], [np.nan]], "Y has a missing value"),
    ],
)
def test_what_cannot_be_measured_is_refused(X, Y, message):
    with pytest.raises(ValueError, match=message):
        distance_preservation(X, Y)


def test_too_many_ratios_to_list():
    with pytest.raises(ValueError, match="at most 10,000"):
        distance_ratios(np.ones((10_001, 1)), np.ones((10_001, 1)))
