"""How the trainers score their moves: each rule, with its exact odds."""

from fractions import Fraction

import pytest
from helpers.league_scenes import Forking, match_of, odds_of, pokemon, scene, summed

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import damage
from crucible.dex.moves import move_named
from crucible.engine.dice import Dice
from crucible.league.ai import scoring, viability
from crucible.league.ai.situation import AiContext, is_ranked

FOE, BENCHED = pokemon("Wigglytuff"), [pokemon("Wigglytuff")] * 2
SLOW, FAST = {"speed": 1}, {"speed": 999}


def foe_with(ability):
    return pokemon("Wigglytuff", ability=ability)


def odds_for(rule, move, foe, changes, me=None):
    changes = dict(changes)
    protects = changes.pop("protects", 0)  # The trainer's own count, and no part of the battle.
    me = scene(me or pokemon("Mew", move, gender="F"), foe, changes)
    return odds_of(
        lambda dice: rule(Forking(me, me.foe, dice, {me.foe}, protects), move_named(move))
    )


def scores_of(me, slot, **options):
    def score(dice):
        return scoring.scores(Forking(me, me.foe, dice, {me.foe}), **options)[slot] - 100

    return odds_of(score)


def estimate(me, move):
    return next(iter(odds_of(lambda d: AiContext(me, me.foe, d).estimate(move_named(move)))))


