"""What a practice game shows its player."""

import random

import pytest
from helpers.paths import EXAMPLES
from helpers.tiny import CHAMP, KARP, member

import crucible

TSS, OFFENCE = (EXAMPLES / name for name in ("tss.txt", "offence.txt"))
ZAPDOS = member("Zapdos", "Pressure", "Thunderbolt", "Thunder", "Rain Dance", "Drill Peck")


def blows(game):
    figures = {each.name: each.figures for each in game.screen().moves}
    return {name: (each.blow.low, each.blow.high) for name, each in figures.items() if each.blow}


def test_foes_that_have_shown_the_same_give_the_same_screen():
    frail = member("Snorlax @ Choice Band", "Immunity", "Return", evs="252 Spe") + KARP
    bulky = member("Snorlax @ Leftovers", "Thick Fat", "Rest", evs="252 HP / 252 SpD") + CHAMP
    first, second = (crucible.play(ZAPDOS, foe).screen() for foe in (frail, bulky))
    assert first == second
    assert first.theirs.active.abilities == ["Immunity", "Thick Fat"]


def test_damage_is_the_calculators_against_the_set_that_is_named_in_the_present_conditions():
    game = crucible.play(ZAPDOS, member("Blissey", "Natural Cure", "Light Screen"))
    spread = game.screen().assumed.partition(" Blissey")[0]
    nature = "Calm" if "+ SpD" in spread else "Bold" if "+ Def" in spread else "Hardy"
    foe = member("Blissey", "Natural Cure", "Light Screen", evs=spread.replace("+", ""))

    def calculated(**conditions):
        result = crucible.calc(ZAPDOS, foe.replace("Hardy", nature), **conditions).to_dict()
        full = result["defender"]["stats"]["hp"]
        rolls = {row["move"]: row["rolls"] for row in result["moves"]}
        return {name: (100 * own[0] // full, 100 * own[-1] // full) for name, own in rolls.items()}

    assert (blows(game), game.screen().moves[1].figures.accuracy) == (calculated(), 70)
    game.choose("Rain Dance")
    assert game.screen().assumed.startswith(spread)
    assert blows(game) == calculated(light_screen=True) != calculated()
    assert game.screen().moves[1].figures.accuracy is None


def test_the_foes_speed_follows_its_status_and_any_ability_that_it_may_have():
    game = crucible.play(member("Zapdos", "Pressure", "Rain Dance", "Thunder Wave"), KARP)
    speeds = [game.screen().theirs.speeds]
    for option in game.options:
        game.choose(option)
        speeds.append(game.screen().theirs.speeds)
    assert speeds == [(148, 284), (296, 568), (74, 142)]


def test_a_swapped_ability_is_not_taken_for_its_own():
    game = crucible.play(member("Alakazam", "Synchronize", "Skill Swap"), KARP)
    game.choose("Skill Swap")
    assert game.screen().theirs.active.abilities == []


@pytest.mark.parametrize(
    "begin",
    [
        lambda: crucible.play(OFFENCE, TSS),
        lambda: crucible.play_on(EXAMPLES / "game.log", turn=4, side="p2"),
    ],
)
def test_the_open_buttons_are_the_options_and_each_other_says_why(begin):
    game, draws = begin(), random.Random(0)
    while game.result is None:
        screen = game.screen()
        moves = [each.name for each in [*screen.moves, screen.forced] if each and each.is_open]
        assert moves + [each.option for each in screen.switches if each.option] == game.options
        assert all(each.is_open != bool(each.why_not) for each in screen.moves)
        assert [bool(each.option) != bool(each.why_not) for each in screen.switches] == [True] * 6
        game.choose(draws.choice(game.options[:5]))
