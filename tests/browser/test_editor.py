"""The editor and its Python, on a small site."""

import zipfile
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.browser.pages import answer, start, verdict_of
from tests.browser.sample import LESSON, SOLUTION, STARTER
from tests.browser.serving import open_tab

pytestmark = pytest.mark.slow
LOAD_WINE = "from dr_lessons.data.datasets import load_dataset\nprint(load_dataset('wine').X.shape)\n"


@pytest.fixture(scope="module")
def tab(browser, sample_url):
    """Shared, so that Python starts once."""
    with browser.new_context() as context:
        context.on("dialog", lambda dialog: dialog.accept())
        yield open_tab(context, sample_url + LESSON)


@pytest.fixture
def box(tab):
    tab.requests.clear()
    return tab.locator(".dr-exercise").first


def refuse(refused, route):
    refused.append(route.request.url)
    route.abort()


def test_each_failed_fetch_says_so_and_offers_the_notebook_and_the_next_run_gets_further(tab, box):
    tab.reload()  # so that Python has yet to start
    code = LOAD_WINE.replace("wine", "penguins") + SOLUTION
    for file in ["pyodide.mjs", "dr_lessons.zip", "*.wasm", "python_stdlib.zip", "numpy-*", "penguins.npz"]:
        refused = []
        tab.context.route(f"**/{file}", partial(refuse, refused))
        status, words = answer(box, code)
        tab.context.unroute_all()
        assert (status, bool(refused)) == ("unavailable", True), file
        assert words.startswith(f"{'The data' if '.npz' in file else 'Python'} could not be loaded")
        assert box.get_by_role("link").get_attribute("href") == "../sample.ipynb"
    tab.requests.clear()
    assert answer(box, code)[0] == "right"
    assert not any("pyodide" in url for url in tab.requests)  # a lost data set does not cost a new start


def test_right_goes_at_an_edit_and_at_start_over(box):
    assert answer(box, SOLUTION) == ("right", "Right.")
    box.get_by_role("textbox").press("x")
    assert verdict_of(box) == ("", "")

    assert answer(box, SOLUTION + "\nprint('shown')") == ("right", "Right.")
    box.get_by_role("button", name="Start over").click()
    assert verdict_of(box) == ("", "")
    assert box.locator(".dr-output").inner_text() == ""
    assert box.get_by_role("textbox").input_value().strip() == STARTER


def test_code_that_was_edited_during_its_run_is_not_called_right(box):
    box.get_by_role("textbox").fill(SOLUTION)
    box.evaluate(
        "(box) => { box.querySelector('.dr-run').click(); box.querySelector('textarea').value = 'x' }"
    )
    assert verdict_of(box)[0] == "changed"


def test_another_tab_cannot_lose_a_finished_answer(tab, box, sample_url):
    finished = SOLUTION + "  # finished"
    with open_tab(tab.context, sample_url + LESSON) as other:
        editor = other.get_by_role("textbox", name="Your code").first
        editor.fill("begun")
        expect(box.get_by_role("textbox")).to_have_value("begun")
        assert answer(box, finished) == ("right", "Right.")
        editor.press("Control+End")
        editor.press("!")
        expect(box.get_by_role("textbox")).to_have_value(finished + "!")
        assert verdict_of(box) == ("", "")

        other.get_by_role("button", name="Start over").first.click()
        other.reload()
        restore = other.get_by_role("button", name="Restore my right answer")
        restore.click()
        expect(editor).to_have_value(finished)
        expect(restore).to_have_count(0)


def test_a_saved_answer_opens_unchanged_and_the_readers_code_survives_a_reload(visit, sample_url):
    tab, key, saved = visit(sample_url), "dr-lessons:1:sample:double", 'def double(x):\n\treturn "é" <b>\n\n'
    tab.evaluate("([key, code]) => localStorage.setItem(key, code)", [key, saved])
    tab.goto(sample_url + LESSON)
    editor = tab.get_by_role("textbox", name="Your code").first
    assert editor.input_value() == saved
    editor.fill("mine = 1")
    tab.reload()
    assert editor.input_value() == tab.evaluate("(key) => localStorage.getItem(key)", key) == "mine = 1"


def test_an_answer_downloads_only_the_data_that_it_reads(tab, box, sample_site):
    assert answer(box, LOAD_WINE * 2 + SOLUTION)[0] == "right"
    assert box.locator(".dr-output").inner_text().split("\n")[0] == "(178, 13)"
    assert [url.rpartition("/")[2] for url in tab.requests if url.endswith(".npz")] == ["wine.npz"]
    assert "Tecator" in (sample_site / "assets/course/data/NOTICE.md").read_text("utf-8")


def test_every_file_in_the_archive_is_a_module_that_the_browser_can_import(box, sample_site):
    names = zipfile.ZipFile(sample_site / "assets/course/dr_lessons.zip").namelist()
    modules = [name.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for name in names]
    assert "dr_lessons.methods.pca" in modules
    assert answer(box, f"import {', '.join(modules)}\n{SOLUTION}") == ("right", "Right.")


def test_errors_show_as_in_python_and_an_endless_answer_can_be_stopped(tab, box):
    status, words = answer(box, "print('<b>', end='')\nx = 1 / 0")
    assert status == "error"
    assert 'File "<your code>", line 2' in words
    assert words.endswith("ZeroDivisionError: division by zero")
    assert box.locator(".dr-output").inner_text() == "<b>"

    start(box, "while True: print('again')")
    box.get_by_text("more output is not shown").wait_for()
    box.get_by_role("button", name="Stop").click()
    assert box.get_by_role("status").inner_text() == "Stopped."
    assert answer(box, SOLUTION)[0] == "right", tab.problems
