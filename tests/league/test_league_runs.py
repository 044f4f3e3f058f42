"""`league run` and `league probe`, with our own Deciders and with models on loopback."""

import json
import random
import sys

import pytest
from helpers.model_clients import KEY, NAMES, isolate, serve
from helpers.model_servers import DecisionServer, Status

import crucible
from crucible import league

JEV = "typesafe:jev-latest"


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


@pytest.fixture
def jev(monkeypatch):
    """It leans to potions, and otherwise to the first options."""

    def odds(names):
        return {name: 0.5 if "Potion" in name else 1 / (at + 3) for at, name in enumerate(names)}

    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    with DecisionServer([odds] * 5000, cost=0.001) as server:
        monkeypatch.setenv("TYPESAFE_BASE_URL", server.url)
        yield server


@pytest.fixture(scope="module")
def ours():
    return league.run(["random", "max-damage", "rules"], seeds=12, concurrency=1)


def figure(result, measure):
    return result.figures.query("measure == @measure").set_index("model")["value"]


def test_the_public_surface():
    assert {*league.__all__} == {
        "run",
        "study",
        "probe",
        "League",
        "Study",
        "Probe",
    }


def test_random_is_last_and_rules_first_on_shared_parties(ours):
    wins = figure(ours, "battles_won")
    assert wins["random"] + 1 < wins["max-damage"] < wins["rules"] - 1
    assert wins["rules"] >= 3.75
    assert (ours.runs.groupby("seed")["team_max_hp"].nunique() == 1).all()
    assert figure(ours, "items_at_half_share")["rules"] < 0.01 < figure(ours, "item_share")["rules"]


def test_search_plays_too():
    result = league.run("search:10", seeds=1)
    assert result.runs.loc[0, "battles_won"] >= 2
    assert result.to_dict()["models"][0]["version"] == 4


def test_the_measures_are_sums_of_the_logged_decisions(ours):
    logged, runs = ours.decisions, ours.runs.set_index(["model", "seed"])
    each_run, each_model = logged.groupby(["model", "seed"]), logged.groupby("model")
    assert each_run["hp_lost"].sum().eq(runs["hp_lost"]).all()
    assert each_run["kind"].agg(lambda kinds: sum(kinds == "item")).eq(runs["items_used"]).all()
    early = logged[logged["trainer"].isin(["Sidney", "Phoebe"])].groupby("model")["hp_lost"].mean()
    assert figure(ours, "early_hp_lost_a_decision").to_dict() == pytest.approx(early.to_dict())
    taken = each_model["took_clear_ko"].agg(lambda took: took.dropna().mean())
    assert figure(ours, "clear_kos_taken").to_dict() == pytest.approx(taken.to_dict(), abs=1e-6)
    assert ours.matchups["hp_lost"].sum() == logged["hp_lost"].sum()
    shares = sum(figure(ours, f"{kind}_share") for kind in ("attack", "switch", "item", "stay"))
    assert [*shares] == pytest.approx([1] * 3, abs=1e-5)
    told = " ".join(logged["happened"])
    assert told.count("A critical hit.") == runs[["criticals", "foe_criticals"]].sum().sum()
    assert told.count("It missed.") == runs[["misses", "foe_misses"]].sum().sum()


def test_a_party_that_is_beaten_with_no_healing_has_lost_all_its_hp(ours):
    beaten = ours.runs.query("model == 'max-damage'")
    assert [*beaten["hp_lost"]] == [*beaten["team_max_hp"]]


@pytest.mark.slow
def test_equal_runs_give_equal_bytes_at_any_concurrency(ours, tmp_path):
    ours.save(tmp_path / "one.json")
    again = league.run(["random", "max-damage", "rules"], seeds=12, concurrency=2)
    again.save(tmp_path / "two.json")
    assert (tmp_path / "one.json").read_bytes() == (tmp_path / "two.json").read_bytes()
    assert crucible.load(tmp_path / "two.json") == ours
    assert league.run("random", seeds=2, seed="other").runs["paste"][0] != ours.runs["paste"][0]


