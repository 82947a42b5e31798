"""A mark's colors, outline and shape, in words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import Collection
from matplotlib.colors import to_hex, to_rgba, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle

from dr_lessons.show.palette import LIGHT_AND_DARK
from dr_lessons.show.series import in_words

_COLOR_NAMES = {light: name for name, (light, _) in LIGHT_AND_DARK.items()}
FEW_COLORS = 12
_MARKERS = {
    np.asarray(style.get_path().transformed(style.get_transform()).vertices).tobytes(): str(
        style.get_marker()
    )
    for style in map(MarkerStyle, "*+<>DPXd^hpsvx|_o")
}


def color(value: Any, alpha: float | None = None) -> str:
    rgba = to_rgba(value, alpha)
    name = _COLOR_NAMES.get(to_hex(rgba), to_hex(rgba))
    if rgba[3] == 0:
        return "clear"
    return name if rgba[3] == 1 else f"{name} at {rgba[3]:.0%}"


def in_quotes(text: object) -> str:
    return '"' + str(text).replace("\n", r"\n") + '"'


def look(mark: Any) -> str:
    """The colors and sizes by which a reader tells a line, a patch or a kind of point from the others."""
    if isinstance(mark, Line2D):
        parts = []
        if mark.get_linestyle() != "None":
            parts += [
                color(mark.get_color(), mark.get_alpha()),
                f"{mark.get_linestyle()} {mark.get_linewidth():g} wide",
            ]
            parts += [str(mark.get_drawstyle())] if mark.get_drawstyle() != "default" else []
        if mark.get_marker() not in ("None", "", " "):
            face, edge = (
                color(c, mark.get_alpha()) for c in (mark.get_markerfacecolor(), mark.get_markeredgecolor())
            )
            parts.append(f"{_filled(face, edge)} {mark.get_marker()} of size {mark.get_markersize():g}")
        return " ".join(parts)
    fill = _filled(
        _colors(mark.get_facecolor()), _colors(mark.get_edgecolor()), np.mean(mark.get_linewidth())
    )
    return " ".join(filter(None, [fill, mark.get_hatch(), marker(mark)]))


def _filled(face: str, edge: str, width: Any = None) -> str:
    if edge in ("clear", face) or width == 0:
        return face
    return f"{face} edged {edge}" + ("" if width is None else f" {width:g} wide")


def _colors(values: Sequence[Any]) -> str:
    rows = to_rgba_array(values)
    if len(np.unique(rows, axis=0)) <= 1:
        return color(rows[0]) if len(rows) else "clear"
    if len(rows) <= FEW_COLORS:
        return "/".join(map(color, rows))
    return ", ".join(
        f"{name} {in_words(part, 1)}"
        for name, part in zip(["red", "green", "blue", "opacity"], rows.T, strict=True)
    )


def marker(mark: Any) -> str:
    paths = mark.get_paths() if isinstance(mark, Collection) else []
    return _MARKERS.get(np.asarray(paths[0].vertices).tobytes(), "") if len(paths) == 1 else ""
