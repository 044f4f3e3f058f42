"""The set libraries: what Gen 3 OU's Pokémon usually run, and with whom.

`FITTED` is fitted to real Teams and usage statistics, by scripts/fit_library.py. `WRITTEN` is
smaller and model-written. A Pilot's guesses are part of how it plays, so a library that changes
raises the version of every Pilot that reads it.
"""

import json
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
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


class Library:
    """It is read on first use. Each table is by the name of a species."""

    def __init__(self, read: Callable[[], dict[str, Any]]) -> None:
        self._read = read

    @cached_property
    def _tables(self) -> dict[str, Any]:
        return self._read()

    @cached_property
    def sets(self) -> dict[str, list[LibrarySet]]:
        return {
            species: [_library_set(species, row) for row in rows]
            for species, rows in self._tables["sets"].items()
        }

    @cached_property
    def popularity(self) -> dict[str, int]:
        """How many Teams have each species: of 100 in `WRITTEN`, and of 10,000 in `FITTED`."""
        return dict(self._tables["popularity"])

    @cached_property
    def partners(self) -> dict[str, dict[str, float]]:
        """How much likelier a second species is on a Team that has the first. If absent, 1."""
        return dict(self._tables.get("partners", {}))


def _text(name: str) -> str:
    return files("crucible.pilots").joinpath("libraries", name).read_text(encoding="utf-8")


def _written() -> dict[str, Any]:
    return {
        "sets": tomllib.loads(_text("sets.toml")),
        "popularity": tomllib.loads(_text("species.toml")),
    }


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
    return LibrarySet(row.get("name", ""), float(row["weight"]), member)


WRITTEN = Library(_written)
FITTED = Library(lambda: dict(json.loads(_text("fitted.json"))))
