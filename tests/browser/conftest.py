import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import sample, tools
from tests.browser.serving import CHROMIUM, open_tab, served

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")  # Playwright's event loop must end before a test runs a notebook
def browser():
    refuse = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
    if not CHROMIUM:
        refuse("no Chromium: put it on the PATH, or name it in CHROMIUM")
    if not tools.present():
        refuse("no Pyodide or axe-core: run `python run.py browser-tools`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def course_url(browser, built_course):
    with served(built_course) as url:
        yield url


@pytest.fixture(scope="session")
def sample_site(made_once):
    """A small site with one of everything, built without knowing its address."""
    return made_once("sample", sample.build)


@pytest.fixture(scope="module")
def sample_url(browser, sample_site):
    with served(sample_site) as url:
        yield url


@pytest.fixture
def visit(browser):
    """Opens an address in a new profile."""
    contexts = []

    def open_page(url, **options):
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        return open_tab(contexts[-1], url)

    yield open_page
    for context in contexts:
        context.close()
