"""Considerations for changing Pokémon: switches, replacements and Baton Pass."""

from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.stats import boosts_from
from crucible.dex.types import GHOST, GROUND
from crucible.dex.view import Ask
from crucible.pilots.rules.board import Piece
from crucible.pilots.rules.disruption import THUNDER_WAVE
from crucible.pilots.rules.matchup import Matchup, handicap, ko_chance, wakefulness
from crucible.pilots.rules.position import boosts_worth, remaining, spikes_damage, spikes_worth
from crucible.sets.profile import PURSUIT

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
        gain += boosts_worth(entry.mine, boosts, entry.weights) * me.hp * remaining(board)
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
    hit += entry.weights.foe_predicts * max(foe.hit() - hit, 0.0)
    if me.substitute and foe_acts > 0.0:
        me.substitute, hit = hit < 0.2, 0.0
    ko = foe_acts * ko_chance(hit, me.hp)
    me.hp = max(me.hp - hit * foe_acts, 0.02)
    if foe_acts > 0.0:
        me.heal(me.drift + (0.5 if entry.view.me.wish else 0.0))
        foe.idle = max(foe.idle - 1.0, 0.0)
        gain -= _status_risk(entry) * foe_acts
    is_free = entry.view.ask is Ask.REPLACEMENT
    trust = entry.weights.replacement_outlook if is_free else entry.weights.entry_outlook
    lived = me.value() + gain + trust * entry.outlook() if me.hp > 0.0 else 0.0
    used = entry.weights.hurt_entrant * (1.0 - entry.me_before.hp)
    return (1.0 - ko) * lived + ko * entry.weights.sacrifice + used - entry.me_before.value()


def depart(matchup: Matchup, passing: bool) -> float:
    """What the active Pokémon gains and loses by leaving, whoever replaces it."""
    mine, side = matchup.mine, matchup.view.me
    value = -matchup.weights.switch_cost - matchup.weights.dithering * float(side.switch_streak)
    value += _timing(matchup)
    if mine.now.ability is Ability.NATURAL_CURE and mine.now.status is not Status.NONE:
        value += handicap(mine, mine.now.status, matchup.weights) * mine.worth
    if side.drowsy:
        value += handicap(mine, Status.SLEEP, matchup.weights) * mine.worth
    if passing:
        doomed = side.perish_count > 0 or side.cursed
        return (
            value - (1.0 if doomed else 0.0) - (matchup.weights.leech_seed if side.seeded else 0.0)
        )
    boosts = boosts_worth(mine, mine.now.boosts, matchup.weights) * matchup.weights.boosts_left
    value -= boosts * mine.hp * remaining(matchup.board)
    value -= matchup.weights.substitute if side.substitute else 0.0
    return value - _pursued(matchup)


def _timing(matchup: Matchup) -> float:
    """Switching pays when it is free, and when the battle is long and going our way."""
    board, weights = matchup.board, matchup.weights
    value = weights.switch_when_ahead * float(board.mine_left - board.foes_left)
    value -= weights.switch_when_few * float(len(board.mine) - board.mine_left)
    return value + weights.free_entry * (1.0 - wakefulness(matchup.theirs))


def _pursued(matchup: Matchup) -> float:
    chance = matchup.theirs.kit.pursuit * matchup.foe_acts
    if chance == 0.0:
        return 0.0
    me = matchup.me_before
    loss = me.value() - me.value_at(me.hp - 2.0 * matchup.hit_from(PURSUIT))
    return matchup.weights.pursued * chance * loss


def _status_risk(entry: Matchup) -> float:
    """So that one who is immune, or has a status already, comes in to take it."""
    kit, mine = entry.theirs.kit, entry.mine
    move = kit.status_move
    if move is None or mine.now.status is not Status.NONE or mine.now.is_immune_to(move.status):
        return 0.0
    if move is THUNDER_WAVE and mine.now.has_type(GROUND):
        return 0.0
    cost = handicap(mine, move.status, entry.weights) * entry.me.value()
    return entry.weights.status_on_entry * kit.status_chance * cost


def _errand(entry: Matchup) -> float:
    """What a Pokémon can do here besides fight: phaze, spin, block a spin or lay Spikes."""
    board, view, kit, theirs = entry.board, entry.view, entry.mine.kit, entry.theirs
    threat = entry.foe.hit()
    if threat * 2.0 >= entry.me.hp:
        return 0.0
    value, weights = 0.0, entry.weights
    if kit.phaze > 0.0 and board.foes_left > 1:
        value += weights.phazer_errand * max(boosts_worth(theirs, theirs.now.boosts, weights), 0.0)
    if kit.spin > 0.0 and not theirs.now.has_type(GHOST):
        value += (
            weights.errand * weights.spin * spikes_worth(board.mine, 0, view.me.spikes, weights)
        )
    if entry.mine.now.has_type(GHOST):
        value += (
            weights.errand
            * theirs.kit.spin
            * spikes_worth(board.foes, board.unseen, view.foe.spikes, weights)
        )
    if kit.spikes > 0.0 and view.foe.spikes == 0:
        value += weights.errand * spikes_worth(board.foes, board.unseen, 1, weights)
    return value


def _can_be_intimidated(entry: Matchup) -> bool:
    if entry.theirs.now.ability in (Ability.CLEAR_BODY, Ability.HYPER_CUTTER, Ability.WHITE_SMOKE):
        return False
    return not entry.foe.substitute


def _ratio(after: float, before: float) -> float:
    return after / before if before > 0.0 else 1.0


def is_benched(piece: Piece) -> bool:
    return piece.hp > 0.0 and not piece.is_active()
