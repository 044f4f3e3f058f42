"""How `rules` plays: positions in which any Gen 3 player would agree on the choice."""

import itertools

import pytest
from helpers.bouts import (
    BLISSEY,
    SKARMORY,
    SNORLAX,
    SWAMPERT,
    TYRANITAR,
    ZAPDOS,
    Position,
    pokemon,
)

from crucible.dex.conditions import Status

METAGROSS = pokemon("Metagross", "Meteor Mash", "Earthquake", "Explosion", "Splash")
BACK_ROW = [SWAMPERT, TYRANITAR, ZAPDOS, METAGROSS]


@pytest.fixture(params=range(3))
def position(request):
    """Makes a Position. Each is tried with several seeds, so that no choice is a lucky one."""
    return lambda ours, theirs: Position(ours, theirs, request.param)


def wound(member, share):
    member.hp = int(member.max_hp * share)


def test_it_secures_a_ko_with_the_move_that_cannot_miss(position):
    now = position([pokemon("Starmie", "Hydro Pump", "Surf", "Recover")], [TYRANITAR])
    wound(now.them.active, 0.3)
    assert now.choice() == "Surf"


def test_it_pivots_from_a_bad_matchup(position):
    now = position([pokemon("Gyarados", "Earthquake", "Dragon Dance"), BLISSEY], [ZAPDOS, SNORLAX])
    assert now.choice() == "Blissey"


def test_it_recovers_when_hurt_and_only_then(position):
    now = position([BLISSEY], [pokemon("Starmie", "Surf")])
    assert now.choice() != "Soft-Boiled"
    wound(now.us.active, 0.25)
    assert now.choice() == "Soft-Boiled"


def test_it_lays_spikes_until_there_are_three_layers(position):
    now = position([SKARMORY, BLISSEY], [BLISSEY, SNORLAX, *BACK_ROW])
    assert now.choice() == "Spikes"
    now.them.spikes = 3
    assert now.choice() != "Spikes"


def test_it_spins_when_there_are_spikes_to_clear(position):
    spinner = pokemon("Claydol", "Psychic", "Rapid Spin")
    now = position([spinner, BLISSEY, SWAMPERT, TYRANITAR, METAGROSS], [SNORLAX, ZAPDOS])
    now.us.spikes = 3
    assert now.choice() == "Rapid Spin"
    now.us.spikes = 0
    assert now.choice() != "Rapid Spin"


def test_it_spreads_status_to_those_who_can_take_it(position):
    cleric = pokemon("Blissey", "Seismic Toss", "Toxic", "Soft-Boiled")
    now = position([cleric], [SWAMPERT])
    assert now.choice() == "Toxic"
    now.them.active.set_status(Status.TOXIC)
    assert now.choice() != "Toxic"
    assert position([cleric], [SKARMORY]).choice() != "Toxic"


def test_it_respects_sleep_clause(position):
    now = position([pokemon("Breloom", "Spore", "Mach Punch")], [SWAMPERT, SNORLAX])
    assert now.choices_against("Splash") == ["Spore"]
    now.play(None, "Snorlax")
    assert now.choice() != "Spore"


def test_it_sets_up_on_a_foe_that_cannot_hurt_it(position):
    dancer = pokemon("Salamence", "Earthquake", "Rock Slide", "Dragon Dance")
    now = position([dancer], [pokemon("Forretress", "Rapid Spin"), *BACK_ROW])
    assert now.choice() == "Dragon Dance"


def test_it_phazes_a_foe_that_has_set_up(position):
    now = position([SKARMORY, BLISSEY], [SNORLAX, *BACK_ROW])
    for _ in range(3):
        now.play(None, "Curse")
    assert now.choice() == "Whirlwind"


def test_it_protects_while_its_wish_comes_true(position):
    now = position([pokemon("Vaporeon", "Surf", "Wish", "Protect")], [BLISSEY])
    now.play(None, "Seismic Toss")
    wound(now.us.active, 0.35)
    chosen = now.choices_against(*["Seismic Toss"] * 3)
    assert ("Wish", "Protect") in itertools.pairwise(chosen)


def test_it_rests_and_then_talks_in_its_sleep(position):
    now = position([pokemon("Suicune", "Surf", "Rest", "Sleep Talk")], [BLISSEY])
    now.play(None, "Seismic Toss")
    wound(now.us.active, 0.25)
    assert now.choices_against(*["Seismic Toss"] * 3) == ["Rest", "Sleep Talk", "Sleep Talk"]


def test_it_makes_a_substitute_that_the_foe_cannot_break_and_only_one(position):
    ghost = pokemon("Gengar", "Substitute", "Focus Punch", "Thunderbolt")
    now = position([ghost], [pokemon("Blissey", "Seismic Toss", "Toxic"), SNORLAX])
    first, second = now.choices_against("Seismic Toss", "Seismic Toss")
    assert first == "Substitute"
    assert second != "Substitute"


def test_it_passes_its_boosts_to_one_who_can_use_them(position):
    passer = pokemon("Ninjask", "Silver Wind", "Baton Pass")
    now = position([passer, BLISSEY, TYRANITAR], [SNORLAX, ZAPDOS])
    now.us.active.boosts.attack = now.us.active.boosts.speed = 4
    assert now.choices_against("Splash", None) == ["Baton Pass", "Tyranitar"]


def test_it_explodes_when_nearly_spent_but_never_as_the_last_pokemon(position):
    foes = [pokemon("Suicune", "Surf"), ZAPDOS]
    bomb = pokemon("Electrode", "Thunderbolt", "Explosion")
    for team, explodes in (([bomb, SWAMPERT, BLISSEY], True), ([bomb], False)):
        now = position(team, [BLISSEY, *foes])
        wound(now.us.active, 0.1)
        assert (now.choice() == "Explosion") is explodes


def test_it_leaves_when_choice_band_locks_it_into_a_useless_move(position):
    banded = pokemon("Aerodactyl", "Earthquake", "Rock Slide", item="Choice Band")
    now = position([banded, SNORLAX], [METAGROSS, ZAPDOS])
    now.play("Earthquake", "Zapdos")
    assert now.choice() == "Snorlax"


def test_it_sends_in_the_trapper_for_revenge(position):
    trapper = pokemon("Magneton", "Thunderbolt", ability="Magnet Pull")
    now = position([pokemon("Shedinja", "Splash"), ZAPDOS, trapper], [SKARMORY, *BACK_ROW])
    now.play("Splash", "Drill Peck")
    assert now.choices_against(None, "Splash") == ["Magneton", "Thunderbolt"]
