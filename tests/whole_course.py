"""The one build of the whole course that all tests share. An installed wheel makes it."""

import os
import pickle
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from importlib.metadata import distributions, version
from pathlib import Path

from dr_lessons.gate.steps import Run
from tests.sites import ROOT

UV = [sys.executable, "-m", "uv", "--quiet"]


@dataclass
class WholeCourse:
    folder: Path
    site: Path
    package: Path
    log: str
    files_before: dict

    def run_of(self, page):
        return self._kept(page)[0] if page.steps else Run()

    def cells_of(self, page):
        """The code of the notebook's cells as it ran, each with its outcome."""
        return self._kept(page)[1]

    def moving_figures(self, page):
        return sum(bool(each.frames) for outcome in self.run_of(page).outcomes for each in outcome.pictures)

    def _kept(self, page):
        return pickle.loads((self.folder / "runs" / page.path.stem).read_bytes())


def install(requirement, folder):
    """A new environment's folder of commands, and its copy of the package."""
    venv = folder / "venv"
    subprocess.run([*UV, "venv", "--clear", "--python", sys.executable, venv], check=True)
    pinned = ["--constraint", ROOT / "constraints.txt"]
    subprocess.run([*UV, "pip", "install", "--python", venv, *pinned, requirement], cwd=folder, check=True)
    package = next(venv.glob("**/site-packages/dr_lessons"))
    share_bytecode(venv)
    subprocess.run([sys.executable, "-m", "compileall", "-q", package], check=True)
    return next(venv.glob("*/dr-lessons*")).parent, package


def share_bytecode(venv):
    """A new copy of a library takes long to compile, so link to this environment's of the same version."""
    ours, new = Path(sysconfig.get_path("purelib")), next(venv.glob("[Ll]ib/**/site-packages"))
    for installed in distributions(path=[str(new)]):
        if installed.name != "dr-lessons" and installed.version == version(installed.name):
            for folder in {file.parts[0] for file in installed.files if file.parts[1:] == ("__init__.py",)}:
                shutil.rmtree(new / folder)
                (new / folder).symlink_to(ours / folder, target_is_directory=True)


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def build(folder):
    subprocess.run([*UV, "build", "--wheel", "--out-dir", folder, ROOT], check=True)
    commands, package = install(next(folder.glob("*.whl")), folder)
    before = snapshot(package)
    settings = {"SITE_URL": "http://127.0.0.1/course/", "PYODIDE_URL": "/pyodide/", "PYTHONPATH": ""}
    build = [commands / "python", "-P", Path(__file__).with_name("installed_build.py")]
    result = subprocess.run(build, cwd=folder, env=os.environ | settings, capture_output=True, text=True)
    return WholeCourse(folder, folder / "www/course", package, result.stderr, before)
