"""Switching by choice."""

from collections.abc import Callable, Iterator

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.types import STEEL
from crucible.engine.choices import is_trapped
from crucible.engine.dice import Dice
from crucible.engine.state import Battler
from crucible.league.ai.bad_moves import ABSORBERS
from crucible.league.ai.chart import is_super_effective, true_effectiveness
from crucible.league.ai.replacing import bench_of, moves_of, next_up


def retreat(me: Battler, last_hit: Move | None, dice: Dice) -> Battler | None:
    """Who it switches to, if it does. `last_hit` has landed on it since it last acted."""
    foe = me.foe
    is_held = foe.ability is Ability.ARENA_TRAP or (
        foe.ability is Ability.MAGNET_PULL and me.has_type(STEEL)
    )
    if is_held or is_trapped(me) or not me.side.has_bench():
        return None
    if me.volatiles.perish_turns == 1:
        return next_up(me, foe, None)
    attack = last_hit if last_hit and last_hit.is_attack else None
    leaving_for = (
        _past_wonder_guard(me, dice) or _absorber(me, attack, dice) or _to_wake(me, last_hit, dice)
    )
    if leaving_for or not attack:
        return leaving_for
    if any(not dice.one_in(10) for _ in _strong_moves(me, foe)) or _raised_stages(me) >= 4:
        return None
    return _shield(me, attack, _is_immune, 2, dice) or _shield(me, attack, _resists, 3, dice)


def _past_wonder_guard(me: Battler, dice: Dice) -> Battler | None:
    if me.foe.ability is not Ability.WONDER_GUARD or any(_strong_moves(me, me.foe)):
        return None
    owners = (member for member in bench_of(me) for _ in _strong_moves(member, me.foe))
    return next((member for member in owners if not dice.one_in(3)), None)


def _absorber(me: Battler, attack: Move | None, dice: Dice) -> Battler | None:
    ability = ABSORBERS.get(attack.type) if attack else None
    if ability in (None, me.ability) or (any(_strong_moves(me, me.foe)) and not dice.one_in(3)):
        return None
    return next((each for each in bench_of(me) if each.ability is ability and dice.one_in(2)), None)


def _to_wake(me: Battler, last_hit: Move | None, dice: Dice) -> Battler | None:
    if me.status is not Status.SLEEP or me.ability is not Ability.NATURAL_CURE:
        return None
    if me.hp < me.max_hp // 2:
        return None
    if last_hit and last_hit.is_attack:
        for is_safe in (_is_immune, _resists):
            if member := _shield(me, last_hit, is_safe, 1, dice):
                return member
    stays = 8 if last_hit is None else 2 if last_hit.is_attack else 4
    return None if dice.one_in(stays) else next_up(me, me.foe, None)


def _shield(
    me: Battler, attack: Move, is_safe: Callable[[Battler, Move], bool], odds: int, dice: Dice
) -> Battler | None:
    """One that is safe from the attack has a chance in `odds` for each super-effective move."""
    safe = (member for member in bench_of(me) if is_safe(member, attack))
    owners = (member for member in safe for _ in _strong_moves(member, me.foe))
    return next((member for member in owners if dice.one_in(odds)), None)


def _is_immune(member: Battler, attack: Move) -> bool:
    return true_effectiveness(attack, member) == 0


def _resists(member: Battler, attack: Move) -> bool:
    return 0 < true_effectiveness(attack, member) < 1


def _strong_moves(member: Battler, foe: Battler) -> Iterator[Move]:
    return (move for move in moves_of(member) if is_super_effective(move, foe))


def _raised_stages(me: Battler) -> int:
    has = me.boosts
    stages = (has.attack, has.defense, has.sp_attack, has.sp_defense, has.speed)
    return sum(max(stage, 0) for stage in (*stages, has.accuracy, has.evasion))
