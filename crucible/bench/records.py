"""The benchmark's files, field by field. docs/results.md describes them."""

from typing import Any, Literal, Self, get_args

from pydantic import Field, model_validator

from crucible.evaluation.records import Record
from crucible.evaluation.rows import Row

Phase = Literal["opening", "midgame", "endgame"]
PHASES: tuple[Phase, ...] = get_args(Phase)

Origin = Literal["sheet", "preview", "earlier", "later"]
"""How an option is known: from a team sheet, the preview, or an earlier or later turn."""

Mark = Literal["right", "wrong", "invalid", "failed"]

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


class SkippedRow(Row):
    file: str
    reason: str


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
