"""Quick ways through long columns."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import pyarrow as pa

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADED_ROWS = 50_000
_TEXT = (pa.string(), pa.large_string())


def each_column(work: Callable[[Item], Result], columns: Iterable[Item], rows: int) -> list[Result]:
    """Map in order, on threads if the columns are long. Of several errors, the leftmost is raised."""
    if rows < THREADED_ROWS:
        return list(map(work, columns))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, columns))


def is_text(column: pa.ChunkedArray) -> bool:
    """Whether the column holds strings."""
    return column.type in _TEXT


def sample_cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A seeded sample, in order. If half of the cells repeat another, it expects 18 repeats or more."""
    size = max(2_000, 6 * math.isqrt(len(column)))
    if len(column) <= size:
        return column
    return column.take(np.sort(np.random.default_rng(0).choice(len(column), size, replace=False)))


def may_hold(text: pa.ChunkedArray, character: bytes) -> bool:
    """Whether any cell may hold the character: one look at all the bytes, not one at each cell."""
    return any(character in data.to_pybytes() for data in _bytes(text))


def is_bare(text: pa.ChunkedArray) -> bool:
    """Whether the cells surely hold no space of any kind and no quote."""
    # As signed bytes, spaces, control characters and all that is not ASCII come before the quote.
    return all(np.frombuffer(data, np.int8).min() > ord('"') for data in _bytes(text))


def _bytes(text: pa.ChunkedArray) -> Iterable[pa.Buffer]:
    return filter(None, (chunk.buffers()[2] for chunk in text.chunks))