@pytest.mark.parametrize(
    ("move", "foe", "changes", "penalty"),
    [
        ("Surf", FOE, {}, 0),
        ("Shadow Ball", FOE, {}, -10),
        ("Thunderbolt", foe_with("Volt Absorb"), {}, -12),
        ("Surf", foe_with("Water Absorb"), {}, -12),
        ("Flamethrower", foe_with("Flash Fire"), {}, -12),
        ("Earthquake", pokemon("Flygon"), {}, -10),
        ("Surf", pokemon("Shedinja"), {}, -10),
        ("Crunch", pokemon("Shedinja"), {}, 0),
        ("Flamethrower", pokemon("Scizor", ability="Wonder Guard"), {}, -10),
        ("Roar", [foe_with("Soundproof"), FOE], {}, -10),
        ("Swords Dance", FOE, {"boosts.attack": 6}, -10),
        ("Swords Dance", FOE, {"boosts.attack": 5}, 0),
        ("Amnesia", FOE, {"boosts.sp_defense": 6}, -10),
        ("Double Team", FOE, {"boosts.evasion": 6}, -10),
        ("Dragon Dance", FOE, {"boosts.attack": 6, "boosts.speed": 6}, -10),
        ("Dragon Dance", FOE, {"boosts.speed": 6}, -8),
        ("Curse", FOE, {"boosts.attack": 6}, -10),
        ("Curse", FOE, {"boosts.defense": 6}, -8),
        ("Curse", FOE, {"foe.volatiles.cursed": True}, 0),
        ("Cotton Spore", FOE, {"foe.boosts.speed": -6}, -10),
        *(("Cotton Spore", foe_with(a), {}, -10) for a in ("Speed Boost", "Clear Body")),
        ("Cotton Spore", foe_with("White Smoke"), {}, -10),
        ("Sand Attack", FOE, {"foe.boosts.accuracy": -6}, -10),
        ("Smokescreen", FOE, {"foe.boosts.accuracy": -6}, -10),
        *(("Sand Attack", foe_with(a), {}, -10) for a in ("Keen Eye", "Clear Body")),
        *(("Smokescreen", foe_with(a), {}, -10) for a in ("Keen Eye", "White Smoke")),
        ("Roar", FOE, {}, -10),
        ("Roar", BENCHED, {}, 0),
        ("Roar", [foe_with("Suction Cups"), FOE], {}, -10),
        ("Toxic", FOE, {}, 0),
        *(("Toxic", pokemon(species), {}, -10) for species in ("Metagross", "Muk", "Snorlax")),
        ("Toxic", FOE, {"foe.status": Status.SLEEP}, -10),
        ("Toxic", FOE, {"foe.side.safeguard": 2}, -10),
        ("Will-O-Wisp", FOE, {}, 0),
        ("Will-O-Wisp", foe_with("Water Veil"), {}, -10),
        ("Will-O-Wisp", pokemon("Swampert"), {}, -10),
        ("Will-O-Wisp", FOE, {"foe.status": Status.POISON}, -10),
        ("Will-O-Wisp", FOE, {"foe.side.safeguard": 2}, -10),
        ("Confuse Ray", FOE, {"foe.volatiles.confusion": 2, "foe.side.safeguard": 2}, -5),
        ("Swagger", FOE, {"foe.volatiles.confusion": 2}, -5),
        ("Confuse Ray", foe_with("Own Tempo"), {}, -10),
        ("Swagger", FOE, {"foe.side.safeguard": 2}, -10),
        ("Leech Seed", FOE, {"foe.volatiles.seeded": True}, -10),
        ("Leech Seed", pokemon("Breloom"), {}, -10),
        ("Attract", FOE, {}, 0),
        ("Attract", FOE, {"foe.volatiles.attracted_to": 0}, -10),
        ("Attract", foe_with("Oblivious"), {}, -10),
        ("Attract", pokemon("Wigglytuff", gender="F"), {}, -10),
        ("Torment", FOE, {"foe.volatiles.tormented": True}, -10),
        ("Encore", FOE, {"foe.volatiles.encore": "Splash"}, -8),
        ("Light Screen", FOE, {"side.light_screen": 2}, -8),
        ("Hail", FOE, {"battle.weather": Weather.HAIL}, -8),
        ("Hail", FOE, {"battle.weather": Weather.RAIN}, 0),
        ("Rain Dance", FOE, {"battle.weather": Weather.RAIN}, -8),
        ("Sheer Cold", FOE, {}, 0),
        ("Sheer Cold", foe_with("Sturdy"), {}, -10),
        ("Sheer Cold", pokemon("Wigglytuff", level=51), {}, -10),
        ("Hyper Beam", pokemon("Gengar"), {}, -10),
        ("Hyper Beam", foe_with("Wonder Guard"), {}, -10),
        ("Night Shade", FOE, {}, -10),
        ("Night Shade", pokemon("Shedinja"), {}, 0),
        ("Explosion", pokemon("Gengar"), {"side.left": 2}, -10),
        ("Explosion", foe_with("Damp"), {"side.left": 2}, -10),
        ("Explosion", BENCHED, {"side.left": 2}, 0),
        ("Explosion", BENCHED, {}, -10),
        ("Explosion", FOE, {}, -1),
        ("Water Spout", foe_with("Water Absorb"), {}, 0),
        *((move, FOE, {}, 0) for move in ("Grudge", "Protect", "Recover")),
        # A factor that follows an immunity in the chart hides it.
        *(("Earthquake", pokemon(name), {}, 0) for name in ("Skarmory", "Aerodactyl", "Scyther")),
        *(("Thunderbolt", pokemon(name), {}, 0) for name in ("Gligar", "Flygon")),
        ("Shadow Ball", pokemon("Girafarig"), {}, 0),
        ("Earthquake", pokemon("Charizard"), {}, -10),
        ("Thunderbolt", pokemon("Swampert"), {}, -10),
    ],
)
def test_a_move_that_would_do_nothing_is_marked_down(move, foe, changes, penalty):
    me = pokemon("Jynx", move, gender="F")
    assert odds_for(scoring.penalty, move, foe, changes, me) == {penalty: 1}


