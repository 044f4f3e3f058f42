"""Testing conclusions again under another Pilot, to find those that only exploit the first."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from crucible import defaults
from crucible.arena.battle import Terms
from crucible.arena.pilots import PilotSource
from crucible.comparison.records import ConfirmationRow, Finding, RetestRow, VariantRow
from crucible.comparison.trials import Trials
from crucible.dex.team import Team
from crucible.errors import UsageError
from crucible.evaluation import options
from crucible.evaluation.run import Run
from crucible.evaluation.seating import sole_pilot
from crucible.pilots.registry import NET, SEARCH
from crucible.stats import sequential
from crucible.stats.sequential import Difference, Judgement, Scores
from crucible.teams import Gauntlet

_SHARE_OF_CAP = 10  # A slow Pilot gets no more than one battle for so many of the run's.
_FIRST_LOOK_SHARE = 3  # The part of the budget that goes on every claim alike.

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Conclusion:
    """That a Team gains or loses so much on a base, or without one, on an even score."""

    team: Team
    name: str
    difference: float
    low: float
    high: float

    @property
    def direction(self) -> int:
        return (self.low > 0) - (self.high < 0)


def claim_of(team: Team, row: VariantRow) -> Conclusion:
    return Conclusion(team, row.team, row.difference, row.ci_low, row.ci_high)


@dataclass(frozen=True)
class Confirmer:
    terms: Terms
    most: int | None  # Battles, if the user has said.

    def retest(
        self,
        claims: Sequence[Conclusion],
        base: Team | None,
        field: Gauntlet,
        seed: str,
        after: Run,
    ) -> ConfirmationRow:
        """It follows the Run `after`, with battles of its own. Ctrl-C ends only the re-test."""
        pilot, opponents = self.terms.pilots[0], field.opponents
        most = self._budget(after.most, len(claims), len(opponents))
        run = after.followed_by(self.terms, most)
        retests: list[RetestRow] = []
        interrupted = False
        try:
            if claims:
                _log.warning(
                    "Testing again under %s, in at most %s battles.", pilot.name, f"{most:,}"
                )
                trials = Trials(run, opponents, f"{seed}/confirm")
                retests = [*map(_row, claims, _judge(claims, base, trials, most))]
                run.stop_early()
        except KeyboardInterrupt:
            interrupted = run.host.checkpoint.is_wanted = True
        return ConfirmationRow(
            pilot=pilot.name,
            pilot_version=pilot.version,
            base=base.name if base else None,
            max_battles=most,
            battles_run=run.played,
            failed=run.failures.total(),
            interrupted=interrupted,
            retests=retests,
        )

    def _budget(self, cap: int, claims: int, opponents: int) -> int:
        usual = defaults.CONFIRM_BATTLES[self.terms.pace]
        usual = min(usual, cap // _SHARE_OF_CAP) if self.terms.pace == "slow" else usual
        return max(self.most or usual, sequential.least_budget(claims, opponents))


def confirmer_for(pilot: PilotSource | None, battles: object, first: Terms) -> Confirmer | None:
    if pilot is None:
        if battles is not None:
            raise UsageError("confirm_battles needs a Pilot to confirm with, such as search.")
        return None
    second = sole_pilot(pilot)
    if not second.is_ours:
        raise UsageError(f"Confirm with net, rules or search, and not {second.name}.")
    if second.name == first.pilots[0].name:
        other = SEARCH.name if second.name == NET.name else NET.name
        raise UsageError(
            f"{second.name} is already the Pilot. Confirm with another, such as {other}."
        )
    most = None if battles is None else options.count("confirm_battles", battles)
    return Confirmer(replace(first, pilots=(second, second), arena="engine"), most)


def _judge(
    claims: Sequence[Conclusion], base: Team | None, trials: Trials, most: int
) -> list[Judgement]:
    def play(places: Sequence[int], each: int) -> list[Scores]:
        teams = [claims[place - 1].team for place in places[1:]]
        if base:
            return trials.scores([base, *teams], each)
        return [np.full((len(trials.opponents), each), 0.5), *trials.scores(teams, each)]

    def is_settled(place: int, judgement: Judgement) -> bool:
        claim = claims[place]
        return claim.direction == 0 or _finding(claim, judgement.difference) != "open"

    first_look = most // (_FIRST_LOOK_SHARE * (len(claims) + 1))
    return sequential.judge(
        play,
        len(claims),
        trials.weights,
        budget=most,
        margin=0.0,
        first_look=max(first_look, 1),
        is_settled=is_settled,
    )


def _finding(claim: Conclusion, second: Difference) -> Finding:
    errors = (claim.high - claim.low) / 2, (second.high - second.low) / 2
    shortfall = claim.difference - second.mean
    shortfall = claim.direction * shortfall if claim.direction else abs(shortfall)
    falls_short = shortfall > math.hypot(*errors)
    if claim.direction != 0 and claim.direction == (second.low > 0) - (second.high < 0):
        return "smaller" if falls_short else "holds"
    return "pilot-specific" if falls_short else "open"


def _row(claim: Conclusion, judgement: Judgement) -> RetestRow:
    found = judgement.difference
    return RetestRow(
        team=claim.name,
        claimed=claim.difference,
        difference=found.mean,
        ci_low=found.low,
        ci_high=found.high,
        battles=found.battles,
        finding=_finding(claim, found),
    )