def test_a_menu_says_what_happened_and_has_threat_notes_only_if_asked(ours):
    assert ours.menu(3).state["since your last choice"] == ours.decisions["happened"][2]
    assert [option.name for option in ours.menu(3).options] == ours.decisions["options"][3]
    plain, noted = ours.menu(0).text, league.run("random", seeds=1, threat_notes=True).menu(0).text
    assert not any(words in plain for words in ("move first", "KO you", "true moves", "Crunch"))
    assert all(words in noted for words in ("move first", "KO you", "true moves"))


def test_a_full_run_goes_through_a_decision_model(command, jev):
    done = command("league", "run", "--model", JEV, "--seeds=2", "--threat-notes", "--max-cost=9")
    result = crucible.load("poke-crucible-league.json")
    logged = result.decisions
    assert (done.status, len(logged), result.reproducible) == (0, len(jev.requests), False)
    assert logged["odds"].map(sum).between(0.99, 1.01).all()
    assert (logged["seconds"] > 0).all()
    assert figure(result, "cost")[JEV] == pytest.approx(0.001 * len(logged))
    assert 0 < figure(result, "peak_potion_odds")[JEV] < 1
    assert [*result.runs["items_used"]] == [10, 10]
    assert "true moves" in done.out
    assert KEY not in json.dumps(result.to_dict())


def test_a_run_that_meets_its_cost_limit_goes_on_without_paying_twice(command, jev):
    whole = league.run(JEV, seeds=2, concurrency=1, cache=False)
    first, needed = whole.runs["decisions"][0], len(jev.requests)
    limit = f"--max-cost={(first + 5) / 1000}"
    done = command(
        "league", "run", "--model", JEV, "--seeds=2", "--concurrency=1", "--no-cache", limit
    )
    assert (done.status, len(crucible.load("poke-crucible-league.json").runs)) == (1, 1)
    assert "1 of its 2 runs did not finish" in done.out
    assert len(jev.requests) - needed <= first + 6
    before = len(jev.requests)
    resumed = league.run(JEV, seeds=2)
    assert len(jev.requests) == before
    assert resumed.runs["hp_lost"].equals(whole.runs["hp_lost"])


def test_a_cost_limit_is_spent_on_runs_that_finish(jev):
    result = league.run(JEV, seeds=8, max_cost=0.2)
    assert result.runs["cost"].sum() > 0.1
    assert "spent on them" in result.errors[JEV][0]


def test_a_decider_cannot_change_the_record_and_its_exit_is_reported():
    def vandal(menu):
        for option in menu.options:
            option.facts.clear()
        return menu.options[0]

    first = league.run({"mine": lambda menu: menu.options[0]}, seeds=1)
    assert league.run({"mine": vandal}, seeds=1).runs["attacks"].equals(first.runs["attacks"])
    with pytest.raises(crucible.ModelError, match=r"SystemExit: 0 \(test_league_runs.py, line"):
        league.run(lambda menu: sys.exit(0), seeds=1)


def test_a_model_that_mostly_answers_nonsense_is_flagged(ours):
    assert "invalid answer in 100%" in repr(league.run(lambda menu: "Flee", seeds=1))
    probed = league.probe(ours, {"mute": lambda menu: "Flee", "ours": "rules"}, decisions=2)
    assert "mute gave an invalid answer to 100%" in repr(probed)
    assert "invalid" not in repr(ours)


def test_the_news_gives_the_cause_of_what_no_move_did(ours):
    told = " ".join(ours.decisions["happened"])
    assert all(cause in told for cause in (" to hail", " to Leech Seed", ", with Intimidate"))


