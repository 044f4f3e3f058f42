"""Which suspects to follow up, and which of each one's fixes to measure.

These battles only choose. The luckiest fix wins here, so nothing that they show is reported.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from crucible import defaults
from crucible.arena.lanes import referee
from crucible.comparison.trials import Trials
from crucible.critic.dossier import Dossier
from crucible.critic.faults import faults
from crucible.critic.holes import holes
from crucible.critic.suspect import Suspect
from crucible.dex.team import Team
from crucible.showdown.server import Server
from crucible.stats.sequential import difference

MOST_SUSPECTS, MOST_KEPT = 8, 5

_ROUNDS = 3
_FIXES = {"member": 8, "size": 8, "type": 6, "foe": 4, "residual": 4, "lead": 5}
_FEW_FIXES = 3  # For the other kinds, which change one part of a set.
_MOST_RULINGS = 40  # On the fixes of one suspect, in search of enough legal ones.
_HEAD_START = 0.03  # Of the library's first fix over its last, since few battles are noisy.


def suspects_of(dossier: Dossier) -> list[Suspect]:
    """The gravest, with their first few legal fixes. No two suspects share a fix."""
    found = [*holes(dossier), *(each for part in dossier.parts for each in faults(dossier, part))]
    dead = {each.pokemon for each in found if each.kind == "member" and each.plain}
    distinct = [each for each in found if each.kind == "member" or each.pokemon not in dead]
    gravest = sorted(distinct, key=lambda each: (not each.plain, -each.severity))[:MOST_SUSPECTS]
    taken = {dossier.team.digest}
    with referee() as server:
        return [replace(each, fixes=_legal_fixes(each, taken, server)) for each in gravest]


def screen(suspects: Sequence[Suspect], base: Team, trials: Trials, budget: int) -> list[Suspect]:
    """Successive halving within each suspect. Those kept come back with their best fix alone."""
    running = list(suspects)
    gains: dict[str, float] = {}
    each = 0
    for rounds_left in range(_ROUNDS, 0, -1):
        teams = [base, *(fix for suspect in running for fix in suspect.fixes)]
        cost = len(teams) * len(trials.opponents)
        more = budget // rounds_left // cost // 2 * 2
        if more and len(teams) > 1:
            budget, each = budget - more * cost, each + more
            before, *after = trials.scores(teams, each)
            for fix, scores in zip(teams[1:], after, strict=True):
                gains[fix.digest] = difference(before, scores, trials.weights, 0).mean
        running = [_halved(suspect, gains, rounds_left) for suspect in running]
        running.sort(key=lambda suspect: _promise(suspect, gains), reverse=True)
        del running[MOST_KEPT + rounds_left - 1 :]
    return running


def _legal_fixes(suspect: Suspect, taken: set[str], server: Server) -> list[Team]:
    fixes, wanted = suspect.fixes[:_MOST_RULINGS], _FIXES.get(suspect.kind, _FEW_FIXES)
    legal: list[Team] = []
    for start in range(0, len(fixes), wanted):
        for ruling in server.validate(fixes[start : start + wanted], defaults.FORMAT):
            if not ruling.problems and ruling.team.digest not in taken and len(legal) < wanted:
                taken.add(ruling.team.digest)
                legal.append(ruling.team)
        if len(legal) == wanted:
            break
    return legal


def _halved(suspect: Suspect, gains: dict[str, float], rounds_left: int) -> Suspect:
    """The survivors keep their order, which is the library's."""
    fixes = suspect.fixes
    step = _HEAD_START / _FIXES.get(suspect.kind, _FEW_FIXES)
    merits = [gains.get(fix.digest, 0) - step * place for place, fix in enumerate(fixes)]
    count = 1 if rounds_left == 1 else math.ceil(len(fixes) / 2)
    best = sorted(range(len(fixes)), key=lambda place: -merits[place])[:count]
    return replace(suspect, fixes=[fixes[place] for place in sorted(best)])


def _promise(suspect: Suspect, gains: dict[str, float]) -> tuple[bool, float]:
    best = max((gains.get(fix.digest, 0.0) for fix in suspect.fixes), default=0.0)
    return suspect.plain, best
