"""Moves that take, trade or restore an item."""

from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.engine.effect import Effect
from crucible.engine.items import receive
from crucible.engine.state import Battler


class KnockOff(Effect):
    """In Gen 3 its victim can neither take nor be given another."""

    def after_hit(self, user: Battler, target: Battler) -> None:
        if target.item is not Item.NONE and target.ability is not Ability.STICKY_HOLD:
            target.lose_item()
            target.knocked_off = True


class Thief(Effect):
    """And Covet."""

    def after_hit(self, user: Battler, target: Battler) -> None:
        if user.item is not Item.NONE or target.item is Item.NONE or user.knocked_off:
            return
        if target.ability is not Ability.STICKY_HOLD and not target.knocked_off:
            loot, target.item, target.shown.item = target.item, Item.NONE, True
            receive(user, loot)


class Trick(Effect):
    def affects(self, user: Battler, target: Battler) -> bool:
        return target.ability is not Ability.STICKY_HOLD

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        ours, theirs = user.item, target.item
        if user.knocked_off or target.knocked_off or Item.MAIL in (ours, theirs):
            return
        if ours is not Item.NONE or theirs is not Item.NONE:
            receive(target, ours)
            receive(user, theirs)


class Recycle(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        item = user.side.used_item
        if user.item is Item.NONE and item is not Item.NONE:
            user.side.used_item = Item.NONE
            receive(user, item)
