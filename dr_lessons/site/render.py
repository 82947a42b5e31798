"""A verified page as Markdown. Its fences, comments and captions are those that the gate found."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape

from math_core import LatexError

from dr_lessons.gate.blocks import Block
from dr_lessons.gate.faults import Edit, line_at
from dr_lessons.gate.fences import Fence, without_marks
from dr_lessons.gate.verify import Checked, spell_out
from dr_lessons.show.exhibits import Listing, Picture
from dr_lessons.site import html
from dr_lessons.site.equations import mathml
from dr_lessons.site.live import apply, live_prose

_SLOT = re.compile(r'<p><i data-block="(\d+)"></i></p>|<i data-(?:block|math)="(\d+)"></i>')
_TITLE = re.compile(r"\s*# .*\n")
_CLASSES = {"Caption": "dr-caption", "On the page": "dr-on-the-page"}


@dataclass
class Rendered:
    """Code, figures and equations wait in slots until Markdown and the search index are done."""

    markdown: str = ""
    slots: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # to be served beside the page

    def slot(self, content: str, kind: str = "block") -> str:
        self.slots.append(content)
        return f'<i data-{kind}="{len(self.slots) - 1}"></i>'

    def fill(self, page_html: str) -> str:
        return _SLOT.sub(lambda slot: self.slots[int(slot[1] or slot[2])], page_html)


def render(checked: Checked, *, beside: str, notebook: bool) -> Rendered:
    """`beside` is the relative address of the page's files, such as `../pca`, less their endings."""
    rendered = Rendered()
    edits = [*live_prose(checked), *_fences(checked, rendered, beside), *_equations(checked, rendered)]
    for paragraph in checked.page.prose.labeled:
        indent = checked.page.text[: paragraph.start].rpartition("\n")[2]
        attribute = f"\n{indent}{{ .{_CLASSES[paragraph.kind]} }}"
        edits += [
            Edit(paragraph.start, paragraph.inner_start, ""),
            Edit(paragraph.end, paragraph.end, attribute),
        ]

    markdown = apply(checked.page.text, edits)
    status = rendered.slot(html.faults(checked.faults) or _status(checked, beside if notebook else ""))
    title = _TITLE.match(markdown)
    at = title.end() if title and (notebook or checked.faults or checked.waiting) else len(markdown)
    rendered.markdown = f"{markdown[:at]}\n\n{status}\n\n{markdown[at:]}"
    return rendered


def placeholder(checked: Checked) -> Rendered:
    """The page's title alone, over a note that it is waiting."""
    rendered = Rendered()
    title = _TITLE.match(apply(checked.page.text, live_prose(checked)))
    rendered.markdown = f"{title[0] if title else ''}\n\n{rendered.slot(html.WAITING)}"
    return rendered


def _fences(checked: Checked, rendered: Rendered, beside: str) -> Iterator[Edit]:
    def in_place_of(fence: Fence, content: str, end: int = 0) -> Edit:
        gap = fence.prefix.rstrip()
        slot = f"{gap}\n{fence.prefix}{rendered.slot(content)}\n{gap}" if content else gap
        return Edit(fence.start, end or fence.end, slot)

    for block in checked.page.blocks:
        yield in_place_of(block.code, _block(checked, block, rendered, beside), block.end)
        if block.starter and block.check:
            key, notebook = f"{checked.page.path.stem}:{block.name}", f"{beside}.ipynb"
            editor = html.exercise(block.starter.body, block.check.body, key, notebook)
            yield in_place_of(
                block.starter, editor if block.in_browser else html.task(block.starter.body, notebook)
            )
            yield in_place_of(block.check, "")
    for fence in checked.page.fences:
        if fence.language not in ("python", "expect"):
            yield in_place_of(fence, html.code(fence.body, fence.options.get("title", ""), fence.language))


def _equations(checked: Checked, rendered: Rendered) -> Iterator[Edit]:
    for equation in checked.page.prose.equations:
        with suppress(LatexError):  # it is listed among the page's faults
            content, end = mathml(checked, equation), equation.end
            following = checked.page.text[end : end + 1]
            if equation.kind == "display":
                content = f'<span class="dr-equation" tabindex="0">{content}</span>'
            elif following in set(".,;:?)"):  # a browser would start a line with it
                content, end = f'<span class="dr-unbroken">{content}{following}</span>', end + 1
            yield Edit(equation.start, end, rendered.slot(content, "math"))


def _block(checked: Checked, block: Block, rendered: Rendered, beside: str) -> str:
    outcome, output = checked.outcomes[block.start], ""
    for part in outcome.output:
        if isinstance(part, Picture):
            ending = f"-frames-{len(rendered.files) + 1}.json"
            if part.frames:
                rendered.files[ending] = part.frames
            output += html.picture(part, beside + ending)
        elif isinstance(part, Listing):
            output += html.code(without_marks(part.code), part.path)
        else:
            output += html.printed(part)
    last_line = line_at(checked.page.text, block.end)
    output += html.faults(fault for fault in checked.faults if block.code.line <= fault.line <= last_line)

    code = html.code(block.code.body, block.code.options.get("title", ""))
    if "source" in block.code.options or block.check:
        return code + output
    if outcome.output and all(isinstance(part, Listing) for part in outcome.output):
        return output
    return html.folded("Code" if outcome.output or outcome.skipped else "Set-up code", code) + output


def _status(checked: Checked, notebook: str) -> str:
    if checked.waiting:
        return html.WAITING
    tally = checked.tally
    verified = f"Verified when this page was built: {spell_out(tally)}." if tally.total() else ""
    download = f' <a href="{escape(notebook)}.ipynb" download>Download the notebook</a>' if notebook else ""
    return f'<p class="dr-status">{verified}{download}</p>' if verified or download else ""
