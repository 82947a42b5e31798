"""Putting a finished site in place of the last one, so that the folder always holds a whole site."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock

INCOMING = ".incoming"


def replace_site(draft: Path, folder: Path) -> None:
    """Move the draft beside the old files, rename over them, then delete what is stale. Hidden files stay."""
    folder = folder.resolve()
    lock = Path(tempfile.gettempdir(), f"dr-lessons-{hashlib.sha256(bytes(folder)).hexdigest()[:16]}.lock")
    with FileLock(lock):
        incoming = folder / INCOMING
        shutil.rmtree(incoming, ignore_errors=True)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            shutil.move(draft, incoming)
            new = sorted(path.relative_to(incoming) for path in incoming.rglob("*"))
            for path in new:
                _replace(incoming / path, folder / path)
        finally:
            shutil.rmtree(incoming, ignore_errors=True)
        for path in sorted({path.relative_to(folder) for path in folder.rglob("*")} - set(new), reverse=True):
            if not path.parts[0].startswith("."):
                _remove(folder / path)


def _replace(new: Path, old: Path) -> None:
    if old.is_symlink() or (old.exists() and old.is_dir() != new.is_dir()):
        _remove(old)
    if new.is_dir():
        old.mkdir(exist_ok=True)
    else:
        new.replace(old)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink()
