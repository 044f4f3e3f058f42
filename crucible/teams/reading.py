"""What came of reading Teams."""

from dataclasses import dataclass

from crucible.dex.team import Team


@dataclass(frozen=True)
class Refusal:
    """A Team, or a whole file, that cannot battle, and why."""

    team: str
    problems: tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    """Names are unique across `teams` and `refusals`. `notes` say what was skipped or assumed."""

    teams: tuple[Team, ...]
    refusals: tuple[Refusal, ...]
    notes: tuple[str, ...]
