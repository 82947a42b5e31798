"""Every page of the course, loaded once, and read on a laptop in the light and on a phone in the dark."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from tests.browser import audits
from tests.browser.pages import EXERCISES, PAGES, PHONE, start_moving_figures, unfold
from tests.browser.serving import file_at, open_tab

pytestmark = pytest.mark.slow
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
    tab, course_url, whole_course, known_looks, path
):
    assert tab.get_attribute("body", "data-md-color-scheme") == "default"
    unfold(tab)
    expect(tab.locator(".dr-editor")).to_have_count(len(EXERCISES[path]))
    if path.startswith(("lessons/", "labs/")):
        assert weight(tab, whole_course.site) <= 300_000
    assert tab.locator("article math").count() == len(PAGES[path].prose.equations)
    assert audits.badly_typeset(tab) == []
    figures = start_moving_figures(tab)
    assert len(figures) == whole_course.moving_figures(PAGES[path])
    if not path:
        assert weight(tab, whole_course.site) <= 400_000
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
