"""What a comparison's file holds, and the rows that other advice shares with it."""

from typing import Literal

from pydantic import Field

from crucible.results.battles import OpponentRow, TeamsRecord
from crucible.results.records import Count, Gain, Interval, Rate, Row
from crucible.stats.sequential import Verdict

Finding = Literal["holds", "smaller", "pilot-specific", "open"]


class BaseRow(Interval, of="strength"):
    team: str
    strength: Rate
    battles: Count


class GainRow(Interval, of="difference"):
    """The difference against one opponent. Its interval is a plain 95% one, for exploring."""

    opponent: str
    archetype: str
    difference: Gain
    battles: Count


class GroupGainRow(Interval, of="difference"):
    """The same, against an Archetype or against the Teams that have one species."""

    against: str
    difference: Gain
    battles: Count
    example: str  # The one of those opponents that showed it most.


class SpeedTierRow(Row):
    pokemon: str
    speed_before: Count
    speed_after: Count
    foe: str
    foe_speed: Count
    opponents: Count  # The Teams that have that foe at that Speed.
    before: Literal["faster", "tied", "slower"]
    after: Literal["faster", "tied", "slower"]


class KoChanceRow(Row):
    pokemon: str
    foe: str
    attacker: Literal["pokemon", "foe"]
    move: str
    hits: Count
    before: Rate
    after: Rate
    opponents: Count
    move_before: str | None = None  # If `move` took its place.
    foe_set: str = ""
    conditions: str = ""  # Those of Spikes, sand and its item that bear on the target.


class VariantRow(Interval, of="difference"):
    team: str
    changes: list[str]
    difference: Gain
    verdict: Verdict
    battles: Count
    matchups: list[GainRow]
    speed_tiers: list[SpeedTierRow]
    ko_chances: list[KoChanceRow]
    # The rest are for a drawn Gauntlet.
    archetypes: list[GroupGainRow] = Field(default_factory=list)
    foes: list[GroupGainRow] = Field(default_factory=list)
    is_final: bool = False  # More battles would hardly narrow its interval.


class FailureRow(Row):
    reason: str
    battles: Count


class RetestRow(Interval, of="difference"):
    """`claimed` is the difference under the first Pilot. The rest are under the second."""

    team: str
    claimed: Gain
    difference: Gain
    battles: Count
    finding: Finding


class ConfirmationRow(Row):
    """The differences are from `base`, or without one, from a Strength of one half."""

    pilot: str
    pilot_version: int | None
    base: str | None
    max_battles: int
    battles_run: Count
    failed: Count
    interrupted: bool
    retests: list[RetestRow]


class TrialsRecord(TeamsRecord):
    """What the results of many trials against one set of opponents share."""

    arena: str
    pilot: str
    pilot_version: int | None
    gauntlet_version: str | None
    drawn: bool = False  # The opponents are a sample of a field, and intervals allow for that.
    max_battles: int
    battles_run: Count
    failed: list[FailureRow]
    opponents: list[OpponentRow]
    confirmation: ConfirmationRow | None = None

    def failures(self) -> list[tuple[str, int]]:
        return [(row.reason, row.battles) for row in self.failed]

    def is_clean(self) -> bool:
        again = self.confirmation
        return not (self.errors or self.failed or (again and (again.failed or again.interrupted)))


class ComparisonRecord(TrialsRecord):
    kind: Literal["comparison"]
    margin: float
    base: BaseRow
    variants: list[VariantRow]
