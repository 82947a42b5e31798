"""A finished report, and the forms that it can take."""

import html
import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any

import numpy as np
import pandas as pd

from dr_lessons.address import LOCAL_URL
from dr_lessons.measures.repeats import PairedDifference, Spread
from dr_lessons.methods.pca import PCAFit
from dr_lessons.reporting.held_out import Errors, Geometry
from dr_lessons.reporting.reading.columns import Table
from dr_lessons.reporting.rows import filled
from dr_lessons.reporting.structure import Correlation, Dependency, Shuffling


@dataclass(frozen=True)
class Storage:
    """How many numbers the table takes, and how many its first k components take."""

    table: int
    reduced: int


@dataclass(frozen=True)
class ScalingEffect:
    """One way of scaling: the first component, and the held-out error at k in standard deviations."""

    first_share: float
    largest_column: str
    largest_loading: float
    error: float


@dataclass(frozen=True)
class Prediction:
    """A model's held-out score on the raw columns, and on the first k components for each of `ks`."""

    label: str
    classes: int | None
    model: str
    measure: str
    rows: int
    sampled: bool
    splits: int
    baseline: float
    raw: Spread
    ks: list[int]
    components: list[Spread]
    less_raw: list[PairedDifference]


@dataclass(frozen=True, repr=False)
class Report:
    """The course's measures of one table. Print it for a summary; a notebook shows the whole page.

    The fields are those of the JSON, and are listed in [The report](../manual/report.md).
    """

    verdict: str
    answer: list[str]
    source: str
    rows: int
    duplicate_rows: int
    columns_used: list[str]
    columns_skipped: dict[str, str]
    hints: dict[str, str]
    missing_cells: dict[str, int]
    notes: list[str]
    scaled: bool
    seed: int
    rank: int
    dependencies: list[Dependency]
    correlations: list[Correlation]
    shares: list[float]
    loadings: list[list[float]]
    suggested_k: int
    suggested_k_reason: str
    shuffling: Shuffling
    k: int
    errors: Errors
    geometry: Geometry | None
    storage: Storage
    scaling: dict[str, ScalingEffect]
    prediction: Prediction | None
    table: Table = field(compare=False)
    pca: PCAFit = field(compare=False)

    def components(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The rows' scores on the first k components, and on at least two if there are two."""
        return self.pca.transform(filled(self.table.X)[rows], min(max(self.k, 2), self.rank))

    def scores(self) -> pd.DataFrame:
        """Each row's id or name (or its number, from 1), its label, and its components c0, c1, ..."""
        keys = {name: cells.to_pandas(integer_object_nulls=True) for name, cells in self.table.keys.items()}
        columns = list(keys.items())
        if len(keys) == (self.table.label is not None):
            columns.insert(0, ("row", pd.Series(np.arange(self.rows) + 1)))
        columns += [(f"c{i}", pd.Series(scores)) for i, scores in enumerate(self.components().T)]
        return pd.concat([cells.rename(name) for name, cells in columns], axis=1)

    def to_dict(self) -> dict[str, Any]:
        """Every field but the table and the fit, as plain lists, dictionaries and numbers."""
        return json.loads(self.to_json())

    def to_json(self) -> str:
        """The text that `--json` prints."""
        plain = {item.name: getattr(self, item.name) for item in fields(self) if item.compare}
        return json.dumps(plain, indent=2, allow_nan=False, default=asdict)

    def to_html(self, course_url: str = LOCAL_URL) -> str:
        """One self-contained page, whose links lead to the lessons under `course_url`."""
        from dr_lessons.reporting.page import render

        return render(self, course_url)

    def __repr__(self) -> str:
        from dr_lessons.reporting.summary import summarize

        return summarize(self)

    def _repr_html_(self) -> str:
        page = html.escape(self.to_html())
        return f'<iframe title="Report" srcdoc="{page}" style="width:100%;height:40rem;border:0"></iframe>'
