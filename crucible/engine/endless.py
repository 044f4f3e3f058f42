"""Showdown's Endless Battle Clause, as far as Gen 3 can set it off."""

from typing import Final

from crucible.dex.items import Item
from crucible.dex.moves import move_named
from crucible.engine.choices import is_trapped
from crucible.engine.health import end_battle
from crucible.engine.state import TIE, Battle, Battler, Side
from crucible.engine.telling import tell_field

RECYCLE: Final = move_named("Recycle")

_CYCLING: Final = "started with the rudimentary means to perform restorative berry-cycling"
_GRACE_TURNS: Final = 100
_RESTORATIVES: Final = [
    *(Item.LEPPA_BERRY, Item.ORAN_BERRY, Item.SITRUS_BERRY, Item.FIGY_BERRY),
    *(Item.IAPAPA_BERRY, Item.WIKI_BERRY, Item.AGUAV_BERRY, Item.MAGO_BERRY),
]


def stop_if_endless(battle: Battle) -> bool:
    """When both Pokémon are stale, one by the other's doing, and one side has no way out."""
    p1, p2 = battle.p1, battle.p2
    if battle.turn <= _GRACE_TURNS or not (
        p1.volatiles.skill_swapped or p2.volatiles.skill_swapped
    ):
        return False
    if not (battle.clauses and _is_stale(p1.active) and _is_stale(p2.active)):
        return False
    if _has_way_out(p1) and _has_way_out(p2):
        return False
    first, second = _cycles_berries(p1), _cycles_berries(p2)
    if battle.log is not None and (first or second):
        who = "Each side" if first and second else battle.log.players[int(second)]
        verdict = "." if first and second else " and thus loses."
        tell_field(battle, f"|-message|{who}'s team {_CYCLING}{verdict}")
    end_battle(battle, TIE if first == second else 1 if first else 0)
    return True


def _is_stale(pokemon: Battler) -> bool:
    return pokemon.stale or (pokemon.is_active() and pokemon.volatiles.skill_swapped)


def _has_way_out(side: Side) -> bool:
    fresh = any(member.hp > 0 and not _is_stale(member) for member in side.team)
    return fresh and not is_trapped(side.active)


def _cycles_berries(side: Side) -> bool:
    """Showdown looks for a holder of a berry at or after the first that could restore one."""
    restores = False
    for member in side.in_menu_order():
        build = member.build
        restores = restores or RECYCLE in build.moves or build.pokemon.ability.value == "Pickup"
        if restores and build.pokemon.item in _RESTORATIVES:
            return True
    return False
