"""How many components stand out from shuffled columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from dr_lessons.methods.choosing import parallel_analysis, passes_in_a_row, variance_shares
from dr_lessons.methods.scaling import fit_scaling
from dr_lessons.reporting.measuring.views import View, independent_views
from dr_lessons.reporting.preparing.table import Table

MARGIN = 1.15
CLEAN_BREAK = 2
"""A break is clean where a component has this many times the variance of the next."""

ENOUGH_SHARE = 0.9
_TALL, _MOST_COLUMNS_PAIRED = 5, 2_000


@dataclass(frozen=True)
class Shuffling:
    """Parallel analysis of the scaled columns.

    Attributes:
        rows: How many rows were shuffled.
        k: How many components stand out.
        first_k: How many of them clear their `limits`, which is Horn's test. The rest end at a clean break.
        of: What the rows were: "rows", "group means" or "changes".
        sharp: Whether the break after the last of them is clean.
        ranks_tied: Where none stands out, whether the ranks of some columns go together all the same.
    """

    rows: int
    k: int
    first_k: int
    shares: list[float]
    limits: list[float]
    of: str
    sharp: bool
    ranks_tied: bool = False


def shuffle(table: Table, copies: np.ndarray, seed: int) -> Shuffling:
    """Test each independent view of the table, and give the one in which most stands out."""
    rng = np.random.default_rng(seed)
    views = list(independent_views(table, copies, rng))
    with threadpool_limits(1):  # Many small products: threads would mostly wait for each other.
        found = max((_test(view, seed) for view in views), key=lambda test: test.k)
        return found if found.k else replace(found, ranks_tied=any(_ranks_tied(view, rng) for view in views))


def last_clean_break(shares: np.ndarray, most: int) -> int:
    """The largest number of components, up to `most`, that ends at a clean break; or 0."""
    following = np.append(shares[1:], 0)
    breaks = (shares >= CLEAN_BREAK * following) & (shares > 1e-12)
    return int(np.flatnonzero(breaks[:most]).max(initial=-1)) + 1


def _test(view: View, seed: int) -> Shuffling:
    """Horn's test. A strong component hides weak ones from it, so it is extended where that is safe."""
    name, Z, owner = view
    if not Z.any():
        return Shuffling(len(Z), 0, 0, [1.0], [MARGIN], name, sharp=False)
    sharp = False
    if owner[-1] + 1 == len(owner) and len(Z) >= _TALL * len(owner):
        found = parallel_analysis(Z, draws=_draws(Z), margin=MARGIN, seed=seed)
        shares, limits, first_k, reach = found.shares, found.limits, found.first_k, found.k
        sharp = found.gap >= CLEAN_BREAK
        counts = sharp or shares[: min(reach, len(owner) // 3)].sum() >= ENOUGH_SHARE
        k = reach if counts else max(first_k, last_clean_break(shares, reach))
    else:  # With few rows for each column, repeating the test on what is left would never stop.
        shares, limits = _first_round(Z, owner, np.random.default_rng(seed))
        first_k = passes_in_a_row(shares > limits)
        k = first_k and max(first_k, last_clean_break(shares, min(len(Z) // 4, (owner[-1] + 1) // 2)))
    sharp = bool(k and (sharp or last_clean_break(shares, k) == k))
    return Shuffling(len(Z), int(k), first_k, shares.tolist(), limits.tolist(), name, sharp)


def _first_round(Z: np.ndarray, owner: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The shares, and the limits that they must clear."""
    shares = variance_shares(Z)
    limits = MARGIN * np.max([variance_shares(fake) for fake in _shuffled(Z, owner, rng)], axis=0)
    real = shares > 1e-12
    return shares[real], limits[real]


def _shuffled(Z: np.ndarray, owner: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Tables with each column shuffled on its own. A category's indicators move together."""
    for _ in range(_draws(Z)):
        orders = rng.permuted(np.tile(np.arange(len(Z)), (owner[-1] + 1, 1)), axis=1)
        yield np.take_along_axis(Z.T, orders[owner], axis=1).T


def _draws(Z: np.ndarray) -> int:
    """Large tables vary little from draw to draw."""
    return 30 if Z.size < 100_000 else 10


def _ranks_tied(view: View, rng: np.random.Generator) -> bool:
    """Whether the ranks have a first component, or one pair of columns, that shuffling does not reach."""
    _, Z, owner = view
    ranks = pd.DataFrame(Z).rank().to_numpy()
    ranks = fit_scaling(ranks).transform(ranks)

    def strongest(rows: np.ndarray) -> list[float]:
        if len(owner) > _MOST_COLUMNS_PAIRED:
            return [variance_shares(rows)[0]]
        return [variance_shares(rows)[0], np.abs(rows.T @ rows)[owner[:, None] < owner].max()]

    chance = np.max([strongest(fake) for fake in _shuffled(ranks, owner, rng)], axis=0)
    return bool((strongest(ranks) > MARGIN * chance).any())
