"""Weather, and the abilities that silence or follow it."""

from typing import Final

from mypy_extensions import i64

from crucible.dex import types
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Weather
from crucible.dex.items import Item
from crucible.dex.species import species_named
from crucible.engine.state import Battle, Battler
from crucible.engine.telling import from_ability, tell, tell_weather

CASTFORM: Final = species_named("Castform")
FOR_GOOD: Final = 0

_CLAW_SPEED: Final = 65535
_FORMES: Final = {
    Weather.NONE: ("Castform", types.NORMAL),
    Weather.HAIL: ("Castform-Snowy", types.ICE),
    Weather.RAIN: ("Castform-Rainy", types.WATER),
    Weather.SUN: ("Castform-Sunny", types.FIRE),
}


def felt_weather(battle: Battle) -> Weather:
    """The weather, unless Air Lock or Cloud Nine is out."""
    weather = battle.weather
    if weather is not Weather.NONE and (_silences(battle.p1.active) or _silences(battle.p2.active)):
        return Weather.NONE
    return weather


def _silences(pokemon: Battler) -> bool:
    return pokemon.stills_weather() and not pokemon.fainted


def set_weather(by: Battler, weather: Weather, turns: i64) -> bool:
    """A move cannot prolong weather. An ability makes it last for good."""
    battle = by.battle
    if weather is battle.weather and (turns != FOR_GOOD or battle.weather_turns == FOR_GOOD):
        return False
    battle.weather, battle.weather_turns = weather, turns
    if turns == FOR_GOOD:
        tell_weather(battle, from_ability(by), by)
    else:
        tell_weather(battle)
    if weather is Weather.SAND:
        by.account.started_sand()
    _forecast_for_both(battle)
    return True


def end_weather(battle: Battle) -> None:
    battle.weather = Weather.NONE
    tell_weather(battle)
    _forecast_for_both(battle)


def _forecast_for_both(battle: Battle) -> None:
    first = battle.faster().active
    forecast(first)
    forecast(first.foe)


def forecast(pokemon: Battler) -> None:
    if pokemon.ability is not Ability.FORECAST or pokemon.build.pokemon.species is not CASTFORM:
        return
    weather = felt_weather(pokemon.battle)
    forme = Weather.NONE if weather is Weather.SAND else weather
    volatiles = pokemon.volatiles
    if forme is not volatiles.forme and not volatiles.transformed and not pokemon.fainted:
        volatiles.forme = forme
        name, pokemon.type1 = _FORMES[forme]
        pokemon.type2 = types.TYPELESS
        tell(pokemon, "-formechange", f"{name}|[msg]|[from] ability: Forecast")


def change_ability(pokemon: Battler, ability: Ability) -> None:
    """In Gen 3 the new ability does not start, as it would on entering. The old one ends."""
    silenced = _silences(pokemon)
    if pokemon.flash_fire and pokemon.hp > 0:
        tell(pokemon, "-end", "ability: Flash Fire|[silent]")
    pokemon.ability, pokemon.flash_fire = Ability.NONE, False
    if silenced:
        forecast(pokemon.foe)
    pokemon.ability = ability


def action_speed(pokemon: Battler) -> i64:
    if pokemon.item is Item.QUICK_CLAW and pokemon.battle.quick_claws:
        return _CLAW_SPEED
    if pokemon.fainted:  # Its ability and item no longer count.
        return pokemon.speed
    return pokemon.effective_speed(felt_weather(pokemon.battle))
