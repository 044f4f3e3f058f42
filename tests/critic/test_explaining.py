"""What a critique says of weaknesses and fixes, from made-up evidence and measurements."""

import re
from dataclasses import replace

import pytest
from helpers import made_up
from helpers.standard import BUILT_ON_SNORLAX, FOES, SPIKES_AND_SAND, team_of, written

from crucible.arena.pilots import pilot_from
from crucible.critic.effects import losses_of, reasons_for
from crucible.critic.findings import Measured, findings, lean_caveat
from crucible.critic.fixes import Fix
from crucible.critic.hard_foes import hard_foes
from crucible.critic.proposals import Proposal, find_weaknesses, propose
from crucible.critic.records import ReliefRow
from crucible.engine.ledger import FULL_HP
from crucible.experiments.records import VariantRow
from crucible.sets.edits import changes, with_member
from crucible.stats.sequential import Difference

TRAPPERS, USUAL = FOES
RATES = {TRAPPERS: 0.25, USUAL: 0.75}
TEAM = SPIKES_AND_SAND
BY_WATER = [("Tyranitar", "attack", "Suicune", "Hydro Pump", 0, 30)]
LESS_WATER = ReliefRow(kind="type", against="Water", fall=0.2, ci_low=0.1, ci_high=0.3)
BANDED = with_member(TEAM, 2, written("Tyranitar", "Choice Band"))
WITH_CELEBI = with_member(TEAM, 2, written("Celebi", "Defensive"))


def filed(fixed, reliefs):
    """A fix that was meant for Water attacks and gained, with the weakness that it is under."""
    stats = made_up.team_stats(TEAM, rates=RATES, taken=BY_WATER)
    weaknesses = find_weaknesses(stats)
    [water] = (each for each in weaknesses if each.part == "Water")
    gain = {"difference": 0.05, "ci_low": 0.02, "ci_high": 0.08, "battles": 100}
    tables = {"matchups": [], "speed_tiers": [], "ko_chances": []}
    row = VariantRow(team="fix", changes=changes(TEAM, fixed), verdict="better", **gain, **tables)
    measured = {fixed.digest: Measured(row, Difference(0.05, 0.02, 0.08, 100), None, reliefs)}
    proposal = Proposal(water, Fix(fixed))
    rows, [fix] = findings(stats, weaknesses, [proposal], [], measured, None, pilot_from("rules"))
    return fix, rows[fix.weakness]


@pytest.mark.parametrize(
    ("fixed", "reliefs", "part"),
    [(WITH_CELEBI, [LESS_WATER], "Water"), (WITH_CELEBI, [], None), (BANDED, [LESS_WATER], None)],
    ids=["measured and explained", "not measured", "no reason that it should"],
)
def test_a_fix_is_under_a_weakness_only_if_it_helps_against_that(fixed, reliefs, part):
    fix, weakness = filed(fixed, reliefs)
    assert weakness.part == part
    assert fix.reasons


def test_a_fix_says_whom_it_can_no_longer_hit_or_ko():
    blissey = replace(written("Blissey", "Cleric"), evs=TEAM.members[1].evs)
    beamer = replace(
        TEAM.members[1], nature="Modest", evs=blissey.evs._replace(hp=0, sp_attack=252)
    )
    stats = made_up.team_stats(with_member(TEAM, 1, beamer), rates=RATES)
    text = " ".join(each.text for each in losses_of(stats, with_member(TEAM, 1, blissey)))
    assert "Blissey can no longer hit Gengar" in text
    assert "Blissey can no longer OHKO Dugtrio" in text


def test_the_foes_that_undo_the_plan_are_listed_with_the_reason():
    rows = {row.foe: row for row in hard_foes(made_up.team_stats(TEAM, rates=RATES))}
    assert {"Claydol", "Magneton", "Pursuit Tyranitar"} <= rows.keys()
    assert (rows["Claydol"].win_rate, rows["Claydol"].reasons[0].kind) == (0.25, "spun")
    assert "Suicune" not in rows


