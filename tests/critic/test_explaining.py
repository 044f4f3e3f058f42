"""What a critique says of weaknesses and fixes, from made-up evidence and measurements."""

from dataclasses import replace

import pytest
from helpers import made_up
from helpers.standard import BUILT_ON_SNORLAX, FOES, SPIKES_AND_SAND, written

from crucible.arena.pilots import pilot_from
from crucible.critic.effects import losses_of
from crucible.critic.findings import Measured, findings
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


@pytest.mark.parametrize(("rate", "is_said"), [(0.25, True), (0.75, False)])
def test_a_foe_that_the_team_does_well_against_is_not_hard_to_stop(rate, is_said):
    taken = [("Skarmory", "attack", "Magneton", "", 0, 150)]
    stats = made_up.team_stats(TEAM, rates={TRAPPERS: rate, USUAL: 1 - rate}, taken=taken)
    titles = [each.title for each in find_weaknesses(stats)]
    assert ("An opposing Magneton is hard to stop" in titles) == is_said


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
