"""What the first components keep of rows that they have not seen, beside the baselines."""

from dataclasses import dataclass

import numpy as np

from dr_lessons._core.blocks import row_blocks
from dr_lessons.measures.distances import distance_preservation
from dr_lessons.measures.neighbors import nearest_neighbors, overlap
from dr_lessons.measures.repeats import repeat
from dr_lessons.methods.pca import PCAFit
from dr_lessons.reporting.measuring.scalings import fit_both
from dr_lessons.reporting.measuring.splits import Sides, Splitter, Track, distinct, prepare_sides
from dr_lessons.reporting.options import Options
from dr_lessons.reporting.preparing.preparation import own_units
from dr_lessons.reporting.preparing.table import Table, sample, take_rows

PAIRWISE_ROWS = 1_000
_MOST_SPLITS, _CELLS_FOR_SPLITS = 10, 1_000_000


@dataclass(frozen=True)
class Errors:
    """Mean distances from a held-out row to its rebuilt self, one for each of `ks`, averaged over splits.

    Attributes:
        pca_sd: The standard deviation of `pca` over the splits, or None if there was one split.
        raw_columns: From k columns chosen at random, with the others set to their training means.
    """

    splits: int
    ks: list[int]
    column_means: float
    pca: list[float]
    pca_sd: list[float] | None
    random_directions: list[float]
    raw_columns: list[float]


@dataclass(frozen=True)
class Geometry:
    """Distances and neighbors among `rows` distinct held-out rows, one value for each of `ks`."""

    rows: int
    sampled: bool
    neighbors: int
    ks: list[int]
    mean_ratio: list[float]
    preserved: list[float]
    recall: list[float]
    random_recall: list[float]


def measure_held_out(
    table: Table,
    splitter: Splitter,
    copies: np.ndarray,
    ks: list[int],
    k: int,
    options: Options,
    track: Track,
) -> tuple[Errors, Geometry | None, dict[bool, float]]:
    """The errors, the geometry (if there are rows enough), and the error at `k` with and without scaling."""
    width = len(table.names)
    splits = int(np.clip(_CELLS_FOR_SPLITS // (len(table.X) * width), 1, _MOST_SPLITS))
    splits = splits if table.dependence.kind == "independent" else max(splits, 4)  # These differ more.
    draws = 1 if splits > 2 else 3

    def measure(split: int) -> dict[str, np.ndarray | float]:
        rng = np.random.default_rng([options.seed, split])
        held = splitter.hold_out(rng)
        sides = prepare_sides(table.X, table.columns, held)
        fits = fit_both(sides.train, sides.spread)
        by_scale = _errors_in_deviations(fits, sides, k)
        pca = fits[options.scale]
        rows, known = sides.held_out, sides.known
        rows *= 1 if options.scale else own_units(sides.spread)
        rows -= pca.scaling.mean
        del sides
        random = [np.linalg.qr(rng.normal(size=(width, ks[-1]))).Q.T for _ in range(draws)]
        columns = [rng.permutation(np.eye(ks[-1], width), axis=1) for _ in range(draws)]
        rivals = _errors([*random, *columns], rows, known, ks)
        unique = distinct(np.arange(len(rows)), copies[held])
        return {
            "pca": _errors([pca.directions[: ks[-1]]], rows, known, [0, *ks])[0],
            "random": rivals[:draws].mean(axis=0),
            "columns": rivals[draws:].mean(axis=0),
            "by scale": by_scale,
            "distinct": len(unique),
            "geometry": _geometry(
                pca.directions[: ks[-1]], random[0], rows[sample(unique, PAIRWISE_ROWS, rng)], ks
            ),
        }

    results = repeat(measure, track(range(splits), "Held-out rows"))
    mean = {name: values.mean(axis=0).tolist() for name, values in results.items()}
    sd = results["pca"][:, 1:].std(axis=0, ddof=1).tolist() if splits > 1 else None
    errors = Errors(splits, ks, mean["pca"][0], mean["pca"][1:], sd, mean["random"], mean["columns"])
    available = round(mean["distinct"])
    rows = min(available, PAIRWISE_ROWS)
    geometry = Geometry(rows, rows < available, _neighbors(rows), ks, *mean["geometry"])
    measured = _neighbors(int(results["distinct"].min()))
    return errors, geometry if measured else None, dict(zip((True, False), mean["by scale"], strict=True))


def _errors_in_deviations(fits: dict[bool, PCAFit], sides: Sides, k: int) -> np.ndarray:
    """The errors of the scaled and the unscaled fit, in a unit that they share."""
    scaled, unscaled, units = fits[True], fits[False], own_units(sides.spread)
    back = np.divide(1, units, out=np.zeros_like(units), where=units > 0)
    errors = np.zeros(2)
    for rows, known in zip(_blocks(sides.held_out), _blocks(sides.known), strict=True):
        errors[0] += _distances(rows, _rebuilt(scaled, rows, k), known)
        errors[1] += _distances(rows, _rebuilt(unscaled, rows * units, k) * back, known)
    return errors / len(sides.held_out)


def _rebuilt(pca: PCAFit, rows: np.ndarray, k: int) -> np.ndarray:
    return (pca.directions[:k].T @ (pca.directions[:k] @ (rows - pca.scaling.mean).T)).T + pca.scaling.mean


def _errors(bases: list[np.ndarray], rows: np.ndarray, known: np.ndarray, ks: list[int]) -> np.ndarray:
    """The mean error of centered rows, for each basis and k. Filled cells do not count."""
    complete, total = np.asarray(known.all(axis=1)), np.zeros((len(bases), len(ks)))
    first = np.arange(len(bases[0])) < np.array(ks)[:, None]
    for block in _blocks(take_rows(rows, complete) if not complete.all() else rows):
        lengths = np.einsum("ij,ij->i", block, block)
        for i, basis in enumerate(bases):
            lost = lengths - first @ (basis @ block.T) ** 2
            total[i] += np.sqrt(lost * (lost > 1e-14 * lengths)).sum(axis=1)
    gappy, known = rows[~complete], known[~complete]
    total += [[_distances(gappy, gappy @ basis[:k].T @ basis[:k], known) for k in ks] for basis in bases]
    return total / len(rows)


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    """Parts that fit the processor's cache."""
    return [rows[part] for part in row_blocks(*rows.shape, cells=50_000, at_least=100)]


def _distances(rows: np.ndarray, rebuilt: np.ndarray, known: np.ndarray) -> float:
    residuals = (rows - rebuilt) * known
    return float(np.sqrt(np.einsum("ij,ij->i", residuals, residuals)).sum())


def _neighbors(rows: int) -> int:
    """Ten, or fewer where most rows would be each other's neighbors anyway."""
    return min(10, rows // 5)


def _geometry(directions: np.ndarray, random: np.ndarray, rows: np.ndarray, ks: list[int]) -> np.ndarray:
    neighbors = _neighbors(len(rows))
    if not neighbors:
        return np.zeros((4, len(ks)))
    before, scores, random_scores = rows, rows @ directions.T, rows @ random.T
    if before.shape[1] > len(before):  # A rotation into fewer columns, with the same distances.
        before = np.linalg.qr(before.T).R.T
    near, measures = nearest_neighbors(before, neighbors), []
    for k in ks:
        distances = distance_preservation(before, scores[:, :k])
        kept = (nearest_neighbors(after[:, :k], neighbors) for after in (scores, random_scores))
        recalls = [overlap(near, after) for after in kept]
        measures.append([distances.mean_ratio, distances.preserved, *recalls])
    return np.transpose(measures)
