"""Make the README's picture of the app again: python -m scripts.build.picture

It needs the `dev` extra, and Chromium on the PATH.
"""

import argparse
import io
import shutil
import sys

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from scripts import ROOT
from scripts.benchmarks.app import running_app

PICTURE = ROOT / "docs" / "app.png"
PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
WIDTH, HEIGHT, GAP = 900, 720, 12  # Pixels.
CHOICES = 5  # That are made in the game.


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        sys.exit("Put Chromium on the PATH.")
    with running_app() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.set_default_timeout(600_000)
        page.goto(f"{address}?example=1")
        page.get_by_role("button", name="Measure it").click()
        page.get_by_role("button", name="Find what would make it better").click()
        page.get_by_role("button", name="Apply this fix").first.wait_for()
        shots = [page.screenshot(), _battle(page, address)]
    picture = Image.new("RGB", (2 * WIDTH + GAP, HEIGHT), "white")
    for place, shot in enumerate(shots):
        picture.paste(Image.open(io.BytesIO(shot)), (place * (WIDTH + GAP), 0))
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)
    print(f"Saved {PICTURE} ({PICTURE.stat().st_size // 1000} KB)")


def _battle(page: Page, address: str) -> bytes:
    page.emulate_media(color_scheme="dark")
    page.goto(f"{address}play")
    page.get_by_role("button", name="Battle").click()
    for _ in range(CHOICES):
        page.get_by_role("link", name="Hint").click()
        with page.expect_navigation():
            page.locator("button:has(.best)").click()
    page.get_by_role("link", name="Hint").click()
    page.locator(".chance.best").wait_for()
    return page.screenshot()


if __name__ == "__main__":
    main()
