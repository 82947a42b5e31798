"""A table's measurements, with what is known about its columns and rows."""

from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

EMPTY_LEVEL = "(empty)"


@dataclass(frozen=True)
class Column:
    """How one column's cells become numbers.

    Attributes:
        levels: A category's values. A cell becomes its position among them.
        missing_codes: The numbers that stand for a missing cell.
        span: The lowest and the highest measurement, if codes are to be looked for in new rows.
        log_shift: A cell x becomes log(x + log_shift), unless this is None.
    """

    name: str
    levels: list[str] | None = None
    missing_codes: list[float] = field(default_factory=list)
    span: list[float] | None = None
    log_shift: float | None = None


def prepared_names(columns: list[Column]) -> list[str]:
    """The columns of the prepared matrix: each number, and an indicator for each level of a category."""
    names = []
    for column in columns:
        names += [f"{column.name}={level}" for level in column.levels] if column.levels else [column.name]
    return names


@dataclass(frozen=True)
class Label:
    """What to predict: a number for each row, or a position in `classes`. NaN where it is missing."""

    name: str
    values: np.ndarray
    classes: list[str] | None


@dataclass(frozen=True)
class Dependence:
    """Which rows belong together.

    Attributes:
        kind: "independent", "groups" or "series".
        column: The column that names the groups or gives the time, if there is one.
        position: Each row's group, or its place in time.
    """

    kind: str = "independent"
    column: str | None = None
    position: np.ndarray = field(default_factory=lambda: np.zeros(0))


@dataclass
class Table:
    """A sheet's measurements.

    Attributes:
        X: A row for each row and a column for each of `columns`, with NaN in the missing cells.
        places: Each row's position in the sheet.
        lines: The number that an editor shows for each row of the sheet.
        keys: The sheet's columns that tell the rows apart, and the label, as they were given.
        skipped: Why each other column is left out.
        unused_categories: Those of them that could have been encoded.
        hints: Doubts about columns that stay in.
    """

    X: np.ndarray
    columns: list[Column]
    places: np.ndarray
    lines: np.ndarray
    keys: dict[str, pa.ChunkedArray] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    unused_categories: list[str] = field(default_factory=list)
    hints: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    label: Label | None = None
    dependence: Dependence = field(default_factory=Dependence)

    @property
    def names(self) -> list[str]:
        return prepared_names(self.columns)

    @property
    def numeric(self) -> list[int]:
        """The positions of the columns that are not categories."""
        return [j for j, column in enumerate(self.columns) if not column.levels]

    def without_rows(self, rows: np.ndarray) -> "Table":
        """A copy that lacks these rows."""
        keep = np.ones(len(self.X), dtype=bool)
        keep[rows] = False
        position = self.dependence.position
        return replace(
            self,
            X=take_rows(self.X, keep),
            places=self.places[keep],
            label=self.label and replace(self.label, values=self.label.values[keep]),
            dependence=replace(self.dependence, position=position[keep] if position.size else position),
        )

    def row_name(self, row: int) -> str:
        """As in "row 52", or "row 52 (Total)" if the rows have names."""
        place, label = self.places[row], self.label and self.label.name
        texts = (cells[place].as_py() for name, cells in self.keys.items() if name != label)
        name = next((text for text in texts if isinstance(text, str)), None)
        return f"row {self.lines[place]}" + (f" ({name[:40]})" if name else "")


def take_rows(X: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """A copy of the marked rows, in which each column still lies in one piece."""
    rows = np.flatnonzero(mask)
    out = np.empty((len(rows), X.shape[1]), dtype=X.dtype, order="F")
    return np.take(X.T, rows, axis=1, out=out.T, mode="clip").T  # Any other mode makes a second copy.


def sample(rows: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    """At most `most` of `rows`, in their order."""
    return rows if len(rows) <= most else np.sort(rng.choice(rows, most, replace=False))


def spaced(n: int, most: int) -> np.ndarray:
    """At most `most` of the numbers below `n`, evenly spread."""
    return np.linspace(0, n - 1, min(n, most)).round().astype(int)
