"""Wording that every part of the package shares."""

from collections.abc import Sequence


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """A count with its noun, which takes an "s" unless `plural` is given.

    Examples:
        >>> counted(1, "row"), counted(1200, "row"), counted(2, "entry", "entries")
        ('1 row', '1,200 rows', '2 entries')
    """
    return f"{count:,} {noun(count, singular, plural)}"


def noun(count: int, singular: str, plural: str | None = None) -> str:
    return singular if count == 1 else plural or singular + "s"


def listed(names: Sequence[str], most: int = 8) -> str:
    """As in "a, b and c", or "a, b and 7 more"."""
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join([", ".join(shown[:-1]), shown[-1]]) if len(shown) > 1 else "".join(shown)
