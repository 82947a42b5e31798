"""A report from start to end: read, prepare, measure, decide, present."""

from collections.abc import Iterable, Sequence

from tqdm import tqdm

from dr_lessons.reporting.deciding import assess
from dr_lessons.reporting.options import Options, as_texts, words_among
from dr_lessons.reporting.preparing.choosing import make_table
from dr_lessons.reporting.presenting.conclusion import conclusion_fields
from dr_lessons.reporting.reading import Readable, read
from dr_lessons.reporting.result import Report


def report(
    table: Readable,
    *,
    label: str | None = None,
    label_as: str | None = None,
    drop: str | Sequence[str] = (),
    encode: str | Sequence[str] = (),
    log: str | Sequence[str] = (),
    missing: float | str | Sequence[float | str] = (),
    group: str | None = None,
    time: str | None = None,
    transpose: bool = False,
    scale: bool = True,
    k: int | None = None,
    seed: int = 0,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    progress: bool = False,
) -> Report:
    """Measure whether a table is worth reducing.

    Args:
        table: A DataFrame, a matrix, or the path of a file.
        label: A column to predict, from the raw columns and from components.
        label_as: "classes" or "number". By default, text and up to 12 whole numbers are classes.
        drop: Columns to leave out.
        encode: Columns to use as categories, or "all". By default, all if they are most of the columns.
        log: Columns to take logarithms of, or "all" for each that is never negative.
        missing: The codes that stand for a missing cell, or "none". By default, they are looked for.
        group: The column whose rows belong together, such as a patient, or "none". By default, looked for.
        time: The column that orders a series, or "none". By default, looked for.
        transpose: Whether the samples stand in columns.
        scale: Whether to divide each column by its standard deviation.
        k: The number of components to judge, instead of the suggested one.
        seed: Fixes the splits, samples and shuffles.
        decimal: "point" or "comma", for a file whose cells leave the decimal mark open.
        separator: "comma", "semicolon", "tab", "bar" or "space", for a text file whose rows leave it open.
        encoding: A text file's encoding, such as "windows-1250".
        sheet: The sheet of a workbook.
        progress: Whether to show on standard error how far long work has come.

    Raises:
        TableError: If the table or an option cannot be used. It is a `ValueError`.

    Examples:
        >>> import numpy as np
        >>> noise = np.random.default_rng(0).normal(size=(100, 5))
        >>> result = report(noise)
        >>> result.verdict, result.suggested_k, result.rank
        ('keep', 0, 5)

    Taught in [Your own table](../lessons/your-table.md).
    """
    label, group, time = (None if name is None else str(name) for name in (label, group, time))
    options = Options(
        label=label,
        label_as=label_as,
        drop=as_texts(drop),
        encode=as_texts(encode),
        log=as_texts(log),
        missing=as_texts(missing),
        group=group,
        time=time,
        transpose=bool(transpose),
        scale=bool(scale),
        k=k,
        seed=seed,
    )
    with tqdm(desc="Reading", bar_format="{desc} [{elapsed}]", leave=False, disable=not progress) as bar:

        def track(splits: Iterable[int], step: str) -> Iterable[int]:
            for split in (every := list(splits)):
                bar.set_description_str(f"{step}: split {split + 1} of {len(every)}")
                yield split
            bar.set_description_str("Measuring")

        words = words_among(options.missing)
        cells = read(
            table, sheet=sheet, separator=separator, decimal=decimal, encoding=encoding, missing=words
        )
        prepared = make_table(cells, options)
        bar.set_description_str("Measuring")
        decision = assess(prepared, options, track)
    return Report(**conclusion_fields(decision, cells.name or "your table"))
