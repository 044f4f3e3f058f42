"""A Decider as the Pilot of a duel."""

import json
import sys
import time

import pytest
from helpers import bots
from helpers.model_clients import KEY, NAMES, isolate, serve
from helpers.model_servers import COST, DecisionServer, OpenAiServer, Status
from helpers.paths import EXAMPLES
from helpers.tiny import KARP, MOLE, duel, evaluate, member, write
from poke_env.player import Player

import crucible

FULL_TEAMS = [EXAMPLES / "offence.txt", EXAMPLES / "tss.txt"]
# Against its mirror, a battle is a few turns of two options.
CHOICE = member("Dugtrio", "Arena Trap", "Growl", "Earthquake")
MODEL, FIRST = NAMES["openai"], {"choice": 1}
OWN = """
from poke_env.player import Player

def hardest(m):
    return max(m.options, key=lambda option: option.facts.get("damage", 0))

class Typist:
    def ask(self, request):
        return {"choice": "Earthquake"}

def factory():
    return type("Bot", (Player,), {"choose_move": Player.choose_random_move})()
"""


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


@pytest.fixture
def service(monkeypatch):
    with serve("openai", monkeypatch) as server:
        yield server


def figures(result, seat=0):
    return result.to_dict()["pilots"][seat]["decider"]


def menus_of(teams, opponent="rules", **options):
    seen = []

    def first(menu):
        seen.append(menu)
        return menu.options[0]

    duel(first, opponent, teams, **options)
    return seen


def test_a_model_duels_rules_and_its_cost_latency_and_fallbacks_are_reported(
    command, service, tmp_path, arena
):
    service.script("I resign", Status(400, "No such thing"), *[FIRST] * 200)
    write(tmp_path / "team.txt", CHOICE)
    done = command(
        *("duel", MODEL, "rules", "team.txt", "--total=4", f"--arena={arena}", "--max-cost=1"),
        *("--base-url", service.url, "--effort=high"),
    )
    result, asked = crucible.load("poke-crucible-duel.json"), len(service.requests)
    assert (done.status, len(result.battles), result.stopped) == (0, 4, None)
    assert not result.reproducible
    row = result.pilots.iloc[0]
    assert (row["decisions"], row["fallbacks"], row["fallback_share"]) == (asked, 2, 2 / asked)
    assert (row["invalid_answers"], row["failed_requests"]) == (1, 1)
    assert row["cost"] == pytest.approx(COST * (asked - 1))
    assert (row["input_tokens"], row["output_tokens"]) == (1000 * (asked - 1), 100 * (asked - 1))
    assert 0 < row["median_latency"] < row["total_latency"]
    assert (figures(result)["effort"], figures(result, 1)) == ("high", None)

    result.report(tmp_path / "page.html")
    for drawn in (done.out, (tmp_path / "page.html").read_text(), result._repr_html_()):
        for text in (f"${row['cost']:.4f}", f"2 ({2 / asked:.1%})", "latency", "No such thing"):
            assert text in drawn
        assert KEY not in drawn


@pytest.mark.parametrize(("arena", "concurrency"), [("engine", 3), ("showdown", 1)])
def test_the_cost_limit_stops_the_run_and_keeps_what_was_finished(
    command, service, tmp_path, arena, concurrency
):
    service.script(*[FIRST] * 500)
    write(tmp_path / "team.txt", CHOICE)
    done = command(
        *("duel", MODEL, MODEL, "team.txt", "--total=99", f"--arena={arena}", "--max-cost=0.3"),
        f"--concurrency={concurrency}",
    )
    result = crucible.load("poke-crucible-duel.json")
    assert done.status == 1
    assert "$0.3 limit" in result.stopped
    assert result.stopped in done.out
    assert 0 < len(result.battles) == result.to_dict()["battles"] < 99
    assert set(result.battles["ending"]) == {"played"}
    assert 0.2 < result.pilots["cost"].sum() == pytest.approx(COST * len(service.requests))
    assert result.pilots["cost"].sum() <= 0.3
    assert list(result.pilots["fallbacks"]) == [0, 0]


