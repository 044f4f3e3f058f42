"""What an arena is given, and what it gives back."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, NamedTuple, TypeVar

from crucible.arena.pilots import Pilot
from crucible.arena.tally import Tally
from crucible.dex.team import Team
from crucible.pilots.registry import QUICK, seconds_of

TURN_CAP = 500
USUAL_TURNS = 70
ATTEMPTS = 3  # At a battle, before it is reported as failed.

Consult = Callable[[Any], object]
"""Answers a Decider's relay. It is called from several threads, and what it raises ends the run."""

_INCIDENTAL = ("pilots", "occasion", "move_timeout")
_T = TypeVar("_T")


@dataclass(frozen=True, kw_only=True)
class BattleSettings:
    """What all the battles of a run share."""

    pilots: tuple[Pilot, Pilot]
    arena: str
    format: str
    move_timeout: float
    forfeits: bool  # Whether a Pilot that crashes or runs out of time loses, or fails the battle.
    keep_logs: bool
    evidence: bool = False
    turn_cap: int = TURN_CAP
    # On the engine, under `net`: stop after so many turns, and score the chance of winning.
    judged_after: int | None = None
    occasion: str = field(default_factory=secrets.token_hex)  # Players stay seated within one.

    @property
    def identity(self) -> str:
        """All of these that an Outcome depends on, unless a Pilot ran out of time."""
        rest = {key: value for key, value in vars(self).items() if key not in _INCIDENTAL}
        return repr(([pilot.identity for pilot in self.pilots], rest))

    @property
    def thinking(self) -> float:
        """Roughly the seconds that our own Pilots spend on a battle."""
        whole = sum(seconds_of(pilot.name) for pilot in self.pilots if pilot.is_ours)
        return whole * (self.judged_after or USUAL_TURNS) / USUAL_TURNS

    @property
    def is_relayed(self) -> bool:
        return any(pilot.is_relay for pilot in self.pilots)

    @property
    def seats_players(self) -> bool:
        """Whether poke-env Players play it. Otherwise the engine asks our Pilots itself."""
        return self.arena == "showdown" or any(pilot.is_foreign for pilot in self.pilots)

    @property
    def pace(self) -> Literal["fast", "slow"]:
        """Thousands of battles a minute, or hundreds."""
        is_quick = all(pilot.name in QUICK for pilot in self.pilots if pilot.is_ours)
        return "fast" if is_quick and not self.seats_players else "slow"


class Intervention(NamedTuple):
    """What is done to one Team, to see how much that matters. Members go by their places."""

    worn_down: tuple[int, ...] = ()  # They start with 1 HP.
    weakened: tuple[int, ...] = ()  # They have a quarter of their Attack and Sp. Attack.


@dataclass(frozen=True, kw_only=True, slots=True)
class ScheduledBattle:
    """Every pair is in the order of `BattleSettings.pilots`."""

    teams: tuple[Team, Team]
    swapped: bool  # The second of each pair is player 1.
    dice: int  # 64 bits, as is each of the Pilots' seeds.
    pilot_seeds: tuple[int, int]
    # On the engine only. Such a battle has tallies of its own.
    interventions: tuple[Intervention, Intervention] | None = None

    def by_side(self, pair: tuple[_T, _T]) -> tuple[_T, _T]:
        """A pair with player 1's first, or such a pair put back."""
        return (pair[1], pair[0]) if self.swapped else pair


class Ending(StrEnum):
    PLAYED = "played"
    TURN_CAP = "turn cap"
    RESIGNED = "resigned"
    CRASH = "crash"
    TIMEOUT = "timeout"
    FAILED = "failed"


@dataclass(frozen=True, kw_only=True, slots=True)
class Outcome:
    ending: Ending
    # The first Pilot's: 1, 0, 0.5 for a tie, or its chance in a short battle. None if it failed.
    score: float | None = None
    turns: int = 0
    invalid_choices: tuple[int, int] = (0, 0)
    reason: str = ""  # For a forfeit or a failure.
    is_late: bool = False  # It failed because a Pilot took too long.
    log: str = ""  # In Showdown's protocol, with the players called "p1" and "p2".
    # With `BattleSettings.evidence`. Tallies may also cover other battles of the same Teams,
    # which then come with none, so only their sum has a meaning.
    most_kos: tuple[int, int] = (0, 0)  # By one Pokémon.
    tallies: tuple[Tally, Tally] | None = None


Batch = list[tuple[int, Outcome]]
"""Outcomes that stand or fall together, each with its battle's place in those that were given.

While an arena waits it yields empty ones, so that its caller can cancel.
"""


def failure(reason: str, *, is_late: bool = False) -> Outcome:
    return Outcome(ending=Ending.FAILED, reason=reason, is_late=is_late)
