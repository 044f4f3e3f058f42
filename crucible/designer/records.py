"""A design's result file, field by field. docs/results.md describes it."""

from typing import Literal

from crucible.comparison.records import TrialsRecord
from crucible.critic.records import ModelRow
from crucible.evaluation.records import OpponentRow, TeamRow
from crucible.evaluation.rows import Row


class MeasureRow(Row):
    """A Strength from the finish, and its gain over the start if there was one."""

    strength: float
    ci_low: float
    ci_high: float
    battles: int
    gain: float | None = None
    gain_low: float | None = None
    gain_high: float | None = None


class FitnessRow(Row):
    strength: float
    sparring: float | None = None
    peers: float
    worst_matchup: float
    battles: int


class StepRow(Row):
    """One ancestor. Its Strength is the search's, and is null if it never played."""

    generation: int
    proposer: str
    how: str
    changes: list[str]
    strength: float | None


class MeasuredRow(TeamRow):
    """`strength` is that of `gauntlet`. What was not measured is null."""

    archetype: str
    style: str
    strength: float | None
    ci_low: float | None
    ci_high: float | None
    gauntlet: MeasureRow | None
    held_out: MeasureRow | None
    showdown: MeasureRow | None
    g1: MeasureRow | None


class DesignedRow(MeasuredRow):
    fitness: float
    fitness_parts: FitnessRow
    changes: list[str]  # From the start.
    lineage: list[StepRow]


class ArchiveRow(Row):
    style: str
    generation: int
    fitness: float
    fitness_parts: FitnessRow
    paste: str


class GenerationRow(Row):
    generation: int
    battles: int  # So far, as is the next.
    tried: int
    best_fitness: float
    mean_fitness: float
    best_strength: float


class ProposerRow(Row):
    proposer: str
    unusable: int
    tried: int
    improved: int
    share: float | None  # That improved, of those unusable or tried.


class ConstraintsRow(Row):
    keep: list[str]
    keep_sets: list[str]
    ban: list[str]
    max_changes: int | None


class DesignRecord(TrialsRecord):
    kind: Literal["design"]
    population: int
    battles_per_pairing: int
    constraints: ConstraintsRow
    sparring: int = 0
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
