"""Playing a schedule: progress, replays, and giving up on a Pilot that cannot play."""

import contextlib
import math
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from crucible.arena.battle import (
    BattleSettings,
    Consult,
    Ending,
    Outcome,
    ScheduledBattle,
    failure,
)
from crucible.errors import CrucibleError, PilotError, ShowdownError, UsageError
from crucible.remedies import Remedy
from crucible.results.battles import save_replay
from crucible.run.budget import BattleBudget
from crucible.run.run import BattleRun
from crucible.util.files import require_writable, user_path
from crucible.util.notes import note
from crucible.util.text import printable, slug

HOPELESS_AFTER = 10  # Failed battles, with none finished.
HOPELESS_IF_LATE = 2  # Each of those takes the whole of the move timeout.

Gather = Callable[[int, ScheduledBattle, Outcome], None]


class StoppedError(CrucibleError):
    """From a Runner's `consult`: no battle can go on, but those that are finished stand."""


def replay_folder(replays: str | os.PathLike[str] | None) -> Path | None:
    if replays is None:
        return None
    if not isinstance(replays, str | os.PathLike):
        raise UsageError(f"replays must be the folder to save them in, not {replays!r}.")
    folder = user_path(replays)
    require_writable(folder / "replay.html")
    return folder


@dataclass
class Runner:
    """Plays battles a list at a time, and charges them to its budget."""

    settings: BattleSettings
    run: BattleRun
    budget: BattleBudget
    replays: Path | None = None
    consult: Consult | None = None

    # For the run's progress: the battles that will follow these, from the mean turns of one so far.
    to_follow: Callable[[float], int] = lambda turns: 0

    turns: int = 0
    failures: Counter[str] = field(default_factory=Counter)  # By reason.
    _finished: int = 0
    _late: int = 0
    _has_forfeited: bool = False
    _alike: dict[tuple[object, ...], Outcome] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._earlier = self.run.played  # By the Runners before this one.

    def play(
        self,
        battles: Sequence[ScheduledBattle],
        settings: BattleSettings | None = None,
        gather: Gather | None = None,
    ) -> list[Outcome]:
        """With its own settings, unless others are given.

        An Outcome is returned without its log and evidence. `gather` sees it whole, with its row.
        """
        outcomes = [failure("It was never played.")] * len(battles)
        for place, outcome in self._arriving(battles, settings or self.settings, gather):
            outcomes[place] = outcome
        return outcomes

    def stop_early(self) -> None:
        """The battles that might have followed are not needed."""
        self._report(self.budget.spent)

    def _arriving(
        self, battles: Sequence[ScheduledBattle], settings: BattleSettings, gather: Gather | None
    ) -> Iterator[tuple[int, Outcome]]:
        before, cost = self.budget.spent, self.budget.cost_of(settings)
        total = max(self.budget.expected, before + math.ceil(len(battles) * cost))
        if battles and not before:
            self._report(total)
        with contextlib.closing(self.run.play(battles, settings, self.consult)) as arriving:
            for batch in arriving:
                for place, whole in batch:
                    self._save_replay(before + place, battles[place], whole.log)
                    if gather:
                        gather(before + place, battles[place], whole)
                    outcome = self._stripped(whole)
                    self.budget.spend(cost)
                    self._count(outcome, settings)
                    self._report(total)
                    yield place, outcome

    def _count(self, outcome: Outcome, settings: BattleSettings) -> None:
        self._finished += 1
        self.turns += outcome.turns
        if outcome.ending is Ending.FAILED:
            self.failures[outcome.reason] += 1
            self._late += outcome.is_late
            is_enough = self._finished == HOPELESS_AFTER or self._late == HOPELESS_IF_LATE
            if is_enough and self.failures.total() == self._finished:
                raise _hopeless(settings, self._finished, outcome)
        elif outcome.reason and not self._has_forfeited:
            self._has_forfeited = True
            note(f"A battle was forfeited: {outcome.reason}. The duel goes on.")

    def _report(self, total: int) -> None:
        self.run.played = self._earlier + self.budget.spent
        later = self.to_follow(self.turns / max(self._finished, 1))
        self.run.report(self.run.played, self._earlier + total + later)

    def _stripped(self, outcome: Outcome) -> Outcome:
        essence = (
            outcome.ending,
            outcome.score,
            outcome.turns,
            outcome.invalid_choices,
            outcome.reason,
        )
        if essence not in self._alike:  # A million Outcomes are then a few thousand objects.
            reason = printable(outcome.reason, 500)
            self._alike[essence] = replace(
                outcome, log="", most_kos=(0, 0), tallies=None, reason=reason
            )
        return self._alike[essence]

    def _save_replay(self, row: int, battle: ScheduledBattle, log: str) -> None:
        if not (self.replays and log):
            return
        first, second = (
            f"{pilot.name} with {team.name}" if self.settings.forfeits else team.name
            for pilot, team in zip(self.settings.pilots, battle.teams, strict=True)
        )
        path = self.replays / self._replay_name(row, battle)
        save_replay(path, log, battle.by_side((first, second)))

    def _replay_name(self, row: int, battle: ScheduledBattle) -> str:
        """Its row in the result's `battles`, then the Teams."""
        teams = "-vs-".join(slug(team.name) for team in battle.teams)
        return f"{str(row).zfill(len(str(self.budget.most - 1)))}-{teams}.html"


@dataclass
class RecordingRunner(Runner):
    """A Runner that keeps every battle and Outcome, for a result that lists them."""

    battles: list[ScheduledBattle] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)

    def play(
        self,
        battles: Sequence[ScheduledBattle],
        settings: BattleSettings | None = None,
        gather: Gather | None = None,
    ) -> list[Outcome]:
        outcomes = super().play(battles, settings, gather)
        self.battles += battles
        self.outcomes += outcomes
        return outcomes

    def play_until_stopped(self, battles: Sequence[ScheduledBattle]) -> str | None:
        """Keeps the battles that finish. Returns why the others did not, if there are any."""
        before, finished, reason = self.budget.spent, {}, None
        try:
            for place, outcome in self._arriving(battles, self.settings, None):
                finished[place] = outcome
        except StoppedError as error:
            reason = printable(str(error), 1000)
        for row, place in enumerate(sorted(finished), before):
            self._renumber_replay(battles[place], before + place, row)
            self.battles.append(battles[place])
            self.outcomes.append(finished[place])
        return reason

    def _renumber_replay(self, battle: ScheduledBattle, planned: int, row: int) -> None:
        if self.replays and row != planned:
            saved = self.replays / self._replay_name(planned, battle)
            with contextlib.suppress(FileNotFoundError):  # A failed battle has none.
                saved.replace(self.replays / self._replay_name(row, battle))


def _hopeless(settings: BattleSettings, count: int, last: Outcome) -> Exception:
    opening = f"The first {count} battles all failed, so the run was stopped. The last:"
    account = f"{opening} {last.reason.removesuffix('.')}."
    if not settings.seats_players:
        return CrucibleError(f"{account} {Remedy.TRY_SHOWDOWN}")
    if not any(pilot.is_foreign for pilot in settings.pilots):
        return ShowdownError(f"{account} {Remedy.SEE_THE_DOCTOR}")
    return PilotError(f"{account} Mend the Pilot, or raise its move timeout.")
