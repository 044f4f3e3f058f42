"""Damage between sets at full health and with no boosts, for asking about thousands at once."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from crucible.calculator.damage import Rolls, name_of, rolls
from crucible.dex.conditions import Weather
from crucible.dex.damage import damage
from crucible.dex.moves import Move
from crucible.dex.team import PokemonSet
from crucible.engine.build import build_of

_USUAL_STRIKES = 3  # Of a move that strikes two to five times.

built = lru_cache(maxsize=20_000)(build_of)


class Hit(NamedTuple):
    """On the highest roll, as a share of the target's HP."""

    share: float
    name: str
    move: Move


def roll_table(
    users: Iterable[PokemonSet], targets: Iterable[PokemonSet], weather: Weather = Weather.NONE
) -> list[list[dict[Move, Rolls]]]:
    """By user and then by target, the `rolls` of each attack."""
    defenders = [built(target).pokemon for target in targets]
    table = []
    for build in map(built, users):
        attacker, attacks = build.pokemon, [move for move in build.moves if move.is_attack]
        table.append(
            [
                {move: rolls(attacker, defender, move, weather) for move in attacks}
                for defender in defenders
            ]
        )
    return table


@lru_cache(maxsize=50_000)
def hits(user: PokemonSet, target: PokemonSet) -> list[Hit]:
    """The attacks that it can use turn after turn, hardest first."""
    attacker, defender = built(user).pokemon, built(target).pokemon
    found = [
        Hit(
            min(move.most_hits, _USUAL_STRIKES)
            * damage(attacker, defender, move, Weather.NONE)
            / int(defender.max_hp),
            name_of(move),
            move,
        )
        for move in built(user).moves
        if move.is_attack and move.priority >= 0 and not (move.explodes or move.charges)
    ]
    return sorted(found, key=lambda hit: -hit.share)


def hardest(user: PokemonSet, target: PokemonSet) -> float:
    return max((hit.share for hit in hits(user, target)), default=0.0)
