"""A page's figures against the file that pins them: one paragraph for each, headed by its alt text."""

import re
from dataclasses import replace
from decimal import Decimal
from difflib import SequenceMatcher

from dr_lessons.gate.faults import Fault, NewPins, line_at
from dr_lessons.gate.numbers import PRINTED, Written
from dr_lessons.gate.page import PINS, Page

#: Ends a line whose decimals are chaotic.
WITHIN = re.compile(r" \[within (\d[\d.e-]*)\]$", re.MULTILINE)
_HEADER = (
    "# What this page's figures say. `dr-lessons accept` writes this file: review it, but do not edit it."
)
_FIGURE = re.compile(r"^figure: .*(?:\n .*)*", re.MULTILINE)
_LINES_SHOWN = 4


def compare_pins(page: Page, figures: list[tuple[int, str]]) -> list[Fault]:
    """`figures` has the line of each figure's block, and the figure's live summary."""
    file = page.path.with_suffix(PINS).name
    pinned = {line_at(page.pins, f.start()): f[0].split("\n") for f in _FIGURE.finditer(page.pins)}
    paragraphs, faults = [], []
    for line, summary in figures:
        live = summary.split("\n")
        start = next((start for start, lines in pinned.items() if _holds(lines[0], live[0])), 0)
        if not start:
            faults.append(Fault(page.name, line, f"this figure is not pinned in {file}", live=live[0]))
        elif (documented := pinned.pop(start)) != (live := _keeping_what_holds(documented, live)):
            row, was, now = _difference(documented, live)
            faults.append(Fault(page.name, line, f"a figure drifted from {file}:{start + row}", was, now))
        paragraphs.append("\n".join(live))
    for start, documented in pinned.items():
        message = f"{file}:{start} pins a figure that the page does not draw"
        faults.append(Fault(page.name, 1, message, documented=documented[0]))
    fix = NewPins("\n\n".join([_HEADER, *paragraphs]) + "\n" if paragraphs else "")
    return [replace(fault, fix=fix) for fault in faults]


def _keeping_what_holds(documented: list[str], live: list[str]) -> list[str]:
    if len(documented) != len(live):
        return live
    return [old if _holds(old, new) else new for old, new in zip(documented, live, strict=True)]


def _holds(documented: str, live: str) -> bool:
    within = WITHIN.search(live)
    if (
        not within
        or not documented.endswith(within[0])
        or PRINTED.sub("", documented) != PRINTED.sub("", live)
    ):
        return documented == live
    numbers = ([Written.parse(each[0]) for each in PRINTED.finditer(line)] for line in (documented, live))
    was, now = numbers
    return len(was) == len(now) and all(
        _is_near(*pair, Decimal(within[1])) for pair in zip(was, now, strict=True)
    )


def _is_near(documented: Written, live: Written, tolerance: Decimal) -> bool:
    """A whole number is a count or a name, and has no tolerance."""
    allowed = min(tolerance, documented.cap) if documented.unit < 1 else 0
    return documented.has_the_digits_of(live) and abs(documented.value - live.value) <= allowed


def _difference(documented: list[str], live: list[str]) -> tuple[int, str, str]:
    """The first row that differs, and the first few differing lines of each side."""
    changes = [
        each for each in SequenceMatcher(None, documented, live, False).get_opcodes() if each[0] != "equal"
    ]
    was = [line for _, start, end, _, _ in changes for line in documented[start:end]]
    now = [line for _, _, _, start, end in changes for line in live[start:end]]
    return changes[0][1], _first_few(was), _first_few(now)


def _first_few(lines: list[str]) -> str:
    more = [f"and {len(lines) - _LINES_SHOWN} more"] if len(lines) > _LINES_SHOWN else []
    return "\n".join([*(line.strip() for line in lines[:_LINES_SHOWN]), *more]) or "nothing"
