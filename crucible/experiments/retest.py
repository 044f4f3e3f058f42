"""Testing conclusions again under another Pilot, to find those that only exploit the first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from crucible import defaults
from crucible.arena.battle import BattleSettings
from crucible.dex.team import Team
from crucible.errors import CancelledError, UsageError
from crucible.experiments.experiment import Experiment, Trials
from crucible.experiments.records import ConfirmationRow, Finding, RetestRow, VariantRow
from crucible.pilots.registry import NET, SEARCH
from crucible.run.budget import BattleBudget
from crucible.run.entries import sole_pilot
from crucible.run.runner import Runner
from crucible.run.shared_options import TrialOptions
from crucible.stats import sequential
from crucible.stats.sequential import Difference, Judgement, Scores
from crucible.teams import Gauntlet
from crucible.util.notes import note

_CAP_DIVISOR = 10  # A slow Pilot gets no more than one battle for so many of a user's cap.
_FIRST_LOOK_DIVISOR = 3  # One in so many of the battles goes on every conclusion alike.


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


def conclusion_of(team: Team, row: VariantRow) -> Conclusion:
    return Conclusion(team, row.team, row.difference, row.ci_low, row.ci_high)


@dataclass(frozen=True)
class Retester:
    settings: BattleSettings
    most: int | None  # Battles, if the user has said.
    is_capped: bool  # Whether the user has limited the run itself.

    def retest(
        self,
        conclusions: Sequence[Conclusion],
        base: Team | None,
        gauntlet: Gauntlet,
        after: Runner,
    ) -> ConfirmationRow:
        """It follows the Runner `after`, with battles of its own. Ctrl-C ends only the re-test."""
        pilot = self.settings.pilots[0]
        most = self._budget(after.budget.most, len(conclusions), gauntlet.fewest_met)
        room = most // _FIRST_LOOK_DIVISOR // sequential.least_budget(len(conclusions), 1)
        opponents = gauntlet.within(room).opponents
        runner = Runner(self.settings, after.run, BattleBudget(most))
        retests: list[RetestRow] = []
        interrupted = False
        try:
            if conclusions:
                note(f"Testing again under {pilot.name}, in at most {most:,} battles.")
                trials = Trials(Experiment.on(runner).with_dice("confirm"), opponents)
                retests = [*map(_row, conclusions, _judge(conclusions, base, trials, most))]
                runner.stop_early()
        except (KeyboardInterrupt, CancelledError):
            interrupted = runner.run.checkpoint.is_wanted = True
        return ConfirmationRow(
            pilot=pilot.name,
            pilot_version=pilot.version,
            base=base.name if base else None,
            max_battles=most,
            battles_run=runner.budget.spent,
            failed=runner.failures.total(),
            interrupted=interrupted,
            retests=retests,
        )

    def _budget(self, cap: int, conclusions: int, opponents: int) -> int:
        usual = defaults.CONFIRM_BATTLES[self.settings.pace]
        usual = (
            min(usual, cap // _CAP_DIVISOR)
            if self.is_capped and self.settings.pace == "slow"
            else usual
        )
        return max(self.most or usual, sequential.least_budget(conclusions, opponents))


def retester_for(options: TrialOptions, first: BattleSettings) -> Retester | None:
    pilot, battles = options["confirm_with"], options["confirm_battles"]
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
    settings = replace(first, pilots=(second, second), arena="engine")
    return Retester(settings, battles, options["max_battles"] is not None)


def _judge(
    conclusions: Sequence[Conclusion], base: Team | None, trials: Trials, most: int
) -> list[Judgement]:
    def play(places: Sequence[int], each: int) -> list[Scores]:
        teams = [conclusions[place - 1].team for place in places[1:]]
        if base:
            return trials.scores([base, *teams], each)
        return [np.full((len(trials.opponents), each), 0.5), *trials.scores(teams, each)]

    def is_settled(place: int, judgement: Judgement) -> bool:
        conclusion = conclusions[place]
        return conclusion.direction == 0 or _finding(conclusion, judgement.difference) != "open"

    first_look = most // (_FIRST_LOOK_DIVISOR * (len(conclusions) + 1))
    return sequential.judge(
        play,
        len(conclusions),
        trials.weights,
        budget=most,
        margin=0.0,
        are_drawn=trials.are_drawn,
        first_look=max(first_look, 1),
        is_settled=is_settled,
    )


def _finding(conclusion: Conclusion, second: Difference) -> Finding:
    errors = (conclusion.high - conclusion.low) / 2, (second.high - second.low) / 2
    shortfall = conclusion.difference - second.mean
    shortfall = conclusion.direction * shortfall if conclusion.direction else abs(shortfall)
    falls_short = shortfall > math.hypot(*errors)
    if conclusion.direction != 0 and conclusion.direction == (second.low > 0) - (second.high < 0):
        return "smaller" if falls_short else "holds"
    return "pilot-specific" if falls_short else "open"


def _row(conclusion: Conclusion, judgement: Judgement) -> RetestRow:
    found = judgement.difference
    return RetestRow(
        team=conclusion.name,
        claimed=conclusion.difference,
        difference=found.mean,
        ci_low=found.low,
        ci_high=found.high,
        battles=found.battles,
        finding=_finding(conclusion, found),
    )
