"""Small real sites, and the real commands run on them."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from textwrap import dedent

import psutil

from dr_lessons.cli import main
from dr_lessons.gate.course import Course, faults_of

ROOT = Path(__file__).resolve().parent.parent
CONFIG = (ROOT / "mkdocs.yml").read_text().split("\nnav:")[0]
WITHOUT_DOCSTRINGS = re.sub(r"  - mkdocstrings:\n(    .*\n)*", "", CONFIG)  # that plugin is slow to load
LAB_HEADER = """---
jupyter:
  kernelspec:
    display_name: Python 3
    language: python
    name: python3
---

"""


def block(code, expect=None, options='exec="on"'):
    """A Python fence and, if given, its documented output."""
    text = f"```python {options}".strip() + f"\n{dedent(code).strip()}\n```\n\n"
    return text if expect is None else f"{text}```expect\n{dedent(expect).strip()}\n```\n\n"


def exercise(starter, check, solution, starter_options=""):
    roles = [f'role="starter" {starter_options}', 'role="check"', 'exec="on" role="solution"']
    return "".join(map(block, [starter, check, solution], [None] * 3, roles))


class Site:
    def __init__(self, root):
        self.root, self.docs, self.output = root, root / "docs", root / "site"
        self.search_path = os.pathsep.join([str(root), str(ROOT)])
        self.docs.mkdir(parents=True)
        self.configure()

    def configure(self, time_limit=120, config=WITHOUT_DOCSTRINGS):
        settings = f"- dr-lessons:\n      time_limit: {time_limit}"
        (self.root / "mkdocs.yml").write_text(config.replace("- dr-lessons:", settings))

    def write(self, name, text):
        path = self.docs / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def own_package(self):
        """A copy of the package that this site's commands import, for a test to edit."""
        ignore = shutil.ignore_patterns("__pycache__")
        return shutil.copytree(ROOT / "dr_lessons", self.root / "dr_lessons", ignore=ignore)

    def faults(self, time_limit=120):
        return [str(fault) for fault in faults_of(Course(self.root, self.docs, time_limit).check())]

    def run(self, *command, **variables):
        environment = os.environ | {"PYTHONPATH": self.search_path} | variables
        environment = {name: value for name, value in environment.items() if value is not None}
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run([sys.executable, "-m", *command], cwd=self.root, env=environment, **streams)

    def build(self, *flags, **variables):
        return self.run("mkdocs", "build", *flags, **variables)

    def start(self, *command):
        environment = os.environ | {"PYTHONPATH": self.search_path}
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([sys.executable, "-m", *command], cwd=self.root, env=environment, **streams)

    def command(self, *words):
        """`dr-lessons`, in this process. For a process of its own, use `run`."""
        with chdir(self.root), redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            status = main(list(map(str, words)))
        return subprocess.CompletedProcess(words, status, output.getvalue())

    def serve(self):
        return serving([sys.executable, "-m", "mkdocs", "serve", "-a"], self.root, self.search_path)


class Server:
    def __init__(self, url, log, process):
        self.url, self.log, self.process = url, log, process

    def wait_for(self, text, path="", patience=120):
        """The page, once it holds the text."""
        deadline = time.monotonic() + patience
        while time.monotonic() < deadline and self.process.poll() is None:
            with suppress(OSError), urllib.request.urlopen(self.url + path, timeout=patience) as response:
                if text in (page := response.read().decode()):
                    return page
            time.sleep(0.03)
        raise AssertionError(f"{text!r} never appeared at /{path}:\n{self.log.read_text()}")

    def executions(self):
        return [line.split()[-4] for line in self.log.read_text().splitlines() if " executed " in line]


def eventually(condition, patience=120):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def serving(command, folder, search_path=""):
    """Run a command that takes an address last, on a free local port."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    log = folder / "serve.log"
    with log.open("w") as sink:
        environment = os.environ | {
            "SITE_URL": "",
            "PYTHONPATH": search_path,
            "XDG_CACHE_HOME": str(folder / "cache"),
        }
        process = subprocess.Popen([*command, address], cwd=folder, env=environment, stdout=sink, stderr=sink)
        try:
            yield Server(f"http://{address}/", log, process)
        finally:
            with suppress(psutil.NoSuchProcess):
                for each in [*psutil.Process(process.pid).children(recursive=True), process]:
                    each.kill()
            process.wait()
