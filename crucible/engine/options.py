"""A side's legal actions, by the names that a person would give them."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.view import SWITCH
from crucible.engine.choices import chosen_move, legal_actions
from crucible.engine.state import Battler, Side

SWITCH_TO: Final = "Switch to "


def options_of(side: Side) -> dict[str, int]:
    """Such as "Surf" and "Switch to Blissey". It is empty if the side is not asked."""
    options: dict[str, int] = {}
    legal: i64 = 0 if side.battle.is_over() else legal_actions(side)
    if legal & 1:
        options[_first_move(side.active)] = 0
    for slot in range(1, SWITCH):
        if legal >> slot & 1:
            options[side.active.slots[slot].move.name] = slot
    for member in side.team:
        if legal >> SWITCH + member.place & 1:
            options[SWITCH_TO + member.build.pokemon.species.name] = SWITCH + member.place
    return options


def _first_move(pokemon: Battler) -> str:
    """The first slot also stands for any move that is forced on it."""
    return "Recharge" if pokemon.volatiles.recharge_turns > 0 else chosen_move(pokemon, 0).name
