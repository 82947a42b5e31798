"""Small pieces of the report's sentences."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Spell out line breaks and control characters, so that text cannot steer a terminal."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def quoted(text: str) -> str:
    """A name or a cell in quotes, cut short if it is long."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def percent(fraction: float) -> str:
    """A whole percentage that rounds neither a part up to all nor something down to nothing."""
    if 0.995 <= fraction < 1 - 1e-9:
        return "over 99%"
    return "under 1%" if 1e-9 < fraction <= 0.005 else f"{fraction:.0%}"
