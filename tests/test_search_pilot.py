"""How `search` plays, what it infers, and how it is asked for."""

from dataclasses import replace

import pytest
from battling.bouts import (
    BLISSEY,
    SKARMORY,
    SNORLAX,
    SWAMPERT,
    TYRANITAR,
    ZAPDOS,
    Position,
    pokemon,
)
from battling.tiny import EXAMPLES, JYNX, MOLE

import crucible
from crucible.dex import types
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, move_named
from crucible.dex.stats import Stats
from crucible.engine.dice import Dice
from crucible.engine.sight import look
from crucible.pilots.search.survey import Survey
from crucible.pilots.search.value import fitted
from crucible.pilots.search.world import World

SIX = [BLISSEY, SKARMORY, SNORLAX, SWAMPERT, TYRANITAR, ZAPDOS]
SWIFT, MIGHTY = Stats(0, 0, 0, 252, 4, 252), Stats(4, 252, 0, 0, 0, 252)


@pytest.fixture(params=range(2))
def position(request):
    return lambda ours, theirs: Position(ours, theirs, request.param, "search")


def imagined(now, count=100):
    """The foe's Team in each of many worlds. Read each before taking the next."""
    look(now.us, now.bout.p1.view)
    world, dice = World(now.bout.p1.view), Dice(1)
    world.update()
    for _ in range(count):
        world.imagine(dice)
        yield world.battle.p2.team


def share(now, holds):
    return sum(bool(holds(team[0])) for team in imagined(now)) / 100


def value(now):
    survey = Survey(now.battle)
    survey.take()
    return fitted().judge(survey.hand_over())[0]


def test_it_secures_a_ko_with_the_move_that_cannot_miss(position):
    now = position([pokemon("Starmie", "Hydro Pump", "Surf", "Recover")], [TYRANITAR])
    now.them.active.hp //= 4
    now.us.active.hp //= 4
    assert now.choice() == "Surf"


def test_it_pivots_from_a_bad_matchup(position):
    now = position([pokemon("Gyarados", "Earthquake", "Dragon Dance"), BLISSEY], [ZAPDOS, SNORLAX])
    assert now.choice() == "Blissey"


def test_it_explodes_on_the_last_foe_to_win(position):
    bomb = pokemon("Electrode", "Thunderbolt", "Explosion")
    now = position([bomb, pokemon("Magikarp", "Splash")], [pokemon("Dugtrio", "Earthquake")])
    assert now.choice() == "Explosion"


def test_every_world_agrees_with_what_was_seen(position):
    now = position([BLISSEY], [pokemon("Tyranitar", "Toxic", "Splash"), ZAPDOS, SNORLAX])
    now.play("Seismic Toss", "Toxic")
    now.play("Splash", "Toxic")
    toxic, benches = move_named("Toxic"), set()
    for foe, *bench in imagined(now):
        assert foe.species.name == "Tyranitar"
        assert foe.hp / foe.max_hp == pytest.approx(
            now.them.active.hp / now.them.active.max_hp, abs=0.011
        )
        assert foe.slot_of(toxic).pp == toxic.max_pp - 2
        assert len({each.species for each in (foe, *bench)}) == 3
        benches.add(tuple(each.species.name for each in bench))
    assert len(benches) > 20


def test_damage_tells_it_of_a_choice_band(position):
    def banded(item):
        foe = replace(pokemon("Metagross", "Earthquake", item=item), evs=MIGHTY, nature="Adamant")
        now = position([SWAMPERT], [foe])
        now.play("Splash", "Earthquake")
        return share(now, lambda foe: foe.item is Item.CHOICE_BAND)

    assert banded("Choice Band") > 0.9
    assert banded("Lum Berry") < 0.1


@pytest.mark.parametrize(("kind", "is_grass"), [("Grass", True), ("Ice", False)])
def test_damage_tells_it_the_type_of_a_hidden_power(position, kind, is_grass):
    ivs = {"Grass": Stats(31, 30, 31, 30, 31, 31), "Ice": Stats(31, 30, 30, 31, 31, 31)}[kind]
    now = position([SWAMPERT], [replace(pokemon("Zapdos", "Hidden Power"), ivs=ivs)])
    now.play("Splash", "Hidden Power")
    grass = share(now, lambda foe: foe.slot_of(HIDDEN_POWER).move.type is types.GRASS)
    assert grass > 0.9 if is_grass else grass < 0.1


@pytest.mark.parametrize("is_swift", [True, False])
def test_move_order_tells_it_who_is_faster(position, is_swift):
    foe = pokemon("Celebi", "Splash")
    foe = (
        replace(foe, evs=SWIFT, nature="Timid")
        if is_swift
        else replace(foe, evs=Stats(252, 0, 252, 0, 4, 0))
    )
    now = position([pokemon("Starmie", "Splash")], [foe])
    now.play("Splash", "Splash")
    faster = share(now, lambda foe: foe.speed > now.us.active.speed)
    assert faster > 0.9 if is_swift else faster < 0.1


def test_the_value_sees_what_pays_later():
    def worth(change):
        now = Position(SIX, SIX)
        change(now.them)
        return value(now)

    def drain(side):
        side.team[0].slots[1].pp = 0

    even = worth(lambda _: None)
    assert even == pytest.approx(0, abs=0.05)
    assert (
        worth(lambda side: setattr(side, "spikes", 3))
        > worth(lambda side: setattr(side, "spikes", 1))
        > even
    )
    assert worth(lambda side: side.team[3].set_status(Status.TOXIC)) > even
    assert worth(drain) > even


@pytest.mark.usefixtures("compiled")
def test_it_beats_rules():
    teams = [EXAMPLES / "tss.txt", EXAMPLES / "offence.txt"]
    assert crucible.duel("search", "rules", teams, total=60, arena="engine").ci_low > 0.5


@pytest.mark.parametrize(
    ("pilot", "arguments", "name"),
    [
        ("search:5,000", None, "search:5000"),
        ("search:100", None, "search"),
        ("search", {"steps": 20}, "search:20"),
        (crucible.SearchPlayer, {"steps": 20}, "search:20"),
    ],
)
def test_a_budget_is_part_of_its_name(pilot, arguments, name):
    result = crucible.duel(pilot, "rules", MOLE, total=1, pilot_args=arguments, arena="engine")
    assert result.pilots["pilot"][0] == name


@pytest.mark.parametrize(
    "pilot", ["search:0", "search:-5", "search:9999999", "search:", "search:2.5", "search:lots"]
)
def test_a_budget_that_is_no_count_of_steps_is_refused(pilot):
    with pytest.raises(crucible.UsageError, match="steps"):
        crucible.evaluate(JYNX, pilot=pilot)
