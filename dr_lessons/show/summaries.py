"""The descriptions of a figure's panels and frames, joined into the one paragraph that the gate pins."""

import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral

from dr_lessons.show.looks import in_quotes

Measures = Mapping[str, float] | None
#: A measure, or a line with a decimal or a percentage in words that the reader sees.
_MAY_BE_CHAOTIC = re.compile(
    r'\s*(panel \d+, )?(measure .*\d\.\d|(title|text|legend|sentence|[xy] axis):? "[^"]*(\d\.\d|\d%))'
)


def summarize(alt: str, lines: Iterable[str], pin: Measures = None, tolerance: float = 0) -> str:
    if not alt.strip():
        raise ValueError("a figure needs alt text")
    measures = [
        f"measure {in_quotes(name)}: {value:{'d' if isinstance(value, Integral) else 'z.3f'}}"
        for name, value in (pin or {}).items()
    ]
    marked = [
        f"{line} [within {tolerance:g}]" if tolerance and _MAY_BE_CHAOTIC.match(line) else line
        for line in [*measures, *lines]
    ]
    return "\n  ".join([f"figure: {' '.join(alt.split())}", *marked])


def flat(panels: list[list[str]]) -> list[str]:
    if len(panels) == 1:
        return panels[0]
    return [f"panel {number}, {line}" for number, lines in enumerate(panels, 1) for line in lines]


def across_frames(frames: list[tuple[str, list[str]]]) -> Iterator[str]:
    """What every frame shares is told once, unless it could be shared by chance."""
    first = frames[0][1]
    shared = [
        line
        for line in first
        if all(lines.count(line) == first.count(line) for _, lines in frames)
        and not _MAY_BE_CHAOTIC.match(line)
    ]
    yield from shared
    for name, lines in frames:
        yield f"frame {name}"
        yield from (f"  {line}" for line in lines if line not in shared)
