"""Using up a held item. `items`, `status` and `boosts` say when."""

from crucible.dex.items import Item
from crucible.engine.state import Battler
from crucible.engine.telling import tell


def use_up_item(pokemon: Battler) -> None:
    item = pokemon.item
    if pokemon.battle.log is not None:
        is_herb = item is Item.WHITE_HERB or item is Item.MENTAL_HERB
        tell(pokemon, "-enditem", item.value if is_herb else f"{item.value}|[eat]")
    pokemon.side.used_item = item
    pokemon.lose_item()
