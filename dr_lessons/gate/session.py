"""The inside of the process that executes a page: one namespace, and an outcome for every step."""

import gc
import io
import pickle
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from dr_lessons.files import PACKAGE
from dr_lessons.gate.exercises import prove
from dr_lessons.gate.expressions import RefusedError, evaluate
from dr_lessons.gate.numbers import without_negative_zeros
from dr_lessons.gate.steps import Fields, Outcome, Step
from dr_lessons.show import exhibits
from dr_lessons.show.cells import display, show_open_figures
from dr_lessons.show.exhibits import Exhibit

_NOT_ABOUT_RESULTS = (
    DeprecationWarning,
    PendingDeprecationWarning,
    FutureWarning,
    ResourceWarning,
    ImportWarning,
)
_MAX_QUOTED_ITEMS = 300


class Session:
    """Performs a job's steps, appending each outcome to a file at once, in case the next never ends.

    `run` executes a block, with `added_lines` of its own above it, and gives the value of its last line.
    """

    def __init__(
        self, job: Path, names: dict[str, Any], run: Callable[[str], Any], added_lines: int = 0
    ) -> None:
        self.steps: tuple[Step, ...]
        page, _, self.steps = pickle.loads(job.read_bytes())
        self.results = job.with_name("results")
        self.names, self.run, self.added_lines = names, run, added_lines
        self.solution_names: dict[str, Any] = {}
        self.failed = False
        names["__file__"] = page
        names["display"] = display
        gc.set_threshold(100_000)  # imports and figures make many objects and little garbage
        self._send("ready")

    def perform(self, index: int) -> None:
        step = self.steps[index]
        try:
            with _recording() as output:
                value = self._perform(step)
            outcome = Outcome(tuple(output), value)
        except BaseException as error:  # sys.exit is a failure too
            if self.failed and isinstance(error, NameError):
                outcome = Outcome(skipped=True)
            else:
                line = _line(error, 0 if step.exercise else self.added_lines)
                outcome = Outcome(error=_describe(error), error_line=line)
            self.failed |= step.kind == "block"
        self._send(outcome)

    def finish(self) -> None:
        self._send({name: _plain(value) for name, value in self.names.items() if _is_quotable(value)})

    def _perform(self, step: Step) -> float | bool | None:
        if step.kind != "block":
            return evaluate(step.kind, step.code, self.names | self.solution_names)
        self.solution_names = {}
        if step.exercise:
            self.solution_names = prove(step.exercise, step.code, self.names)
        elif step.raises:
            self._run_to_its_error(step)
        else:
            display(self.run(step.code))
        show_open_figures()
        return None

    def _run_to_its_error(self, step: Step) -> None:
        try:
            self.run(step.code)
        except Exception as error:
            if step.raises not in [kind.__name__ for kind in type(error).__mro__]:
                raise
            print(f"{type(error).__name__}: {error}")
        else:
            raise RefusedError(f"it is meant to raise {step.raises}, and did not")

    def _send(self, message: Any) -> None:
        with self.results.open("ab") as file:
            file.write(pickle.dumps(message))


@contextmanager
def _recording() -> Iterator[list[str | Exhibit]]:
    """Collect what is printed or shown, wherever the code lives, and turn a warning into an error."""
    output: list[str | Exhibit] = []
    printed = io.StringIO(newline=None)

    def collect(*shown: Exhibit) -> None:
        if printed.getvalue().strip():
            output.append(without_negative_zeros(printed.getvalue()))
        printed.seek(0)
        printed.truncate()
        output.extend(shown)

    exhibits.collector = collect
    with redirect_stdout(printed), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield output
    collect()
    for warning in caught:
        if not issubclass(warning.category, _NOT_ABOUT_RESULTS):
            place = _place_in_package([(warning.filename, warning.lineno)])
            raise RefusedError(f"{warning.category.__name__}: {warning.message}{place}")


def _describe(error: BaseException) -> str:
    if isinstance(error, RefusedError):
        return str(error)
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 0))
    message = error.msg if isinstance(error, SyntaxError) else error
    return f"{type(error).__name__}: {message}{_place_in_package(places)}"


def _place_in_package(places: list[tuple[str, int]]) -> str:
    """The innermost of the files and lines that is the package's, other than the gate's own."""
    for file, line in reversed(places):
        if Path(file).is_relative_to(PACKAGE) and not Path(file).is_relative_to(PACKAGE / "gate"):
            return f" (at {Path(file).relative_to(PACKAGE.parent).as_posix()}:{line})"
    return ""


def _line(error: BaseException, added_lines: int) -> int:
    """The line of the block at which the error arose, or 0."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_name == "<module>"]
    return lines[0] - added_lines if lines else getattr(error, "lineno", 0) or 0


def _fields(value: Any) -> dict[str, Any] | None:
    if is_dataclass(value) and not isinstance(value, type):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    return None


def _is_quotable(value: Any) -> bool:
    value = _fields(value) or value
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple):
        return len(value) <= _MAX_QUOTED_ITEMS and all(map(_is_quotable, value))
    if type(value).__module__ == "numpy" and hasattr(value, "dtype"):
        return value.dtype.kind in "biufU" and value.size <= _MAX_QUOTED_ITEMS
    return isinstance(value, int | float | str)


def _plain(value: Any) -> Any:
    """Built-in types and `Fields` only, so that the receiver need not import what the page did."""
    if named := _fields(value):
        return Fields(**_plain(named))
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return tuple(map(_plain, value))
    if hasattr(value, "tolist"):
        return value.tolist()
    return next(kind(value) for kind in (bool, int, float, str) if isinstance(value, kind))