TOXIC, SEEDED, CURSED = {"foe.status": Status.TOXIC}, "foe.volatiles.seeded", "foe.volatiles.cursed"
LAST, ROOTED = "foe.volatiles.last_move", {"volatiles.rooted": True}
MOMENTS = [
    ("Swords Dance", {}, [(2, 128)]),
    ("Swords Dance", {"boosts.attack": 3}, [(-1, 156)]),
    ("Swords Dance", {"percent": 71}, []),
    ("Swords Dance", {"percent": 70}, [(-2, 216)]),
    ("Swords Dance", {"percent": 40}, [(-2, 216)]),
    ("Swords Dance", {"percent": 39}, [-2]),
    ("Amnesia", {LAST: "Tackle"}, [(2, 128), (-2, 56)]),
    ("Amnesia", {"boosts.sp_defense": 3, "percent": 70}, [(-1, 156), (-2, 56, 196)]),
    ("Amnesia", {"percent": 69, LAST: "Growl"}, [(-2, 196)]),
    ("Amnesia", {"percent": 69, LAST: "Surf"}, [(-2, 196, 196)]),
    ("Amnesia", {"percent": 39, LAST: "Surf"}, [-2]),
    ("Dragon Dance", SLOW, [(1, 128)]),
    ("Dragon Dance", {"percent": 51}, []),
    ("Dragon Dance", {"percent": 50}, [(-1, 186)]),
    ("Double Team", {"percent": 90}, [(3, 156)]),
    ("Double Team", {"percent": 89, "boosts.evasion": 3}, [(-1, 128)]),
    ("Double Team", {"percent": 51} | TOXIC, [(3, 206)]),
    ("Double Team", {"percent": 50} | TOXIC, [(3, 176, 206)]),
    ("Double Team", {"percent": 80, SEEDED: True, CURSED: True}, [(3, 186), (3, 186)]),
    ("Double Team", {"percent": 80} | ROOTED, [(2, 128)]),
    ("Double Team", {"percent": 70, "boosts.evasion": 1}, [(-2, 186)]),
    ("Double Team", {"percent": 70, "foe.percent": 39, "boosts.evasion": 1}, [-2]),
    ("Double Team", {"percent": 39, "boosts.evasion": 1}, [-2]),
    ("Sand Attack", {"percent": 70}, []),
    ("Sand Attack", {"percent": 69}, [(-1, 156)]),
    ("Smokescreen", {"foe.percent": 70}, [(-1, 156)]),
    ("Sand Attack", {"boosts.accuracy": -2}, [(-2, 176)]),
    ("Sand Attack", {SEEDED: True, CURSED: True} | TOXIC, [(2, 186)] * 3),
    ("Sand Attack", ROOTED, [(1, 128)]),
    ("Sand Attack", {"percent": 70, "foe.boosts.accuracy": -1}, [(-2, 186)]),
    ("Sand Attack", {"percent": 39, "foe.boosts.accuracy": -1}, [(-1, 156), -2]),
    *((move, SLOW, [(2, 186)]) for move in ("Cotton Spore", "Icy Wind", "Rock Tomb")),
    *((move, {}, [-3]) for move in ("Cotton Spore", "Icy Wind", "Rock Tomb")),
    ("Aerial Ace", {"foe.boosts.evasion": 2}, []),
    ("Aerial Ace", {"foe.boosts.evasion": 3}, [(1, 156)]),
    ("Feint Attack", {"boosts.accuracy": -3}, [(1, 156)]),
    ("Shadow Punch", {"boosts.accuracy": -5}, [(1, 156), 1]),
    ("Slash", {}, [(1, 64)]),
    ("Giga Drain", {}, []),
    ("Hyper Beam", {"percent": 60} | SLOW, [-1]),
    ("Hyper Beam", {"percent": 59} | SLOW, []),
    ("Hyper Beam", {"percent": 41}, [-1]),
    ("Hyper Beam", {"percent": 40}, []),
    ("Water Spout", {"foe.percent": 70} | SLOW, [-1]),
    ("Water Spout", {"foe.percent": 71, "percent": 5} | SLOW, []),
    ("Water Spout", {"foe.percent": 50}, [-1]),
    ("Water Spout", {"foe.percent": 51}, []),
    *(("Facade", {"foe.status": s}, [1]) for s in (Status.POISON, Status.BURN, Status.PARALYSIS)),
    ("Facade", {"status": Status.BURN, "foe.status": Status.SLEEP}, []),
    ("Explosion", {"percent": 80}, [(-3, 206)]),
    ("Explosion", {"percent": 80} | SLOW, [(-1, 206)]),
    ("Explosion", {"percent": 51, "foe.boosts.evasion": 1}, [-1, (-1, 206)]),
    ("Explosion", {"percent": 50, "foe.boosts.evasion": 4}, [-1, (-1, 128), (1, 128)]),
    ("Explosion", {"percent": 30}, [(1, 128), (1, 206)]),
    ("Roar", {"foe.boosts.speed": 6, "foe.boosts.attack": 2}, [-3]),
    *(
        ("Roar", {f"foe.boosts.{stat}": 3}, [(2, 128)])
        for stat in ("attack", "defense", "sp_attack", "sp_defense", "evasion")
    ),
    ("Recover", SLOW, [-3]),
    ("Recover", {"percent": 30}, [-8]),
    ("Recover", {"percent": 69} | SLOW, [(2, 236)]),
    ("Recover", {"percent": 69, "foe.shown.moves": "Snatch"} | SLOW, [(2, 156, 236)]),
    ("Toxic", {"percent": 51, "foe.percent": 51}, []),
    ("Toxic", {"percent": 50}, [(-3, 206)]),
    ("Leech Seed", {"percent": 50, "foe.percent": 50}, [(-3, 206), (-3, 206)]),
    ("Confuse Ray", {"foe.percent": 71}, []),
    ("Confuse Ray", {"foe.percent": 70}, [(-1, 128)]),
    ("Confuse Ray", {"foe.percent": 50}, [(-1, 128), -1]),
    ("Swagger", {"foe.percent": 30}, [(1, 128), (-1, 128), -2]),
    ("Curse", {"percent": 81}, []),
    ("Curse", {"percent": 80}, [-1]),
    ("Light Screen", {"percent": 49}, [-2]),
    ("Light Screen", {"percent": 50}, [(-2, 206)]),
    ("Encore", {"foe.volatiles.disabled": "Splash"} | SLOW, [(3, 226)]),
    ("Encore", {LAST: "Protect"} | SLOW, [-2]),
    ("Encore", {}, [-2]),
    *(("Encore", {LAST: move}, [(3, 226)]) for move in ("Protect", "Future Sight", "Dragon Dance")),
    *(("Encore", {LAST: move}, [-2]) for move in ("Calm Mind", "Reflect", "Hypnosis", "Surf")),
    ("Protect", {}, [2, (-1, 128)]),
    ("Protect", {"protects": 1}, [2, (-1, 128), -1, (-1, 128)]),
    ("Protect", {"protects": 2}, [-2]),
    ("Protect", {"status": Status.TOXIC}, []),
    *(("Protect", {f"volatiles.{name}": True}, []) for name in ("cursed", "seeded")),
    *(
        ("Protect", {f"volatiles.{n}": 1}, [])
        for n in ("perish_turns", "yawn_turns", "attracted_to")
    ),
    *(("Protect", {"foe.shown.moves": move}, []) for move in ("Recover", "Defense Curl")),
    ("Protect", {"volatiles.seeded": True, LAST: "Lock-On"}, [-2]),
    ("Protect", {LAST: "Mind Reader"}, [(-1, 128)]),
    ("Protect", {LAST: "Lock-On", SEEDED: True}, [2, (-1, 128)]),
    *(("Hail", {"battle.weather": w}, [1]) for w in (Weather.SUN, Weather.RAIN, Weather.SAND)),
    ("Hail", {"battle.weather": Weather.HAIL}, []),
    ("Hail", {"battle.weather": Weather.SUN, "percent": 39}, [-1]),
    *(("Rain Dance", {"battle.weather": w} | SLOW, [1]) for w in (Weather.SUN, Weather.HAIL)),
    ("Rain Dance", {"percent": 39}, [-1]),
    ("Surf", {"percent": 5}, []),
]


