"""What Showdown would send a side when there is a choice to make, as its `|request|`."""

from typing import Any, Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.facts import FACTS, to_id
from crucible.dex.moves import CURSE, FRUSTRATION, HIDDEN_POWER, RETURN, Move
from crucible.dex.types import GHOST
from crucible.dex.view import Ask
from crucible.engine.choices import is_committed, is_held, may_be_trapped, usable_moves
from crucible.engine.state import Battler, MoveSlot, Side
from crucible.engine.telling import condition, details, name_of

Request = dict[str, Any]


_TARGETS: Final[list[str]] = [row["target"] for row in FACTS["moves"].values()]


def request_of(side: Side, player: str) -> Request:
    members = [_member(each) for each in side.in_menu_order()]
    own = {"name": player, "id": f"p{side.index + 1}", "pokemon": members}
    if side.ask is None:
        return {"wait": True, "side": own}
    if side.ask is Ask.TURN:
        return {"active": [_active(side.active)], "side": own}
    request: Request = {"forceSwitch": [True], "side": own}
    if side.foe.ask is None:
        request["noCancel"] = True
    return request


def _member(pokemon: Battler) -> Request:
    build, stats = pokemon.build, pokemon.build.stats
    return {
        "ident": f"p{pokemon.side.index + 1}: {name_of(pokemon)}",
        "details": details(pokemon),
        "condition": condition(pokemon, True),
        "active": pokemon.position == 0,
        "stats": {
            "atk": stats.attack,
            "def": stats.defense,
            "spa": stats.sp_attack,
            "spd": stats.sp_defense,
            "spe": stats.speed,
        },
        "moves": [_listed_id(move) for move in pokemon.listed],
        "baseAbility": to_id(build.pokemon.ability.value),
        "item": to_id(pokemon.item.value),
        "pokeball": build.pokeball,
    }


def _listed_id(move: Move) -> str:
    if move.plain is HIDDEN_POWER:
        return move.id + move.type.name.lower()
    return move.id + str(move.power) if move.plain in (RETURN, FRUSTRATION) else move.id


def _active(pokemon: Battler) -> Request:
    locked = pokemon.volatiles.locked
    if is_committed(pokemon):
        name = "Recharge" if locked is None or pokemon.volatiles.recharge_turns else locked.name
        return {"moves": [{"move": name, "id": to_id(name)}], "trapped": True}
    request: Request = {"moves": _moves(pokemon)}
    if pokemon.foe.volatiles.imprisoning:
        request["maybeDisabled"] = request["maybeLocked"] = True
    if pokemon.side.has_bench():
        if is_held(pokemon) or pokemon.foe.ability is Ability.SHADOW_TAG:
            request["trapped"] = True
        elif may_be_trapped(pokemon):
            request["maybeTrapped"] = True
    return request


def _moves(pokemon: Battler) -> list[Request]:
    usable: i64 = usable_moves(pokemon, False)
    if usable == 0:
        return [{"move": "Struggle", "id": "struggle", "target": "randomNormal", "disabled": False}]
    return [
        _move(pokemon, pokemon.slots[index], index) | {"disabled": usable >> index & 1 == 0}
        for index in range(pokemon.move_count)
    ]


def _move(pokemon: Battler, slot: MoveSlot, index: int) -> Request:
    move, own = slot.move, pokemon.build.moves
    name = move.name
    if move.plain is HIDDEN_POWER:
        name += f" {move.type.name} {move.power}"
    elif move.plain in (RETURN, FRUSTRATION):
        name += f" {move.power}"
    # A copied move has the PP Ups of the move whose place it took.
    has_pp_ups = index < len(own) and own[index].max_pp > own[index].base_pp
    row: Request = {"move": name, "id": move.id, "pp": slot.pp}
    row["maxpp"] = move.max_pp if has_pp_ups else move.base_pp
    if move is CURSE and not pokemon.has_type(GHOST):
        row["target"] = "self"
    elif not pokemon.is_copied(index):  # Mimic and Sketch lose it.
        row["target"] = _TARGETS[move.index]
    return row
