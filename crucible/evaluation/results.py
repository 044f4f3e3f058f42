"""The results of `evaluate`, `duel` and `verify`: their files' fields, tables and words."""

import math
from collections.abc import Sequence
from typing import Literal, Self

import pandas as pd
from pydantic import Field, model_validator

from crucible import defaults
from crucible.evaluation.evidence import Evidence, EvidenceRow
from crucible.results.battles import (
    BattlesRecord,
    BattlesResult,
    IncidentRow,
    OpponentRow,
    TeamRow,
    TeamsRecord,
    pilot_name,
)
from crucible.results.records import Row
from crucible.results.result import Result, frame, shown, table

_HARDEST_FOES = 5
_DECIDER_COLUMNS = (
    *("decisions", "fallbacks", "fallback_share", "invalid_answers", "failed_requests", "cost"),
    "truncated_replies",
    *("median_latency", "total_latency", "input_tokens", "output_tokens"),
)


class MatchupRow(Row):
    opponent: str
    archetype: str
    win_rate: float
    ci_low: float
    ci_high: float
    battles: int


class ArchetypeRow(Row):
    archetype: str
    win_rate: float
    ci_low: float
    ci_high: float
    battles: int
    example: str | None = None  # The one of those opponents that it did worst against.


class FoeRow(Row):
    """Against the opponents that have one species."""

    foe: str
    win_rate: float
    ci_low: float
    ci_high: float
    battles: int
    example: str


class StrengthRow(Row):
    team: str
    strength: float
    ci_low: float
    ci_high: float
    battles: int
    matchups: list[MatchupRow]
    archetypes: list[ArchetypeRow]
    foes: list[FoeRow] = Field(default_factory=list)  # Against a drawn Gauntlet.
    # In a round robin: its weight in the equilibrium, and how that varies under resampling.
    share: float | None = None
    share_low: float | None = None
    share_high: float | None = None
    in_mix: float | None = None


class DeciderRow(Row):
    """Over every battle that was begun. Latency is in seconds, and None is unknown."""

    effort: str | None
    layout: int
    builds: list[str]
    decisions: int
    fallbacks: int
    fallback_share: float | None
    invalid_answers: int
    failed_requests: int
    last_failure: str | None
    cost: float | None
    unpriced_failures: int
    median_latency: float | None
    total_latency: float | None
    input_tokens: int | None
    output_tokens: int | None
    truncated_replies: int = 0


class PilotRow(Row):
    pilot: str
    pilot_version: int | None
    invalid_choices: int
    crashes: int
    timeouts: int
    decider: DeciderRow | None = None


class DifferenceRow(Row):
    """Where the engine first parted from Showdown in one battle, counted from 1."""

    battle: int
    play: str
    turn: int
    what: str
    engine: str
    showdown: str
    log: list[str]
    pastes: list[str]


class VerificationRecord(TeamsRecord):
    kind: Literal["verification"]
    play: str
    pilot_version: int
    generated: bool
    battles: int
    mismatches: int
    differences: list[DifferenceRow]

    def is_clean(self) -> bool:
        return not self.errors and not self.mismatches


class EvaluationRecord(BattlesRecord):
    kind: Literal["evaluation"]
    mode: Literal["gauntlet", "round-robin"]
    gauntlet_version: str | None
    drawn: bool = False  # The opponents are a sample of a field, and intervals allow for that.
    pilot: str
    pilot_version: int | None
    battles_per_pairing: int
    target_error: float | None
    invalid_choices: int
    strength: list[StrengthRow]
    opponents: list[OpponentRow]
    evidence: list[EvidenceRow] = Field(default_factory=list)

    def opposing_teams(self) -> Sequence[TeamRow]:
        return self.opponents if self.mode == "gauntlet" else self.teams

    def is_empty(self) -> bool:
        return not self.strength


