"""A text file's encoding and separator. A library judges each, from a sample."""

import re
from functools import partial
from itertools import filterfalse, islice
from pathlib import Path

import chardet
import clevercsv

from dr_lessons.reporting.limits import SEPARATORS, TableError

BLOCK_BYTES = 2**16
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 30, 20_000


def find_encoding(path: Path) -> str:
    """The name of the file's codec."""
    with path.open("rb") as file:
        blocks = iter(partial(file.read, BLOCK_BYTES), b"")
        # Plain ASCII tells nothing, and the first accent may stand in the last row.
        sample = b"".join([next(blocks), *islice(filterfalse(bytes.isascii, blocks), 8)])
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise TableError("The file is not text. The formats are CSV, TSV, .xlsx and .parquet.")
    return found["encoding"]


def find_separator(lines: list[str]) -> str:
    """The character that separates the cells of a file that starts with these lines."""
    filled = [line for line in lines if line.strip()]
    if not filled:
        raise TableError("The file is empty.")
    # Titles come first and footnotes last, so the sample ends a little before the lines do.
    size = min(_SAMPLE_LINES, len(filled) // 2 + 1, 2 + _SAMPLE_CHARACTERS // max(map(len, filled)))
    sample = "".join(filled[: len(filled) - len(filled) // 8][-size:])
    # CleverCSV favors a split that gives it numbers, but does not know "1 200 kg" for one.
    sample = re.sub(r'[^\t;,|"\n]+', lambda part: "111" if re.search(r"\d", part[0]) else part[0], sample)
    dialect = clevercsv.Detector().detect(sample, list(SEPARATORS.values()), method="consistency")
    if not (dialect and dialect.delimiter):
        raise TableError(
            "Cannot tell what separates the cells. A table needs at least 2 columns, with commas, "
            "semicolons, tabs or bars between them. If it has them, name the one with --separator."
        )
    return dialect.delimiter
