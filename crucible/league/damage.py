"""What a move would do if it hit, short of a critical hit, by the engine's own formulas."""

from collections.abc import Mapping
from typing import NamedTuple

from crucible.calculator.damage import (
    PERCENTS,
    as_used,
    delay_of,
    is_wasted_on,
    psywave,
    would_fail,
)
from crucible.dex import damage
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.engine.choices import chosen_move, legal_actions
from crucible.engine.power import highest_damage
from crucible.engine.state import Battler

_UNKNOWABLE = ("Counter", "Mirror Coat", "Bide", "Beat Up", "Present", "Spit Up", "Triple Kick")


class Blow(NamedTuple):
    """In HP. `wait` is how many turns later it strikes."""

    low: int
    high: int
    wait: int = 0

    def surely_kos(self, target: Battler) -> bool:
        return self.low >= target.hp and not self.wait and not target.volatiles.substitute

    def may_ko(self, target: Battler) -> bool:
        return self._replace(low=self.high).surely_kos(target)


def blow_of(user: Battler, target: Battler, move: Move) -> Blow | None:
    """None if it is no attack, or if its damage depends on how the turn goes."""
    if not move.is_attack or move.name in _UNKNOWABLE:
        return None
    move = as_used(user, move)
    if is_wasted_on(target, move) or would_fail(user, target, move):
        return Blow(0, 0)
    if move.name == "Psywave":
        return Blow(min(psywave(user)), max(psywave(user)))
    if not damage.is_rolled(move) and move.name != "Magnitude":
        fixed = damage.fixed_damage(user, target, move)
        return Blow(fixed, fixed)
    weakest, strongest = _powers(user, target, move)
    high = highest_damage(user, target, move, strongest)
    low = high if weakest == strongest else highest_damage(user, target, move, weakest)
    low, high = damage.rolled(low, PERCENTS[0]) * min(move.most_hits, 2), high * move.most_hits
    if move.name == "False Swipe":
        low, high = min(low, target.hp - 1), min(high, target.hp - 1)
    return Blow(low, high, delay_of(user, move))


def threats(foe: Battler) -> dict[Move, Blow]:
    """Of each attack that it could make this turn. A one-hit KO is too unsure to count."""
    legal = legal_actions(foe.side)
    if foe.volatiles.recharge_turns:
        return {}
    moves = (chosen_move(foe, slot) for slot in range(foe.move_count) if legal >> slot & 1)
    blows = {move: blow_of(foe, foe.foe, move) for move in moves if not move.one_hit_ko}
    return {move: blow for move, blow in blows.items() if blow is not None}


def sure_kos(blows: Mapping[Move, Blow], target: Battler) -> list[Move]:
    """A foe that is asleep or frozen may well stay so."""
    if target.foe.status in (Status.SLEEP, Status.FREEZE):
        return []
    return [move for move, blow in blows.items() if blow.surely_kos(target)]


def _powers(user: Battler, target: Battler, move: Move) -> tuple[int, int]:
    power, has = damage.power_of(user, target, move), user.volatiles
    match move.name:
        case "Magnitude":
            return 10, 150
        case "Revenge":
            return power, 2 * power
        case "Rollout" | "Ice Ball":
            power <<= has.curled + (has.progress if has.locked is move else 0)
        case "Fury Cutter":
            power *= max(has.fury, 1)
    return power, power
