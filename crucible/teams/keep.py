"""`--keep`: the species, and the exact sets, that advice may not touch."""

import os
from collections.abc import Sequence
from functools import lru_cache

from crucible import defaults
from crucible.dex.team import PokemonSet, Team
from crucible.errors import InputError, UsageError
from crucible.showdown.server import Server
from crucible.teams import spelling
from crucible.teams.legality import check
from crucible.teams.reader import read
from crucible.teams.sources import exists
from crucible.util.text import quoted

Names = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
Kept = dict[str, PokemonSet | None]
"""By species: its set, if that too must stay."""

_EXACT = ":set"


def kept_from(keep: Names, start: Team | None, server: Server) -> Kept:
    kept: Kept = {}
    for entry in _entries("keep", keep):
        for species, exact in _kept(entry, start, server):
            earlier = kept.get(species)
            if earlier and exact and not is_same(earlier, exact):
                raise UsageError(f"Two sets of {species} are to be kept. A Team has one: drop one.")
            kept[species] = exact or earlier
    return kept


def species_in(option: str, names: Names) -> list[str]:
    return [_species(name) for entry in _entries(option, names) for name in _split(entry)]


def not_kept(kept: Kept, team: Team) -> str:
    """The first thing that the Team should have and lacks, or ""."""
    members = {member.species: member for member in team.members}
    for species, exact in kept.items():
        if species not in members or (exact and not is_same(exact, members[species])):
            return f"{species}{' and its set' if exact else ''} must be kept."
    return ""


def is_same(one: PokemonSet, other: PokemonSet) -> bool:
    return identity(one) == identity(other)


@lru_cache(maxsize=10_000)
def identity(member: PokemonSet) -> str:
    return Team(name="", members=(member,)).digest


def _entries(option: str, given: object) -> list[str]:
    listed = [given] if isinstance(given, str | os.PathLike) else given
    if not isinstance(listed, Sequence) or not all(
        isinstance(e, str | os.PathLike) for e in listed
    ):
        raise UsageError(f'{option} takes names, as in ["Skarmory", "Blissey"].')
    return [os.fsdecode(entry) for entry in listed]


def _split(entry: str) -> list[str]:
    return [name.strip() for name in entry.split(",") if name.strip()]


def _species(name: str) -> str:
    if spelling.key(name) not in spelling.SPECIES:
        hint = spelling.suggestion(name, spelling.SPECIES) or " Check the name, or the path."
        raise UsageError(f"{quoted(name)} is no Gen 3 Pokémon.{hint}")
    return spelling.SPECIES[spelling.key(name)]


def _kept(entry: str, start: Team | None, server: Server) -> list[tuple[str, PokemonSet | None]]:
    is_name = spelling.key(entry) in spelling.SPECIES and "." not in entry.removeprefix("Mr.")
    if not is_name and (exists(entry) or "\n" in entry.strip()):
        reading = check(read(entry), server, defaults.FORMAT)
        if reading.refusals:
            raise InputError(f"A set to be kept cannot battle.\n{reading.refusals[0]}")
        return [(member.species, member) for team in reading.teams for member in team.members]
    originals = {member.species: member for member in start.members} if start else {}
    kept: list[tuple[str, PokemonSet | None]] = []
    for name in _split(entry):
        species = _species(name.removesuffix(_EXACT))
        if name.endswith(_EXACT) and species not in originals:
            raise UsageError(f"The first Team has no {species}. Keep a file with its set instead.")
        kept.append((species, originals[species] if name.endswith(_EXACT) else None))
    return kept
