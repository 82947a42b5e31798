"""A program that loads the libraries that it is given, and then starts each worker as a copy of itself.

It runs no page itself, so it can always kill the workers once its input closes, which happens however its
parent ends. It is run by its path and never imports the package, so each worker reads that afresh.
"""

import gc
import json
import multiprocessing
import os
import sys
import tempfile
from contextlib import chdir, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil

ANSWER = "dr-lessons answers:"  # Python's start-up files and the libraries may print too


def work(folder: str) -> None:
    os.chdir(folder)
    with Path(os.devnull).open("rb") as nothing, Path("log").open("wb") as log:
        for stream, file in enumerate([nothing, log, log]):
            os.dup2(file.fileno(), stream)
    # A copy inherits two things that a new Python would not have.
    multiprocessing.set_start_method(None, force=True)
    import_module("numpy.random").seed()
    import_module("dr_lessons.gate.worker").main(Path(folder, "job"))


def kill_all(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def answer_requests() -> None:
    """Each line names a job's folder: first to start its worker and learn the id, then for its exit code."""
    # Only Linux can safely copy a process that has loaded these libraries.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    workers = {}
    for folder in map(json.loads, sys.stdin):
        if folder not in workers:
            workers[folder] = worker = context.Process(target=work, args=[folder])
            worker.start()
            print(ANSWER, worker.pid, flush=True)
        else:
            (worker := workers.pop(folder)).join()
            print(ANSWER, abs(worker.exitcode), flush=True)


if __name__ == "__main__":
    gc.set_threshold(100_000)  # imports and figures make many objects and little garbage
    with tempfile.TemporaryDirectory(prefix="dr-lessons-") as empty, chdir(empty):
        for library in sys.argv[1:]:  # Matplotlib would read settings from any other folder
            with suppress(Exception):  # the page's own import will name the cause
                import_module(library)
    gc.freeze()
    try:
        with suppress(BrokenPipeError):
            answer_requests()
    finally:
        kill_all(psutil.Process().children(recursive=True))
    os._exit(0)  # a tidy shutdown of the libraries is slow
