"""Columns that are tied to each other, exactly or strongly."""

from dataclasses import dataclass

import numpy as np

from dr_lessons.methods.pca import PCAFit
from dr_lessons.reporting.preparing.preparation import Preparation, owners
from dr_lessons.reporting.preparing.table import prepared_names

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


def dependencies(scaled_fit: PCAFit, preparation: Preparation, distinct_rows: int) -> list[Dependency]:
    """Group the columns that depend on each other. With too few rows all would, so none are given."""
    columns, owner = preparation.columns, owners(preparation.columns)
    categories = [j for j, column in enumerate(columns) if column.levels]
    if not scaled_fit.rank < len(owner) - len(categories) < distinct_rows:
        return []
    from scipy.sparse.csgraph import connected_components

    # This projects on the weighted sums of columns that are zero in every row.
    lost = np.eye(len(owner)) - scaled_fit.directions.T @ scaled_fit.directions
    for j in categories:  # A category's indicators always add up to one, which is no news.
        own = preparation.spread * (owner == j)
        lost -= np.outer(own, own)
    n_groups, group = connected_components(np.abs(lost) > 1e-7, directed=False)
    names = prepared_names(columns)
    members = (np.flatnonzero(group == g) for g in range(n_groups))
    found = [Dependency([names[j] for j in js], round(lost[js, js].sum())) for js in members if len(js) > 1]
    return [tie for tie in found if tie.redundant > 0]


def correlations(scaled_fit: PCAFit, preparation: Preparation) -> list[Correlation]:
    """The five most strongly correlated pairs of columns, but for the indicators of one category."""
    names, owner = prepared_names(preparation.columns), owners(preparation.columns)
    if len(names) > _MOST_COLUMNS_COMPARED:
        return []
    first, second = np.nonzero(owner[:, None] < owner)
    covariance = (scaled_fit.directions.T * scaled_fit.variances) @ scaled_fit.directions
    deviations = np.sqrt(covariance.diagonal().clip(1e-12))
    r = covariance[first, second] / deviations[first] / deviations[second]
    strongest = np.argsort(-np.abs(r).round(9), kind="stable")[:5]
    return [Correlation([names[first[i]], names[second[i]]], float(r[i])) for i in strongest]
