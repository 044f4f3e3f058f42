"""Proposing fixes: each finder's weaknesses, and the first few legal fixes for each."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.critic.fixes import SEVERAL, Fix, Weakness, combined, essence, is_sound
from crucible.critic.set_weaknesses import set_weaknesses
from crucible.critic.team_stats import TeamStats
from crucible.critic.team_weaknesses import team_weaknesses
from crucible.critic.threats import threats
from crucible.dex.team import Team
from crucible.showdown.server import Server

# Each finds some kinds of Weakness in a Team's evidence, and gives each its fixes.
FINDERS: tuple[Callable[[TeamStats], Iterable[Weakness]], ...] = (
    threats,
    team_weaknesses,
    set_weaknesses,
)

# The fixes that are tried for one weakness, by its kind.
_FIXES = {"member": 8, "size": 8, "type": 16, "foe": 16, "residual": 11, "lead": 5}
_FEW_FIXES = 3  # For the other kinds, which change one set.
_MOST_COMBINED = 3  # Fixes that are made at once, besides those of plain mistakes.
_MOST_RULINGS = 40  # On the fixes of one weakness, in search of enough legal ones.


@dataclass(frozen=True, eq=False)
class Proposal:
    """A legal fix, with the weakness that it is for."""

    weakness: Weakness
    fix: Fix
    rank: int = 0  # Among the fixes for that weakness.
    further_fixes: int = 0  # In a combination: those beyond the first, but for plain mistakes.


def find_weaknesses(stats: TeamStats) -> list[Weakness]:
    """The gravest first."""
    found = [weakness for find in FINDERS for weakness in find(stats)]
    dead = {each.pokemon for each in found if each.kind == "member" and each.plain}
    distinct = [each for each in found if each.kind == "member" or each.pokemon not in dead]
    return sorted(distinct, key=lambda each: (not each.plain, each.is_a_guess, -each.severity))


def propose(
    stats: TeamStats,
    weaknesses: Sequence[Weakness],
    is_allowed: Callable[[Team], bool],
    most: int = 100,
) -> list[Proposal]:
    """Each weakness's first fix, then each one's second, up to `most`. None comes twice."""
    base, roles, taken = stats.team, stats.roles, {essence(stats.team)}
    found: list[Proposal] = []
    with referee() as server:
        for weakness in weaknesses:
            fixes = (
                fix
                for fix in weakness.fixes
                if is_allowed(fix.team) and is_sound(base, roles, fix.team)
            )
            wanted = min(_FIXES.get(weakness.kind, _FEW_FIXES), most)
            legal = _legal(itertools.islice(fixes, _MOST_RULINGS), wanted, taken, server)
            found += [Proposal(weakness, fix, rank) for rank, fix in enumerate(legal)]
    return sorted(found, key=lambda each: each.rank)


def advised_beside(chosen: Sequence[Proposal], advice: Sequence[Weakness]) -> list[Proposal]:
    """A model's fixes, but for those that only reorder one that is chosen or was advised."""
    taken, found = {essence(each.fix.team): each.fix.team for each in chosen}, []
    for weakness in advice:
        for fix in weakness.fixes:
            if taken.setdefault(essence(fix.team), fix.team) == fix.team:
                found.append(Proposal(weakness, fix))
    return found


def combinations(
    stats: TeamStats, ranked: Sequence[Proposal], is_allowed: Callable[[Team], bool]
) -> list[Proposal]:
    """The best fix, the best two and the best three, each with every plain mistake mended too."""
    plain = [each for each in ranked if each.weakness.plain]
    _, bold = _together(stats, [each for each in ranked if not each.weakness.plain])
    found = []
    for count in range(1, min(len(bold), _MOST_COMBINED) + 1) or [0]:
        team, parts = _together(stats, [*bold[:count], *plain])
        if len(parts) > 1:
            proposals = propose(stats, [_several(parts, team)], is_allowed)
            found += [replace(each, further_fixes=max(count - 1, 0)) for each in proposals]
    return found


def _together(stats: TeamStats, ranked: Iterable[Proposal]) -> tuple[Team, list[Proposal]]:
    """The Team with each fix in turn, and those that were made: each is to other members."""
    base = team = stats.team
    made = []
    for each in ranked:
        both = combined(base, team, each.fix.team)
        if both and is_sound(base, stats.roles, both):
            team = both
            made.append(each)
    return team, made


def _several(parts: Sequence[Proposal], team: Team) -> Weakness:
    weaknesses = [*dict.fromkeys(each.weakness for each in parts)]
    return Weakness(
        kind=SEVERAL,
        title="Several changes together",
        evidence=["strength"],
        archetypes=weaknesses[0].archetypes,
        fixes=[Fix(team)],
        is_a_guess=True,
    )


def _legal(fixes: Iterator[Fix], wanted: int, taken: set[object], server: Server) -> list[Fix]:
    legal: list[Fix] = []
    while batch := [*itertools.islice(fixes, wanted - len(legal))]:
        rulings = server.validate([fix.team for fix in batch], defaults.FORMAT)
        for fix, ruling in zip(batch, rulings, strict=True):
            if not ruling.problems and essence(ruling.team) not in taken:
                taken.add(essence(ruling.team))
                legal.append(replace(fix, team=ruling.team))
    return legal
