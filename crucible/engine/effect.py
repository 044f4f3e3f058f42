"""An Effect is what a move does beyond its row in the dex. The base class does just the row."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import fixed_damage, is_rolled, power_of
from crucible.dex.moves import ALL_MOVES, Move, move_named
from crucible.dex.stats import MAX_STAGE
from crucible.engine import status
from crucible.engine.accuracy import SURE
from crucible.engine.boosts import boost, impose
from crucible.engine.power import roll_damage
from crucible.engine.state import Battler
from crucible.engine.telling import fail
from crucible.engine.weather import set_weather

FAILED: Final = -1  # As an amount of damage.
HARMLESS: Final = -2  # The attack worked, and did something other than damage.
ABSORBED: Final = -3  # The attack has itself taken its damage from a Substitute.


class Effect:
    """The methods are in the order in which a move reaches them."""

    def adapt(self, user: Battler, move: Move) -> Move:
        """The move as this use of it turns out."""
        return move

    def is_ready(self, user: Battler, move: Move) -> bool:
        """False if the turn goes on charging."""
        return True

    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        return True

    def accuracy(self, user: Battler, move: Move) -> i64:
        return SURE if move.never_misses else move.accuracy

    def affects(self, user: Battler, target: Battler) -> bool:
        """False if the target is immune, by a rule of this move's own."""
        return True

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        """The work of a move that is not an attack."""
        if move.confuses and target.volatiles.confusion > 0 and _is_at_limit(target, move):
            boost(target, move.boosts)
            fail(user)
            return
        if target is user:
            boost(user, move.boosts)
        elif move.boosts.total() != 0:
            impose(target, move.boosts)
        if move.status is not Status.NONE:
            status.inflict(target, move.status, user, status.Cause.MOVE)
        if move.confuses:
            status.confuse(target, user, status.Cause.MOVE)
        if move.weather is not Weather.NONE and not set_weather(user, move.weather, 5):
            fail(user)

    def count_hits(self, user: Battler, move: Move) -> i64:
        if move.most_hits != 5:
            return move.most_hits
        roll = user.battle.dice.below(8)
        return 2 if roll < 3 else 3 if roll < 6 else roll - 2

    def damage(self, user: Battler, target: Battler, move: Move, hit: i64) -> i64:
        """That of an attack's `hit`th hit, counted from 0."""
        if not is_rolled(move):
            return fixed_damage(user, target, move)
        return roll_damage(user, target, move, self.power(user, target, move))

    def power(self, user: Battler, target: Battler, move: Move) -> i64:
        return power_of(user, target, move)

    def on_hit(self, user: Battler, target: Battler, move: Move) -> None:
        """After a hit on the Pokémon itself, not on its Substitute."""

    def follow_through(self, user: Battler, move: Move) -> None:
        """What a hit does to its user, whatever took the hit."""

    def side_effect(self, user: Battler, target: Battler, move: Move) -> None:
        """What the move's chance of a side effect does to the target, when it comes up."""
        effect = move.secondary
        if effect.boosts.total() != 0:
            impose(target, effect.boosts, True)
        if effect.status is not Status.NONE:
            status.inflict(target, effect.status, user, status.Cause.SIDE_EFFECT)
        if effect.confuses:
            status.confuse(target, user, status.Cause.SIDE_EFFECT)

    def after_hit(self, user: Battler, target: Battler) -> None:
        """After the side effects, if the user still stands."""

    def on_miss(self, user: Battler, target: Battler, move: Move) -> None:
        """After an attack that did not connect, for any reason."""


def _is_at_limit(target: Battler, move: Move) -> bool:
    """Whether a move that confuses has no stat left to raise, as Swagger and Flatter would."""
    has, gives = target.boosts, move.boosts
    return (gives.attack == 0 or has.attack == MAX_STAGE) and (
        gives.sp_attack == 0 or has.sp_attack == MAX_STAGE
    )


_EFFECTS: Final[list[Effect]] = [Effect()] * len(ALL_MOVES)


def effect_of(move: Move) -> Effect:
    return _EFFECTS[move.index]


def define(effect: Effect, *names: str) -> None:
    for name in names:
        _EFFECTS[move_named(name).index] = effect
