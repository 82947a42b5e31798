"""Finding numbers that stand for a missing cell, such as -999, by where they lie."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from dr_lessons._core.words import counted, listed
from dr_lessons.reporting.options import NONE, numbers_among
from dr_lessons.reporting.preparing.table import Column
from dr_lessons.reporting.wording import quoted

_NINES = re.compile(r"9+[78]?")
_MOST_CODES = 3  # on one side of a column, as 97, 98 and 99 are


def blank_codes(X: np.ndarray, columns: list[Column], given: Sequence[str]) -> tuple[list[Column], list[str]]:
    """Set the codes in `X` to NaN: the `given` ones, or else those found. Give the columns, and notes."""
    numeric = [j for j, column in enumerate(columns) if not column.levels]
    stated = numbers_among(given)
    infer = not stated and NONE not in given
    codes, spans = _find_codes(X, numeric) if infer else (stated, {})
    columns = list(columns)
    for j in numeric:
        span = spans.get(j)
        own = [code for code in codes if span is None or not span[0] <= code <= span[1]]
        columns[j] = replace(columns[j], missing_codes=own, span=span)
    where = {code: _blank(X, columns, code) for code in codes}
    advice = " If that is wrong, use --missing none." if infer else ""
    return columns, [_note(code, cells) + advice for code, cells in where.items() if cells]


def blank_new_codes(X: np.ndarray, columns: list[Column], given: Sequence[str]) -> list[str]:
    """Do the same to new rows. A run of nines far outside a column's known span is a code too."""
    if NONE in given:
        return []
    columns = list(columns)
    for j, column in enumerate(columns):
        new = [] if column.levels else numbers_among(given)
        if span := column.span:
            outside = np.unique(X[(X[:, j] < span[0]) | (X[:, j] > span[1]), j]).tolist()
            new += [value for value in outside if _nines(value) > 1 and _is_far(value, *span)]
        columns[j] = replace(column, missing_codes=column.missing_codes + new)
    codes = sorted({code for column in columns for code in column.missing_codes})
    return [_note(code, cells) for code in codes if (cells := _blank(X, columns, code))]


def _find_codes(X: np.ndarray, numeric: list[int]) -> tuple[list[float], dict[int, list[float]]]:
    """The table's codes, and the span of each column without them."""
    spans = {j: [float(np.fmin.reduce(X[:, j])), float(np.fmax.reduce(X[:, j]))] for j in numeric}
    far: dict[float, list[int]] = {}
    for j in numeric:
        if any(map(_may_be_code, spans[j])):
            for value in _far_values(X[:, j]):
                far.setdefault(value, []).append(j)
    codes = [value for value, columns in far.items() if _is_code(X, value, columns)]
    whole_rows = _row_codes(X, numeric)
    codes = sorted({*codes, *whole_rows})
    for j in numeric:
        if set(spans[j]) & set(codes) and (rest := X[~np.isin(X[:, j], codes) & ~np.isnan(X[:, j]), j]).size:
            low, high = float(rest.min()), float(rest.max())
            # A value that lies close to this column's others is real here, whatever it means elsewhere.
            ends = (end for end in spans[j] if end in codes and end not in whole_rows)
            real = [end for end in ends if not _is_far(end, low, high, reach=0.25)]
            spans[j] = [min([low, *real]), max([high, *real])]
    return codes, {j: span for j, span in spans.items() if not np.isnan(span[0])}


def _far_values(cells: np.ndarray) -> list[float]:
    """The few round values at either end that lie far from all the others."""
    values = np.sort(pd.unique(cells[~np.isnan(cells)]))
    peels = [(low, high) for low in range(_MOST_CODES + 1) for high in range(_MOST_CODES + 1)]
    for low, high in sorted(peels, key=sum, reverse=True):
        rest = values[low : len(values) - high]
        ends = [*values[:low].tolist(), *values[len(values) - high :].tolist()]
        if len(rest) > 1 and all(_may_be_code(end) and _stands_apart(end, rest) for end in ends):
            return ends
    return []


def _stands_apart(value: float, rest: np.ndarray) -> bool:
    """Whether the value is far from the rest, and not merely the next step of a short scale."""
    low, high = rest[0], rest[-1]
    leaves_a_hole = max(low - value, value - high) >= 3 * (high - low) / (len(rest) - 1)
    are_prices = value > 0 and np.mean([_digits(other).endswith("9") for other in rest[-20:]]) > 0.5
    if _nines(value) and not are_prices:
        return _is_far(value, low, high) and (leaves_a_hole or _nines(value) > 1)
    # A few set amounts, such as doses, often take wide steps. 8 or 77 after a scale of answers is no step.
    is_step = are_prices or (value > 0 and len(rest) <= 12 and len(set(_digits(value))) > 1)
    is_far = len(rest) > 2 and _is_far(value, low, high, reach=20 if is_step else 2)
    return leaves_a_hole and (value < 0 <= low or is_far)


def _row_codes(X: np.ndarray, numeric: list[int]) -> list[float]:
    """Values that fill whole rows, and that the other rows hardly ever reach."""
    rows = np.flatnonzero(X[:, numeric[0]] == X[:, numeric[-1]]) if len(numeric) > 2 else np.zeros(0, int)
    cells = X[rows][:, numeric]
    flat = rows[(cells == cells[:, :1]).all(axis=1)]
    if not 0 < len(flat) < len(X) / 2:
        return []
    others = np.delete(X, flat, axis=0)[:, numeric]
    low, high = np.fmin.reduce(others), np.fmax.reduce(others)
    values = np.unique(X[flat, numeric[0]]).tolist()[:100]
    beyond = [np.maximum(low - value, value - high) > (high - low) / 10 for value in values]
    return [value for value, outside in zip(values, beyond, strict=True) if outside.mean() >= 0.75]


def _is_code(X: np.ndarray, value: float, far_in: list[int]) -> bool:
    """A long run of nines is a code at once. A plainer value must repeat, and be far wherever it stands."""
    counts = np.count_nonzero(value == X, axis=0)
    cells = counts[far_in].sum()
    if _nines(value) >= 3:
        return True
    if cells < 0.75 * counts.sum():
        return False
    if _nines(value) == 2:
        return cells >= 2 or value < 0
    # Large counts are far from the others by nature, but then many different values are.
    alone = all(len(_far_values(X[:, j])) <= 2 for j in far_in)
    return alone and cells >= 3 and (value < 0 or len(far_in) >= max(2, X.shape[1] / 10))


def _is_far(value: float, low: float, high: float, reach: float = 1) -> bool:
    """Whether the value lies a whole range beyond the others, or is the only negative one."""
    gap = max(low - value, value - high)
    return gap >= reach * (high - low) or value < 0 <= low


def _may_be_code(value: float) -> bool:
    return value != 0 and (value.is_integer() or _nines(value) > 2)


def _nines(value: float) -> int:
    """How many digits the value has, if it is written like 99, -9999, 998 or 999.9."""
    return len(_digits(value)) if _NINES.fullmatch(_digits(value)) else 0


def _digits(value: float) -> str:
    return f"{abs(value):.15g}".replace(".", "")


def _blank(X: np.ndarray, columns: list[Column], code: float) -> Counter[str]:
    cells: Counter[str] = Counter()
    for j, column in enumerate(columns):
        if code in column.missing_codes and (found := X[:, j] == code).any():
            X[found, j] = np.nan
            cells[column.name] = int(found.sum())
    return cells


def _note(code: float, cells: Counter[str]) -> str:
    where = listed([quoted(name) for name in cells], 4)
    return f"Took {code:.10g} for a missing cell, {counted(cells.total(), 'time')} in {where}."
