"""A small site for the tests of the pages' scripts and styles."""

from textwrap import indent

from tests.sites import Site, block

LESSON = "lessons/sample/"
STARTER, SOLUTION = "def double(x):\n    return x", "def double(x):\n    return 2 * x"
SENTENCE = "A long printed sentence " + "goes on and " * 20 + "ends."

_FIGURES = """
import numpy as np
from dr_lessons.show import figure, identify, moving

def draw(panels, size):
    for ax in panels:
        identify(ax.scatter([0, size], [0, size]), ["the origin", f"row {size}"])
        ax.set(xlim=(-1, 4), ylim=(-1, 4), xlabel="x", ylabel="y")
    return f"The size is {size}."

moving("Two points.", draw, {"size": [1, 2, 3]}, panels=2)
with figure("A black square.") as ax:
    ax.imshow(np.zeros((4, 4)), cmap="gray", vmin=0, vmax=1)
    ax.axis("off")
"""
_COLUMNS = "\n".join(f"{name}    " + "wide      " * 6 + "end" for name in ("one", "two"))
_EQUATIONS = r"""
$$\left\{ \sqrt{\frac{\frac{a}{b}}{\frac{c}{d}}} \right\} = x_i^2 + y^2 + z_j$$

In a sentence, $a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p$ is too wide.

$$a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s$$
"""
_GLOSSARY = """# Glossary

**Scaling**
:   Giving the columns one unit. Also called: z-scoring. See [the lesson](lessons/sample.md#one-unit).

**Whitening**
:   Giving each component the same variance, as in `<img src=x>`.
"""


def _exercise(starter, check, solution):
    folded = '??? note "More"\n\n    More.\n\nA secret.\n\n' + block(
        solution, options='exec="on" role="solution"'
    )
    parts = block(starter, options='role="starter"') + block(check, options='role="check"')
    return "!!! exercise\n\n" + indent(parts + "??? solution\n\n" + indent(folded, "    "), "    ")


def build(folder):
    site = Site(folder)
    lesson = [
        "# Sample\n\n## One unit\n\nWe divide each column by its spread before whitening.\n\n",
        block(f"n_neighbors = 1\nprint({SENTENCE!r})\nprint({_COLUMNS!r})", f"{SENTENCE}\n{_COLUMNS}"),
        f"## Equations\n{_EQUATIONS}\n## Figures\n\n",
        block(_FIGURES),
        "## Exercises\n\n",
        _exercise(STARTER, "assert double(2) == 4, 'Double it.'", SOLUTION),
        _exercise("y = 0", "assert y, 'Set it.'", "y = 1"),
    ]
    path = site.write("lessons/sample.md", "".join(lesson))
    site.write("index.md", "# Home\n")
    site.write("setup.md", "# Set-up\n\n```sh\npip install WHEEL_ADDRESS\n```\n")
    site.write("glossary.md", _GLOSSARY)
    site.write("manual/sample.md", "# Sample manual\n\n## One unit\n\nWe divide each column by its spread.\n")
    site.write("rare.md", "# A symbol that the font lacks\n\n$\\aleph$\n")
    result = site.command("accept", path)
    assert result.returncode == 0, result.stdout
    result = site.build("--strict", SITE_URL="", PYODIDE_URL="/pyodide/")
    assert result.returncode == 0, result.stdout
    return site.output
