"""A Team's plan and its members' jobs, in cases on which players agree."""

import re
from dataclasses import replace

import pytest
from helpers.standard import BUILT_ON_SNORLAX, FOES, SPIKES_AND_SAND, team_of, written

from crucible.dex.stats import NO_EVS, Stats
from crucible.sets.library import WRITTEN
from crucible.teamwork.checks import checks_on
from crucible.teamwork.dangers import breaking, dangers, outhealing, pursuing
from crucible.teamwork.facts import best_hit, share_of
from crucible.teamwork.foes import Foe, foes_among
from crucible.teamwork.plan import plan_of, plan_text
from crucible.teamwork.roles import roles_of, stoppers
from crucible.teamwork.rows import role_rows
from crucible.teamwork.uses import kind_name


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


def test_a_trapper_is_there_for_every_attacker_that_its_prey_walls():
    team = team_of("Magneton", "Snorlax: Curse Rest", "Suicune: Roar", "Metagross")
    [reason] = (each for each in described(team)["Magneton"].reasons if each.kind == "frees")
    assert "Snorlax (" in reason.text
    assert "Metagross (" in reason.text
    assert "Suicune" not in reason.text


def test_a_wall_that_cannot_hit_back_is_said_to_be_one():
    snorlax = replace(written("Snorlax", "Curse Rest"), moves=("Rest", "Body Slam"))
    team = team_of("Skarmory", "Gyarados", "Starmie", "Flygon", "Blissey")
    team = replace(team, members=(snorlax, *team.members))
    [row, *_] = role_rows(roles_of(team, [Foe.of(written("Gengar", "Offensive"))]))
    assert "walls it, but cannot hit it" in row.description


@pytest.mark.parametrize(
    ("move", "share", "shown"),
    [("Hydro Pump", 0.15, "Hydro"), ("Thunderbolt", 0.05, "Surf"), ("Thunderbolt", 0.15, None)],
    ids=["common", "rare", "much harder"],
)
def test_a_switch_in_shows_the_hardest_hit_of_a_common_set(move, share, shown):
    usual = replace(written("Starmie"), moves=("Surf", "Ice Beam", "Recover"))
    rarer = replace(usual, moves=("Surf", move, "Recover"))
    team = team_of("Milotic", "Tyranitar", "Flygon", "Salamence", "Blissey")
    foe = Foe("Starmie", 1.0, {usual: 1 - share, rarer: share})
    [milotic, *_] = role_rows(roles_of(team, [foe]))
    found = re.search(r"switches into Starmie \(takes \S+ from (\w+)", milotic.description)
    assert (found and found[1]) == shown


def test_half_or_more_is_said_only_of_every_roll():
    roles = roles_of(BUILT_ON_SNORLAX, [])
    sets = (each.member for species in WRITTEN.sets.values() for each in species)
    found = [said for foe in sets for said in dangers(roles, Foe.of(foe), [breaking])]
    assert found
    for said in found:
        is_sure = all(2 * fact.low >= fact.max_hp for fact in said.facts)
        assert ("half or more to your" in said.text) == is_sure


def test_a_foe_that_no_member_stops_comes_with_the_checks_that_remain():
    team = team_of("Metagross", "Magneton", "Salamence: Choice Band")
    said = dangers_of(team, "Snorlax", "Curse Self-Destruct")
    assert "no member stops Curse Snorlax" in said["answers"]
    assert said["answers"].endswith("once it has boosted.")
    assert "Until it has boosted, Snorlax is checked by your" in said["checks_unboosted"]
    assert "trade your Metagross (Explosion" in said["explodes"]


def test_a_check_that_cannot_switch_in_comes_after_one_that_can():
    team, foe = team_of("Aerodactyl", "Swampert"), written("Salamence", "Choice Band")
    [said, *_] = checks_on(team, foe)
    assert said.text.startswith("This Salamence set is checked by your Swampert (takes")
    assert "Aerodactyl (wins with Rock Slide, but cannot switch in" in said.text


def test_an_attack_of_its_own_type_makes_a_set_mixed_whatever_its_evs():
    special = replace(written("Metagross"), evs=Stats(252, 0, 0, 252, 0, 0))
    for move, name in (("Meteor Mash", "Mixed attacker"), ("Explosion", "Special attacker")):
        assert kind_name(replace(special, moves=("Psychic", move))) == name


