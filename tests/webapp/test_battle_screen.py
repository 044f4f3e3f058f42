"""The Play page and the battle screen, in real Chromium."""

import itertools
import json
import re
import shutil
from dataclasses import replace

import pytest
from helpers.app import heading_of_result, press
from helpers.browser import overflow
from helpers.paths import EXAMPLES, FIXTURES
from helpers.tiny import CHAMP, KARP, MOLE, backup, member, write
from playwright.sync_api import expect

from crucible.reviewer import known_teams
from crucible.webapp.kept_games import KeptGame, KeptGames

TSS, OFFENCE, LOG = (
    (EXAMPLES / name).read_text("utf-8") for name in ("tss.txt", "offence.txt", "game.log")
)
GROWLER = member("Dugtrio", "Arena Trap", "Growl", "Earthquake")
JOLTEON = member("Jolteon", "Volt Absorb", "Tackle", "Toxic")
BANDED = member("Snorlax @ Choice Band", "Thick Fat", "Rain Dance", "Hidden Power Fire", "Rest")
SKARMORY = member("Skarmory", "Keen Eye", "Spikes", "Drill Peck")
RESTER = member("Suicune", "Pressure", "Rest", "Reflect", "Substitute", "Surf")
PASSER = member("Celebi", "Natural Cure", "Baton Pass", "Substitute", "Swords Dance")
OVERRUNS = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"

_numbers = itertools.count()


def kept_game(app, team, against, slots=(), **fields):
    """Its address. In each turn the player used one of `slots`, and the foe its first move."""
    id = fields.pop("id", f"2026-12-31-120000-{next(_numbers):08x}")
    game = {"id": id, "title": "Mine against Theirs", "pilot": "net", "seed": "1"}
    game |= {"team": team, "against": against, "steps": [[slot, 0] for slot in slots]}
    write(app.folder / "games" / f"{id}.json", json.dumps(game | fields))
    return f"play/{id}"


