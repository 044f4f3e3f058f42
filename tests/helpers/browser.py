"""Real Chromium, for the tests of pages."""

import os
import shutil

import pytest

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
OPEN_ALL = "document.querySelectorAll('details').forEach((each) => { each.open = true })"


def launched(playwright):
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        assert os.environ.get("CRUCIBLE_REQUIRE_BROWSER") != "1", "Chromium is not on PATH"
        pytest.skip("no browser: put chromium on PATH")
    return playwright.chromium.launch(executable_path=program, args=QUIET)


def overflow(page):
    """How far the page is wider than the window, with everything unfolded."""
    page.evaluate(OPEN_ALL)
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")
