"""Who beats whom, in cases on which players agree."""

from dataclasses import replace

import pytest

from crucible.counters import Matchup, Outcome, answers_on, boosts_of, matchup, weather_of
from crucible.dex.conditions import Weather
from crucible.dex.team import PokemonSet, Team
from crucible.questions.naming import named_set


def a_set(words: str, moves: str = "") -> PokemonSet:
    return named_set(words, is_attacker=True, moves=moves.split(", ") if moves else ()).member


BULKY = "252 HP / 252+ Def Leftovers"
SWAMPERT = a_set(f"{BULKY} Swampert", "Earthquake, Surf, Ice Beam, Protect")
BLISSEY = a_set(f"{BULKY} Blissey", "Seismic Toss, Soft-Boiled, Toxic, Thunder Wave")
SKARMORY = a_set(f"{BULKY} Skarmory", "Spikes, Roar, Toxic, Protect")
SUICUNE = a_set(f"{BULKY} Suicune", "Calm Mind, Rest, Surf, Sleep Talk")
MAGNETON = a_set("252+ SpA / 252 Spe Magnet Magneton", "Thunderbolt, Hidden Power Grass")
DUGTRIO = a_set("252 Atk / 252+ Spe Choice Band Dugtrio", "Earthquake, Aerial Ace")
TYRANITAR = a_set("252+ Atk / 252 Spe Leftovers Tyranitar", "Dragon Dance, Rock Slide, Earthquake")
ZAPDOS = a_set("252+ SpA / 252 Spe Leftovers Zapdos", "Thunderbolt, Hidden Power Ice")
METAGROSS = a_set("252+ Atk / 252 HP Choice Band Metagross", "Meteor Mash, Explosion")


def with_moves(member: PokemonSet, moves: str) -> PokemonSet:
    return replace(member, moves=tuple(moves.split(", ")))


def test_magneton_traps_and_beats_skarmory():
    pair = matchup(MAGNETON, SKARMORY)
    assert (pair.wins, pair.traps, pair.switches_in, pair.revenges) == (True,) * 4
    assert matchup(SKARMORY, MAGNETON).is_picked_off


def test_dugtrio_picks_off_tyranitar_and_blissey_but_not_what_flies():
    assert matchup(TYRANITAR, DUGTRIO).is_picked_off
    assert matchup(BLISSEY, DUGTRIO).is_picked_off
    assert not matchup(ZAPDOS, DUGTRIO).is_trapped
    assert not matchup(SWAMPERT, DUGTRIO).is_picked_off


def test_swampert_walls_zapdos_only_without_hidden_power_grass():
    assert matchup(SWAMPERT, ZAPDOS).switches_in
    grassy = a_set("252+ SpA / 252 Spe Leftovers Zapdos", "Thunderbolt, Hidden Power Grass")
    pair = matchup(SWAMPERT, grassy)
    assert (pair.answers, pair.switches_in) == (False, False)
    assert pair.taken.name == "Hidden Power Grass"


def test_toxic_wins_a_duel_unless_the_foe_has_rest():
    poisoner = with_moves(BLISSEY, "Toxic, Soft-Boiled")
    assert matchup(poisoner, with_moves(SUICUNE, "Surf")).wins
    assert matchup(poisoner, with_moves(SUICUNE, "Surf, Rest")).duel.outcome is Outcome.WALLS


def test_toxic_wins_nothing_against_natural_cure():
    poisoner, curer = with_moves(SKARMORY, "Toxic, Rest"), with_moves(BLISSEY, "Soft-Boiled")
    assert matchup(poisoner, replace(curer, ability="Serene Grace")).wins
    assert not matchup(poisoner, replace(curer, ability="Natural Cure")).wins


def test_imprison_takes_away_the_one_move_that_hits_a_ghost():
    ghost = a_set(f"{BULKY} Dusclops", "Will-O-Wisp, Shadow Ball, Imprison, Rest")
    snorlax = a_set("252+ Atk / 252 Def Leftovers Snorlax", "Curse, Body Slam, Shadow Ball")
    assert matchup(ghost, snorlax, boosts=boosts_of(snorlax)).answers


