"""Where a page's process comes from. Pages that import the same slow libraries share one loading of them."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Lock

from dr_lessons.files import PACKAGE
from dr_lessons.gate.launcher import ANSWER
from dr_lessons.gate.page import Page

#: What is loaded ahead for a page whose code has these words.
_SLOW_TO_LOAD = {
    r"matplotlib(\.| import )(pyplot|figure)|dr_lessons\.show import .*(figure|moving)": "matplotlib.figure",
    r"from sklearn\.": "sklearn.neighbors",
}


class Launcher:
    """A process that runs `launcher.py`."""

    def __init__(self, libraries: tuple[str, ...]) -> None:
        self._lock = Lock()
        self.process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("launcher.py"), *libraries],
            env=_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,  # so that Ctrl-C cannot end the launcher before its workers
        )

    def ask(self, folder: Path) -> int:
        """Start the folder's worker and give its id or, once that has ended, its exit code."""
        assert self.process.stdin and self.process.stdout
        with self._lock, suppress(OSError, ValueError):  # a pipe is broken, or closed
            self.process.stdin.write(f"{json.dumps(str(folder))}\n".encode())
            for line in self.process.stdout:
                if answer := line.partition(ANSWER.encode())[2]:
                    return int(answer)
        raise ChildProcessError("the process that starts the pages has ended")

    def close(self) -> None:
        with self._lock:
            self.process.communicate()


class Launchers:
    """Which one a page gets depends on that page alone, never on the pages that ran before it."""

    def __init__(self) -> None:
        self._running: dict[object, Launcher] = {}
        self._lock = Lock()

    def for_page(self, page: Page) -> Launcher:
        key = (libraries := _libraries(page)), installed_versions()
        with self._lock:
            if key not in self._running or self._running[key].process.poll() is not None:
                self._running[key] = Launcher(libraries)
            return self._running[key]

    def close(self) -> None:
        with self._lock:
            while self._running:
                self._running.popitem()[1].close()


def installed_versions() -> tuple[str, ...]:
    return tuple(
        name for folder in sys.path for name in sorted(p.name for p in Path(folder).glob("*.dist-info"))
    )


def _libraries(page: Page) -> tuple[str, ...]:
    if page.notebook:  # its code runs in a kernel, which starts by itself
        return "numpy", "mkdocs_jupyter.convert"
    # A library that is imported after a change to the environment must see that change.
    code = "\n".join(step.code for step in page.steps).partition("environ")[0]
    return (
        "numpy",
        "markdown_exec",
        *(name for words, name in _SLOW_TO_LOAD.items() if re.search(words, code)),
    )


def _environment() -> dict[str, str]:
    # Pages run side by side, so each gets one thread unless the caller asks for more.
    environment = {"OMP_NUM_THREADS": "1"} | dict(os.environ)
    environment.pop("PYTHONOPTIMIZE", None)  # it would switch every `assert` off
    search_path = [str(PACKAGE.parent), *filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))]
    return environment | {
        "PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in search_path),
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "module://dr_lessons.show.backend",
    }
