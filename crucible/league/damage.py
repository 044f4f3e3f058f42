"""What a move would do if it hit, short of a critical hit, by the engine's own formulas."""

from collections.abc import Mapping
from typing import NamedTuple

from crucible.dex import damage
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import Move
from crucible.dex.types import GHOST
from crucible.engine.choices import chosen_move, legal_actions
from crucible.engine.power import highest_damage
from crucible.engine.state import Battler
from crucible.engine.using import is_immune
from crucible.engine.weather import felt_weather
from crucible.league.game.narration import DELAYED

_LOWEST_ROLL = 85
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


def is_wasted_on(target: Battler, move: Move) -> bool:
    """By its types or its ability."""
    is_unmasked = target.volatiles.identified and target.has_type(GHOST)
    return is_immune(target, move.type) or (damage.is_unaffected(target, move) and not is_unmasked)


def as_used(user: Battler, move: Move) -> Move:
    return damage.weather_ball(felt_weather(user.battle)) if move is damage.WEATHER_BALL else move


def blow_of(user: Battler, target: Battler, move: Move) -> Blow | None:
    """None if it is no attack, or if its damage depends on how the turn goes."""
    if not move.is_attack or move.name in _UNKNOWABLE:
        return None
    move = as_used(user, move)
    if is_wasted_on(target, move) or _would_fail(user, target, move):
        return Blow(0, 0)
    if move.name == "Psywave":
        return Blow(max(user.level // 2, 1), user.level * 3 // 2)
    if not damage.is_rolled(move) and move.name != "Magnitude":
        fixed = damage.fixed_damage(user, target, move)
        return Blow(fixed, fixed)
    weakest, strongest = _powers(user, target, move)
    high = highest_damage(user, target, move, strongest)
    low = high if weakest == strongest else highest_damage(user, target, move, weakest)
    low, high = damage.rolled(low, _LOWEST_ROLL) * min(move.most_hits, 2), high * move.most_hits
    if move.name == "False Swipe":
        low, high = min(low, target.hp - 1), min(high, target.hp - 1)
    return Blow(low, high, _wait(user, move))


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


def _would_fail(user: Battler, target: Battler, move: Move) -> bool:
    match move.name:
        case "Dream Eater":
            return target.status is not Status.SLEEP
        case "Snore":
            return user.status is not Status.SLEEP
        case "Fake Out":
            return bool(user.volatiles.actions_taken > 0)
        case "Future Sight" | "Doom Desire":
            return bool(target.side.doom_turns > 0)
    return move.explodes and Ability.DAMP in (user.ability, target.ability)


def _wait(user: Battler, move: Move) -> int:
    if move is damage.SOLAR_BEAM and felt_weather(user.battle) is Weather.SUN:
        return 0
    return 2 if move.name in DELAYED else int(move.charges)
