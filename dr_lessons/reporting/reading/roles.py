"""Telling measurements from ids, names and dates."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dr_lessons.reporting.limits import MAX_LEVELS
from dr_lessons.reporting.reading.cells import sample_cells
from dr_lessons.reporting.reading.numbers import without_missing
from dr_lessons.reporting.wording import quoted

ROW_ID, NAMES, DATES = "row id", "names or free text", "dates or times"

_ID_WORDS = {"id", "uid", "uuid", "guid", "identifier", "rowid", "rownames"}
_COUNTER_WORDS = {"no", "nr", "num", "number", "index", "idx", "row", "key", "obs", "case", "record", "#"}
_CODE_WORDS = {"code", "zip", "zipcode", "postcode", "phone", "serial", "sku"}
_LABEL_WORDS = {"label", "target", "class", "outcome"}
_DATE_WORDS = {"date", "datetime", "timestamp"}
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = rf"(?i)^(\d{{1,4}}[-/.]\d\d?[-/.]\d|\d{{4}}-\d\d$|\d\d?:\d\d|\d\d?[ -]{_MONTH}[ -]\d|{_MONTH}[ -]\d)"


def is_named_id(name: str) -> bool:
    """Whether the name says id, as "ID", "id_client" and "PassengerId" do, and "acid" does not."""
    words = _words(name)
    return words[-1] in _ID_WORDS or words[0] == "id"


def numeric_role(name: str, values: np.ndarray, *, unnamed_first: bool) -> tuple[str | None, str | None]:
    """The reason to leave a numeric column out, or else a doubt to show about it. Both may be None.

    An id needs both the name and the values of one. With only one of the two, the column stays in.
    """
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.isnan(low):
        return "empty", None
    if low > 2**53 and is_named_id(name):  # Too long for floats to tell apart.
        return ROW_ID, None
    if high - low < 1e-100:
        return "constant" if low == high else "varies by less than 1e-100", None
    words = _words(name)
    if len(words) == 1 and words[0] in _LABEL_WORDS:
        return None, "may be a label, which --label would predict"
    if any((np.floor(part) < part).any() for part in (values[:100], values)):
        return None, None

    present = values[~np.isnan(values)] if np.isnan(values.min()) else values
    no_name = unnamed_first or words[0] == "unnamed"
    counts_rows = high - low == len(present) - 1 and bool((np.abs(np.diff(present)) == 1).all())
    if is_named_id(name) or no_name:
        distinct = 1 if counts_rows else len(np.unique(present)) / len(present)
        if distinct == 1 or (distinct > 0.5 and not no_name):
            return ROW_ID, None
        return None, "may be an id"
    if words[-1] in _COUNTER_WORDS and counts_rows:
        return ROW_ID, None
    if words[-1] in _DATE_WORDS and low > 10_000:
        return DATES, None
    if words[-1] in ("year", "yr") or (low >= 1900 and high <= 2100):
        return None, "looks like a year, which may not be a measurement"
    if low >= 36_526 and high <= 49_310:  # The years 2000 to 2034.
        return None, "may hold dates, as a spreadsheet's day numbers"
    if counts_rows:
        return None, "goes up or down by 1 a row, so it may be a row number"
    if _CODE_WORDS.intersection(words) or words[-1] in _COUNTER_WORDS:
        return None, "may be a code or an id, by its name"
    if low >= 10**5 and len(str(int(low))) == len(str(int(high))) and len(np.unique(present)) == len(present):
        return None, "holds long whole numbers that never repeat, so it may be an id"
    return None, None


def text_role(name: str, cells: pa.ChunkedArray) -> str:
    """The reason to leave out a column of text."""
    sample = sample_cells(cells)
    some = without_missing(sample).drop_null()
    if len(some) < len(sample) / 2:
        some = without_missing(cells).drop_null()
    seen = pc.count_distinct(some).as_py()
    if seen > 1 and pc.mean(pc.match_substring_regex(some, _DATE)).as_py() > 0.5:
        return DATES
    if seen < max(len(some), 2):  # Without a repeat in the sample, there is no need to count.
        values, counts = pc.value_counts(cells).flatten()
        counts = counts.filter(is_present := without_missing(values).is_valid())
        if len(counts) <= 1:
            return "constant" if len(counts) else "empty"
        if len(counts) <= pc.sum(counts).as_py() / 2:
            advice = "; --encode would use it" if len(counts) <= MAX_LEVELS else ""
            first = values.filter(is_present)[0].as_py()
            return f"text with {len(counts):,} values, such as {quoted(first)}{advice}"
    return ROW_ID if is_named_id(name) else NAMES


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]
