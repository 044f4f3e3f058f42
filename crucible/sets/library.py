"""The set libraries: what Gen 3 OU's Pokémon usually run, and with whom.

`FITTED` is fitted to real Teams and usage statistics, by scripts/build/library.py and
scripts/build/habits.py. `WRITTEN` is smaller and model-written, and has only sets. A Pilot's
guesses are part of how it plays, so a library that changes raises the version of every Pilot that
reads it.
"""

import json
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from crucible.dex.facts import Row
from crucible.dex.hidden_power import hidden_power_ivs
from crucible.dex.species import species_named
from crucible.dex.stats import PERFECT_IVS, Stats
from crucible.dex.team import PokemonSet

LEAD = "lead"

Spread = tuple[str, Stats]  # A nature, and EVs.


@dataclass(frozen=True)
class LibrarySet:
    name: str
    weight: float  # Its share among the sets of its species.
    member: PokemonSet


@dataclass(frozen=True)
class Habits:
    """How one species is played, beyond its sets. scripts/build/habits.py fits these."""

    moves: dict[str, float]  # How many real sets have each, as with the next.
    items: dict[str, float]
    smoothing: float  # How many sets' worth of all species' habits are added to those.
    familiarity: float  # From 0 for a species that no real Team has, towards 1.
    move_change: float  # The chance that a real set has another in place of the library's.
    item_change: float
    ability_change: float
    # By partner, or `LEAD`: how much likelier a set is for each move or item that it has.
    partners: dict[str, dict[str, float]]


@dataclass(frozen=True)
class SpeciesUsage:
    """What Smogon's statistics say that players run on one species, each with its share."""

    usage: float
    abilities: dict[str, float]
    items: dict[str, float]
    moves: dict[str, float]
    spreads: dict[Spread, float]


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

    def habits(self, species: str) -> Habits:
        field, row = self._tables["field"], self._tables["habits"].get(species, {})
        # The fewer of its sets were counted, the further a real one strays from the library's.
        novelty = field["few"] / (field["few"] + row.get("count", 0.0))

        def change(what: str) -> float:
            least, most = field[f"least_{what}_change"], field[f"most_{what}_change"]
            return float(least + novelty * (most - least))

        return Habits(
            moves=row.get("moves", {}),
            items=row.get("items", {}),
            smoothing=field["smoothing"],
            familiarity=1.0 - novelty,
            move_change=change("move"),
            item_change=change("item"),
            ability_change=change("ability"),
            partners=row.get("partners", {}),
        )

    def rate_of(self, move: str, is_own_type: bool) -> float:
        """How often a species that can learn a move has it, if the move suits its stats."""
        return float(self._tables["rates"][move][is_own_type])

    def share_of_item(self, item: str) -> float:
        """Over all species."""
        return float(self._tables["items"][item])


class Legality:
    """What a set may have in Gen 3 OU. scripts/build/dex.py asks Showdown."""

    @cached_property
    def _tables(self) -> dict[str, Any]:
        return _json("legal.json")

    @property
    def items(self) -> list[str]:
        return list(self._tables["format"]["items"])

    def learnset(self, species: str) -> int:
        """A bit for each of `ALL_MOVES`."""
        return int(self._tables["species"][species]["moves"], 16)

    def abilities(self, species: str) -> list[str]:
        return list(self._tables["species"][species]["abilities"])

    def clashes(self, species: str) -> dict[str, list[frozenset[str]]]:
        """Groups of moves, items and abilities that no set may have whole, under each member."""
        clashes: dict[str, list[frozenset[str]]] = {}
        for group in self._tables["species"][species]["clashes"]:
            for name in group:
                clashes.setdefault(name, [*self._clauses.get(name, [])]).append(frozenset(group))
        return self._clauses | clashes

    @cached_property
    def _clauses(self) -> dict[str, list[frozenset[str]]]:
        clauses: dict[str, list[frozenset[str]]] = {}
        for group in self._tables["format"]["clashes"]:
            for name in group:
                clauses.setdefault(name, []).append(frozenset(group))
        return clauses


def learnset(species: str) -> list[str]:
    """All that it can learn, in Showdown's order. Unlike `LEGAL`, it includes the few moves that a
    clause forbids, such as Fissure."""
    return _learnsets()[species_named(species).name].split(",")


@cache
def _learnsets() -> dict[str, str]:
    return _json("learnsets.json")


def _json(name: str) -> dict[str, Any]:
    return dict(json.loads(_text(name)))


def _text(name: str) -> str:
    return files("crucible.sets").joinpath("libraries", name).read_text(encoding="utf-8")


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
FITTED = Library(lambda: _json("fitted.json") | _json("habits.json"))
LEGAL = Legality()


def common_sets(species: str) -> list[PokemonSet]:
    """The commonest first."""
    name = species_named(species).name
    sets = FITTED.sets.get(name) or WRITTEN.sets.get(name, [])
    return [each.member for each in sorted(sets, key=lambda each: -each.weight)]
