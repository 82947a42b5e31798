"""A reader with only the website: its wheel, in a new environment, from a site served under a sub-path."""

import ast
import html
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions

import pytest

from dr_lessons import files
from dr_lessons.site.wheel import wheel
from tests.browser.serving import served
from tests.sites import ROOT, Site, block
from tests.whole_course import UV

LESSON = """
from dr_lessons.data.datasets import load_dataset
from dr_lessons.gate.grading import grade
from dr_lessons.show import table

print(load_dataset("tissues").X.shape)
"""


def test_the_wheel_requires_all_that_is_imported_outside_the_site_builder():
    archive = zipfile.ZipFile(io.BytesIO(wheel()))
    metadata = archive.read(next(name for name in archive.namelist() if name.endswith("/METADATA"))).decode()
    optional = {name.lower() for name in re.findall(r'Requires-Dist: ([\w-]+).*extra == "site"', metadata)}
    assert "mkdocs-material" in optional

    sources = [
        name
        for name in archive.namelist()
        if re.fullmatch(r"dr_lessons/(?!site/|gate/(?!grading)|cli).*\.py", name)
    ]
    nodes = [node for name in sources for node in ast.walk(ast.parse(archive.read(name)))]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    owners = packages_distributions()
    imported = {
        name.lower().replace("_", "-") for each in modules for name in owners.get(each.partition(".")[0], [])
    }
    assert "scikit-learn" in imported
    assert imported & optional == set()


def test_an_installed_package_leaves_its_course_out_of_the_wheel(tmp_path, monkeypatch):
    package = tmp_path / "dr_lessons"
    for name in ["pca.py", "py.typed", "course/docs/pca.answers.toml", "__pycache__/pca.pyc", ".pca.py.swp"]:
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).touch()
    monkeypatch.setattr(files, "PACKAGE", package)
    names = zipfile.ZipFile(io.BytesIO(wheel())).namelist()
    assert [name for name in names if "dist-info" not in name] == ["dr_lessons/pca.py", "dr_lessons/py.typed"]


@pytest.mark.slow
def test_the_set_up_page_and_a_notebook_each_install_the_package(tmp_path):
    site, venv = Site(tmp_path / "source"), tmp_path / "venv"
    site.write("setup.md", "# Set-up\n\n```sh\npython -m pip install WHEEL_ADDRESS\n```\n")
    site.write("lessons/one.md", "# One\n\n" + block(LESSON, "(189, 500)"))
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["IPYTHONDIR"] = str(tmp_path / "ipython")

    def run(program, *words):
        command = [next(venv.glob(f"*/{program}*")), *words]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    def pip(command, *words):
        subprocess.run([*UV, "pip", command, "--python", venv, *words], check=True)

    with served(site.output) as url:
        assert site.build("--strict", SITE_URL=url).returncode == 0
        page = html.unescape(re.sub("<[^>]*>", "", (site.output / "setup/index.html").read_text("utf-8")))
        address = re.search(r"python -m pip install (\S+)", page)[1]
        assert address.startswith(url)

        subprocess.run([*UV, "venv", "--python", sys.executable, venv], check=True)
        pip("install", "--constraint", ROOT / "constraints.txt", address, "ipython", "pip")
        assert "--label" in run("dr-lessons", "report", "--help").stdout
        assert not list(venv.glob("**/site-packages/mkdocs"))

        # As in Colab: no package, and an older library that is already loaded.
        pip("uninstall", "dr-lessons")
        pip("install", "threadpoolctl==3.5.0")
        cells = json.loads((site.output / "lessons/one.ipynb").read_text("utf-8"))["cells"]
        code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        first = run("ipython", "-c", f"import threadpoolctl\n{code}")
        assert re.search(r"RuntimeError.*: Installed, with newer libraries. Restart", first.stdout), first
        assert first.returncode == 1
        pip("uninstall", "dr-lessons")
        assert run("ipython", "-c", code).stdout.endswith("(189, 500)\n")
    assert run("ipython", "-c", code).stdout == "(189, 500)\n"  # with the site gone, nothing is fetched
