"""Major status, confusion and infatuation: who can be given them, and what cures them at once."""

from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.moves import move_named
from crucible.dex.types import FIRE, POISON, STEEL
from crucible.engine.state import Battler
from crucible.engine.volatiles import NOBODY
from crucible.engine.weather import felt_weather

UPROAR: Final = move_named("Uproar")


def inflict(target: Battler, status: Status, by: Battler) -> None:
    """A status from the foe's move or ability."""
    if target.status is Status.NONE and target.side.safeguard == 0:
        afflict(target, status, by)


def afflict(target: Battler, status: Status, by: Battler) -> bool:
    """Give a status, over any other and through Safeguard, as Rest and Yawn do."""
    if target.hp == 0 or target.is_immune_to(status) or _is_prevented(target, status, by):
        return False
    target.set_status(status)
    target.account.afflicted()
    if status is Status.SLEEP:
        target.sleep_turns = target.battle.dice.between(2, 5)
        target.resting = by is target
    elif status is not Status.FREEZE and target.ability is Ability.SYNCHRONIZE:
        inflict(by, Status.POISON if status is Status.TOXIC else status, target)
    if target.item is Item.LUM_BERRY:
        _eat_lum(target)
    return True


def is_stopped_by_ability(target: Battler, status: Status) -> bool:
    """Whether a status move fails in a way that shows the target's ability."""
    if target.status is not Status.NONE or not target.is_immune_to(status):
        return False
    if status is Status.BURN:
        return not target.has_type(FIRE)
    poisons = status is Status.POISON or status is Status.TOXIC
    return not (poisons and (target.has_type(POISON) or target.has_type(STEEL)))


def _is_prevented(target: Battler, status: Status, by: Battler) -> bool:
    if status is Status.SLEEP and (_is_roaring(target) or _is_roaring(target.foe)):
        return True
    if status is Status.FREEZE and felt_weather(target.battle) is Weather.SUN:
        return True
    if target.battle.clauses and by is not target and status in (Status.SLEEP, Status.FREEZE):
        for member in target.side.team:  # The Sleep and Freeze clauses.
            if member.status is status and member.hp > 0 and not member.resting:
                return True
    return False


def _is_roaring(pokemon: Battler) -> bool:
    return pokemon.volatiles.locked is UPROAR and pokemon.hp > 0


def cure(pokemon: Battler) -> None:
    if pokemon.hp > 0 and pokemon.status is not Status.NONE:
        pokemon.set_status(Status.NONE)
        if pokemon.is_active():
            pokemon.volatiles.nightmare = False


def confuse(target: Battler, by: Battler) -> None:
    guarded = target.ability is Ability.OWN_TEMPO or (
        by is not target and target.side.safeguard > 0
    )
    if target.hp > 0 and target.volatiles.confusion == 0 and not guarded:
        target.volatiles.confusion = target.battle.dice.between(2, 5)


def are_opposite_sexes(one: Battler, other: Battler) -> bool:
    return one.gender != other.gender and one.gender != "N" and other.gender != "N"


def attract(target: Battler, by: Battler) -> None:
    free = target.hp > 0 and target.volatiles.attracted_to == NOBODY
    if free and target.ability is not Ability.OBLIVIOUS and are_opposite_sexes(target, by):
        target.volatiles.attracted_to = by.place


def shake_off(pokemon: Battler) -> None:
    """Abilities and items that cure as soon as they can. It is checked after every action."""
    volatiles = pokemon.volatiles
    if pokemon.hp == 0:
        return
    if volatiles.attracted_to != NOBODY:
        _fall_out_of_love(pokemon)
    if volatiles.confusion > 0 and pokemon.ability is Ability.OWN_TEMPO:
        volatiles.confusion = 0
    if pokemon.status is not Status.NONE:
        if pokemon.ability is _ability_against(pokemon.status) or _wakes(pokemon):
            cure(pokemon)
        elif pokemon.item is _berry_against(pokemon.status):
            pokemon.use_up_item()
            cure(pokemon)
    if pokemon.item is Item.LUM_BERRY:
        if pokemon.status is not Status.NONE or volatiles.confusion > 0:
            _eat_lum(pokemon)
    elif pokemon.item is Item.PERSIM_BERRY and volatiles.confusion > 0:
        pokemon.use_up_item()
        volatiles.confusion = 0


def _fall_out_of_love(pokemon: Battler) -> None:
    foe = pokemon.foe
    gone = foe.fainted or foe.place != pokemon.volatiles.attracted_to
    if gone or pokemon.ability is Ability.OBLIVIOUS:
        pokemon.volatiles.attracted_to = NOBODY
    elif pokemon.item is Item.MENTAL_HERB:
        pokemon.use_up_item()
        pokemon.volatiles.attracted_to = NOBODY


def _eat_lum(pokemon: Battler) -> None:
    pokemon.use_up_item()
    cure(pokemon)
    pokemon.volatiles.confusion = 0


def _wakes(pokemon: Battler) -> bool:
    return pokemon.status is Status.SLEEP and pokemon.ability is Ability.VITAL_SPIRIT


def _ability_against(status: Status) -> Ability:
    match status:
        case Status.BURN:
            return Ability.WATER_VEIL
        case Status.FREEZE:
            return Ability.MAGMA_ARMOR
        case Status.PARALYSIS:
            return Ability.LIMBER
        case Status.SLEEP:
            return Ability.INSOMNIA
    return Ability.IMMUNITY


def _berry_against(status: Status) -> Item:
    match status:
        case Status.BURN:
            return Item.RAWST_BERRY
        case Status.FREEZE:
            return Item.ASPEAR_BERRY
        case Status.PARALYSIS:
            return Item.CHERI_BERRY
        case Status.SLEEP:
            return Item.CHESTO_BERRY
    return Item.PECHA_BERRY
