"""What a side may choose. An action is as in `dex.view`: a move slot, or `SWITCH` plus a place."""

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.moves import STRUGGLE, Move
from crucible.dex.types import STEEL
from crucible.dex.view import SWITCH, Ask
from crucible.engine.hindrances import is_imprisoned
from crucible.engine.state import Battler, Side


def legal_actions(side: Side) -> i64:
    """A bit for each action. A side with no move to pick has slot 0: Struggle, or its lock."""
    if side.ask is None:
        return 0
    actions: i64 = 0
    if side.ask is Ask.TURN:
        actions = max(usable_moves(side.active, True), 1)
        if is_trapped(side.active):
            return actions
    for member in side.team:
        if member.hp > 0 and member is not side.active:
            actions |= 1 << SWITCH + member.place
    return actions


def usable_moves(pokemon: Battler, heeding_imprison: bool) -> i64:
    """A bit for each slot. Showdown does not say what Imprison has sealed until one is tried."""
    if is_committed(pokemon):
        return 0
    usable: i64 = 0
    for index in range(pokemon.move_count):
        slot = pokemon.slots[index]
        sealed = heeding_imprison and is_imprisoned(pokemon, slot.move)
        if slot.pp > 0 and not sealed and not _is_forbidden(pokemon, slot.move.plain):
            usable |= 1 << index
    return usable


def chosen_move(pokemon: Battler, slot: i64) -> Move:
    locked = pokemon.volatiles.locked
    if locked is not None:
        return locked
    return pokemon.slots[slot].move if usable_moves(pokemon, True) != 0 else STRUGGLE


def is_committed(pokemon: Battler) -> bool:
    """To recharging, or to a move of several turns."""
    return pokemon.volatiles.locked is not None or pokemon.volatiles.recharge_turns > 0


def is_held(pokemon: Battler) -> bool:
    """By a move, for all to see."""
    volatiles = pokemon.volatiles
    bound = volatiles.bound_turns > 0 and volatiles.bound_by == pokemon.foe.place
    return bound or volatiles.held or volatiles.rooted


def is_trapped(pokemon: Battler) -> bool:
    foe = pokemon.foe
    if is_held(pokemon) or is_committed(pokemon):
        return True
    if foe.ability is Ability.MAGNET_PULL:
        return pokemon.has_type(STEEL)
    if foe.ability is Ability.ARENA_TRAP:
        return pokemon.is_grounded()
    return foe.ability is Ability.SHADOW_TAG


def may_be_trapped(pokemon: Battler) -> bool:
    """Showdown warns of any trapping ability that the foe's species could have."""
    foe = pokemon.foe
    types_unknown = pokemon.volatiles.transformed
    if foe.ability is Ability.MAGNET_PULL and (types_unknown or pokemon.has_type(STEEL)):
        return True
    grounded = pokemon.is_grounded() or (types_unknown and pokemon.ability is not Ability.LEVITATE)
    for ability in foe.species.abilities:
        if ability is Ability.SHADOW_TAG and pokemon.ability is not Ability.SHADOW_TAG:
            return True
        if ability is Ability.ARENA_TRAP and grounded:
            return True
    return foe.ability is Ability.ARENA_TRAP and grounded


def _is_forbidden(pokemon: Battler, move: Move) -> bool:
    volatiles = pokemon.volatiles
    if volatiles.choice_lock is not None and move is not volatiles.choice_lock:
        return True
    encore = volatiles.encore
    if encore is not None and move is not encore and pokemon.slot_of(encore) is not None:
        return True
    if volatiles.tormented and move is volatiles.last_move:
        return True
    return move is volatiles.disabled or (volatiles.taunt_turns > 0 and not move.is_attack)
