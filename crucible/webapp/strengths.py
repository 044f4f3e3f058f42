"""Each Team's Strength, which is known roughly at once and sharpens as more battles are played.

    strengths.of(team)        # A Strength or None. It plays nothing.
    strengths.watch(team)     # Sharpen it ahead of all others, for as long as this is repeated.
    strengths.rank(teams)     # Sharpen many in the background: roughly first, then all in turn.
    strengths.ranking         # How far that has got, or None. `stop_ranking` ends it.

A Strength belongs to the sets and their order, and not to a name. Its battles are those of
`evaluate` with its defaults, so in the end the two agree exactly. Here the opponents take turns,
which makes the first battles a fair draw from the field too.

`templates/strength.html` draws a Strength, either as it stands or as it sharpens.
"""

import contextlib
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from crucible import defaults
from crucible.arena import engine
from crucible.arena.battle import BattleSettings, ScheduledBattle
from crucible.dex.team import Team
from crucible.errors import CrucibleError
from crucible.remedies import plainly
from crucible.run import checks
from crucible.run.entries import sole_pilot
from crucible.run.schedule import against_gauntlet, battles_of
from crucible.stats import rates
from crucible.teams import Gauntlet
from crucible.util.files import write_atomically
from crucible.util.user_code import describe

MOST_BATTLES = defaults.DRAWN_BATTLES  # More would hardly sharpen it.

_PILOT = sole_pilot(defaults.PILOT)
YARDSTICK = f"{_PILOT.name}-v{_PILOT.version}-{defaults.ADVICE_GAUNTLET}"
"""What the app measures by. Figures by any other cannot be compared with its own."""

_STEP = 40  # Battles between one figure and the next.
_MOST_WORKERS = 4  # They are kept warm, and a step has too little work for more.
_PATIENCE = 3.0  # Seconds. A Team that is not asked about for so long is no longer watched.


class Strength(BaseModel, frozen=True):
    """A win rate and its 95% interval. It is a file, named by its Team's `key_of`."""

    format_version: Literal[1] = 1
    rate: float = Field(ge=0, le=1)
    low: float = Field(ge=0, le=1)
    high: float = Field(ge=0, le=1)
    battles: int = Field(gt=0)
    points: tuple[float, ...] = ()  # Against each opponent met. They are needed only to go on.

    @property
    def error(self) -> float:
        """Half the interval's width."""
        return (self.high - self.low) / 2

    @property
    def is_final(self) -> bool:
        return self.battles >= MOST_BATTLES


@dataclass(frozen=True)
class Ranking:
    teams: int
    measured: int  # Those that have a figure.
    share: float  # Of all the battles.