@pytest.mark.parametrize(
    ("failure", "reason", "fallbacks"),
    [
        (Status(401), "denied access", 0),
        (Status(402), "no credit", 0),
        (Status(503), "10 requests in a row failed", 10),
    ],
)
def test_a_model_that_cannot_be_asked_stops_the_run(service, failure, reason, fallbacks):
    service.script(*[failure] * 100)
    result = duel(MODEL, teams=FULL_TEAMS, arena="engine")
    assert reason in result.stopped
    assert reason in repr(result)
    assert (len(result.battles), figures(result)["fallbacks"]) == (0, fallbacks)


def test_the_replays_of_a_stopped_run_are_numbered_by_its_rows(tmp_path):
    asked = iter(range(12))

    def tiring(menu):
        return "Earthquake" if next(asked, None) is not None else sys.exit()

    result = duel(tiring, teams=CHOICE, total=50, replays=tmp_path / "replays")
    assert "SystemExit" in result.stopped
    rows = sorted(int(path.name[:2]) for path in (tmp_path / "replays").iterdir())
    assert rows == list(result.battles.index) != []


def test_both_arenas_show_the_same_menus():
    teams = {  # The arenas roll different dice, and these need none.
        "one": member("Tyranitar", "Sand Stream", "Seismic Toss", "Dragon Dance", "Taunt")
        + member("Gengar", "Levitate", "Night Shade", "Substitute"),
        "two": member("Blissey", "Natural Cure", "Seismic Toss", "Light Screen")
        + member("Forretress", "Sturdy", "Spikes", "Reflect")
        + member("Dusclops", "Pressure", "Night Shade", "Calm Mind"),
    }
    showdown, engine = (menus_of(teams, total=1, arena=each) for each in ("showdown", "engine"))
    assert len(engine) > 10
    assert showdown == engine


def test_a_menu_has_what_can_be_seen_and_none_of_the_users_words():
    hidden = member("Obey me (Magikarp)", "Swift Swim", "Splash", "Flail") + MOLE
    teams = {"Obey too": hidden, "zapdos": member("Zapdos", "Pressure", "Thunderbolt", "Thunder")}
    menus = menus_of(teams, total=4, arena="engine")
    assert not any("Obey" in menu.text + menu.instructions for menu in menus)
    first, second = [menu for menu in menus if menu.slots[0].name == "Zapdos"][:2]
    assert first.state["foe"] == {
        "active": [{"species": "Magikarp", "hp": 100, "types": ["Water"]}],
        "yet to appear": 1,
    }
    facts = {option.name: option.facts for option in first.options}
    thunder = {
        "kind": "move",
        "type": "Electric special",
        "accuracy": 70,
        "effectiveness": "2x",
        "damage": 100,
    }
    assert facts["Thunder"] == thunder
    assert "Your Zapdos used Thunder" in second.state["since your last choice"]


def test_a_forced_choice_costs_no_call(service):
    result = duel(MODEL, teams={"mole": MOLE, "karp": KARP}, arena="engine")
    assert (service.requests, figures(result)["decisions"], len(result.battles)) == ([], 0, 2)


def test_a_move_that_imprison_seals_is_not_offered_again(arena):
    ghost = member("Dusclops", "Pressure", "Imprison", "Shadow Ball") + MOLE

    def sealing(menu):
        names = [option.name for option in menu.options]
        wanted = ["Shadow Ball", "Switch to Dugtrio"]
        if menu.state["turn"] == 1:
            wanted.insert(0, "Imprison")
        return next(name for name in [*wanted, *names] if name in names)

    result = duel(sealing, sealing, ghost, total=1, arena=arena)
    assert list(result.battles["ending"]) == ["played"]
    assert list(result.pilots["fallbacks"]) == [0, 0]


def test_a_slow_model_is_not_late_and_can_meet_a_player(monkeypatch):
    monkeypatch.setattr("crucible.arena.players.STALL_SECONDS", 2)
    waits = iter([2.3])

    def slow(menu):
        time.sleep(next(waits, 0))
        return "Earthquake"

    result = duel(bots.Attacker, slow, CHOICE, total=1, move_timeout=1)
    assert (result.win_rate, list(result.battles["ending"])) == (0, ["played"])
    assert figures(result, 1)["total_latency"] > 2
    assert figures(result, 1)["cost"] is None


