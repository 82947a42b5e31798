"""LaTeX as MathML, at build time."""

from collections.abc import Iterator
from functools import cache

from math_core import LatexError, LatexToMathML

from dr_lessons.gate.faults import Fault, line_at
from dr_lessons.gate.prose import Span
from dr_lessons.gate.verify import Checked
from dr_lessons.site.live import apply, live_prose


def mathml(checked: Checked, equation: Span) -> str:
    """The equation, with live values in place of its bindings. Raises `LatexError`."""
    inner_end = equation.end - (equation.inner_start - equation.start)
    edits = live_prose(checked, equation)
    latex = apply(checked.page.text, edits, equation.inner_start, inner_end)
    return _convert(latex, display=equation.kind == "display")


def equation_faults(checked: Checked) -> Iterator[Fault]:
    for equation in checked.page.prose.equations:
        try:
            mathml(checked, equation)
        except LatexError as error:
            line = line_at(checked.page.text, equation.start)
            yield Fault(checked.page.name, line, f"cannot typeset the equation: {error}")


@cache
def _convert(latex: str, *, display: bool) -> str:
    return LatexToMathML(fancy_error=False).convert_with_local_state(latex, displaystyle=display)
