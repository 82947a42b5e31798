"""Executing one page, in its own process: a lesson through markdown-exec, a lab through mkdocs-jupyter."""

import ast
import builtins
import logging
import os
import pickle
import sys
from pathlib import Path
from typing import Any

from dr_lessons.gate.expressions import RefusedError
from dr_lessons.gate.session import Session
from dr_lessons.show.cells import display


class _RaisingLogger(logging.Logger):
    """markdown-exec only warns of a failed block, from inside its `except`. This raises the cause."""

    def warning(self, *_: Any, **__: Any) -> None:
        error = sys.exception()
        if error:
            raise error.__cause__ or error


def run_lesson(job: Path) -> None:
    import markdown_exec
    from markdown import Markdown

    markdown_exec.patch_loggers(lambda name: _RaisingLogger(name, logging.WARNING))
    md = Markdown()
    last_values: list[Any] = []
    vars(builtins)["_hand_over"] = last_values.append

    def run(code: str) -> Any:
        text = markdown_exec.formatter(
            _instrumented(code), "python", "", {"session": "page", "html": True}, md
        )
        if text or not last_values:
            raise RefusedError(f"markdown-exec did not run the block as the gate expects: {text:.300}")
        return last_values.pop()

    session = Session(job, run("globals()"), run, added_lines=1)
    for index in range(len(session.steps)):
        session.perform(index)
    session.finish()


def _instrumented(code: str) -> str:
    """The block, made to use the real `print` and to end by handing over the value of its last line."""
    statements, lines = ast.parse(code).body, code.encode().split(b"\n")
    last = statements[-1] if statements else None
    if isinstance(last, ast.Expr) and last.end_lineno:
        end = lines[last.end_lineno - 1]
        is_shown = not end[last.end_col_offset :].lstrip().startswith(b";")
        lines[last.end_lineno - 1 :] = [end[: last.end_col_offset] + (b"))" if is_shown else b", None)[-1])")]
        start = lines[last.lineno - 1]
        lines[last.lineno - 1] = start[: last.col_offset] + b"_hand_over((" + start[last.col_offset :]
    else:
        lines.append(b"_hand_over(None)")
    # markdown-exec gives each block a `print` that ignores `sep=` and `file=`, and that imported code lacks.
    futures = [
        each for each in statements if isinstance(each, ast.ImportFrom) and each.module == "__future__"
    ]
    lines.insert(futures[-1].end_lineno or 0 if futures else 0, b"globals().pop('print', None)")
    return b"\n".join(lines).decode()


def run_lab(job: Path, count: int) -> None:
    import nbformat
    from mkdocs_jupyter.convert import nb2html

    # A lab runs on this Python, whatever kernels and start-up files the author has.
    os.environ["JUPYTER_PATH"] = ""
    for name in ("IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"):
        os.environ[name] = str(job.with_name("jupyter"))
    start = f"from dr_lessons.gate.worker import kernel_session\n_gate = kernel_session({str(job)!r})"
    steps = f"for _step in range({count}):\n    _gate.perform(_step)\n_gate.finish()"
    notebook = job.with_name("lab.ipynb")
    nbformat.write(
        nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, [start, steps]))), notebook
    )
    nb2html(str(notebook), execute=True, kernel_name="python3", allow_errors=False)


def kernel_session(job: str) -> Session:
    """A session whose blocks run as cells of the Jupyter kernel that calls this."""
    import IPython.display
    from IPython.core.getipython import get_ipython

    shell: Any = get_ipython()

    def run(code: str) -> Any:
        result = shell.run_cell(code, store_history=True)
        result.raise_error()
        return result.result

    shell.showtraceback = shell.showsyntaxerror = lambda *_, **__: None  # the session reports errors
    vars(IPython.display)["display"] = display  # or what a cell displays would reach nobody
    return Session(Path(job), shell.user_ns, run)


def main(job: Path) -> None:
    _, is_notebook, steps = pickle.loads(job.read_bytes())
    if is_notebook:
        run_lab(job, len(steps))
    else:
        run_lesson(job)
    os._exit(0)  # every result is written; a tidy shutdown is slow, and a stray thread could block it
