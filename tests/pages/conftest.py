import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness import missing

PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


# Playwright runs an event loop in this thread, which must be gone before other tests start theirs.
@pytest.fixture(scope="module")
def browser():
    if (program := shutil.which("chromium")) is None:
        missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--no-proxy-server"])


@pytest.fixture
def visit(browser):
    """Opens a page, and afterwards requires that it asked no other host and raised no error."""
    contexts, complaints = [], []

    def open_page(server, path, **options):
        def keep_local(route):
            if route.request.url.startswith(f"{server.url}/"):
                route.continue_()
            else:
                complaints.append(route.request.url)
                route.abort()

        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.route("**/*", keep_local)
        page.on("pageerror", complaints.append)
        page.on("console", lambda m: m.type == "error" and complaints.append(m.text))
        assert page.goto(server.url + path).ok
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []
