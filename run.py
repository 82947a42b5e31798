"""Sets up what a task needs in .venv, then runs it. Needs only Python.

python run.py serve [OPTIONS]        read the course; options go to `mkdocs serve`
python run.py test [OPTIONS]         run the tests; options go to pytest
python run.py build [OPTIONS]        write the site to site/; options go to `mkdocs build`
python run.py lint                   run ruff, mypy and import-linter
python run.py bench [NAME...]        run the benchmarks and rewrite the manual's speed page
python run.py portability [CASE...]  check the pinned values on other Pythons, threads and processors
python run.py notebooks              run every notebook of the built site in a Jupyter kernel
python run.py browser-tools          fetch Pyodide and axe-core for the browser tests; needs npm
python run.py pin                    renew constraints.txt
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PIN = "uv pip compile pyproject.toml --quiet --extra dev --universal --python-version 3.11 --upgrade"
PIN += " --fork-strategy fewest --no-annotate --no-header --output-file constraints.txt"
#: Those for which every pinned package has wheels. On another, pip would try to compile NumPy.
PYTHONS = ("3.11", "3.12", "3.13")
#: Each task's commands, as arguments of `python -m`. Options go to the last one.
TASKS = {
    "serve": ["mkdocs serve"],
    "test": ["pytest -n logical --maxprocesses 4 --dist loadfile --no-loadscope-reorder"],
    "build": ["mkdocs build --strict"],
    "lint": ["ruff check", "ruff format --check", "mypy", "lint-imports"],
    "bench": ["tests.benchmarks"],
    "portability": ["tests.portability"],
    "notebooks": ["tests.notebooks"],
    "browser-tools": ["tests.browser.tools"],
    "pin": [PIN],
}


def set_up(extras: str) -> Path:
    """The environment's Python, with the pinned versions installed unless they already are."""
    venv = ROOT / ".venv"
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    pins = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    wanted = hashlib.sha256(bytes(ROOT) + pins).hexdigest() + extras
    stamp = venv / "installed"
    if not (python.exists() and stamp.exists() and stamp.read_text().startswith(wanted)):
        print("Installing into .venv. This happens once, and takes a minute or two.", flush=True)
        if not (python.exists() and stamp.exists()):
            subprocess.check_call([sys.executable, "-m", "venv", venv])
        install = ["pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", f".{extras}"]
        subprocess.check_call([python, "-m", *install], cwd=ROOT)
        stamp.write_text(wanted)
    return python


def main(task: str = "", *options: str) -> int:
    if task not in TASKS:
        print(__doc__)
        return 0 if task in ("-h", "--help") else 2
    if (version := "{}.{}".format(*sys.version_info)) not in PYTHONS:
        sys.exit(f"This is Python {version}. Run this with one of: {', '.join(PYTHONS)}.")
    *first, last = (command.split() for command in TASKS[task])
    try:
        python = set_up("" if task in ("serve", "build") else "[dev]")
        for name, *arguments in [*first, [*last, *options]]:
            program: list = [python.with_name(name)] if name == "lint-imports" else [python, "-m", name]
            subprocess.check_call([*program, *arguments], cwd=ROOT)
    except subprocess.CalledProcessError as failure:
        return failure.returncode
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
