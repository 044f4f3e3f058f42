"""Make the README's picture of the app again: python -m scripts.build.picture

It needs the `dev` extra, and Chromium on the PATH.
"""

import argparse
import io

from PIL import Image
from playwright.sync_api import Page

from scripts import ROOT
from scripts.common.app import browser_tab, data_folder, running_app

PICTURE = ROOT / "docs" / "app.png"
TEAM = ROOT / "examples" / "tss.txt"
WIDTH, HEIGHT = 1280, 910  # Pixels.


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with (
        data_folder() as folder,
        running_app(folder) as address,
        browser_tab(WIDTH, HEIGHT) as page,
    ):
        shot = _builder(page, address)
    picture = Image.open(io.BytesIO(shot)).convert("RGB")
    picture.quantize(256, kmeans=1).save(PICTURE, optimize=True)
    print(f"Saved {PICTURE} ({PICTURE.stat().st_size // 1000} KB)")


def _builder(page: Page, address: str) -> bytes:
    page.goto(address)
    page.get_by_label("Your Team").fill(TEAM.read_text("utf-8"))
    page.get_by_label("Its name").fill("Sand and Spikes")
    page.get_by_role("button", name="Just keep it").click()
    page.locator(".sets").get_by_role("button", name="Swampert").click()
    page.get_by_label("Foe").fill("Choice Band Metagross")
    page.get_by_label("Foe").blur()
    page.get_by_text("Their Metagross's attacks").wait_for()
    page.locator(".strength[data-status=final]").wait_for()
    page.mouse.move(0, 0)
    return page.screenshot()


if __name__ == "__main__":
    main()
