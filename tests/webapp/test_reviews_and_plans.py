"""Reviews, scouting and plans in the app, and its words for someone who has no terminal."""

import json
import re
import shutil

import pytest
from helpers.app import WAIT, App, downloaded, heading_of_result, press, quickly
from helpers.games import PECK, ZAPDOS, showing, written
from helpers.paths import FIXTURES
from helpers.samples import sample
from helpers.tiny import KARP, MOLE, backup, write
from playwright.sync_api import expect

import crucible

PECKS = [line.replace("0 fnt", "60/100") for line in PECK[:-1]]
LOG = written(PECKS, [line.replace("70/100", "40/100") for line in PECK])
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name, { lastModified: 1 }));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
FOR_A_TERMINAL = re.compile(r"--[a-z]|\bg\d\b|\b(net|rules|search) v\d")


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """With some Teams, and runs whose page and error are worded as 618c572 worded them."""
    folder = shutil.copytree(FIXTURES / "app-v1", tmp_path_factory.mktemp("app") / "data")
    birds = (ZAPDOS, ZAPDOS.replace("Rest", "Toxic"), ZAPDOS.replace("Drill Peck", "Toxic"))
    teams = {"Birds": birds, "Digger": [MOLE]} | {f"Fish{n}": [KARP] for n in range(6)}
    for name, pastes in teams.items():
        for number, paste in enumerate(pastes, 1):
            write(folder / "teams" / name.lower() / f"{number}.txt", backup({name: paste}))

    old, pastes = folder / "runs" / "old", {"Mole": MOLE, "Both": MOLE + KARP}
    done = {"command": "compare", "status": "done", "answer": {"heading": "Close"}}
    write(old / "job.json", json.dumps(done | {"title": "Compare", "pastes": pastes}))
    write(old / "result.json", json.dumps(sample("comparison") | {"gauntlet_version": "g3"}))
    write(old / "body.html", "<header><h1>Close</h1></header><p>On g3. Raise --max-battles.</p>")
    error = "The players are Ash and Gary. Name one of those with --player."
    failed = {"command": "scout", "title": "Scout", "status": "failed", "error": error}
    write(folder / "runs" / "failed" / "job.json", json.dumps(failed))
    running = App(folder)
    yield running
    running.kill()


