"""Real builds of small sites. One site holds every way past the gate, so one build tries them all."""

import json
import re
from textwrap import indent

import pytest

from tests.sites import LAB_HEADER, Site, block, exercise

FIGURE = """
from dr_lessons.show import figure
with figure("A line.") as ax:
    ax.plot([1, 2, 4])
    ax.set(xlabel="a", ylabel="b")
"""
DRIFT = block("print(2.5)", "2.4")
X = block("x = 2.5")
MOVING = """
from dr_lessons.show import moving
moving("A line.", lambda ax, k: ax.plot([0, k]), {"k": [1]})
"""
RAISES = 'exec="on" raises="KeyError"'
CHECKED = exercise("y = 0", "assert y == 1, 'hint'", "y = 1")
HIDDEN = {
    "hidden-right": "right = ['y = 2']\nwrong = []",
    "hidden-wrong": "right = []\nwrong = [{code = 'y = 1.0', hint = 'hint'}]",
    "hidden-hint": "right = []\nwrong = [{code = 'y = 2', hint = 'other'}]",
}


#: Each page's text, and the line and words of the fault that it must raise.
FAULTY = {
    "drift": (DRIFT, "6: a printed value drifted, documented 2.4, live 2.5"),
    "fewer-digits": (block("print(2.51)", "2.5"), "6: a printed value drifted"),
    "other-words": (block("print('b 1')", "a 1"), "6: the output differs, documented a 1, live b 1"),
    "undocumented": (block("print(1)"), "1: this block's output is not documented"),
    "silent": (block("x = 1", "1"), "5: the block prints nothing"),
    "no-block": ("```expect\n1\n```\n", "1: this documented output has no executed block"),
    "heading": (X + "## Only `#!num 2.4 = x`", "5: `x` drifted, documented 2.4, live 2.5"),
    "caption": (X + "Caption: `#!num 2.4 = x`", "5: `x` drifted"),
    "claim": (X + "`#!claim small = x < 1`", '5: a claim is false, documented "small"'),
    "truthy-claim": (X + "`#!claim small = x`", "5: `x` failed: a claim must be True or False"),
    "loose": ("It is 2.5.", "1: 2.5 is neither bound"),
    "literal": (X + "`#!num 2.5 = 2.5`", "5: `2.5` failed: the expression uses no name"),
    "dressed-literal": (block("import math") + "`#!num 2.0 = math.sqrt(4)`", "5: `math.sqrt(4)` failed"),
    "padded-literal": (X + "`#!num 2.4 = 0 * x + 2.4`", "5: `0 * x + 2.4` failed: the expression has its"),
    "always-true": (X + "`#!claim small = x < 1 or True`", "5: `x < 1 or True` failed: the expression has"),
    "same-sides": (X + "`#!claim equal = x == x`", "5: `x == x` failed: the expression has its answer"),
    "tolerance": (X + "`#!num 2.5±1 = x`", "5: the tolerance of 2.5±1 is over the cap"),
    "printed-tolerance": (block("print(2.5)", "2.5±1"), "6: the tolerance of 2.5±1 is over the cap"),
    "figure": (block(FIGURE), "1: this figure is not pinned in figure.figures.txt"),
    "plus-minus": (block("print('0.77±0.47')", "0.80±0.03"), "6: a printed value drifted, documented 0.80"),
    "spread": (block("print('0.80±0.47')", "0.80±0.03"), "6: a printed value drifted, documented 0.03"),
    "placeholder": (block("x = 0.3") + "`#!num 0 = x`", "5: `x` drifted, documented 0, live 0.300"),
    "marked-up": ("It is **34**&nbsp;%.", "1: 34**\xa0% is neither bound"),
    "in-a-comment": (block("x = 1\nx = 2  # about 0.87"), "3: 0.87 is not gated in a comment"),
    "in-an-equation": (X + "$e = `#!num 2.4 = x`$", "5: `x` drifted, documented 2.4, live 2.5"),
    "macro": (r"$\nosuchmacro x$", "1: cannot typeset"),
    "no-sentence": (
        block(MOVING),
        "3: the block failed: ValueError: `draw` must return the frame's sentence",
    ),
    "dead-link": ("Text.\n\n[Gone](nowhere.md)", "3: the link or image nowhere.md leads to no file"),
    "dead-anchor": ("Text.\n\n[Gone](loose.md#none)", "3: docs/loose.md has no heading for #none"),
    "missing-image": ("![A cat](cat.png)", "1: the link or image cat.png leads to no file"),
    "missing-html-image": ('Text.\n\n<img src="cat.png" alt="A cat">', "3: the link or image cat.png"),
    "last-line": (block("x = 2\nx + 1", "4"), "7: a printed value drifted, documented 4, live 3"),
    "does-not-raise": (block("x = 1", options=RAISES), "1: the block failed: it is meant to raise KeyError"),
    "raises-another": (block("1 / 0", options=RAISES), "2: the block failed: ZeroDivisionError"),
    "in-the-package": (
        block("from dr_lessons.show import table\ntable(a=[1], b=[])"),
        "3: the block failed: ValueError: a table needs columns of one length, but got {'a': 1, 'b': 0}"
        " (at dr_lessons/show/tables.py:",
    ),
    "hidden-right": (CHECKED, "9: the block failed: this hidden answer should be right"),
    "hidden-wrong": (
        CHECKED,
        "9: the block failed: this hidden answer should get the hint 'hint', but got: Right.",
    ),
    "hidden-hint": (CHECKED, "9: the block failed: this hidden answer should get the hint 'other'"),
    "raises": (block("x = 1\nx / 0"), "3: the block failed: ZeroDivisionError"),
    "syntax": (block("x = 1\nx ="), "3: the block failed: SyntaxError"),
    "asserts": (block("assert False"), "2: the block failed: AssertionError"),
    "exits": (block("import sys\nsys.exit(0)"), "3: the block failed: SystemExit"),
    "dies": (block("import os\nos._exit(0)"), "1: the block failed: the process ended here"),
    "exce": (block("x = 1", options='exce="on"'), "1: unknown fence option 'exce'"),
    "abov": (block("x = 1", options='exec="on" source="abov"'), '1: source="abov" is not allowed'),
    "never-runs": (block("x = 1", options=""), "1: this Python block never runs"),
    "leak-name": (block("left_behind"), "2: the block failed: NameError"),
    "leak-module": (block("import math\nmath.left_behind"), "3: the block failed: AttributeError"),
    "leak-file": (block("open('left-behind')"), "2: the block failed: FileNotFoundError"),
    "bound-twice": (X + "`#!num 7 = x`\n\n" + block("x = 7"), "5: `x` drifted, documented 7, live 2"),
    "admonition": ("!!! note\n\n" + indent(DRIFT, "    "), "8: a printed value drifted"),
    "tab": ('=== "A"\n\n' + indent(DRIFT, "    "), "8: a printed value drifted"),
    "list": ("1. One\n\n" + indent(DRIFT, "    "), "8: a printed value drifted"),
    "quotation": (indent(DRIFT, "> ", lambda _: True), "6: a printed value drifted"),
    "nan": (block("print(float('nan'))", "nan"), "1: the output holds nan"),
    "infinity": (
        block("x = float('inf')") + "`#!num 1 = x`",
        "5: `x` failed: a bound value must be one finite",
    ),
    "nan-figure": (block(FIGURE.replace("4]", "float('nan')]")), "1: a figure holds nan"),
    "warning": (block("import numpy\nx = numpy.ones(1) / 0"), "1: the block failed: RuntimeWarning"),
    "imported-print": (block("import pprint\npprint.pp(1)"), "1: this block's output is not documented"),
    "windows": ("\ufeff" + DRIFT.replace("\n", "\r\n"), "6: a printed value drifted"),
    "index": ("`#!num 2.4 = @a-source.x`", "1: `@a-source.x` drifted, documented 2.4, live 2.5"),
    "quoted-field": ("`#!num 2.4 = @a-source.leads[1].low`", "1: `@a-source.leads[1].low` drifted"),
    "quoted-range": ("`#!claim a tie = 0 in @a-source.leads[1]`", "1: a claim is false"),
    "bad-quote": ("`#!num 2.4 = @a-source.y`", "1: `@a-source.y` failed: a-source.md has no number"),
    "bad-solution": (
        exercise("y = 0", "assert y == 1, 'hint'", "y = 2"),
        "9: the block failed: the solution",
    ),
    "solved-starter": (
        exercise("y = 1", "assert y == 1, 'hint'", "y = 1"),
        "9: the block failed: the starter",
    ),
    "not-in-browser": (
        exercise("import scipy", "assert y", "y = 1"),
        "9: the block failed: an exercise runs in",
    ),
    "lab-output": (LAB_HEADER + block("2.5", "2.4", ""), "14: a printed value drifted"),
    "lab-prose": (LAB_HEADER + block("x = 2.5", options="") + "`#!num 2.4 = x`", "13: `x` drifted"),
    "lab-raises": (LAB_HEADER + block("1 / 0", options=""), "10: the block failed: ZeroDivisionError"),
}
LEAKY = "import math, pathlib\nx = left_behind = math.left_behind = 2.5\npathlib.Path('left-behind').touch()"


