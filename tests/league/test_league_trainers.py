"""The trainers: their parties, their Full Restores, when they switch, and whom they send next."""

import json
from fractions import Fraction

import pytest
from helpers.league_scenes import match_of, odds_of, pokemon, scene

from crucible.dex.conditions import Status
from crucible.dex.moves import move_named
from crucible.league.ai.trainer import next_up, retreat
from crucible.league.game.actions import SwitchAction
from crucible.league.game.parties import TRAINERS

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)
IDLE, SWAMPERT = pokemon("Wigglytuff"), pokemon("Swampert")
ASLEEP = {"status": Status.SLEEP}


def retreats(theirs, ours, last_hit=None, changes=None):
    """The odds of each place that it switches to, where None is staying in."""
    me = scene(theirs, ours, changes)

    def place(dice):
        member = retreat(me, last_hit and move_named(last_hit), dice)
        return member and member.place

    return odds_of(place)


def sent_next(theirs, ours, last_move=None):
    me = scene(theirs, ours)
    return next_up(me, me.foe, last_move and move_named(last_move)).place


def news_of_a_turn(match):
    match.narrator.lines.clear()
    match.take(match.actions()[0])
    return " ".join(match.narrator.lines)


def test_the_parties_are_the_cartridges(real_data):
    listed = json.loads((real_data / "emerald-parties.json").read_text("utf-8"))
    for trainer, row in zip(TRAINERS, listed, strict=True):
        assert (trainer.name, trainer.full_restores) == (row["trainer"], len(row["bag"]))
        assert trainer.sets_up_first == ("SETUP_FIRST_TURN" in row["ai_flags"])
        for member, given in zip(trainer.party, row["party"], strict=True):
            for field in ("species", "level", "nature", "ability", "gender"):
                assert getattr(member, field) == given[field]
            assert ([*member.moves], member.item) == (given["moves"], given["item"] or "")
            assert ({*member.ivs}, {*member.evs}) == ({given["ivs"]}, {0})


def test_a_full_restore_comes_below_a_quarter_and_never_for_status_alone():
    match = match_of([IDLE] * 5, IDLE, restores=2)
    foe = match.battle.p2.active
    foe.hp, foe.status, foe.volatiles.confusion = foe.max_hp // 4, Status.FREEZE, 4
    assert "Full Restore" not in news_of_a_turn(match)
    foe.hp, foe.status, foe.volatiles.confusion = foe.max_hp // 4 - 1, Status.BURN, 4
    news = news_of_a_turn(match)
    assert news.startswith("Rival used a Full Restore.")
    assert "The foe's Wigglytuff used" not in news
    assert (foe.hp, foe.status, foe.volatiles.confusion) == (foe.max_hp, Status.NONE, 0)


@pytest.mark.parametrize(("restores", "most_standing"), [(2, [6, 2]), (4, [6, 4, 3, 2])])
def test_later_full_restores_are_held_back_for_the_last_pokemon(restores, most_standing):
    match, used_at = match_of([IDLE] * 6, IDLE, restores=restores), []
    for standing in (6, 5, 4, 3, 2, 1):
        for _ in range(2):
            match.battle.p2.left, match.battle.p2.active.hp = standing, 1
            if "Full Restore" in news_of_a_turn(match):
                used_at.append(standing)
    assert used_at == most_standing


def test_a_switch_comes_before_a_full_restore():
    match = match_of([IDLE, SWAMPERT], IDLE, restores=2)
    match.battle.p2.active.hp = match.battle.p2.volatiles.perish_turns = 1
    news = news_of_a_turn(match)
    assert ("Rival sent out Swampert." in news, "Full Restore" in news) == (True, False)


def test_the_trainer_does_not_see_the_players_choice():
    theirs = pokemon("Mew", "Thunderbolt", "Giga Drain")
    match = match_of(theirs, [pokemon("Gyarados"), SWAMPERT])
    match.take(SwitchAction(match.battle.p1.team[1]))
    assert match.foe_move.name == "Thunderbolt"


