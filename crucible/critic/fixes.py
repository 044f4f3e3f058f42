"""A Weakness and a Fix for it: how large a change that is, and who could take a member's place."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from crucible.calculator.fresh import built
from crucible.claims.claim import Claim
from crucible.dex.team import TEAM_SIZE, PokemonSet, Team
from crucible.sets.alternatives import COMMON, attacks_with, partner_odds, played
from crucible.sets.edits import move_names, with_member
from crucible.sets.library import FITTED
from crucible.sets.matchups import flaws
from crucible.teamwork.roles import Role, lost_jobs

SPREAD, MOVE, SET, MEMBER = range(4)  # The sizes of a change. A lead or an item is as a move.

# What ends each kind of damage that is not by attacks.
REMEDY_MOVES = {
    "spikes": ("Rapid Spin",),
    "status": ("Heal Bell", "Aromatherapy"),
    "sand": ("Rain Dance", "Sunny Day"),
}

SEVERAL = "several"  # The kind of Weakness that a combination of fixes is filed under.

Author = Literal["evidence", "model"]

_USUAL_SET = 0.03  # Of its species, for a set that a newcomer may have.


@dataclass(frozen=True)
class Fix:
    team: Team
    benchmark: str = ""  # What a new spread reaches.


@dataclass(frozen=True, kw_only=True, eq=False)
class Weakness:
    kind: str  # Such as "item" or "lead".
    title: str
    reasons: Sequence[Claim | None] = ()  # How it loses games. With none, it is never shown.
    evidence: list[str]  # Ids of facts, from `facts_of`.
    archetypes: list[str]  # Those that exploit it.
    fixes: Iterable[Fix]  # The likeliest first.
    pokemon: str | None = None
    part: str | None = None  # What is at fault, such as a move or a type.
    foe_set: PokemonSet | None = None
    meant_to_stop: Sequence[str] = ()  # The members that should deal with `foe_set`.
    is_a_guess: bool = False  # Nothing shows it but a fix that gains.
    plain: bool = False  # Any player would call it a mistake, whatever the Pilot makes of it.
    severity: float = 0.0  # Orders those that are not plain, before any battle.
    found_by: Author = "evidence"
    opinion: str = ""  # A model's own words, which nothing has checked.

    @property
    def claims(self) -> list[Claim]:
        return [*filter(None, self.reasons)]

    @property
    def mechanism(self) -> str:
        return self.opinion or " ".join(each.text for each in self.claims)


def size_of(base: Team, changed: Team) -> int:
    before = {member.species: member for member in base.members}
    sizes = [MOVE if changed.members[0].species != base.members[0].species else SPREAD]
    for new in changed.members:
        if old := before.get(new.species):
            swapped = len({*move_names(new)} - {*move_names(old)}) + (new.item != old.item)
            sizes.append(min(swapped, SET))
        else:
            sizes.append(MEMBER)
    return max(sizes)


def essence(team: Team) -> object:
    """It is the same for Teams that differ only in the order of their moves, or of their bench."""
    sets = frozenset(
        (each.species, each.item, each.ability, frozenset(move_names(each)), _used_stats(each))
        for each in team.members
    )
    return team.members[0].species, sets


def _used_stats(member: PokemonSet) -> object:
    """An Attack IV does not tell two sets apart unless they attack with it."""
    build = built(member)
    stats = build.stats if "atk" in attacks_with(member) else build.stats._replace(attack=0)
    return stats, member.level, frozenset(int(move.power) for move in build.moves)


def combined(base: Team, first: Team, second: Team) -> Team | None:
    """With both sets of changes. None if they are to one place, or bring one species twice."""
    members = []
    for old, one, other in itertools.zip_longest(base.members, first.members, second.members):
        if old not in (one, other):
            return None
        members.append(other if one == old else one)
    is_distinct = len({member.species for member in members}) == len(members)
    return replace(base, members=tuple(members)) if is_distinct else None


def is_sound(base: Team, roles: Sequence[Role], changed: Team) -> bool:
    """Whether it keeps the jobs that the Team is built around, and adds no flaw."""
    return not any(job.key for job in lost_jobs(roles, changed)) and flaws(changed) <= flaws(base)


def replacements(
    team: Team,
    roles: Sequence[Role],
    places: Sequence[int],
    wanted: Callable[[PokemonSet], bool] = lambda member: True,
) -> Iterator[Fix]:
    """For each place in turn, its next likeliest newcomer. An empty place is filled instead."""
    places = [len(team.members)] if len(team.members) < TEAM_SIZE else places
    ranks = itertools.zip_longest(*(_newcomers(team, roles, place, wanted) for place in places))
    return (Fix(changed) for rank in ranks for changed in rank if changed)


def _newcomers(
    team: Team, roles: Sequence[Role], place: int, wanted: Callable[[PokemonSet], bool]
) -> Iterator[Team]:
    """Of each species that people play beside the others, the commonest set that will do."""
    present = [member.species for member in team.members]
    odds = partner_odds([name for at, name in enumerate(present) if at != place], power=0.5)
    likelihoods = {
        member: odds[species] * math.sqrt(share)
        for species in odds
        if species not in present and FITTED.popularity[species] >= COMMON
        for member, share in played(species).items()
        if share >= _USUAL_SET
    }
    offered = set()
    for member in sorted(likelihoods, key=lambda member: -likelihoods[member]):
        if member.species not in offered and wanted(member):
            changed = with_member(team, place, member)
            if is_sound(team, roles, changed):
                offered.add(member.species)
                yield changed
