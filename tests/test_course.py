"""The gate on the real course."""

import ast
import json
import re
from dataclasses import replace
from html import unescape

import nbformat
import pytest

from dr_lessons.gate.course import Course
from dr_lessons.gate.faults import Edit
from dr_lessons.gate.numbers import NUMBER, PRINTED, Written
from dr_lessons.gate.page import parse_page
from dr_lessons.gate.pins import WITHIN, compare_pins
from dr_lessons.gate.steps import Run
from dr_lessons.gate.verify import verify
from tests.notebooks import assert_runs
from tests.sites import ROOT, block

pytestmark = pytest.mark.slow
COURSE = Course(ROOT, ROOT / "docs")
PAGES = [COURSE.read(path) for path in COURSE.paths()]
WITH_NOTEBOOKS = [page for page in PAGES if page.name.startswith(("docs/lessons/", "docs/labs/"))]
WITH_VALUES = [page for page in PAGES if page.blocks or any(each.expression for each in page.inlines)]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.path.stem)


def claims(page):
    return [inline for inline in page.inlines if inline.kind == "claim"]


def edited(text, edits):
    for edit in sorted(edits, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


@pytest.fixture(scope="module")
def runs(whole_course):
    """Each page's one execution, by file stem."""
    return {page.path.stem: whole_course.run_of(page) for page in PAGES}


@pytest.fixture(scope="module")
def verified(runs):
    return {page.name: verify(page, runs[page.path.stem], runs) for page in WITH_VALUES}


@each(WITH_VALUES)
def test_every_claim_was_evaluated_and_a_false_one_is_caught(runs, verified, page):
    assert verified[page.name].faults == []
    assert all(verified[page.name].outcomes[claim.start].value is True for claim in claims(page))
    # Claims on other pages are evaluated as they are verified, and the page's own were as it ran.
    edits = [Edit(c.start, c.end, f"`#!claim {c.text} = not ({c.expression})`") for c in claims(page)]
    negated = replace(parse_page(edited(page.text, edits), page.path, page.name), pins=page.pins, faults=[])
    outcomes = [replace(o, value=False) if o.value is True else o for o in runs[page.path.stem].outcomes]
    faults = verify(negated, Run(tuple(outcomes)), runs).faults
    assert [(f.line, f.message) for f in faults] == [(c.line, "a claim is false") for c in claims(negated)]
    assert len(faults) == len(claims(page))


def smallest_changes(text, start, end):
    """For each number in a stretch of text, the least change that its precision and tolerance forbid."""
    for number in NUMBER.finditer(text, start, end):
        written = Written.parse(number[0])
        away = -1 if written.value < 0 else 1
        wrong = written.spell(float(written.value + away * (2 * written.tolerance + written.unit)))
        yield Edit(number.start(), number.start() + len(written.text), wrong.text)


@each(WITH_VALUES)
def test_every_changed_number_is_caught(runs, page):
    spans = [(num.text_start, num.text_start + len(num.text)) for num in page.inlines if num.kind == "num"]
    spans += [(block.expect.body_start, block.expect.body_end) for block in page.blocks if block.expect]
    changes = [change for span in sorted(spans) for change in smallest_changes(page.text, *span)]
    assert changes or claims(page) or page.pins
    # A third of the numbers at a time, so that each changes beside neighbors that are right.
    for some in (changes[first::3] for first in range(3)):
        changed = replace(
            parse_page(edited(page.text, some), page.path, page.name), pins=page.pins, faults=[]
        )
        faults = verify(changed, runs[page.path.stem], runs).faults
        caught = [(fault.line, fault.documented) for fault in faults if fault.fix]
        assert caught == [(page.text.count("\n", 0, change.start) + 1, change.text) for change in some]


def changes_to(line):
    """A pinned line with its first and its last word, and number, changed by the least that is forbidden."""
    body = WITHIN.sub("", line)
    words, numbers = list(re.finditer("[a-z]+", body))[1:], list(PRINTED.finditer(body))
    edits = [Edit(*word.span(), "other") for word in words[:1] + words[-1:] if word[0] != "other"]
    for number in numbers[:1] + numbers[-1:]:
        written = Written.parse(number[0])
        step = written.unit + (2 * written.cap if body != line else 0)
        edits.append(Edit(*number.span(), written.spell(float(written.value + step)).text))
    return [edited(line, [edit]) for edit in edits]


@each([page for page in PAGES if page.pins])
def test_every_changed_line_of_a_figure_is_caught(verified, page):
    pictures = [each for outcome in verified[page.name].outcomes.values() for each in outcome.pictures]
    for picture in pictures:
        heading, *lines = picture.summary.split("\n")
        assert heading == "figure: " + " ".join(picture.alt.split())
        for line in dict.fromkeys(lines):
            live = [(1, f"{heading}\n{line}")]
            assert compare_pins(replace(page, pins=live[0][1]), live) == []
            for changed in changes_to(line):
                assert compare_pins(replace(page, pins=f"{heading}\n{changed}"), live), changed


@each([page for page in PAGES if page.pins])
def test_all_the_words_that_a_figure_shows_are_pinned(verified, page):
    """Read from the drawings themselves. Numbers on automatic ticks follow from the pinned limits."""
    for picture in (each for outcome in verified[page.name].outcomes.values() for each in outcome.pictures):
        frames = json.loads(picture.frames)["frames"] if picture.frames else [{"panels": picture.panels}]
        drawn = "".join(svg for frame in frames for svg in frame["panels"])
        texts = {*re.findall(r"<text[^>]*>([^<]+)</text>", drawn), *(f.get("readout", "") for f in frames)}
        worded = [unescape(text) for text in texts if re.search("[A-Za-z]{2}", text)]
        assert [text for text in worded if text not in picture.summary] == []


@each([page for page in PAGES if any(block.check for block in page.blocks)])
def test_each_exercise_is_proved_on_right_and_wrong_answers(page):
    for exercise in (item for item in page.blocks if item.check):
        answers = page.answers.get(exercise.name, ())
        right = {ast.dump(ast.parse(answer.code)) for answer in answers if not answer.hint}
        assert len(right - {ast.dump(ast.parse(exercise.code.body))}) >= 2, exercise.name
        assert any(answer.hint for answer in answers), exercise.name


def built_with_changes(site, stem, *changes):
    """The output of a real build of one lesson, after each pattern in a file was replaced once."""
    page = COURSE.read(ROOT / f"docs/lessons/{stem}.md")
    for needed in {stem, *page.quoted_pages}:
        for path in ROOT.glob(f"docs/lessons/{needed}.*"):
            site.write(path.name, re.sub(r"\]\([^):]+\)", "](#)", path.read_text("utf-8")))
    site.own_package()
    for name, pattern, replacement in changes:
        text, count = re.subn(pattern, replacement, (site.root / name).read_text("utf-8"), count=1)
        assert count == 1, pattern
        (site.root / name).write_text(text, "utf-8")
    result = site.build()
    assert result.returncode == 1
    return result.stdout


def test_a_real_build_fails_on_one_changed_digit_in_a_table_and_in_the_summary(site):
    in_table = "docs/pca.md", r"(\| +2\.776)2", r"\g<1>9"
    in_summary = "docs/pca.md", r"(?s)(## Summary.*?#!num [\d.]*)[0-8](?=%? =)", r"\g<1>9"
    output = built_with_changes(site, "pca", in_table, in_summary)
    assert "a printed value drifted, documented 2.7769, live 2.7762" in output
    assert "` drifted, documented" in output
    assert "found 2 faults:" in output


def test_a_real_build_fails_on_another_seed(site):
    output = built_with_changes(
        site, "pca", ("dr_lessons/_core/stream.py", "SEED = 20260218", "SEED = 20260219")
    )
    assert "a printed value drifted, documented 2.7762" in output
    assert "a figure drifted" in output


def test_a_real_build_fails_on_swapped_species_and_on_false_sentences(site):
    """The lesson's first figure, alone."""
    page = COURSE.read(ROOT / "docs/lessons/label-directions.md")
    last = next(block for block in page.blocks if "moving(" in block.code.body)
    code = "\n".join(each.code.body for each in page.blocks[: page.blocks.index(last) + 1] if not each.expect)
    lying = "import matplotlib.axes as a, dr_lessons.show as s\n"
    lies = {
        "legend": "def legend(ax, *_, real=a.Axes.legend, **__):\n"
        "    marks, names = ax.get_legend_handles_labels()\n"
        "    return real(ax, marks, names[::-1])\n"
        "a.Axes.legend = legend\n",
        "sentence": "def moving(alt, draw, *args, real=s.moving, **options):\n"
        "    real(alt, lambda *values: draw(*values) and 'Variance 9.99', *args, **options)\n"
        "s.moving = moving\n",
    }
    for name, lie in lies.items():
        site.write(f"{name}.md", block(lying + lie + code))
        site.write(f"{name}.figures.txt", "\n\n".join(page.pins.split("\n\n")[:2]))
    legend, sentence = site.faults()
    assert "a figure drifted" in legend and 'legend "Chinstrap"' in legend
    assert "a figure drifted" in sentence and "Variance 9.99" in sentence


@each(WITH_NOTEBOOKS)
def test_a_downloaded_notebook_runs_and_has_exercises_but_no_solutions(whole_course, page):
    notebook = nbformat.read(whole_course.site / page.path.relative_to(COURSE.docs).with_suffix(".ipynb"), 4)
    nbformat.validate(notebook)
    _install, *sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    ran, outcomes = zip(*whole_course.cells_of(page), strict=True)
    assert [code for code in sources if code != "# Check your answer here."] == [code.strip() for code in ran]
    assert [outcome for outcome in outcomes if outcome.error or outcome.skipped] == []
    assert not any("__file__" in code for code in sources)  # a page has it, and a kernel does not

    exercises = [block for block in page.blocks if block.check]
    hinted = [outcome for outcome in outcomes if re.search("^Not yet.", outcome.text, re.MULTILINE)]
    assert len(hinted) == len(exercises)
    assert any("<svg" in picture._repr_html_() for outcome in outcomes for picture in outcome.pictures)
    for exercise in exercises:
        assert exercise.starter.body.strip() in sources
        assert exercise.code.body.strip() not in sources


def test_a_downloaded_notebook_runs_in_jupyter(built_course):
    assert_runs(built_course / "lessons/svd.ipynb")
