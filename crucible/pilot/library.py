"""The set library: what Gen 3 OU's Pokémon usually run."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from crucible.dex.facts import Row
from crucible.dex.hidden_power import hidden_power_ivs
from crucible.dex.stats import PERFECT_IVS, Stats
from crucible.dex.team import PokemonSet


@dataclass(frozen=True)
class LibrarySet:
    name: str
    weight: float  # Its share among the sets of its species.
    member: PokemonSet


@cache
def library() -> dict[str, list[LibrarySet]]:
    """The sets of each species that has any, by its name."""
    return {
        species: [_library_set(species, row) for row in rows]
        for species, rows in _table("sets.toml").items()
    }


@cache
def popularity() -> dict[str, int]:
    """The percentage of Teams that have each species of the library."""
    return _table("species.toml")


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(files("crucible.pilot").joinpath(name).read_text(encoding="utf-8"))


def _library_set(species: str, row: Row) -> LibrarySet:
    hidden = [move.split()[-1] for move in row["moves"] if move.startswith("Hidden Power ")]
    member = PokemonSet(
        species=species,
        moves=tuple(row["moves"]),
        item=row["item"],
        ability=row["ability"],
        nature=row["nature"],
        evs=Stats(*row["evs"]),
        ivs=hidden_power_ivs(hidden[0]) if hidden else PERFECT_IVS,
    )
    return LibrarySet(row["name"], float(row["weight"]), member)
