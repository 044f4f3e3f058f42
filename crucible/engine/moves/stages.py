"""Moves that change stat stages, or the odds of a hit, in a way of their own."""

from typing import Final

from crucible.dex.moves import CURSE, Aim, Move, aimed, move_named
from crucible.dex.stats import MAX_STAGE, boosts_from
from crucible.dex.types import GHOST
from crucible.engine.boosts import boost, focus, impose
from crucible.engine.effect import Effect
from crucible.engine.health import lose, pay
from crucible.engine.state import Battler
from crucible.engine.telling import fail, label, starts, tell, tell_field

CHARGE: Final = move_named("Charge")

_SLOWER: Final = boosts_from({"spe": -1})
_STRONGER: Final = boosts_from({"atk": 1, "def": 1})
_CURSE_ON_SELF: Final = aimed(CURSE, Aim.SELF)


class Curse(Effect):
    """A Ghost gives half its HP to curse the foe. Anybody else trades Speed for bulk and power."""

    def adapt(self, user: Battler, move: Move) -> Move:
        return CURSE if user.has_type(GHOST) else _CURSE_ON_SELF

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if target is user:
            boost(user, _SLOWER, True)
            boost(user, _STRONGER, True)
        elif target.volatiles.cursed:
            fail(user)
        else:
            target.volatiles.cursed = True
            tell(target, "-start", "Curse", user)
            pay(user, max(user.max_hp >> 1, 1))


class BellyDrum(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if user.hp * 2 > user.max_hp > 1 and user.boosts.attack < MAX_STAGE:
            pay(user, user.max_hp >> 1)
            user.boosts.attack = MAX_STAGE
            tell(user, "-setboost", "atk|6|[from] move: Belly Drum")
        else:
            fail(user)


class Haze(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.boosts.clear()
        user.foe.boosts.clear()
        tell_field(user.battle, "|-clearallboost")


class PsychUp(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.boosts.copy_from(target.boosts)
        tell(user, "-copyboost", f"{label(target)}|[from] move: Psych Up")


class Memento(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        impose(target, move.boosts)
        lose(user, user.hp)


class Minimize(Effect):
    """Stomp and its like then do double damage."""

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        boost(user, move.boosts)
        user.volatiles.minimized = True


class DefenseCurl(Effect):
    """Rollout and Ice Ball then have double power."""

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        boost(user, move.boosts)
        user.volatiles.curled = True


class Charge(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.charge = True
        tell(user, "-start", "Charge")


def lose_charge(user: Battler, move: Move | None) -> None:
    """It lasts until the next move that is not Charge, made or not."""
    if user.volatiles.charge and move is not CHARGE and user.hp > 0:
        user.volatiles.charge = False
        tell(user, "-end", "Charge|[silent]")


class FocusEnergy(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if not focus(user):
            fail(user)


class Foresight(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if starts(user, target.volatiles.identified, target, "Foresight"):
            target.volatiles.identified = target.side.witness.is_altered = True


class LockOn(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if user.volatiles.lock_on_turns == 0:
            user.volatiles.lock_on_turns, user.volatiles.locked_on_to = 2, target.place
            tell(user, "-activate", f"move: {move.name}", target)
        else:
            fail(user)
