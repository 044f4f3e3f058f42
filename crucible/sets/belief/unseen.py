"""What the foe's unseen Pokémon are likely to be, going by the partners of those seen."""

from functools import cache
from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Weather
from crucible.dex.damage import is_rolled
from crucible.dex.items import Item
from crucible.dex.moves import Move, move_named, variant
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import Species, species_named
from crucible.dex.types import GHOST, STEEL, TYPES
from crucible.dex.view import sighted
from crucible.pilots.rules.fight import share
from crucible.sets.library import FITTED
from crucible.sets.memo import remember
from crucible.sets.odds import total
from crucible.sets.profile import STRANGER, foe_profile

_CONSIDERED: Final = 48  # The most popular species.
_MOST_REMEMBERED: Final = 10_000
_STANDARD_POWER: Final = 100

# The first roles of `_Candidate.roles`.
_ARENA_TRAP: Final = 0
_MAGNET_PULL: Final = 1
_GHOST: Final = 2


class _Candidate:
    def __init__(self, name: str, popularity: int) -> None:
        self.species: Final = species_named(name)
        self.popularity: Final = float(popularity)
        profile = foe_profile(FITTED, sighted(self.species, 100), False)
        pokemon, kit = profile.pokemon, profile.kit
        self.roles: Final = [
            float(pokemon.ability is Ability.ARENA_TRAP),
            float(pokemon.ability is Ability.MAGNET_PULL),
            float(pokemon.has_type(GHOST)),
            float(pokemon.has_type(STEEL)),
            float(pokemon.ability is Ability.SAND_STREAM),
            float(pokemon.is_grounded()),
            float(pokemon.speed > 330),
            *(kit.spin, kit.spikes, kit.phaze, kit.pursuit, kit.explosion, kit.set_up),
            kit.recovery,
        ]
        # What an ordinary Pokémon's attack of each type takes from it.
        attacks = [variant(move_named("Tackle"), each, _STANDARD_POWER) for each in TYPES.values()]
        self.taken: Final = [
            share(STRANGER.pokemon, pokemon, move, Weather.NONE, False) for move in attacks
        ]


class Unseen:
    """Each figure is the mean for one unseen Pokémon."""

    def __init__(self, seen: tuple[Species, ...]) -> None:
        candidates = _candidates()
        odds = [0.0 if each.species in seen else each.popularity for each in candidates]
        for species in seen:
            for index, pull in enumerate(_pulls(species)):
                odds[index] *= pull
        self.species: Final = [each.species for each in candidates]
        self.odds: Final = odds  # Of each of those.
        self.roles: Final = _means([each.roles for each in candidates], odds)
        self._taken: Final = _means([each.taken for each in candidates], odds)

    def damage_from(self, user: Pokemon, move: Move) -> float:
        """Roughly the share of its HP that an attack takes, with no boosts."""
        if not is_rolled(move):
            return 0.0
        stat = float(user.sp_attack if move.special else user.attack) * 100.0 / float(user.level)
        stat *= 1.5 if user.item is Item.CHOICE_BAND and not move.special else 1.0
        power = float(move.power) * (1.5 if user.has_type(move.type) else 1.0)
        standard = float(_STANDARD_POWER * STRANGER.pokemon.attack)
        return self._taken[move.type.index] * stat * power / standard

    def chance_to_trap(self, target: Pokemon) -> float:
        by_magnet = self.roles[_MAGNET_PULL] if target.has_type(STEEL) else 0.0
        return by_magnet + (self.roles[_ARENA_TRAP] if target.is_grounded() else 0.0)

    def chance_of_ghost(self) -> float:
        return self.roles[_GHOST]


_KNOWN: Final[dict[tuple[Species, ...], Unseen]] = {}


def unseen_beside(seen: list[Species]) -> Unseen:
    key = tuple(sorted(seen, key=lambda species: species.name))
    return _KNOWN.get(key) or remember(_KNOWN, key, Unseen(key), _MOST_REMEMBERED)


@cache
def _candidates() -> list[_Candidate]:
    return [_Candidate(name, count) for name, count in [*FITTED.popularity.items()][:_CONSIDERED]]


@cache
def _pulls(species: Species) -> list[float]:
    partners = FITTED.partners.get(species.name, {})
    return [partners.get(each.species.name, 1.0) for each in _candidates()]


def _means(rows: list[list[float]], odds: list[float]) -> list[float]:
    whole = total(odds)
    means = []
    for column in range(len(rows[0])):
        mean = 0.0
        for index, row in enumerate(rows):
            mean += row[column] * odds[index]
        means.append(mean / whole)
    return means
