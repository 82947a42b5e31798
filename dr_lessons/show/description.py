"""All that a reader takes from a drawing, as lines of text that the gate can pin and a reviewer can read."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.ticker import AutoLocator, LogLocator, ScalarFormatter

from dr_lessons.show.looks import in_quotes, look
from dr_lessons.show.marks import Marks
from dr_lessons.show.series import in_words

#: How the lines start that decide a panel's layout.
LAYOUT = ("x axis", "y axis", "aspect", "legend")


def describe(drawing: Figure, *, chaotic: bool) -> list[str]:
    """Where the data is `chaotic`, all that follows from its values is left out."""
    lines = [f"text {in_quotes(text.get_text())}" for text in drawing.texts]
    lines += [line for legend in drawing.legends for line in _legend(legend)]
    family: list[Any] = [*drawing.axes, *(inset for axes in drawing.axes for inset in axes.child_axes)]
    for index, axes in enumerate(each for each in family if each.get_visible()):
        is_color_bar = axes.get_label() == "<colorbar>"
        if index:
            lines.append("color bar" if is_color_bar else f"axes {index + 1}")
        lines += _frame(axes, chaotic)
        if not is_color_bar:
            lines += Marks(axes, chaotic)
    return lines


def _frame(axes: Any, chaotic: bool) -> Iterator[str]:
    titles = (
        [axes.get_title(side) for side in ("left", "center", "right")] if hasattr(axes, "get_title") else []
    )
    yield from (f"title: {in_quotes(title)}" for title in titles if title)
    for name in "xyz":
        if hasattr(axes, f"{name}axis"):
            yield f"{name} axis: " + "; ".join(_axis(axes, name, chaotic))
    if axes.get_aspect() != "auto":
        yield f"aspect: {axes.get_aspect()}"
    if legend := axes.get_legend():
        yield from _legend(legend)


def _axis(axes: Any, name: str, chaotic: bool) -> Iterator[str]:
    axis, limits = getattr(axes, f"{name}axis"), getattr(axes, f"get_{name}lim")()
    is_shown = axes.axison and axis.get_visible()
    yield in_quotes(axis.get_label_text()) if is_shown else "hidden"
    yield axis.get_scale()
    follows_the_data = chaotic and getattr(axes, f"get_autoscale{name}_on")()
    if follows_the_data:
        yield "inverted" if limits[0] > limits[1] else "automatic"
    else:
        scale = float(np.ptp(limits)) if axis.get_scale() == "linear" else None
        yield " to ".join(in_words([end], scale or abs(end)) for end in limits)
    locator, formatter = axis.get_major_locator(), axis.get_major_formatter()
    is_automatic = isinstance(locator, AutoLocator | LogLocator)
    if (
        not is_shown
        or (is_automatic and isinstance(formatter, ScalarFormatter))
        or type(locator) is LogLocator
    ):
        return
    if is_automatic and follows_the_data:
        yield "ticks like " + in_quotes(re.sub(r"\d[\d.,]*", "N", formatter.format_ticks([1])[0]))
    else:
        places = axis.get_majorticklocs()
        names = " ".join(map(in_quotes, formatter.format_ticks(places)))
        yield f"ticks {names} at {in_words(places)}" if len(places) else "no ticks"


def _legend(legend: Legend) -> Iterator[str]:
    if title := legend.get_title().get_text():
        yield f"legend: {in_quotes(title)}"
    for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=False):
        yield f"legend {in_quotes(text.get_text())}: {look(handle) if handle else 'no mark'}"
