"""A Build: a Pokémon as it enters a battle."""

from typing import Final

from crucible.dex.abilities import ABILITIES
from crucible.dex.facts import to_id
from crucible.dex.items import ITEMS
from crucible.dex.moves import FRUSTRATION, HIDDEN_POWER, RETURN, Move, move_of, variant
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import species_named
from crucible.dex.stats import Stats, calculate_stats, lowered_by
from crucible.dex.team import PokemonSet, Team
from crucible.dex.types import DARK, NORMAL

_DARK_POWER: Final = variant(HIDDEN_POWER, DARK, 70)
_FULL_RETURN: Final = variant(RETURN, NORMAL, 102)
_FULL_FRUSTRATION: Final = variant(FRUSTRATION, NORMAL, 102)


class Build:
    """What a set makes of a Pokémon, which no battle changes."""

    def __init__(self, pokemon: Pokemon, stats: Stats, moves: list[Move]) -> None:
        self.pokemon = pokemon
        self.stats = stats
        self.moves = moves
        self.listed = tuple(moves)
        self.gender = pokemon.species.gender  # If it is "", the dice decide.
        self.forme = pokemon.species.name  # This and the next two are only for the log.
        self.is_shiny = False
        self.pokeball = "pokeball"
        self.dislikes = ""  # The flavour of berry, named by its stat.
        self.hidden_power = own_version(moves, _DARK_POWER)
        self.fond_return = own_version(moves, _FULL_RETURN)
        self.frustration = own_version(moves, _FULL_FRUSTRATION)


def build_of(member: PokemonSet) -> Build:
    species = species_named(member.species)
    stats = calculate_stats(species.base_stats, member.level, member.nature, member.evs, member.ivs)
    pokemon = Pokemon(species, member.level, stats)
    pokemon.ability, pokemon.item = ABILITIES[to_id(member.ability)], ITEMS[to_id(member.item)]
    build = Build(pokemon, stats, [move_of(member, name) for name in member.moves])
    build.gender = member.gender or species.gender
    build.forme, build.is_shiny = member.species, member.shiny
    build.pokeball = to_id(member.pokeball) or build.pokeball
    build.dislikes = lowered_by(member.nature)
    build.hidden_power = move_of(member, HIDDEN_POWER.name)
    build.fond_return = move_of(member, RETURN.name)
    build.frustration = move_of(member, FRUSTRATION.name)
    return build


def builds_of(team: Team) -> list[Build]:
    return [build_of(member) for member in team.members]


def own_version(moves: list[Move], usual: Move) -> Move:
    """The Hidden Power, say, that is among `moves`; or else `usual`."""
    for move in moves:
        if move.plain is usual.plain:
            return move
    return usual
