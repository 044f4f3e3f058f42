"""What a league's file holds, and the measures that are taken of its runs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from pydantic import Field, model_validator

from crucible.league.game.parties import TRAINERS
from crucible.results.records import Columns, Count, Number, PositiveCount, Ranged, Record, Row
from crucible.stats.contrasts import Pairs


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
    seed: Count
    battles_won: int = Field(ge=0, le=len(TRAINERS))
    ending: str
    team_max_hp: Count
    decisions: Count
    turns: Count  # Decisions that were no replacement or free switch.
    hp_lost: Count
    early_decisions: Count  # In the first two battles, as is the next.
    early_hp_lost: Count
    attacks: Count
    switches: Count
    stays: Count
    items_used: Count
    items_at_half: Count
    clear_kos: Count
    clear_kos_taken: Count
    foe_kos: Count
    foe_kos_taken: Count
    criticals: Count
    misses: Count
    foe_criticals: Count
    foe_misses: Count
    invalid: Count
    peak_potion_odds: Number | None
    seconds: Number | None
    cost: float | None
    paste: str
    truncated: Count = 0  # Replies that ran out of tokens.


class DecisionColumns(Columns):
    """`run` is a place in `runs`. `options` and `happened` are places in `texts`."""

    run: list[Count]
    trainer: list[str]
    turn: list[Count]
    moment: list[str]
    pokemon: list[str]
    hp: list[Count]
    max_hp: list[Count]
    foe: list[str]
    foe_hp: list[Count]
    options: list[list[Count]]
    odds: list[list[Number] | None]
    choice: list[Count]  # A place in its `options`.
    kind: list[str]
    outcome: list[str]
    happened: list[list[Count]]
    hp_lost: list[Count]
    took_clear_ko: list[bool | None]
    foe_took_ko: list[bool | None]
    patient_hp: list[Number | None]  # Of an item, as a share of full HP.
    potion_odds: list[Number | None]
    seconds: list[Number | None]
    cost: list[float | None]
    reply: list[str]


class EstimateRow(Ranged):
    value: Number | None
    ci_low: Number | None
    ci_high: Number | None


class FigureRow(EstimateRow):
    model: str
    setup: str
    measure: str
    runs: Count


class LeagueMatchupRow(Row):
    model: str
    setup: str
    trainer: str
    pokemon: str
    foe: str
    decisions: PositiveCount
    hp_lost: Count


class UnfinishedRow(Row):
    """What a model has yet to do, and what it has cost so far."""

    model: str
    left: Count
    cost: float | None
    reason: str


class AskedRecord(Record):
    league_version: int
    models: list[LeagueModelRow]
    unfinished: list[UnfinishedRow]

    def problems(self) -> dict[str, list[str]]:
        return {row.model: [row.reason] for row in self.unfinished}


class RunsRecord(AskedRecord):
    seeds: Count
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


@dataclass(frozen=True)
class Measure:
    label: str
    of: Callable[[RunRow], tuple[float | None, float]]
    is_share: bool = False
    most: float = math.inf

    def pairs(self, runs: Sequence[RunRow]) -> Pairs:
        """A run whose figure is unknown counts for nothing."""
        return [(0, 0) if top is None else (top, bottom) for top, bottom in map(self.of, runs)]


def _a_run(label: str, field: str, most: float = math.inf) -> Measure:
    return Measure(label, lambda run: (getattr(run, field), 1), most=most)


def _ratio(label: str, field: str, among: str = "decisions", *, is_share: bool = True) -> Measure:
    most = 1 if is_share else math.inf
    return Measure(label, lambda run: (getattr(run, field), getattr(run, among)), is_share, most)


def _beat(place: int) -> Measure:
    return Measure(
        f"Beat {TRAINERS[place].name}", lambda run: (run.battles_won > place, 1), True, 1
    )


FALLS = {f"beat_{each.name.lower()}": _beat(place) for place, each in enumerate(TRAINERS)}
MEASURES = {
    "battles_won": _a_run("Battles won a run", "battles_won", len(TRAINERS)),
    **FALLS,
    "hp_lost_a_decision": _ratio("HP lost a decision", "hp_lost", is_share=False),
    "early_hp_lost_a_decision": _ratio(
        "HP lost a decision, first two battles", "early_hp_lost", "early_decisions", is_share=False
    ),
    "hp_lost_a_turn": _ratio("HP lost a turn that was chosen", "hp_lost", "turns", is_share=False),
    "attack_share": _ratio("Attacks", "attacks"),
    "switch_share": _ratio("Switches", "switches"),
    "item_share": _ratio("Items", "items_used"),
    "stay_share": _ratio("Free switches declined", "stays"),
    "items_used": _a_run("Items used a run", "items_used"),
    "items_at_half": _a_run("Items used at half HP or more, a run", "items_at_half"),
    "items_at_half_share": _ratio("Items at half HP or more", "items_at_half"),
    "clear_kos_taken": _ratio("Clear KOs taken", "clear_kos_taken", "clear_kos"),
    "foe_kos_taken": _ratio("Sure KOs that the foe went for", "foe_kos_taken", "foe_kos"),
    "criticals": _a_run("Critical hits a run", "criticals"),
    "foe_criticals": _a_run("The foe's critical hits a run", "foe_criticals"),
    "misses": _a_run("Misses a run", "misses"),
    "foe_misses": _a_run("The foe's misses a run", "foe_misses"),
    "invalid_share": _ratio("Invalid answers", "invalid"),
}
# These are plain summaries, with no interval.
USAGE = {
    "peak_potion_odds": "Peak odds for a potion",
    "median_latency": "Median decision time",
    "total_latency": "Total decision time",
    "cost": "Cost",
}

LABELS = {name: measure.label for name, measure in MEASURES.items()} | USAGE