@pytest.mark.parametrize(("move", "changes", "terms"), MOMENTS)
def test_a_move_gains_or_loses_by_the_moment(move, changes, terms):
    assert odds_for(viability.change, move, FOE, FAST | changes) == summed(*terms)


@pytest.mark.parametrize(
    ("move", "foe", "terms"),
    [
        ("Slash", "Onix", []),
        ("Giga Drain", "Breloom", [(-3, 206)]),
        ("Hyper Beam", "Onix", [-1]),
        ("Water Spout", "Salamence", [-1]),
        ("Light Screen", "Swampert", []),
    ],
)
def test_a_move_gains_or_loses_by_the_foes_types(move, foe, terms):
    changes = SLOW | {"percent": 55}
    assert odds_for(viability.change, move, pokemon(foe), changes) == summed(*terms)


def test_a_slower_pokemon_in_good_health_seldom_recovers():
    later = Fraction(30, 256)
    odds = odds_for(viability.change, "Recover", FOE, SLOW | {"percent": 70})
    assert odds == {-3: 1 - later, 2: later * Fraction(236, 256), 0: later * Fraction(20, 256)}


def test_at_equal_speed_it_is_not_slower_and_priority_is_ignored():
    me = scene(pokemon("Mew", "Icy Wind"), pokemon("Wigglytuff", "Quick Attack"))
    me.speed = me.foe.speed
    assert scores_of(me, 0) == {-3: 1}


