"""Asking the course's questions of one table."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from dr_lessons.measures.storage import low_rank_storage
from dr_lessons.methods.pca import PCAFit, fit_pca
from dr_lessons.reporting import structure
from dr_lessons.reporting.held_out import measure_held_out
from dr_lessons.reporting.limits import MIN_DISTINCT_ROWS, TableError
from dr_lessons.reporting.reading.columns import Table, make_table
from dr_lessons.reporting.reading.sources import Source, open_sheet
from dr_lessons.reporting.result import Report, ScalingEffect, Storage
from dr_lessons.reporting.rows import duplicate_groups, filled
from dr_lessons.reporting.verdict import decide
from dr_lessons.reporting.wording import count

_DECIMAL_MARKS = {None: None, "point": ".", "comma": ","}


def report(
    table: Source,
    *,
    label: str | None = None,
    label_as: str | None = None,
    drop: str | Sequence[str] = (),
    encode: str | Sequence[str] = (),
    scale: bool = True,
    k: int | None = None,
    seed: int = 0,
    decimal: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    progress: bool = False,
) -> Report:
    """Measure whether a table is worth reducing.

    Args:
        table: A DataFrame, a matrix, or the path of a CSV, TSV, xlsx or Parquet file.
        label: A column to predict, from the raw columns and from components.
        label_as: "classes" or "number". By default, text and up to 12 whole numbers are classes.
        drop: Columns to leave out.
        encode: Columns to turn into one indicator for each of their values.
        scale: Whether to divide each column by its standard deviation.
        k: The number of components to judge, instead of the suggested one.
        seed: Fixes the splits, samples and shuffles.
        decimal: "point" or "comma", for a file whose cells leave the decimal mark open.
        separator: "comma", "semicolon", "tab" or "bar", for a text file whose rows leave it open.
        sheet: The sheet of a workbook. By default, the largest.
        progress: Whether to show on standard error how far long work has come.

    Raises:
        TableError: If the table or an option cannot be used. It is a `ValueError`.

    Examples:
        >>> noise = np.random.default_rng(0).normal(size=(100, 5))
        >>> result = report(noise)
        >>> result.verdict, result.suggested_k, result.rank
        ('keep', 0, 5)

    Taught in [Your own table](../lessons/your-table.md).
    """
    _check_options(label, label_as, decimal, seed)
    layout = "{desc} [{elapsed}]"
    with tqdm(desc="Reading", bar_format=layout, leave=False, disable=not progress) as bar:
        announce = bar.set_description_str

        def track(splits: Iterable[int], step: str) -> Iterable[int]:
            for split in (every := list(splits)):
                announce(f"{step}: split {split + 1} of {len(every)}")
                yield split

        cells = open_sheet(table, sheet, separator)
        announce("Choosing columns")
        data = make_table(
            cells,
            label=None if label is None else str(label),
            label_as=label_as,
            drop=_names(drop),
            encode=_names(encode),
            decimal=_DECIMAL_MARKS[decimal],
        )
        X, groups = data.X, duplicate_groups(data.X)
        n_distinct = int(groups.max()) + 1
        if n_distinct < MIN_DISTINCT_ROWS:
            found = count(n_distinct, "distinct row")
            raise TableError(f"The table has {found}; a report needs at least {MIN_DISTINCT_ROWS}.")
        if data.label:
            from dr_lessons.reporting.prediction import (
                compare_models,
                make_task,
            )  # scikit-learn is slow to load

            task = make_task(data.label, groups, X.shape[1], seed)
            data.notes += task.notes

        announce("Finding the components")
        fits = _fit_both(X)
        pca = fits[scale]
        if k is not None and (not isinstance(k, int | np.integer) or not 1 <= k <= pca.rank):
            raise TableError(f"k must be a whole number from 1 to the table's rank, {pca.rank}; got {k!r}.")
        announce("Shuffling the columns")
        suggested, reason, shuffling = structure.suggest_k(X, groups, pca, seed)
        k = int(k or max(suggested, 1))
        ks = _ks_to_try(k, pca.rank)
        errors, geometry, error_by_scale = measure_held_out(
            X, groups, ks, k, scale=scale, seed=seed, track=track
        )
        prediction = (
            compare_models(X, groups, task, ks, scale=scale, seed=seed, track=track) if data.label else None
        )

    draft = Report(
        verdict="",
        answer=[],
        source=Path(table).name if isinstance(table, str | os.PathLike) else "your table",
        rows=len(X),
        duplicate_rows=len(X) - n_distinct,
        columns_used=data.names,
        columns_skipped=data.skipped,
        hints=data.hints,
        missing_cells=data.missing,
        notes=data.notes,
        scaled=bool(scale),
        seed=int(seed),
        rank=pca.rank,
        dependencies=structure.dependencies(fits[True], data.names, n_distinct),
        correlations=structure.correlations(fits[True], data.names),
        shares=pca.shares.tolist(),
        loadings=pca.directions[: max(k, 10)].tolist(),
        suggested_k=suggested,
        suggested_k_reason=reason,
        shuffling=shuffling,
        k=k,
        errors=errors,
        geometry=geometry,
        storage=Storage(X.size, low_rank_storage(X.shape, k, scaled=True)),
        scaling={
            name: _scaling_effect(fits[scaled], data, error_by_scale[scaled])
            for name, scaled in (("scaled", True), ("unscaled", False))
        },
        prediction=prediction,
        table=data,
        pca=pca,
    )
    verdict, answer = decide(draft)
    return replace(draft, verdict=verdict, answer=answer)


def _check_options(label: str | None, label_as: str | None, decimal: str | None, seed: int) -> None:
    if label_as not in (None, "classes", "number"):
        raise TableError(f'label_as must be "classes" or "number"; got {label_as!r}.')
    if label_as and label is None:
        raise TableError(f"There is no label to read as {label_as}. Name one with --label.")
    if decimal not in _DECIMAL_MARKS:
        raise TableError(f'decimal must be "point" or "comma"; got {decimal!r}.')
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise TableError(f"The seed must be a whole number from 0; got {seed!r}.")


def _names(columns: str | Sequence[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else [str(name) for name in columns]


def _fit_both(X: np.ndarray) -> dict[bool, PCAFit]:
    complete = filled(X)
    return {scaled: fit_pca(complete, scale=scaled) for scaled in (True, False)}


def _ks_to_try(k: int, rank: int) -> list[int]:
    """Every k of a small table. Otherwise a handful, around `k` and well past it."""
    if rank <= 8:
        return list(range(1, rank + 1))
    around = (1, 2, (k + 1) // 2, k, round(1.5 * k), max(2 * k, 5), max(4 * k, 10))
    return sorted({min(value, rank) for value in around})


def _scaling_effect(pca: PCAFit, data: Table, error: float) -> ScalingEffect:
    largest = int(np.abs(pca.directions[0]).round(9).argmax())
    return ScalingEffect(float(pca.shares[0]), data.names[largest], float(pca.directions[0, largest]), error)
