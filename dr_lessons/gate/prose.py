"""What stands between the fences: bound values, claims, constants, equations, captions and comments."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache

from dr_lessons.gate.faults import line_at
from dr_lessons.gate.fences import CODE_SPAN, COMMENT, IN_PARAGRAPH
from dr_lessons.gate.loose import IN_PROSE, LOOSE, loose_numbers
from dr_lessons.gate.manuscript import Manuscript
from dr_lessons.gate.numbers import NUMBER, Written

#: `@pca.error` is the variable `error` of the page pca.md.
QUOTE = re.compile(r"(?<![\w)\]])@([A-Za-z][\w-]*)\.([A-Za-z_]\w*)")
_CODE_OR_COMMENT = re.compile(
    rf"{CODE_SPAN}(?P<marked><!--\s*const\s*-->)?"
    r"|(?P<value>[-+]?\d[\d.,±%e+-]*)<!--\s*(?:const|= (?P<expression>.+?))\s*-->"
    rf"|(?P<comment>{COMMENT})"
)
_DIRECTIVE = re.compile(r"#!(num|claim|const)\s+(\S[\s\S]*)")
_MISTYPED = re.compile(r"\s*(#\s*!|[#!]+\s*(?i:num|claim|const))\S*\s+\S")
_MATH = re.compile(
    rf"(?<!\\)(?:\$\$(?P<display>[^$]+)\$\$|\$(?=[^\s$])(?P<inline>{IN_PARAGRAPH}+?)(?<=[^\s\\])\$(?!\d))"
)
_LABELED = re.compile(rf"(?:\A|(?<=\n))([ \t]*)((Caption|On the page): ){IN_PARAGRAPH}*(?<!\s)")
_CONTAINER = re.compile(r"(!!!|\?\?\?\+?|===\+?|[-*+:]|\d+\.|\[\^[^\]]+\]:)\s")
_HIDDEN, _BOUND = "\x00", "\x01"


@dataclass(frozen=True)
class Inline:
    """A `num`, `claim` or `const`: its whole span, and the documented text within it."""

    kind: str
    start: int
    end: int
    line: int
    text: str
    text_start: int
    expression: str

    @property
    def quotes(self) -> list[tuple[str, str]]:
        return QUOTE.findall(self.expression)


@dataclass(frozen=True)
class Span:
    """An equation (`inline` or `display`), a `comment`, or a paragraph labeled `Caption` or `On the page`."""

    kind: str
    start: int
    end: int
    inner_start: int = 0  # after the dollars or the label


@dataclass(frozen=True)
class Prose:
    inlines: list[Inline] = field(default_factory=list)
    equations: list[Span] = field(default_factory=list)
    comments: list[Span] = field(default_factory=list)
    labeled: list[Span] = field(default_factory=list)


def blank(text: str, spans: Iterable[tuple[int, int]], fill: str = _HIDDEN) -> str:
    """Hide stretches, given in order, from later searches. Every offset stays the same."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], fill * (end - start)]
        position = end
    return "".join(pieces) + text[position:]


def read_prose(page: Manuscript, text: str, code: str) -> Prose:
    """Read a copy of the page's text in which all but the prose is blanked. `code` is all that it runs."""
    inlines, comments, literal, marks = [], [], [], []
    matches = list(_CODE_OR_COMMENT.finditer(text))
    for match in matches:
        if inline := _inline(page, match):
            inlines.append(inline)
            # The words of a claim or a constant may hold an equation, and an equation may hold a binding.
            marks += [(inline.start, inline.text_start), (inline.text_start + len(inline.text), inline.end)]
        else:
            literal.append(match.span())
            if match["comment"]:
                comments.append(Span("comment", *match.span()))
            else:
                _check_code_span(page, match, code)
    visible = blank(text, literal)
    _find_loose_numbers(page, blank(text, [match.span() for match in matches]))
    _find_unfenced_code(page, visible)
    _find_missing_footnotes(page, visible)
    return Prose(inlines, list(_equations(page, blank(visible, marks, _BOUND))), comments, _labeled(visible))


def _find_loose_numbers(page: Manuscript, text: str) -> None:
    """Blanking keeps offsets and not lines, so each is reported by where its line starts."""
    line_starts = [0, *(end.end() for end in re.finditer("\n", text))]
    for line, message in loose_numbers(text, IN_PROSE):
        page.fault(line_starts[line - 1], message)


