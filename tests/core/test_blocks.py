import io
import os
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import ThreadpoolController, threadpool_limits

from dr_lessons import distance_preservation, fit_pca, neighbor_recall, trustworthiness
from dr_lessons._core import blocks
from dr_lessons._core.blocks import row_blocks, sum_blocks
from dr_lessons._core.map_pairs import MIN_THREADED_POINTS
from dr_lessons.methods.tsne import forces

TEN = row_blocks(10, 1, cells=1)


@pytest.fixture
def two_threads(two_threads):
    if blocks._threads() != 2:
        pytest.skip("threadpoolctl cannot control this BLAS")


def runs_on_this_thread():
    here = threading.get_ident()
    return sum_blocks(lambda _: threading.get_ident() == here, TEN) == 10


def test_blas_is_held_to_one_thread_meanwhile_and_restored_after_an_error(two_threads):
    assert not runs_on_this_thread()
    assert sum_blocks(lambda _: blocks._threads(), TEN) == 10
    with pytest.raises(ZeroDivisionError):
        sum_blocks(lambda rows: 1 / (rows.start - 5), TEN)
    assert blocks._threads() == 2
    assert not runs_on_this_thread()


def test_callers_on_several_threads_leave_blas_as_it_was(two_threads):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: sum_blocks(lambda rows: rows.start, TEN), range(40))) == {45}
    assert blocks._threads() == 2


def test_a_blas_limit_of_one_starts_no_thread():
    with threadpool_limits(1):
        assert runs_on_this_thread()


@pytest.mark.parametrize("limit", [None, "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"])
def test_a_blas_that_threadpoolctl_cannot_see_gets_the_cores_unless_limited(limit, monkeypatch):
    monkeypatch.setattr(blocks, "_blas", lambda: ThreadpoolController().select(user_api="none"))
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(os, "environ", {limit: "1"} if limit else {})
    assert runs_on_this_thread() == bool(limit)


def test_a_browser_starts_no_thread(two_threads, monkeypatch):
    monkeypatch.setattr(sys, "platform", "emscripten")
    assert runs_on_this_thread()


def test_threads_do_not_change_a_result(two_threads):
    X = np.random.default_rng(0).normal(size=(1800, 5))
    threaded = distance_preservation(X, X[:, :2]), trustworthiness(X, X[:, :2])
    with threadpool_limits(1):
        assert (distance_preservation(X, X[:, :2]), trustworthiness(X, X[:, :2])) == threaded


def test_threads_do_not_change_the_forces_on_a_map(two_threads):
    rng, n = np.random.default_rng(0), MIN_THREADED_POINTS
    P, Y = rng.random((n, n), dtype="f4"), rng.normal(size=(n, 2)).astype("f4")
    threaded = forces(P + P.T, Y)
    with threadpool_limits(1):
        np.testing.assert_array_equal(forces(P + P.T, Y), threaded)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("measure", [distance_preservation, neighbor_recall, trustworthiness])
@pytest.mark.parametrize(("stream", "shown"), [(Terminal, True), (io.StringIO, False)])
def test_a_progress_bar_shows_only_in_a_terminal(measure, stream, shown, monkeypatch):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(blocks, "PROGRESS_DELAY", 0)
    X = np.random.default_rng(0).normal(size=(1100, 3))
    measure(X, X)
    assert (measure.__name__.replace("_", " ") in sys.stderr.getvalue()) == shown


def test_threadpoolctl_and_tqdm_are_optional(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setitem(sys.modules, "tqdm", None)
    monkeypatch.setitem(sys.modules, "threadpoolctl", None)
    assert sum_blocks(lambda rows: rows.start, TEN, "sum") == 45
    assert runs_on_this_thread()


def peak_megabytes(call, *args):
    tracemalloc.start()
    try:
        call(*args)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "form",
    [np.asarray, np.float32, lambda X: pd.DataFrame(X).astype({0: "f4"}), lambda X: X[:, [0, *range(49)]]],
    ids=["float64", "float32", "mixed frame", "dependent columns"],
)
def test_a_tall_fit_never_copies_the_table(form, two_threads):
    X = form(np.random.default_rng(0).random((150_000, 50)))  # 60 MB
    assert peak_megabytes(lambda: fit_pca(X).errors(X)) < 15


@pytest.mark.parametrize("measure", [distance_preservation, neighbor_recall, trustworthiness])
@pytest.mark.parametrize("levels", [2, 10**6], ids=["ties", "no ties"])
def test_pairwise_measures_never_hold_all_pairs(measure, levels, two_threads):
    X = np.random.default_rng(0).integers(levels, size=(5000, 4))  # all pairs take 200 MB
    assert peak_megabytes(measure, X, X[:, :1]) < 50