def choose(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("[type=file]").set_input_files(file)


def job_at(page, app):
    folder = app.folder / "runs" / page.url.rpartition("/")[2]
    return json.loads((folder / "job.json").read_text("utf-8"))


def test_each_drop_adds_files_and_each_can_be_removed(tabs, app, tmp_path):
    page = tabs("review")
    rows = page.locator("#dropped span")
    for name in ("a.log", "<b>.log", "a.log"):
        page.evaluate(DROP, [name, "No replay"])
    page.locator("[type=file]").set_input_files(write(tmp_path / "c.log", "Nor this"))
    choose(page, "d.log", LOG)
    expect(rows).to_have_text(["a.log", "<b>.log", "c.log", "d.logAsh against Gary"])
    expect(page.locator("#names button")).to_have_text(["Ash", "Gary"])
    page.get_by_label("Remove d.log").press("Enter")
    expect(page.get_by_label("Remove c.log")).to_be_focused()
    expect(page.locator("#names button")).to_have_count(0)
    page.get_by_label("Remove <b>.log").click()
    press(page, "Review it")
    sent = app.folder / "runs" / job_at(page, app)["id"] / "replays"
    assert sorted(path.name for path in sent.iterdir()) == ["a.log", "c.log"]
    page.get_by_role("alert").wait_for()
    page.go_back()
    page.evaluate(DROP, ["e.log", "More"])
    expect(rows.last).to_have_text("e.log")
    chosen = page.locator("[type=file]").evaluate("box => [...box.files].map(file => file.name)")
    assert rows.all_text_contents() == chosen


def test_an_upload_that_is_too_large_is_told_the_limit(tabs, tmp_path):
    with (large := tmp_path / "large.log").open("wb") as file:
        file.truncate(51 * 2**20)
    page, limit = tabs("review"), "Send up to 300 files and 50 MiB at once."
    page.locator("[type=file]").set_input_files(large)
    expect(page.get_by_role("alert")).to_contain_text(limit)
    assert not page.locator("main form").evaluate("form => form.checkValidity()")
    with page.expect_navigation():
        page.locator("main form").evaluate("form => form.submit()")
    assert page.inner_text("body").count(limit) == 1


@pytest.mark.slow
def test_a_refused_team_is_replaced_and_the_review_names_the_version(tabs, tmp_path):
    page = tabs("review")
    choose(page, "../game.log", LOG)
    page.get_by_role("button", name="Ash").click()
    page.get_by_role("searchbox").fill("zapdos toxic birds")
    expect(page.get_by_role("radio", name="Digger")).to_be_hidden()
    page.get_by_role("radio", name="Birds").check()
    page.get_by_label("Its version").select_option("3")
    assert "uses Drill Peck" in (refusal := quickly(page, "Review it"))
    assert refusal.endswith("Choose the Team that you used, or have it guessed.")

    expect(page.get_by_role("button", name="Ash")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_label("Its version")).to_have_value("3")
    page.get_by_label("Its version").select_option(label="The newest that fits the game")
    assert quickly(page, "Try again") == "Ash lost to Gary in 2 turns"
    expect(page.locator("body > header")).to_contain_text("was given as Birds, version 2")
    expect(page.locator("body > header .roster li")).to_have_text(["Zapdos"])
    result = crucible.load(downloaded(page, "the result file", tmp_path))
    assert "given as Birds, version 2 (Zapdos)" in repr(result)
    assert "Birds, version 2" in downloaded(page, "Download the page", tmp_path).read_text("utf-8")

    first = page.url
    page.get_by_role("link", name="Review it with another Team").click()
    page.get_by_label("Guess it from the game").check()
    expect(page.get_by_label("Its version")).to_have_count(0)
    quickly(page, "Review it again")
    expect(page.locator("body > header")).to_contain_text("Ash's Team was guessed from the game")
    assert page.url != first


def test_a_replay_is_reviewed_and_played_on_from(page, tmp_path):
    page.get_by_role("link", name="Review").click()
    pecks = [line.replace("0 fnt", "60/100") for line in PECK[:-1]]
    log = written(pecks, [line.replace("70/100", "40/100") for line in PECK])
    page.locator("[type=file]").set_input_files(
        {"name": "../game.log", "mimeType": "text/plain", "buffer": log.encode()}
    )
    page.get_by_role("button", name="Ash").click()
    assert quickly(page, "Review it") == "Ash lost to Gary in 2 turns"
    assert isinstance(crucible.load(downloaded(page, "the result file", tmp_path)), crucible.Review)
    assert "Ash lost to Gary" in downloaded(page, "Download the page", tmp_path).read_text("utf-8")
    page.get_by_label("Next turn").click()
    press(page, "Play on from here")
    expect(page.locator("h1")).to_contain_text("Turn 2")
    expect(page.locator(".theirs > .condition")).to_have_text("70%")


def test_after_back_the_slider_and_play_on_agree(tabs):
    page = tabs("runs/2026-12-30-092841-review-0bf4")
    page.get_by_role("slider").fill("5")
    for _ in range(2):
        expect(page.get_by_role("slider")).to_have_value("5")
        expect(page.locator(".viewer output")).to_have_text("Turn 5 of 11")
        press(page, "Play on from here: turn 5")
        expect(page.locator("h1")).to_contain_text("Turn 5")
        page.go_back()


@pytest.mark.slow
def test_an_opponent_is_scouted_prepared_for_and_played_against(tabs, app):
    page = tabs("prepare")
    page.get_by_label("Or paste links").fill(showing("Raikou: Thunderbolt", "Jolteon"))
    page.get_by_label("Their name").fill("Misty")
    page.get_by_role("checkbox", name="Digger").check()
    page.get_by_label("The chance that they bring").fill("37")
    assert quickly(page, "Scout and prepare").endswith("Ash and Gary. Choose one of those.")
    press(page, "Ash")
    assert heading_of_result(page) == "Ash: 1 Team in 1 game"
    expect(page.locator("#plans a")).to_have_text("The plan is being made")
    expect(page.locator("#plans a")).to_have_text("See the plan", timeout=WAIT)
    page.locator("#plans a").click()
    expect(page.locator("h1")).to_contain_text("Bring Digger against Ash")
    expect(page.locator(".tiles > div", has_text="have not shown")).to_contain_text("37%")
    assert not FOR_A_TERMINAL.search(page.locator("body").text_content())

    plan = page.url
    page.get_by_text("Change the chance of a new Team").click()
    page.get_by_label("The chance that they bring").fill("5")
    press(page, "Plan again")
    assert (job_at(page, app)["new_team"], [*job_at(page, app)["pastes"]]) == (0.05, ["Digger"])
    press(page, "Cancel")
    page.goto(plan)
    page.get_by_role("link", name="See the scouting").click()
    expect(page.locator("#plans a")).to_have_text(["The plan was not made", "See the plan"])
    page.get_by_role("link", name="Ash's Team 1").click()
    press(page, "Battle")
    expect(page.locator(".theirs .out")).to_have_text("Raikou")


def test_what_an_earlier_release_said_with_a_flag_is_said_with_a_button(tabs, app):
    expect(tabs("runs/failed").get_by_role("alert")).to_have_text(re.compile("one of those.$"))
    page = tabs("runs/old")
    expect(page.locator("main")).to_contain_text("the large standard field")
    assert not FOR_A_TERMINAL.search(page.locator("body").text_content())
    press(page, "Play more battles")
    assert job_at(page, app)["max_battles"] == 2 * sample("comparison")["max_battles"]


@pytest.mark.parametrize(
    ("path", "form", "words"),
    [
        ("prepare", {"player": "Ash", "new_team": "100"}, "from 0 to 99"),
        ("prepare", {"player": "Ash", "new_team": "nan"}, "from 0 to 99"),
        ("prepare", {"player": "Ash", "team": "gone"}, "has been deleted"),
        ("review", {"text": LOG, "team": "birds", "version": "9"}, "no version 9"),
        ("runs/2026-12-30-092841-review-0bf4/amend", {}, "no longer in its folder"),
    ],
)
def test_a_form_that_cannot_be_followed_is_told_why(page, app, path, form, words):
    reply = page.request.post(app.address + path, form=form)
    assert (reply.status, words in reply.text()) == (422, True)
