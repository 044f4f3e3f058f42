"""What an evaluation's file holds, and the mix and the circles that are read from it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import Field

from crucible.evaluation.evidence import EvidenceRow
from crucible.results.battles import BattlesRecord, OpponentRow, TeamRow
from crucible.results.records import Count, Interval, Rate
from crucible.results.wording import gauntlet_called

_MOST_CIRCLED = 64  # Teams, among which circles are looked for.


class MatchupRow(Interval, of="win_rate"):
    opponent: str
    archetype: str
    win_rate: Rate
    battles: Count


class ArchetypeRow(Interval, of="win_rate"):
    archetype: str
    win_rate: Rate
    battles: Count
    example: str | None = None  # The one of those opponents that it did worst against.


class FoeRow(Interval, of="win_rate"):
    """Against the opponents that have one species."""

    foe: str
    win_rate: Rate
    battles: Count
    example: str


class StrengthRow(Interval, of="strength"):
    team: str
    strength: Rate
    battles: Count
    matchups: list[MatchupRow]
    archetypes: list[ArchetypeRow]
    foes: list[FoeRow] = Field(default_factory=list)  # Against a drawn Gauntlet.
    # In a round robin: its weight in the equilibrium, and how that varies under resampling.
    share: Rate | None = None
    share_low: Rate | None = None
    share_high: Rate | None = None
    in_mix: Rate | None = None


class EvaluationRecord(BattlesRecord):
    kind: Literal["evaluation"]
    mode: Literal["gauntlet", "round-robin"]
    gauntlet_version: str | None
    drawn: bool = False  # The opponents are a sample of a field, and intervals allow for that.
    pilot: str
    pilot_version: int | None
    battles_per_pairing: Count
    target_error: float | None
    invalid_choices: Count
    strength: list[StrengthRow]
    opponents: list[OpponentRow]
    evidence: list[EvidenceRow] = Field(default_factory=list)

    def opposing_teams(self) -> Sequence[TeamRow]:
        return self.opponents if self.mode == "gauntlet" else self.teams

    def is_empty(self) -> bool:
        return not self.strength

    @property
    def field(self) -> str:
        name = gauntlet_called(self.gauntlet_version)
        return f"against {name}" if name else "in a round robin"


def in_the_mix(rows: Sequence[StrengthRow]) -> list[StrengthRow]:
    """The largest share first."""
    return sorted(
        (row for row in rows if (row.share or 0) >= 0.0005), key=lambda row: -(row.share or 0)
    )


class Win(NamedTuple):
    team: str
    opponent: str
    win_rate: float


def circles(rows: Sequence[StrengthRow], most: int) -> list[tuple[Win, Win, Win]]:
    """Three Teams of which each clearly beats the next. The clearest first; no win twice."""
    chosen = sorted(rows, key=lambda row: -(row.share or 0))[:_MOST_CIRCLED]
    beats = {
        row.team: {each.opponent: each.win_rate for each in row.matchups if each.ci_low > 0.5}
        for row in chosen
    }
    found = [
        (Win(a, b, beats[a][b]), Win(b, c, beats[b][c]), Win(c, a, beats[c][a]))
        for a in beats
        for b in beats[a]
        for c in beats.get(b, ())
        if a in beats.get(c, ()) and a < min(b, c)
    ]
    kept: list[tuple[Win, Win, Win]] = []
    for circle in sorted(found, key=lambda wins: -min(win.win_rate for win in wins)):
        if len(kept) < most and not any({*circle} & {*other} for other in kept):
            kept.append(circle)
    return kept