class DuelRecord(BattlesRecord):
    kind: Literal["duel"]
    pilots: tuple[PilotRow, PilotRow]
    move_timeout: float | None
    win_rate: float | None
    ci_low: float | None
    ci_high: float | None
    battles: int
    forfeits: list[IncidentRow]
    max_cost: float | None = None
    stopped: str | None = None

    @model_validator(mode="after")
    def _figures_agree(self) -> Self:
        if len({each is None for each in (self.win_rate, self.ci_low, self.ci_high)}) > 1:
            raise ValueError("its win rate and its interval do not fit together")
        return self

    def is_clean(self) -> bool:
        return super().is_clean() and not self.stopped

    def incidents(self) -> list[IncidentRow]:
        return self.failed + self.forfeits


class Evaluation(BattlesResult[EvaluationRecord]):
    """What `evaluate` found. Rates run from 0 to 1, and intervals are 95%."""

    @property
    def gauntlet_version(self) -> str | None:
        """None for a round robin."""
        return self._record.gauntlet_version

    @property
    def pilot(self) -> str:
        return self._record.pilot

    @property
    def strength(self) -> pd.DataFrame:
        """A row for each Team, strongest first. In a round robin it has its `share`."""
        columns = ["team", "strength", "ci_low", "ci_high", "battles"]
        if self._record.mode == "round-robin":
            columns += ["share", "share_low", "share_high", "in_mix"]
        return table(self._record.strength, columns)

    @property
    def matchups(self) -> pd.DataFrame:
        """A row for each Team and opponent."""
        ranked = self._record.strength
        rows = (({"team": row.team}, part) for row in ranked for part in row.matchups)
        return frame(rows, ["team", *MatchupRow.model_fields])

    @property
    def archetypes(self) -> pd.DataFrame:
        """A row for each Team and opposing Archetype."""
        ranked = self._record.strength
        rows = (({"team": row.team}, part) for row in ranked for part in row.archetypes)
        return frame(rows, ["team", *ArchetypeRow.model_fields])

    @property
    def foes(self) -> pd.DataFrame:
        """A row for each Team and common opposing Pokémon, against `g4` or a Gauntlet like it."""
        rows = (({"team": row.team}, part) for row in self._record.strength for part in row.foes)
        return frame(rows, ["team", *FoeRow.model_fields])

    @property
    def evidence(self) -> Evidence:
        """What happened in the battles, as more tables. They are empty in other formats than OU."""
        return Evidence(self._record.evidence, self._battles_of_each_team)

    def _battles_of_each_team(self) -> pd.DataFrame:
        battles = self.battles
        if self._record.mode == "gauntlet":
            return battles
        return pd.concat(
            [battles, battles.assign(team=battles["opponent"], score=1 - battles["score"])]
        )

    def __repr__(self) -> str:
        table = self.strength.to_string(index=False, float_format="{:.1%}".format, max_rows=30)
        ranking = table if self._record.strength else "No Team was ranked."
        return "\n".join([heading(self._record), ranking, *self._remarks()])


class Duel(BattlesResult[DuelRecord]):
    """What `duel` found. The rate is the first Pilot's, and is NaN if no battle finished."""

    @property
    def win_rate(self) -> float:
        return _or_nan(self._record.win_rate)

    @property
    def ci_low(self) -> float:
        return _or_nan(self._record.ci_low)

    @property
    def ci_high(self) -> float:
        return _or_nan(self._record.ci_high)

    @property
    def pilots(self) -> pd.DataFrame:
        """A row for each Pilot: its invalid choices, and its forfeits by crash and by timeout.

        Where a Decider played, there are also its decisions, fallbacks, cost, latency and tokens.
        """
        rows, columns = self._record.pilots, ["pilot", "invalid_choices", "crashes", "timeouts"]
        if any(row.decider for row in rows):
            columns += _DECIDER_COLUMNS
        return frame(((dict(row.decider or {}), row) for row in rows), columns)

    @property
    def stopped(self) -> str | None:
        """Why the duel ended before all its battles were played, if it did."""
        return self._record.stopped

    @property
    def forfeits(self) -> pd.DataFrame:
        """The rows of `battles` that a Pilot forfeited, with the reason."""
        return self._incidents(self._record.forfeits)

    def __repr__(self) -> str:
        return "\n".join([verdict(self._record), *self._remarks()])

    def _remarks(self) -> list[str]:
        return [*duel_remarks(self._record), *super()._remarks()]


