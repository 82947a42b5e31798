"""Executing a course's pages behind a preview: those that are asked for first, and none that is outdated."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Condition, Event, Thread

from dr_lessons.gate.course import Course, progress_line
from dr_lessons.gate.executor import pages_at_once
from dr_lessons.gate.memory import forget_outdated_bytecode, keys_of, recall, remember
from dr_lessons.gate.page import Page
from dr_lessons.gate.processes import Launchers
from dr_lessons.gate.steps import Run


@dataclass
class _Job:
    page: Page
    key: str
    run: Run  # until the job is done, one that is waiting
    started: bool = False
    stop: Event = field(default_factory=Event)


class Background:
    """`finished` is called, from another thread, each time a page has been executed."""

    def __init__(self, progress: Callable[[str], None], finished: Callable[[], None]) -> None:
        self._progress, self._finished = progress, finished
        self._jobs: dict[Path, _Job] = {}
        self._asked: list[Path] = []
        self._room = 0  # for pages that nobody has asked for
        self._lock = Condition()
        self._launchers = Launchers()

    def update(self, course: Course, pages: list[Page]) -> None:
        """Take up these pages. The run of one that has changed is ended."""
        keys = keys_of(course, pages)
        forget_outdated_bytecode()
        with self._lock:
            self._course, earlier = course, self._jobs
            self._jobs = {page.path: _job(page, keys[page.path], earlier.get(page.path)) for page in pages}
            for path, job in earlier.items():
                if self._jobs.get(path) is not job:
                    job.stop.set()
            self._start_what_fits()

    def ask(self, paths: list[Path]) -> None:
        with self._lock:
            self._asked = paths
            self._start_what_fits()

    def start_the_rest(self) -> None:
        with self._lock:
            self._room = pages_at_once()
            self._start_what_fits()

    def runs(self) -> dict[Path, Run]:
        with self._lock:
            return {path: job.run for path, job in self._jobs.items()}

    def wait_for(self, path: Path, seconds: float) -> None:
        with self._lock:
            self._lock.wait_for(lambda: not self._jobs[path].run.waiting, seconds)

    def close(self) -> None:
        with self._lock:
            for job in self._jobs.values():
                job.started = True
                job.stop.set()
        self._launchers.close()

    def _start_what_fits(self) -> None:
        """The page that is asked for starts at once. The pages that it quotes lead the queue."""
        waiting = [job for job in self._jobs.values() if job.run.waiting]
        running = sum(job.started for job in waiting)
        for job in sorted(waiting, key=lambda job: job.page.path not in self._asked):
            extra_room = pages_at_once() if self._asked[:1] == [job.page.path] else 0
            if not job.started and running < self._room + extra_room:
                job.started, running = True, running + 1
                Thread(target=self._execute, args=(self._course, job), daemon=True).start()

    def _execute(self, course: Course, job: _Job) -> None:
        started = time.monotonic()
        run = course.execute(job.page, self._launchers, job.stop)
        if job.stop.is_set():
            return
        # A failure may be the machine's, and a file may have been saved while the page ran.
        if not run.failed and keys_of(course, [job.page])[job.page.path] == job.key:
            remember(job.page.path, job.key, run)
        with self._lock:
            job.run = run
            jobs = [each for each in self._jobs.values() if each.page.steps]
            done = sum(not each.run.waiting for each in jobs)
            self._progress(progress_line(job.page, time.monotonic() - started, done, len(jobs)))
            self._start_what_fits()
            self._lock.notify_all()
        self._finished()


def _job(page: Page, key: str, earlier: _Job | None) -> _Job:
    if earlier and earlier.key == key:
        return earlier
    shown = dict(zip(earlier.page.steps, earlier.run.outcomes, strict=True)) if earlier else {}
    return _Job(page, key, recall(page.path, key) or Run.not_yet(page.steps, shown))
