"""Moves that take, trade or restore an item."""

from crucible.dex.abilities import Ability
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.engine.effect import Effect
from crucible.engine.items import receive
from crucible.engine.state import Battler
from crucible.engine.telling import fail, tell


class KnockOff(Effect):
    """In Gen 3 its victim can neither take nor be given another."""

    def after_hit(self, user: Battler, target: Battler) -> None:
        if target.item is not Item.NONE and not _holds_on(target):
            tell(target, "-enditem", f"{target.item.value}|[from] move: Knock Off", user)
            target.lose_item()
            target.knocked_off = True


class Thief(Effect):
    def after_hit(self, user: Battler, target: Battler) -> None:
        if user.item is not Item.NONE or target.item is Item.NONE:
            return
        if not (user.knocked_off or target.knocked_off or _holds_on(target)):
            loot = target.item
            target.lose_item()
            receive(user, loot)
            self.tell_theft(user, target, loot)

    def tell_theft(self, user: Battler, target: Battler, loot: Item) -> None:
        tell(target, "-enditem", f"{loot.value}|[silent]|[from] move: Thief", user)
        tell(user, "-item", f"{loot.value}|[from] move: Thief", target)


class Covet(Thief):
    def tell_theft(self, user: Battler, target: Battler, loot: Item) -> None:
        tell(user, "-item", f"{loot.value}|[from] move: Covet", target)


class Trick(Effect):
    def affects(self, user: Battler, target: Battler) -> bool:
        return target.ability is not Ability.STICKY_HOLD

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        ours, theirs = user.item, target.item
        is_stuck = user.knocked_off or target.knocked_off or Item.MAIL in (ours, theirs)
        if is_stuck or (ours is Item.NONE and theirs is Item.NONE):
            fail(user)
        else:
            tell(user, "-activate", "move: Trick", target)
            _trade(target, ours)
            _trade(user, theirs)


class Recycle(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        item = user.side.used_item
        if user.item is Item.NONE and item is not Item.NONE:
            user.side.used_item = Item.NONE
            tell(user, "-item", f"{item.value}|[from] move: Recycle")
            receive(user, item)
        else:
            fail(user)


def _holds_on(target: Battler) -> bool:
    if target.ability is Ability.STICKY_HOLD:
        tell(target, "-activate", "ability: Sticky Hold")
    return target.ability is Ability.STICKY_HOLD


def _trade(pokemon: Battler, item: Item) -> None:
    given = pokemon.item
    receive(pokemon, item)
    if item is Item.NONE:
        tell(pokemon, "-enditem", f"{given.value}|[silent]|[from] move: Trick")
    else:
        tell(pokemon, "-item", f"{item.value}|[from] move: Trick")
