"""Restarts, double clicks, and a whole data folder of the first release, in real Chromium."""

import json
import os
import re
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from helpers.app import App, keep, press
from helpers.browser import overflow
from helpers.paths import FIXTURES
from helpers.tiny import MOLE
from playwright.sync_api import expect

import crucible

NOBODY = 65534
ASK = """
import http.client, os, sys
_, port, path, user = sys.argv
connection = http.client.HTTPConnection("127.0.0.1", int(port))
"127.0.0.1".encode("idna")  # Another user may not be able to import this.
os.setuid(int(user))
connection.request("GET", path)
print(connection.getresponse().status)
"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """618c572 made it, with small budgets: a run of each kind, two games and a deleted Team."""
    folder = tmp_path_factory.mktemp("app") / "data"
    shutil.unpack_archive(FIXTURES / "app-v1-every-kind.tar.xz", folder)
    running = App(folder)
    yield running
    running.kill()


def status_for(user, address):
    parts = urlsplit(address)
    asking = [sys.executable, "-c", ASK, str(parts.port), parts.path, str(user)]
    return int(subprocess.run(asking, capture_output=True, check=True).stdout)


@pytest.mark.slow
def test_all_that_the_first_release_kept_opens(tabs, app):
    shelf = tabs()
    for name in ("Sand", "Rush", "Draft"):
        expect(shelf.get_by_role("link", name=name, exact=True)).to_be_visible()
    expect(tabs("teams/draft").locator("h1")).to_have_text("Draft Version 2")
    expect(tabs("shelf/deleted").locator("main")).to_contain_text("Binned")

    folders = sorted((app.folder / "runs").iterdir())
    expect(tabs("runs").locator(".runs > li")).to_have_count(len(folders))
    headings = set()
    for folder in folders:
        job, page = json.loads((folder / "job.json").read_bytes()), tabs(f"runs/{folder.name}")
        if job["answer"]:
            headings.add(job["command"])
            assert page.locator("body > header h1").inner_text()[:8] == job["answer"]["heading"][:8]
            assert page.request.get(f"{page.url}/json").json() == json.loads(
                (folder / "result.json").read_bytes()
            )
            crucible.load(folder / "result.json")
        else:
            expect(page.locator(".error")).to_contain_text(re.compile("cancelled|nobody"))
        assert overflow(page) == 0
        assert not re.search(r"--[a-z]|\bg[1-4]\b", page.inner_text("body"))
        page.close()
    assert headings == {"evaluate", "critique", "compare", "design", "scout", "prepare"}

    for path, shown in zip(
        sorted((app.folder / "games").iterdir()), ("lost", "Turn 7"), strict=True
    ):
        expect(tabs(f"play/{path.stem}").locator("h1")).to_contain_text(shown)


def test_a_double_click_starts_one_run(page, app):
    keep(page, MOLE, "Twice")
    before, sent = {*(app.folder / "runs").iterdir()}, []
    page.on("request", lambda each: each.url.endswith("/run") and sent.append(each))
    page.get_by_role("button", name="Measure it").dblclick(delay=80)
    page.wait_for_url("**/runs/*")
    [folder] = {*(app.folder / "runs").iterdir()} - before
    assert len(sent) == 1
    assert json.loads((folder / "job.json").read_bytes())["status"] != "cancelled"


@pytest.mark.slow
def test_a_tab_and_a_bookmark_outlast_a_restart_for_this_user_alone(tabs, app):
    page, bookmark = tabs(), f"{app.address}runs?kind=scout"
    app.kill()
    page.get_by_label("Your Team").fill(MOLE)
    expect(page.locator("#stopped")).to_be_visible()
    page.get_by_label("Its name").fill("Patient")
    page.get_by_role("button", name="Just keep it").click()
    expect(page.get_by_label("Your Team")).to_have_value(MOLE)

    app.start()
    assert not bookmark.startswith(app.address)
    expect(page.locator("#stopped")).to_be_hidden()
    press(page, "Just keep it")
    expect(page.locator("h1")).to_have_text("Patient Version 1")
    page.goto(bookmark)
    assert page.url == f"{app.address}runs?kind=scout"
    expect(page.locator(".runs > li")).to_have_count(2)

    if os.getuid() == 0:  # Nobody else can become another user.
        assert [status_for(user, bookmark) for user in (0, NOBODY)] == [307, 403]
        assert status_for(NOBODY, app.address) == 200
