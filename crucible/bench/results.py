"""The benchmark's results: their files' fields, their tables, and their words."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal, Self, get_args

import pandas as pd
from pydantic import Field, model_validator

from crucible.bench.bins import range_text
from crucible.models.budget import dollars, own_prices
from crucible.models.menu import Menu
from crucible.results.records import Record, Row, SkippedRow
from crucible.results.result import Result, frame, shown, table

Phase = Literal["opening", "midgame", "endgame"]
PHASES: tuple[Phase, ...] = get_args(Phase)

Origin = Literal["sheet", "preview", "earlier", "later"]
"""How an option is known: from a team sheet, the preview, or an earlier or later turn."""

Mark = Literal["right", "wrong", "invalid", "truncated", "failed"]

_BIN = r"^(unrated|[0-9]{4}(\+|-[0-9]{3,4}))$"  # It names a folder.


class PokemonRow(Row):
    """What is null is not known. `sheet` is the moves on an open team sheet."""

    species: str
    level: int
    appeared: bool
    position: str | None = None  # "a" or "b", if it is active.
    hp: int = 100
    status: str | None = None
    status_turns: int = 0
    types: list[str]
    tera_type: str | None = None
    terastallized: bool = False
    item: str | None = None
    ability: str | None = None
    sheet: list[str] = Field(default_factory=list)
    used: list[str] = Field(default_factory=list)
    boosts: dict[str, int] = Field(default_factory=dict)
    effects: list[str] = Field(default_factory=list)
    last_move: str | None = None
    turns_out: int = 0


class SideRow(Row):
    """`size` is how many it brought. A condition has its layers, or the turn on which it began."""

    pokemon: list[PokemonRow]
    size: int
    conditions: dict[str, int]
    can_terastallize: bool
    can_mega_evolve: bool

    @property
    def active(self) -> list[PokemonRow]:
        standing = (each for each in self.pokemon if each.position)
        return sorted(standing, key=lambda each: each.position or "")


class StateRow(Row):
    format: str
    generation: int
    turn: int
    field: dict[str, int]  # Weather and the like, with the turn on which each began.
    own: SideRow
    foe: SideRow


class OptionRow(Row):
    name: str
    origin: Origin
    facts: dict[str, Any]
    claims: list[str]

    @model_validator(mode="after")
    def _damage_is_a_number(self) -> Self:
        if not isinstance(self.facts.get("damage", 0), int | float):
            raise ValueError("its damage is not a number")
        return self


class SlotRow(Row):
    pokemon: str
    options: list[OptionRow] = Field(min_length=1)
    answer: str


class PointRow(Row):
    """Which decision it is."""

    replay: str
    turn: int
    side: str
    phase: Phase
    format: str
    open_sheets: bool
    rating: int | None
    bin: str = Field(pattern=_BIN)
    answer: str

    @property
    def id(self) -> str:
        return f"{self.replay}/{self.turn}/{self.side}"


class ScenarioRow(PointRow):
    state: StateRow
    slots: list[SlotRow] = Field(min_length=1, max_length=2)
    options: list[str]

    @model_validator(mode="after")
    def _answer_is_an_option(self) -> Self:
        if self.answer not in self.options:
            raise ValueError("its answer is not among its options")
        return self


class LeftOutRow(Row):
    reason: str
    decisions: int


class BenchRecord(Record):
    errors: list[SkippedRow]

    def problems(self) -> dict[str, list[str]]:
        return {row.file: [row.reason] for row in self.errors}


class ScenariosRecord(BenchRecord):
    kind: Literal["scenarios"]
    replays: int
    decisions: int
    per_replay: int
    left_out: list[LeftOutRow]
    scenarios: list[ScenarioRow]
    logs: dict[str, str] = Field(
        default_factory=dict
    )  # Of Gen 3 singles, by replay, with no names.

    @model_validator(mode="after")
    def _each_is_there_once(self) -> Self:
        if len({row.id for row in self.scenarios}) < len(self.scenarios):
            raise ValueError("it has a Scenario twice")
        return self


class ReplyRow(Row):
    """One Decider's answer to one Scenario. `cost` covers every attempt at it."""

    outcome: Mark
    choice: str
    slots_right: int = Field(ge=0)
    answer_odds: float | None = Field(ge=0, le=1)
    reply: str  # Raw, or why the request failed.
    build: str | None
    input_tokens: int | None
    output_tokens: int | None
    seconds: float | None
    cost: float | None
    unpriced_failures: int  # Attempts that failed and may have been billed. `cost` lacks those.


