import os
import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.serving import chromium, server, settle, streamlit_run

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """One for each module: while Playwright runs, no other test can start an event loop."""
    if shutil.which("chromium") is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Browser tests need `chromium` on the PATH.")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def app_folder(tmp_path_factory):
    """The folder that `app` runs in, and so the parent of its `models`."""
    return tmp_path_factory.mktemp("app")


@pytest.fixture(scope="session")
def app(app_folder):
    """The URL of `streamlit run app.py`."""
    with server(streamlit_run(), app_folder) as running:
        yield running.url


@pytest.fixture
def visit(browser):
    """`visit(url)` opens a page as a new visitor. No page may end with a stack trace."""
    pages = []

    def open_page(url, width=1366):
        page = browser.new_page(viewport={"width": width, "height": 1000})
        pages.append(page)
        page.goto(url)
        settle(page)
        return page

    yield open_page
    traces = [text for p in pages for text in p.get_by_test_id("stException").all_inner_texts()]
    for page in pages:
        page.close()
    assert not traces
