"""The results of `evaluate`, `duel` and `verify`, as a notebook uses them."""

import math
from collections.abc import Sequence
from typing import TypeVar

import pandas as pd

from crucible.evaluation import records
from crucible.evaluation.evidence import Evidence
from crucible.evaluation.records import (
    BattlesRecord,
    DuelRecord,
    EvaluationRecord,
    VerificationRecord,
)
from crucible.evaluation.result import Result, frame, table

BattlesRecordT = TypeVar("BattlesRecordT", bound=BattlesRecord)

_DECIDER_COLUMNS = (
    *("decisions", "fallbacks", "fallback_share", "invalid_answers", "failed_requests", "cost"),
    *("median_latency", "total_latency", "input_tokens", "output_tokens"),
)


class BattlesResult(Result[BattlesRecordT]):
    @property
    def arena(self) -> str:
        return self._record.arena

    @property
    def battles(self) -> pd.DataFrame:
        """A row for each battle, from the side of `team`. A failed one has no `score`."""
        record, columns = self._record, self._record.per_battle
        return pd.DataFrame(
            {
                "team": [record.teams[place].team for place in columns.team],
                "opponent": [record.opposing_teams()[place].team for place in columns.opponent],
                "side": pd.Series(columns.side, dtype="int64"),
                "score": pd.Series(columns.score, dtype="float64"),
                "turns": pd.Series(columns.turns, dtype="int64"),
                "ending": [ending.value for ending in columns.ending],
            }
        )

    @property
    def failed(self) -> pd.DataFrame:
        """The rows of `battles` that could not be finished, with the reason."""
        return self._incidents(self._record.failed)

    def _incidents(self, rows: Sequence[records.IncidentRow]) -> pd.DataFrame:
        chosen = self.battles.iloc[[row.battle for row in rows]]
        return chosen.assign(reason=[row.reason for row in rows])

    def _remarks(self) -> list[str]:
        failed = len(self._record.failed)
        uncounted = [f"Battles that failed, and are not counted: {failed}."] if failed else []
        return [*super()._remarks(), *uncounted]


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
        """A row for each Team, strongest first."""
        columns = ["team", "strength", "ci_low", "ci_high", "battles"]
        return table(self._record.strength, columns)

    @property
    def matchups(self) -> pd.DataFrame:
        """A row for each Team and opponent."""
        ranked = self._record.strength
        rows = (({"team": row.team}, part) for row in ranked for part in row.matchups)
        return frame(rows, ["team", *records.MatchupRow.model_fields])

    @property
    def archetypes(self) -> pd.DataFrame:
        """A row for each Team and opposing Archetype."""
        ranked = self._record.strength
        rows = (({"team": row.team}, part) for row in ranked for part in row.archetypes)
        return frame(rows, ["team", *records.ArchetypeRow.model_fields])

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
        columns = [*records.DifferenceRow.model_fields]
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


def pilot_name(name: str, version: int | None) -> str:
    return f"{name.removesuffix(f'-v{version}')} v{version}" if version else name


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
            remarks.append(
                f"A random fallback made {figures.fallback_share:.1%} of the choices of "
                f"{row.pilot} (invalid answers: {figures.invalid_answers:,}; failed requests: "
                f"{figures.failed_requests:,}).{f' The last failure: {failure}' if failure else ''}"
            )
    return remarks


def decider_cells(row: records.DeciderRow) -> dict[str, str]:
    """By heading, as a terminal and a page both show them."""

    def shown(value: float | None, form: str, otherwise: str) -> str:
        return otherwise if value is None else form.format(value)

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
