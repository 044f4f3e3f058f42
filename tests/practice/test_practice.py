"""`play` and `play_on`: a person against a Pilot."""

import random
import re

import pytest
from helpers.paths import EXAMPLES
from helpers.tiny import ILLEGAL, KARP, MOLE, member

import crucible
from crucible.protocol.events import events_in
from crucible.replays.game import read_game

TSS, OFFENCE, LOG = (EXAMPLES / name for name in ("tss.txt", "offence.txt", "game.log"))


def played_out(game, seed=0, watch=lambda: None):
    draws = random.Random(seed)
    while game.result is None:
        watch()
        game.choose(draws.choice(game.options[:5]))
    return game


@pytest.mark.parametrize("seed", range(3))
def test_a_game_is_told_as_its_log_has_it_and_tells_nothing_sooner(seed):
    game = played_out(crucible.play(TSS, OFFENCE, seed=seed), seed)
    by_turn = re.split(r"\n\|turn\|\d+", game.log)
    assert game.log.endswith("|win|Player" if game.result == "win" else "|win|net")
    assert len(by_turn) == len(game.news)
    whose = ("", "The foe's ")
    for log, (_, lines) in zip(by_turn, game.news, strict=True):
        events = [*events_in(log.split("\n"))]
        named = [(whose[e.side] + e.who.partition(": ")[2], e) for e in events if e.who]
        openings = [line.partition(".")[0] for line in lines]
        moves = [f"{who} used {e.part(1)}" for who, e in named if e.kind == "move"]
        assert [each for each in openings if " used " in each] == moves
        faints = [f"{who} fainted" for who, e in named if e.kind == "faint"]
        assert [each for each in openings if each.endswith("fainted")] == faints
        assert all(name in log for name in re.findall(r"foe's ([A-Z]\w+)", " ".join(lines)))


def test_each_change_of_hp_is_put_down_to_its_own_cause_and_a_failure_is_said():
    blissey = member("Blissey @ Leftovers", "Natural Cure", "Wish")
    game = crucible.play(blissey, member("Dusclops", "Pressure", "Seismic Toss"))
    game.choose("Wish")
    game.choose("Wish")
    told = " ".join(game.news[2][1])
    assert "Blissey used Wish. It failed." in told
    assert re.search(r"used Seismic Toss. Blissey lost \d+%, leaving", told)
    assert re.search(r"Blissey regained \d+% from Wish", told)


def test_the_end_of_a_turn_is_told_in_its_order():
    blissey = member("Blissey @ Leftovers", "Serene Grace", "Counter")
    game = crucible.play(blissey, member("Tyranitar", "Sand Stream", "Toxic"))
    while "poison, leaving" not in " ".join(game.news[-1][1]):
        game.choose("Counter")
    told = " ".join(game.news[-1][1])
    assert re.findall("sandstorm|Leftovers|to poison", told) == [
        "sandstorm",
        "Leftovers",
        "to poison",
    ]


def test_a_turn_is_taken_back_and_the_same_choice_then_goes_the_same_way():
    game, states = crucible.play(TSS, OFFENCE), []
    played_out(game, watch=lambda: states.append((game.turn, game.options, game.news)))
    whole = game.news
    for state in reversed(states):
        game.undo()
        assert (game.turn, game.options, game.news) == state
    with pytest.raises(crucible.UsageError, match="no choice to take back"):
        game.undo()
    assert played_out(game).news == whole


def test_what_was_taken_back_is_made_again_until_another_choice_is_made():
    game = played_out(crucible.play(TSS, OFFENCE))
    whole = game.result, game.log
    for step in (game.undo, game.undo, game.redo, game.redo):
        step()
    assert (game.result, game.log) == whole
    game.rewind(game.choices)
    game.choose(game.options[-1])
    with pytest.raises(crucible.UsageError, match="No choice has been taken back"):
        game.redo()


