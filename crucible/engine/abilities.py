"""Abilities that act on entering, on being attacked, and at the end of the turn.

Those that change a number or grant an immunity are where that rule is found.
"""

from typing import Final

from mypy_extensions import i64

from crucible.dex import types
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import doublings
from crucible.dex.moves import Move, move_named
from crucible.dex.stats import MAX_STAGE, boosts_from
from crucible.engine.boosts import boost, impose
from crucible.engine.health import heal, hurt
from crucible.engine.ledger import Source
from crucible.engine.state import Battler
from crucible.engine.status import Cause, attract, cure, inflict
from crucible.engine.telling import from_ability, tell, tell_owner
from crucible.engine.weather import FOR_GOOD, change_ability, felt_weather, forecast, set_weather

THUNDER_WAVE: Final = move_named("Thunder Wave")

_INTIMIDATE: Final = boosts_from({"atk": -1})
_SPEED_BOOST: Final = boosts_from({"spe": 1})
_SPORES: Final = [Status.SLEEP, Status.PARALYSIS, Status.POISON]


def start_ability(pokemon: Battler) -> None:
    foe = pokemon.foe
    match pokemon.ability:
        case Ability.SAND_STREAM:
            set_weather(pokemon, Weather.SAND, FOR_GOOD)
        case Ability.INTIMIDATE:
            if foe.volatiles.substitute == 0:
                pokemon.shown.ruled_out |= pokemon.side.witness.has(pokemon, Ability.INTIMIDATE)
                tell(pokemon, "-ability", "Intimidate|boost")
                impose(foe, _INTIMIDATE)
        case Ability.DRIZZLE:
            set_weather(pokemon, Weather.RAIN, FOR_GOOD)
        case Ability.DROUGHT:
            set_weather(pokemon, Weather.SUN, FOR_GOOD)
        case Ability.TRACE:
            if foe.hp > 0:
                pokemon.shown.ruled_out |= pokemon.side.witness.has(pokemon, Ability.TRACE)
                copy_ability(pokemon, foe, "ability: Trace")
        case Ability.FORECAST:
            forecast(pokemon)
        case Ability.PRESSURE:
            tell_owner(pokemon, "-ability", "Pressure|[silent]")


def copy_ability(pokemon: Battler, model: Battler, source: str) -> None:
    old = pokemon.ability
    change_ability(pokemon, model.ability)
    tell(pokemon, "-ability", f"{model.ability.value}|{old.value}|[from] {source}", model)
    pokemon.shown.copied_ability, pokemon.side.witness.is_altered = model.ability, True


def is_immune(target: Battler, attacking: types.Type) -> bool:
    if attacking is types.GROUND:
        return not target.is_grounded()
    if (
        target.volatiles.identified
        and target.has_type(types.GHOST)
        and attacking in (types.NORMAL, types.FIGHTING)
    ):
        return False
    return not (attacking.affects(target.type1) and attacking.affects(target.type2))


def blocks(target: Battler, move: Move) -> bool:
    """Whether the target's ability absorbs or deflects a move that would have hit."""
    is_told = False
    match target.ability:
        case Ability.VOLT_ABSORB if move.type is types.ELECTRIC and move is not THUNDER_WAVE:
            is_told = heal(target, target.max_hp >> 2, from_ability(target), target.foe)
        case Ability.WATER_ABSORB if move.type is types.WATER:
            is_told = heal(target, target.max_hp >> 2, from_ability(target), target.foe)
        case Ability.FLASH_FIRE if move.type is types.FIRE and _catches_fire(target, move):
            is_told, target.flash_fire = not target.flash_fire, True
            if is_told:
                tell(target, "-start", "ability: Flash Fire")
        case Ability.SOUNDPROOF if move.sound:
            pass
        case Ability.STURDY if move.one_hit_ko:
            tell(target, "-immune", from_ability(target))
            return True
        case Ability.WONDER_GUARD if move.is_attack and move.type is not types.TYPELESS:
            if doublings(move.type, target) > 0 and not is_immune(target, move.type):
                return False
            tell(target, "-immune", from_ability(target))
            return True
        case _:
            return False
    if not is_told:
        tell(target, "-immune", from_ability(target))
    target.show_ability()
    return True


def _catches_fire(target: Battler, move: Move) -> bool:
    """Will-O-Wisp lights Flash Fire only if it would otherwise have burned."""
    if move.is_attack:
        return target.status is not Status.FREEZE
    covered = target.volatiles.substitute > 0
    return target.status is Status.NONE and not target.has_type(types.FIRE) and not covered


def react_to_hit(target: Battler, user: Battler, move: Move, dealt: i64) -> None:
    if dealt == 0:
        return
    if target.ability is Ability.COLOR_CHANGE:
        if target.hp > 0 and move.type is not types.TYPELESS and not target.has_type(move.type):
            target.type1, target.type2 = move.type, types.TYPELESS
            tell(target, "-start", f"typechange|{move.type.name}|[from] ability: Color Change")
    elif move.contact:
        _punish_contact(target, user)


def _punish_contact(target: Battler, user: Battler) -> None:
    dice = target.battle.dice
    match target.ability:
        case Ability.ROUGH_SKIN:
            hurt(user, user.max_hp >> 4, Source.OTHER, from_ability(target), target)
        case Ability.STATIC if dice.one_in(3):
            inflict(user, Status.PARALYSIS, target, Cause.ABILITY)
        case Ability.FLAME_BODY if dice.one_in(3):
            inflict(user, Status.BURN, target, Cause.ABILITY)
        case Ability.POISON_POINT if dice.one_in(3):
            inflict(user, Status.POISON, target, Cause.ABILITY)
        case Ability.EFFECT_SPORE if dice.one_in(10):
            inflict(user, _SPORES[dice.below(3)], target, Cause.ABILITY)
        case Ability.CUTE_CHARM if dice.one_in(3) and attract(user, target):
            tell(user, "-start", "Attract|[from] ability: Cute Charm", target)


def use_ability_at_end_of_turn(pokemon: Battler) -> None:
    match pokemon.ability:
        case Ability.SPEED_BOOST if pokemon.volatiles.turns_out > 0:
            if pokemon.boosts.speed < MAX_STAGE:
                tell(pokemon, "-ability", "Speed Boost|boost")
                boost(pokemon, _SPEED_BOOST)
        case Ability.RAIN_DISH if felt_weather(pokemon.battle) is Weather.RAIN:
            heal(pokemon, pokemon.max_hp >> 4, from_ability(pokemon))
        case Ability.SHED_SKIN if pokemon.status is not Status.NONE:
            if pokemon.battle.dice.below(100) < 33:
                tell(pokemon, "-activate", "ability: Shed Skin")
                cure(pokemon)
