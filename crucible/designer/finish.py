"""The honest finish: the winners play again, with dice and opponents that did not choose them."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crucible.comparison.trials import Trials
from crucible.designer.candidate import Candidate
from crucible.designer.plan import DesignOpponents, DesignPlan
from crucible.designer.records import MeasureRow
from crucible.designer.search import Evolution
from crucible.designer.styles import DEFENSIVE
from crucible.dex.team import Team
from crucible.evaluation.run import Run
from crucible.stats.sequential import PLAIN_Z, difference
from crucible.teams import Opponent

_ENOUGH_FINALISTS = 3
_FAR_BEHIND = 0.2  # In fitness. Only the stall Team is a finalist from further back.
_HURRIED_BATTLES = 400  # A Team, after Ctrl-C.

_log = logging.getLogger(__name__)


def finalists(search: Evolution, most: int) -> list[Candidate]:
    """The best of different styles, no two with five species in common, and one of them stall.

    If the constraints leave few styles, the best Teams that differ at all make up the number.
    """
    best = search.population[0]
    bar = search.fitness[best].total - _FAR_BEHIND
    worthy = [
        each
        for each, fit in search.fitness.items()
        if fit.total >= bar and each is not search.start
    ]
    chosen = [*dict.fromkeys([best, search.archive.get(DEFENSIVE, best)])][:most]
    styles = {each.style for each in chosen}
    for candidate in worthy:
        is_apart = all(len(candidate.species - each.species) >= 2 for each in chosen)
        if is_apart and candidate.style not in styles and len(chosen) < most:
            chosen.append(candidate)
            styles.add(candidate.style)
    for apart in (2, 1, 0):
        for candidate in worthy:
            is_apart = all(len(candidate.species - each.species) >= apart for each in chosen)
            if is_apart and candidate not in chosen and len(chosen) < min(most, _ENOUGH_FINALISTS):
                chosen.append(candidate)
    return chosen


class Finish:
    """What has been measured is kept, so an interruption loses only the rest."""

    def __init__(self, run: Run, fields: DesignOpponents, plan: DesignPlan, seed: str) -> None:
        self._run, self._fields, self._plan = run, fields, plan
        self._fresh = Trials(run, fields.finish, f"{seed}/fresh")
        self._refereed = Trials(run, fields.refereed, f"{seed}/referee")

    def play(self, teams: Sequence[Team], *, hurried: bool) -> None:
        """The start, if there is one, comes first."""
        each = self._plan.finish_each
        if hurried:
            each = min(each, max(_HURRIED_BATTLES // len(self._fresh.opponents) // 2 * 2, 2))
        for team in teams:
            self._fresh.scores([team], each)
        if not hurried:
            if self._run.terms.arena == "engine":
                _log.warning("The last battles check the winners on Showdown, and are slower.")
            with self._run.on_terms(replace(self._run.terms, arena="showdown")):
                for team in teams:
                    self._refereed.scores([team], self._plan.referee_each)

    def measures(self, team: Team, start: Team | None) -> dict[str, MeasureRow | None]:
        fields = self._fields
        return {
            "gauntlet": _measure(self._fresh, fields.gauntlet.opponents, team, start),
            "held_out": _measure(self._fresh, fields.held_out.opponents, team, start),
            "showdown": _measure(self._refereed, fields.refereed, team, start),
            "g1": _measure(self._fresh, fields.g1.opponents if fields.g1 else (), team, start),
        }


def _measure(
    trials: Trials, opponents: Sequence[Opponent], team: Team, start: Team | None
) -> MeasureRow | None:
    weights = np.array(
        [
            sum(each.weight for each in opponents if each.team.digest == met.team.digest)
            for met in trials.opponents
        ]
    )
    found, battles = trials.strength(team, weights)
    if not battles:
        return None
    row = MeasureRow(strength=found.rate, ci_low=found.low, ci_high=found.high, battles=battles)
    if start is None or start is team:
        return row
    before, after = trials.scores([start, team], trials.played(team))
    gain = difference(before[weights > 0], after[weights > 0], weights[weights > 0], PLAIN_Z)
    return row.model_copy(update={"gain": gain.mean, "gain_low": gain.low, "gain_high": gain.high})
