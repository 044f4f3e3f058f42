"""How a Battle began. With the choices since, that is all that it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from mypy_extensions import u64

from crucible.bots.spares import new_battle
from crucible.dex.team import Team
from crucible.engine import turn
from crucible.engine.build import builds_of
from crucible.engine.log import Log
from crucible.engine.state import Battle

Step = tuple[int, int]  # Each side's action, or -1.
Event = Step | int  # A number is new dice.

_builds = lru_cache(maxsize=4096)(builds_of)


class Origin(Protocol):
    def begin(self, *, is_logged: bool) -> Battle:
        """A new battle, at its first choice. It is the same each time."""


@dataclass(frozen=True)
class FirstTurn:
    teams: tuple[Team, Team]
    dice: int
    turn_cap: int
    players: tuple[str, str] = ("p1", "p2")

    def begin(self, *, is_logged: bool) -> Battle:
        battle = new_battle(_builds(self.teams[0]), _builds(self.teams[1]), self.turn_cap)
        battle.log = Log(*self.players) if is_logged else None
        turn.start(battle, u64(self.dice))
        return battle


def follow(battle: Battle, history: Sequence[Event]) -> Battle:
    for event in history:
        if isinstance(event, int):
            change_dice(battle, event)
        else:
            turn.step(battle, *event)
    return battle


def change_dice(battle: Battle, dice: int) -> None:
    battle.dice.seed = u64(dice)
    turn.roll_for_turn(battle)