def test_a_foe_that_taunts_sets_up_on_a_wall_with_no_attack():
    gyarados = a_set("252+ Atk / 252 Spe Leftovers Gyarados", "Dragon Dance, Taunt, Double-Edge")
    wall = with_moves(SKARMORY, "Toxic, Protect, Roar")
    assert not matchup(wall, gyarados).answers
    assert matchup(wall, with_moves(gyarados, "Dragon Dance, Double-Edge")).answers


def test_what_burns_to_death_walls_nothing():
    weezing = a_set(f"{BULKY} Weezing", "Sludge Bomb, Will-O-Wisp, Pain Split")
    assert not matchup(with_moves(SKARMORY, "Toxic, Protect"), weezing).answers


def test_a_substitute_keeps_toxic_off():
    poisoner = with_moves(BLISSEY, "Toxic, Soft-Boiled")
    assert not matchup(poisoner, with_moves(SUICUNE, "Surf, Substitute, Calm Mind")).answers


def test_roar_answers_a_foe_that_has_boosted():
    roarer, boosts = with_moves(SKARMORY, "Spikes, Roar"), boosts_of(TYRANITAR)
    pair = matchup(roarer, TYRANITAR, boosts=boosts)
    assert (pair.duel.outcome, pair.answers, pair.wins) == (Outcome.PHAZES, True, False)
    assert not matchup(with_moves(SKARMORY, "Spikes"), TYRANITAR, boosts=boosts).answers
    assert not matchup(roarer, TYRANITAR).answers  # It need only attack.


def test_explosion_is_a_trade_and_no_win():
    pair = matchup(METAGROSS, SWAMPERT)
    assert (pair.duel.outcome, pair.answers) == (Outcome.TRADES, False)
    pair = matchup(SWAMPERT, METAGROSS)
    assert pair.wins
    assert pair.explosion.name == "Explosion"


def test_no_side_counts_on_poisoning_one_that_has_natural_cure():
    poisoner = with_moves(ZAPDOS, "Thunderbolt, Toxic, Rest")
    wall = with_moves(BLISSEY, "Soft-Boiled, Surf")
    assert matchup(replace(wall, ability="Natural Cure"), poisoner).answers
    assert not matchup(replace(wall, ability="Serene Grace"), poisoner).answers
    assert not matchup(poisoner, replace(wall, ability="Natural Cure")).wins
    assert matchup(poisoner, replace(wall, ability="Serene Grace")).wins


def test_a_stalemate_suits_the_one_that_lays_spikes():
    assert matchup(SKARMORY, with_moves(SKARMORY, "Toxic, Protect")).answers
    assert not matchup(SKARMORY, SKARMORY).answers


def test_a_boost_takes_away_a_revenge():
    frail = a_set("252+ Atk / 252 Spe Leftovers Heracross", "Brick Break")
    assert matchup(frail, TYRANITAR).revenges
    assert not matchup(frail, TYRANITAR, boosts=boosts_of(TYRANITAR)).revenges
    assert matchup(with_moves(frail, "Mach Punch"), TYRANITAR, boosts={"spe": 1}).revenge


def test_only_the_member_intimidates():
    scary = a_set("252+ Atk Intimidate Salamence", "Rock Slide")
    assert matchup(scary, scary).taken.high < matchup(scary, scary).dealt.high


def test_a_teams_sand_counts():
    team = Team(name="", members=(SWAMPERT, TYRANITAR))
    assert weather_of(team) is Weather.SAND
    assert weather_of(Team(name="", members=(SWAMPERT,))) is Weather.NONE
    assert "Swampert" in answers_on(team, TYRANITAR)
    idle = a_set("Choice Band Snorlax", "Splash")
    assert matchup(SKARMORY, replace(idle, ability="Immunity"), weather=Weather.SAND).wins


def test_a_duel_is_the_same_every_time():
    first, second = (Matchup(SWAMPERT, TYRANITAR, (), Weather.SAND) for _ in range(2))
    assert first.duel == second.duel


@pytest.mark.parametrize(
    ("words", "move", "boosts"),
    [
        ("Snorlax", "Curse", {"atk": 1, "def": 1, "spe": -1}),
        ("Gengar", "Curse", {}),
        ("Metagross", "Agility", {"spe": 2}),
        ("Snorlax", "Amnesia", {}),
    ],
)
def test_the_boosts_of_one_turn(words, move, boosts):
    assert boosts_of(a_set(words, move)) == boosts
