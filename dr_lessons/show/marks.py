"""One line of words for each mark on a pair of axes: its name, its look, and where it stands."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection, QuadMesh
from matplotlib.container import BarContainer
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.quiver import Quiver
from matplotlib.table import Table
from matplotlib.text import Annotation, Text

from dr_lessons.show.looks import FEW_COLORS, color, in_quotes, look, marker
from dr_lessons.show.series import in_words


@dataclass(frozen=True)
class Marks:
    """What is drawn on `axes`. Where the data is `chaotic`, only names and looks are told."""

    axes: Axes
    chaotic: bool

    def __iter__(self) -> Iterator[str]:
        axes: Any = self.axes
        bars = {each[0]: each for each in axes.containers if isinstance(each, BarContainer) and len(each)}
        in_bars = {bar for each in bars.values() for bar in each[1:]}
        drawn = [*axes.images, *axes.collections, *axes.patches, *axes.lines, *axes.texts, *axes.tables]
        for mark in sorted([*drawn, *axes.artists], key=lambda mark: mark.get_zorder()):
            if mark in bars:
                yield self._bars(bars[mark])
            elif mark.get_visible() and mark not in in_bars:
                yield from self._lines_on(mark)

    def _lines_on(self, mark: Any) -> Iterator[str]:
        match mark:
            case Line2D():
                yield _named("line", mark, look(mark), self._place(mark.get_xydata(), mark.get_transform()))
            case Text():
                yield self._text(mark)
            case AxesImage():
                rows, columns = np.shape(mark.get_array())[:2]  # type: ignore[arg-type]
                extent = self._place(np.reshape(mark.get_extent(), (2, 2)).T, self.axes.transData)
                shape = f"{rows} x {columns}, origin {mark.origin}"
                yield _named("image", mark, shape, self._shades(mark), extent)
            case Collection():
                yield from self._collection(mark)
            case FancyArrowPatch():
                tail = np.asarray(mark.get_path().vertices)[:1]
                yield _named("arrow", mark, look(mark), self._place(tail, mark.get_transform()))
            case Patch():
                corners = mark.get_path().vertices
                yield _named("shape", mark, look(mark), self._place(corners, mark.get_transform()))
            case Table():
                cells = mark.get_celld().values()
                yield "table: " + " ".join(in_quotes(cell.get_text().get_text()) for cell in cells)
            case _:
                words = [in_quotes(text.get_text()) for text in mark.findobj(Text)]
                yield _named(type(mark).__name__, mark, *words)

    def _text(self, text: Text) -> str:
        style = f"{color(text.get_color(), text.get_alpha())} of size {text.get_fontsize():g}"
        words = f"text {in_quotes(text.get_text())}: {style}"
        if self.chaotic:
            return words
        if isinstance(text, Annotation):
            return f"{words}; points at {in_words(text.xy)} from {in_words(text.xyann)}"
        return f"{words}; {self._place([text.get_position()], text.get_transform())}"

    def _bars(self, bars: BarContainer) -> str:
        looks = [look(bar) for bar in bars if bar.get_visible()]
        x, y, width, height = np.array([(*bar.get_xy(), bar.get_width(), bar.get_height()) for bar in bars]).T
        sides = [("x", self.axes.xaxis, x, width), ("y", self.axes.yaxis, y, height)]
        if bars.orientation == "horizontal":
            sides.reverse()
        (name, axis, start, thickness), (other, other_axis, base, length) = sides
        places = [
            f"{len(bars)} at {_along(name, axis, start + thickness / 2)}",
            f"{in_words(thickness, float(np.ptp(axis.get_view_interval())))} thick",
            f"from {_along(other, other_axis, base)} to {_along(other, other_axis, base + length)}",
        ]
        named = bars[0] if str(bars.get_label()).startswith("_") else bars  # `hist` labels its first bar
        style = " / ".join(looks if len(set(looks)) > 1 else looks[:1])
        return _named("bars", named, style, *([] if self.chaotic else places))

    def _collection(self, marks: Any) -> Iterator[str]:
        shades = self._shades(marks) if marks.get_array() is not None else ""
        if isinstance(marks, QuadMesh):
            yield _named("cells", marks, shades, self._place(marks.get_coordinates(), marks.get_transform()))
        elif isinstance(marks, Quiver):
            starts = self._place(marks.get_offsets(), marks.get_offset_transform())
            lengths = "" if self.chaotic else f"by {in_words(marks.U)} and {in_words(marks.V)}"
            yield _named("arrows", marks, shades or look(marks), starts, lengths)
        elif hasattr(marks, "get_sizes") and len(marks.get_sizes()):
            yield from self._points(marks, shades)
        else:
            corners = np.vstack([np.empty((0, 2)), *(path.vertices for path in marks.get_paths())])
            yield _named("shapes", marks, shades or look(marks), self._place(corners, marks.get_transform()))

    def _points(self, points: Any, shades: str) -> Iterator[str]:
        """Points of a few colors get a line for each color, so that a point cannot change its group."""
        places, faces, sizes = points.get_offsets(), points.get_facecolor(), np.sqrt(points.get_sizes())
        size = "" if self.chaotic and np.ptp(sizes) else f"size {in_words(sizes, 10)}"
        distinct = np.unique(faces, axis=0)
        if shades or len(faces) != len(places) or not 1 < len(distinct) <= FEW_COLORS:
            groups = [(f"{shades} {marker(points)}" if shades else look(points), places)]
        else:
            groups = [
                (f"{color(face)} {marker(points)}", places[(faces == face).all(axis=1)]) for face in distinct
            ]
        for style, members in groups:
            yield _named("points", points, style, size, self._place(members, points.get_offset_transform()))
        if names := getattr(points, "hover_names", None):
            ordered = sorted(names) if self.chaotic else names
            yield "names of points: " + ", ".join(map(in_quotes, ordered))

    def _shades(self, mark: Any) -> str:
        values, (low, high) = mark.get_array(), mark.get_clim()
        scale = mark.get_cmap().name + (
            "" if type(mark.norm).__name__ == "Normalize" else f" {type(mark.norm).__name__}"
        )
        if self.chaotic and (low, high) == (values.min(), values.max()):
            return scale
        if low is None:
            return f"{scale}, values {in_words(values)}"
        span = float(high - low)
        scale += f" from {in_words([low], span)} to {in_words([high], span)}"
        if self.chaotic:
            return scale
        across = (
            f", by columns {in_words(values.swapaxes(0, 1), span)}"
            if min(values.shape[:2]) > 1 and values.ndim > 1
            else ""
        )
        return f"{scale}, values {in_words(values, span)}{across}"

    def _place(self, points: Any, transform: Any) -> str:
        """Positions in the axes' own units, to the precision at which a reader could see them move."""
        if self.chaotic:
            return ""
        points = np.ma.asarray(points, float).reshape(-1, 2)
        if transform is not self.axes.transData and len(points):
            points = np.ma.array((transform - self.axes.transData).transform(points.data), mask=points.mask)
        sides = zip("xy", (self.axes.xaxis, self.axes.yaxis), points.T, strict=True)
        count = f"{len(points)} at " if len(points) > 1 else "at "
        return count + ", ".join(_along(*side) for side in sides)


def _along(name: str, axis: Any, values: Any) -> str:
    limits, values = axis.get_view_interval(), np.ma.asarray(values, float)
    if axis.get_scale() != "linear":  # as the axis spaces them, such as by their exponents
        name = f"{axis.get_scale()} {name}"
        limits = axis.get_transform().transform(limits)
        values = np.ma.array(np.ravel(axis.get_transform().transform(values.data)), mask=values.mask)
    return f"{name} {in_words(values, float(np.ptp(limits)))}"


def _named(kind: str, mark: Any, *parts: str) -> str:
    label = str(mark.get_label() or "_")
    name = kind if label.startswith("_") else f"{kind} {in_quotes(label)}"
    return f"{name}: " + "; ".join(filter(None, parts))
