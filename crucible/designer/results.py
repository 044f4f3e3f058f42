"""The result of `design`: its file's fields, its tables, and its words."""

import math
import os
from typing import Literal

import pandas as pd
from pydantic import Field

from crucible.critic.results import CallRow, ModelRow, RoleRow, model_text
from crucible.experiments.comparison import TrialsRecord, TrialsResult, setting
from crucible.results.battles import OpponentRow, TeamRow, points
from crucible.results.records import Row
from crucible.results.result import frame, table
from crucible.stats.sequential import Verdict
from crucible.util.files import user_path, write_atomically

MEASURES = {
    "gauntlet": "Gauntlet",
    "held_out": "Held out",
    "showdown": "On Showdown",
    "g1": "Against g1",
}
VERDICTS = {
    "better": "It beats the start",
    "worse": "It is weaker than the start",
    "equivalent": "It is as strong as the start",
    "undecided": "It was not shown to beat the start",
}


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
    verdict: Verdict | None = None  # Beside the start, if that is a whole Team.
    roles: list[RoleRow] = Field(default_factory=list)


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


class Design(TrialsResult[DesignRecord]):
    """What `design` found. `strength` is measured afresh; `fitness` flatters."""

    @property
    def teams(self) -> pd.DataFrame:
        """A row for each winner, the fittest first, with the parts of its fitness."""
        rows = ((_parts(row.fitness_parts) | _elsewhere(row), row) for row in self._record.teams)
        figures = ["strength", "ci_low", "ci_high", *_ELSEWHERE, "fitness", *_PARTS]
        return frame(rows, ["team", "archetype", "style", *figures, "changes", "paste", "verdict"])

    @property
    def measures(self) -> pd.DataFrame:
        """A row for each winner, or whole starting Team, and each way in which it was measured."""
        rows = (
            ({"team": row.team, "measure": name}, measure)
            for row in measured(self._record)
            for name in MEASURES
            if (measure := getattr(row, name))
        )
        return frame(rows, ["team", "measure", *MeasureRow.model_fields])

    @property
    def roles(self) -> pd.DataFrame:
        """A row for each member of each winner, the lead first: what it is for."""
        rows = (({"team": row.team}, role) for row in self._record.teams for role in row.roles)
        return frame(rows, ["team", "pokemon", "jobs", "only_answer_to", "description"])

    @property
    def lineage(self) -> pd.DataFrame:
        """A row for each winner and each of its ancestors, oldest first."""
        rows = (({"team": row.team}, step) for row in self._record.teams for step in row.lineage)
        return frame(rows, ["team", *StepRow.model_fields])

    @property
    def archive(self) -> pd.DataFrame:
        """The fittest Team of each style."""
        rows = ((_parts(row.fitness_parts), row) for row in self._record.archive)
        return frame(rows, ["style", "generation", "fitness", *_PARTS, "paste"])

    @property
    def generations(self) -> pd.DataFrame:
        history = self._record.generations
        return table(history, GenerationRow.model_fields)

    @property
    def proposers(self) -> pd.DataFrame:
        """A row for each source of proposals, with the share that improved on their parent."""
        return table(self._record.proposers, ProposerRow.model_fields)

    @property
    def calls(self) -> pd.DataFrame:
        """A row for each call to the model, with its tokens, seconds and cost in dollars."""
        calls = self._record.model.calls if self._record.model else []
        return table(calls, CallRow.model_fields)

    @property
    def battles_run(self) -> int:
        return self._record.battles_run

    def save_pastes(self, path: str | os.PathLike[str]) -> None:
        """Write the winners as one backup, which Showdown's teambuilder imports."""
        write_atomically(user_path(path), self._pastes())

    def _pastes(self) -> str:
        return "\n".join(
            f"=== [gen3ou] {row.style}/{row.team} ===\n\n{row.paste}" for row in self._record.teams
        )

    def __repr__(self) -> str:
        record = self._record
        lines = [
            f"{row.team} ({row.archetype}): {strength_text(row.gauntlet)}; "
            + (f"held out, {strength_text(row.held_out)}; " if record.held_out else "")
            + f"on Showdown, {strength_text(row.showdown)}"
            for row in measured(record)
        ]
        return "\n".join(
            filter(
                None,
                [heading(record), outcome(record), *lines, *provenance(record), *self._remarks()],
            )
        )


_PARTS = [f"fitness_{name}" for name in ("strength", "sparring", "peers", "worst_matchup")]
_ELSEWHERE = {"held_out_strength": "held_out", "showdown_strength": "showdown"}


def _elsewhere(row: MeasuredRow) -> dict[str, float]:
    found = {column: getattr(row, measure) for column, measure in _ELSEWHERE.items()}
    return {column: each.strength if each else math.nan for column, each in found.items()}


def _parts(fitness: FitnessRow) -> dict[str, float]:
    return {column: getattr(fitness, column.removeprefix("fitness_")) for column in _PARTS}


def measured(record: DesignRecord) -> list[MeasuredRow]:
    start = yardstick(record)
    return [*record.teams, *([start] if start else [])]


def measures_shown(record: DesignRecord) -> dict[str, str]:
    """With no Teams held out but the Gauntlet's own, those two measures are one."""
    return {key: label for key, label in MEASURES.items() if record.held_out or key != "held_out"}


def yardstick(record: DesignRecord) -> MeasuredRow | None:
    """The start, if it was measured. Part of a Team is not."""
    return record.start if record.start and record.start.gauntlet else None


def has_winner(record: DesignRecord) -> bool:
    """False if the start was measured beside the designs, and none was shown to beat it."""
    verdicts = {row.verdict for row in record.teams} - {None}
    return not verdicts or "better" in verdicts


def outcome(record: DesignRecord) -> str:
    if has_winner(record):
        return ""
    return (
        "No design was shown to beat your Team: the gains below may be luck. "
        "More battles (--max-battles) may find one."
    )


def heading(record: DesignRecord) -> str:
    return f"Designed from {record.start.team if record.start else 'nothing'}, {setting(record)}"


def strength_text(row: MeasureRow | None) -> str:
    if row is None:
        return "not measured"
    return f"{row.strength:.1%} ({row.ci_low:.1%} to {row.ci_high:.1%})"


def parts_text(parts: FitnessRow) -> str:
    sparring = "" if parts.sparring is None else f", sparring {parts.sparring:.1%}"
    others = f"peers {parts.peers:.0%}, worst matchup {parts.worst_matchup:.0%}"
    return f"Strength {parts.strength:.1%}{sparring}, {others}"


def gain_text(row: MeasureRow | None) -> str:
    if row is None or row.gain is None or row.gain_low is None or row.gain_high is None:
        return ""
    return f"{points(row.gain)} ({points(row.gain_low)} to {points(row.gain_high)})"


def provenance(record: DesignRecord) -> list[str]:
    count = max(len(record.generations) - 1, 0)
    tried = record.generations[-1].tried if record.generations else 0
    unmet = [f"all of {record.gauntlet_version}"] if record.drawn else []
    if record.held_out or not unmet:
        unmet.append(f"{len(record.held_out)} from {record.holdout_version}")
    return [
        f"{record.battles_run:,} of at most {record.max_battles:,} battles were played, on "
        f"{tried:,} Teams in {count} generation{'s' * (count != 1)}. Held out of the search: "
        f"{' and '.join(unmet)}.",
        model_text(record.model),
    ]