@pytest.mark.parametrize(
    ("theirs", "foe", "changes"),
    [
        ("Mew", IDLE, {"volatiles.held": True}),
        ("Mew", IDLE, {"volatiles.rooted": True}),
        ("Mew", IDLE, {"volatiles.bound_turns": 2}),
        ("Mew", pokemon("Wobbuffet"), {}),
        ("Altaria", pokemon("Dugtrio", ability="Arena Trap"), {}),
        ("Skarmory", pokemon("Magneton", ability="Magnet Pull"), {}),
        ("Mew", IDLE, {"side.left": 1}),
    ],
)
def test_it_flees_perish_song_unless_it_is_trapped_or_alone(theirs, foe, changes):
    party, doomed = [pokemon(theirs), IDLE], {"volatiles.perish_turns": 1}
    assert retreats(party, IDLE, None, doomed) == {1: 1}
    assert retreats(party, IDLE, None, {"volatiles.perish_turns": 2}) == {None: 1}
    assert retreats(party, foe, None, doomed | changes) == {None: 1}


def test_against_wonder_guard_each_move_that_can_hit_may_bring_its_owner_in():
    bench, shedinja = [IDLE, pokemon("Mew", "Crunch", "Flamethrower", "Surf")], pokemon("Shedinja")
    assert retreats([IDLE, *bench], shedinja) == {2: 1 - THIRD**2, None: THIRD**2}
    assert retreats([pokemon("Mew", "Crunch"), *bench], shedinja) == {None: 1}


def test_it_may_switch_to_absorb_the_last_hit():
    bench = [pokemon("Lapras", ability="Water Absorb"), pokemon("Vaporeon")]
    assert retreats([IDLE, *bench], IDLE, "Surf") == {1: HALF, 2: HALF**2, None: HALF**2}
    assert retreats([IDLE, *bench], IDLE, "Ember") == {None: 1}
    armed = pokemon("Mew", "Brick Break")
    assert retreats([armed, bench[0]], IDLE, "Surf") == {1: THIRD * HALF, None: 1 - THIRD * HALF}


def test_a_sleeper_with_natural_cure_mostly_switches():
    party = [pokemon("Altaria"), IDLE]
    assert retreats(party, SWAMPERT, None, ASLEEP)[1] == Fraction(7, 8)
    assert retreats(party, SWAMPERT, "Hypnosis", ASLEEP)[1] == Fraction(3, 4)
    assert retreats(party, SWAMPERT, "Surf", ASLEEP)[1] == HALF
    assert retreats(party, SWAMPERT, None, ASLEEP | {"percent": 48}) == {None: 1}
    assert retreats([IDLE, IDLE], SWAMPERT, None, ASLEEP) == {None: 1}
    party += [pokemon("Breloom", "Absorb"), pokemon("Flygon", "Absorb")]
    assert retreats(party, SWAMPERT, "Earthquake", ASLEEP) == {3: 1}
    assert retreats(party, SWAMPERT, "Surf", ASLEEP) == {2: 1}


def test_it_may_switch_to_one_that_shrugs_off_the_last_hit_and_can_hit_back():
    immune, resists = pokemon("Flygon", "Absorb", "Giga Drain"), pokemon("Breloom", "Absorb")
    odds = retreats([IDLE, resists, immune], SWAMPERT, "Earthquake")
    assert odds == {2: 1 - HALF**2, 1: HALF**2 * THIRD, None: HALF**2 * 2 * THIRD}
    assert retreats([IDLE, resists, resists], SWAMPERT, "Surf")[2] == 2 * THIRD**2
    assert retreats([IDLE, pokemon("Flygon", "Spore")], SWAMPERT, "Earthquake") == {None: 1}
    assert retreats([IDLE, immune], SWAMPERT, "Sand Attack") == {None: 1}


