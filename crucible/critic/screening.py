"""Finding fixes, and screening them for the few that are worth measuring.

These battles only choose. The luckiest fix wins here, so no figure from them is reported.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.critic.fixes import MEMBER, MOVE, SET, SPREAD, Fix, is_sound, size_of
from crucible.critic.set_weaknesses import set_weaknesses
from crucible.critic.team_stats import TeamStats, Weakness
from crucible.critic.team_weaknesses import team_weaknesses
from crucible.critic.threats import threats
from crucible.dex.team import Team
from crucible.experiments.trials import Trials
from crucible.sets.roles import Role, given_up
from crucible.showdown.server import Server
from crucible.stats.sequential import difference

MOST_KEPT = 5  # Weaknesses, and so fixes.
FEW_KEPT = 3  # Fixes, unless more mend plain mistakes. Each more widens the intervals of all.

_FIXES = {"member": 8, "size": 8, "type": 16, "foe": 16, "residual": 8, "lead": 5}
_FEW_FIXES = 3  # For the other kinds, which change one set.
_MOST_RULINGS = 40  # On the fixes of one weakness, in search of enough legal ones.
_SURVIVORS = ((30, 5), (9, 2), (FEW_KEPT, 1))  # Of each round: in all, and of one weakness.
# What a fix must gain over a smaller one to be preferred, and over one that gives up less.
_HANDICAP = {SPREAD: 0.0, MOVE: 0.004, SET: 0.008, MEMBER: 0.015}
_EACH_LOSS = 0.005
_EACH_RANK = 0.001  # For its place in its weakness's list, since few battles are noisy.


@dataclass(frozen=True, eq=False)
class Suggestion:
    """A legal fix, with the weakness that it is for."""

    weakness: Weakness
    fix: Fix
    rank: int = 0


def find_weaknesses(team_stats: TeamStats) -> list[Weakness]:
    """The gravest first."""
    found = [
        *threats(team_stats),
        *team_weaknesses(team_stats),
        *(each for part in team_stats.parts for each in set_weaknesses(team_stats, part)),
    ]
    dead = {each.pokemon for each in found if each.kind == "member" and each.plain}
    distinct = [each for each in found if each.kind == "member" or each.pokemon not in dead]
    return sorted(distinct, key=lambda each: (not each.plain, each.is_a_guess, -each.severity))


def suggestions(
    team_stats: TeamStats,
    weaknesses: Sequence[Weakness],
    is_allowed: Callable[[Team], bool],
    most: int = 100,
) -> list[Suggestion]:
    """Each weakness's first fix, then each one's second, up to `most`. None comes twice."""
    base, roles, taken = team_stats.team, team_stats.roles, {team_stats.team.digest}
    found: list[Suggestion] = []
    with referee() as server:
        for weakness in weaknesses:
            fixes = (
                fix
                for fix in weakness.fixes
                if is_allowed(fix.team) and is_sound(base, roles, fix.team)
            )
            wanted = min(_FIXES.get(weakness.kind, _FEW_FIXES), most)
            legal = _legal(itertools.islice(fixes, _MOST_RULINGS), wanted, taken, server)
            found += [Suggestion(weakness, fix, rank) for rank, fix in enumerate(legal)]
    return sorted(found, key=lambda each: each.rank)


def screen(
    running: Sequence[Suggestion],
    base: Team,
    roles: Sequence[Role],
    rounds: Sequence[Trials],
    budget: int,
) -> tuple[list[Suggestion], list[Suggestion]]:
    """Successive halving, in three rounds. Returns the winners, and all that played."""
    gains: dict[Suggestion, float] = {}
    handicaps = {
        each: _HANDICAP[size_of(base, each.fix.team)]
        + _EACH_LOSS * len(given_up(roles, each.fix.team))
        + _EACH_RANK * each.rank
        for each in running
    }
    for done, (trials, (most, of_one)) in enumerate(zip(rounds, _SURVIVORS, strict=True)):
        affordable = budget // (len(rounds) - done) // trials.cost
        if entrants := running[: max(affordable - 1, 0)]:
            more = affordable // (len(entrants) + 1)
            budget -= math.ceil(more * (len(entrants) + 1) * trials.cost)
            teams = [base, *(each.fix.team for each in entrants)]
            before, *after = trials.scores(teams, min(map(trials.played, teams)) + more)
            for each, scores in zip(entrants, after, strict=True):
                gains[each] = difference(before, scores, trials.weights, 0).mean
            running = [each for each in running if each in entrants or each.weakness.plain]
        ranked = sorted(running, key=lambda each: handicaps[each] - gains.get(each, 0))
        running = _survivors(ranked, base, most, of_one)
    promising = [each for each in running if each.weakness.plain or gains.get(each, 1) > 0]
    return promising or [*running[:1]], [*gains]


def _survivors(
    ranked: Sequence[Suggestion], base: Team, most: int, of_one: int
) -> list[Suggestion]:
    """Plain mistakes keep their best fix. No weakness or newcomer has over `of_one` places."""
    present = {member.species for member in base.members}
    counts: Counter[object] = Counter()
    kept: list[Suggestion] = []
    for each in sorted(ranked, key=lambda each: not each.weakness.plain):
        is_plain = each.weakness.plain
        newcomers = {member.species for member in each.fix.team.members} - present
        keys = [each.weakness.title, *(() if is_plain else newcomers)]
        room = max(most, MOST_KEPT * of_one) if is_plain else most
        if len(kept) < room and all(counts[key] < of_one for key in keys):
            counts.update([each.weakness.title, *newcomers])
            kept.append(each)
    return kept


def _legal(fixes: Iterator[Fix], wanted: int, taken: set[str], server: Server) -> list[Fix]:
    legal: list[Fix] = []
    while batch := [*itertools.islice(fixes, wanted - len(legal))]:
        rulings = server.validate([fix.team for fix in batch], defaults.FORMAT)
        for fix, ruling in zip(batch, rulings, strict=True):
            if not ruling.problems and ruling.team.digest not in taken:
                taken.add(ruling.team.digest)
                legal.append(replace(fix, team=ruling.team))
    return legal