def strike(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def texts(page, selector):
    return [" ".join(each.split()) for each in page.locator(selector).all_inner_texts()]


def greyed(page):
    """By key, the reason of each button that cannot be chosen."""
    return page.evaluate("""Object.fromEntries([...document.querySelectorAll(".options :disabled")]
        .map((each) => [each.dataset.key, each.querySelector(".why").textContent]))""")


def test_the_screen_has_what_a_player_chooses_by_and_its_buttons_keep_their_places(tabs, app):
    foe = member("Dugtrio", "Arena Trap", "Toxic")
    page = tabs(kept_game(app, BANDED + SKARMORY, foe, seed="2"))
    assert texts(page, ".ours .stat-line") == ["Atk 318 Def 166 SpA 165 SpD 256 Spe 158"]
    assert texts(page, ".theirs .stat-line") == ["Speed 220\N{EN DASH}372"]
    assert re.fullmatch(
        r"Hidden Power 2 Fire 70 BP 100% acc \d\d.\d\d% 24/24 PP", texts(page, "[data-key='2']")[0]
    )
    expect(page.locator(".assumed")).to_contain_text(re.compile(r"likeliest set: \d+ HP.*Dugtrio"))
    bench = texts(page, ".sheets li")[1]
    assert re.search("Steel ?Flying.* Spikes 32/32 PP Drill Peck 32/32 PP", bench)
    assert greyed(page) == {"5": "In battle", "6": "Trapped by Arena Trap"}
    places = [each.bounding_box() for each in page.locator(".options button").all()]
    strike(page, "1")
    assert [greyed(page)[key] for key in "23"] == ["Locked by Choice Band"] * 2
    assert texts(page, "h1 .badge, .side .badge") == ["Rain: 4 turns", "Toxic: 2/16 next"]
    assert [each.bounding_box() for each in page.locator(".options button").all()] == places


@pytest.mark.parametrize(
    ("foe", "slots", "barred", "badges"),
    [
        (("Gyarados", "Intimidate", "Taunt"), [3], dict.fromkeys("123", "Barred by Taunt"), None),
        (
            ("Shuckle", "Sturdy", "Encore"),
            [1],
            dict.fromkeys("134", "Locked by Encore"),
            None,
        ),
        (("Magikarp", "Swift Swim", "Splash"), [0] * 16, {"1": "No PP left"}, []),
        (
            ("Magikarp", "Swift Swim", "Splash"),
            [2, 1, 0, 3],
            {},
            ["Slept 1 of 2 turns", "Substitute", "Reflect: 2 turns"],
        ),
    ],
    ids=["taunt", "encore", "spent", "rest"],
)
def test_a_barred_move_says_why_and_turns_are_counted(tabs, app, foe, slots, barred, badges):
    page = tabs(kept_game(app, RESTER, member(*foe), slots))
    assert greyed(page) == barred | {"5": "In battle"}
    assert badges is None or texts(page, ".ours .badge") == badges


def test_struggle_has_a_button_of_its_own(tabs, app):
    page = tabs(kept_game(app, BANDED, member("Snorlax", "Immunity", "Amnesia"), [0] * 8))
    assert greyed(page)["1"] == "No PP left"
    assert texts(page, ".theirs > .note")[0] == "Immunity or Thick Fat · Item unknown"
    strike(page, "f")
    expect(page.locator(".commentary > div").first).to_contain_text("Snorlax used Struggle.")


def test_a_baton_is_passed_with_the_receivers_own_key(tabs, app):
    page = tabs(kept_game(app, PASSER + CHAMP + SKARMORY, KARP, [2, 1]))
    page.set_viewport_size({"width": 1280, "height": 800})
    place = page.locator(".switches").bounding_box()
    strike(page, "1")
    assert page.locator(".switches").bounding_box() == place
    expect(page.locator(".asked")).to_have_text("Choose who receives a Baton Pass.")
    strike(page, "7")
    assert texts(page, ".ours .out, .ours .badge") == ["Skarmory", "+2 Atk", "Substitute"]
    assert texts(page, ".ours .raised") == ["518"]


def test_a_game_is_played_by_keys_in_two_tabs_and_reviewed(tabs, app):
    page = tabs(address := kept_game(app, GROWLER, JOLTEON + KARP))
    assert not re.search("Magikarp|Toxic", page.content())
    other = tabs(address)
    for key, shown in (
        ("h", "±"),
        ("1", "Turn 2"),
        ("u", "Turn 1"),
        ("r", "Turn 2"),
        ("u", "Turn 1"),
        ("2", "Jolteon fainted|Magikarp"),
    ):
        strike(page, key)
        expect(page.locator("main")).to_contain_text(re.compile(shown))
    press(other, "Growl")
    expect(other.get_by_role("alert")).to_contain_text("that choice was not played")
    while "You won" not in other.locator("h1").inner_text():
        press(other, "Earthquake")
    press(other, "Review the game")
    assert heading_of_result(other).startswith("Player beat Standard bot")


def test_a_choice_that_is_sent_twice_is_played_once_and_blames_nobody(tabs, app):
    page, other = (tabs(address) for address in [kept_game(app, KARP, KARP)] * 2)
    with page.expect_navigation():
        page.get_by_role("button", name="Splash").dblclick()
    press(other, "Splash")
    for tab in (page, other):
        expect(tab.locator("h1")).to_contain_text("Turn 2")
        expect(tab.get_by_role("alert")).to_have_count(0)


def test_a_finished_game_keeps_its_result_whatever_is_undone(tabs, app):
    page = tabs(address := kept_game(app, GROWLER, KARP, [0], title="Slips"))
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Give up")
    expect(page.locator("h1")).to_contain_text("You gave up")
    strike(page, "u")
    expect(page.get_by_role("status")).to_contain_text("The result stays: gave up, on turn 2.")
    strike(page, "1")
    assert address not in page.url
    expect(page.locator("h1")).to_contain_text("Turn 3")
    assert sorted(texts(tabs("play?find=slips"), ".outcome")) == [
        "Gave up Turn 2",
        "Unfinished Turn 3",
    ]
    press(page := tabs(address), "Rematch")
    expect(page.locator("h1")).to_contain_text("Turn 1")


def test_the_buttons_are_above_the_fold_and_hold_their_words(tabs, app):
    page = tabs(kept_game(app, TSS, OFFENCE))
    for _ in range(8):
        strike(page, page.locator(".options :enabled").first.get_attribute("data-key"))
    strike(page, "h")
    for width, height in ((1280, 620), (680, 620), (400, 660)):
        page.set_viewport_size({"width": width, "height": height})
        tools = page.locator(".tools").bounding_box()
        assert tools["y"] + tools["height"] <= height
        assert overflow(page) == 0
        assert page.locator(".options button > *").evaluate_all(OVERRUNS) == []


def test_a_team_is_found_among_hundreds_and_no_code_name_is_shown(tabs, app):
    for number in range(450):
        paste = backup({f"Team {number}": CHAMP if number == 321 else MOLE})
        write(app.folder / "teams" / f"team-{number}" / "1.txt", paste)
    page = tabs("play?against=team-7/1")
    assert not re.search(r"\b(g\d|net|search)\b", page.text_content("main"))
    page.get_by_label("Find among these").first.fill("machamp team")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert texts(page, ".out") == ["Machamp", "Dugtrio"]
    assert texts(page, "h1 small") == ["Team 321 against Team 7 · Standard bot"]


def test_every_game_can_be_reached_told_apart_and_deleted(tabs, app):
    facts = {"standing": "A win", "species": [["Dugtrio"], ["Magikarp"]]}
    for turn in range(1, 201):
        id = f"2020-01-02-030405-{turn:08x}"
        kept_game(app, MOLE, KARP, id=id, title="<i>Old</i>", last_turn=turn, **facts)
    page = tabs("play")
    page.get_by_label("Find a game").fill("2020-01 magikarp")
    press(page, "Find")
    with page.expect_navigation():
        page.get_by_role("link", name="Older").click()
    assert texts(page, ".games > li")[0] == (
        "<i>Old</i> 2020-01-02 03:04 · Standard bot Dugtrio against Magikarp Won Turn 180"
    )
    page = tabs("play?find=2020-01&page=10")
    assert texts(page, ".outcome")[-1] == "Won Turn 1"
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("All on this page").check()
    press(page, "Delete the ticked")
    expect(page.locator("#games h2")).to_have_text("Your games 180 found")
    assert len([*(app.folder / "games").glob("2020-*")]) == 180


def test_the_first_releases_games_open_and_are_never_overwritten(tabs, app):
    shutil.copytree(FIXTURES / "games-v1", app.folder / "games", dirs_exist_ok=True)
    whole, guessed = sorted(
        (FIXTURES / "games-v1").iterdir(),
        key=lambda path: "From a replay" in path.read_text("utf-8"),
    )
    page = tabs(f"play/{whole.stem}")
    expect(page.locator("h1")).to_contain_text("You lost")
    assert texts(page, ".commentary h2")[0] == "Turn 12"
    expect(page.get_by_role("status")).to_have_count(0)
    page = tabs(f"play/{guessed.stem}")
    expect(page.get_by_role("status")).to_contain_text("(Lost, about turn 12)")
    strike(page, page.locator(".options :enabled").first.get_attribute("data-key"))
    assert (app.folder / "games" / guessed.name).read_bytes() == guessed.read_bytes()


def test_a_game_from_a_replay_outlasts_a_change_in_how_sets_are_guessed(tmp_path, monkeypatch):
    games = KeptGames(tmp_path)
    opened = games.begin(KeptGame(title="On", pilot="rules", replay=LOG, turn=3, side="p2"))
    while not opened.practice.result:
        opened = games.play(opened, lambda practice: practice.choose(practice.options[0]))
    guess = known_teams._guessed

    def otherwise(*shown):
        team = guess(*shown)
        return replace(team, members=tuple(replace(each, nature="Brave") for each in team.members))

    monkeypatch.setattr(known_teams, "_guessed", otherwise)
    assert KeptGames(tmp_path).opened(opened.game.id).practice.log == opened.practice.log
