"""The styles, on a small site: equations, narrow screens, the dark, print and wrong addresses."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import audits
from tests.browser.pages import PHONE, start_moving_figures, unfold
from tests.browser.sample import LESSON

pytestmark = pytest.mark.slow


def shades(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("L"), float)


def test_braces_and_roots_stretch_in_the_sites_own_font(visit, sample_url):
    tab = visit(sample_url + LESSON)
    unfold(tab)
    assert audits.badly_typeset(tab) == []
    fraction, root, brace = (
        tab.locator(tag).first.bounding_box()["height"] for tag in ("mfrac", "msqrt", "mo")
    )
    assert root > fraction > 40
    assert brace > 0.9 * fraction


def test_the_audits_notice_a_missing_symbol_flat_equations_and_faint_code(visit, sample_url):
    tab = visit(sample_url + "rare/")
    unfold(tab)
    assert ["symbols come from" in fault for fault in audits.badly_typeset(tab)] == [True]

    tab.goto(sample_url + LESSON)
    unfold(tab)
    tab.add_style_tag(content="math, math * { display: inline !important } .highlight .k { color: #ddd }")
    assert any(fault.startswith("mfrac") for fault in audits.badly_typeset(tab))
    assert [finding[0] for finding in audits.inaccessible(tab, "article")] == ["color-contrast"]


def test_the_audit_of_looks_notices_one_faint_text_among_known_ones(visit, sample_url):
    tab, known_looks = visit(sample_url + LESSON), []
    assert audits.inaccessible(tab, "article", known_looks) == []
    for html, rule in [
        ('<div style="background: #333"><p>The same words on another ground.</p></div>', "color-contrast"),
        (
            '<p style="color: #858585; font-size: 30px">Large</p><p style="color: #858585">Small</p>',
            "color-contrast",
        ),
        ('<p style="-webkit-text-fill-color: #ccc">The same words, in a pale fill.</p>', "color-contrast"),
        ('<div style="opacity: 0.2"><p>The same words, faded.</p></div>', "color-contrast"),
        (
            '<p>Many words, and <a href="#" style="color: #000; text-decoration: none">a link</a>.</p>',
            "link-in-text-block",
        ),
    ]:
        tab.evaluate("(html) => (document.querySelector('article').innerHTML = html)", html)
        assert [finding[0] for finding in audits.hard_to_see(tab, "article", known_looks)] == [rule]


def test_sentences_wrap_and_what_scrolls_has_a_shadow_on_the_side_with_more(visit, sample_url):
    tab = visit(sample_url + LESSON, **PHONE)
    unfold(tab)
    assert audits.too_large_for_the_screen(tab) == []
    assert audits.out_of_the_keyboards_reach(tab) == []
    tab.locator(".dr-aligned").evaluate("(box) => (box.tabIndex = -1)")
    assert len(audits.out_of_the_keyboards_reach(tab)) == 1
    assert "sentence" not in tab.inner_text(".dr-aligned")

    def shadows(box):
        box.evaluate("(box) => box.scrollIntoView({ block: 'center' })")
        top = shades(box)[2]
        return [abs(top[side] - top[len(top) // 2]) > 20 for side in (2, -3)]

    assert shadows(tab.locator(".dr-equation").first) == [False, False]
    for box in (
        tab.locator(".dr-equation").last,
        tab.locator(".dr-aligned"),
        tab.locator("pre > code").first,
    ):
        assert shadows(box) == [False, True]
        box.evaluate("(box) => (box.scrollLeft = box.scrollWidth)")
        assert shadows(box) == [True, False]


def test_a_black_image_keeps_its_edge_in_the_dark(visit, sample_url):
    tab = visit(sample_url + LESSON, color_scheme="dark")
    assert tab.get_attribute("body", "data-md-color-scheme") == "slate"
    picture = shades(tab.locator(".dr-panel", has=tab.locator("image")))
    across = picture[len(picture) // 2]
    edges = np.flatnonzero(across > across[0] + 30)
    assert 2 <= len(edges) <= 6
    assert np.ptp(edges) > len(across) / 3


def test_print_shows_only_open_solutions_and_a_moving_figure_with_its_sentence(visit, sample_url):
    tab = visit(sample_url + LESSON)
    (figure,) = start_moving_figures(tab)
    figure.get_by_role("slider").press("End")
    tab.locator(".solution > summary").first.click()
    tab.emulate_media(media="print")
    tab.evaluate("addEventListener('beforeprint', () => (window.printed = document.body.innerText))")
    tab.pdf()
    printed = tab.evaluate("printed")
    assert printed.count("A secret.") == 1
    assert "The size is 3." in printed
    expect(figure.locator("svg").first).to_be_visible()
    assert tab.locator(".solution").evaluate_all("(all) => all.map((box) => box.open)") == [True, False]


def test_a_site_built_without_its_address_finds_it(visit, sample_url):
    tab = visit(sample_url + "lessons/no/such/page/", color_scheme="dark", **PHONE)
    expect(tab.locator("base")).to_have_attribute("href", sample_url)
    assert tab.inner_text("h1") == "Page not found"
    assert audits.inaccessible(tab) == []
    tab.get_by_role("link", name="Set-up").click()
    expect(tab.locator("article code")).to_contain_text(f"pip install {sample_url}dr_lessons-")


def test_a_site_that_knows_its_address_needs_no_script_to_lead_home(visit, course_url):
    tab = visit(course_url + "lessons/no/such/page/", java_script_enabled=False)
    tab.get_by_role("link", name="the start of the course").click()
    assert tab.url == course_url