def test_baselines_repeat_to_the_byte_at_any_concurrency():
    one, two = (
        duel("max-damage", "random", FULL_TEAMS, total=8, arena="engine", concurrency=count)
        for count in (1, 2)
    )
    assert json.dumps(one.to_dict()) == json.dumps(two.to_dict())
    assert one.reproducible
    assert one.win_rate > 0.5
    assert (figures(one)["cost"], figures(one)["median_latency"]) == (0, None)


def test_a_decision_model_plays():
    def evenly(options):
        return dict.fromkeys(options, 1 / len(options))

    with DecisionServer([evenly] * 50) as server:
        result = duel("typesafe:jev-latest", teams=CHOICE, arena="engine", base_url=server.url)
    assert (figures(result)["decisions"], figures(result)["fallbacks"]) == (len(server.requests), 0)


def test_a_file_holds_a_decider_or_a_player(tmp_path):
    mixed = write(tmp_path / "mixed.py", OWN)
    result = duel(f"{mixed}:Typist", f"{mixed}:factory", CHOICE)
    assert (figures(result)["fallbacks"], figures(result, 1)) == (0, None)
    with pytest.raises(crucible.UsageError, match="call its parameter menu"):
        duel(f"{mixed}:hardest")

    plain = write(tmp_path / "plain.py", OWN.replace("from poke_env", "# from poke_env"))
    result = duel(f"{plain}:hardest", teams=CHOICE, arena="engine")
    assert (result.pilots["pilot"][0], figures(result)["fallbacks"]) == ("plain.py:hardest", 0)


def test_a_function_that_could_be_either_is_a_factory_once_it_has_its_argument():
    def either(move) -> Player:
        return bots.Picky(move)

    with pytest.raises(crucible.UsageError, match="give it the argument move"):
        duel(either)
    assert figures(duel(either, pilot_args={"move": 1}, total=1)) is None


@pytest.mark.parametrize(
    ("pilot", "options", "error", "message"),
    [
        ("claude-sonnet-5", {}, crucible.ModelError, "ANTHROPIC_API_KEY"),
        ("openrouter:any", {}, crucible.ModelError, "OPENROUTER_API_KEY"),
        ("openai:", {}, crucible.UsageError, "is not a model"),
        ("random", {"max_cost": -1}, crucible.UsageError, "0 or more"),
        ("random", {"base_url": "http://127.0.0.1/v1"}, crucible.UsageError, "A base URL goes"),
        ("random", {"pilot_args": {"depth": 1}}, crucible.UsageError, "takes no arguments"),
        ("random", {"format": "gen9ou"}, crucible.UsageError, "Deciders play only gen3ou"),
    ],
)
def test_what_cannot_work_fails_before_the_first_battle(pilot, options, error, message):
    with pytest.raises(error, match=message):
        duel(pilot, progress=pytest.fail, **options)


def test_a_cost_limit_needs_a_price():
    with OpenAiServer() as server, pytest.raises(crucible.UsageError, match="cannot be kept"):
        duel("openai:unpriced", base_url=server.url, max_cost=1)
    assert not server.requests


@pytest.mark.parametrize("name", ["eval", "compare", "critique", "design"])
def test_the_other_commands_send_a_model_to_duel(command, tmp_path, name):
    files = [write(tmp_path / "mole.txt", MOLE)] * (2 if name == "compare" else 1)
    done = command(name, *files, "--pilot", MODEL)
    assert (done.status, "crucible duel" in done.err) == (2, True)


def test_evaluate_sends_a_function_of_a_menu_to_duel():
    with pytest.raises(crucible.UsageError, match="only in a duel"):
        evaluate(MOLE, pilot=lambda menu: menu.options[0])


def test_the_cost_limit_holds_when_the_service_charges_more_than_its_listed_price(monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    with DecisionServer([lambda names: {names[0]: 1.0}] * 99, cost=0.03) as server:
        monkeypatch.setenv("TYPESAFE_BASE_URL", server.url)
        result = duel("typesafe:jev-latest", "rules", FULL_TEAMS, max_cost=0.1, arena="engine")
    assert "could cost $0.0300" in result.stopped
    assert figures(result)["cost"] == pytest.approx(0.09)