@pytest.fixture(scope="module")
def failed_build(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("faulty"))
    for name, (text, _) in FAULTY.items():
        site.write(f"{name}.md", text)
    for name, answers in HIDDEN.items():
        site.write(f"{name}.answers.toml", f"[answer]\n{answers}")
    lead = "from dr_lessons.measures.repeats import Interval\nleads = {1: Interval(2, 1, 3)}"
    site.write("a-source.md", block(LEAKY) + block(lead))
    site.write("raw.ipynb", "{}")
    (site.root / "README.md").write_text("It is 2.4<!-- = @a-source.x -->.")
    return site, site.build("-q", "--no-strict", PYTHONOPTIMIZE="1")


@pytest.mark.parametrize("name", FAULTY)
def test_one_build_reports_each_fault_with_its_file_and_line(failed_build, name):
    assert f"docs/{name}.md:{FAULTY[name][1]}" in failed_build[1].stdout


def test_a_failed_build_exits_non_zero_and_writes_nothing(failed_build):
    site, result = failed_build
    assert result.returncode == 1
    assert not site.output.exists()
    assert "README.md:1: `@a-source.x` drifted" in result.stdout
    assert "docs/raw.ipynb:1: the gate reads only Markdown" in result.stdout
    assert "a-source.md:" not in result.stdout


