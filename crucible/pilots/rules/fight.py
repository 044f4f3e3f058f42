"""How two Pokémon would fare if both stayed in. HP and damage are shares of full HP."""

import math
from typing import Final

from mypy_extensions import mypyc_attr

from crucible.pilots.rules.weights import Weights

_HORIZON: Final = 6.0  # Turns. Nobody stays in for longer than this to lose.
_NEVER: Final = 99.0
_ORDINARY_SPEED: Final = 240.0
_TIME_TO_SET_UP: Final = 0.3  # A Pokémon that loses less than this a turn has time to boost.


@mypyc_attr(acyclic=True)
class Fighter:
    """One Pokémon, reduced to what decides a fight with one opponent."""

    def __init__(self) -> None:
        self.hp = 1.0
        self.worth = 1.0
        self.alive = 0.0  # The part of that which it keeps at 1 HP.
        self.curve = 0.0  # How much less it minds its first wounds than its last.
        self.speed = 0.0
        self.physical = 0.0  # What its best attack of each kind takes from the opponent.
        self.special = 0.0
        self.fixed = 0.0
        self.poison = 0.0  # What it could take each turn with Toxic, and with Leech Seed.
        self.seeds = 0.0
        self.growth = 0.0  # How far it can count on boosting.
        self.drift = 0.0  # What it gains each turn from Leftovers, less sand and status.
        self.healing = 0.0  # What it can regain by spending a turn.
        self.steadiness = 1.0  # Its chance to act, under paralysis or confusion.
        self.idle = 0.0  # Turns before it can act at all.
        self.substitute = False

    def copy_from(self, other: "Fighter") -> None:
        self.hp = other.hp
        self.worth = other.worth
        self.alive = other.alive
        self.curve = other.curve
        self.speed = other.speed
        self.physical = other.physical
        self.special = other.special
        self.fixed = other.fixed
        self.poison = other.poison
        self.seeds = other.seeds
        self.growth = other.growth
        self.drift = other.drift
        self.healing = other.healing
        self.steadiness = other.steadiness
        self.idle = other.idle
        self.substitute = other.substitute

    def weigh(self, weights: Weights) -> None:
        """Set how its worth falls with its HP."""
        quickness = (min(self.speed, 2.0 * _ORDINARY_SPEED) - _ORDINARY_SPEED) / 100.0
        self.alive = weights.alive + weights.alive_if_fast * quickness
        self.curve = weights.healer_curve * 2.0 * self.healing

    def hit(self) -> float:
        return max(max(self.physical, self.special), self.fixed)

    def heal(self, amount: float) -> None:
        self.hp = min(self.hp + amount, 1.0)

    def value_at(self, hp: float) -> float:
        """What this Pokémon is worth to its side with `hp` left."""
        if hp <= 0.0:
            return 0.0
        hp = min(hp, 1.0)
        health = hp + self.curve * hp * (1.0 - hp)
        return self.worth * (self.alive + (1.0 - self.alive) * health)

    def value(self) -> float:
        return self.value_at(self.hp)


def fight(ours: Fighter, theirs: Fighter) -> float:
    """What they would lose, less what we would, trading best attacks until one faints."""
    we_lead = ours.speed > theirs.speed
    our_hit, their_hit = ours.hit(), theirs.hit()
    we_lose = _loss_a_turn(ours, theirs, their_hit)
    they_lose = _loss_a_turn(theirs, ours, our_hit)

    we_have_time = we_lose < _TIME_TO_SET_UP * ours.hp + 0.5 * ours.healing
    if they_lose < _TIME_TO_SET_UP * theirs.hp + 0.5 * theirs.healing:
        we_lose += theirs.growth * max(theirs.physical, theirs.special)
    if we_have_time:
        they_lose += ours.growth * max(ours.physical, ours.special)

    # One that can outheal its losses does, and attacks only on the turns left over.
    we_hold = _can_hold(ours, we_lose, their_hit, we_lead)
    they_hold = _can_hold(theirs, they_lose, our_hit, not we_lead)
    if we_hold:
        they_lose -= our_hit * max(we_lose, 0.0) / ours.healing
    if they_hold:
        we_lose -= their_hit * max(they_lose, 0.0) / theirs.healing
    we_lose = 0.0 if we_hold else max(we_lose, 0.0)
    they_lose = 0.0 if they_hold else max(they_lose, 0.0)

    our_wait = ours.idle + (_turns_to_break(our_hit) if theirs.substitute else 0.0)
    their_wait = theirs.idle + (_turns_to_break(their_hit) if ours.substitute else 0.0)
    we_need = our_wait + _turns_to_ko(theirs.hp, our_hit, they_lose)
    they_need = their_wait + _turns_to_ko(ours.hp, their_hit, we_lose)

    if we_need <= _HORIZON and (we_need < they_need or (we_need == they_need and we_lead)):
        hits = max(we_need - their_wait - (1.0 if we_lead else 0.0), 0.0)
        return theirs.value() - _cost(ours, hits * we_lose)
    if they_need <= _HORIZON:
        hits = max(they_need - our_wait - (0.0 if we_lead else 1.0), 0.0)
        return _cost(theirs, hits * they_lose) - ours.value()
    dealt = _cost(theirs, max(_HORIZON - our_wait, 0.0) * they_lose)
    return dealt - _cost(ours, max(_HORIZON - their_wait, 0.0) * we_lose)


def _loss_a_turn(fighter: Fighter, opponent: Fighter, hit: float) -> float:
    wear = opponent.poison + opponent.seeds
    return hit * opponent.steadiness + wear - fighter.drift - fighter.seeds


def _can_hold(fighter: Fighter, loss: float, hit: float, leads: bool) -> bool:
    in_time = fighter.hp > hit * (fighter.idle + (0.0 if leads else 1.0))
    return fighter.healing > 0.1 and loss < 0.85 * fighter.healing * fighter.steadiness and in_time


def _turns_to_ko(hp: float, hit: float, loss: float) -> float:
    if loss < 0.01:
        return _NEVER
    if hp <= hit:
        return 1.0
    return 1.0 + float(math.ceil((hp - hit) / loss))


def _turns_to_break(hit: float) -> float:
    return 1.0 if hit >= 0.25 else 2.0 if hit >= 0.125 else 3.0


def _cost(fighter: Fighter, loss: float) -> float:
    """The value of HP lost by a Pokémon that survives."""
    return fighter.value() - fighter.value_at(max(fighter.hp - loss, 0.01))
