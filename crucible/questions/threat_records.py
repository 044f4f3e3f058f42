"""The fields of a threat list's file."""

from typing import Literal, Self

from pydantic import Field, model_validator

from crucible.results.records import Count, PositiveCount, Rate, Record, Row


class BlowRow(Row):
    """An attack's least and most damage, and the target's full HP."""

    move: str
    low: Count
    high: Count
    hp: PositiveCount


class AnswerRow(Row):
    """One member against one threat. `counters` says what each field means."""

    member: str
    outcome: str
    times: Count
    played: Count
    moves: list[str]
    foes_moves: list[str]
    answers: bool
    switches_in: bool
    revenges: bool
    traps: bool
    is_picked_off: bool
    taken: BlowRow | None
    dealt: BlowRow | None
    revenge: BlowRow | None
    explosion: BlowRow | None


class ThreatRow(Row):
    """It stands for so many `sets` of its species, which all have the same lists of members."""

    foe: str
    boosts: dict[str, int]
    usage: Rate
    answers: list[str]
    beaten_by: list[str]
    switch_ins: list[str]
    revengers: list[str]
    picks_off: list[str]
    item: str
    moves: list[str]
    speed: Count
    sets: PositiveCount
    paste: str
    members: list[AnswerRow]


class MemberRow(Row):
    member: str
    speed: Count
    outspeeds: Rate  # Of all the foes' sets, by use, with no boosts.


class SpeedTierRow(Row):
    speed: Count
    species: str
    stage: Count
    usage: Rate | None  # None for a member of the Team.


class ThreatsRecord(Record):
    kind: Literal["threats"]
    team: str
    paste: str
    weather: str
    gauntlet_version: str | None
    sets: Count
    coverage: Rate
    members: list[MemberRow] = Field(min_length=1)
    threats: list[ThreatRow]
    speed_tiers: list[SpeedTierRow]

    @model_validator(mode="after")
    def _grid_is_whole(self) -> Self:
        if any(len(row.members) != len(self.members) for row in self.threats):
            raise ValueError("a threat does not have a row for each member")
        return self
