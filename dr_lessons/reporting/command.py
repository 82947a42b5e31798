"""The `dr-lessons report` command."""

import argparse
import io
import os
import sys
from itertools import combinations
from pathlib import Path

from dr_lessons.address import LOCAL_URL
from dr_lessons.files import write_atomically
from dr_lessons.reporting.limits import SEPARATORS, TableError
from dr_lessons.reporting.wording import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV, TSV, xlsx or Parquet file")
    add("--label", metavar="COLUMN", help="compare a model of this column on raw columns and on components")
    add("--label-as", choices=["classes", "number"], help="how to read a label that holds numbers")
    add("--drop", action="append", default=[], metavar="COLUMN", help="leave a column out (repeatable)")
    add(
        "--encode",
        action="append",
        default=[],
        metavar="COLUMN",
        help="use a column as indicators (repeatable)",
    )
    add("--no-scale", action="store_true", help="only center the columns, for a table with one unit")
    add("--k", type=int, metavar="N", help="judge N components instead of the suggested number")
    add("--seed", type=int, default=0, metavar="N", help="seed of the splits and shuffles (default: 0)")
    add("--decimal", choices=["point", "comma"], help="the decimal mark, where the cells leave it open")
    add("--separator", choices=SEPARATORS, help="what separates the cells, where the rows leave it open")
    add("--sheet", metavar="NAME", help="the sheet of a workbook (default: the largest)")
    add("--json", action="store_true", help="print every figure as JSON instead of the summary")
    add("--out", type=Path, metavar="PAGE.html", help="write the whole report as one page with figures")
    add("--scores", type=Path, metavar="FILE.csv", help="write each row's components beside its id or name")
    add(
        "--course-url",
        default=LOCAL_URL,
        metavar="URL",
        help="where the page's links lead (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    """Print the report and write its files. Give 0, or 1 after one line on standard error."""
    try:
        _check_paths(args)
        from dr_lessons.reporting.analysis import report
        from dr_lessons.reporting.scores import to_csv

        result = report(
            args.file,
            label=args.label,
            label_as=args.label_as,
            drop=args.drop,
            encode=args.encode,
            scale=not args.no_scale,
            k=args.k,
            seed=args.seed,
            decimal=args.decimal,
            separator=args.separator,
            sheet=args.sheet,
            progress=sys.stderr.isatty(),
        )
        if args.out:
            _write(args.out, result.to_html(args.course_url).encode())
        if args.scores:
            _write(args.scores, to_csv(result.scores()))
    except (ValueError, MemoryError) as error:
        message = "The table does not fit in memory." if isinstance(error, MemoryError) else error
        print(f"error: {message}", file=sys.stderr)
        return 1

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(result.to_json() if args.json else result)
    if not args.json:
        written = [printable(f"Wrote {path}") for path in (args.out, args.scores) if path]
        print("", *written or ["Add --out report.html for the whole report, with figures."], sep="\n")
    return 0


def _check_paths(args: argparse.Namespace) -> None:
    """Refuse, before any work, an output that cannot be written or that would replace another file in use."""
    outputs = {name: path for name, path in (("--out", args.out), ("--scores", args.scores)) if path}
    for (first, a), (second, b) in combinations({"the input": args.file, **outputs}.items(), 2):
        both_exist = os.path.exists(a) and os.path.exists(b)  # noqa: PTH110 (it never raises)
        if os.path.realpath(a) == os.path.realpath(b) or (both_exist and a.samefile(b)):
            raise TableError(f"{second} names the same file as {first}: {b}. Choose another name.")
    for option, path in outputs.items():
        if not os.path.isdir(path.parent):  # noqa: PTH112
            raise TableError(f"Cannot write {path}: there is no folder {path.parent}.")
        if os.path.exists(path) and not path.is_file():  # noqa: PTH110
            raise TableError(f"{option} needs the name of a regular file, which {path} is not.")
    if args.scores and args.scores.suffix.lower() in (".xlsx", ".xls", ".parquet", ".tsv"):
        raise TableError(f"--scores writes CSV, so {args.scores} should end in .csv.")


def _write(path: Path, data: bytes) -> None:
    try:
        write_atomically(path, data)
    except OSError as error:
        raise TableError(f"Cannot write {path}: {error.strerror}.") from error
