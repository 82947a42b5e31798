"""Choosing how many components to keep."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dr_lessons._core.checks import check_count
from dr_lessons.methods.pca import PCAFit, fit_pca


@dataclass(frozen=True)
class ParallelAnalysis:
    """Which components stand out from shuffled columns.

    Attributes:
        k: How many components stand out.
        first_k: How many stood out in the first round, where Horn's original method stops.
        shares: Each component's share of the variance.
        limits: The share that each had to beat in the first round.
        gap: The variance of the last component that stands out over that of the next, with the noise
            evened out. It is large at a clean break, and near 1 where the components fade gradually.
    """

    k: int
    first_k: int
    shares: np.ndarray
    limits: np.ndarray
    gap: float


def parallel_analysis(
    X: ArrayLike, *, scale: bool = True, draws: int = 30, margin: float = 1.15, seed: int = 0
) -> ParallelAnalysis:
    """Count the components that hold more variance than shuffled columns would give them.

    Shuffling each column on its own keeps its values and destroys its ties to the other columns.
    It also spreads a strong component over all directions, where it hides the weak ones. So the
    components that stand out are removed, and what remains is tested again until none does.

    Args:
        X: The table.
        scale: Whether to divide each column by its standard deviation.
        draws: How many shuffled tables each round makes.
        margin: A component must beat the best of the draws by this factor. Without it, many rows
            would make the faintest tie between columns count. Later rounds rest on an estimate of the
            noise, and ask for the factor twice.
        seed: The same seed gives the same shuffles.

    Examples:
        >>> rng = np.random.default_rng(0)
        >>> noise = rng.normal(size=(300, 20))
        >>> parallel_analysis(noise).k
        0
        >>> patterns = rng.normal(size=(300, 3)) * [10, 3, 1] @ rng.normal(size=(3, 20))
        >>> parallel_analysis(patterns + noise).k
        3

    Taught in [How many components?](../lessons/how-many-components.md).
    """
    check_count("draws", draws, 1, 10_000)
    if not margin >= 1:
        raise ValueError(f"margin={margin!r}: it must be at least 1")
    rng = np.random.default_rng(seed)
    first = pca = fit_pca(X, scale=scale)
    rows = pca.scaling.transform(X)

    limits = margin * chance_shares(rows, pca, 0, draws, rng)
    k = first_k = wins = passes_in_a_row(pca.shares > limits)
    while wins and k < pca.rank:
        rows = _even_noise(rows, pca.directions[:k])
        pca = fit_pca(rows, scale=False)
        chance = chance_shares(rows, pca, k, draws, rng)
        wins = passes_in_a_row(pca.shares[k:] > margin**2 * chance)
        k += wins

    gap = 1.0 if k == 0 else pca.shares[k - 1] / pca.shares[k] if k < pca.rank else np.inf
    return ParallelAnalysis(k, first_k, first.shares, limits, float(gap))


def chance_shares(rows: np.ndarray, pca: PCAFit, k: int, draws: int, rng: np.random.Generator) -> np.ndarray:
    """The best share that each component after the first `k` reaches when what they leave is shuffled."""
    found = pca.directions[:k]
    used = np.linalg.qr(rows @ found.T).Q
    rest = rows - rows @ found.T @ found
    rest *= _noise_lost(rest, found)
    shares = []
    for _ in range(draws):
        fake = rng.permuted(rest, axis=0)  # each column on its own
        fake -= fake @ found.T @ found  # like the real rest, it lacks
        fake -= used @ (used.T @ fake)  # the first k components
        shares.append(variance_shares(fake)[: max(pca.rank - k, 0)])
    return np.max(shares, axis=0) * pca.shares[k:].sum()


def passes_in_a_row(passed: np.ndarray) -> int:
    """Count the tests that pass before the first one fails."""
    return int(np.cumprod(passed).sum())


def _even_noise(rows: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Divide each column by its noise, so that one noisy column cannot outrank a weak pattern."""
    rest = rows - rows @ found.T @ found
    noise = rest.std(axis=0) / np.sqrt((1 - (found**2).sum(axis=0)).clip(1e-9))
    # The floor keeps a column that is almost free of noise from being blown up.
    return rows / (noise / noise.mean()).clip(0.7)


def variance_shares(centered: np.ndarray) -> np.ndarray:
    """Each component's share of the variance, without its direction."""
    tall = centered if len(centered) >= centered.shape[1] else centered.T
    variances = np.linalg.eigvalsh(tall.T @ tall)[::-1].clip(0)
    return variances / (variances.sum() or 1)


def _noise_lost(rest: np.ndarray, found: np.ndarray) -> np.ndarray:
    """The factor, for each column, that restores the noise which left with the `found` directions.

    It solves for independent noise that, with those directions removed, has the variances of `rest`.
    """
    seen = rest.var(axis=0)
    noise, weight = seen.copy(), (found**2).sum(axis=0)
    for _ in range(100):
        left = noise * (1 - 2 * weight) + (found * ((found * noise) @ found.T @ found)).sum(axis=0)
        noise = (noise + seen - left).clip(0)
    return np.sqrt(np.divide(noise, seen, out=np.zeros_like(seen), where=seen > 0))
