"""A Team's plan and its members' jobs, in cases on which players agree."""

from dataclasses import replace

from helpers.standard import BUILT_ON_SNORLAX, FOES, SPIKES_AND_SAND, team_of, written

from crucible.dex.stats import Stats
from crucible.teamwork.dangers import dangers
from crucible.teamwork.foes import Foe, foes_among
from crucible.teamwork.plan import plan_of, plan_text
from crucible.teamwork.roles import roles_of, stoppers
from crucible.teamwork.rows import role_rows


def described(team):
    return {row.pokemon: row for row in role_rows(roles_of(team, foes_among(FOES)))}


def plan(team, kos=None):
    return plan_text(team, plan_of(team, roles_of(team, foes_among(FOES), kos=kos), None))


def dangers_of(team, *foe):
    found = dangers(roles_of(team, []), Foe.of(written(*foe)))
    return {each.kind: each.text for each in found}


def test_spikes_and_sand_win_by_wearing_down_whoever_scores_the_kos():
    kos = {each.species: 1 + (each.species == "Milotic") for each in SPIKES_AND_SAND.members}
    text = plan(SPIKES_AND_SAND, kos)
    assert text.startswith("TSS. It wins by wearing the foe down: Skarmory lays Spikes")
    assert "Gengar blocks Rapid Spin" in text
    assert "win with" not in text


def test_a_trapper_is_there_for_the_sweeper_that_its_prey_walls():
    assert "It means to win with Curse Snorlax." in plan(BUILT_ON_SNORLAX)
    assert "by trapping Skarmory, which walls Snorlax (Body Slam" in plan(BUILT_ON_SNORLAX)
    assert "it is there for Snorlax" in described(BUILT_ON_SNORLAX)["Magneton"].description


def test_those_that_stop_a_foe_are_those_that_players_name():
    team = team_of("Swampert", "Zapdos", "Blissey", "Gyarados")
    assert stoppers(team, written("Tyranitar", "Dragon Dance")) == ["Swampert"]
    assert "Blissey" in stoppers(team, written("Jolteon"))
    assert "Gyarados" not in stoppers(team, written("Jolteon"))


def test_a_member_that_a_foe_kos_is_not_its_only_answer():
    team, puncher = team_of("Blissey", "Tyranitar", "Flygon"), written("Swampert", "Offensive")
    assert not any(role.only_answer_to for role in roles_of(team, [Foe.of(puncher)]))
    [blissey, *_] = roles_of(team, [Foe.of(written("Starmie"))])
    assert [foe.species for foe in blissey.only_answer_to] == ["Starmie"]


def test_no_switch_in_is_named_that_a_common_set_would_punish():
    team = team_of("Swampert", "Skarmory", "Milotic", "Gyarados")
    grass, ice = (team_of(f"Zapdos: {name}") for name in ("Offensive", "Agility"))
    for zapdoses, is_named in (([ice] * 4, True), ([ice] * 3 + [grass], False)):
        swampert, *_ = role_rows(roles_of(team, foes_among(zapdoses)))
        assert ("Zapdos (takes" in swampert.description) == is_named


def test_seismic_toss_does_not_stop_a_foe_that_boosts_and_drains():
    assert not stoppers(team_of("Blissey: Cleric"), written("Celebi", "Offensive"))


def test_what_beats_a_trapper_at_full_health_is_its_prey_only_when_weakened():
    metagross = replace(written("Metagross"), moves=("Earthquake",), evs=Stats(0, 252, 0, 0, 0, 0))
    team = replace(SPIKES_AND_SAND, members=(metagross, written("Skarmory")))
    trapped = dangers_of(team, "Magneton")["trapped"]
    assert ("Metagross (once" in trapped, "Skarmory (once" in trapped) == (True, False)


def test_what_undoes_spikes_and_sand_is_named():
    team = SPIKES_AND_SAND
    assert "traps Skarmory (Thunderbolt" in dangers_of(team, "Magneton")["trapped"]
    assert "to Gengar" in dangers_of(team, "Tyranitar", "Pursuit")["pursued"]
    assert "Gengar can block that, but takes" in dangers_of(team, "Claydol")["spun"]
    assert "spun" not in dangers_of(BUILT_ON_SNORLAX, "Claydol")
