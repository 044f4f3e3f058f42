"""Choosing which fixes to measure, and then measuring them with fresh dice.

The battles of `screen` only choose. The luckiest fix wins there, so they are not reported.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.critic import lean
from crucible.critic.results import FixRow, WeaknessRow
from crucible.critic.set_weaknesses import set_weaknesses
from crucible.critic.team_stats import TeamStats, Weakness
from crucible.critic.team_weaknesses import team_weaknesses
from crucible.dex.team import Team
from crucible.evaluation.trials import Trials, measure
from crucible.showdown.server import Server
from crucible.stats.sequential import difference

MOST_SUSPECTS, MOST_KEPT = 8, 5

_ROUNDS = 3
_FIXES = {"member": 8, "size": 8, "type": 6, "foe": 4, "residual": 4, "lead": 5}
_FEW_FIXES = 3  # For the other kinds, which change one part of a set.
_MOST_RULINGS = 40  # On the fixes of one weakness, in search of enough legal ones.
_HEAD_START = 0.03  # Of the library's first fix over its last, since few battles are noisy.


_DEFENSIVE_TEAM = 4  # Members.


def find_weaknesses(team_stats: TeamStats) -> list[Weakness]:
    """The gravest, with their first few legal fixes. No two candidates share a fix."""
    found = [
        *team_weaknesses(team_stats),
        *(each for part in team_stats.parts for each in set_weaknesses(team_stats, part)),
    ]
    dead = {each.pokemon for each in found if each.kind == "member" and each.plain}
    distinct = [each for each in found if each.kind == "member" or each.pokemon not in dead]
    gravest = sorted(distinct, key=lambda each: (not each.plain, -each.severity))[:MOST_SUSPECTS]
    taken = {team_stats.team.digest}
    with referee() as server:
        return [replace(each, fixes=_legal_fixes(each, taken, server)) for each in gravest]


def screen(
    candidates: Sequence[Weakness], base: Team, trials: Trials, budget: int
) -> list[Weakness]:
    """Successive halving within each weakness. Those kept come back with their best fix alone."""
    running = list(candidates)
    gains: dict[str, float] = {}
    each = 0
    for rounds_left in range(_ROUNDS, 0, -1):
        teams = [base, *(fix for weakness in running for fix in weakness.fixes)]
        cost = len(teams) * len(trials.opponents)
        more = budget // rounds_left // cost // 2 * 2
        if more and len(teams) > 1:
            budget, each = budget - more * cost, each + more
            before, *after = trials.scores(teams, each)
            for fix, scores in zip(teams[1:], after, strict=True):
                gains[fix.digest] = difference(before, scores, trials.weights, 0).mean
        running = [_halved(weakness, gains, rounds_left) for weakness in running]
        running.sort(key=lambda weakness: _promise(weakness, gains), reverse=True)
        del running[MOST_KEPT + rounds_left - 1 :]
    return running


def _legal_fixes(weakness: Weakness, taken: set[str], server: Server) -> list[Team]:
    fixes, wanted = weakness.fixes[:_MOST_RULINGS], _FIXES.get(weakness.kind, _FEW_FIXES)
    legal: list[Team] = []
    for start in range(0, len(fixes), wanted):
        for ruling in server.validate(fixes[start : start + wanted], defaults.FORMAT):
            if not ruling.problems and ruling.team.digest not in taken and len(legal) < wanted:
                taken.add(ruling.team.digest)
                legal.append(ruling.team)
        if len(legal) == wanted:
            break
    return legal


def _halved(weakness: Weakness, gains: dict[str, float], rounds_left: int) -> Weakness:
    """The survivors keep their order, which is the library's."""
    fixes = weakness.fixes
    step = _HEAD_START / _FIXES.get(weakness.kind, _FEW_FIXES)
    merits = [gains.get(fix.digest, 0) - step * place for place, fix in enumerate(fixes)]
    count = 1 if rounds_left == 1 else math.ceil(len(fixes) / 2)
    best = sorted(range(len(fixes)), key=lambda place: -merits[place])[:count]
    return replace(weakness, fixes=[fixes[place] for place in sorted(best)])


def _promise(weakness: Weakness, gains: dict[str, float]) -> tuple[bool, float]:
    best = max((gains.get(fix.digest, 0.0) for fix in weakness.fixes), default=0.0)
    return weakness.plain, best


def measure_fixes(
    candidates: Sequence[Weakness], base: Team, trials: Trials, budget: int, caveat: str
) -> tuple[list[WeaknessRow], list[FixRow]]:
    """The gravest weakness first, and the fixes in their order. `trials` has a seed of its own."""
    fixes = list({fix.digest: fix for weakness in candidates for fix in weakness.fixes}.values())
    first_look = budget // (2 * len(fixes) + 2)  # Few looks, since each widens the intervals.
    margin = defaults.MARGIN / 100
    rows = (
        measure(trials, base, fixes, budget=budget, margin=margin, first_look=first_look)
        if fixes
        else []
    )
    measured = {fix.digest: row for fix, row in zip(fixes, rows, strict=True)}

    def gain(fix: Team) -> float:
        return measured[fix.digest].difference

    def gravity(weakness: Weakness) -> tuple[bool, float]:
        found = {measured[fix.digest].verdict for fix in weakness.fixes}
        is_refuted = found == {"worse"}
        return weakness.plain and not is_refuted, max(map(gain, weakness.fixes), default=0.0)

    ranked = sorted(candidates, key=gravity, reverse=True)
    paired = [
        (place, weakness, fix)
        for place, weakness in enumerate(ranked)
        for fix in sorted(weakness.fixes, key=gain, reverse=True)
    ]
    weaknesses = [_weakness_row(weakness, base, caveat) for weakness in ranked]
    return weaknesses, [
        FixRow(
            **dict(measured[fix.digest].model_copy(update={"team": f"{base.name}, fix {number}"})),
            weakness=place,
            paste=fix.paste,
            proposed_by=weakness.found_by,
            caveat=caveat if lean.changes_defence(base, fix) else None,
        )
        for number, (place, weakness, fix) in enumerate(paired, 1)
    ]


def _weakness_row(weakness: Weakness, base: Team, caveat: str) -> WeaknessRow:
    defenders = [member.species for member in base.members if lean.is_defensive(member)]
    if weakness.pokemon:
        is_defensive = weakness.pokemon in defenders
    else:
        is_defensive = weakness.kind == "residual" or len(defenders) >= _DEFENSIVE_TEAM
    return WeaknessRow(
        title=weakness.title,
        kind=weakness.kind,
        pokemon=weakness.pokemon,
        part=weakness.part,
        mechanism=weakness.mechanism,
        archetypes=weakness.archetypes,
        evidence=[*weakness.evidence],
        caveat=caveat if is_defensive and not weakness.plain else None,
        found_by=weakness.found_by,
    )
