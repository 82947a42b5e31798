"""Every page of the course, loaded once, and read on a laptop in the light and on a phone in the dark."""

import gzip
import re
from urllib.parse import unquote, urldefrag, urljoin

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.browser import audits
from tests.browser.pages import EXERCISES, PAGES, PHONE, start_moving_figures, unfold
from tests.browser.serving import file_at, open_tab

pytestmark = pytest.mark.slow
MOVING = {
    path: sum(block.code.body.count("moving(") for block in page.blocks) for path, page in PAGES.items()
}
#: The header and the menus are the same everywhere, so axe reads them on these pages only.
AUDITED_WHOLE = ("", "lessons/pca/")
LAPTOP = {"width": 1280, "height": 720}
_NO_ANIMATION = """const sheet = new CSSStyleSheet();
sheet.replaceSync("*, ::before, ::after { transition: none !important; animation: none !important }");
document.adoptedStyleSheets = [sheet];"""


@pytest.fixture(scope="module")
def one_tab(browser):
    """Painting is most of a visit's cost, so it is done coarsely, and without animation."""
    with browser.new_context(viewport=LAPTOP, has_touch=True, device_scale_factor=0.25) as context:
        context.add_init_script(_NO_ANIMATION)
        yield open_tab(context, "about:blank")


@pytest.fixture
def tab(one_tab, course_url, path):
    one_tab.goto("about:blank")
    one_tab.set_viewport_size(LAPTOP)
    one_tab.requests.clear()
    one_tab.problems.clear()
    one_tab.goto(course_url + path)
    return one_tab


@pytest.fixture(scope="module")
def known_looks():
    return []


def weight(tab, site):
    files = {file_at(url, site) for url in tab.requests if url.startswith("http")}
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files)


def switch(tab, viewport, scheme):
    tab.set_viewport_size(viewport)
    tab.evaluate("(scheme) => (document.body.dataset.mdColorScheme = scheme)", scheme)


def assert_fits(tab):
    assert audits.too_large_for_the_screen(tab) == []
    assert audits.out_of_the_keyboards_reach(tab) == []


def assert_moves_by_keyboard_and_touch(figure):
    drawing, readout = figure.locator(".dr-panels"), figure.locator(".dr-readout")
    for slider in figure.locator("input[type=range]").all():
        slider.press("Home")
        first = drawing.inner_html(), readout.inner_text()
        slider.press("End")
        assert drawing.inner_html() != first[0]
        assert slider.input_value() == slider.get_attribute("max")
        slider.tap(position={"x": 3, "y": 15})
        expect(slider).to_have_value("0")
        assert readout.inner_text() == first[1]


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_light_typeset_self_contained_and_accessible(
    tab, course_url, built_course, known_looks, path
):
    assert tab.get_attribute("body", "data-md-color-scheme") == "default"
    unfold(tab)
    expect(tab.locator(".dr-editor")).to_have_count(len(EXERCISES[path]))
    if path.startswith(("lessons/", "labs/")):
        assert weight(tab, built_course) <= 300_000
    assert tab.locator("article math").count() == len(PAGES[path].prose.equations)
    assert audits.badly_typeset(tab) == []
    figures = start_moving_figures(tab)
    assert len(figures) == MOVING[path]
    if not path:
        assert weight(tab, built_course) <= 400_000
    assert_fits(tab)

    switch(tab, PHONE["viewport"], "slate")
    for figure in figures:
        assert_moves_by_keyboard_and_touch(figure)
    assert_fits(tab)
    assert tab.problems == []
    assert [url for url in tab.requests if not url.startswith((course_url, "data:", "blob:"))] == []
    assert [url for url in tab.requests if re.search(r"pyodide|\.zip|\.npz|worker|search\.js", url)] == []

    scope = "html" if path in AUDITED_WHOLE else "article"
    assert audits.inaccessible(tab, scope, known_looks) == []
    switch(tab, LAPTOP, "default")
    audit = audits.inaccessible if path in AUDITED_WHOLE else audits.hard_to_see
    assert audit(tab, scope, known_looks) == []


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


def test_each_moving_figure_is_drawn_before_any_script_runs(soups):
    figures = [figure for soup in soups.values() for figure in soup.find_all(class_="dr-moving")]
    assert len(figures) == sum(MOVING.values()) >= 5
    for figure in figures:
        assert figure.select(".dr-panel > svg")
        assert not figure.select("input")


def test_the_points_of_an_embedding_have_names(built_course):
    frames = built_course.glob("lessons/reading-embeddings-frames-*.json")
    assert any(re.search(r'"points": ?\[\[\[[^\]]*row', file.read_text("utf-8")) for file in frames)
