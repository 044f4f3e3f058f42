"""The result of `duel`: its file's fields, its table, and its outline."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, Self

import pandas as pd
from pydantic import model_validator

from crucible.results.battles import (
    BattlesRecord,
    BattlesResult,
    IncidentRow,
    capped_text,
    length_facts,
    pilot_name,
    reasons,
)
from crucible.results.charts import Chart, Line, lowest_first
from crucible.results.outline import (
    Outline,
    Parts,
    Section,
    Strong,
    Table,
    Text,
    Tile,
    Tiles,
    aside,
    by_reason,
    caveat,
    in_html,
    lede,
    off_page,
    on_page,
)
from crucible.results.records import Count, Number, Ranged, Rate, Row
from crucible.results.result import Stored, frame
from crucible.results.words import counted, interval, percent, shown
from crucible.stats.rates import Sample, estimate

_DECIDER_COLUMNS = (
    *("decisions", "fallbacks", "fallback_share", "invalid_answers", "failed_requests", "cost"),
    "truncated_replies",
    *("median_latency", "total_latency", "input_tokens", "output_tokens"),
)


class DeciderRow(Row):
    """Over every battle that was begun. Latency is in seconds, and None is unknown."""

    effort: str | None
    layout: int
    builds: list[str]
    decisions: Count
    fallbacks: Count
    fallback_share: Rate | None
    invalid_answers: Count
    failed_requests: Count
    last_failure: str | None
    cost: float | None
    unpriced_failures: Count
    median_latency: Number | None
    total_latency: Number | None
    input_tokens: int | None
    output_tokens: int | None
    truncated_replies: Count = 0


class PilotRow(Row):
    pilot: str
    pilot_version: int | None
    invalid_choices: Count
    crashes: Count
    timeouts: Count
    decider: DeciderRow | None = None


class DuelRecord(BattlesRecord, Ranged):
    kind: Literal["duel"]
    pilots: tuple[PilotRow, PilotRow]
    move_timeout: float | None
    win_rate: Rate | None
    ci_low: Rate | None
    ci_high: Rate | None
    battles: Count
    forfeits: list[IncidentRow]
    max_cost: float | None = None
    stopped: str | None = None

    @model_validator(mode="after")
    def _figures_agree(self) -> Self:
        if (self.win_rate is None) != (self.ci_low is None):
            raise ValueError("its win rate and its interval do not fit together")
        return self

    def is_clean(self) -> bool:
        return super().is_clean() and not self.stopped

    def incidents(self) -> list[IncidentRow]:
        return self.failed + self.forfeits


class Duel(BattlesResult[DuelRecord]):
    """What `duel` found. The rate is the first Pilot's, and is NaN if no battle finished."""

    stopped = Stored[str | None](
        "Why the duel ended before all its battles were played, if it did."
    )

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
    def forfeits(self) -> pd.DataFrame:
        """The rows of `battles` that a Pilot forfeited, with the reason."""
        return self._incidents(self._record.forfeits)

    def _outline(self) -> Outline:
        record = self._record
        return Outline(
            title=_title(record),
            heading=_verdict(record),
            answer=_answer(record),
            detail=_detail(record),
            method=_METHOD,
            facts=_facts(record),
        )

    def _plotted(self) -> Chart:
        return _win_rate(self._record)


def _or_nan(value: float | None) -> float:
    return math.nan if value is None else value


def _title(record: DuelRecord) -> str:
    first, second = (row.pilot for row in record.pilots)
    if record.ci_low is None or record.ci_high is None:
        return "No battle finished"
    if record.ci_low > 0.5:
        return f"{first} beats {second}"
    if record.ci_high < 0.5:
        return f"{first} loses to {second}"
    return f"{first} and {second} are too close to call"


def _verdict(record: DuelRecord) -> str:
    first, second = (row.pilot for row in record.pilots)
    for line in _win_rate(record).lines:
        won = f"{line.value:.1%} of {counted(record.battles, 'battle')}"
        return f"{first} won {won} against {second} ({interval(line.low, line.high)})."
    return f"No battle between {first} and {second} finished."


def _answer(record: DuelRecord) -> Iterator[Parts]:
    yield on_page(lede(_verdict(record)))
    for line in _win_rate(record).lines:
        scores = Counter(record.per_battle.score)
        counts = {"Won": scores[1.0], "Tied": scores[0.5], "Lost": scores[0.0]}
        rate = Tile("Win rate", percent(line.value), interval(line.low, line.high))
        yield Tiles([rate, *(Tile(label, f"{count:,}") for label, count in counts.items())])
    yield off_page(_conduct(record))
    if record.stopped:
        yield caveat(f"The duel was stopped early. {record.stopped}")
    for row in record.pilots:
        if (figures := row.decider) and figures.fallbacks:
            cut = f"; cut off: {figures.truncated_replies:,}" if figures.truncated_replies else ""
            has_failure = figures.last_failure and not record.stopped
            yield caveat(
                f"A random fallback made {shown(figures.fallback_share, '{:.1%}')} of the choices "
                f"of {row.pilot} (invalid answers: {figures.invalid_answers:,}; failed requests: "
                f"{figures.failed_requests:,}{cut}).",
                f"The last failure: {figures.last_failure}" if has_failure else "",
            )


