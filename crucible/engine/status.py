"""Major status, confusion and infatuation: who can be given them, and what cures them at once."""

from enum import Enum, auto
from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.moves import move_named
from crucible.dex.types import FIRE, POISON, STEEL
from crucible.engine.item_use import use_up_item
from crucible.engine.state import Battler
from crucible.engine.telling import fail, from_ability, tell, tell_field, tell_status
from crucible.engine.volatiles import NOBODY
from crucible.engine.weather import felt_weather

UPROAR: Final = move_named("Uproar")


class Cause(Enum):
    """Of a status or confusion. Most that fail do so in silence."""

    MOVE = auto()  # One that is used for this.
    SIDE_EFFECT = auto()
    ABILITY = auto()
    YAWN = auto()
    FATIGUE = auto()  # From Thrash and its like.
    BERRY = auto()


def inflict(target: Battler, status: Status, by: Battler, cause: Cause) -> None:
    if target.status is Status.NONE:
        afflict(target, status, by, cause)
    elif cause is Cause.MOVE and target.status is status:
        tell_status(target, "-fail")
    elif cause is Cause.MOVE:
        fail(by)


def afflict(target: Battler, status: Status, by: Battler, cause: Cause) -> bool:
    """Give a status over any other, as Rest does."""
    if target.hp == 0 or _is_immune(target, status, cause):
        return False
    if _is_prevented(target, status, by, cause):
        return False
    target.set_status(status)
    target.account.afflicted()
    if target.battle.log is not None:
        _tell_affliction(target, by, cause)
    if status is Status.SLEEP:
        target.sleep_turns = target.battle.dice.between(2, 5)
        target.resting = by is target
    elif status is not Status.FREEZE and target.ability is Ability.SYNCHRONIZE:
        inflict(by, Status.POISON if status is Status.TOXIC else status, target, Cause.ABILITY)
    if target.item is Item.LUM_BERRY:
        _eat_lum(target)
    return True


def _tell_affliction(target: Battler, by: Battler, cause: Cause) -> None:
    move, is_asleep = by.volatiles.last_used, target.status is Status.SLEEP
    if is_asleep and cause is Cause.MOVE and move is not None:
        tell_status(target, "-status", f"[from] move: {move.name}")
    elif cause is Cause.ABILITY and not is_asleep:
        tell_status(target, "-status", from_ability(by), by)
    else:
        tell_status(target, "-status")


def _is_immune(target: Battler, status: Status, cause: Cause) -> bool:
    if not target.is_immune_to(status):
        return False
    if cause is Cause.MOVE and _is_immune_by_type(target, status):
        tell(target, "-immune")
    elif cause is Cause.MOVE:
        tell(target, "-immune", from_ability(target))
        target.show_ability()
    return True


def _is_immune_by_type(target: Battler, status: Status) -> bool:
    if status is Status.BURN:
        return target.has_type(FIRE)
    poisons = status is Status.POISON or status is Status.TOXIC
    return poisons and (target.has_type(POISON) or target.has_type(STEEL))


def _is_prevented(target: Battler, status: Status, by: Battler, cause: Cause) -> bool:
    if status is Status.FREEZE and felt_weather(target.battle) is Weather.SUN:
        return True
    if status is Status.SLEEP and (_is_roaring(target) or _is_roaring(target.foe)):
        tell(target, "-fail", "slp|[from] Uproar" + ("|[msg]" if _is_roaring(target) else ""))
        return True
    if by is target:
        return False
    is_aimed = cause is Cause.MOVE or (cause is Cause.ABILITY and by.ability is Ability.SYNCHRONIZE)
    if cause is not Cause.YAWN and is_safeguarded(target, is_aimed):
        return True
    return status in (Status.SLEEP, Status.FREEZE) and _breaks_a_clause(target, status)


def is_safeguarded(target: Battler, is_told: bool) -> bool:
    if target.side.safeguard > 0 and is_told:
        tell(target, "-activate", "move: Safeguard")
    return target.side.safeguard > 0


def _breaks_a_clause(target: Battler, status: Status) -> bool:
    if target.battle.clauses:
        for member in target.side.team:
            if member.status is status and member.hp > 0 and not member.resting:
                clause = "Sleep Clause Mod" if status is Status.SLEEP else "Freeze Clause"
                tell_field(target.battle, f"|-message|{clause} activated.")
                return True
    return False