@pytest.mark.parametrize(
    "begin", [lambda: crucible.play(TSS, OFFENCE), lambda: crucible.play_on(LOG, turn=2, side="p2")]
)
def test_giving_up_is_a_loss_that_the_log_has_and_that_can_be_taken_back(begin):
    game = begin()
    game.choose(game.options[0])
    before = game.options, game.log
    game.give_up()
    assert (game.result, game.options, game.news[-1][1][-1]) == ("loss", [], "The foe won.")
    assert read_game([*events_in(game.log.split("\n"))]).ending == "forfeit"
    with pytest.raises(crucible.UsageError, match="The battle is over"):
        game.choose(before[0][0])
    game.undo()
    assert (game.result, game.options, game.log) == (None, *before)


def test_a_hint_finds_the_ko_and_the_review_grades_passing_it_over():
    game = crucible.play(
        f"{MOLE.strip()}\n- Growl", "Jolteon\nAbility: Volt Absorb\nEVs: 4 HP\n- Bite"
    )
    assert [*game.hint()["option"]] == ["Earthquake", "Growl"]
    for option in ("growl", "Earth Quake"):
        game.choose(option)
    assert (game.result, game.options, len(game.hint())) == ("win", [], 0)
    decisions = game.review(steps=20, concurrency=1).decisions
    assert [*decisions["chosen"]] == ["Growl", "Earthquake"]
    assert [*decisions["best"]] == ["Earthquake"] * 2


@pytest.mark.parametrize(("side", "team"), [("tss", TSS), ("p2", None)])
def test_a_replay_is_played_on_from_any_turn_on_either_side(side, team):
    before = LOG.read_text("utf-8").partition("|turn|8\n")[0]
    out = dict(re.findall(r"\|(?:switch|drag)\|(p[12])a: (\w+)", before))
    game = crucible.play_on(LOG, turn=8, side=side, team=team, pilot="search:10")
    ours, theirs = (out["p1"], out["p2"]) if team else (out["p2"], out["p1"])
    assert (game.turn, [number for number, _ in game.news]) == (8, [*range(8)])
    assert {*game.pokemon.query("active")["species"]} == {ours, theirs}
    played_out(game).undo()
    assert game.result is None


def test_a_game_that_was_played_on_is_reviewed_whole():
    game = crucible.play_on(LOG, turn=3, side="p2", pilot="rules")
    chosen = game.options[-1]
    game.choose(chosen)
    decisions = game.review(steps=20, concurrency=1).decisions
    assert {*decisions["turn"]} == {1, 2, 3}
    assert chosen in [*decisions.query("turn == 3")["chosen"]]


@pytest.mark.parametrize(
    ("call", "saying"),
    [
        (lambda: crucible.play(MOLE, KARP).choose("Earthquak"), "Did you mean Earthquake"),
        (lambda: crucible.play(MOLE, KARP, pilot="random"), "net, rules or search"),
        (lambda: crucible.play([MOLE, KARP], KARP), "one Team"),
        (lambda: crucible.play(MOLE, ILLEGAL), "Mewtwo"),
        (lambda: crucible.play_on(LOG, turn=999, side="p1"), "turn must be"),
        (lambda: crucible.play_on(LOG, turn=1, side="Misty"), "Misty did not play"),
        (lambda: crucible.play_on(TSS, turn=1, side="p1"), "not a Showdown replay"),
    ],
)
def test_what_cannot_be_played_is_refused(call, saying):
    with pytest.raises(crucible.CrucibleError, match=saying):
        call()


def test_a_hint_counts_a_weak_hidden_power_at_its_true_power():
    def chance(ivs):
        jolteon = member(
            "Jolteon", "Volt Absorb", "Hidden Power Ice", "Bite", evs="252 SpA / 252 Spe"
        )
        salamence = member("Salamence @ Choice Band", "Intimidate", "Earthquake")
        game = crucible.play(jolteon.replace("Hardy", f"IVs: {ivs}\nTimid"), salamence)
        return game.hint().set_index("option")["win_chance"]["Hidden Power"]

    assert chance("30 Atk / 30 Def") > 0.7
    assert chance("29 HP / 28 Atk / 28 Def / 29 SpA / 29 SpD / 29 Spe") < 0.35  # Its power is 30.
