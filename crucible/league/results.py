"""The result of `run`: its file's fields, its measures, its tables, and its words."""

import bisect
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import pandas as pd
from pydantic import model_validator

from crucible.errors import InputError
from crucible.league.game.parties import TRAINERS
from crucible.league.playing import Playthrough, played_back
from crucible.league.setups import VERSION, setup_from
from crucible.models.budget import dollars
from crucible.models.menu import Menu
from crucible.results.records import Record, Row, Table
from crucible.results.result import Result, table_of
from crucible.run import checks
from crucible.stats.ratios import Pairs

TRUE_MOVES = "The threat notes use the foe's true moves, which a player would not see."
UNFINISHED = "Runs that end early finish first, so figures that lack the rest may be too low."

OFTEN = 0.1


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
    truncated: int = 0  # Replies that ran out of tokens.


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


class League(Result[Any]):
    """What `run` found. `errors` has the models whose runs did not all finish, with the reason."""

    @property
    def runs(self) -> pd.DataFrame:
        """A row for each finished run."""
        return table_of(self._record.runs, RunRow)

    @property
    def figures(self) -> pd.DataFrame:
        """A row for each model, set-up and measure, with its 95% interval."""
        return table_of(self._record.figures, FigureRow, "model", "setup", "measure")

    @property
    def matchups(self) -> pd.DataFrame:
        """The HP lost after choices made with each Pokémon out against each foe."""
        rows = table_of(self._record.matchups, LeagueMatchupRow)
        return rows.assign(hp_lost_a_decision=rows["hp_lost"] / rows["decisions"])

    @property
    def decisions(self) -> pd.DataFrame:
        """A row for each decision. `odds` is in the order of `options`."""
        record, logged = self._record, self._record.per_decision
        columns = {name: getattr(logged, name) for name in DecisionColumns.model_fields}
        columns["options"] = [[record.texts[at] for at in row] for row in logged.options]
        columns["choice"] = [
            row[at] for row, at in zip(columns["options"], logged.choice, strict=True)
        ]
        columns["happened"] = [" ".join(record.texts[at] for at in row) for row in logged.happened]
        runs = self.runs[["model", "setup", "seed"]].iloc[columns.pop("run")]
        return pd.concat([runs.reset_index(drop=True), pd.DataFrame(columns)], axis=1)

    def menu(self, decision: int) -> Menu:
        """What the Decider was shown at that row of `decisions`."""
        last = len(self._record.per_decision.run) - 1
        return walk_to(self._record, checks.count("decision", decision, last, least=0)).menu()

    def __repr__(self) -> str:
        return "\n".join([*summary(self._record), *self._remarks()])


def walk_to(record: RunsRecord, decision: int) -> Playthrough:
    """The run at that row of `per_decision`. Its set-up, seed and choices settle all the rest."""
    columns = record.per_decision
    run = record.runs[columns.run[decision]]
    row = next(row for row in record.setups if row.setup == run.setup)
    setup, _ = setup_from(row.setup, **row.model_dump(include={*SetupRow.model_fields} - {"setup"}))
    setup = replace(setup, version=record.league_version)
    rows = range(bisect.bisect_left(columns.run, columns.run[decision]), decision + 1)
    logged = [([record.texts[n] for n in columns.options[at]], columns.choice[at]) for at in rows]
    if walk := played_back(setup, record.seed, run.seed, logged):
        return walk
    changed = "A later crucible wrote it" if record.league_version > VERSION else "It was edited"
    raise InputError(f"That result's runs cannot be played back. {changed}. Run it again.")


def heading(record: RunsRecord) -> str:
    seeds = "1 seed" if record.seeds == 1 else f"{record.seeds:,} shared seeds"
    return f"The Elite Four and Champion, on {seeds} (seed {record.seed})"


def summary(record: RunsRecord) -> Iterator[str]:
    yield heading(record)
    for row in record.figures:
        if row.measure == "battles_won":
            yield f"{entrant(record, row)}: {with_interval(row.measure, row)} battles won a run"
    yield from caveats(record)


def entrant(record: RunsRecord, row: FigureRow | LeagueMatchupRow) -> str:
    return row.model if len(record.setups) == 1 else f"{row.model}, {row.setup}"


def by_measure(record: RunsRecord) -> dict[str, list[FigureRow]]:
    rows: dict[str, list[FigureRow]] = {}
    for row in record.figures:
        rows.setdefault(row.measure, []).append(row)
    return {measure: rows[measure] for measure in LABELS if measure in rows}


def matchups(record: RunsRecord) -> dict[str, list[LeagueMatchupRow]]:
    """By entrant."""
    rows: dict[str, list[LeagueMatchupRow]] = {}
    for row in record.matchups:
        rows.setdefault(entrant(record, row), []).append(row)
    return rows


def matchup(row: LeagueMatchupRow) -> str:
    return f"{row.pokemon} against {row.trainer}'s {row.foe}"


def caveats(record: RunsRecord) -> list[str]:
    has_notes = any(setup.threat_notes for setup in record.setups)
    invalid = [
        f"{entrant(record, row)} gave an invalid answer in {row.value:.0%} of its decisions. A "
        "random choice was made in each, so its figures are partly those of chance."
        for row in record.figures
        if row.measure == "invalid_share" and row.value and row.value >= OFTEN
    ]
    cut = Counter[str]()
    for run in record.runs:
        cut[run.model] += run.truncated
    invalid += [
        f"{count:,} replies of {model} ran out of tokens. A random choice was made for each."
        for model, count in cut.items()
        if count
    ]
    return invalid + [TRUE_MOVES] * has_notes + [UNFINISHED] * bool(record.unfinished)


def setting(setup: SetupRow) -> str:
    bag = ", ".join(f"{count} {item}" for item, count in setup.bag.items()) or "an empty bag"
    party = "your party" if setup.party else "the default party"
    return f"{party}; {bag}; {setup.style} style" + "; threat notes" * setup.threat_notes


def figure_text(measure: str, value: float | None, *, signed: bool = False) -> str:
    if measure == "cost":
        return dollars(value)
    if value is None:
        return "-"
    if measure.endswith("latency"):
        return f"{value * 1000:,.0f} ms" if value < 1 else f"{value:,.1f} s"
    if measure == "peak_potion_odds" or (measure in MEASURES and MEASURES[measure].is_share):
        return f"{100 * value:+.1f}" if signed else f"{value:.1%}"
    return f"{value:{'+' * signed}.{2 if measure == 'battles_won' else 1}f}"


def with_interval(measure: str, row: EstimateRow, *, signed: bool = False) -> str:
    value, low, high = (
        figure_text(measure, x, signed=signed) for x in (row.value, row.ci_low, row.ci_high)
    )
    return value if row.ci_low is None else f"{value} ({low} to {high})"