def test_every_move_that_kos_gets_the_same_bonus_but_explosion_gets_none():
    moves = ("Surf", "Ice Beam", "Quick Attack", "Explosion")
    me = scene([pokemon("Mew", *moves)] * 2, FOE, {"foe.hp": 1, "percent": 60})
    assert [scores_of(me, slot) for slot in range(3)] == [{4: 1}, {4: 1}, {6: 1}]
    assert scores_of(me, 3) == summed((-1, 206))


def test_a_status_move_ties_with_the_best_attack_and_ties_are_broken_evenly():
    me = scene(pokemon("Mew", "Surf", "Tackle", "Grudge"), FOE)
    assert [scores_of(me, slot) for slot in range(3)] == [{0: 1}, {-1: 1}, {0: 1}]

    def choice(dice):
        at = Forking(me, me.foe, dice)
        return scoring.best(at, scoring.scores(at))

    assert odds_of(choice) == {0: Fraction(1, 2), 2: Fraction(1, 2)}


def test_a_type_that_is_twice_super_effective_tempts_it_even_on_a_status_move():
    me = scene(pokemon("Mew", "Cotton Spore", "Absorb"), pokemon("Swampert"), FAST)
    assert scores_of(me, 0) == summed((2, 176), -3)
    assert scores_of(me, 1) == summed((2, 176))


def test_a_sure_ko_can_be_passed_over():
    me = scene(pokemon("Mew", "Rock Tomb", "Protect"), FOE, FAST | {"foe.hp": 1})
    assert scores_of(me, 0) == {1: 1}
    assert max(scores_of(me, 1)) == 2


def test_a_move_that_cannot_be_used_is_not_scored():
    me = scene(pokemon("Mew", "Surf", "Tackle", "Psychic", "Growl"), FOE)
    me.slots[0].pp, me.volatiles.disabled = 0, move_named("Tackle")
    me.volatiles.tormented, me.volatiles.last_move = True, move_named("Psychic")
    assert [*scoring.scores(AiContext(me, me.foe, Dice(0)))] == [3]


def test_which_attacks_are_ranked():
    unranked = ["Explosion", "Dream Eater", "Razor Wind", "Sky Attack", "Hyper Beam", "Skull Bash"]
    unranked += ["Solar Beam", "Spit Up", "Focus Punch", "Superpower", "Water Spout", "Overheat"]
    assert not any(is_ranked(move_named(m)) for m in [*unranked, "Night Shade", "Sheer Cold"])
    me = scene(pokemon("Mew", "Tackle", "Hyper Beam"), FOE)
    assert scores_of(me, 0) == {0: 1}


