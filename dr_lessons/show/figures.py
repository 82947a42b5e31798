"""How a page shows a figure, still or moving. Each comes with a summary, which the gate pins."""

import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, LogLocator

from dr_lessons.show.description import LAYOUT, describe
from dr_lessons.show.exhibits import Picture, publish
from dr_lessons.show.looks import in_quotes
from dr_lessons.show.summaries import Measures, across_frames, flat, summarize
from dr_lessons.show.svg import course_style, new_axes, to_svg

#: A panel's width and height in inches, by the number of panels that share a row.
PANEL_SIZES = {1: (5.4, 3.2), 2: (3.5, 3.0), 3: (2.6, 2.5)}
MAX_FRAMES = 200


@contextmanager
def figure(
    alt: str, *, panels: int = 1, height: float | None = None, pin: Measures = None, tolerance: float = 0
) -> Iterator[Any]:
    """Give Matplotlib axes to draw on (a list of them for several panels), then show the result.

    Args:
        alt: What the figure shows, for a reader who cannot see it.
        panels: How many pairs of axes. They stand side by side, and stack on a phone.
        height: Each panel's height in inches, where the usual one does not suit.
        pin: Measures to pin instead of the plotted data, when that is chaotic or rounding noise.
        tolerance: How far a decimal in those measures, or in the figure's text, may move.
    """
    with course_style():
        axes = _new_panels(panels, height)
        yield axes if panels > 1 else axes[0]
        summary = summarize(alt, flat(_described(axes, pin)), pin, tolerance)
        publish(Picture(summary, alt, tuple(map(to_svg, axes)), _columns(panels)))


def moving(
    alt: str,
    draw: Callable[..., str],
    controls: Mapping[str, Iterable[Any]],
    *,
    start: Mapping[str, Any] | None = None,
    panels: int = 1,
    height: float | None = None,
    pin: Measures = None,
    tolerance: float = 0,
) -> None:
    """Show a figure with sliders. Every frame is drawn here; the page only displays them.

    Args:
        alt: What the figure shows, for a reader who cannot see it.
        draw: Called as `draw(axes, *values)` for each setting of the sliders. It returns a sentence
            that states the frame's measures.
        controls: Each slider's label and values.
        start: The setting shown first, and where scripts are off. By default, the first values.
        panels: As for `figure`, and so are `height`, `pin` and `tolerance`.
    """
    sliders = {name: list(values) for name, values in controls.items()}
    labels = {name: list(map(_label, values)) for name, values in sliders.items()}
    first = _starting_places(labels, start or {})
    shape = tuple(map(len, sliders.values()))
    if np.prod(shape) > MAX_FRAMES:
        raise ValueError(f"the controls give {np.prod(shape)} frames, and at most {MAX_FRAMES} are allowed")

    frames, described, layouts = [], [], _Layouts()
    with course_style():
        for setting in itertools.product(*sliders.values()):
            axes = _new_panels(panels, height)
            sentence = draw(axes if panels > 1 else axes[0], *setting)
            if not (isinstance(sentence, str) and sentence.strip()):
                raise ValueError(f"`draw` must return the frame's sentence, but returned {sentence!r:.60}")
            lines = _described(axes, pin)
            name = ", ".join(f"{name} {_label(value)}" for name, value in zip(sliders, setting, strict=True))
            described.append((name, [f"sentence: {in_quotes(sentence)}", *flat(lines)]))
            drawn = list(map(layouts.draw, axes, lines))
            frames.append({"readout": sentence, "panels": drawn, "points": list(map(_named_points, axes))})

    lines_on_sliders = [
        f"slider {in_quotes(name)}: {', '.join(values)}; starts at {values[at]}"
        for (name, values), at in zip(labels.items(), first, strict=True)
    ]
    summary = summarize(alt, [*lines_on_sliders, *across_frames(described)], pin, tolerance)
    spec = {"controls": list(labels.items()), "start": first, "frames": frames}
    shown: Any = frames[np.ravel_multi_index(first, shape)]
    data = json.dumps(spec, separators=(",", ":"))
    publish(Picture(summary, alt, tuple(shown["panels"]), _columns(panels), shown["readout"], data))


def identify(points: PathCollection, names: Iterable[Any]) -> None:
    """Give each point of a scatter plot the name that a moving figure shows when the reader points at it."""
    points.hover_names = [str(name) for name in names]  # type: ignore[attr-defined]


def publish_plain(drawing: Figure) -> None:
    """Show a figure that was made with pyplot. Its own words serve as its alt text."""
    words = [drawing.get_suptitle()]
    for axes in drawing.axes:
        words += [axes.get_title(), " against ".join(filter(None, [axes.get_ylabel(), axes.get_xlabel()]))]
    alt = ". ".join(filter(None, words)) or "A figure without labels"
    summary = summarize(alt, describe(drawing, chaotic=False))
    if not drawing.get_layout_engine():
        drawing.set_layout_engine("tight" if all(a.get_subplotspec() for a in drawing.axes) else None)
    publish(Picture(summary, alt, (to_svg(drawing),), 1))


class _Layouts:
    """Frames with the same axes share one layout. That is quicker, and keeps the axes still."""

    def __init__(self) -> None:
        self.boxes: dict[tuple[Any, ...], Any] = {}

    def draw(self, axes: Axes, lines: list[str]) -> str:
        drawing: Any = axes.figure
        title_lines = axes.get_title().count("\n") + bool(axes.get_title())
        key = (title_lines, *(line for line in lines if line.startswith(LAYOUT)))
        if key in self.boxes and len(drawing.axes) == 1:
            drawing.set_layout_engine(None)
            axes.set_position(self.boxes[key])
        svg = to_svg(axes)
        self.boxes[key] = axes.get_position(original=True)
        return svg


def _columns(panels: int) -> int:
    return {1: 1, 2: 2, 4: 2}.get(panels, 3)


def _new_panels(panels: int, height: float | None) -> list[Axes]:
    width, usual_height = PANEL_SIZES[_columns(panels)]
    return [new_axes(width, height or usual_height) for _ in range(panels)]


def _label(value: Any) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _starting_places(labels: dict[str, list[str]], start: Mapping[str, Any]) -> list[int]:
    for name, value in start.items():
        if _label(value) not in labels.get(name, []):
            raise ValueError(f"start has {name!r} at {value!r}, but the controls are {labels}")
    return [values.index(_label(start[name])) if name in start else 0 for name, values in labels.items()]


def _named_points(axes: Axes) -> list[tuple[float, float, str]]:
    """Each named point, in percent of the panel's width and height from its top left corner."""
    named: list[tuple[float, float, str]] = []
    for points in axes.collections:
        if names := getattr(points, "hover_names", None):
            to_panel = points.get_offset_transform() - axes.figure.transSubfigure
            places = (100 * to_panel.transform(points.get_offsets())).tolist()
            pairs = zip(places, names, strict=True)
            named += [(round(x, 1), round(100 - y, 1), name) for (x, y), name in pairs if np.isfinite(x + y)]
    return named


def _described(panels: list[Axes], pin: Measures) -> list[list[str]]:
    for axes in panels:
        if not any(each.has_data() or each.texts or each.child_axes for each in axes.figure.axes):
            raise ValueError("a panel of the figure is empty")
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            if isinstance(axis.get_major_locator(), AutoLocator | LogLocator) and not axis.get_label_text():
                raise ValueError("an axis has numbers but no label: label it, or remove its ticks")
    return [describe(axes.figure, chaotic=bool(pin)) for axes in panels]  # type: ignore[arg-type]
