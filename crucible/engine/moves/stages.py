"""Moves that change stat stages, or the odds of a hit, in a way of their own."""

from typing import Final

from crucible.dex.moves import Aim, Move, aimed, move_named
from crucible.dex.stats import MAX_STAGE, boosts_from
from crucible.dex.types import GHOST
from crucible.engine.boosts import boost, impose
from crucible.engine.effect import Effect
from crucible.engine.health import lose
from crucible.engine.state import Battler

CURSE: Final = move_named("Curse")

_CURSE_BOOSTS: Final = boosts_from({"atk": 1, "def": 1, "spe": -1})
_CURSE_ON_SELF: Final = aimed(CURSE, Aim.SELF)


class Curse(Effect):
    """A Ghost gives half its HP to curse the foe. Anybody else trades Speed for bulk and power."""

    def adapt(self, user: Battler, move: Move) -> Move:
        return CURSE if user.has_type(GHOST) else _CURSE_ON_SELF

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if target is user:
            boost(user, _CURSE_BOOSTS)
        elif not target.volatiles.cursed:
            target.volatiles.cursed = True
            lose(user, max(user.max_hp >> 1, 1))


class BellyDrum(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if user.hp * 2 > user.max_hp > 1 and user.boosts.attack < MAX_STAGE:
            lose(user, user.max_hp >> 1)
            user.boosts.attack = MAX_STAGE


class Haze(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.boosts.clear()
        user.foe.boosts.clear()


class PsychUp(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.boosts.copy_from(target.boosts)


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


class FocusEnergy(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.focus_energy = True


class Foresight(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        target.volatiles.identified = target.side.witness.is_altered = True


class LockOn(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if user.volatiles.lock_on_turns == 0:
            user.volatiles.lock_on_turns, user.volatiles.locked_on_to = 2, target.place
