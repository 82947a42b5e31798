"""The package's own files, and writing a file so that no reader ever sees half of it."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def package_files() -> dict[str, bytes]:
    """By their paths from above the package. The course, which an installed package holds, stays out."""
    found = {}
    for folder, subfolders, names in os.walk(PACKAGE):
        subfolders[:] = [
            name for name in subfolders if name[0] != "." and name not in ("__pycache__", "course")
        ]
        prefix = Path(PACKAGE.name, os.path.relpath(folder, PACKAGE)).as_posix()
        for name in names:
            if not name.startswith("."):
                with suppress(FileNotFoundError):  # an editor's draft may be gone already
                    found[f"{prefix}/{name}"] = Path(folder, name).read_bytes()
    return dict(sorted(found.items()))


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace the file's contents in one step, keeping its permissions and any link to it."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