class AnswerRow(ReplyRow, PointRow):
    slots: int = Field(ge=1)


class RunRecord(BenchRecord):
    """Two runs are alike, and may be pooled, only if both of these hashes are."""

    version: str
    scenarios_hash: str
    prompt_hash: str


class FiguresRow(Row):
    """Over the Scenarios that were answered. docs/bench.md defines each figure."""

    model: str
    rating_range: str
    scenarios: int
    replays: int
    accuracy: float | None
    accuracy_low: float | None
    accuracy_high: float | None


class TotalsRow(FiguresRow):
    invalid: int
    failed: int
    slot_accuracy: float | None
    log_loss: float | None
    median_latency: float | None
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    unpriced_failures: int
    accuracy_per_dollar: float | None
    builds: list[str]
    truncated: int = 0  # Replies that ran out of tokens. They count as neither right nor wrong.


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


class RatingRow(TotalsRow):
    rating: float
    ci_low: float
    ci_high: float
    confidence: float
    win_rate: float | None
    comparisons: int


class PartRow(FiguresRow):
    """Of one rating bin, phase or format."""

    part: str


class PairRow(Row):
    model: str
    opponent: str
    shared: int
    wins: int
    losses: int


class RankingRecord(RunRecord):
    kind: Literal["ranking"]
    rating_range: str
    scenarios: int
    replays: int
    unfinished: list[str]  # Why a model was stopped.
    ratings: list[RatingRow]
    by_bin: list[PartRow]
    by_phase: list[PartRow]
    by_format: list[PartRow]
    head_to_head: list[PairRow]

    def is_clean(self) -> bool:
        return not (self.errors or self.unfinished or any(row.failed for row in self.ratings))


class Scenarios(Result[ScenariosRecord]):
    """What `scenarios` found. `errors` has the files that were skipped, with the reason."""

    def __len__(self) -> int:
        return len(self._record.scenarios)

    @property
    def scenarios(self) -> pd.DataFrame:
        """A row for each, without its state. `to_dict` has that."""
        columns = [*PointRow.model_fields, "options"]
        return table(self._record.scenarios, columns)

    @property
    def left_out(self) -> pd.DataFrame:
        """How many decisions could not be Scenarios, by reason."""
        return table(self._record.left_out, LeftOutRow.model_fields)

    def __repr__(self) -> str:
        return "\n".join([scenarios_heading(self._record), *self._remarks()])


class Answers(Result[AnswersRecord]):
    """One summary file: a model's answers in one rating bin."""

    @property
    def answers(self) -> pd.DataFrame:
        """A row for each Scenario, with the raw reply."""
        return table(self._record.answers, AnswerRow.model_fields)

    def __repr__(self) -> str:
        return answers_heading(self._record)


class Ranking(Result[RankingRecord]):
    """What `rank` or `evaluate` found. Intervals are 95%, and allow for a replay's Scenarios being
    alike. Each row's `ratings` is the range of the players' ratings behind it."""

    @property
    def version(self) -> str:
        """The name of the folder of its summaries."""
        return self._record.version

    @property
    def unfinished(self) -> list[str]:
        """Why some requests failed or were not made. The same call again takes those up."""
        return list(self._record.unfinished)

    @property
    def ratings(self) -> pd.DataFrame:
        """A row for each model, best first. What is unknown is NaN or None, and never 0."""
        first = ["model", "rating", "ci_low", "ci_high", "confidence", "win_rate", "comparisons"]
        columns = dict.fromkeys([*first, *RatingRow.model_fields])
        return table(self._record.ratings, columns)

    @property
    def by_bin(self) -> pd.DataFrame:
        return _parts(self._record.by_bin, "bin")

    @property
    def by_phase(self) -> pd.DataFrame:
        return _parts(self._record.by_phase, "phase")

    @property
    def by_format(self) -> pd.DataFrame:
        """Games with open team sheets are apart from those without, whose Menus are shorter."""
        return _parts(self._record.by_format, "format")

    @property
    def head_to_head(self) -> pd.DataFrame:
        """A win is a shared Scenario that `model` got right and `opponent` did not."""
        return table(self._record.head_to_head, PairRow.model_fields)

    def _remarks(self) -> list[str]:
        return [*self._record.unfinished, *self._record.notes, *super()._remarks()]

    def __repr__(self) -> str:
        lines = [
            f"{row.model}: {row.rating:.0f} ({row.ci_low:.0f} to {row.ci_high:.0f}), "
            f"accuracy {accuracy_text(row)}"
            for row in self._record.ratings
        ]
        return "\n".join([ranking_heading(self._record), *lines, *self._remarks()])


