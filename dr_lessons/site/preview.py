"""`mkdocs serve`: pages appear as their results arrive, and none says "Verified" when it is stale."""

import ast
import logging
import os
import re
import socket
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer

from dr_lessons.files import PACKAGE, package_files
from dr_lessons.gate.background import Background
from dr_lessons.gate.course import Course
from dr_lessons.gate.verify import Checked

_HOME_PATIENCE = 4  # seconds for which a start waits for the home page


class Preview:
    def __init__(self, log: logging.LoggerAdapter[Any]) -> None:
        self.log = log
        self.background = Background(log.info, self._rebuild_if_it_shows_more)
        self.bell = tempfile.TemporaryDirectory(prefix="dr-lessons-")  # MkDocs rebuilds when this changes
        self.seen: set[Path] = set()  # the pages that a browser has asked for
        self.current: Path | None = None
        self.addresses: dict[str, Path] = {}  # of the built pages, from the site's root
        self.needs: dict[Path, list[Path]] = {}  # each page, and those that it quotes
        self.built_waiting: set[Path] = set()
        self.rung = False

    def results(self, course: Course) -> list[Checked]:
        """Every page, with the results that there are so far."""
        self.package = package_files()
        for name, content in self.package.items():
            if name.endswith(".py"):
                _require_valid_python(name, content)
        home = course.docs / "index.md"
        if is_start := not self.seen and home.is_file():  # it runs while the other pages are read
            self.background.update(course, [course.read(home)])
            self.background.ask([home])
        pages = list(map(course.read, course.paths()))
        quoted = course.quoted_by(pages)
        self.needs = {p.path: [p.path, *(quoted[s] for s in p.quoted_pages & set(quoted))] for p in pages}
        self.background.update(course, pages)
        if is_start:
            self.ask(home)
            self.background.wait_for(home, _HOME_PATIENCE)
        self.rung = False
        runs = self.background.runs()
        self.built_waiting = {path for path, run in runs.items() if run.waiting}
        return course.verify(pages, runs)

    def can_wait(self, path: Path) -> bool:
        """Whether the page may stand empty for now, which makes the first build quick."""
        return path in self.built_waiting and path not in self.seen

    def ask(self, path: Path) -> None:
        self.seen.add(path)
        self.current = path
        self.background.ask(self.needs.get(path, []))

    def attach(self, server: LiveReloadServer, site: Path) -> None:
        build, respond = server.builder, server.get_app()
        assert respond

        def note_the_page(environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
            address = environ["PATH_INFO"].encode("latin-1").decode(errors="replace")
            if path := self.addresses.get(address.removeprefix(server.mount_path).removesuffix("index.html")):
                self.ask(path)
                self._rebuild_if_it_shows_more()
            return respond(environ, start_response)

        def rebuild_or_stay_up() -> None:
            try:
                build()
            except (Exception, SystemExit) as error:
                reason = error.__context__ if isinstance(error.__context__, PluginError) else error
                self.log.error(f"the rebuild failed: {reason}")
                self.rung = True  # or each reload would ask for another rebuild
                _mark_stale(site, str(reason))

        server.set_app(note_the_page)
        server.builder = rebuild_or_stay_up
        server.watch(str(PACKAGE))
        server.watch(self.bell.name)
        self.background.start_the_rest()

    def close(self) -> None:
        self.background.close()
        self.bell.cleanup()

    def _rebuild_if_it_shows_more(self) -> None:
        """A rebuild reloads the reader's page, so it waits until that page gains by it, or all are done."""
        waiting = {path for path, run in self.background.runs().items() if run.waiting}
        arrived = self.built_waiting - waiting
        needed = set(self.needs.get(self.current, []) if self.current else [])
        gains = self.current in arrived or (needed & arrived and not needed & waiting)
        if arrived and (gains or not waiting) and not self.rung:
            self.rung = True
            Path(self.bell.name, "rung").write_text(str(time.time()))


def require_free_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        advice = f"Stop what uses it, or add -a {host}:{port + 1}"
        raise PluginError(
            f"Cannot serve at {host}:{port}: {os.strerror(error.errno or 0)}. {advice}"
        ) from None


@cache
def _require_valid_python(name: str, code: bytes) -> None:
    try:
        ast.parse(code)
    except SyntaxError as error:
        raise PluginError(f"{name}:{error.lineno}: SyntaxError: {error.msg}") from None


def _mark_stale(site: Path, reason: str) -> None:
    note = (
        f'<p class="dr-faults dr-stale">This page is out of date, as the rebuild failed: {escape(reason)}</p>'
    )
    for path in site.rglob("*.html"):
        page = re.sub(
            r'(?s)<p class="(dr-status|dr-waiting|dr-faults dr-stale)".*?</p>', "", path.read_text("utf-8")
        )
        path.write_text(re.sub(r"<article[^>]*>", lambda tag: tag[0] + note, page, count=1), "utf-8")
