"""Editing a set, and the damage and spreads that the builder shows for it."""

from dataclasses import replace

import pytest
from helpers.tiny import MOLE, member, write

from crucible.building import choices
from crucible.building.damage import Conditions, Goal, encounter_with, exchange, typed_set
from crucible.building.editing import (
    edited,
    first_set,
    has_changes,
    read_edit,
    read_set,
    with_field,
)
from crucible.building.slots import suggestions, threats_to
from crucible.building.tuning import tuned
from crucible.calculator.fresh import built
from crucible.counters import matchup, weather_of
from crucible.dex.conditions import Weather
from crucible.dex.hidden_power import hidden_power_type
from crucible.dex.stats import PERFECT_IVS, Stats
from crucible.dex.team import Team
from crucible.errors import InputError
from crucible.questions.threat_outline import threat_name
from crucible.sets.library import learnset
from crucible.teams import spelling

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
        (0, "species", "", "take Dugtrio off the Team, press Remove"),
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
        for offer in tuned(ours, [attack.goal]).offers:
            lines = [each.line.partition(" -- ")[0] for each in attacks(offer.member)]
            assert offer.lines[0].partition(" -- ")[0] in lines
            checked += 1
    assert checked


def test_what_a_spread_leaves_goes_back_where_it_was():
    mole = replace(read_set(MOLE), evs=Stats(4, 252, 0, 0, 0, 252))
    [offer] = tuned(mole, [Goal("outspeed", "300")]).offers
    assert (offer.fewest.speed, offer.member, offer.changes) == (100, mole, [])
    offer = tuned(mole, [Goal("survive", "Blissey Ice Beam")]).offers[0]
    assert all(new >= least for new, least in zip(offer.member.evs, offer.fewest, strict=True))
    assert sum(offer.member.evs) == 508


def test_a_species_to_outspeed_is_as_fast_as_the_speed_tiers_have_it():
    gengar = first_set("Gengar")
    tuning = tuned(gengar, [Goal("outspeed", "Starmie")])
    [(text, foe)] = tuning.meanings
    assert (text, foe.origin) == ("outspeed 252+ Spe Starmie (361)", "its fastest common set")
    assert tuning.record.conflicts
    for tier in (
        each for each in threats_to([gengar]).speed_tiers if each.usage and not each.stage
    ):
        assert (
            built(typed_set(tier.species, is_attacker=True, by_speed=True).member).stats.speed
            >= tier.speed
        )


@pytest.mark.parametrize(
    ("species", "attack", "teammates", "weather"),
    [
        ("Jolteon", "Tyranitar Earthquake", [], None),
        ("Gengar", "Aerodactyl Rock Slide", ["Tyranitar"], None),
        ("Gengar", "Aerodactyl Rock Slide", [], Weather.SAND),
    ],
)
def test_every_offer_outlives_the_sand_of_that_turn(species, attack, teammates, weather):
    ours, others = first_set(species), [*map(first_set, teammates)]
    tuning = tuned(ours, [Goal("survive", attack)], others, weather)
    assert tuning.meanings[0].text.endswith("in sand, counting the end of that turn")
    assert tuning.offers
    for offer in tuning.offers:
        met = encounter_with(attack, offer.member, others, Conditions(weather=weather))
        assert met.ko_chances(met.attacks[0]).by_end_of_turn[0] == 0
        assert offer.lines == [exchange(met).taken[0].line]


def test_the_first_offer_keeps_the_nature_and_the_speed_and_each_says_what_changes():
    gengar = first_set("Gengar")
    first, *_, bold = tuned(gengar, [Goal("survive", "Aerodactyl Rock Slide in sand")]).offers
    assert (first.member.nature, first.member.evs.speed) == (gengar.nature, gengar.evs.speed)
    assert "Speed" not in [each.stat for each in first.changes]
    assert ("Speed", 333, 303) in bold.changes


def test_players_short_names_are_species_and_hide_no_other_name():
    assert [first_set(each).species for each in ("ttar", "Cune")] == ["Tyranitar", "Suicune"]
    shorts = [short for own in spelling.SHORT_NAMES.values() for short in own]
    taken = (
        spelling.SPECIES | spelling.MOVES | spelling.ITEMS | spelling.ABILITIES | spelling.NATURES
    )
    assert (len({*shorts}), {*shorts} & {*taken}) == (len(shorts), {"lax"})
    lax, mence = (typed_set(each, is_attacker=True).member for each in ("cb lax", "Lax mence"))
    assert (lax.species, mence.species, mence.nature) == ("Snorlax", "Salamence", "Lax")
    assert {*spelling.SHORT_NAMES} <= {*spelling.SPECIES.values()}


def test_a_draft_has_a_versions_changes_if_it_has_each_of_them():
    old = read_edit(MOLE, NOTHING)
    new = edited(old, 0, "move.1", "Rock Slide")
    assert has_changes(edited(new, 0, "move.2", "Toxic"), old, new)
    assert not has_changes(edited(old, 0, "move.2", "Toxic"), old, new)
    assert not has_changes(edited(new, 0, "move.2", "Toxic"), new, old)


def test_a_goal_is_never_read_from_a_file(tmp_path):
    with pytest.raises(InputError, match="is no species"):
        tuned(read_set(MOLE), [Goal("outspeed", str(write(tmp_path / "a.txt", MOLE)))])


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
