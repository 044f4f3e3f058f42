"""The app as a process of its own, and a browser to use it with.

It needs the `dev` extra, and Chromium on the PATH.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page, Playwright, sync_playwright

# The headless shell has no windows of its own to draw, so it is quicker.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextlib.contextmanager
def data_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="crucible-app-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextlib.contextmanager
def running_app(folder: Path) -> Iterator[str]:
    """Its address."""
    command = [sys.executable, "-m", "crucible", "app", "--no-browser"]
    own = os.environ | {"CRUCIBLE_DATA_DIR": str(folder)}
    with subprocess.Popen(command, env=own, stdout=subprocess.PIPE, text=True) as app:
        try:
            assert app.stdout is not None
            yield app.stdout.readline().strip()
        finally:
            app.kill()


def chromium(playwright: Playwright) -> Browser | None:
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    return playwright.chromium.launch(executable_path=program, args=_QUIET) if program else None


@contextlib.contextmanager
def browser_tab(width: int, height: int) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = chromium(playwright) or sys.exit("Put Chromium on the PATH.")
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(600_000)
        yield page
