"""The one function that runs a page: in a process of its own, in an empty folder, against a time limit."""

import os
import pickle
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any

import psutil

from dr_lessons.gate.launcher import kill_all
from dr_lessons.gate.page import Page
from dr_lessons.gate.processes import Launcher, Launchers
from dr_lessons.gate.steps import Outcome, Run

TIME_LIMIT = 120.0  # seconds of processor time for one block
CLOCK_FACTOR = 10  # how many times longer a block may take on the clock, waiting or sharing the machine
_START_UP_LIMIT = 120.0
_MAX_PROCESSES = 8


def pages_at_once() -> int:
    """As many as there are cores for. BLAS threads that outnumber the cores slow a page many times over."""
    asked = [os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")]
    threads = max([1, *(int(number) for number in asked if number.isdigit())])
    return max(1, min((os.cpu_count() or 1) // threads, _MAX_PROCESSES))


def execute(page: Page, launchers: Launchers, time_limit: float, data: Path, stop: Event) -> Run:
    """`data` is the folder that the page finds as `data/`. Setting `stop` ends the run as a failure."""
    steps = page.steps
    if not steps:
        return Run()
    with tempfile.TemporaryDirectory(prefix="dr-lessons-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "job").write_bytes(pickle.dumps((str(page.path.resolve()), page.notebook, steps)))
        (folder / "results").touch()
        (folder / "log").touch()
        if page.reads_files and data.is_dir():  # a copy, so that the page cannot harm it
            shutil.copytree(data, folder / "data", ignore_dangling_symlinks=True)
        try:
            reason = _run_worker(launchers.for_page(page), folder, time_limit, stop)
        except ChildProcessError as error:
            reason = str(error)
        messages = _read(folder / "results")[1:]

    if len(messages) > len(steps):
        return Run(tuple(messages[:-1]), messages[-1])
    outcomes = [*messages[: len(steps) - 1], Outcome(error=reason.strip())]
    return Run((*outcomes, *[Outcome(skipped=True)] * (len(steps) - len(outcomes))))


def _run_worker(launcher: Launcher, folder: Path, time_limit: float, stop: Event) -> str:
    """What to say if the page turns out not to have finished."""
    pid, reason = launcher.ask(folder), ""
    with suppress(psutil.NoSuchProcess):
        worker = psutil.Process(pid)
        if reason := _wait(worker, folder / "results", time_limit, stop):
            kill_all([*worker.children(recursive=True), worker])
    code = launcher.ask(folder)
    return reason or f"the process ended here, with exit code {code}. {_cause(folder / 'log')}"


def _wait(worker: psutil.Process, results: Path, time_limit: float, stop: Event) -> str:
    """Why the worker must be ended, or nothing if it ended by itself. Each result restarts the limits."""
    size, limit, clock_start, work_start = 0, _START_UP_LIMIT, time.monotonic(), 0.0
    while not stop.is_set():
        if _ends_soon(worker):
            return ""
        if (new_size := results.stat().st_size) > size:
            size, limit = new_size, time_limit
            clock_start, work_start = time.monotonic(), _processor_time(worker)
        elif time.monotonic() - clock_start > CLOCK_FACTOR * limit:
            return f"it was still waiting after {CLOCK_FACTOR} times the time limit of {limit:g} s"
        elif _processor_time(worker) - work_start > limit:
            return f"the time limit of {limit:g} s ran out"
    return "it was stopped"


def _ends_soon(worker: psutil.Process) -> bool:
    for _ in range(10):
        time.sleep(0.02)
        if worker.status() == psutil.STATUS_ZOMBIE:
            return True
    return False


def _processor_time(worker: psutil.Process) -> float:
    seconds = 0.0
    for process in [worker, *worker.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])  # with the children that have ended
    return seconds


def _cause(log: Path) -> str:
    """The last line of a process's output and, if that ends a traceback, the place that it names."""
    lines = log.read_text(errors="replace").strip().splitlines()
    places = [line.strip() for line in lines if line.startswith('  File "')]
    return " ".join([*lines[-1:], *(f"({place})" for place in places[-1:])])


def _read(results: Path) -> list[Any]:
    messages = []
    with results.open("rb") as file, suppress(EOFError, pickle.UnpicklingError):
        while True:
            messages.append(pickle.load(file))
    return messages
