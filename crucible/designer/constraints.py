"""What a designed Team must keep, must not have, and may change."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from crucible import defaults, teams
from crucible.dex.species import species_named
from crucible.dex.team import PokemonSet, Team
from crucible.errors import InputError, UsageError
from crucible.showdown.server import Server
from crucible.teams import spelling
from crucible.teams.reading import TEAM_SIZE
from crucible.teams.sources import exists
from crucible.util.text import quoted

Names = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

_EXACT = ":set"


@dataclass(frozen=True)
class Constraints:
    start: Team | None = None
    kept: dict[str, PokemonSet | None] = field(default_factory=dict)  # With its set, if exact.
    banned: frozenset[str] = frozenset()
    max_changes: int | None = None

    def breach(self, team: Team) -> str:
        """Why the Team is not allowed, or ""."""
        members = {member.species: member for member in team.members}
        if len(members) != TEAM_SIZE or len(team.members) != TEAM_SIZE:
            return f"It does not have {TEAM_SIZE} different species."
        if banned := sorted(self.banned & members.keys()):
            return f"{banned[0]} is banned."
        for species, exact in self.kept.items():
            if species not in members or (exact and not is_same(exact, members[species])):
                return f"{species}{' and its set' if exact else ''} must be kept."
        if self.max_changes is not None and self.changes(team) > self.max_changes:
            return f"It changes more than {self.max_changes} of the first Team's members."
        return ""

    def changes(self, team: Team) -> int:
        """The start's members that are altered or gone, and one more for a change of order."""
        if self.start is None:
            return 0
        before, after = ([each.species for each in one.members] for one in (self.start, team))
        is_reordered = before[0] in after[1:] or after[0] in before[1:]
        return len(self.missing_from(team)) + is_reordered

    def missing_from(self, team: Team) -> list[PokemonSet]:
        present = {_identity(member) for member in team.members}
        originals = self.start.members if self.start else ()
        return [member for member in originals if _identity(member) not in present]

    def may_alter(self, member: PokemonSet) -> bool:
        return self.kept.get(member.species) is None

    def may_replace(self, member: PokemonSet) -> bool:
        return member.species not in self.kept


def constraints_from(
    start: Team | None, keep: Names, ban: Names, max_changes: int | None, server: Server
) -> Constraints:
    """Those that contradict each other, or Showdown, are refused."""
    kept: dict[str, PokemonSet | None] = {}
    for entry in _entries("keep", keep):
        for species, exact in _kept(entry, start, server):
            earlier = kept.get(species)
            if earlier and exact and not is_same(earlier, exact):
                raise UsageError(f"Two sets of {species} are to be kept. A Team has one: drop one.")
            kept[species] = exact or earlier
    named = {
        species_named(_species(name)) for each in _entries("ban", ban) for name in _split(each)
    }
    banned = frozenset(form for form in spelling.SPECIES.values() if species_named(form) in named)
    if both := sorted(banned & kept.keys()):
        raise UsageError(f"{both[0]} is both kept and banned. Drop one of the two.")
    if len(kept) > TEAM_SIZE:
        raise UsageError(f"{len(kept)} Pokémon are to be kept, and a Team has {TEAM_SIZE}.")
    if max_changes is not None:
        _require_enough_changes(start, kept, banned, max_changes)
    return Constraints(start, kept, banned, max_changes)


def is_same(one: PokemonSet, other: PokemonSet) -> bool:
    return _identity(one) == _identity(other)


@lru_cache(maxsize=10_000)
def _identity(member: PokemonSet) -> str:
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
        reading = teams.check(teams.read(entry), server, defaults.FORMAT)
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


def _require_enough_changes(
    start: Team | None, kept: dict[str, PokemonSet | None], banned: frozenset[str], most: object
) -> None:
    if isinstance(most, bool) or not isinstance(most, int) or most < 0:
        raise UsageError(f"max_changes must be a whole number, 0 or more, not {most!r}.")
    if start is None:
        raise UsageError("A limit on changes needs a Team to start from. Give one, or drop it.")
    originals = {member.species: member for member in start.members}
    leaving = len(banned & originals.keys())
    room = TEAM_SIZE - len(originals) + leaving
    altered = [
        s for s, exact in kept.items() if exact and not is_same(originals.get(s, exact), exact)
    ]
    needed = leaving + len(altered) + max(len(kept.keys() - originals.keys()) - room, 0)
    if needed > most:
        raise UsageError(
            f"What is kept and banned takes {needed} changes, and the limit is {most}. Raise it."
        )
    if most == 0 and len(originals) == TEAM_SIZE:
        raise UsageError("With no changes allowed, a Team of six leaves nothing to design.")
