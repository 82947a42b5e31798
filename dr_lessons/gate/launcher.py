"""A program that loads the libraries that it is given, and then starts each worker as a copy of itself.

It runs no page itself, so it can always kill the workers once its input closes, which happens however its
parent ends. It is run by its path and never imports the package, so each worker reads that afresh.
"""

import gc
import json
import multiprocessing
import os
import sys
from contextlib import redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil


def work(folder: str) -> None:
    os.chdir(folder)
    with Path(os.devnull).open("rb") as nothing, Path("log").open("wb") as log:
        for stream, file in enumerate([nothing, log, log]):
            os.dup2(file.fileno(), stream)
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
            print(worker.pid, flush=True)
        else:
            (worker := workers.pop(folder)).join()
            print(abs(worker.exitcode), flush=True)


if __name__ == "__main__":
    gc.set_threshold(100_000)  # imports and figures make many objects and little garbage
    for library in sys.argv[1:]:
        with suppress(Exception), redirect_stdout(sys.stderr):  # the page's own import will name the cause
            import_module(library)
    gc.freeze()
    try:
        answer_requests()
    finally:
        kill_all(psutil.Process().children(recursive=True))