@dataclass(frozen=True, repr=False)
class Preview:
    """`menu` is the first that would be asked about."""

    menu: Menu
    _costs: list[tuple[str, int, int, float | None]]

    @property
    def costs(self) -> pd.DataFrame:
        """A row for each model: the requests still to make, their likely tokens, and dollars."""
        return pd.DataFrame(self._costs, columns=["model", "requests", "input_tokens", "cost"])

    def __repr__(self) -> str:
        lines = [
            f"{model}: {count:,} to ask, likely cost {dollars(cost)}"
            + (f", for about {tokens:,} tokens in" if tokens else "")
            for model, count, tokens, cost in self._costs
        ]
        if any(cost is None for *_, cost in self._costs):
            lines.append(
                "Where no price is known, run with --limit 10: this then goes by what those cost. "
                f"Or give the price in {own_prices()}."
            )
        return "\n".join([self.menu.instructions, "", self.menu.text, "", *lines])


def _parts(rows: list[PartRow], name: str) -> pd.DataFrame:
    return frame((({name: row.part}, row) for row in rows), [name, *FiguresRow.model_fields])


def scenarios_heading(record: ScenariosRecord) -> str:
    ratings = range_text(row.rating for row in record.scenarios)
    return f"{len(record.scenarios):,} Scenarios from {record.replays:,} replays ({ratings})"


def kept_text(record: ScenariosRecord) -> str:
    told = record.decisions - sum(row.decisions for row in record.left_out)
    return (
        f"The logs tell {told:,} of {record.decisions:,} decisions. Up to {record.per_replay:,} "
        "were drawn from each replay."
    )


def counts_by_bin(record: ScenariosRecord) -> dict[str, list[int]]:
    """For each phase."""
    counts = Counter((row.bin, row.phase) for row in record.scenarios)
    labels = sorted({label for label, _ in counts})
    return {label: [counts[label, phase] for phase in PHASES] for label in labels}


def answers_heading(record: AnswersRecord) -> str:
    totals = record.totals
    return (
        f"{record.model} matched {accuracy_text(totals)} of {totals.scenarios:,} choices "
        f"({totals.rating_range})"
    )


def ranking_heading(record: RankingRecord) -> str:
    return (
        f"Models on {record.scenarios:,} Scenarios from {record.replays:,} replays "
        f"({record.rating_range})"
    )


def accuracy_text(row: FiguresRow) -> str:
    if row.accuracy is None or row.accuracy_low is None or row.accuracy_high is None:
        return "none"
    return f"{row.accuracy:.1%} ({100 * row.accuracy_low:.1f} to {100 * row.accuracy_high:.1f})"


def usage_cells(row: TotalsRow) -> dict[str, str]:
    """By heading, as a terminal and a page both show them."""

    return {
        "Slots": shown(row.slot_accuracy, "{:.1%}"),
        "Log-loss": shown(row.log_loss, "{:.2f}"),
        "Invalid": f"{row.invalid:,}",
        "Cut off": f"{row.truncated:,}",
        "Failed": f"{row.failed:,}",
        "ms": shown(None if row.median_latency is None else 1000 * row.median_latency, "{:,.0f}"),
        "Tokens in": shown(row.input_tokens, "{:,}", "unknown"),
        "Out": shown(row.output_tokens, "{:,}", "unknown"),
        "Cost": ("at least " if row.unpriced_failures and row.cost else "") + dollars(row.cost),
        "Acc./$": shown(row.accuracy_per_dollar, "{:,.2f}", "unknown" if row.cost is None else "-"),
    }
