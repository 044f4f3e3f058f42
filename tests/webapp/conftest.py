"""Each module of tests has an app and a Chromium of its own."""

import shutil

import pytest
from helpers.app import WAIT, App
from helpers.browser import launched
from helpers.paths import FIXTURES
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=WAIT // 4)


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """It starts with what an earlier release kept."""
    running = App(shutil.copytree(FIXTURES / "app-v1", tmp_path_factory.mktemp("app") / "data"))
    yield running
    running.kill()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launched(playwright)


@pytest.fixture
def tabs(browser, app):
    """Opens a tab in a narrow window. No page may raise an error, or ask another host."""
    context, trouble = browser.new_context(viewport={"width": 400, "height": 800}), []
    context.set_default_timeout(WAIT)
    context.on("weberror", lambda error: trouble.append(error.error.message))
    context.on("request", lambda each: "//127.0.0.1:" in each.url or trouble.append(each.url))
    context.on(
        "console", lambda each: "Content Security" in each.text and trouble.append(each.text)
    )

    def opened(path=""):
        page = context.new_page()
        page.goto(app.address + path)
        return page

    yield opened
    context.close()
    assert not trouble


@pytest.fixture
def page(tabs):
    return tabs()
