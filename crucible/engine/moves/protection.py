"""Moves that shield their user or its side."""

from mypy_extensions import i64

from crucible.dex.moves import Move
from crucible.engine.effect import Effect
from crucible.engine.health import pay
from crucible.engine.state import Battler, Plan
from crucible.engine.status import unbind
from crucible.engine.telling import fail, starts, tell, tell_side


class Protect(Effect):
    """And Detect. It fails if the foe has already moved, and more often with each use in a row."""

    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        volatiles = user.volatiles
        if user.side.foe.plan is Plan.NOTHING or not user.battle.dice.one_in(
            volatiles.protect_odds
        ):
            fail(user)
            return False
        volatiles.protect_odds, volatiles.protect_turns = min(volatiles.protect_odds * 2, 8), 2
        return True

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.protected = True
        tell(user, "-singleturn", "Protect")


class Endure(Protect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.enduring = True
        tell(user, "-singleturn", "move: Endure")


class Substitute(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        volatiles = user.volatiles
        if volatiles.substitute > 0:
            tell(user, "-fail", "move: Substitute")
        elif user.hp * 4 <= user.max_hp or user.max_hp == 1:
            tell(user, "-fail", "move: Substitute|[weak]")
        else:
            volatiles.substitute, volatiles.substitute_hits = 100 * (user.max_hp >> 2), 0
            tell(user, "-start", "Substitute")
            unbind(user, True)
            pay(user, user.max_hp >> 2)


class MagicCoat(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.magic_coat = True
        tell(user, "-singleturn", "move: Magic Coat")


class Snatch(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.snatching = True
        tell(user, "-singleturn", "Snatch")


class Reflect(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.side.reflect = _put_up(user, user.side.reflect, "Reflect")


class LightScreen(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.side.light_screen = _put_up(user, user.side.light_screen, "move: Light Screen")


class Safeguard(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.side.safeguard = _put_up(user, user.side.safeguard, "Safeguard")


class Mist(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.side.mist = _put_up(user, user.side.mist, "Mist")


class BrickBreak(Effect):
    """It shatters the screens before it does damage."""

    def power(self, user: Battler, target: Battler, move: Move) -> i64:
        side = target.side
        if side.reflect > 0:
            tell_side(side, "-sideend", "Reflect")
        if side.light_screen > 0:
            tell_side(side, "-sideend", "move: Light Screen")
        side.reflect = side.light_screen = 0
        return move.power


class MudSport(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if starts(user, user.volatiles.mud_sport, user, "Mud Sport"):
            user.volatiles.mud_sport = True


class WaterSport(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if starts(user, user.volatiles.water_sport, user, "move: Water Sport"):
            user.volatiles.water_sport = True


def _put_up(user: Battler, turns_left: i64, name: str) -> i64:
    """The turns that a screen has left, after the move for it."""
    if turns_left > 0:
        fail(user)
        return turns_left
    tell_side(user.side, "-sidestart", name)
    return 5
