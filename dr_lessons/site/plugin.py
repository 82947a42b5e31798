"""Runs the gate, hands MkDocs the pages with their live values, and publishes only a site without faults."""

import logging
import posixpath
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import click
from jinja2 import Environment, FileSystemBytecodeCache
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from dr_lessons.address import LOCAL_URL
from dr_lessons.gate.course import Course, conclusion, faults_of
from dr_lessons.gate.executor import TIME_LIMIT
from dr_lessons.gate.faults import Fault
from dr_lessons.gate.page import ANSWERS, PINS
from dr_lessons.gate.verify import Checked
from dr_lessons.site import assets, search
from dr_lessons.site.conversions import Conversions
from dr_lessons.site.equations import equation_faults
from dr_lessons.site.links import Built, broken_links, broken_nav
from dr_lessons.site.not_found import not_found
from dr_lessons.site.notebooks import to_notebook
from dr_lessons.site.preview import Preview, require_free_port
from dr_lessons.site.publishing import replace_site
from dr_lessons.site.render import Rendered, placeholder, render
from dr_lessons.site.wheel import wheel, wheel_name, with_address

log = get_plugin_logger("gate")
_NOTEBOOK_FOLDERS = ("lessons/", "labs/")
_NEEDED_EXTENSIONS = ("attr_list", "footnotes")


class CourseConfig(base.Config):
    time_limit = config_options.Type((int, float), default=TIME_LIMIT)
    pyodide_url = config_options.Type(str, default="pyodide/")
    timings = config_options.ListOfItems(config_options.Type(str), default=[])


def course_of(config: MkDocsConfig) -> Course:
    root, docs = Path(config.config_file_path).resolve().parent, Path(config.docs_dir).resolve()
    if not (plugin := config.plugins.get("dr-lessons")):
        return Course(root, docs)
    return Course(root, docs, plugin.config["time_limit"], tuple(docs / p for p in plugin.config["timings"]))


