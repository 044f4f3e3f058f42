"""Playing a schedule: progress, replays, and giving up on a Pilot that cannot play."""

import contextlib
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from crucible.arena import engine, showdown
from crucible.arena.battle import Battle, Ending, Outcome, Terms
from crucible.arena.question import Consult
from crucible.errors import CrucibleError, PilotError, ShowdownError, UsageError
from crucible.evaluation.options import Progress
from crucible.files import require_writable, write_atomically
from crucible.showdown.replay import replay_page, slug
from crucible.teams.text import printable

ARENAS = {"showdown": showdown, "engine": engine}
HOPELESS_AFTER = 10  # Failed battles, with none finished.

Gather = Callable[[int, Battle, Outcome], None]


class StoppedError(CrucibleError):
    """From a Run's `consult`: no Battle can go on, but those that are finished stand."""


def replay_folder(replays: str | os.PathLike[str] | None) -> Path | None:
    if replays is None:
        return None
    if not isinstance(replays, str | os.PathLike):
        raise UsageError(f"replays must be the folder to save them in, not {replays!r}.")
    folder = Path(replays).expanduser()
    require_writable(folder / "replay.html")
    return folder


@dataclass
class Run:
    """Plays Battles a list at a time, and counts them. `most` is how many there can come to be.

    An Outcome is returned without its log and Tallies. `gather` is shown it whole, with its row.
    """

    terms: Terms
    concurrency: int
    most: int
    progress: Progress | None
    replays: Path | None = None
    gather: Gather | None = None
    consult: Consult | None = None

    played: int = 0
    forgone: int = 0  # Of the `most`, those that are not expected to be played.
    turns: int = 0
    failures: Counter[str] = field(default_factory=Counter)  # By reason.

    @contextlib.contextmanager
    def on_terms(self, terms: Terms, gather: Gather | None = None) -> Iterator[None]:
        """For a part of the Run that is played otherwise than the rest."""
        usual, self.terms, self.gather = (self.terms, self.gather), terms, gather
        try:
            yield
        finally:
            self.terms, self.gather = usual

    def followed_by(self, terms: Terms, most: int) -> "Run":
        """A Run with counts of its own, whose progress goes on from this one's."""
        progress, before = self.progress, self.played

        def later(finished: int, total: int) -> None:
            if progress and finished:
                progress(before + finished, before + total)

        return Run(terms, self.concurrency, most, later)

    def observe(self, battles: Sequence[Battle], gather: Gather) -> list[Outcome]:
        """Play Battles with evidence, in a Run that otherwise gathers none."""
        with self.on_terms(replace(self.terms, evidence=True), gather):
            return self.play(battles)

    def play(self, battles: Sequence[Battle], may_follow: int | None = None) -> list[Outcome]:
        outcomes = dict(self._arriving(battles, may_follow))
        return [outcomes[place] for place in range(len(battles))]

    def _arriving(
        self, battles: Sequence[Battle], may_follow: int | None
    ) -> Iterator[tuple[int, Outcome]]:
        before = self.played
        if may_follow is None:
            may_follow = max(self.most - self.forgone - before - len(battles), 0)
        total = before + len(battles) + may_follow
        if self.progress and battles and not before:
            self.progress(0, total)
        playing = ARENAS[self.terms.arena].play(battles, self.terms, self.concurrency, self.consult)
        with contextlib.closing(playing) as arriving:
            for place, whole in arriving:
                outcome = self._kept(before + place, battles[place], whole)
                self.played += 1
                self.turns += outcome.turns
                if outcome.ending is Ending.FAILED:
                    self.failures[outcome.reason] += 1
                    if self.failures.total() == self.played == HOPELESS_AFTER:
                        raise _hopeless(self.terms, outcome)
                if self.progress:
                    self.progress(self.played, total)
                yield place, outcome

    def stop_early(self) -> None:
        """The Battles that might have followed are not needed."""
        if self.progress:
            self.progress(self.played, self.played)

    def _kept(self, row: int, battle: Battle, outcome: Outcome) -> Outcome:
        if self.replays and outcome.log:
            _save_replay(
                self.replays / self._replay_name(row, battle), battle, self.terms, outcome.log
            )
        if self.gather:
            self.gather(row, battle, outcome)
        if not (outcome.log or outcome.reason or outcome.tallies):
            return outcome
        return replace(outcome, log="", tallies=None, reason=printable(outcome.reason, 500))

    def _replay_name(self, row: int, battle: Battle) -> str:
        """Its row in the result's `battles`, then the Teams."""
        teams = "-vs-".join(slug(team.name) for team in battle.teams)
        return f"{str(row).zfill(len(str(self.most - 1)))}-{teams}.html"


@dataclass
class RecordedRun(Run):
    """A Run that keeps every Battle and Outcome, for a result that lists them."""

    battles: list[Battle] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)

    def play(self, battles: Sequence[Battle], may_follow: int | None = None) -> list[Outcome]:
        outcomes = super().play(battles, may_follow)
        self.battles += battles
        self.outcomes += outcomes
        return outcomes

    def play_until_stopped(self, battles: Sequence[Battle]) -> str | None:
        """Keeps the Battles that finish. Returns why the others did not, if there are any."""
        before, finished, reason = self.played, {}, None
        try:
            for place, outcome in self._arriving(battles, None):
                finished[place] = outcome
        except StoppedError as error:
            reason = printable(str(error), 1000)
        for row, place in enumerate(sorted(finished), before):
            self._renumber_replay(battles[place], before + place, row)
            self.battles.append(battles[place])
            self.outcomes.append(finished[place])
        return reason

    def _renumber_replay(self, battle: Battle, planned: int, row: int) -> None:
        if self.replays and row != planned:
            saved = self.replays / self._replay_name(planned, battle)
            with contextlib.suppress(FileNotFoundError):  # A failed Battle has none.
                saved.replace(self.replays / self._replay_name(row, battle))


def _hopeless(terms: Terms, last: Outcome) -> Exception:
    opening = f"The first {HOPELESS_AFTER} battles all failed, so the run was stopped. The last:"
    account = f"{opening} {last.reason.removesuffix('.')}."
    if terms.arena == "engine":
        return CrucibleError(f"{account} The arena showdown may be able to play them.")
    if not any(pilot.is_foreign for pilot in terms.pilots):
        return ShowdownError(f"{account} Run `crucible doctor`.")
    return PilotError(f"{account} Mend the Pilot, or raise its move timeout.")


def _save_replay(path: Path, battle: Battle, terms: Terms, log: str) -> None:
    first, second = (
        f"{pilot.name} with {team.name}" if terms.forfeits else team.name
        for pilot, team in zip(terms.pilots, battle.teams, strict=True)
    )
    write_atomically(path, replay_page(log, battle.by_side((first, second))))