@pytest.mark.parametrize(("rate", "is_said"), [(0.25, True), (0.5, False), (0.75, False)])
def test_a_foe_that_the_team_does_well_against_is_no_hard_matchup(rate, is_said):
    taken = [("Skarmory", "attack", "Magneton", "", 0, 150)]
    stats = made_up.team_stats(TEAM, rates={TRAPPERS: rate, USUAL: 1 - rate}, taken=taken)
    titles = [each.title for each in find_weaknesses(stats)]
    assert ("Teams with Magneton are a hard matchup" in titles) == is_said


def test_weather_moves_are_tried_against_sand():
    taken = [("Snorlax", "sand", "Tyranitar", "", made_up.BATTLES * FULL_HP, 0)]
    stats = made_up.team_stats(BUILT_ON_SNORLAX, rates=RATES, taken=taken)
    [sand] = (each for each in find_weaknesses(stats) if each.part == "sand")
    first, *_ = propose(stats, [sand], lambda team: True)
    assert "No member has Rain Dance or Sunny Day." in sand.mechanism
    assert "Rain Dance" in first.fix.team.paste or "Sunny Day" in first.fix.team.paste


def test_leer_is_a_mistake_however_often_the_pilot_uses_it():
    tyranitar = replace(TEAM.members[2], moves=("Leer", *TEAM.members[2].moves[1:]))
    first, *_ = find_weaknesses(made_up.team_stats(with_member(TEAM, 2, tyranitar)))
    assert "No Tyranitar in our library of real sets has Leer." in first.mechanism


@pytest.mark.parametrize(("move", "is_a_mistake"), [("Toxic", True), ("Thief", False)])
def test_a_thief_holds_no_item_on_purpose(move, is_a_mistake):
    skarmory = replace(TEAM.members[0], item="", moves=("Spikes", "Protect", "Roar", move))
    weaknesses = find_weaknesses(made_up.team_stats(with_member(TEAM, 0, skarmory)))
    assert any(each.part == "no item" for each in weaknesses) == is_a_mistake


def test_sand_is_weighed_against_leftovers_and_healing():
    taken = [("Snorlax", "sand", "Tyranitar", "", made_up.BATTLES * FULL_HP, 0)]
    stats = made_up.team_stats(BUILT_ON_SNORLAX, rates=RATES, taken=taken)
    [sand] = (each for each in find_weaknesses(stats) if each.part == "sand")
    assert "Leftovers" in sand.mechanism
    assert "Snorlax's Rest and Milotic's Recover can heal the damage." in sand.mechanism


def test_a_type_that_a_trapper_brings_is_titled_by_the_trapping():
    team = team_of("Tyranitar: Physical", "Skarmory", "Zapdos")
    taken = [("Tyranitar", "attack", "Dugtrio", "Earthquake", 0, 30)]
    weaknesses = find_weaknesses(made_up.team_stats(team, rates=RATES, taken=taken))
    [ground] = (each for each in weaknesses if each.part == "Ground")
    assert ground.title == "Dugtrio traps Tyranitar, so no Ground check can come in"


def reasons(old, new):
    """By kind, for a change of one member."""
    stats = made_up.team_stats(with_member(TEAM, 5, old), rates=RATES)
    return {each.kind: each.text for each in reasons_for(stats, with_member(TEAM, 5, new))}


@pytest.mark.parametrize(
    ("species", "attack", "move", "words"),
    [
        ("Metagross", "Meteor Mash", "Toxic", "for foes that take its attacks well: "),
        ("Metagross", "Meteor Mash", "Agility", "one use of which lets it outspeed "),
        ("Celebi", "Psychic", "Calm Mind", "one use of which lets it "),
        ("Celebi", "Baton Pass", "Recover", "with which it stops "),
        ("Medicham", "Brick Break", "Recover", "which heals more than it takes from "),
    ],
)
def test_a_new_move_is_explained_by_the_foes_that_it_is_for(species, attack, move, words):
    old = replace(written(species), moves=(attack,))
    said = " ".join(reasons(old, replace(old, moves=(attack, move))).values())
    assert re.search(rf"gains {move}, {words}\w+.* \(", said)


