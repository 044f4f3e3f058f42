"""The sides, Teams and seeds of a Battle."""

import secrets
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.run import checks
from crucible.run.entries import unchecked_gauntlet
from crucible.teams import TeamSource
from crucible.teams.gauntlet import SHIPPED
from crucible.teams.playable import playable_team
from crucible.teams.reader import read, shortness
from crucible.util.files import digest
from crucible.util.notes import note

SideName = Literal["p1", "p2"]

SIDES: tuple[SideName, SideName] = ("p1", "p2")

_INDICES = {"p1": 0, "p2": 1}
_playable = lru_cache(maxsize=4096)(playable_team)


def index_of(side: str) -> int:
    try:
        return _INDICES[side]
    except (KeyError, TypeError):
        raise UsageError(f'A side is "p1" or "p2", not {side!r:.40}.') from None


def teams_in(source: TeamSource) -> list[Team]:
    """It may also name a Gauntlet that comes with crucible."""
    if isinstance(source, Team):
        return [_playable(source)]
    if isinstance(source, str) and source in SHIPPED:
        return [_playable(each.team) for each in unchecked_gauntlet(source).opponents]
    reading = read(source)
    if reading.refusals:
        raise InputError("\n".join(map(str, reading.refusals)))
    note(*(each for each in reading.notes if each not in map(shortness, reading.teams)))
    return [*map(_playable, reading.teams)]


def sole_team(teams: Sequence[Team]) -> Team:
    if len(teams) > 1:
        raise UsageError(f"Each side plays one Team, and that is {len(teams)}. Give one of them.")
    return teams[0]


def dice_from(seed: object) -> int:
    """None gives other dice each time."""
    if seed is None:
        return secrets.randbits(60)
    return int(digest(checks.seed(seed))[:15], 16)