class Strengths:
    """Safe from any thread. It has workers of its own, so no figure waits for a run to end."""

    yardstick = YARDSTICK

    def __init__(self, folder: Path, gauntlet: Gauntlet) -> None:
        self._folder = folder / YARDSTICK
        self._opponents = [opponent.team for opponent in gauntlet.opponents]
        self._workers = min(checks.concurrency(None), _MOST_WORKERS)
        self._settings = BattleSettings(
            pilots=(_PILOT, _PILOT),
            arena="engine",
            format=defaults.FORMAT,
            move_timeout=0,  # The engine has no clock.
            forfeits=False,
            keep_logs=False,
        )
        self._watched: dict[str, tuple[Team, float]] = {}  # By watcher: what, and until when.
        # The rest are by `key_of`.
        self._known: dict[str, Strength | None] = {}
        self._ranked: dict[str, Team] = {}
        self._stopped: set[str] = set()
        self._errors: dict[str, str] = {}

        self._changed, self._is_closed = threading.Condition(), False
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def of(self, team: Team) -> Strength | None:
        return self._of(key_of(team))

    def error_of(self, team: Team) -> str:
        """Why it could not be measured further, if it could not."""
        return self._errors.get(key_of(team), "")

    def watch(self, team: Team, watcher: str = "") -> bool:
        """In place of the Team that this `watcher` had before. Returns whether it is sharpening.

        One that was stopped stays so until `resume`.
        """
        with self._changed:
            self._watched[watcher] = team, time.monotonic() + _PATIENCE
            self._changed.notify()
            return self._is_wanted(team)

    def unwatch(self, watcher: str) -> None:
        with self._changed:
            self._watched.pop(watcher, None)

    def stop(self, team: Team) -> None:
        """Its figure stays as it is, unless it is being ranked."""
        with self._changed:
            self._stopped.add(key_of(team))

    def resume(self, team: Team) -> None:
        with self._changed:
            self._stopped.discard(key_of(team))
            self._errors.pop(key_of(team), None)

    def rank(self, teams: Iterable[Team]) -> None:
        """They join any that are being ranked. It ends by itself when every figure is final."""
        with self._changed:
            for team in teams:
                self.resume(team)
                if team.members:
                    self._ranked[key_of(team)] = team
            self._changed.notify()

    def would_rank(self, team: Team) -> bool:
        """Whether `rank` has anything to add: its figure is not final, nor on its way."""
        is_under_way = key_of(team) in self._ranked and not self.error_of(team)
        return bool(team.members) and self._played(team) < MOST_BATTLES and not is_under_way

    def stop_ranking(self) -> None:
        with self._changed:
            self._ranked.clear()

    @property
    def ranking(self) -> Ranking | None:
        with self._changed:
            if not any(map(self._can_sharpen, self._ranked.values())):
                return None
            played = [*map(self._played, self._ranked.values())]
        measured = sum(battles > 0 for battles in played)
        return Ranking(len(played), measured, sum(played) / (MOST_BATTLES * len(played)))

    def keep(self, key: str, strength: Strength) -> None:
        """Unless one from more battles is kept already."""
        with self._changed:
            if (known := self._of(key)) is None or known.battles <= strength.battles:
                write_atomically(self._path(key), strength.model_dump_json())
                self._known[key] = strength

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()
        self._thread.join()

    def _of(self, key: str) -> Strength | None:
        with self._changed:
            if key not in self._known:
                self._known[key] = _read(self._path(key))
            return self._known[key]

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"

    def _played(self, team: Team) -> int:
        return found.battles if (found := self.of(team)) else 0

    def _can_sharpen(self, team: Team) -> bool:
        is_sound = bool(team.members) and key_of(team) not in self._errors
        return is_sound and self._played(team) < MOST_BATTLES

    def _is_wanted(self, team: Team) -> bool:
        """By one who watches it."""
        return key_of(team) not in self._stopped and self._can_sharpen(team)

    def _work(self) -> None:
        self._warm_up()
        while team := self._next():
            try:
                found = self._sharpened(team)
                if self._is_wanted(team) or key_of(team) in self._ranked:
                    self.keep(key_of(team), found)
            except CrucibleError as error:
                self._errors[key_of(team)] = plainly(str(error))
            except Exception as error:
                bug = f"That is a bug in crucible. Please report it: {describe(error)}"
                self._errors[key_of(team)] = bug

    def _warm_up(self) -> None:
        """So that the first figure waits for no worker to start, and for no import."""
        with contextlib.suppress(CrucibleError, OSError):  # The first Team will meet it, and say.
            engine.prepare(self._settings, self._workers)
            rates.warm_up()
            self._scores(self._battles(self._opponents[0], range(self._workers)))

    def _next(self) -> Team | None:
        """Of the watched, or else of the ranked, the one that is least known."""
        with self._changed:
            while not self._is_closed:
                now = time.monotonic()
                self._watched = {key: own for key, own in self._watched.items() if own[1] > now}
                watched = [team for team, _ in self._watched.values() if self._is_wanted(team)]
                if teams := watched or [*filter(self._can_sharpen, self._ranked.values())]:
                    return min(teams, key=self._played)
                self._ranked.clear()
                self._changed.wait()
        return None

    def _sharpened(self, team: Team) -> Strength:
        """After one more step. Battle n is against opponent n, counting round and round."""
        known, count = self.of(team), len(self._opponents)
        points = [*(known.points if known else ()), *[0.0] * count][:count]
        first = known.battles if known else 0
        last = min(first + _STEP, MOST_BATTLES)
        for number, score in enumerate(
            self._scores(self._battles(team, range(first, last))), first
        ):
            points[number % count] += score
        points = points[:last]
        samples = [rates.Sample(won, len(range(at, last, count))) for at, won in enumerate(points)]
        found = rates.estimate(samples, are_drawn=True)
        return Strength(
            rate=found.rate, low=found.low, high=found.high, battles=last, points=tuple(points)
        )

    def _battles(self, team: Team, numbers: range) -> list[ScheduledBattle]:
        battles = []
        for number in numbers:
            lap, place = divmod(number, len(self._opponents))
            index = lap ^ (place % 2)  # Its parity gives the side, so each lap has both evenly.
            pairing = against_gauntlet([team], [self._opponents[place]], are_many=True)
            battles += battles_of(pairing, range(index, index + 1), defaults.SEED)
        return battles

    def _scores(self, battles: Sequence[ScheduledBattle]) -> list[float]:
        batches = engine.play(battles, self._settings, self._workers)
        outcomes = dict(finished for batch in batches for finished in batch)
        scores = []
        for place in range(len(battles)):
            if (score := outcomes[place].score) is None:
                raise CrucibleError(f"One of its battles failed. {outcomes[place].reason}")
            scores.append(score)
        return scores


def key_of(team: Team) -> str:
    """Showdown marks the genderless, and a paste cannot. It is the same Team either way."""
    if any(member.gender == "N" for member in team.members):
        plain = (replace(each, gender=each.gender.replace("N", "")) for each in team.members)
        team = replace(team, members=tuple(plain))
    return team.digest


def _read(path: Path) -> Strength | None:
    """One that is damaged is measured again."""
    try:
        return Strength.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return None
