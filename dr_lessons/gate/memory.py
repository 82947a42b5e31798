"""Runs that a preview keeps between its starts, each under a key made of all that it depends on."""

import hashlib
import importlib.util
import os
import pickle
import platform
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from dr_lessons.files import PACKAGE, package_files, write_atomically
from dr_lessons.gate.course import Course
from dr_lessons.gate.page import Page
from dr_lessons.gate.processes import installed_versions
from dr_lessons.gate.steps import Run

_ARITHMETIC_SETTINGS = ("OMP_", "OPENBLAS_", "MKL_", "NPY_", "PYTHONPATH")


def keys_of(course: Course, pages: Iterable[Page]) -> dict[Path, str]:
    settings = sorted(item for item in os.environ.items() if item[0].startswith(_ARITHMETIC_SETTINGS))
    machine = [sys.version, platform.node(), installed_versions(), course.time_limit]
    package = [_hash(code) + name for name, code in package_files().items() if "/site/" not in name]
    shared, data = _hash(repr([settings, machine, package]).encode()), _digest(course.data_files())
    return {
        page.path: _hash(repr([shared, page.reads_files and data, page.fingerprint]).encode())
        for page in pages
    }


def recall(page: Path, key: str) -> Run | None:
    with suppress(OSError), _file_for(page).open("rb") as file:
        if file.read(len(key)) == key.encode():
            return pickle.load(file)
    return None


def remember(page: Path, key: str, run: Run) -> None:
    with suppress(OSError):  # without a place to keep it, the page only runs again
        _file_for(page).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(_file_for(page), key.encode() + pickle.dumps(run))


def forget_outdated_bytecode() -> None:
    """Python dates bytecode to the second, and so misses a quick edit that keeps a file's length."""
    for module in PACKAGE.rglob("*.py"):
        bytecode = Path(importlib.util.cache_from_source(str(module)))
        with suppress(OSError):
            if bytecode.stat().st_mtime_ns < module.stat().st_mtime_ns:
                bytecode.unlink()


def _file_for(page: Path) -> Path:
    return user_cache_path("dr-lessons") / _hash(bytes(page))


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digest(files: list[Path]) -> str:
    hasher = hashlib.sha256()
    for path in files:
        with suppress(FileNotFoundError):
            hasher.update(bytes(path) + path.read_bytes())
    return hasher.hexdigest()
