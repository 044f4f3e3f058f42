"""Playing a schedule: progress, replays, and giving up on a Pilot that cannot play."""

import contextlib
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from crucible.arena import engine, showdown
from crucible.arena.battle import Battle, Ending, Outcome, Terms
from crucible.errors import CrucibleError, PilotError, ShowdownError, UsageError
from crucible.evaluation.options import Progress
from crucible.files import require_writable, write_atomically
from crucible.showdown.replay import replay_page
from crucible.teams.text import printable

ARENAS = {"showdown": showdown, "engine": engine}
HOPELESS_AFTER = 10  # Failed battles, with none finished.


def replay_folder(replays: str | os.PathLike[str] | None) -> Path | None:
    if replays is None:
        return None
    if not isinstance(replays, str | os.PathLike):
        raise UsageError(f"replays must be the folder to save them in, not {replays!r}.")
    folder = Path(replays).expanduser()
    require_writable(folder / "replay.html")
    return folder


class Run:
    """The Battles played so far, and their Outcomes. `most` is how many there can come to be."""

    def __init__(
        self,
        terms: Terms,
        concurrency: int,
        most: int,
        progress: Progress | None,
        replays: Path | None,
    ) -> None:
        self.battles: list[Battle] = []
        self.outcomes: list[Outcome] = []
        self._terms, self._concurrency = terms, concurrency
        self._progress, self._replays = progress, replays
        self._digits = len(str(most - 1))

    def play(self, battles: Sequence[Battle], may_follow: int = 0) -> None:
        before = len(self.battles)
        total = before + len(battles) + may_follow
        outcomes: dict[int, Outcome] = {}
        failures = 0
        if self._progress and battles and not before:
            self._progress(0, total)
        playing = ARENAS[self._terms.arena].play(battles, self._terms, self._concurrency)
        with contextlib.closing(playing) as arriving:
            for place, outcome in arriving:
                outcomes[place] = self._kept(before + place, battles[place], outcome)
                failures += outcome.ending is Ending.FAILED
                if failures == len(outcomes) == HOPELESS_AFTER and not before:
                    raise _hopeless(self._terms, outcomes[place])
                if self._progress:
                    self._progress(before + len(outcomes), total)
        self.battles += battles
        self.outcomes += [outcomes[place] for place in range(len(battles))]

    def stop_early(self) -> None:
        """The Battles that might have followed are not needed."""
        if self._progress:
            self._progress(len(self.battles), len(self.battles))

    def _kept(self, row: int, battle: Battle, outcome: Outcome) -> Outcome:
        if self._replays and outcome.log:
            _save_replay(self._replays, f"{row:0{self._digits}}", battle, self._terms, outcome.log)
        if not (outcome.log or outcome.reason):
            return outcome
        return replace(outcome, log="", reason=printable(outcome.reason, 500))


def _hopeless(terms: Terms, last: Outcome) -> Exception:
    opening = f"The first {HOPELESS_AFTER} battles all failed, so the run was stopped. The last:"
    account = f"{opening} {last.reason.removesuffix('.')}."
    if terms.arena == "engine":
        return CrucibleError(f"{account} The arena showdown may be able to play them.")
    if all(pilot.is_ours for pilot in terms.pilots):
        return ShowdownError(f"{account} Run `crucible doctor`.")
    return PilotError(f"{account} Mend the Pilot, or raise its move timeout.")


def _save_replay(folder: Path, row: str, battle: Battle, terms: Terms, log: str) -> None:
    """Named by its row in the result's `battles`, then by the Teams."""
    first, second = (
        f"{pilot.name} with {team.name}" if terms.forfeits else team.name
        for pilot, team in zip(terms.pilots, battle.teams, strict=True)
    )
    teams = "-vs-".join(_slug(team.name) for team in battle.teams)
    page = replay_page(log, battle.by_side((first, second)))
    write_atomically(folder / f"{row}-{teams}.html", page)


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-") or "team"
