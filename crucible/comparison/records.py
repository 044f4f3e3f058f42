"""A comparison's result file, field by field. docs/results.md describes it."""

from typing import Literal

from crucible.evaluation.records import OpponentRow, TeamsRecord
from crucible.evaluation.rows import Row
from crucible.stats.sequential import Verdict

Finding = Literal["holds", "smaller", "pilot-specific", "open"]


class BaseRow(Row):
    team: str
    strength: float
    ci_low: float
    ci_high: float
    battles: int


class GainRow(Row):
    """The difference against one opponent. Its interval is a plain 95% one, for exploring."""

    opponent: str
    archetype: str
    difference: float
    ci_low: float
    ci_high: float
    battles: int


class SpeedTierRow(Row):
    pokemon: str
    speed_before: int
    speed_after: int
    foe: str
    foe_speed: int
    opponents: int  # The Teams that have that foe at that Speed.
    before: Literal["faster", "tied", "slower"]
    after: Literal["faster", "tied", "slower"]


class KoChanceRow(Row):
    pokemon: str
    foe: str
    attacker: Literal["pokemon", "foe"]
    move: str
    hits: int
    before: float
    after: float
    opponents: int


class VariantRow(Row):
    team: str
    changes: list[str]
    difference: float
    ci_low: float
    ci_high: float
    verdict: Verdict
    battles: int
    matchups: list[GainRow]
    speed_tiers: list[SpeedTierRow]
    ko_chances: list[KoChanceRow]


class FailureRow(Row):
    reason: str
    battles: int


class RetestRow(Row):
    """`claimed` is the difference under the first Pilot. The rest are under the second."""

    team: str
    claimed: float
    difference: float
    ci_low: float
    ci_high: float
    battles: int
    finding: Finding


class ConfirmationRow(Row):
    """The differences are from `base`, or without one, from a Strength of one half."""

    pilot: str
    pilot_version: int | None
    base: str | None
    max_battles: int
    battles_run: int
    failed: int
    interrupted: bool
    retests: list[RetestRow]


class TrialsRecord(TeamsRecord):
    """What the results of many trials against one set of opponents share."""

    arena: str
    pilot: str
    pilot_version: int | None
    gauntlet_version: str | None
    max_battles: int
    battles_run: int
    failed: list[FailureRow]
    opponents: list[OpponentRow]
    confirmation: ConfirmationRow | None = None

    def is_clean(self) -> bool:
        again = self.confirmation
        return not (self.errors or self.failed or (again and (again.failed or again.interrupted)))


class ComparisonRecord(TrialsRecord):
    kind: Literal["comparison"]
    margin: float
    base: BaseRow
    variants: list[VariantRow]