class Warnings(logging.Handler):
    """What MkDocs and its other plugins warn of during one build."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.faults: list[Fault] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.faults.append(Fault("mkdocs.yml", 1, f"MkDocs warns: {record.getMessage()}"))


class CoursePlugin(BasePlugin[CourseConfig]):
    #: Results to use instead of executing the pages. Faults are then left in `results` and `site_faults`.
    given: list[Checked] | None = None
    preview: Preview | None = None
    serving = False

    def __init__(self) -> None:
        self.products: dict[str, tuple[Any, Rendered]] = {}
        self.conversions = Conversions()

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving = command == "serve"
        context = click.get_current_context(silent=True)
        if self.serving and (not context or context.params.get("livereload", True)):
            self.preview = Preview(log)

    def on_serve(
        self, server: LiveReloadServer, *, config: MkDocsConfig, builder: Callable[[], None]
    ) -> None:
        self.serving = True  # `mkdocs serve --clean` announces itself as a build
        self.preview = self.preview or Preview(log)
        self.preview.attach(server, self.site)

    def on_shutdown(self) -> None:
        if self.preview:
            self.preview.close()

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        config.strict &= not self.serving  # a failed rebuild would leave every request hanging
        config.markdown_extensions += [e for e in _NEEDED_EXTENSIONS if e not in config.markdown_extensions]
        config.extra_css[:0] = [f"{assets.FOLDER}/palette.css", f"{assets.FOLDER}/course.css"]
        script = config_options.ExtraScriptValue(f"{assets.FOLDER}/course.js")
        script.type = "module"
        config.extra_javascript.append(script)
        # Dead links are faults here, with the lines on which they stand.
        validation = config.validation
        validation.nav.not_found = validation.links.not_found = logging.DEBUG
        validation.links.anchors = validation.links.unrecognized_links = logging.DEBUG

        self.settings = Path(config.config_file_path).read_bytes()
        self.site, self.draft = Path(config.site_dir), tempfile.TemporaryDirectory(prefix="dr-lessons-site-")
        config.site_dir = self.draft.name
        self.warnings = Warnings()
        logging.getLogger("mkdocs").addHandler(self.warnings)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        if self.serving and not hasattr(self, "course"):  # at the start
            require_free_port(*config.dev_addr)
        self.course = course_of(config)
        if self.preview:
            results = self.preview.results(self.course)
        else:
            results = self.course.check(progress=log.info) if self.given is None else self.given
        self.results = [replace(each, faults=[*each.faults, *equation_faults(each)]) for each in results]
        self.site_faults: list[Fault] = []
        self.rendered: dict[str, Rendered] = {}
        self.whole: set[str] = set()  # the pages that are more than placeholders
        self.built: dict[str, Built] = {}
        self.searched: dict[str, str] = {}

    @event_priority(-50)
    def on_files(self, files: Files, *, config: MkDocsConfig) -> Files:
        def add(path: str, content: str | bytes) -> None:
            files.append(assets.Asset.generated(config, path, content=content))

        for file in list(files):
            if file.src_uri.endswith((PINS, ANSWERS)):
                files.remove(file)
        self.checked = {checked.page.path: checked for checked in self.results}
        data = [
            file.src_uri
            for file in files
            if file.src_uri.startswith("data/") and file.inclusion.is_included()
        ]
        for file in files.documentation_pages(inclusion=lambda _: True):
            if checked := self.checked.get(self.course.docs / file.src_uri):
                self.rendered[file.src_uri] = self._render(file, checked, config.site_url or LOCAL_URL, data)
                if self.preview:
                    self.preview.addresses[unquote(file.url).removeprefix("./")] = checked.page.path
                for ending, content in self.rendered[file.src_uri].files.items():
                    add(posixpath.splitext(file.src_uri)[0] + ending, content)
            else:
                self.site_faults.append(
                    Fault(file.src_uri, 1, "the gate reads only the files in the docs folder")
                )

        exercises = any(block.in_browser for checked in self.results for block in checked.page.blocks)
        for name, asset in assets.shared_files(self.config.pyodide_url, exercises=exercises).items():
            add(f"{assets.FOLDER}/{name}", asset)
        add(wheel_name(), wheel())
        return files

    def _render(self, file: File, checked: Checked, site_url: str, data: list[str]) -> Rendered:
        """Render the page, with the files that go beside it, unless nothing about it has changed."""
        if self.preview and self.preview.can_wait(checked.page.path):
            return placeholder(checked)
        self.whole.add(file.src_uri)
        key = checked, file.url, site_url, data
        if file.src_uri not in self.products or self.products[file.src_uri][0] != key:
            beside = get_relative_url(posixpath.splitext(file.src_uri)[0] + ".x", file.url).removesuffix(".x")
            offered = file.src_uri.startswith(_NOTEBOOK_FOLDERS) and bool(checked.page.blocks)
            rendered = render(checked, beside=beside, notebook=offered)
            if offered:
                rendered.files[".ipynb"] = to_notebook(checked, site_url, file.src_uri, data)
            self.products[file.src_uri] = key, rendered
        return self.products[file.src_uri][1]

    def on_nav(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        self.nav = nav
        self.site_faults += broken_nav(nav.items, Path(config.config_file_path))

    def on_page_markdown(self, markdown: str, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        if rendered := self.rendered.get(page.file.src_uri):
            markdown = rendered.markdown
        docstrings = self.preview.package if self.preview and "\n::: " in markdown else None
        addresses = [file.url for file in files if file.src_dir == config.docs_dir]
        return self.conversions.markdown(page, markdown, (self.settings, addresses, docstrings))

    @event_priority(100)
    def on_page_content(self, html: str, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        html = search.with_term_anchors(self.conversions.html(page, html, config))
        if page.file.src_uri in self.whole:
            source = self.checked[self.course.docs / page.file.src_uri].page
            self.built[page.file.dest_uri] = Built(source, page.url, html)
            self.searched[page.url] = self.rendered[page.file.src_uri].fill(html)
        # A search result should not give an exercise away.
        return html.replace('<details class="solution">', '<details class="solution" data-search-exclude>')

    def on_env(self, env: Environment, *, config: MkDocsConfig, files: Files) -> None:
        env.bytecode_cache = FileSystemBytecodeCache()  # or the theme's templates are compiled at every edit

    def on_post_page(self, output: str, *, page: Page, config: MkDocsConfig) -> str:
        rendered = self.rendered.get(page.file.src_uri)
        return with_address(rendered.fill(output), config.site_url or LOCAL_URL) if rendered else output

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        draft = Path(self.draft.name)
        (draft / assets.FOLDER / "search.json").write_text(search.index(self.searched.items()), "utf-8")
        (draft / "404.html").write_text(not_found(config, self.nav), "utf-8")
        written = {path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file()}
        root = urlsplit(config.site_url or "/").path
        self.site_faults += dict.fromkeys(broken_links(self.built, written, root))
        if config.strict:
            self.site_faults += self.warnings.faults
        if self.given is None:
            report = conclusion(self.results, self.site_faults)
            if faults_of(self.results) or self.site_faults:
                if not self.serving:
                    raise PluginError(report)
                log.warning(report)
            elif not any(each.waiting for each in self.results):
                log.info(report)
            replace_site(draft, self.site)
        config.site_dir = str(self.site)
        self._tidy()

    def on_build_error(self, *, error: Exception) -> None:
        self._tidy()

    def _tidy(self) -> None:
        logging.getLogger("mkdocs").removeHandler(self.warnings)
        self.draft.cleanup()
