"""The position that a fact speaks of, set up on the engine."""

from dataclasses import replace
from functools import cache

from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.moves import Move, move_named, move_of
from crucible.dex.stats import boosts_from
from crucible.dex.team import PokemonSet
from crucible.engine import turn
from crucible.engine.boosts import impose, white_herb
from crucible.engine.build import Build, build_of
from crucible.engine.items import update
from crucible.engine.state import Battle, Battler, Plan
from crucible.engine.weather import FOR_GOOD, set_weather
from crucible.teams import read
from scripts.validate.claims.checks import Json

_SPIKES_DIVISORS = {1: 8, 2: 6, 3: 4}
_ANY_MOVE = "- Splash\n"  # A set of which no move is known must still be read and built.


@cache
def member_of(paste: str) -> PokemonSet:
    return read(paste if "\n- " in paste else paste + _ANY_MOVE).teams[0].members[0]


def move_in(fact: Json, name: str) -> Move:
    return move_of(member_of(fact["attacker"]["paste"]), name)


def scene(fact: Json, using: str = "") -> Battle:
    """The attacker is the first side. A move that it is `using` is the only one that it has."""
    standings = fact["attacker"], fact["defender"]
    battle = Battle(_builds(standings[0], using), _builds(standings[1], ""), turn_cap=1)
    for standing, side in zip(standings, battle.sides, strict=True):
        _stand(side.active, standing)
    set_weather(battle.p1.active, Weather(fact["weather"]), FOR_GOOD)
    return battle


def has_first_move(battle: Battle, seed: int) -> bool:
    """Whether the first side moves first, when neither side's move has priority."""
    battle.cues, battle.dice.seed, battle.turn_cap = [], seed, 2
    turn.advance(battle)
    battle.quick_claws = False
    turn.commit(battle, 0, 0)
    for side in battle.sides:
        side.move = move_named("Splash")
    turn.advance(battle)
    return battle.p1.plan is Plan.NOTHING


def _builds(standing: Json, using: str) -> list[Build]:
    member = member_of(standing["paste"])
    member = replace(member, moves=(using,)) if using else member
    return [build_of(each) for each in (member, *map(member_of, standing["teammates"]))]


def _stand(pokemon: Battler, standing: Json) -> None:
    side, status = pokemon.side, Status(standing["status"])
    side.reflect, side.light_screen = 5 * standing["reflect"], 5 * standing["light_screen"]
    side.plan = Plan.SWITCH if standing["is_switching"] else Plan.NOTHING
    pokemon.status = status
    if status is not Status.NONE and pokemon.item is not Item.NONE:
        update(side.battle)  # It eats any berry that would have cured it.
        pokemon.status = status
    pokemon.hp = standing["hp"] or pokemon.max_hp
    if standing["spikes"] and pokemon.is_grounded():
        pokemon.hp = max(pokemon.hp - pokemon.max_hp // _SPIKES_DIVISORS[standing["spikes"]], 0)
    pokemon.boosts.add(boosts_from(standing["boosts"]))
    if standing["is_intimidated"]:
        impose(pokemon, boosts_from({"atk": -1}))
    white_herb(pokemon)
