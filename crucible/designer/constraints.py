"""What a designed Team must keep, must not have, and may change."""

from dataclasses import dataclass, field

from crucible.dex.species import species_named
from crucible.dex.team import TEAM_SIZE, PokemonSet, Team
from crucible.errors import UsageError
from crucible.showdown.server import Server
from crucible.teams import spelling
from crucible.teams.keep import Kept, Names, identity, is_same, kept_from, not_kept, species_in


@dataclass(frozen=True)
class Constraints:
    start: Team | None = None
    kept: Kept = field(default_factory=dict)
    banned: frozenset[str] = frozenset()
    max_changes: int | None = None

    def breach(self, team: Team) -> str:
        """Why the Team is not allowed, or ""."""
        members = {member.species: member for member in team.members}
        if len(members) != TEAM_SIZE or len(team.members) != TEAM_SIZE:
            return f"It does not have {TEAM_SIZE} different species."
        if banned := sorted(self.banned & members.keys()):
            return f"{banned[0]} is banned."
        if lacking := not_kept(self.kept, team):
            return lacking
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
        present = {identity(member) for member in team.members}
        originals = self.start.members if self.start else ()
        return [member for member in originals if identity(member) not in present]

    def may_alter(self, member: PokemonSet) -> bool:
        return self.kept.get(member.species) is None

    def may_replace(self, member: PokemonSet) -> bool:
        return member.species not in self.kept


def constraints_from(
    start: Team | None, keep: Names, ban: Names, max_changes: int | None, server: Server
) -> Constraints:
    """Those that contradict each other, or Showdown, are refused."""
    kept = kept_from(keep, start, server)
    named = set(map(species_named, species_in("ban", ban)))
    banned = frozenset(form for form in spelling.SPECIES.values() if species_named(form) in named)
    if both := sorted(banned & kept.keys()):
        raise UsageError(f"{both[0]} is both kept and banned. Drop one of the two.")
    if len(kept) > TEAM_SIZE:
        raise UsageError(f"{len(kept)} Pokémon are to be kept, and a Team has {TEAM_SIZE}.")
    if max_changes is not None:
        _require_enough_changes(start, kept, banned, max_changes)
    return Constraints(start, kept, banned, max_changes)


def _require_enough_changes(
    start: Team | None, kept: Kept, banned: frozenset[str], most: object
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
