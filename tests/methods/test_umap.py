import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dr_lessons import fit_pca, neighbor_recall
from dr_lessons.data.datasets import load_dataset
from dr_lessons.data.shapes import swiss_roll
from dr_lessons.data.subscribers import load_subscribers
from dr_lessons.methods.scaling import fit_scaling
from dr_lessons.methods.umap import MAX_ROWS, A, B, neighbor_graph, pull, push, umap


def as_matrix(links, strengths):
    matrix = np.zeros((links.max() + 1,) * 2)
    matrix[*links] = strengths
    return matrix


def test_recall_is_close_to_umap_learns():
    # The means of UMAP(random_state=seed) for seeds 0 to 2 in umap-learn 0.6.1, which takes a minute to
    # compile. The benchmarks compare with it live.
    train = load_subscribers().train
    tables = swiss_roll(756)[0], fit_scaling(train).transform(train), load_dataset("digits").X[:756]
    ours = [np.mean([neighbor_recall(X, umap(X, seed=seed), 10) for seed in range(3)]) for X in tables]
    assert ours == pytest.approx([0.772, 0.614, 0.618], abs=0.03)


def test_it_keeps_far_more_neighbors_than_pca():
    X = load_dataset("digits").X[:500]
    flat = fit_pca(X, scale=False).transform(X, 2)
    assert neighbor_recall(X, umap(X), 10) > neighbor_recall(X, flat, 10) + 0.25


@given(st.integers(0, 2**32), st.integers(1, 19))
def test_the_graph_is_symmetric_and_links_every_row_with_certainty(seed, k):
    X = np.random.default_rng(seed).integers(5, size=(20, 2)).astype(float)
    graph = as_matrix(*neighbor_graph(X, k))
    assert (graph == graph.T).all() and graph.min() >= 0 and not graph.diagonal().any()
    assert (graph.max(axis=1) == 1).all()


def test_pull_and_push_are_slopes_of_the_closeness():
    distances = np.linspace(1, 5, 9)
    near, far = (1 / (1 + A * (distances + nudge) ** (2 * B)) for nudge in (-1e-6, 1e-6))
    np.testing.assert_allclose(pull(distances**2) * distances, np.log(far / near) / 2e-6, rtol=1e-6)
    np.testing.assert_allclose(
        push(distances**2) * distances, np.log((1 - far) / (1 - near)) / 2e-6, rtol=2e-3
    )


@pytest.mark.parametrize("neighbors", [1, 21, 2.5])
def test_a_neighborhood_that_the_rows_cannot_have_is_refused(neighbors):
    with pytest.raises(ValueError, match=r"neighbors.*2 to 20"):
        umap(swiss_roll(20)[0], neighbors=neighbors)


def test_too_many_rows_are_sent_to_umap_learn():
    with pytest.raises(ValueError, match=r"20,001 rows.*20,000.*umap-learn"):
        umap(np.zeros((MAX_ROWS + 1, 2)))
