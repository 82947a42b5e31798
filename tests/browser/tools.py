"""Fetches what the browser tests serve and inject, so that the tests themselves need no network."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / ".cache" / "browser"
RUNTIME = FOLDER / "node_modules" / "pyodide"
AXE = FOLDER / "node_modules" / "axe-core" / "axe.min.js"
PYODIDE_VERSION = "314.0.8"


def present():
    return AXE.exists() and any(RUNTIME.glob("numpy-*.whl"))


def fetch():
    shutil.rmtree(RUNTIME, ignore_errors=True)  # its lock file is edited below
    packages = [f"pyodide@{PYODIDE_VERSION}", "axe-core@4.14.1"]
    quiet = ["--no-save", "--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"]
    subprocess.check_call([shutil.which("npm") or "npm", "install", "--prefix", FOLDER, *quiet, *packages])

    # The npm package has no wheels, so its lock file is pointed at one from the Python registry.
    lock = json.loads((RUNTIME / "pyodide-lock.json").read_text())
    numpy = lock["packages"]["numpy"]
    wheel = _download_numpy(numpy["version"], lock["info"])
    subprocess.check_call(["node", Path(__file__).with_name("add_bytecode.mjs"), RUNTIME])
    numpy |= {"file_name": wheel.name, "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest()}
    (RUNTIME / "pyodide-lock.json").write_text(json.dumps(lock))


def _download_numpy(version, runtime):
    """The version that Pyodide ships or, if NumPy published no browser wheel of it, a later one."""
    target = [
        "--platform",
        f"pyemscripten_{runtime['abi_version']}_wasm32",
        "--python-version",
        runtime["python"],
    ]
    download = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "--quiet",
        "--only-binary=:all:",
        "--dest",
        RUNTIME,
        *target,
    ]
    if subprocess.run([*download, f"numpy=={version}"], capture_output=True).returncode:
        subprocess.check_call([*download, f"numpy>={version},<3"])
    (wheel,) = RUNTIME.glob("numpy-*.whl")
    print(f"Pyodide ships NumPy {version}. The browser tests use NumPy {wheel.name.split('-')[1]}.")
    return wheel


if __name__ == "__main__":
    fetch()