def test_a_failed_request_stops_a_run_rather_than_play_for_the_model(jev):
    working, jev.steps = jev.steps, [*jev.steps[:7], Status(400, "Down for repairs")]
    with pytest.raises(crucible.ModelError, match=r"No run was finished(.|\n)*Down for repairs"):
        league.run(JEV, seeds=1)
    jev.steps = working
    assert len(league.run(JEV, seeds=1).decisions) == len(jev.requests) - 1


def test_a_missing_key_fails_before_any_run():
    with pytest.raises(crucible.ModelError, match="TYPESAFE_API_KEY"):
        league.run(["rules", JEV], progress=lambda *_: pytest.fail("A run was played."))


def test_a_chat_models_invalid_answers_are_counted_and_kept(monkeypatch):
    with serve("openai", monkeypatch) as server:
        server.script({"choice": 99}, "I would rather not", *[{"choice": 1}] * 500)
        result = league.run(NAMES["openai"], seeds=1, instructions="Win.")
    assert [*result.decisions["outcome"][:3]] == ["invalid", "invalid", "chose"]
    assert result.decisions["reply"][1] == "I would rather not"
    assert (result.runs["invalid"][0], server.requests[0].instructions[:5]) == (2, "Win.\n")


def heals_below(share):
    def decide(menu):
        me = menu.state["you"]["active"]
        potion = f"Hyper Potion on {me['name']}"
        wish = (
            0.8
            if me["HP"] / me["max HP"] < share
            else 0.01 * menu.state["you"]["bag"]["Hyper Potion"]
        )
        return {potion: wish, menu.options[0].name: 1 - wish}

    return decide


def test_a_probe_finds_how_healing_depends_on_hp_and_potions(ours):
    models = {"timid": heals_below(0.8), "bold": heals_below(0.3)}
    result = league.probe(ours, models, decisions=6, hp=[20, 60, 90], potions=[3, 10])
    healing = result.healing.set_index(["model", "hp", "potions"]).sort_index()
    assert [*healing.loc["bold", "odds"]] == pytest.approx([0.8, 0.8, 0.03, 0.1, 0.03, 0.1])
    assert [*healing.loc["timid", "first"]] == [1, 1, 1, 1, 0, 0]
    assert [*result.above_half[result.above_half["potions"].isna()]["first"]] == [0.5, 0]
    assert result.differences.loc[0, ["model", "first"]].tolist() == ["timid", 0.5]
    asked = result.answers.groupby("model")["decision"].agg(frozenset)
    assert asked["timid"] == asked["bold"]
    assert {*ours.decisions.loc[[*asked["bold"]], "moment"]} == {"turn"}


def test_the_probe_command_asks_a_model_once(command, ours, jev):
    ours.save("poke-crucible-league.json")
    words = ("league", "probe", "--model", JEV, "--model=rules", "--decisions=3", "--hp=10%,70%")
    done = command(*words)
    assert (done.status, command(*words).out, len(jev.requests)) == (0, done.out, 12)
    assert "$0.0120" in done.out


def test_a_probe_refuses_a_log_that_cannot_be_played_back(ours, tmp_path):
    fields = ours.to_dict() | {"seed": "another"}
    (tmp_path / "edited.json").write_text(json.dumps(fields))
    with pytest.raises(crucible.InputError, match="cannot be played back"):
        league.probe(tmp_path / "edited.json", "rules")


def test_a_deciders_own_randomness_comes_with_the_menu():
    def coin(menu):
        return random.Random(menu.seed).choice(menu.options)

    theirs, baseline = (league.run(each, seeds=2).runs["hp_lost"] for each in (coin, "random"))
    assert theirs.equals(baseline)


def test_a_moves_damage_is_no_more_than_the_foe_has_left():
    margins = []

    def hardest(menu):
        best = max(menu.options, key=lambda option: option.facts.get("damage", 0))
        if "damage" in best.facts:
            margins.append(menu.state["foe"]["active"]["HP percent"] - best.facts["damage"])
        return best

    crucible.league.run(hardest, seeds=1)
    assert min(margins) == 0
