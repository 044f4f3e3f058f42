"""Held items that act by themselves. Those that change a number are where that number is found."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.items import Item
from crucible.dex.stats import MAX_STAGE, STAT_IDS, boosts_from
from crucible.engine.boosts import boost, focus, white_herb
from crucible.engine.health import heal
from crucible.engine.item_use import use_up_item
from crucible.engine.state import Battle, Battler
from crucible.engine.status import Cause, confuse, shake_off
from crucible.engine.telling import tell

_PINCH_BOOSTS: Final = {
    Item.LIECHI_BERRY: boosts_from({"atk": 1}),
    Item.GANLON_BERRY: boosts_from({"def": 1}),
    Item.PETAYA_BERRY: boosts_from({"spa": 1}),
    Item.APICOT_BERRY: boosts_from({"spd": 1}),
    Item.SALAC_BERRY: boosts_from({"spe": 1}),
}
# Each confuses a Pokémon whose nature lowers that stat.
_FLAVOURS: Final = {
    Item.FIGY_BERRY: "atk",
    Item.IAPAPA_BERRY: "def",
    Item.WIKI_BERRY: "spa",
    Item.AGUAV_BERRY: "spd",
    Item.MAGO_BERRY: "spe",
}


def update(battle: Battle) -> None:
    """Let whatever is waiting for a condition act on it."""
    first = battle.faster().active
    _update(first)
    _update(first.foe)


def _update(pokemon: Battler) -> None:
    shake_off(pokemon)
    if pokemon.item is Item.LEPPA_BERRY and pokemon.hp > 0:
        _leppa_berry(pokemon)


def use_item_at_end_of_turn(pokemon: Battler) -> None:
    if pokemon.item is Item.LEFTOVERS:
        if heal(pokemon, pokemon.max_hp >> 4, "[from] item: Leftovers"):
            pokemon.shown.item = True
    elif pokemon.hp * 2 <= pokemon.max_hp and pokemon.item is not Item.CHOICE_BAND:
        _healing_berry(pokemon)
        if pokemon.hp * 4 <= pokemon.max_hp:
            _pinch_berry(pokemon)


def shell_bell(user: Battler, dealt: i64) -> None:
    rings = user.item is Item.SHELL_BELL and dealt > 0
    if rings and heal(user, dealt >> 3, "[from] item: Shell Bell", user.foe):
        user.shown.item = True


def receive(pokemon: Battler, item: Item) -> None:
    """By Trick, Thief or Recycle, in plain sight."""
    pokemon.item, pokemon.item_regained, pokemon.shown.item = item, True, True
    white_herb(pokemon)


def _healing_berry(pokemon: Battler) -> None:
    berry = pokemon.item
    if berry is Item.ORAN_BERRY or berry is Item.SITRUS_BERRY:
        _eat_restorative(pokemon)
        heal(pokemon, 10 if berry is Item.ORAN_BERRY else 30, _from(berry))
    elif berry in _FLAVOURS:
        _eat_restorative(pokemon)
        heal(pokemon, pokemon.max_hp >> 3, _from(berry))
        if _FLAVOURS[berry] == pokemon.build.dislikes:
            confuse(pokemon, pokemon, Cause.BERRY)


def _pinch_berry(pokemon: Battler) -> None:
    berry = pokemon.item
    if berry in _PINCH_BOOSTS:
        use_up_item(pokemon)
        boost(pokemon, _PINCH_BOOSTS[berry], detail=_from(berry))
    elif berry is Item.LANSAT_BERRY:
        use_up_item(pokemon)
        focus(pokemon)
    elif berry is Item.STARF_BERRY:
        use_up_item(pokemon)
        stages = zip(STAT_IDS[1:], pokemon.boosts.stages(), strict=False)
        if open_stats := [stat for stat, stage in stages if stage < MAX_STAGE]:
            chosen = open_stats[pokemon.battle.dice.below(len(open_stats))]
            boost(pokemon, boosts_from({chosen: 2}), detail=_from(berry))


def _leppa_berry(pokemon: Battler) -> None:
    for index in range(pokemon.move_count):
        slot = pokemon.slots[index]
        if slot.pp == 0:
            _eat_restorative(pokemon)
            slot.pp = min(10, slot.move.max_pp)
            tell(pokemon, "-activate", f"item: Leppa Berry|{slot.move.name}|[consumed]")
            return


def _from(berry: Item) -> str:
    return f"[from] item: {berry.value}"


def _eat_restorative(pokemon: Battler) -> None:
    use_up_item(pokemon)
    pokemon.stale = pokemon.stale or pokemon.item_regained