class Verification(Result[VerificationRecord]):
    """What `verify` found."""

    @property
    def mismatches(self) -> int:
        """The battles in which the engine parted from Showdown."""
        return self._record.mismatches

    @property
    def differences(self) -> pd.DataFrame:
        """A row for each of those, with the first thing that differed."""
        columns = [*DifferenceRow.model_fields]
        return table(self._record.differences, columns)

    def __repr__(self) -> str:
        return agreement(self._record)


def agreement(record: VerificationRecord) -> str:
    agreed = f"{record.battles - record.mismatches:,} of {record.battles:,} battles"
    return f"The engine agreed with Showdown in {agreed} ({record.turns:,} turns)."


def heading(record: EvaluationRecord) -> str:
    field = f"against {record.gauntlet_version}" if record.gauntlet_version else "in a round robin"
    pilot = pilot_name(record.pilot, record.pilot_version)
    return f"Strength {field} (Pilot {pilot}, {record.arena} arena, seed {record.seed})"


def hardest_groups(row: StrengthRow) -> list[tuple[str, ArchetypeRow | FoeRow]]:
    """Each Archetype and then the hardest Pokémon, with their labels. The hardest come first."""
    styles = sorted(row.archetypes, key=lambda part: part.win_rate)
    foes = sorted(row.foes, key=lambda part: part.win_rate)[:_HARDEST_FOES]
    return [*((p.archetype, p) for p in styles), *((f"Teams with {p.foe}", p) for p in foes)]


def nearer_to_real_play(record: EvaluationRecord) -> str:
    """A pointer to `g4`, for a Strength against model-written Teams. Otherwise it is empty."""
    if record.gauntlet_version not in ("g1", "g3"):
        return ""
    return (
        f"{record.gauntlet_version} is a few model-written Teams. For a figure nearer to real "
        f"play, add --gauntlet {defaults.ADVICE_GAUNTLET}."
    )


def verdict(record: DuelRecord) -> str:
    first, second = (row.pilot for row in record.pilots)
    if record.win_rate is None:
        return f"No battle between {first} and {second} finished."
    battles = "1 battle" if record.battles == 1 else f"{record.battles:,} battles"
    return (
        f"{first} won {record.win_rate:.1%} of {battles} against {second} "
        f"(95% interval {record.ci_low:.1%} to {record.ci_high:.1%})."
    )


def duel_remarks(record: DuelRecord) -> list[str]:
    """What a reader must know before believing the verdict."""
    remarks = [f"The duel was stopped early. {record.stopped}"] if record.stopped else []
    for row in record.pilots:
        if (figures := row.decider) and figures.fallbacks:
            failure = "" if record.stopped else figures.last_failure
            cut = f"; cut off: {figures.truncated_replies:,}" * bool(figures.truncated_replies)
            remarks.append(
                f"A random fallback made {figures.fallback_share:.1%} of the choices of "
                f"{row.pilot} (invalid answers: {figures.invalid_answers:,}; failed requests: "
                f"{figures.failed_requests:,}{cut})."
                + (f" The last failure: {failure}" if failure else "")
            )
    return remarks


def decider_cells(row: DeciderRow) -> dict[str, str]:
    """By heading, as a terminal and a page both show them."""

    at_least = "at least " if row.unpriced_failures else ""
    return {
        "Decisions": f"{row.decisions:,}",
        "Fallbacks": f"{row.fallbacks:,}" + shown(row.fallback_share, " ({:.1%})", ""),
        "Cost": "free" if row.cost == 0 else shown(row.cost, at_least + "${:,.4f}", "unknown"),
        "Median latency": shown(row.median_latency, "{:,.3f} s", "-"),
        "Total latency": shown(row.total_latency, "{:,.1f} s", "-"),
        "Tokens in": shown(row.input_tokens, "{:,}", "unknown"),
        "Tokens out": shown(row.output_tokens, "{:,}", "unknown"),
    }


def _or_nan(value: float | None) -> float:
    return math.nan if value is None else value
