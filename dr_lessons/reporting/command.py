"""The `dr-lessons report` and `dr-lessons apply` commands."""

import argparse
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from dr_lessons.reporting.limits import SEPARATORS, TableError
from dr_lessons.reporting.outputs import check_paths, write
from dr_lessons.reporting.wording import printable

_READING = ("missing", "decimal", "separator", "encoding", "sheet")
_MEASURING = ("label", "label_as", "drop", "encode", "log", "group", "time", "transpose", "k", "seed")


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `report`."""
    parser.set_defaults(work=_report)
    _add_file_arguments(parser)
    add = parser.add_argument_group("what the table holds").add_argument
    repeated = partial(add, action="append", default=[], metavar="COLUMN")
    add("--label", metavar="COLUMN", help="choose and judge the components by a model of this column")
    add("--label-as", choices=["classes", "number"], help="how to read a label that holds numbers")
    repeated("--drop", help="leave a column out (repeatable)")
    repeated("--encode", help="use a column as a category (repeatable), or all, or none")
    repeated("--log", help="take logs of a column (repeatable), or all")
    add("--group", metavar="COLUMN", help="keep rows together that share this column's value, or none")
    add("--time", metavar="COLUMN", help="take the rows for a series in this column's order, or none")
    add("--transpose", action="store_true", help="the samples stand in columns")
    add = parser.add_argument_group("what to measure").add_argument
    add("--no-scale", action="store_true", help="only center the columns, for a table with one unit")
    add("--k", type=int, metavar="N", help="judge N components instead of the suggested number")
    add("--seed", type=int, default=0, metavar="N", help="seed of the splits and shuffles (default: 0)")
    add = parser.add_argument_group("what to write").add_argument
    add("--json", action="store_true", help="print every figure as JSON instead of the summary")
    add("--out", type=Path, metavar="PAGE.html", help="write the whole report as one page with figures")
    add("--scores", type=Path, metavar="FILE.csv", help="write each row's components beside its id or name")
    add("--save", type=Path, metavar="FIT.json", help="keep the fit, for dr-lessons apply")
    add("--course-url", metavar="URL", help="link the page to the lessons at this address")


def add_apply_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `apply`."""
    parser.set_defaults(work=_apply)
    parser.add_argument("fit", type=Path, metavar="FIT.json", help="what report --save wrote")
    _add_file_arguments(parser)
    parser.add_argument("--scores", type=Path, metavar="OUT.csv", help="default: standard output")


def _add_file_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a text, Excel, Parquet or NumPy file")
    add = parser.add_argument_group("how to read the file").add_argument
    add("--decimal", choices=["point", "comma"], help="the decimal mark, where the cells leave it open")
    add("--separator", choices=SEPARATORS, help="what separates the cells, where the rows leave it open")
    add("--encoding", metavar="NAME", help="a text file's encoding, such as windows-1250")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--missing", action="append", default=[], metavar="CODE", help="a missing cell's code, or none")


def run(args: argparse.Namespace) -> int:
    """Do the command's work. Give 0, or 1 after one line on standard error."""
    work: Callable[[argparse.Namespace], str] = args.work
    try:
        text = work(args)
    except (ValueError, MemoryError) as error:
        message = "The table does not fit in memory." if isinstance(error, MemoryError) else error
        print(f"error: {message}", file=sys.stderr)
        return 1
    try:
        print(text, flush=True)
    except BrokenPipeError:  # As with `| head`. Python would flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _report(args: argparse.Namespace) -> str:
    outputs = {"--out": args.out, "--scores": args.scores, "--save": args.save}
    check_paths({"the input": args.file}, outputs)
    from dr_lessons.reporting.analysis import report
    from dr_lessons.reporting.presenting.scores import to_csv

    options = {name: getattr(args, name) for name in _READING + _MEASURING}
    result = report(args.file, scale=not args.no_scale, progress=sys.stderr.isatty(), **options)
    if args.out:
        write(args.out, result.to_html(args.course_url).encode())
    if args.scores:
        write(args.scores, to_csv(result.scores()))
    if args.save:
        write(args.save, result.to_fit_json().encode())
    if args.json:
        return result.to_json()
    written = [printable(f"Wrote {path}") for path in outputs.values() if path]
    return "\n".join(
        [str(result), "", *(written or ["Add --out report.html for the whole report, with figures."])]
    )


def _apply(args: argparse.Namespace) -> str:
    check_paths({"the fit": args.fit, "the input": args.file}, {"--scores": args.scores})
    from dr_lessons.reporting.preparing.saving import fit_from_json
    from dr_lessons.reporting.presenting.scores import to_csv

    try:
        fit = fit_from_json(args.fit.read_bytes(), str(args.fit))
    except OSError as error:
        raise TableError(f"Cannot read {args.fit}: {error.strerror}.") from error
    scores, notes = fit.apply(args.file, **{name: getattr(args, name) for name in _READING})
    for note in notes:
        print(printable(f"note: {note}"), file=sys.stderr)
    if not args.scores:
        return to_csv(scores).decode().rstrip("\n")
    write(args.scores, to_csv(scores))
    return printable(f"Wrote {args.scores}")
