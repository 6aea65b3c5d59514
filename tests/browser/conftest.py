"""Chromium, driven by Playwright. Every request beyond the test's own files is refused, and fails the test."""

import os
import shutil

import pytest
from dependencies import missing, require


@pytest.fixture(scope="module")
def browser():
    playwright = require("playwright.sync_api")
    program = (
        os.environ.get("GAMESBOOK_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    if program is None:
        missing("Chromium is not on the PATH; install it, or set GAMESBOOK_CHROMIUM")
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """Return a page. Afterwards, check that it had no script error, failed request or outside request."""
    page, problems = browser.new_page(), []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    page.set_default_timeout(20_000)
    page.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")), refuse)
    page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
    page.on("response", lambda reply: reply.status < 400 or problems.append(f"{reply.status}: {reply.url}"))
    yield page
    page.close()
    assert problems == []
