"""Moves about who is on the field: Spikes, spinning, phazing, trapping and Baton Pass."""

from crucible.dex.abilities import Ability
from crucible.dex.moves import Move
from crucible.engine.effect import Effect
from crucible.engine.state import Battler


class Spikes(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        side = user.side.foe
        if side.spikes < 3:
            side.spikes += 1
            side.book.spiked()


class RapidSpin(Effect):
    def follow_through(self, user: Battler, move: Move) -> None:
        user.side.spikes = user.volatiles.bound_turns = 0
        user.volatiles.seeded = False


class Roar(Effect):
    """And Whirlwind."""

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        anchored = target.ability is Ability.SUCTION_CUPS or target.volatiles.rooted
        target.side.dragged = target.side.has_bench() and not anchored


class MeanLook(Effect):
    """And Block and Spider Web. The hold lasts until the user leaves, other than by Baton Pass."""

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        target.volatiles.held = True


class BatonPass(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.side.passing = user.side.has_bench()
