"""Where the package is, and writing a file so that no reader ever sees half of it."""

import os
import secrets
import shutil
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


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
