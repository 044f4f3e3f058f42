"""`crucible app`, as a process of its own, in real Chromium."""

import os
import re
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import psutil
import pytest
from helpers.app import downloaded, heading_of_result, keep, press, quickly
from helpers.paths import EXAMPLES
from helpers.processes import wait_until
from helpers.tiny import CHAMP, KARP, MOLE, backup, write
from helpers.web_site import Site
from playwright.sync_api import expect

import crucible

HOSTILE = "<img src onerror=ran=1>"


@pytest.mark.slow
def test_a_paste_leads_to_a_measured_better_team(page, tmp_path):
    page.get_by_role("link", name="Try an example").click()
    expect(page.get_by_label("Your Team")).to_have_value(re.compile("Salamence"))
    example = crucible.read_teams(page.get_by_label("Your Team").input_value())[0]
    page.get_by_label("Your Team").fill(backup({"Newcomer": example.paste}))
    press(page, "Measure it")
    assert heading_of_result(page).startswith("Newcomer wins")
    assert len(crucible.load(downloaded(page, "the result file", tmp_path)).battles) == 1600
    assert "Newcomer wins" in downloaded(page, "Download the page", tmp_path).read_text("utf-8")
    assert quickly(page, "Find what would make it better") == "Critique of Newcomer"
    press(page, "Apply this fix")
    expect(page.locator("h1")).to_have_text("Newcomer Version 2")
    expect(page.get_by_role("button", name="Copy")).to_be_visible()
    assert quickly(page, "Measure it against version 1") == "Version 2 is better than Version 1"


@pytest.mark.slow
def test_runs_wait_their_turn_and_a_design_that_is_cancelled_gives_its_best(tabs, page):
    keep(page, KARP + MOLE, "Core")
    other = tabs("teams/core")
    page.get_by_label("Keep Magikarp").check()
    page.get_by_label("Quick").check()
    press(page, "Design around the ticked")
    press(other, "Measure it")
    expect(other.locator("#live")).to_have_text("Waiting its turn, behind 1 run.")
    press(other, "Cancel")
    expect(other.get_by_role("alert")).to_contain_text("It was cancelled")
    page.get_by_text(re.compile(r"[1-9]\d\d of 4,000 battles.* s left")).wait_for()
    press(page, "Cancel")
    assert heading_of_result(page).startswith("Design 1")
    press(page, "Keep as a new version")
    expect(page.locator(".sets > li")).to_have_count(6)
    expect(page.get_by_label("Keep Magikarp")).to_be_visible()


def test_a_hostile_name_stays_text_and_a_path_is_not_read(page, tmp_path):
    secret = write(tmp_path / "team.txt", MOLE)
    keep(page, str(secret), "Path")
    expect(page.get_by_role("alert")).to_be_visible()
    assert page.get_by_role("link", name="Path").count() == 0
    page.get_by_label("Your Team").fill(f"{MOLE.strip()}\n- {HOSTILE}")
    expect(page.get_by_role("alert")).to_contain_text(HOSTILE)
    keep(page, MOLE.replace("Dugtrio", "<script>ran=1// (Dugtrio)"), HOSTILE)
    assert "<script>ran=1//" in page.inner_text("main")
    press(page, "Measure it")
    assert heading_of_result(page).startswith("<img src onerror")
    assert page.evaluate("[typeof ran, document.images.length]") == ["undefined", 0]
    page.get_by_role("link", name="Review").click()
    page.get_by_label("Or paste links").fill(str(EXAMPLES / "game.log"))
    assert quickly(page, "Review it") == (
        "pasted: It is not a Showdown replay. "
        "Give a replay's link, or the file that its Download button saves."
    )


def test_another_origin_or_host_or_a_wrong_secret_is_refused(page, app):
    form = f'<form method="post" action="{app.address}"><input name="paste" value="Pichu"><button>'
    with Site() as site:
        site.pages["/"] = f"<!DOCTYPE html>{form}".encode()
        page.goto(f"{site.url}/")
    press(page, "")
    assert "no requests from other sites" in page.content()
    root = app.address.rsplit("/", 2)[0]
    asked = [(f"{root}/", {}), (f"{root}/guess/", {}), (app.address, {"Host": "rebound.test"})]
    assert [page.request.get(url, headers=sent).status for url, sent in asked] == [403] * 3
    listening = psutil.Process(app.process.pid).net_connections()
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


def test_the_secret_is_in_no_command_line_and_the_browser_still_arrives(app, browser):
    wait_until(lambda: app.opened.exists() and app.opened.read_text())
    opened, secret = app.opened.read_text().strip(), app.address.split("/")[3]
    children = psutil.Process(app.process.pid).children(recursive=True)
    lines = [" ".join(each.cmdline()) for each in children if each.status() != "zombie"]
    assert [line for line in [opened, *lines] if secret in line] == []
    assert Path(url2pathname(urlsplit(opened).path)).parent.stat().st_mode & 0o077 == 0
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(opened, wait_until="commit")
        page.wait_for_url(app.address)
        expect(page.locator("h1")).to_have_text("Your Teams")


@pytest.mark.skipif(sys.platform != "linux", reason="it looks in /proc")
def test_the_worker_does_not_wait_on_stdin_which_hangs_on_windows(page, app):
    page.get_by_role("link", name="Review").click()
    page.get_by_label("Or paste links").fill("No replay")
    quickly(page, "Review it")
    children = psutil.Process(app.process.pid).children()
    [worker] = [each for each in children if "webapp.worker" in " ".join(each.cmdline())]
    assert Path(f"/proc/{worker.pid}/fd/0").readlink() == Path(os.devnull)


def test_what_an_earlier_release_kept_opens(tabs):
    expect(tabs("teams/first-try").locator("h1")).to_have_text("First try Version 2")
    for part, link, shown in (
        ("runs", "Review game.log", "tss lost"),
        ("play", "from turn 5", "Turn 7"),
    ):
        page = tabs(part)
        page.get_by_role("link", name=link).last.click()
        expect(page.locator("h1")).to_contain_text(shown)


def test_a_second_app_is_refused(app, command, monkeypatch):
    monkeypatch.setenv("CRUCIBLE_DATA_DIR", str(app.folder))
    done = command("app", "--no-browser")
    assert (done.status, "running already" in done.err) == (1, True)


@pytest.mark.slow
def test_a_run_goes_on_after_its_tab_is_closed_and_the_server_is_killed(tabs, page, app):
    page.get_by_label("Your Team").fill(backup({"Survivor": MOLE + CHAMP}))
    press(page, "Measure it")
    page.get_by_text(re.compile(r"[1-9]\d\d of 1,600 battles")).wait_for()
    page.close()
    assert app.kill() == []
    earlier = app.address
    app.start()
    assert app.address.split("/")[3] != earlier.split("/")[3]
    page = tabs("runs")
    page.get_by_role("link", name="Measure Survivor").click()
    page.get_by_text("Going on from a run that was stopped").wait_for()
    assert heading_of_result(page).startswith("Survivor wins")
