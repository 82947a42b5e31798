"""A report as one self-contained HTML page."""

import re
import warnings
from collections.abc import Callable
from functools import partial
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup
from matplotlib.axes import Axes

from dr_lessons._core.words import counted, listed
from dr_lessons.methods.scree import share_threshold
from dr_lessons.reporting import figures, wording
from dr_lessons.reporting.measuring.shuffling import ENOUGH_SHARE
from dr_lessons.reporting.presenting import loadings, summary
from dr_lessons.reporting.presenting.conclusion import Conclusion
from dr_lessons.reporting.presenting.lessons import lessons
from dr_lessons.show.palette import css_variables
from dr_lessons.show.svg import course_style, new_axes, to_svg

_FIGURE_INCHES = 4.3  # At this width, a figure's text is still legible on a phone.


def render(report: Conclusion, course_url: str | None) -> str:
    """The page. It has no script and loads nothing."""

    def drawn(draw: Callable[[Axes, Conclusion], None], height: float) -> Markup:
        with course_style(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser draws the text.
            draw(axes := new_axes(_FIGURE_INCHES, height), report)
            return Markup(to_svg(axes))

    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: wording.printable(value) if type(value) is str else value,
    )
    environment.filters.update(counted=counted, listed=listed, percent=wording.percent)
    template = files("dr_lessons.reporting.presenting").joinpath("page.html").read_text(encoding="utf-8")
    page = environment.from_string(template).render(
        r=report,
        at=report.errors.ks.index(report.k),
        components=loadings.components(report),
        rotated=loadings.rotated(report),
        enough_share=ENOUGH_SHARE,
        enough_k=share_threshold(report.shares, ENOUGH_SHARE),
        hints=summary.hints(report),
        notes=summary.notes(report),
        light=css_variables(dark=False),
        dark=css_variables(dark=True),
        figures=figures,
        linked=bool(course_url),
        lessons=partial(lessons, course_url=course_url),
        drawn=drawn,
    )
    return re.sub(r"\n\s*\n", "\n", page).lstrip()