def _is_roaring(pokemon: Battler) -> bool:
    return pokemon.volatiles.locked is UPROAR and pokemon.hp > 0


def cure(pokemon: Battler, detail: str = "[msg]") -> None:
    """With no `detail`, nothing is said."""
    if pokemon.hp > 0 and pokemon.status is not Status.NONE:
        if detail:
            tell_status(pokemon, "-curestatus", detail)
        pokemon.set_status(Status.NONE)
        if pokemon.is_active() and pokemon.volatiles.nightmare:
            pokemon.volatiles.nightmare = False
            tell(pokemon, "-end", "Nightmare|[silent]")


def confuse(target: Battler, by: Battler, cause: Cause) -> None:
    if target.hp == 0 or target.volatiles.confusion > 0:
        return
    if target.ability is Ability.OWN_TEMPO:
        if cause is Cause.MOVE:
            tell(target, "-immune", "confusion|[from] ability: Own Tempo")
    elif by is target or not is_safeguarded(target, cause is Cause.MOVE):
        target.volatiles.confusion = target.battle.dice.between(2, 5)
        tell(target, "-start", "confusion|[fatigue]" if cause is Cause.FATIGUE else "confusion")


def end_confusion(pokemon: Battler) -> None:
    pokemon.volatiles.confusion = 0
    tell(pokemon, "-end", "confusion")


def unbind(pokemon: Battler, is_silent: bool) -> None:
    """From Wrap or its like."""
    volatiles = pokemon.volatiles
    if volatiles.bound_turns > 0:
        volatiles.bound_turns = 0
        detail = f"{volatiles.bound_with.name}|[partiallytrapped]"
        tell(pokemon, "-end", f"{detail}|[silent]" if is_silent else detail)


def are_opposite_sexes(one: Battler, other: Battler) -> bool:
    return one.gender != other.gender and one.gender != "N" and other.gender != "N"


def attract(target: Battler, by: Battler) -> bool:
    free = target.hp > 0 and target.volatiles.attracted_to == NOBODY
    if free and target.ability is not Ability.OBLIVIOUS and are_opposite_sexes(target, by):
        target.volatiles.attracted_to = by.place
        return True
    return False


def shake_off(pokemon: Battler) -> None:
    """Abilities and items that cure as soon as they can. It is checked after every action."""
    volatiles = pokemon.volatiles
    if pokemon.hp == 0:
        return
    if volatiles.attracted_to != NOBODY:
        _fall_out_of_love(pokemon)
    if volatiles.confusion > 0 and pokemon.ability is Ability.OWN_TEMPO:
        tell(pokemon, "-activate", "ability: Own Tempo")
        end_confusion(pokemon)
    if pokemon.status is not Status.NONE:
        if pokemon.ability is _ability_against(pokemon.status) or _wakes(pokemon):
            tell(pokemon, "-activate", f"ability: {pokemon.ability.value}")
            cure(pokemon)
        elif pokemon.item is _berry_against(pokemon.status):
            use_up_item(pokemon)
            cure(pokemon)
    if pokemon.item is Item.LUM_BERRY:
        if pokemon.status is not Status.NONE or volatiles.confusion > 0:
            _eat_lum(pokemon)
    elif pokemon.item is Item.PERSIM_BERRY and volatiles.confusion > 0:
        use_up_item(pokemon)
        end_confusion(pokemon)


def _fall_out_of_love(pokemon: Battler) -> None:
    foe = pokemon.foe
    if foe.fainted or foe.place != pokemon.volatiles.attracted_to:
        cause = ""
    elif pokemon.ability is Ability.OBLIVIOUS:
        cause = "ability: Oblivious"
    elif pokemon.item is Item.MENTAL_HERB:
        use_up_item(pokemon)
        cause = "item: Mental Herb"
    else:
        return
    pokemon.volatiles.attracted_to = NOBODY
    tell(pokemon, "-end", "Attract|[silent]")
    if cause:
        tell(pokemon, "-end", f"move: Attract|[from] {cause}")


def _eat_lum(pokemon: Battler) -> None:
    use_up_item(pokemon)
    cure(pokemon)
    if pokemon.volatiles.confusion > 0:
        end_confusion(pokemon)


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
