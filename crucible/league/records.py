"""The league's result files, field by field. docs/results.md describes them."""

from typing import Literal, Self

from pydantic import model_validator

from crucible.evaluation.records import Record
from crucible.evaluation.rows import Row, Table

PredictionVerdict = Literal["held", "failed", "undecided"]


class LeagueModelRow(Row):
    model: str  # As the result calls it.
    source: str
    version: int | None  # Of one of ours.
    builds: list[str]


class SetupRow(Row):
    setup: str
    threat_notes: bool
    bag: dict[str, int]
    style: str
    party: str | None  # A paste, unless it is the default one.
    instructions: str


class RunRow(Row):
    model: str
    setup: str
    seed: int
    battles_won: int
    ending: str
    team_max_hp: int
    decisions: int
    turns: int  # Decisions that were no replacement or free switch.
    hp_lost: int
    early_decisions: int  # In the first two battles, as is the next.
    early_hp_lost: int
    attacks: int
    switches: int
    stays: int
    items_used: int
    items_at_half: int
    clear_kos: int
    clear_kos_taken: int
    foe_kos: int
    foe_kos_taken: int
    criticals: int
    misses: int
    foe_criticals: int
    foe_misses: int
    invalid: int
    peak_potion_odds: float | None
    seconds: float | None
    cost: float | None
    paste: str


class DecisionColumns(Table):
    """`run` is a place in `runs`. `options` and `happened` are places in `texts`."""

    run: list[int]
    trainer: list[str]
    turn: list[int]
    moment: list[str]
    pokemon: list[str]
    hp: list[int]
    max_hp: list[int]
    foe: list[str]
    foe_hp: list[int]
    options: list[list[int]]
    odds: list[list[float] | None]
    choice: list[int]  # A place in its `options`.
    kind: list[str]
    outcome: list[str]
    happened: list[list[int]]
    hp_lost: list[int]
    took_clear_ko: list[bool | None]
    foe_took_ko: list[bool | None]
    patient_hp: list[float | None]  # Of an item, as a share of full HP.
    potion_odds: list[float | None]
    seconds: list[float | None]
    cost: list[float | None]
    reply: list[str]


class EstimateRow(Row):
    value: float | None
    ci_low: float | None
    ci_high: float | None


class FigureRow(EstimateRow):
    model: str
    setup: str
    measure: str
    runs: int


class LeagueMatchupRow(Row):
    model: str
    setup: str
    trainer: str
    pokemon: str
    foe: str
    decisions: int
    hp_lost: int


class UnfinishedRow(Row):
    """What a model has yet to do, and what it has cost so far."""

    model: str
    left: int
    cost: float | None
    reason: str


class AskedRecord(Record):
    league_version: int
    models: list[LeagueModelRow]
    unfinished: list[UnfinishedRow]

    def problems(self) -> dict[str, list[str]]:
        return {row.model: [row.reason] for row in self.unfinished}


class RunsRecord(AskedRecord):
    seeds: int
    setups: list[SetupRow]
    figures: list[FigureRow]
    runs: list[RunRow]
    matchups: list[LeagueMatchupRow]
    texts: list[str]
    per_decision: DecisionColumns

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        columns, setups = self.per_decision, {row.setup for row in self.setups}
        places = {place for row in (*columns.options, *columns.happened) for place in row}
        chosen = zip(columns.choice, columns.options, columns.odds, strict=True)
        if not (
            places <= {*range(len(self.texts))}
            and {*columns.run} <= {*range(len(self.runs))}
            and all(0 <= at < len(row) == len(odds or row) for at, row, odds in chosen)
            and all(run.setup in setups for run in self.runs)
        ):
            raise ValueError("it refers to a run or an option that it does not hold")
        return self


class LeagueRecord(RunsRecord):
    kind: Literal["league"]


class ContrastRow(EstimateRow):
    """Of two models, or two set-ups, it is the first less the second."""

    measure: str
    models: list[str]
    setups: list[str]
    seeds: int


class PredictionRow(ContrastRow):
    claim: str
    above: float | None
    below: float | None
    verdict: PredictionVerdict
    seeds_needed: int | None
    exploratory: bool


class StudyRecord(RunsRecord):
    kind: Literal["study"]
    title: str
    seal: str
    edits: list[str]
    predictions: list[PredictionRow]
    exploratory: list[ContrastRow]


class _HealingRates(Row):
    model: str
    answers: int
    odds: float
    odds_low: float
    odds_high: float
    first: float
    first_low: float
    first_high: float


class HealingRow(_HealingRates):
    """With no `hp`, it is of all the versions above half HP."""

    hp: int | None
    potions: int | None


class HealingDifferenceRow(_HealingRates):
    other: str


class ProbeColumns(Table):
    model: list[str]
    decision: list[int]  # A row of the `decisions` that were probed.
    hp: list[int]
    potions: list[int]
    choice: list[str]
    outcome: list[str]
    odds: list[float]
    first: list[bool]
    seconds: list[float | None]
    cost: list[float | None]


class ProbeRecord(AskedRecord):
    kind: Literal["probe"]
    decisions: int
    source_seed: str
    healing: list[HealingRow]
    above_half: list[HealingRow]
    differences: list[HealingDifferenceRow]
    answers: ProbeColumns