def _detail(record: DuelRecord) -> Iterator[Parts]:
    yield Section("Win rate", [in_html(_win_rate(record)), on_page(_by_team(record))])
    yield Section("Decisions and cost", _deciders(record))
    yield on_page(Section("Mistakes", _conduct(record)))
    yield by_reason("Forfeited, and counted as losses", reasons(record.forfeits))
    yield off_page(Section("", capped_text(record)))


def _win_rate(record: DuelRecord) -> Chart:
    rate, low, high = record.win_rate, record.ci_low, record.ci_high
    if rate is None or low is None or high is None:
        return Chart("Pilot", "Wins", [])
    first, second = (row.pilot for row in record.pilots)
    return Chart("Pilot", "Wins", [Line(first, rate, low, high, record.battles, f"v. {second}")])


def _by_team(record: DuelRecord) -> Iterator[Parts]:
    scores = defaultdict(list)
    for place, score in zip(record.per_battle.team, record.per_battle.score, strict=True):
        if score is not None:
            scores[record.teams[place].team].append(score)
    if len(record.teams) < 2 or not scores:
        return
    lines = []
    for team, own in scores.items():
        found = estimate([Sample(sum(own), len(own))])
        lines.append(Line(team, found.rate, found.low, found.high, len(own)))
    hint = "A strong Team wins in anybody's hands, so these show the Teams as much as the Pilots."
    chart = Chart("Team", "Wins", lowest_first(lines)[::-1])
    yield Section(f"By the Team that {record.pilots[0].pilot} played", [aside(hint), chart])


def _conduct(record: DuelRecord) -> Table:
    rows = (
        [row.pilot, f"{row.invalid_choices:,}", f"{row.crashes:,}", f"{row.timeouts:,}"]
        for row in record.pilots
    )
    return Table(["Pilot", "Invalid choices", "Crashes", "Timeouts"], rows)


def _deciders(record: DuelRecord) -> Iterator[Parts]:
    """A column for each, since a row of all the figures would not fit a terminal."""
    if columns := [
        (row.pilot, _decider_cells(row.decider)) for row in record.pilots if row.decider
    ]:
        yield on_page(
            aside(
                "A fallback is a random legal choice, made for an invalid answer or a failed "
                "request. A forced choice is not counted as a decision. Battles that were begun "
                "and not finished count here too."
            )
        )
        rows = ([label, *(cells[label] for _, cells in columns)] for label in columns[0][1])
        yield Table(["Decider", *(pilot for pilot, _ in columns)], rows)


def _decider_cells(row: DeciderRow) -> dict[str, str]:
    at_least = "at least " if row.unpriced_failures else ""
    return {
        "Decisions": f"{row.decisions:,}",
        "Fallbacks": f"{row.fallbacks:,}" + shown(row.fallback_share, " ({:.1%})", ""),
        "Cost": "free" if row.cost == 0 else shown(row.cost, at_least + "${:,.4f}", "unknown"),
        "Median latency": shown(row.median_latency, "{:,.3f} s"),
        "Total latency": shown(row.total_latency, "{:,.1f} s"),
        "Tokens in": shown(row.input_tokens, "{:,}", "unknown"),
        "Tokens out": shown(row.output_tokens, "{:,}", "unknown"),
    }


def _facts(record: DuelRecord) -> dict[str, str]:
    facts = {
        "Pilots": " and ".join(pilot_name(row.pilot, row.pilot_version) for row in record.pilots),
        "Arena": record.arena,
        "Teams": f"{len(record.teams):,}",
        **length_facts(record),
        "Time for a choice": shown(record.move_timeout, "{:g} s", "No limit"),
    }
    if record.capped:
        facts["Tied at the turn cap"] = f"{record.capped:,}"
    if record.max_cost is not None:
        facts["Cost limit"] = f"${record.max_cost:g}"
    return facts


_METHOD: Parts = [
    "The Pilots swapped Teams and sides, so that the win rate measures the Pilots. A tie is half "
    "a win.",
    Text(
        [
            Strong("The interval covers only battle luck."),
            "It does not cover the choice of Teams, and says nothing of how either Pilot does "
            "against a third.",
        ]
    ),
]
