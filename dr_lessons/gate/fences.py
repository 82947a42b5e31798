"""Where a page's fences, code spans and comments begin and end. The site renders what is found here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from dr_lessons.gate.faults import line_at
from dr_lessons.gate.manuscript import Manuscript

#: One character that neither ends a paragraph nor starts a fence.
IN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t>]*(?:\n|```|~~~)))"
CODE_SPAN = rf"(?<![`\\])(?P<ticks>`+)(?!`)(?P<code>{IN_PARAGRAPH}+?)(?<!`)(?P=ticks)(?!`)"
COMMENT = r"<!--[\s\S]*?-->"
_OPENING = r"^(?P<prefix>[ \t>]*)(?P<marker>`{3,}(?=[^`\n]*$)|~{3,})(?P<info>.*)$"
#: Whichever starts first hides the others, so a fence in a comment is no fence.
_CONSTRUCT = re.compile(rf"{_OPENING}|{CODE_SPAN}|{COMMENT}|(?P<open_comment><!--)", re.MULTILINE)
_OPTION = re.compile(r'\s*(\w+)="([^"]*)"')
_CONSTANT = re.compile(r"`#!const\s+([^`]+)`")


@dataclass(frozen=True)
class Fence:
    start: int
    body_start: int
    body_end: int
    end: int
    line: int
    prefix: str  # the indentation of a list, tab or admonition, or the marks of a quotation
    language: str
    options: dict[str, str]
    written: str  # the body as it is typed, without the prefix
    line_starts: tuple[int, ...]  # where each line of the body starts in the page

    @property
    def body(self) -> str:
        """What runs, and what the reader sees."""
        return self.written if self.language == "markdown" else without_marks(self.written)

    @property
    def constants(self) -> Iterator[tuple[int, str]]:
        """The line and the text of each marked constant."""
        if self.language != "markdown":
            for mark in _CONSTANT.finditer(self.written):
                yield self.line + line_at(self.written, mark.start()), mark[1]


def without_marks(text: str) -> str:
    return _CONSTANT.sub(r"\1", text)


def without_constants(text: str) -> str:
    return _CONSTANT.sub("\x00", text)


def find_fences(page: Manuscript) -> Iterator[Fence]:
    position = 0
    while found := _CONSTRUCT.search(page.text, position):
        position = found.end()
        if found["open_comment"]:
            page.leave_open(found.start(), "this comment is never closed: end it with -->")
        elif found["marker"] and (fence := _read_fence(page, found)):
            yield fence
            position = fence.end


def _read_fence(page: Manuscript, opening: re.Match[str]) -> Fence | None:
    text, prefix, marker = page.text, opening["prefix"], opening["marker"]
    # The next line that starts with the marker must close the fence. Otherwise it opens another one.
    closing = re.compile(rf"^([ \t>]*){marker}(.*)$", re.MULTILINE).search(text, opening.end())
    if not closing or closing[1] != prefix or closing[2].strip():
        advice = f"end it with {marker} at the same indentation, or use a longer fence around other fences"
        page.leave_open(opening.start(), f"this fence is never closed: {advice}")
        return None
    language, _, rest = opening["info"].strip().partition(" ")
    lines = text[opening.end() + 1 : closing.start()].split("\n")[:-1]
    if _OPTION.sub("", rest).strip():
        page.fault(opening.start(), f'cannot read the fence options {rest!r}: write name="value"')
    if any(line.strip(" \t>") and not line.startswith(prefix) for line in lines):
        page.leave_open(opening.start(), "a line of this fence is indented less than the fence")
    body = "\n".join(line[len(prefix) :] for line in lines)
    span = opening.start(), opening.end() + 1, closing.start(), closing.end()
    starts = tuple(accumulate((len(line) + 1 for line in lines), initial=span[1]))
    return Fence(*span, line_at(text, span[0]), prefix, language, dict(_OPTION.findall(rest)), body, starts)
