"""What a design's file holds."""

from typing import Literal

from pydantic import Field

from crucible.experiments.model_use import ModelRow
from crucible.experiments.records import TrialsRecord
from crucible.results.battles import OpponentRow, TeamRow
from crucible.results.records import Count, Gain, Interval, Number, Rate, Row
from crucible.results.wording import gauntlet_called
from crucible.results.words import points, with_interval
from crucible.stats.sequential import Verdict
from crucible.teamwork.rows import RoleRow

MEASURES = {
    "gauntlet": "Gauntlet",
    "held_out": "Held out",
    "showdown": "On Showdown",
    "g1": "Against g1",
}


class MeasureRow(Interval, of="strength"):
    """A Strength from the finish, and its gain over the start if there was one."""

    strength: Rate
    battles: Count
    gain: Gain | None = None
    gain_low: Gain | None = None
    gain_high: Gain | None = None

    @property
    def gain_text(self) -> str:
        if self.gain is None or self.gain_low is None or self.gain_high is None:
            return ""
        return with_interval((self.gain, self.gain_low, self.gain_high), points)


class FitnessRow(Row):
    strength: Rate
    sparring: Number | None = None
    peers: Number
    worst_matchup: Number
    battles: Count

    @property
    def text(self) -> str:
        sparring = "" if self.sparring is None else f", sparring {self.sparring:.1%}"
        others = f"peers {self.peers:.0%}, worst matchup {self.worst_matchup:.0%}"
        return f"Strength {self.strength:.1%}{sparring}, {others}"


class StepRow(Row):
    """One ancestor. Its Strength is the search's, and is null if it never played."""

    generation: Count
    proposer: str
    how: str
    changes: list[str]
    strength: Rate | None


class MeasuredRow(TeamRow):
    """`strength` is that of `gauntlet`. What was not measured is null."""

    archetype: str
    style: str
    strength: Rate | None
    ci_low: Rate | None
    ci_high: Rate | None
    gauntlet: MeasureRow | None
    held_out: MeasureRow | None
    showdown: MeasureRow | None
    g1: MeasureRow | None

    def measures(self) -> dict[str, MeasureRow]:
        """Those that were made."""
        return {key: found for key in MEASURES if (found := getattr(self, key))}


class DesignedRow(MeasuredRow):
    fitness: Number
    fitness_parts: FitnessRow
    changes: list[str]  # From the start.
    lineage: list[StepRow]
    verdict: Verdict | None = None  # Beside the start, if that is a whole Team.
    roles: list[RoleRow] = Field(default_factory=list)


class ArchiveRow(Row):
    style: str
    generation: Count
    fitness: Number
    fitness_parts: FitnessRow
    paste: str


class GenerationRow(Row):
    generation: Count
    battles: Count  # So far, as is the next.
    tried: Count
    best_fitness: Rate
    mean_fitness: Rate
    best_strength: Rate


class ProposerRow(Row):
    proposer: str
    unusable: Count
    tried: Count
    improved: Count
    share: Rate | None  # That improved, of those unusable or tried.


class ConstraintsRow(Row):
    keep: list[str]
    keep_sets: list[str]
    ban: list[str]
    max_changes: int | None


class DesignRecord(TrialsRecord):
    kind: Literal["design"]
    population: int
    battles_per_pairing: Count
    constraints: ConstraintsRow
    sparring: Count = 0
    counter_teams: list[str] = Field(default_factory=list)  # Their pastes.
    ordered_by_fitness: bool = False  # In earlier releases' files, the finish may have set it.
    usage: bool
    interrupted: bool
    holdout_version: str
    held_out: list[OpponentRow]
    model: ModelRow | None
    start: MeasuredRow | None
    teams: list[DesignedRow]  # type: ignore[assignment]
    archive: list[ArchiveRow]
    generations: list[GenerationRow]
    proposers: list[ProposerRow]

    def is_clean(self) -> bool:
        has_failed = self.interrupted or (self.model and self.model.failure)
        return super().is_clean() and not has_failed

    @property
    def field(self) -> str:
        return gauntlet_called(self.gauntlet_version, "the Gauntlet")

    @property
    def yardstick(self) -> MeasuredRow | None:
        """The start, if it was measured. Part of a Team is not."""
        return self.start if self.start and self.start.gauntlet else None

    def measured(self) -> list[MeasuredRow]:
        return [*self.teams, self.yardstick] if self.yardstick else [*self.teams]

    def has_winner(self) -> bool:
        """False if the start was measured beside the designs, and none was shown to beat it."""
        verdicts = {row.verdict for row in self.teams} - {None}
        return not verdicts or "better" in verdicts
