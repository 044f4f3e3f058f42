"""Proposing fixes: each finder's weaknesses, and the first few legal fixes for each."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.critic.fixes import Fix, Weakness, is_sound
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
_FIXES = {"member": 8, "size": 8, "type": 16, "foe": 16, "residual": 8, "lead": 5}
_FEW_FIXES = 3  # For the other kinds, which change one set.
_MOST_RULINGS = 40  # On the fixes of one weakness, in search of enough legal ones.


@dataclass(frozen=True, eq=False)
class Proposal:
    """A legal fix, with the weakness that it is for."""

    weakness: Weakness
    fix: Fix
    rank: int = 0  # Among the fixes for that weakness.


def find_weaknesses(team_stats: TeamStats) -> list[Weakness]:
    """The gravest first."""
    found = [weakness for find in FINDERS for weakness in find(team_stats)]
    dead = {each.pokemon for each in found if each.kind == "member" and each.plain}
    distinct = [each for each in found if each.kind == "member" or each.pokemon not in dead]
    return sorted(distinct, key=lambda each: (not each.plain, each.is_a_guess, -each.severity))


def propose(
    team_stats: TeamStats,
    weaknesses: Sequence[Weakness],
    is_allowed: Callable[[Team], bool],
    most: int = 100,
) -> list[Proposal]:
    """Each weakness's first fix, then each one's second, up to `most`. None comes twice."""
    base, roles, taken = team_stats.team, team_stats.roles, {team_stats.team.digest}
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


def _legal(fixes: Iterator[Fix], wanted: int, taken: set[str], server: Server) -> list[Fix]:
    legal: list[Fix] = []
    while batch := [*itertools.islice(fixes, wanted - len(legal))]:
        rulings = server.validate([fix.team for fix in batch], defaults.FORMAT)
        for fix, ruling in zip(batch, rulings, strict=True):
            if not ruling.problems and ruling.team.digest not in taken:
                taken.add(ruling.team.digest)
                legal.append(replace(fix, team=ruling.team))
    return legal
