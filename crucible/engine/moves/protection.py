"""Moves that shield their user or its side."""

from mypy_extensions import i64

from crucible.dex.moves import Move
from crucible.engine.effect import Effect
from crucible.engine.health import lose
from crucible.engine.state import Battler, Plan


class Protect(Effect):
    """And Detect. It fails if the foe has already moved, and more often with each use in a row."""

    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        volatiles = user.volatiles
        if user.side.foe.plan is Plan.NOTHING or not user.battle.dice.one_in(
            volatiles.protect_odds
        ):
            return False
        volatiles.protect_odds, volatiles.protect_turns = min(volatiles.protect_odds * 2, 8), 2
        return True

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.protected = True


class Endure(Protect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.enduring = True


class Substitute(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        volatiles = user.volatiles
        if volatiles.substitute == 0 and user.hp * 4 > user.max_hp and user.max_hp > 1:
            volatiles.substitute = 100 * lose(user, user.max_hp >> 2)
            volatiles.substitute_hits = volatiles.bound_turns = 0


class MagicCoat(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.magic_coat = True


class Snatch(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.snatching = True


class Reflect(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.side.reflect = user.side.reflect or 5


class LightScreen(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.side.light_screen = user.side.light_screen or 5


class Safeguard(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.side.safeguard = user.side.safeguard or 5


class Mist(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.side.mist = user.side.mist or 5


class BrickBreak(Effect):
    """It shatters the screens before it does damage."""

    def power(self, user: Battler, target: Battler, move: Move) -> i64:
        target.side.reflect = target.side.light_screen = 0
        return move.power


class MudSport(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.mud_sport = True


class WaterSport(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.water_sport = True
