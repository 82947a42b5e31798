"""Runs every notebook of the built site in a Jupyter kernel: `python run.py notebooks`."""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import nbformat
from nbclient import NotebookClient

from dr_lessons.gate.executor import pages_at_once
from tests.sites import ROOT


def assert_runs(path):
    """It shows a figure, and each of its untouched exercises gets a hint."""
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    checks = sum("print(check_answer(" in cell.source for cell in notebook.cells)
    assert sum(output.get("text", "").startswith("Not yet.") for output in outputs) == checks > 0, path
    assert any("<svg" in output.get("data", {}).get("text/html", "") for output in outputs), path
    return path


if __name__ == "__main__":
    if not (paths := sorted(ROOT.glob("site/*/*.ipynb"))):
        sys.exit("There are no notebooks in site/. Run `python run.py build` first.")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    with ThreadPoolExecutor(pages_at_once()) as pool:
        for path in pool.map(assert_runs, paths):
            print(f"ran {path.relative_to(ROOT)}", flush=True)