def _check_code_span(page: Manuscript, span: re.Match[str], code: str) -> None:
    """Backticks excuse an address, a version, a whole number in a call, and what the page really runs."""
    words = span["code"]
    is_bare = not re.search(r"[A-Za-z]", re.sub(r"\de", "", words))
    if _MISTYPED.match(words):
        page.fault(span.start(), f"cannot read `{words}`: use #!num, #!claim or #!const")
    elif is_bare or not re.search(re.escape("".join(words.split())) + r"(?!\d)", "".join(code.split())):
        for number in LOOSE.finditer(re.sub(r"\S+://\S+|\d+(\.\d+){2,}", "", words)):
            if is_bare or not number[0].isdigit():
                remedy = f"if it is no result, write `{words}`<!-- const -->"
                page.fault(span.start(), f"{number[0]} is neither bound nor in the page's code: {remedy}")


def _inline(page: Manuscript, match: re.Match[str]) -> Inline | None:
    if match["value"]:  # the spelling that stays invisible where the page is not built, as in a README
        kind = "num" if match["expression"] else "const"
        text, text_start, expression = match["value"], match.start(), match["expression"] or ""
    elif directive := _DIRECTIVE.fullmatch(match["code"] or ""):
        kind, text_start = directive[1], match.start("code") + directive.start(2)
        text, expression = (directive[2], "") if kind == "const" else _split(directive[2])
    elif match["marked"]:
        kind, text, text_start, expression = (
            "const",
            match[0].removesuffix(match["marked"]),
            match.start(),
            "",
        )
    else:
        return None
    if kind != "const" and (problem := _problem(kind, text, expression)):
        page.fault(match.start(), problem)
        kind, expression = "const", ""
    return Inline(kind, *match.span(), line_at(page.text, match.start()), text, text_start, expression)


@cache
def _split(content: str) -> tuple[str, str]:
    """Cut at the first ` = ` that a Python expression follows, so that the words may say "k = 2"."""
    for equals in re.finditer(r"\s+=\s+", content):
        expression = re.sub(r"\s*\n\s*", " ", content[equals.end() :]).strip()
        with suppress(SyntaxError):
            ast.parse(QUOTE.sub("quoted", expression), mode="eval")
            return content[: equals.start()], expression
    return content, ""


@cache
def _problem(kind: str, text: str, expression: str) -> str | None:
    if not expression:
        return f"`#!{kind} {text}` needs ` = ` and then a Python expression"
    if kind == "num":
        try:
            Written.parse(text)
        except ValueError as error:
            return str(error)
        return None
    tested = {abs(Written.parse(each[0]).value) for each in NUMBER.finditer(expression.replace("_", ""))}
    for loose in LOOSE.finditer(text):
        number = NUMBER.search(loose[0])
        value = Written.parse(number[0]).value if number else Decimal()
        if not {value, value * 100} & tested:
            return f"the claim says {loose[0]}, but its expression does not test that number"
    return None


def _equations(page: Manuscript, text: str) -> Iterator[Span]:
    for match in _MATH.finditer(text):
        kind = "display" if match["display"] else "inline"
        if _HIDDEN in match[kind]:
            page.fault(match.start(), r"an equation cannot hold code or a comment; for a dollar, write \$")
        else:
            yield Span(kind, *match.span(), match.start(kind))


def _labeled(text: str) -> list[Span]:
    return [Span(each[3], each.start(2), each.end(), each.end(2)) for each in _LABELED.finditer(text)]


def _find_missing_footnotes(page: Manuscript, text: str) -> None:
    for mark in re.finditer(r"(?<!\\)\[\^[^\]\s]+\]", text):
        if f"{mark[0]}:" not in text:
            page.fault(
                mark.start(), f"this footnote has no text: add a paragraph that starts with {mark[0]}:"
            )


def _find_unfenced_code(page: Manuscript, text: str) -> None:
    """Markdown shows an over-indented paragraph as code, and garbles a fence in the middle of a line."""
    allowed = 0
    for line in re.finditer(r"(\A|\s*\n)([ \t]*)(\S.*)", text):
        indent, content = len(line[2].expandtabs(4)), line[3]
        if line[1].count("\n") != 1:  # a new paragraph
            if indent >= allowed + 4:
                page.fault(line.start(3), "this indented text would show as code that never runs: fence it")
            allowed = indent - indent % 4 if indent < allowed + 4 else allowed
        if _CONTAINER.match(content):
            allowed = indent - indent % 4 + 4
        if re.search(r"(?<!`)(```|~~~)\s*(?i:py|expect)[^`]*$", content):
            page.leave_open(line.start(3), "a fence must start on a line of its own")
