"""What the files of one model's answers, and of a ranking, hold."""

from typing import Literal

from crucible.bench.results import BenchRecord, PointRow
from crucible.results.records import Count, Interval, Number, PositiveCount, Ranged, Rate, Row

Mark = Literal["right", "wrong", "invalid", "truncated", "failed"]


class ReplyRow(Row):
    """One Decider's answer to one Scenario. `cost` covers every attempt at it."""

    outcome: Mark
    choice: str
    slots_right: Count
    answer_odds: Rate | None
    reply: str  # Raw, or why the request failed.
    build: str | None
    input_tokens: int | None
    output_tokens: int | None
    seconds: Number | None
    cost: float | None
    unpriced_failures: Count  # Attempts that failed and may have been billed. `cost` lacks those.


class AnswerRow(ReplyRow, PointRow):
    slots: PositiveCount


class RunRecord(BenchRecord):
    """Two runs are alike, and may be pooled, only if both of these hashes are."""

    version: str
    scenarios_hash: str
    prompt_hash: str


class FiguresRow(Ranged):
    """Over the Scenarios that were answered. docs/bench.md defines each figure."""

    model: str
    rating_range: str
    scenarios: Count
    replays: Count
    accuracy: Rate | None
    accuracy_low: Rate | None
    accuracy_high: Rate | None


class TotalsRow(FiguresRow):
    invalid: Count
    failed: Count
    slot_accuracy: Rate | None
    log_loss: Number | None
    median_latency: Number | None
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    unpriced_failures: Count
    accuracy_per_dollar: Number | None
    builds: list[str]
    truncated: Count = 0  # Replies that ran out of tokens. They count as neither right nor wrong.


class AnswersRecord(RunRecord):
    kind: Literal["answers"]
    model: str
    effort: str | None
    bin: str
    instructions: str
    totals: TotalsRow
    answers: list[AnswerRow]

    def is_clean(self) -> bool:
        return not self.totals.failed


class RatingRow(Interval, TotalsRow, of="rating"):
    rating: Number
    confidence: Rate
    win_rate: Rate | None
    comparisons: Count


class PartRow(FiguresRow):
    """Of one rating bin, phase or format."""

    part: str


class PairRow(Row):
    model: str
    opponent: str
    shared: Count
    wins: Count
    losses: Count


class RankingRecord(RunRecord):
    kind: Literal["ranking"]
    rating_range: str
    scenarios: Count
    replays: Count
    unfinished: list[str]  # Why a model was stopped.
    ratings: list[RatingRow]
    by_bin: list[PartRow]
    by_phase: list[PartRow]
    by_format: list[PartRow]
    head_to_head: list[PairRow]

    def is_clean(self) -> bool:
        return not (self.errors or self.unfinished or any(row.failed for row in self.ratings))
