"""Runs the gate before MkDocs writes anything, and hands it the pages with their live values."""

import posixpath
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from jinja2 import Environment, FileSystemBytecodeCache
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import clean_directory, get_relative_url

from dr_lessons.address import LOCAL_URL
from dr_lessons.gate.course import Course, Memory, conclusion, faults_of
from dr_lessons.gate.executor import PACKAGE, TIME_LIMIT
from dr_lessons.gate.verify import Checked
from dr_lessons.site import assets
from dr_lessons.site.notebooks import to_notebook
from dr_lessons.site.render import Rendered, render

log = get_plugin_logger("gate")
_POLL_SECONDS = 0.15
_NOTEBOOK_FOLDERS = ("lessons/", "labs/")
_WHAT_RENDERING_SETS = ("content", "toc", "_title_from_render", "present_anchor_ids")


class CourseConfig(base.Config):
    time_limit = config_options.Type((int, float), default=TIME_LIMIT)
    pyodide_url = config_options.Type(str, default="pyodide/")


def course_of(config: MkDocsConfig) -> Course:
    plugin = config.plugins.get("dr-lessons")
    time_limit = plugin.config["time_limit"] if plugin else TIME_LIMIT
    return Course(Path(config.config_file_path).resolve().parent, Path(config.docs_dir).resolve(), time_limit)


class CoursePlugin(BasePlugin[CourseConfig]):
    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.preview = command == "serve"
        self.memory = Memory()
        self.products: dict[str, tuple[Checked, Rendered, dict[str, str]]] = {}
        self.converted: dict[str, tuple[Any, dict[str, Any]]] = {}
        self.unfinished_site: str | None = None

    def on_config(self, config: MkDocsConfig) -> None:
        if not hasattr(self, "preview"):  # built through the API, which skips `on_startup`
            self.on_startup(command="build", dirty=False)
        config.strict &= not self.preview  # a failed rebuild would leave every request hanging
        config.extra_css[:0] = [f"{assets.FOLDER}/palette.css", f"{assets.FOLDER}/course.css"]
        script = config_options.ExtraScriptValue(f"{assets.FOLDER}/course.js")
        script.type = "module"
        config.extra_javascript.append(script)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        memory = self.memory if self.preview else None
        self.results = course_of(config).check(progress=log.info, memory=memory)
        if faults_of(self.results) and not self.preview:
            raise PluginError(conclusion(self.results))
        self.unfinished_site = config.site_dir

    @event_priority(-50)
    def on_files(self, files: Files, *, config: MkDocsConfig) -> Files:
        def add(path: str, content: str | bytes | Path) -> None:
            origin: Any = (
                {"abs_src_path": str(content)} if isinstance(content, Path) else {"content": content}
            )
            files.append(File.generated(config, path, **origin))

        by_path = {checked.page.path: checked for checked in self.results}
        docs = Path(config.docs_dir).resolve()
        for file in files.documentation_pages(inclusion=lambda _: True):
            if docs / file.src_uri not in by_path:
                if not self.preview:
                    raise PluginError(f"{file.src_uri} is not a file in {docs}, so the gate has not read it")
                self.products.pop(file.src_uri, None)
                continue
            for ending, content in self._produce(file, by_path[docs / file.src_uri], config).items():
                add(posixpath.splitext(file.src_uri)[0] + ending, content)

        shared: dict[str, str | bytes | Path] = {path.name: path for path in assets.STATIC.iterdir()}
        shared["palette.css"] = assets.palette_css()
        shared["settings.js"] = assets.settings_script(self.config.pyodide_url)
        if any(rendered.files for _, rendered, _ in self.products.values()):
            shared["plotly.min.js"] = assets.chart_library()
        if any(block.check for checked in self.results for block in checked.page.blocks):
            shared["dr_lessons.zip"] = assets.browser_package()
        for name, asset in shared.items():
            add(f"{assets.FOLDER}/{name}", asset)
        for file in files:
            file.is_modified = lambda: True  # type: ignore[method-assign]  # `--dirty` skips nothing
        return files

    def _produce(self, file: File, checked: Checked, config: MkDocsConfig) -> dict[str, str]:
        """Render the page unless nothing about it changed, and give the files that go beside it."""
        if file.src_uri not in self.products or self.products[file.src_uri][0] != checked:
            beside = get_relative_url(posixpath.splitext(file.src_uri)[0] + ".x", file.url).removesuffix(".x")
            offered = file.src_uri.startswith(_NOTEBOOK_FOLDERS) and bool(checked.page.blocks)
            rendered = render(checked, beside=beside, notebook=offered)
            url = urljoin(config.site_url or LOCAL_URL, file.src_uri)
            notebook = {".ipynb": to_notebook(checked, url)} if offered else {}
            self.products[file.src_uri] = checked, rendered, rendered.files | notebook
        return self.products[file.src_uri][2]

    def on_page_markdown(self, markdown: str, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        if page.file.src_uri in self.products:
            markdown = self.products[page.file.src_uri][1].markdown
        if self.preview:
            pages = [file.src_uri for file in files.documentation_pages()]
            settings = Path(config.config_file_path).read_bytes()
            self._convert_once(page, (markdown, pages, settings, self.memory.fingerprint))
        return markdown

    def _convert_once(self, page: Page, key: Any) -> None:
        """Keeps a preview quick: Markdown is converted again only where it changed."""
        convert, name = page.render, page.file.src_uri

        def recall(config: MkDocsConfig, files: Files) -> None:
            if name not in self.converted or self.converted[name][0] != key:
                convert(config, files)
                self.converted[name] = key, {each: getattr(page, each) for each in _WHAT_RENDERING_SETS}
            elif "doc-object" in self.converted[name][1]["content"]:
                # mkdocstrings writes its style sheet only if its handler was asked for.
                config.plugins["mkdocstrings"].get_handler("python")  # type: ignore[attr-defined]
            vars(page).update(self.converted[name][1])

        page.render = recall  # type: ignore[method-assign]

    def on_page_content(self, html: str, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """A search result should not give an exercise away."""
        return html.replace('<details class="solution">', '<details class="solution" data-search-exclude>')

    def on_env(self, env: Environment, *, config: MkDocsConfig, files: Files) -> None:
        if self.preview:  # the theme's templates are then compiled once, not for every edit
            env.bytecode_cache = FileSystemBytecodeCache()

    def on_post_page(self, output: str, *, page: Page, config: MkDocsConfig) -> str:
        product = self.products.get(page.file.src_uri)
        return product[1].fill(output) if product else output

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        (log.warning if faults_of(self.results) else log.info)(conclusion(self.results))
        self.results = []

    def on_build_error(self, *, error: Exception) -> None:
        if self.unfinished_site and not self.preview:
            clean_directory(self.unfinished_site)

    def on_shutdown(self) -> None:
        if getattr(self, "results", None):  # interrupted between the gate and the last file
            self.on_build_error(error=InterruptedError())

    def on_serve(
        self, server: LiveReloadServer, *, config: MkDocsConfig, builder: Callable[[], None]
    ) -> None:
        self.preview = True  # `mkdocs serve --clean` announces itself as a build

        def rebuild_or_stay_up() -> None:
            try:
                builder()
            except (Exception, SystemExit) as error:
                log.error(f"the rebuild failed: {error}")

        server.builder = rebuild_or_stay_up
        # MkDocs looks for changes every half second, which is half of the time that an edit may take.
        watched = [config.docs_dir, config.config_file_path]
        for path in watched:
            server.unwatch(path)
        server.observer._timeout = _POLL_SECONDS
        for path in [*watched, str(PACKAGE)]:
            server.watch(path)
