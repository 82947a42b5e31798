"""Links and images that lead nowhere, each traced to the line on which it was written."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from dr_lessons.files import package_files
from dr_lessons.gate.faults import Fault, line_at
from dr_lessons.gate.page import Page

_TAG = re.compile(r"<[a-z][^<>]*>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s(href|src|id|name)=(?:"([^"]*)"|'([^']*)')""")


@dataclass(frozen=True)
class Built:
    """A page's source, its address from the site's root, and its content as HTML."""

    page: Page
    url: str
    html: str

    def values(self, *names: str) -> list[str]:
        found = _ATTRIBUTE.findall(" ".join(_TAG.findall(self.html)))
        return [unescape(double or single) for name, double, single in found if name in names]


def broken_links(pages: Mapping[str, Built], files: Collection[str], root: str) -> Iterator[Fault]:
    """`pages` and `files` go by their paths in the built site, which is served under the path `root`."""
    anchors = {path: {"", "top", *built.values("id", "name")} for path, built in pages.items()}
    for built in pages.values():
        for link in dict.fromkeys(built.values("href", "src")):
            url = urlsplit(urljoin(root + built.url, link))
            if url.scheme or url.netloc or (link.startswith("/") and not url.path.startswith(root)):
                continue
            path = unquote(url.path).removeprefix(root)
            target = path if path in files else posixpath.join(path, "index.html")
            if target not in files:
                yield from _where_written(built.page, link, f"the link or image {link} leads to no file")
            elif target in anchors and unquote(url.fragment) not in anchors[target]:
                problem = f"{pages[target].page.name} has no heading for #{url.fragment}"
                yield from _where_written(built.page, f"#{url.fragment}", problem)


def broken_nav(items: Iterable[Any], settings: Path) -> Iterator[Fault]:
    """MkDocs turns an entry of `nav` that names no page into a plain link."""
    for item in items:
        yield from broken_nav(item.children or [], settings)
        if item.is_link and not urlsplit(item.url).scheme and not item.url.startswith("/"):
            text = settings.read_text("utf-8")
            line = line_at(text, text.find(item.url))
            yield Fault(settings.name, line, f"nav names {item.url}, which is not a page")


def _where_written(page: Page, words: str, problem: str) -> list[Fault]:
    """In the page or, failing that, in the package's docstrings, which the page may show."""
    pattern = re.compile(rf"""(?:\]\(|\]:\s*|=["'])[^\s)"']*{re.escape(unquote(words))}(?![\w-])""")

    def search(name: str, text: str) -> list[Fault]:
        return [Fault(name, line_at(text, each.end()), problem) for each in pattern.finditer(text)]

    found = search(page.name, page.text)
    if not found and re.search(r"^::: ", page.text, re.MULTILINE):
        modules = {name: code.decode() for name, code in package_files().items() if name.endswith(".py")}
        found = [fault for name, code in modules.items() for fault in search(name, code)]
    return found or [Fault(page.name, 1, problem)]
