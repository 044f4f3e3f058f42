"""Considerations for changing Pokémon: switches, replacements and Baton Pass."""

from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.stats import boosts_from
from crucible.dex.types import GHOST
from crucible.pilot import weights
from crucible.pilot.board import Piece
from crucible.pilot.kit import PURSUIT
from crucible.pilot.matchup import Matchup, handicap, ko_chance
from crucible.pilot.position import boosts_worth, remaining, spikes_damage, spikes_worth

_INTIMIDATED: Final = boosts_from({"atk": -1})


def arrive(entry: Matchup, aimed: Move | None, foe_acts: float, passed: bool) -> float:
    """The value of bringing in `entry.mine`, into an attack `aimed` at the one that it relieves.

    With `passed`, it comes by Baton Pass, and inherits boosts and a Substitute.
    """
    board, me, foe = entry.board, entry.me, entry.foe
    entry.reset()
    gain = _errand(entry)
    if passed:
        boosts = board.active().now.boosts
        entry.boost_me(boosts)
        me.substitute = entry.view.me.substitute
        gain += boosts_worth(entry.mine, boosts) * me.hp * remaining(board)
    if entry.mine.now.ability is Ability.INTIMIDATE and _can_be_intimidated(entry):
        entry.boost_foe(_INTIMIDATED)
    if entry.mine.now.is_grounded():
        me.hp -= spikes_damage(entry.view.me.spikes)
    if me.hp <= 0.0:
        return -entry.me_before.value()

    hit = 0.0
    if aimed is not None:
        softened = (
            _ratio(foe.special, entry.foe_before.special)
            if aimed.special
            else _ratio(foe.physical, entry.foe_before.physical)
        )
        hit = entry.hit_from(aimed) * softened
    hit += weights.FOE_PREDICTS * max(foe.hit() - hit, 0.0)
    if me.substitute and foe_acts > 0.0:
        me.substitute, hit = hit < 0.2, 0.0
    ko = foe_acts * ko_chance(hit, me.hp)
    me.hp = max(me.hp - hit * foe_acts, 0.02)
    if foe_acts > 0.0:
        me.heal(me.drift + (0.5 if entry.view.me.wish else 0.0))
        foe.idle = max(foe.idle - 1.0, 0.0)
    lived = me.value() + gain + entry.outlook() if me.hp > 0.0 else 0.0
    return (1.0 - ko) * lived - entry.me_before.value()


def depart(matchup: Matchup, passing: bool) -> float:
    """What the active Pokémon gains and loses by leaving, whoever replaces it."""
    mine, side = matchup.mine, matchup.view.me
    value = -weights.SWITCH_COST - weights.DITHERING * float(side.switch_streak)
    if mine.now.ability is Ability.NATURAL_CURE and mine.now.status is not Status.NONE:
        value += handicap(mine, mine.now.status) * mine.worth
    if side.drowsy:
        value += handicap(mine, Status.SLEEP) * mine.worth
    if passing:
        doomed = side.perish_count > 0 or side.cursed
        return value - (1.0 if doomed else 0.0) - (weights.LEECH_SEED if side.seeded else 0.0)
    value -= boosts_worth(mine, mine.now.boosts) * mine.hp * remaining(matchup.board)
    value -= weights.SUBSTITUTE if side.substitute else 0.0
    return value - _pursued(matchup)


def _pursued(matchup: Matchup) -> float:
    chance = matchup.theirs.kit.pursuit * matchup.foe_acts
    if chance == 0.0:
        return 0.0
    me = matchup.me_before
    return 0.4 * chance * (me.value() - me.value_at(me.hp - 2.0 * matchup.hit_from(PURSUIT)))


def _errand(entry: Matchup) -> float:
    """What a Pokémon can do here besides fight: phaze, spin, block a spin or lay Spikes."""
    board, view, kit, theirs = entry.board, entry.view, entry.mine.kit, entry.theirs
    threat = entry.foe.hit()
    if threat * 2.0 >= entry.me.hp:
        return 0.0
    value = 0.0
    if kit.phaze > 0.0 and board.foes_left > 1:
        value += max(boosts_worth(theirs, theirs.now.boosts), 0.0)
    if kit.spin > 0.0 and not theirs.now.has_type(GHOST):
        value += 0.5 * weights.SPIN * spikes_worth(board.mine, 0, view.me.spikes)
    if entry.mine.now.has_type(GHOST):
        value += 0.5 * theirs.kit.spin * spikes_worth(board.foes, board.unseen, view.foe.spikes)
    if kit.spikes > 0.0 and view.foe.spikes == 0:
        value += 0.5 * spikes_worth(board.foes, board.unseen, 1)
    return value


def _can_be_intimidated(entry: Matchup) -> bool:
    if entry.theirs.now.ability in (Ability.CLEAR_BODY, Ability.HYPER_CUTTER, Ability.WHITE_SMOKE):
        return False
    return not entry.foe.substitute


def _ratio(after: float, before: float) -> float:
    return after / before if before > 0.0 else 1.0


def is_benched(piece: Piece) -> bool:
    return piece.hp > 0.0 and not piece.is_active()