@pytest.mark.parametrize("header", ["", LAB_HEADER], ids=["lesson", "lab"])
def test_a_changed_package_fails_even_a_dirty_build_and_keeps_the_last_good_site(site, header):
    module = site.own_package() / "answer.py"
    module.write_text("VALUE = 41")
    site.write("index.md", header + block("from dr_lessons.answer import VALUE\nprint(VALUE)", "41"))
    assert site.build().returncode == 0
    good = (site.output / "index.html").read_text()
    module.write_text("VALUE = 42")
    result = site.build("--dirty")
    assert result.returncode == 1
    assert "documented 41, live 42" in result.stdout
    assert (site.output / "index.html").read_text() == good


def test_a_dirty_build_publishes_the_live_value(site):
    data = site.write("data/value.txt", "0.51")
    read = "import pathlib\nx = float((pathlib.Path(__file__).parent / 'data/value.txt').read_text())"
    site.write("index.md", block(read) + "It is `#!num 0.50±0.02 = x`.")
    site.build()
    data.write_text("0.52")
    assert site.build("--dirty").returncode == 0
    assert "It is 0.52." in (site.output / "index.html").read_text()


GOOD = (
    "# Title\n\n"
    + block(
        "x = -1e-9\nprint('| a | b |\\n|---|--:|\\n| <b> | %.4f |' % x)", "| a | b |\n|-|-|\n| <b> | 0.0000 |"
    )
    + block("print('<script>', '*a*', sep='+')", "<script>+*a*")
    + "First `#!num 0.0 = x`, `#!claim *tiny*, for $k$ = x < 1`. See [the lab](../labs/lab.md).\n\n"
    + block("x = 7")
    + "Then `#!num 7 = x`.\n\n!!! exercise\n\n"
    + indent(
        block("y = 0", options='role="starter"') + block("assert y, 'hint'", options='role="check"'), "    "
    )
    + "    ??? solution\n\n"
    + indent("The secret.\n\n" + block("y = 'secret'", options='exec="on" role="solution"'), "        ")
    + "The end.\n"
)


@pytest.fixture(scope="module")
def good_build(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("good"))
    site.write("lessons/good.md", "\ufeff" + GOOD.replace("\n", "\r\n"))
    kernel = block("type(get_ipython()).__name__", "'ZMQInteractiveShell'", "")
    site.write("labs/lab.md", f"{LAB_HEADER}# Lab\n\n$x^2$, [lesson](../lessons/good.md)\n\n{kernel}")
    result = site.build("--strict")
    assert result.returncode == 0, result.stdout
    return site.output, result.stdout


def test_a_build_shows_progress_and_counts(good_build):
    output, log = good_build
    assert "executed docs/lessons/good.md" in log
    assert "Verified 1 table, 3 numbers and 1 claim on 2 pages." in log
    assert "built: 1 table, 3 numbers and 1 claim." in (output / "lessons/good/index.html").read_text()


def test_the_reader_sees_live_values_and_printed_text_stays_text(good_build):
    page = (good_build[0] / "lessons/good/index.html").read_text()
    assert "First 0.0, <em>tiny</em>, for <math>" in page
    assert "Then 7." in page
    assert '<td>&lt;b&gt;</td><td class="dr-number">0.0000</td>' in page
    assert "&lt;script&gt;+*a*" in page
    assert not re.search("#!|```|data-block|data-math", page)


def test_search_knows_the_prose_but_not_the_solutions(good_build):
    index = (good_build[0] / "assets/course/search.json").read_text()
    assert "Then 7." in index
    assert "The end." in index
    assert "secret" not in index


def test_a_lab_has_equations_links_and_a_download(good_build):
    page = (good_build[0] / "labs/lab/index.html").read_text()
    assert "<msup>" in page
    assert 'href="../../lessons/good/">lesson' in page
    assert 'href="../lab.ipynb" download' in page
    assert (good_build[0] / "labs/lab.ipynb").exists()


def test_the_notebook_has_the_exercise_and_not_its_solution(good_build):
    text = (good_build[0] / "lessons/good.ipynb").read_text()
    cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
    assert "y = 0" in cells
    assert cells[-1] == "The end."
    assert "/labs/lab/)" in text
    assert not re.search("secret|#!|expect", text)
