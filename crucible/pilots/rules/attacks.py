"""Considerations for moves that deal damage."""

from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import SOLAR_BEAM, is_unaffected
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, Move, move_named
from crucible.pilots.rules.board import Piece
from crucible.pilots.rules.fight import share_in
from crucible.pilots.rules.matchup import Matchup, ko_chance
from crucible.pilots.rules.position import boosts_worth, can_take, spikes_worth, status_worth
from crucible.sets.profile import (
    COUNTER,
    DREAM_EATER,
    FAKE_OUT,
    FOCUS_PUNCH,
    RAPID_SPIN,
    SNORE,
    typical,
)

BRICK_BREAK: Final = move_named("Brick Break")
COVET: Final = move_named("Covet")
DOOM_DESIRE: Final = move_named("Doom Desire")
FUTURE_SIGHT: Final = move_named("Future Sight")
KNOCK_OFF: Final = move_named("Knock Off")
THIEF: Final = move_named("Thief")


def attack(matchup: Matchup, move: Move) -> float:
    """Damage and the KO, with all that comes of the hit."""
    dealt = matchup.hit_with(typical(move)) * _readiness(matchup, move)
    if move.explodes:
        return _explode(matchup, dealt)
    if dealt <= 0.0:
        return matchup.waste() - 0.01
    matchup.begin(move.priority)
    me, foe = matchup.me, matchup.foe
    gain = _spin(matchup, move) + _break_screens(matchup, move) + _lock_in(matchup, move, dealt)
    if foe.substitute:
        foe.substitute = dealt < 0.2
        return matchup.finish(gain + matchup.weights.substitute * min(dealt * 4.0, 1.0))

    ko, taken = ko_chance(dealt, foe.hp), min(dealt, foe.hp)
    foe.hp = max(foe.hp - dealt, 0.01)
    gain += (1.0 - ko) * (_side_effect(matchup, move) + _take_item(matchup, move))
    gain += _own_stages(matchup, move) + matchup.weights.overkill * min(dealt, 2.0)
    gain -= (1.0 - ko) * (_futility(matchup, dealt) + _countered(matchup, move, dealt))
    in_own_hp = taken * float(matchup.theirs.now.max_hp) / float(matchup.mine.now.max_hp)
    if move.drains:
        me.heal(in_own_hp / 2.0)
    if move.recoil_divisor > 0 and matchup.mine.now.ability is not Ability.ROCK_HEAD:
        me.hp = max(me.hp - in_own_hp / float(move.recoil_divisor), 0.001)
    if move.recharges:
        me.idle, gain = 2.0, gain - 0.2
    return matchup.finish(gain, ko)


def pursue(matchup: Matchup, move: Move) -> float:
    """Pursuit, on a foe that is leaving."""
    foe, dealt = matchup.foe_before, 2.0 * matchup.hit_with(move)
    ko = ko_chance(dealt, foe.hp)
    return foe.value() - (1.0 - ko) * foe.value_at(max(foe.hp - dealt, 0.01))


def counter(matchup: Matchup, move: Move) -> float:
    """Counter or Mirror Coat, if the foe's likeliest attack is of the right kind."""
    expected, foe = matchup.attack, matchup.theirs.now
    if expected is None or expected.special == (move is COUNTER) or is_unaffected(foe, move):
        return matchup.waste() - 0.01
    waste = matchup.waste()
    dealt = 2.0 * matchup.incoming * float(matchup.mine.now.max_hp) / float(foe.max_hp)
    matchup.begin(move.priority)
    ko = ko_chance(dealt, matchup.foe.hp)
    matchup.foe.hp = max(matchup.foe.hp - dealt, 0.01)
    gain = matchup.weights.counter * matchup.foe_acts * (matchup.finish(0.0, ko) - waste)
    return waste + gain - matchup.weights.counter_cost


def connects(matchup: Matchup, move: Move) -> float:
    """The chance that a move lands: its accuracy, and Focus Punch's need to go untouched."""
    chance = float(move.accuracy) / 100.0
    if move is FOCUS_PUNCH and matchup.incoming > 0.0 and not matchup.me_before.substitute:
        passive = 0.25 if matchup.incoming < 0.2 else 0.05
        chance *= 1.0 - matchup.foe_acts * (1.0 - passive)
    return chance


def _readiness(matchup: Matchup, move: Move) -> float:
    """The share of its damage that a move with a condition or a delay is good for."""
    if move.charges:
        return 1.0 if move is SOLAR_BEAM and matchup.weather() is Weather.SUN else 0.45
    if move is FAKE_OUT:
        return 1.5 if matchup.view.me.last_move is None else 0.0
    if move is DREAM_EATER:
        return 1.0 if matchup.theirs.now.status is Status.SLEEP else 0.0
    if move is SNORE:
        return 1.0 if matchup.mine.now.status is Status.SLEEP else 0.0
    if move is FUTURE_SIGHT or move is DOOM_DESIRE:
        return 0.0 if matchup.view.me.last_move is move else 0.7
    return 1.0


