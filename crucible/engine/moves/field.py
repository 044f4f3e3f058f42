"""Moves about who is on the field: Spikes, spinning, phazing, trapping and Baton Pass."""

from crucible.dex.abilities import Ability
from crucible.dex.moves import Move
from crucible.engine.effect import Effect
from crucible.engine.state import Battler
from crucible.engine.status import unbind
from crucible.engine.telling import fail, tell, tell_field, tell_side


class Spikes(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        side = user.side.foe
        if side.spikes < 3:
            side.spikes += 1
            side.book.spiked()
            tell_side(side, "-sidestart", "Spikes")
        else:
            fail(user)


class RapidSpin(Effect):
    def follow_through(self, user: Battler, move: Move) -> None:
        if user.volatiles.seeded and user.hp > 0:
            user.volatiles.seeded = False
            tell(user, "-end", "Leech Seed|[from] move: Rapid Spin", user)
        if user.side.spikes > 0:
            user.side.spikes = 0
            tell_side(user.side, "-sideend", "Spikes|[from] move: Rapid Spin", user)
        if user.hp > 0:
            unbind(user, False)


class Roar(Effect):
    """And Whirlwind."""

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if not target.side.has_bench():
            fail(user)
        elif target.volatiles.rooted:
            tell(target, "-activate", "move: Ingrain")
        elif target.ability is Ability.SUCTION_CUPS:
            tell(target, "-activate", "ability: Suction Cups")
        else:
            target.side.dragged = True


class MeanLook(Effect):
    """And Block and Spider Web. The hold lasts until the user leaves, other than by Baton Pass."""

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if target.volatiles.held:
            fail(user)
        else:
            target.volatiles.held = True
            tell(target, "-activate", "trapped")


class BatonPass(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.side.passing = user.side.has_bench()
        if not user.side.passing:
            fail(user)


class Splash(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        tell_field(user.battle, "|-nothing")
