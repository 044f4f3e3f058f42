"""Make the README's picture of a report again: python scripts/picture_report.py

It needs the `dev` extra, and Chromium on the PATH.
"""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import crucible

ROOT = Path(__file__).absolute().parent.parent
PICTURE = ROOT / "docs" / "report.png"
TEAMS = [ROOT / "examples" / f"{name}.txt" for name in ("tss", "offence", "stall", "draft")]
PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
WIDTH, MARGIN = 960, 14  # Pixels.


def main() -> None:
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        sys.exit("Put Chromium on the PATH.")
    with tempfile.TemporaryDirectory(prefix="crucible-picture-") as folder:
        report = Path(folder, "report.html")
        crucible.evaluate(TEAMS, arena="engine").report(report)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=program, args=QUIET)
            page = browser.new_page(
                viewport={"width": WIDTH, "height": 2000}, device_scale_factor=1.5
            )
            page.goto(report.as_uri())
            ranking = page.locator("section").first.bounding_box()
            heat_map = page.locator("section").nth(1).locator("table").first.bounding_box()
            assert ranking is not None
            assert heat_map is not None
            top, bottom = ranking["y"] - MARGIN, heat_map["y"] + heat_map["height"] + MARGIN
            shot = page.screenshot(clip={"x": 0, "y": top, "width": WIDTH, "height": bottom - top})
    Image.open(io.BytesIO(shot)).convert("RGB").quantize(256).save(PICTURE, optimize=True)
    print(f"Saved {PICTURE} ({PICTURE.stat().st_size // 1000} KB)")


if __name__ == "__main__":
    main()
