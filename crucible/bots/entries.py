"""The sides, Teams and seeds of a Battle."""

from functools import lru_cache
from typing import Literal

from crucible.dex.team import Team
from crucible.errors import UsageError
from crucible.run import checks
from crucible.run.entries import read_teams, unchecked_gauntlet
from crucible.teams import TeamSource
from crucible.teams.gauntlet import SHIPPED
from crucible.teams.playable import playable_team
from crucible.util.files import digest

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
    return [*map(_playable, read_teams(source))]


def sole_team(source: TeamSource) -> Team:
    teams = teams_in(source)
    if len(teams) > 1:
        raise UsageError(f"Each side plays one Team, and that is {len(teams)}. Give one of them.")
    return teams[0]


def dice_from(seed: object) -> int:
    return int(digest(checks.seed(seed))[:15], 16)
