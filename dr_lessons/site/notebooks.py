"""A page as a notebook to download: its prose, code and exercises, without the solutions."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from urllib.parse import urljoin

from nbformat import NotebookNode, v4

from dr_lessons.gate.faults import Edit
from dr_lessons.gate.fences import Fence, without_marks
from dr_lessons.gate.page import Page
from dr_lessons.gate.verify import Checked
from dr_lessons.site.live import apply, live_prose
from dr_lessons.site.wheel import wheel_name

_BOX = re.compile(r'(?:(?:!!!|\?\?\?\+?) (?P<kind>[\w-]+)|===\+?)\s*(?:"(?P<title>.*)")?\s*')
_CELL = re.compile(r"\s*\x00(\d+)")
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # in Jupyter, and in Colab
_YOUR_TURN = "# Check your answer here."
# A kernel keeps the libraries that it has loaded, and Colab loads its own, older ones before any cell runs.
_INSTALL = """
# Installs the course's package, unless it is here already.
import importlib.metadata
import importlib.util
import sys

if not importlib.util.find_spec("dr_lessons"):
    owners = importlib.metadata.packages_distributions()
    loaded = [name for module in list(sys.modules) for name in owners.get(module, [])]
    before = [importlib.metadata.version(name) for name in loaded]
    %pip install --quiet {wheel_url}
    importlib.invalidate_caches()
    if not importlib.util.find_spec("dr_lessons"):
        raise RuntimeError("The package could not be installed. See {site_url}setup/")
    if before != [importlib.metadata.version(name) for name in loaded]:
        raise RuntimeError("Installed, with newer libraries. Restart the session, and run again.")
"""
_FETCH = """
# The data that this notebook reads.
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

for name in {names!r}:
    if not Path(name).exists():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(urlopen({site_url!r} + quote(name)).read())
"""


def to_notebook(checked: Checked, site_url: str, path: str, data: Collection[str] = ()) -> str:
    """The notebook's JSON. `path` is that of the page's source, and `data` are the files in `data/`."""
    page, page_url = checked.page, urljoin(site_url, path)
    cells: list[NotebookNode] = []

    def in_place_of(fence: Fence, cell: NotebookNode, end: int = 0) -> Edit:
        cells.append(cell)
        return Edit(fence.start, end or fence.end, f"{fence.prefix.replace('>', ' ')}\x00{len(cells) - 1}")

    edits = list(live_prose(checked))
    for each in page.prose.labeled:
        edits.append(Edit(each.start, each.inner_start if each.kind == "Caption" else each.end, ""))
    for fence in page.fences:
        if fence.language not in ("python", "expect"):
            shown = page.text[fence.body_start : fence.body_end]
            edits.append(Edit(fence.body_start, fence.body_end, without_marks(shown)))
    for block in page.blocks:
        tags = {"tags": ["raises-exception"]} if "raises" in block.code.options else {}
        cell = v4.new_code_cell("" if block.check else block.code.body, metadata=tags)
        edits.append(in_place_of(block.code, cell, block.end))
        if block.starter and block.check:
            edits.append(in_place_of(block.starter, v4.new_code_cell(block.starter.body)))
            checking = v4.new_code_cell(checking_code(block.check.body), metadata=_FOLDED)
            edits.append(in_place_of(block.check, checking))

    text = re.sub(r"(?<=\]\()[^)\s]+", lambda link: _absolute(link[0], page_url), apply(page.text, edits))
    home = _absolute("", page_url)
    ordered = [
        v4.new_code_cell(_INSTALL.format(site_url=site_url, wheel_url=site_url + wheel_name()).strip()),
        *_fetching(page, site_url, data),
        v4.new_markdown_cell(f"*The solutions are [on the page]({home}).*"),
    ]
    for index, piece in enumerate(re.split(r"\x00(\d+)", "\n".join(_flattened(text, cells)))):
        cell = cells[int(piece)] if index % 2 else v4.new_markdown_cell(piece)
        cell.source = cell.source.strip()
        if cell.source:
            ordered.append(cell)
    for index, cell in enumerate(ordered):
        cell.id = f"cell-{index}"
    return json.dumps(v4.new_notebook(metadata={"kernelspec": _KERNEL}) | {"cells": ordered}, indent=1)


def _fetching(page: Page, site_url: str, data: Collection[str]) -> list[NotebookNode]:
    """A cell that puts the files that the page reads beside the notebook."""
    code = "\n".join(step.code for step in page.steps)
    named = [name for name in data if PurePosixPath(name).name in code] or list(data)
    if not (page.reads_files and named):
        return []
    return [v4.new_code_cell(_FETCH.format(names=named, site_url=site_url).strip())]


def checking_code(check: str) -> str:
    quoted = f'r"""\n{check}\n"""' if '"""' not in check else repr(check)
    code = f"from dr_lessons.gate.grading import check_answer\n\nprint(check_answer({quoted}, globals()))"
    return f"# @title Run this to check your answer\n{code}"


def _absolute(link: str, page_url: str) -> str:
    if "://" in link:
        return link
    return re.sub(r"(/index)?\.md(?=#|$)", "/", urljoin(page_url, link))


def _flattened(text: str, cells: list[NotebookNode]) -> Iterator[str]:
    """Boxes and tabs become a bold title over plain text. A solution becomes an empty cell."""
    boxes: list[tuple[int, bool]] = []  # each open box's indentation, and whether it is a solution
    for line in text.expandtabs(4).split("\n"):
        indent = len(line) - len(line.lstrip())
        while line.strip() and boxes and indent <= boxes[-1][0]:
            boxes.pop()
        hidden = any(solution for _, solution in boxes)
        box = _BOX.fullmatch(line.strip())
        if box:
            boxes.append((indent, box["kind"] == "solution"))
        if hidden:
            if (number := _CELL.fullmatch(line)) and cells[int(number[1])].source:
                cells[int(number[1])].source = _YOUR_TURN
                yield line
        elif not box:
            yield line[min(indent, 4 * len(boxes)) :]
        elif box["kind"] != "solution":
            yield f"**{box['title'] or (box['kind'] or '').capitalize()}**\n"
