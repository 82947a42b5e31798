"""The course's pages as HTML, before any script runs."""

import re
from urllib.parse import unquote, urldefrag, urljoin

import pytest
from bs4 import BeautifulSoup

from tests.browser.pages import PAGES
from tests.browser.serving import file_at

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def soups(built_course):
    """Each page without the insides of its drawings and code, which would take long to parse."""
    found = {path: path.read_text("utf-8") for path in built_course.rglob("index.html")}
    thinned = {
        path: re.sub(r"(?s)<(svg|pre|math)\b.*?</\1>", r"<\1></\1>", html) for path, html in found.items()
    }
    return {path: BeautifulSoup(html, "html.parser") for path, html in thinned.items()}


def test_no_link_or_anchor_is_broken(soups, built_course):
    home = "http://127.0.0.1/course/"
    assert len(soups) == len(PAGES)
    anchors = {path: {"", *(tag["id"] for tag in soup.find_all(id=True))} for path, soup in soups.items()}
    for address in PAGES:
        for link in soups[built_course / address / "index.html"].find_all("a", href=True):
            url, anchor = urldefrag(urljoin(home + address, link["href"]))
            if url.startswith("http://127.0.0.1"):
                target = file_at(url, built_course)
                assert url.startswith(home), (address, url)
                assert target.is_file(), (address, url)
                assert unquote(anchor) in anchors.get(target, {""}), (address, url, anchor)


def test_each_moving_figure_is_drawn_before_any_script_runs(soups, whole_course):
    figures = [figure for soup in soups.values() for figure in soup.find_all(class_="dr-moving")]
    assert len(figures) == sum(map(whole_course.moving_figures, PAGES.values())) >= 5
    for figure in figures:
        assert figure.select(".dr-panel > svg")
        assert not figure.select("input")


def test_the_points_of_an_embedding_have_names(built_course):
    frames = built_course.glob("lessons/reading-embeddings-frames-*.json")
    assert any(re.search(r'"points": ?\[\[\[[^\]]*row', file.read_text("utf-8")) for file in frames)


@pytest.mark.parametrize("address", [address for address in PAGES if address.startswith("lessons/")])
def test_a_lesson_has_the_promised_parts(soups, built_course, address):
    lesson = soups[built_course / address / "index.html"].article
    exercises = lesson.select(".admonition.exercise")
    assert len(exercises) == len(lesson.select("details.solution")) >= 3
    assert [len(exercise.select("details.solution")) for exercise in exercises] == [1] * len(exercises)
    assert any(block.check for block in PAGES[address].blocks)
    assert len(lesson.select(".dr-figure")) >= 3
    assert lesson.math
    headings = {heading.text.removesuffix("¶") for heading in lesson.select("h2")}
    assert {"Ground rules", "At work", "Summary", "Exercises", "Sources"} <= headings
    assert not re.search(r"\b(last|next|previous)\s+lesson", PAGES[address].text, re.IGNORECASE)