def test_a_hit_is_called_unboosted_only_if_the_duel_was_not():
    for name, is_said in (("Dragon Dance", True), ("Choice Band", False)):
        [said, *_] = checks_on(team_of("Swampert"), written("Tyranitar", name))
        assert ("from unboosted" in said.text) == is_said


def test_a_healer_walls_the_attackers_that_cannot_boost():
    roles = roles_of(team_of("Moltres", "Jolteon", "Suicune: Roar"), [])
    said = outhealing(roles, written("Blissey", "Cleric")).text
    assert [name in said for name in ("Moltres", "Jolteon", "Suicune")] == [True, True, False]
    assert outhealing(roles, written("Snorlax", "Curse Self-Destruct")) is None


def test_trace_and_a_passed_boost_are_named():
    celebi = replace(written("Celebi"), moves=("Calm Mind", "Baton Pass", "Psychic"))
    team = replace(SPIKES_AND_SAND, members=(written("Porygon2"), celebi))
    porygon2, passer = role_rows(roles_of(team, [Foe.of(written("Dugtrio"))]))
    assert "It Traces Arena Trap to trap and beat Dugtrio (Ice Beam" in porygon2.description
    assert "It can pass Calm Mind" in passer.description


def test_a_member_is_not_said_to_threaten_what_traps_it():
    foes = [Foe.of(written("Dugtrio"))]
    swampert, gengar = role_rows(roles_of(team_of("Swampert", "Gengar"), foes))
    assert ("Dugtrio" in swampert.description, "Dugtrio" in gengar.description) == (False, True)


def test_a_healer_is_not_said_to_wall_a_member_that_beats_it():
    taunter = replace(
        written("Tyranitar", "Dragon Dance"),
        moves=("Taunt", "Rock Slide"),
        item="Leftovers",
        evs=Stats(252, 80, 0, 0, 0, 176),
    )
    team = team_of("Moltres", "Jolteon")
    team = replace(team, members=(taunter, *team.members))
    blissey = written("Blissey", "Cleric")
    assert share_of(best_hit(taunter, blissey)) < 0.4
    assert "Tyranitar" not in outhealing(roles_of(team, []), blissey).text


def test_a_set_is_spelt_out_only_if_it_is_one_of_several():
    roles = roles_of(team_of("Metagross", "Magneton"), [])
    usual, other = written("Snorlax", "Curse Self-Destruct"), written("Snorlax", "Curse Rest")
    for sets, is_spelt_out in (({usual: 1.0}, False), ({usual: 0.9, other: 0.1}, True)):
        text = " ".join(each.text for each in dangers(roles, Foe("Snorlax", 1.0, sets)))
        assert ("That set is Snorlax (Leftovers, " in text) == is_spelt_out


def test_no_member_is_said_to_switch_into_an_attack_that_it_is_weak_to():
    beamer = replace(written("Starmie"), moves=("Ice Beam",), nature="Bold", evs=NO_EVS)
    team = team_of("Celebi: Defensive", "Porygon2", "Flygon", "Salamence")
    celebi, porygon2, *_ = role_rows(roles_of(team, [Foe.of(beamer)]))
    assert stoppers(team, beamer) == ["Celebi", "Porygon2"]
    assert 0.25 < share_of(best_hit(beamer, team.members[0])) < 0.4
    assert "switches into Starmie" in porygon2.description
    assert "switches into Starmie" not in celebi.description


def test_four_attacks_are_no_support_whatever_the_evs():
    attacks = ("Megahorn", "Rock Slide", "Brick Break", "Facade")
    bulky = replace(written("Heracross"), evs=NO_EVS, moves=attacks)
    assert kind_name(bulky) == "Physical attacker"


def test_baton_pass_is_said_to_escape_pursuit():
    hunter, celebi = written("Tyranitar", "Pursuit"), replace(written("Celebi"), evs=NO_EVS)
    for move in ("Baton Pass", "Recover"):
        team = replace(team_of("Celebi"), members=(replace(celebi, moves=("Psychic", move)),))
        said = pursuing(roles_of(team, []), hunter).text
        assert said.endswith("Celebi can escape it with Baton Pass.") == (move == "Baton Pass")
