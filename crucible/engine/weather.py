"""Weather, and the abilities that silence or follow it."""

from typing import Final

from mypy_extensions import i64

from crucible.dex import types
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Weather
from crucible.dex.items import Item
from crucible.dex.species import species_named
from crucible.engine.state import Battle, Battler

CASTFORM: Final = species_named("Castform")
FOR_GOOD: Final = 0

_CLAW_SPEED: Final = 65535
_FORME_TYPES: Final = {
    Weather.NONE: types.NORMAL,
    Weather.HAIL: types.ICE,
    Weather.RAIN: types.WATER,
    Weather.SUN: types.FIRE,
}


def felt_weather(battle: Battle) -> Weather:
    """The weather, unless Air Lock or Cloud Nine is out."""
    if _silences(battle.p1.active) or _silences(battle.p2.active):
        return Weather.NONE
    return battle.weather


def _silences(pokemon: Battler) -> bool:
    return pokemon.stills_weather() and not pokemon.fainted


def set_weather(by: Battler, weather: Weather, turns: i64) -> None:
    """A move cannot prolong weather. An ability makes it last for good."""
    battle = by.battle
    if weather is battle.weather and (turns != FOR_GOOD or battle.weather_turns == FOR_GOOD):
        return
    battle.weather, battle.weather_turns = weather, turns
    if weather is Weather.SAND:
        by.account.started_sand()
    forecast(battle.p1.active)
    forecast(battle.p2.active)


def end_weather(battle: Battle) -> None:
    battle.weather = Weather.NONE
    forecast(battle.p1.active)
    forecast(battle.p2.active)


def forecast(pokemon: Battler) -> None:
    if pokemon.ability is not Ability.FORECAST or pokemon.build.pokemon.species is not CASTFORM:
        return
    weather = felt_weather(pokemon.battle)
    forme = Weather.NONE if weather is Weather.SAND else weather
    volatiles = pokemon.volatiles
    if forme is not volatiles.forme and not volatiles.transformed and not pokemon.fainted:
        volatiles.forme = forme
        pokemon.type1, pokemon.type2 = _FORME_TYPES[forme], types.TYPELESS


def change_ability(pokemon: Battler, ability: Ability) -> None:
    """In Gen 3 the new ability does not start, as it would on entering. The old one ends."""
    silenced = _silences(pokemon)
    pokemon.ability, pokemon.flash_fire = Ability.NONE, False
    if silenced:
        forecast(pokemon.foe)
    pokemon.ability = ability


def action_speed(pokemon: Battler) -> i64:
    if pokemon.item is Item.QUICK_CLAW and pokemon.battle.quick_claws:
        return _CLAW_SPEED
    return pokemon.effective_speed(felt_weather(pokemon.battle))
