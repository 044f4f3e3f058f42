"""Picking the next Pokémon."""

from crucible.dex.moves import Move, move_named
from crucible.dex.types import TYPELESS
from crucible.engine.state import Battler
from crucible.league.ai.chart import is_super_effective, tenths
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
