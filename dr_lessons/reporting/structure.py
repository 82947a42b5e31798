"""What all the rows say about the columns: their ties to each other, and how many components stand out."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from dr_lessons.methods.choosing import parallel_analysis
from dr_lessons.methods.pca import PCAFit
from dr_lessons.methods.scree import share_threshold
from dr_lessons.reporting.rows import distinct, duplicate_groups, filled, sample
from dr_lessons.reporting.wording import count, percent

ENOUGH_SHARE = 0.9
_CLEAN_BREAK = 2
_SHUFFLED_ROWS, _SHUFFLED_CELLS = 10_000, 2_000_000
_MOST_COLUMNS_COMPARED = 2_000


@dataclass(frozen=True)
class Dependency:
    """Columns that are tied exactly, and how many of them follow from the rest."""

    columns: list[str]
    redundant: int


@dataclass(frozen=True)
class Correlation:
    """Two columns and their correlation."""

    columns: list[str]
    r: float


@dataclass(frozen=True)
class Shuffling:
    """Parallel analysis of the scaled columns on `rows` rows, as `ParallelAnalysis` describes it."""

    rows: int
    k: int
    first_k: int
    shares: list[float]
    limits: list[float]


def dependencies(scaled_fit: PCAFit, names: list[str], distinct_rows: int) -> list[Dependency]:
    """Group the columns that depend on each other. With too few rows all would, so none are given."""
    if scaled_fit.rank == len(names) or distinct_rows <= len(names):
        return []
    from scipy.sparse.csgraph import connected_components

    # This projects on the weighted sums of columns that are zero in every row.
    lost = np.eye(len(names)) - scaled_fit.directions.T @ scaled_fit.directions
    n_groups, group = connected_components(np.abs(lost) > 1e-9, directed=False)
    members = (np.flatnonzero(group == g) for g in range(n_groups))
    return [Dependency([names[j] for j in js], round(lost[js, js].sum())) for js in members if len(js) > 1]


def correlations(scaled_fit: PCAFit, names: list[str]) -> list[Correlation]:
    """The five most strongly correlated pairs of columns."""
    if len(names) > _MOST_COLUMNS_COMPARED:
        return []
    first, second = np.triu_indices(len(names), 1)
    r = ((scaled_fit.directions.T * scaled_fit.variances) @ scaled_fit.directions)[first, second]
    strongest = np.argsort(-np.abs(r).round(9), kind="stable")[:5]
    return [Correlation([names[first[i]], names[second[i]]], float(r[i])) for i in strongest]


def suggest_k(X: np.ndarray, groups: np.ndarray, pca: PCAFit, seed: int) -> tuple[int, str, Shuffling]:
    """How many components to keep, why, and the evidence."""
    rng = np.random.default_rng(seed)
    most = int(np.clip(_SHUFFLED_CELLS // X.shape[1], 200, _SHUFFLED_ROWS))
    rows = np.arange(len(X))
    if groups.max() + 1 < len(X) and not _repeats_by_chance(X[sample(rows, most, rng)], rng):
        rows = distinct(rows, groups)  # Copies of rows would make chance ties look real.
    rows = sample(rows, most, rng)
    cells = filled(X[rows])
    cells = cells[:, np.lexsort(cells[:100])]  # The order of the file's columns must not steer the shuffles.
    with threadpool_limits(1):  # Many small products: threads would mostly wait for each other.
        found = parallel_analysis(cells, seed=seed)
    evidence = Shuffling(len(rows), found.k, found.first_k, found.shares.tolist(), found.limits.tolist())

    k = min(found.k, pca.rank)
    if k == 0:
        return 0, "No component holds clearly more variance than shuffled columns give.", evidence
    stand_out = f"{count(k, 'component')} {'stands' if k == 1 else 'stand'} out from shuffled columns"
    enough = share_threshold(pca.shares, ENOUGH_SHARE)
    if found.gap < _CLEAN_BREAK and enough < k:
        first = "the first one already holds" if enough == 1 else f"the first {enough} already hold"
        held = percent(pca.shares[:enough].sum())
        return enough, f"{stand_out}, but they fade gradually, and {first} {held} of the variance.", evidence
    reason = f"{stand_out}{', and the next does not' if k < pca.rank else ''}."
    if found.gap < _CLEAN_BREAK:
        reason += " The break is not sharp, so another seed or a few more rows may give another k."
    return k, reason, evidence


def _repeats_by_chance(rows: np.ndarray, rng: np.random.Generator) -> bool:
    """Whether rows repeat even with each column shuffled, as they do when columns have few values."""
    return duplicate_groups(rng.permuted(rows, axis=0)).max() + 1 < 0.95 * len(rows)
