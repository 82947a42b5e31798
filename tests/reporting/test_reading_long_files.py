"""A long file is planned from its first rows, sampled and read on threads. None of that may show."""

import io

import numpy as np
import pandas as pd
import pytest

from dr_lessons.reporting import TableError
from dr_lessons.reporting.reading import delimited
from dr_lessons.reporting.reading.cells import THREADED_ROWS

N = THREADED_ROWS + 1
USED = ["price", "count", "open", "weight"]


@pytest.fixture
def orders():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": np.arange(N),
            "buyer": [f"Buyer {i}" for i in range(N)],
            "price": rng.normal(50, 20, N).round(2),
            "town": [f"Town {i}" for i in rng.permutation(N) % (N // 3)],
            "count": rng.integers(0, 9, N).astype(object),
            "day": (np.datetime64("2020-01-01") + rng.integers(0, 999, N)).astype(str),
            "tax": 7,
            "open": rng.random(N) < 0.5,
            "weight": np.where(rng.random(N) < 0.1, np.nan, rng.random(N)),
        }
    )


@pytest.mark.parametrize("dialect", [{}, {"sep": ";", "decimal": ","}])
@pytest.mark.parametrize("ending", ["", "Source: the till\n"])
def test_the_numbers_are_those_of_pandas(read, orders, dialect, ending):
    content = orders.to_csv(index=False, **dialect)
    table = read(content + ending)
    assert table.names == USED
    np.testing.assert_allclose(table.X, pd.read_csv(io.StringIO(content), **dialect)[USED].astype(float))
    assert table.missing == {"weight": orders["weight"].isna().sum()}
    assert table.skipped == {
        "id": "row id",
        "buyer": "names or free text",
        "town": f'text with {N // 3:,} values, such as "{orders["town"][0]}"',
        "day": "dates or times",
        "tax": "constant",
    }


def test_a_late_fraction_needs_no_second_parse(read, orders, monkeypatch):
    monkeypatch.delattr(delimited._Body, "parse_as_text")
    orders.loc[N - 1, "count"] = 2.5
    table = read(orders.to_csv(index=False))
    assert (table.X[-1, 1], table.keys["id"][-1].as_py()) == (2.5, N - 1)


def test_late_line_breaks_stay_in_their_cells(read, orders):
    orders.loc[300:, "buyer"] += "\nline" * 20
    table = read(orders.to_csv(index=False))
    assert table.keys["buyer"].to_pylist() == orders["buyer"].tolist()
    np.testing.assert_array_equal(table.X[:, 0], orders["price"])


@pytest.mark.parametrize("words", [slice(N - 1, N), slice(0, N // 2)])
def test_a_column_that_is_half_numbers_is_never_dropped_in_silence(read, orders, words):
    orders.iloc[words, 4] = "unknown"
    with pytest.raises(TableError, match=f'Row {words.start + 1}, column "count"'):
        read(orders)


def test_a_few_late_numbers_make_a_column(read, orders):
    table = read(orders.assign(refund=[""] * (N - 3) + ["1.5", "2", "9"]).to_csv(index=False))
    assert (table.names[-1], table.missing["refund"]) == ("refund", N - 3)


def test_a_mostly_empty_column_of_words_is_counted_whole(read, orders):
    gifts = [f"gift {i % 3000}" for i in range(9000)] + [""] * (N - 9000)
    assert read(orders.assign(gift=gifts)).skipped["gift"].startswith("text with 3,000 values")


def test_the_leftmost_fault_is_named(read, orders):
    orders.loc[N - 1, "price"] = orders.loc[0, "weight"] = np.inf
    with pytest.raises(TableError, match='column "price"'):
        read(orders)
