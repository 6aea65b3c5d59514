"""Chromium and Firefox, both driven by Playwright. Neither can reach beyond loopback."""

import os
import shutil
import socket
from contextlib import contextmanager

import pytest
from dependencies import missing, require


@contextmanager
def chromium(driver, program):
    """Open a Chromium that can reach no address at all, and so reads the book from its files.

    Before it connects even to loopback, Chromium probes for a route to a public IPv6 address.
    """
    offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files"]
    with driver.chromium.launch(executable_path=program, args=[*offline, "--disable-gpu"]) as browser:
        yield browser


@contextmanager
def firefox(driver, program):
    """Open a Firefox that looks up no names, and sends all but loopback to a proxy port that refuses it."""
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        offline = {
            "network.proxy.type": 1,
            **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
            **{f"network.proxy.{scheme}_port": proxy.getsockname()[1] for scheme in ("http", "ssl")},
            "network.proxy.allow_bypass": False,
            "network.proxy.failover_direct": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,  # no DNS over HTTPS
        }
        with driver.firefox.launch(
            channel="moz-firefox",  # an ordinary Firefox, driven by WebDriver BiDi
            executable_path=program,
            firefox_user_prefs=offline | {"ui.prefersReducedMotion": 1},
            env=os.environ | {"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"},
        ) as browser:
            yield browser


# The headless shell is the same engine without the rest of the browser, and takes a fifth less time.
ENGINES = {
    chromium: ["chromium-headless-shell", "chromium", "chromium-browser"],
    firefox: ["firefox-esr", "firefox"],
}


@pytest.fixture(scope="package", params=ENGINES)
def browser(request):
    engine, playwright = request.param, require("playwright.sync_api")
    variable = f"GAMESBOOK_{engine.__name__.upper()}"
    program = os.environ.get(variable) or next(filter(None, map(shutil.which, ENGINES[engine])), None)
    if program is None:
        missing(f"{engine.__name__.title()} is not on the PATH; install it, or set {variable}")
    with playwright.sync_playwright() as driver, engine(driver, program) as opened:
        yield opened


@pytest.fixture(scope="module")
def tab(browser):
    """Return one page for many tests, which keeps the theme's files in its cache, and a list of its problems."""
    page, problems = browser.new_page(reduced_motion="reduce"), []

    def note_if_outside(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")):
            problems.append(f"outside request: {request.url}")

    def note_if_missing(request):
        if "FILE_NOT_FOUND" in request.failure:
            problems.append(f"no such file: {request.url}")

    page.set_default_timeout(20_000)
    page.on("request", note_if_outside)
    page.on("requestfailed", note_if_missing)
    page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
    page.on("response", lambda reply: reply.status < 400 or problems.append(f"{reply.status}: {reply.url}"))
    return page, problems


@pytest.fixture
def page(tab):
    """Return the page. Afterwards, check that it had no script error, failed request or outside request."""
    page, problems = tab
    problems.clear()
    yield page
    assert problems == []
