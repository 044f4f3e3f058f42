"""What a Menu says that a move would do if it hit, short of a critical hit."""

from collections.abc import Mapping
from typing import NamedTuple

from crucible.calculator.damage import RETALIATIONS, damage_of, delay_of
from crucible.dex.conditions import Status
from crucible.dex.moves import Move, variant
from crucible.engine.choices import chosen_move, legal_actions
from crucible.engine.state import Battler

_UNKNOWABLE = (*RETALIATIONS, "Beat Up", "Present", "Spit Up", "Triple Kick")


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
    damage = damage_of(user, target, move)
    at_most = variant(move, move.type, 2 * move.power) if move.name == "Revenge" else move
    high = damage_of(user, target, at_most).high
    return Blow(damage.low, high, delay_of(user, move) if high else 0)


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
