"""Numbers that a reader would take for results, and that nothing holds to a live value."""

import ast
import html
import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress

from dr_lessons.gate.faults import line_at
from dr_lessons.gate.fences import without_constants

_MARKUP = r"(?:[\s*_~`$^{}]|\\[,;:! ]?)*"  # what may stand between a number and its percent sign
#: A decimal, a percentage, a power of ten or three digits in a row.
LOOSE = re.compile(
    rf"(?<![A-Za-z0-9])(?:\d*\.?\d+(?:{_MARKUP}(?:[%％]|per[ -]?cent\b)|[eE][-+]?\d+)"
    r"|\d{1,3}(?:(?:,|\{,\})\d{3})+(?:\.\d+)?|\d*(?:\.|\{\.\})\d+|\d{3,})"
)
_NOT_READ = re.compile(
    r"""\]\([^)\s]*|https?://[^\s)>"]+|\{\s?[#.][A-Za-z][\w-]*[^}\n]*\}|\[\^[^\]]+\]"""
    r"""|\b(?:href|src|srcset|width|height|style|class|id|viewBox|d)="[^"]*"|^[ \t]*\[[^\]^]+\]:[ \t]*\S+""",
    re.MULTILINE,
)
_INVISIBLE = re.compile(r"</?(?:b|i|u|em|strong|span|mark|small)\b[ \x00]*>|[\u200b-\u200d\u2060\xad]")

#: What to do about a loose number, by where it stands.
IN_PROSE = "is neither bound to a live value (#!num) nor marked as a constant (#!const)"
IN_TEXT = "is not gated here: print it from a block or, if it is no result, write `#!const {}`"
IN_CODE = "is not gated in a comment or a hint: compute it or, if it is no result, write `#!const {}`"
IN_TITLE = "cannot be bound or marked here: move it into the prose"


def loose_numbers(text: str, problem: str) -> Iterator[tuple[int, str]]:
    """A message for each, with its line."""
    text = _NOT_READ.sub(lambda match: re.sub(".", "\x00", match[0]), text)
    text = re.sub(r"\\[A-Za-z]+", " ", html.unescape(_INVISIBLE.sub("", text)))
    for number in LOOSE.finditer(text):
        yield line_at(text, number.start()), f"{number[0]} {problem.format(number[0])}"


def loose_in_code(code: str) -> Iterator[tuple[int, str]]:
    """The same for what Python code says in words: its comments, docstrings and assertions' hints."""
    for line, words in _words_in(code):
        for within, message in loose_numbers(without_constants(words), IN_CODE):
            yield line - 1 + within, message
    if unbindable := re.search(r"`#!(num|claim)\s", code):
        message = f"#!{unbindable[1]} works only in prose: move this sentence there"
        yield line_at(code, unbindable.start()), message


def _words_in(code: str) -> Iterator[tuple[int, str]]:
    with suppress(SyntaxError, tokenize.TokenError):  # the block reports that when it runs
        # Both searches are slow, and most code has nothing for them to find.
        for token in (
            tokenize.generate_tokens(io.StringIO(code).readline) if re.search(r"#.*\d", code) else []
        ):
            if token.type == tokenize.COMMENT:
                yield token.start[0], token.string
        for node in ast.walk(ast.parse(code)) if re.search(r"(?m)assert\b|^\s*r?[\"']", code) else []:
            match node:
                case ast.Expr(value=ast.Constant() as words) | ast.Assert(msg=ast.expr() as words):
                    yield from _strings(words)


def _strings(node: ast.AST) -> Iterator[tuple[int, str]]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.lineno, node.value
    elif not isinstance(node, ast.FormattedValue):
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)