def _explode(matchup: Matchup, dealt: float) -> float:
    """Trade this Pokémon for the foe, unless it is our last."""
    if matchup.theirs.now.ability is Ability.DAMP:
        return matchup.waste() - 0.01
    matchup.begin(0)
    foe = matchup.foe
    dealt *= 0.0 if foe.substitute else 1.0
    ko = ko_chance(dealt, foe.hp) * (1.0 - 0.4 * matchup.theirs.kit.protect)
    foe.hp = max(foe.hp - dealt * (1.0 - 0.4 * matchup.theirs.kit.protect), 0.01)
    board, weights = matchup.board, matchup.weights
    cost = weights.explosion_cost + weights.explosion_when_fit * matchup.me.hp
    cost -= weights.explosion_when_ahead * float(board.mine_left - board.foes_left)
    cost -= weights.explosion_to_win * ko if board.foes_left == 1 else 0.0
    return matchup.finish_by_fainting(-2.0 if board.mine_left == 1 else -cost, ko)


def _futility(matchup: Matchup, dealt: float) -> float:
    """A hit that the foe can heal off costs it only PP."""
    foe = matchup.foe_before
    is_futile = dealt - foe.drift < 0.85 * foe.healing and foe.hp > 2.0 * dealt
    return matchup.weights.futility * dealt if is_futile else 0.0


def _countered(matchup: Matchup, move: Move, dealt: float) -> float:
    theirs, me = matchup.theirs, matchup.me
    if theirs.kit.counter == 0.0 or not theirs.is_active():
        return 0.0
    if (move.special and move.plain is not HIDDEN_POWER) or me.substitute:
        return 0.0
    if is_unaffected(matchup.mine.now, COUNTER):
        return 0.0
    back = 2.0 * dealt * float(theirs.now.max_hp) / float(matchup.mine.now.max_hp)
    chance = matchup.weights.foe_counters * theirs.kit.counter * matchup.foe_acts
    return chance * (me.value() - me.value_at(me.hp - back))


def _spin(matchup: Matchup, move: Move) -> float:
    if move is not RAPID_SPIN:
        return 0.0
    side = matchup.view.me
    freed = matchup.weights.leech_seed if side.seeded else 0.0
    return freed + matchup.weights.spin * spikes_worth(
        matchup.board.mine, 0, side.spikes, matchup.weights
    )


def _break_screens(matchup: Matchup, move: Move) -> float:
    side = matchup.view.foe
    return (
        matchup.weights.screen
        if move is BRICK_BREAK and (side.reflect or side.light_screen)
        else 0.0
    )


def _lock_in(matchup: Matchup, move: Move, dealt: float) -> float:
    """A Choice Band commits us to this move, against this foe and whoever comes next."""
    if matchup.mine.now.item is not Item.CHOICE_BAND or matchup.view.me.last_move is not None:
        return 0.0
    me = matchup.me
    me.physical, me.special, me.fixed = 0.0, 0.0, dealt * float(move.accuracy) / 100.0
    cost = 0.0
    for foe in matchup.board.foes:
        if foe.hp > 0.0 and is_unaffected(foe.now, move):
            cost += matchup.weights.locked_in
        if foe.hp > 0.0 and not foe.is_active():
            cost += matchup.weights.locked_weak * _forgone(matchup, foe, move)
    return -cost


def _forgone(matchup: Matchup, foe: Piece, move: Move) -> float:
    """How much less of a foe this move takes than our best. It matters more the fewer are left."""
    best = this = 0.0
    damages = matchup.mine.prospect(foe).dealt
    for index, attack in enumerate(matchup.mine.kit.attacks):
        share = share_in(damages, index, foe.now, attack.move)
        dealt = min(share * attack.weight / foe.hp, 1.0)
        best = max(best, dealt)
        this = dealt if attack.move.plain is move.plain else this
    return (best - this) / float(matchup.board.foes_left - 1)


def _side_effect(matchup: Matchup, move: Move) -> float:
    effect = move.secondary
    if effect.chance == 0:
        return 0.0
    graced = matchup.mine.now.ability is Ability.SERENE_GRACE
    chance = min(float(effect.chance) / (50.0 if graced else 100.0), 1.0)
    if effect.status is not Status.NONE:
        if not can_take(matchup, effect.status):
            return 0.0
        return chance * status_worth(matchup, effect.status) * matchup.weights.side_effect
    if effect.flinches:
        return chance * 0.7 * min(matchup.incoming, matchup.me.hp) if matchup.we_lead else 0.0
    return chance * 0.06


def _take_item(matchup: Matchup, move: Move) -> float:
    steals = (move is THIEF or move is COVET) and matchup.mine.now.item is Item.NONE
    if (move is KNOCK_OFF or steals) and matchup.theirs.now.item is not Item.NONE:
        return matchup.weights.take_item * (2.0 if steals else 1.0)
    return 0.0


def _own_stages(matchup: Matchup, move: Move) -> float:
    """Overheat's and Superpower's price."""
    if move.user_boosts.total() == 0 or matchup.mine.now.item is Item.WHITE_HERB:
        return 0.0
    matchup.boost_me(move.user_boosts)
    return 0.3 * boosts_worth(matchup.mine, move.user_boosts, matchup.weights)
