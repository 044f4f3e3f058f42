"""Editing a set, and the damage and spreads that the builder shows for it."""

from dataclasses import replace

import pytest
from helpers.tiny import MOLE, member, write

from crucible.building import choices
from crucible.building.damage import (
    Conditions,
    Goal,
    encounter_with,
    exchange,
    spreads_for,
    topped_up,
)
from crucible.building.editing import edited, first_set, read_edit, read_set, with_field
from crucible.building.slots import suggestions, threats_to
from crucible.counters import matchup, weather_of
from crucible.dex.conditions import Weather
from crucible.dex.hidden_power import hidden_power_type
from crucible.dex.stats import PERFECT_IVS, Stats
from crucible.dex.team import Team
from crucible.errors import InputError
from crucible.questions.threat_outline import threat_name
from crucible.sets.library import learnset

NOTHING = Team(name="", members=())
# As Showdown completes a set whose Hidden Power names no type.
ICE = "Jolteon\nAbility: Volt Absorb\nHidden Power: Ice\nIVs: 30 Atk / 30 Def\n- Hidden Power\n"
NAMED_ICE = ICE.replace("Hidden Power: Ice\n", "").replace("Power\n", "Power [Ice]\n")


@pytest.mark.parametrize(
    ("before", "old", "new", "wanted"),
    [
        (ICE, "", "", "Ice"),
        (ICE, "- Hidden Power", "- Hidden Power Grass", "Grass"),
        (ICE, "Power: Ice", "Power: Fire", "Fire"),
        (ICE, "30 Def", "30 SpA", "Grass"),
        (NAMED_ICE, "[Ice]", "[Fire]", "Fire"),
        (NAMED_ICE, "30 Def", "30 SpA", "Grass"),
        (NAMED_ICE, "IVs: 30 Atk / 30 Def\n", "", "Ice"),
    ],
)
def test_of_the_ways_to_give_hidden_powers_type_the_changed_one_counts(before, old, new, wanted):
    team = read_edit(before.replace(old, new), read_edit(before, NOTHING))
    [jolteon] = team.members
    assert (jolteon.moves, hidden_power_type(jolteon.ivs)) == ((f"Hidden Power {wanted}",), wanted)
    assert "Hidden Power:" not in team.paste


def test_the_ivs_follow_hidden_power_and_a_low_one_stays_low():
    jolteon = read_set(ICE)
    assert with_field(jolteon, "move.0", "Roar").ivs == PERFECT_IVS
    weak = with_field(with_field(jolteon, "iv.atk", "2"), "hidden_power", "Grass")
    assert (weak.moves, weak.ivs.attack <= 3) == (("Hidden Power Grass",), True)
    assert with_field(jolteon, "iv.atk", "31").moves != jolteon.moves


def test_an_empty_slot_keeps_its_place_and_happiness_follows_the_move():
    sulky = with_field(read_set(MOLE), "move.2", "frustration")
    assert (sulky.moves, sulky.happiness) == (("Earthquake", "", "Frustration"), 0)
    assert with_field(sulky, "move.2", "") == read_set(MOLE)


@pytest.mark.parametrize(
    ("place", "field", "value", "said"),
    [
        (None, "species", "Dugtrio", "on the Team already"),
        (None, "species", "Garchomp", "no species of Gen 3"),
        (None, "item", "Leftovers", "species first"),
        (0, "move.1", "Earthquake", "has Earthquake already"),
        (0, "move.4", "Dig", "cannot be"),
        (0, "item", "Leftover", "Did you mean Leftovers"),
        (0, "ev.hp", "256", "from 0 to 255"),
        (0, "iv.hp", "²", "from 0 to 31"),
        (0, "spread", "Bold:much", "not a number and a stat"),
        (0, "set", member("Dugtrio", "Arena Trap", *learnset("Dugtrio")[:5]), "more than 4"),
    ],
)
def test_a_bad_edit_is_refused(place, field, value, said):
    with pytest.raises(InputError, match=said):
        edited(read_edit(MOLE, NOTHING), place, field, value)


def test_choices_are_in_order_of_use_and_leave_nothing_out():
    moves, items = choices.move_choices("Skarmory"), choices.item_choices("Skarmory")
    species = choices.species_choices()
    assert [each[0].name for each in (species, moves, items)] == [
        "Tyranitar",
        "Spikes",
        "Leftovers",
    ]
    for found in (species, moves, items):
        assert [each.usage for each in found] == sorted((e.usage for e in found), reverse=True)
    assert len(moves) == len(learnset("Skarmory")) + 15


@pytest.mark.parametrize(
    "conditions",
    [
        Conditions(),
        Conditions(boost=1, spikes=1, intimidate=True, weather=Weather.SAND),
        Conditions(screens=True, critical=True, weather=Weather.RAIN),
    ],
)
@pytest.mark.parametrize(
    "foe",
    ["+1 252+ Atk Salamence Earthquake", "Choice Band Aerodactyl Earthquake", "Raikou Crunch"],
)
def test_a_goal_that_is_offered_is_about_the_attack_beside_it(foe, conditions):
    """The spread's own line for it must be the one that the damage then shows."""
    ours, checked = first_set("Metagross"), 0

    def attacks(member):
        found = exchange(encounter_with(foe, member, [], conditions))
        return [*found.dealt, *found.taken]

    for attack in (each for each in attacks(ours) if each.goal):
        record = spreads_for(ours, [attack.goal])
        row = record.spreads[0] if record.spreads else record.conflicts[0].nearest
        lines = [each.line for each in attacks(read_set(row.paste))]
        assert row.lines[0].partition(" -- ")[0] in [each.partition(" -- ")[0] for each in lines]
        checked += 1
    assert checked


def test_what_a_spread_leaves_goes_back_where_it_was():
    mole = replace(read_set(MOLE), evs=Stats(4, 252, 0, 0, 0, 252))
    [*_, row] = spreads_for(mole, [Goal("outspeed", "300")]).spreads
    assert (row.evs["spe"], topped_up(row, mole)) == (100, mole.evs)
    [*_, row] = spreads_for(mole, [Goal("survive", "Blissey Ice Beam")]).spreads
    evs = topped_up(row, mole)
    assert all(new >= least for new, least in zip(evs, row.evs.values(), strict=True))
    assert sum(evs) == 508


def test_a_goal_is_never_read_from_a_file(tmp_path):
    with pytest.raises(InputError, match="is no species"):
        spreads_for(read_set(MOLE), [Goal("outspeed", str(write(tmp_path / "a.txt", MOLE)))])


def test_a_suggestion_answers_the_threats_that_it_is_said_to():
    core = [first_set(name) for name in ("Tyranitar", "Skarmory")]
    grave = [row for row in threats_to(core).threats if len(row.answers) <= 1]
    found = suggestions(core, "Swampert")
    assert {each.member.species for each in found}.isdisjoint({"Tyranitar", "Skarmory", "Swampert"})
    assert found[0].answers
    sand = weather_of(Team(name="", members=tuple(core)))
    for each in found:
        assert {"Spikes", "sand"}.isdisjoint(each.jobs)
        for name in each.answers:
            assert any(
                matchup(each.member, read_set(row.paste), boosts=row.boosts, weather=sand).answers
                for row in grave
                if threat_name(row) == name
            )
