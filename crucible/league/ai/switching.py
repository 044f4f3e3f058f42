"""When a trainer switches, and which Pokémon comes in next."""

from collections.abc import Callable, Iterator

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import Move, move_named
from crucible.dex.types import STEEL, TYPELESS
from crucible.engine.choices import is_trapped
from crucible.engine.dice import Dice
from crucible.engine.state import Battler
from crucible.league.ai.bad_moves import ABSORBERS
from crucible.league.ai.chart import is_super_effective, tenths, true_effectiveness
from crucible.league.ai.situation import listed_power, typed, untyped

_NO_MOVE = move_named("Splash")  # Like the cartridge's empty slot, it is Normal and has no power.


def next_up(leaving: Battler, foe: Battler, last_move: Move | None) -> Battler:
    """`last_move` is the last that anybody made, if the turn is not yet over."""
    bench = bench_of(leaving)
    for member in sorted(bench, key=lambda member: -_exposure(member, foe)):
        if _exposure(member, foe) and any(is_super_effective(m, foe) for m in moves_of(member)):
            return member

    base, best, chosen = untyped(leaving, foe, last_move or _NO_MOVE), 0, bench[0]
    for member in bench:
        for move in moves_of(member):
            damage = typed(base, move, leaving, foe) if listed_power(move) != 1 else 0
            if damage > best:
                best, chosen = damage % 256, member  # It is kept in one byte.
    return chosen


def bench_of(active: Battler) -> list[Battler]:
    return [member for member in active.side.team if member.hp and member is not active]


def moves_of(member: Battler) -> list[Move]:
    return [slot.move for slot in member.slots[: member.move_count]]


def _exposure(member: Battler, foe: Battler) -> int:
    """How hard the foe's types hit it. The cartridge prefers the highest, by mistake."""
    score = 10
    for attacking in (foe.type1, foe.type1 if foe.type2 is TYPELESS else foe.type2):
        for factor in tenths(attacking, member):
            score = score * factor // 10
    return score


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
