"""Real Chromium, for the tests of pages."""

import os

import pytest

from scripts.common.app import chromium

OPEN_ALL = "document.querySelectorAll('details').forEach((each) => { each.open = true })"


def launched(playwright):
    browser = chromium(playwright)
    if browser is None:
        assert os.environ.get("CRUCIBLE_REQUIRE_BROWSER") != "1", "Chromium is not on PATH"
        pytest.skip("no browser: put chromium on PATH")
    return browser


def overflow(page):
    """How far the page is wider than the window, with everything unfolded."""
    page.evaluate(OPEN_ALL)
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")