def test_forcing_out_a_sweeper_is_more_than_walling_it():
    vaporeon = replace(written("Vaporeon", "Wish"), moves=("Surf", "Wish", "Protect"))
    suicune, foe = written("Suicune", "Roar"), written("Suicune", "Sleep Talk")
    fixed = with_member(TEAM, 5, suicune)
    stats = made_up.team_stats(with_member(TEAM, 5, vaporeon), rates=RATES)
    said = " ".join(each.text for each in reasons_for(stats, fixed, aim=foe))
    assert "Suicune does more than wall Calm Mind Suicune (takes" in said


def test_a_lean_below_zero_is_not_so_many_points_more():
    caveat = lean_caveat(pilot_from("rules"))
    assert re.search(r"scores \d+\.\d points (less|more) with", caveat)


def test_a_hit_that_is_chosen_for_its_type_says_so():
    fix, _ = filed(WITH_CELEBI, [LESS_WATER])
    assert "from the Water attack of Suicune (" in fix.reasons[0].text


def test_a_member_that_shrugs_off_a_type_is_a_check_though_it_does_not_resist():
    def title(*members):
        taken = [("Salamence", "attack", "Suicune", "Ice Beam", 0, 30)]
        stats = made_up.team_stats(team_of("Salamence", *members), rates=RATES, taken=taken)
        [ice] = (each for each in find_weaknesses(stats) if each.part == "Ice")
        assert not ice.meant_to_stop
        return ice.title

    assert title("Aerodactyl") == "There is no Ice check"
    assert title("Aerodactyl", "Tyranitar: Pursuit") == "Ice attacks get through"


def costs(team, new):
    """By kind, when the first member gives way."""
    losses = losses_of(made_up.team_stats(team, rates=RATES), with_member(team, 0, new))
    return {each.kind: each.text for each in losses}


def test_the_cost_of_a_swap_includes_the_hits_that_it_takes_worse():
    said = costs(team_of("Swampert: Roar", "Moltres"), written("Blissey"))
    assert "Blissey takes more than Swampert from" in said["bulk_lost"]


def test_new_sand_is_a_cost_to_teammates_with_leftovers():
    tyranitar, mates = written("Tyranitar"), ("Milotic", "Blissey")
    assert "from Milotic and Blissey" in costs(team_of("Zapdos", *mates), tyranitar)["sanded"]
    assert "sanded" not in costs(team_of("Tyranitar: Choice Band", *mates), tyranitar)


def test_more_than_a_ko_is_no_gain():
    old = replace(written("Tyranitar", "Choice Band"), item="Leftovers", moves=("Earthquake",))
    stats = made_up.team_stats(with_member(TEAM, 2, old), rates=RATES)
    fixed = with_member(TEAM, 2, replace(old, item="Choice Band"))
    said = reasons_for(stats, fixed, aim=written("Magneton"))
    assert any(each.kind == "damage_gained" for each in said)
    assert not any("Magneton" in each.text for each in said if each.kind == "damage_gained")


def test_a_type_that_a_wall_takes_well_is_explained_by_the_boost_that_beats_it():
    team = team_of("Tyranitar", "Blissey: Cleric")
    weaknesses = find_weaknesses(made_up.team_stats(team, rates=RATES, taken=BY_WATER))
    [water] = (each for each in weaknesses if each.part == "Water")
    assert "take Water well: Blissey (" in water.mechanism
    assert "stops Calm Mind Suicune once it has boosted." in water.mechanism