def test_the_estimate_is_the_real_formula_with_true_stats_and_a_roll_for_each_slot():
    changes = {"boosts.sp_attack": 1, "foe.side.light_screen": 2, "battle.weather": Weather.RAIN}
    me = scene(pokemon("Walrein", "Surf"), FOE, changes)
    highest = damage(me, me.foe, move_named("Surf"), Weather.RAIN, screened=True)
    assert estimate(me, "Surf") == highest
    at = AiContext(me, me.foe, Dice(1))
    rolls = {at.estimate(move_named("Surf")) for _ in range(300)}
    assert (min(rolls), max(rolls)) == (highest * 85 // 100, highest)


def test_the_estimate_goes_by_listed_power_and_misses_levitate():
    fresh = scene(pokemon("Mew"), FOE)
    worn = scene(pokemon("Mew"), FOE, {"hp": 1, "status": Status.POISON})
    assert estimate(worn, "Water Spout") == estimate(fresh, "Water Spout")
    assert estimate(worn, "Facade") == estimate(fresh, "Facade") == estimate(fresh, "Headbutt")
    assert estimate(scene(pokemon("Mew"), pokemon("Skarmory")), "Earthquake") == 1
    floating = scene(pokemon("Mew"), pokemon("Weezing"))
    assert estimate(floating, "Earthquake") == estimate(floating, "Egg Bomb")


def test_it_tosses_a_coin_for_an_ability_that_has_not_shown_itself():
    me = scene(pokemon("Mew"), pokemon("Lapras", ability="Shell Armor"))
    odds = odds_of(lambda dice: scoring.penalty(Forking(me, me.foe, dice), move_named("Surf")))
    assert odds == {-12: Fraction(1, 2), 0: Fraction(1, 2)}
    me = scene(pokemon("Mew"), pokemon("Magneton", ability="Magnet Pull"))
    assert odds_of(lambda dice: Forking(me, me.foe, dice).foe_has(Ability.STURDY)) == {False: 1}


@pytest.mark.parametrize(
    ("move", "foe", "ability"),
    [("Surf", "Lapras", "Water Absorb"), ("Confuse Ray", "Slowbro", "Own Tempo")],
)
def test_an_ability_is_known_once_it_has_stopped_a_move(move, foe, ability):
    tries = []
    for seed in range(20):
        theirs = pokemon("Lapras", move, "Grudge", level=5)
        match = match_of(theirs, pokemon(foe, ability=ability), seed=seed)
        chosen = [match.take(match.actions()[0]) or match.foe_move.name for _ in range(5)]
        tries.append(chosen.count(move))
    assert max(tries) == 1


def test_under_a_clear_sky_hail_gains_by_what_the_last_test_left():
    moves = ("Encore", "Body Slam", "Hail", "Ice Ball")
    for changes, gain in [
        (SLOW | {LAST: "Earthquake"}, 1),
        (FAST | {LAST: "Earthquake"}, 0),
        *((FAST | {LAST: move}, 1) for move in ("Surf", "Hypnosis", "Sludge Bomb")),
        (FAST, 1),
    ]:
        assert scores_of(scene(pokemon("Sealeo", *moves), FOE, changes), 2) == {gain: 1}


def test_under_a_clear_sky_rain_dance_gains_only_if_faster_with_a_strong_last_move():
    wailord = pokemon("Wailord", "Rain Dance", "Water Spout", "Double-Edge", "Blizzard")
    for foe, changes, gain in [("Skarmory", FAST, 1), ("Skarmory", SLOW, 0), ("Lapras", FAST, 0)]:
        assert scores_of(scene(wailord, pokemon(foe, level=99), changes), 0) == {gain: 1}


def test_sidney_likes_to_set_up_on_the_first_turn_of_the_battle_alone():
    mightyena = pokemon("Mightyena", "Roar", "Double-Edge", "Sand Attack", "Crunch", level=5)
    me = scene(mightyena, BENCHED)
    assert scores_of(me, 2, sets_up=True) == summed((2, 176))
    assert (scores_of(me, 0, sets_up=True), scores_of(me, 2)) == ({-3: 1}, {0: 1})
    turns = []
    for seed in range(200):
        match = match_of(mightyena, BENCHED, seed=seed, sets_up=True)
        turns.append([match.take(match.actions()[0]) or match.foe_move.name for _ in range(2)])
    first, second = (each.count("Sand Attack") / 200 for each in zip(*turns, strict=True))
    assert (first, second) == (pytest.approx(0.84, abs=0.08), pytest.approx(0.5, abs=0.1))
