"""A block's documented output against what it printed."""

import re
from collections.abc import Iterator

from dr_lessons.gate.faults import Edit, Fault
from dr_lessons.gate.fences import Block, Fence
from dr_lessons.gate.numbers import NUMBER, Written, over_the_cap

_NOT_FINITE = re.compile(r"\b(nan|inf|infinity)\b", re.IGNORECASE)


def compare_output(name: str, block: Block, live: str) -> Iterator[Fault]:
    expect, prefix = block.expect, block.code.prefix
    if bad := _NOT_FINITE.search(live):
        yield Fault(
            name, block.code.line, f"the output holds {bad[0]}, which cannot be documented", live=live
        )
    elif not expect:
        if live:
            marker = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", live))])
            fence = "\n\n" + f"{marker}expect\n{live}\n{marker}"
            fix = Edit(block.end, block.end, _indented(fence, prefix).lstrip(" \t>"))
            yield Fault(name, block.code.line, "this block's output is not documented", live=live, fix=fix)
    elif not live:
        fix = Edit(block.code.end, expect.end, "")
        yield Fault(name, expect.line, "the block prints nothing", documented=expect.body, fix=fix)
    else:
        yield from _compare_lines(name, expect, live)


def _compare_lines(name: str, expect: Fence, live: str) -> Iterator[Fault]:
    documented = [line for line in re.finditer(r".+", expect.body) if line[0].strip()]
    printed = [line for line in live.split("\n") if line.strip()]
    if len(documented) != len(printed):
        # Lines that still hold stay as they are, and so do their tolerances.
        kept = [next((old[0] for old in documented if _same(old[0], new)), new) for new in live.split("\n")]
        fix = Edit(expect.body_start, expect.body_end, _indented("\n".join(kept), expect.prefix) + "\n")
        yield Fault(name, expect.line, "the output has other lines", expect.body, live, fix)
        return
    for old, new in zip(documented, printed, strict=True):
        row = expect.body.count("\n", 0, old.start())
        line, start = expect.line + 1 + row, expect.line_starts[row] + len(expect.prefix)
        for number in NUMBER.finditer(old[0]):
            if number["tolerance"] and Written.parse(number[0]).oversized:
                yield Fault(name, line, over_the_cap(number[0]))
        if _words(old[0]) != _words(new):
            fix = Edit(start, start + len(old[0]), new)
            yield Fault(name, line, "the output differs", old[0].strip(), new.strip(), fix)
            continue
        for at, was, now in _drifted(old[0], new):
            yield Fault(
                name, line, "a printed value drifted", was, now, Edit(start + at, start + at + len(was), now)
            )


def _words(line: str) -> list[str]:
    """A line without its numbers and its padding."""
    if re.fullmatch(r"\s*\|[-:| ]+", line) and "-" in line:
        return ["|"] * line.count("|")
    return re.findall(r"\w+|\S", NUMBER.sub("\x00", line))


def _drifted(documented: str, live: str) -> Iterator[tuple[int, str, str]]:
    for old, new in zip(NUMBER.finditer(documented), NUMBER.finditer(live), strict=True):
        was, now = Written.parse(old[0]), Written.parse(new[0])
        # Every digit that the reader sees is documented.
        same_precision = was.spec[was.spec.index(".") :] == now.spec[now.spec.index(".") :]
        if not (same_precision and was.admits(now)):
            yield old.start(), was.text, now.text


def _same(documented: str, live: str) -> bool:
    return _words(documented) == _words(live) and not any(_drifted(documented, live))


def _indented(text: str, prefix: str) -> str:
    return "\n".join((prefix + line).rstrip() for line in text.split("\n"))
