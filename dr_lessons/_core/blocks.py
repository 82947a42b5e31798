"""Work through a large table in blocks that fit the processor's cache, on threads where there are any.

There are as many threads as NumPy's BLAS is allowed, so `OMP_NUM_THREADS=1` and threadpoolctl's limits
hold here too. Results are combined in block order, whichever thread finishes first.
"""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import cache
from importlib.util import find_spec
from typing import Any, TypeVar

import numpy as np

Part = TypeVar("Part")

BLOCK_CELLS = 2**17  # 1 MB of float64
MAX_THREADS = 8  # each holds a block's temporaries, so this bounds the memory
MIN_THREADED_BLOCKS = 4
PROGRESS_DELAY = 1.0  # seconds before a bar appears

# A BLAS limit is global to the process, so only one caller at a time may set and restore it.
_blas_lock = threading.Lock()


def row_blocks(rows: int, width: int, *, cells: int = BLOCK_CELLS, at_least: int = 1) -> list[slice]:
    """Cut `rows` rows of `width` cells into slices of about `cells` cells and `at_least` rows."""
    step = max(cells // max(width, 1), at_least)
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def sum_blocks(work: Callable[[Part], Any], blocks: list[Part], progress: str | None = None) -> Any:
    """Add up `work(block)` over the blocks. With `progress`, a long run shows a bar in a terminal."""
    if len(blocks) == 1:
        return work(blocks[0])
    total = 0
    with closing(map_blocks(work, blocks)) as results:
        for result in _with_bar(results, len(blocks), progress):
            total += result
    return total


def fill_blocks(
    out: np.ndarray, work: Callable[[Part], np.ndarray], blocks: list[Part], progress: str | None = None
) -> np.ndarray:
    """Set `out[block] = work(block)` for each block, a slice or an array of rows, and return `out`."""

    def fill(block: Any) -> int:
        out[block] = work(block)
        return 0

    sum_blocks(fill, blocks, progress)
    return out


def map_blocks(work: Callable[[Part], Any], blocks: list[Part]) -> Generator[Any, None, None]:
    """Yield `work(block)` for each block, in order."""
    if len(blocks) < MIN_THREADED_BLOCKS or (threads := _threads()) == 1 or not _blas_lock.acquire(False):
        yield from map(work, blocks)
        return
    try:
        from concurrent.futures import ThreadPoolExecutor

        with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
            # A short queue keeps few results in memory, and lets an error or Ctrl-C end the run soon.
            queue = deque(pool.submit(work, block) for block in blocks[: 2 * threads])
            for block in blocks[2 * threads :]:
                yield queue.popleft().result()
                queue.append(pool.submit(work, block))
            while queue:
                yield queue.popleft().result()
    finally:
        _blas_lock.release()


def _threads() -> int:
    if sys.platform == "emscripten" or not find_spec("threadpoolctl"):
        return 1
    limits = [library["num_threads"] for library in _blas().info()]
    return min(MAX_THREADS, *(limits or [_threads_by_environment()]))


def _threads_by_environment() -> int:
    """The threads allowed beside a BLAS that threadpoolctl cannot see, such as Apple's Accelerate."""
    limits = [os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")]
    return max(1, min((int(limit) for limit in limits if limit.isdecimal()), default=os.cpu_count() or 1))


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def _with_bar(results: Iterator[Any], count: int, label: str | None) -> Iterable[Any]:
    if not (label and sys.stderr and sys.stderr.isatty() and find_spec("tqdm")):
        return results
    from tqdm import tqdm

    return tqdm(results, desc=label, total=count, unit="block", delay=PROGRESS_DELAY, leave=False)
