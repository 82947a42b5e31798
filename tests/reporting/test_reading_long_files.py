"""A long file is sampled, and read in blocks and on threads. None of that may show."""

import numpy as np
import pandas as pd
import pytest

from dr_lessons.reporting.reading import read
from dr_lessons.reporting.reading.kinds import THREADED_ROWS

pytestmark = pytest.mark.usefixtures("two_threads")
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


@pytest.mark.parametrize(
    ("dialect", "ending"), [({}, "Source: the till\n"), ({"sep": ";", "decimal": ","}, "")]
)
def test_the_cells_are_those_that_were_written(orders, tmp_path, dialect, ending):
    (path := tmp_path / "t.csv").write_text(orders.to_csv(index=False, **dialect) + ending)
    sheet = read(path)
    for name in USED:
        np.testing.assert_array_equal(sheet.columns[name], orders[name].astype(float))
    assert sheet.columns["town"].to_pylist() == orders["town"].tolist()
    assert (sheet.dates, sheet.lines[-1]) == ({"day"}, N + 1)


def test_late_line_breaks_stay_in_their_cells(orders, tmp_path):
    orders.loc[300:, "buyer"] += "\nline" * 20
    orders.to_csv(tmp_path / "t.csv", index=False)
    assert read(tmp_path / "t.csv").columns["buyer"].to_pylist() == orders["buyer"].tolist()


@pytest.mark.parametrize("words", [slice(N - 1, N), slice(0, N // 2)])
def test_a_column_that_is_half_numbers_is_never_text_in_silence(orders, words):
    orders.iloc[words, 4] = "unknown"
    assert read(orders).faults["count"].startswith(f'Row {words.start + 1}, column "count"')


def test_a_few_late_numbers_make_a_column(orders):
    sheet = read(orders.assign(refund=[""] * (N - 3) + ["1.5", "2", "9"]))
    assert sheet.columns["refund"].drop_null().to_pylist() == [1.5, 2, 9]