def test_it_stays_for_its_own_strong_moves_and_for_its_boosts():
    immune = pokemon("Flygon", "Absorb")
    armed = pokemon("Mew", "Absorb", "Giga Drain")
    assert retreats([armed, immune], SWAMPERT, "Earthquake")[1] == Fraction(1, 100) * HALF
    boosts = {"boosts.attack": 2, "boosts.evasion": 1, "boosts.defense": -3}
    assert retreats([IDLE, immune], SWAMPERT, "Earthquake", boosts)[1] == HALF
    boosts["boosts.speed"] = 1
    assert retreats([IDLE, immune], SWAMPERT, "Earthquake", boosts) == {None: 1}


@pytest.mark.parametrize(("level", "ever_switches"), [(5, True), (99, False)])
def test_it_remembers_a_hit_only_if_the_player_moved_later(level, ever_switches):
    theirs = [pokemon("Blissey", level=60), pokemon("Gengar", "Brick Break")]
    ours = pokemon("Ditto", "Constrict", level=level)
    matches = [match_of(theirs, ours, seed=seed) for seed in range(12)]
    second_turns = [news_of_a_turn(match) and news_of_a_turn(match) for match in matches]
    assert any("sent out Gengar" in news for news in second_turns) == ever_switches


def test_it_sends_the_most_exposed_pokemon_that_has_a_super_effective_move():
    golem, ninetales, mew = (pokemon(name, "Absorb") for name in ("Golem", "Ninetales", "Mew"))
    assert sent_next([IDLE, mew, ninetales, golem], SWAMPERT) == 3
    assert sent_next([IDLE, mew, ninetales, pokemon("Golem")], SWAMPERT) == 2
    assert sent_next([IDLE, mew, mew], SWAMPERT) == 1
    assert sent_next([IDLE, IDLE, pokemon("Moltres", "Absorb"), mew], SWAMPERT) == 3


def test_a_lone_type_counts_twice_and_rounds_down_and_a_score_of_nothing_is_never_picked():
    steelix, resists = pokemon("Magcargo", "Brick Break"), pokemon("Onix", "Brick Break")
    assert sent_next([IDLE, resists, pokemon("Mew", "Brick Break")], IDLE) == 2
    assert sent_next([IDLE, pokemon("Gengar", "Low Kick"), steelix], IDLE) == 2
    # A quarter of a quarter of 10 is nothing, so only the pseudo-damage can pick Aggron.
    assert sent_next([IDLE, pokemon("Aggron", "Low Kick"), IDLE], IDLE) == 2


def test_otherwise_a_move_lends_only_its_type_with_stab_from_the_pokemon_that_leaves():
    water, fire = pokemon("Blastoise", "Hydro Pump"), pokemon("Mew", "Sunny Day")
    assert sent_next([pokemon("Ninetales"), water, fire], IDLE) == 2
    assert sent_next([pokemon("Lapras"), fire, water], IDLE) == 2
    assert sent_next([pokemon("Mew"), fire, water], IDLE) == 1
    assert sent_next([pokemon("Gengar"), pokemon("Mew", "Night Shade"), water], SWAMPERT) == 2


def test_the_best_pseudo_damage_so_far_is_kept_in_one_byte():
    leaving, frail = pokemon("Kingler", level=70), pokemon("Blissey")
    party = [leaving, pokemon("Mew", "Surf"), pokemon("Mew", "Ember")]
    assert sent_next(party, frail, "Tackle") == 1
    assert sent_next(party, frail, "Mega Kick") == 2


def test_with_nothing_to_go_by_it_sends_the_first_that_is_healthy():
    party = [IDLE, *[pokemon("Mew", "Night Shade")] * 3]
    me = scene(party, IDLE)
    me.side.team[1].hp = 0
    assert next_up(me, me.foe, None).place == 2


def test_a_trainer_remembers_its_protects_after_other_moves(monkeypatch):
    counts, moves = [], iter([0, 1, 1, 0, 1])

    def scripted(at, _):
        counts.append(at.protects)
        return next(moves)

    monkeypatch.setattr("crucible.league.ai.scoring.best", scripted)
    match = match_of(pokemon("Mew", "Protect", "Splash"), pokemon("Mew"))
    for _ in range(5):
        match.take(match.actions()[0])
    assert counts == [0, 1, 1, 1, 1]
