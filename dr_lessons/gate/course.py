"""The gate over a whole folder of pages, several executed at once."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from threading import Event

from dr_lessons._core.words import counted
from dr_lessons.gate.executor import TIME_LIMIT, execute, pages_at_once
from dr_lessons.gate.faults import Fault
from dr_lessons.gate.page import ANSWERS, PINS, Page, read_page
from dr_lessons.gate.processes import Launchers
from dr_lessons.gate.steps import Outcome, Run
from dr_lessons.gate.verify import Checked, spell_out, verify

PAGE_SUFFIXES = {".md", ".markdown", ".mdown", ".mkdn", ".mkd"}
_UNGATED_SUFFIXES = {".html", ".htm", ".ipynb"}
#: How editors and spreadsheets start the names of their lock files and drafts.
_NOT_THE_AUTHORS = (".", "~$")


@dataclass(frozen=True)
class Course:
    """The pages under `docs`, and the README in `root`. Those in `timed` may hold benchmark results."""

    root: Path
    docs: Path
    time_limit: float = TIME_LIMIT
    timed: tuple[Path, ...] = ()

    def paths(self) -> list[Path]:
        readme = [self.root / "README.md"] if (self.root / "README.md").is_file() else []
        return [path for path in self._files() if path.suffix in PAGE_SUFFIXES | _UNGATED_SUFFIXES] + readme

    def data_files(self) -> list[Path]:
        """All that a page might read."""
        others = (path for path in self._files() if not path.name.endswith((*PAGE_SUFFIXES, PINS, ANSWERS)))
        return [path for path in others if not path.name.startswith(_NOT_THE_AUTHORS)]

    def read(self, path: Path) -> Page:
        name = Path(os.path.relpath(path, self.root)).as_posix()
        if path.suffix in _UNGATED_SUFFIXES:
            reason = "the gate reads only Markdown; save a notebook as jupytext Markdown"
            return Page(path, name, "", faults=[Fault(name, 1, reason)])
        return read_page(path, name, timings=path in self.timed)

    def execute(self, page: Page, launchers: Launchers, stop: Event) -> Run:
        return execute(page, launchers, self.time_limit, self.docs / "data", stop)

    def quoted_by(self, pages: Iterable[Page]) -> dict[str, Path]:
        """The pages that these quote, by file stem. A stem that two pages share names neither."""
        paths, quoted = self.paths(), {stem for page in pages for stem in page.quoted_pages}
        stems = Counter(path.stem for path in paths)
        return {path.stem: path for path in paths if path.stem in quoted and stems[path.stem] == 1}

    def verify(self, pages: list[Page], runs: Mapping[Path, Run]) -> list[Checked]:
        """A page without a run is waiting."""
        unknown = Run((Outcome(skipped=True),))
        others = {stem: runs.get(path, unknown) for stem, path in self.quoted_by(pages).items()}
        return [verify(page, runs.get(page.path) or Run.not_yet(page.steps), others) for page in pages]

    def check(
        self, only: Iterable[Path] = (), progress: Callable[[str], None] = lambda _: None
    ) -> list[Checked]:
        """Execute and verify the pages named, or all of them, and execute those that they quote."""
        pages = {path: self.read(path) for path in list(only) or self.paths()}
        quoted = [self.read(path) for path in self.quoted_by(pages.values()).values() if path not in pages]
        return self.verify(list(pages.values()), self.execute_all([*pages.values(), *quoted], progress))

    def execute_all(self, pages: list[Page], progress: Callable[[str], None]) -> dict[Path, Run]:
        # Long pages go first, so that the cores finish together.
        queue = sorted((page for page in pages if page.steps), key=lambda page: -len(page.text))
        stop, done = Event(), count(1)

        def run(page: Page) -> tuple[Path, Run]:
            started = time.monotonic()
            result = self.execute(page, launchers, stop)
            if not stop.is_set():
                progress(progress_line(page, time.monotonic() - started, next(done), len(queue)))
            return page.path, result

        with closing(Launchers()) as launchers, ThreadPoolExecutor(pages_at_once()) as pool:
            try:
                return {page.path: Run() for page in pages} | dict(pool.map(run, queue))
            finally:
                stop.set()

    def _files(self) -> list[Path]:
        found = []
        for folder, subfolders, names in os.walk(self.docs, followlinks=True):
            subfolders[:] = [name for name in subfolders if name not in (".ipynb_checkpoints", "__pycache__")]
            found += [Path(folder, name) for name in names if not name.startswith(".#")]
        return sorted(found)


def progress_line(page: Page, seconds: float, done: int, total: int) -> str:
    return f"{done} of {total}: executed {page.name} in {seconds:.1f} s"


def faults_of(results: Iterable[Checked]) -> list[Fault]:
    return [fault for checked in results for fault in checked.faults]


def conclusion(results: list[Checked], other_faults: Iterable[Fault] = ()) -> str:
    """Every fault, or else how much was verified."""
    if faults := [*faults_of(results), *other_faults]:
        lines = [f"The gate found {counted(len(faults), 'fault')}:", *map(str, faults)]
        if any(fault.fix for fault in faults):
            lines.append(
                "Find the cause of any drift. If the live values are right, run `dr-lessons accept`."
            )
        return "\n".join(lines)
    total: Counter[str] = Counter()
    for checked in results:
        total.update(checked.tally)
    return f"Verified {spell_out(total)} on {counted(len(results), 'page')}."
