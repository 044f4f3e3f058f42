"""The result of `run`: its file's fields, its measures, its tables, and its outline."""

import bisect
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import pandas as pd
from pydantic import Field, model_validator

from crucible.errors import InputError
from crucible.league.game.parties import TRAINERS
from crucible.league.playing import Playthrough, played_back
from crucible.league.setups import VERSION, setup_from
from crucible.models.budget import dollars
from crucible.models.menu import Menu
from crucible.results import limits
from crucible.results.battles import pilot_name
from crucible.results.charts import (
    Chart,
    Line,
)
from crucible.results.outline import (
    Break,
    Details,
    Outline,
    Parts,
    Section,
    Small,
    Table,
    Words,
    caveat,
    lede,
    note,
    off_page,
    on_page,
)
from crucible.results.records import (
    Columns,
    Count,
    Number,
    PositiveCount,
    Ranged,
    Record,
    Row,
)
from crucible.results.result import Frame, Result, frame
from crucible.run import checks
from crucible.stats.contrasts import Pairs

OFTEN = 0.1  # The share of invalid answers that gets a caveat.

_SIDE_BY_SIDE = 4  # Entrants in one table.
_MOST_MATCHUPS = 3  # For each entrant, in a summary.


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

    runs = Frame("A row for each finished run.")
    figures = Frame(
        "A row for each model, set-up and measure, with its 95% interval.",
        first=["model", "setup", "measure"],
    )

    @property
    def matchups(self) -> pd.DataFrame:
        """The HP lost after choices made with each Pokémon out against each foe."""
        rows = frame((({}, row) for row in self._record.matchups), LeagueMatchupRow.model_fields)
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

    def _outline(self) -> Outline:
        record: RunsRecord = self._record
        title = "No run was finished"
        if best := max(_chart(record).lines, key=lambda line: line.value, default=None):
            title = f"{best.label} wins {best.value:.2f} of the five battles a run"
        setups = {row.setup: _setting(row) for row in record.setups}
        return Outline(
            title=title,
            heading=heading(record),
            answer=[
                on_page(lede(f"{heading(record)}.")),
                off_page(f"{name}: {setting}" for name, setting in setups.items()),
                _caveats(record),
            ],
            detail=[battles_won(record), other_measures(record)],
            method=_METHOD,
            facts={f"Set-up: {name}": text for name, text in setups.items()} | model_facts(record),
            left_out=None,
        )

    def _plotted(self) -> Chart:
        return _chart(self._record)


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


def _setting(setup: SetupRow) -> str:
    bag = ", ".join(f"{count} {item}" for item, count in setup.bag.items()) or "an empty bag"
    party = "your party" if setup.party else "the default party"
    notes = "; threat notes" if setup.threat_notes else ""
    return f"{party}; {bag}; {setup.style} style{notes}"


def _caveats(record: RunsRecord) -> Iterator[Parts]:
    for row in record.figures:
        if row.measure == "invalid_share" and row.value and row.value >= OFTEN:
            yield caveat(
                f"{_entrant(record, row)} gave an invalid answer in {row.value:.0%} of its "
                "decisions. A random choice was made in each, so its figures are partly those of "
                "chance."
            )
    cut = Counter[str]()
    for run in record.runs:
        cut[run.model] += run.truncated
    for model, count in (+cut).items():
        yield caveat(
            f"{count:,} replies of {model} ran out of tokens. A random choice was made for each."
        )
    if any(setup.threat_notes for setup in record.setups):
        yield caveat("The threat notes use the foe's true moves, which a player would not see.")
    yield unfinished(record)
    if record.unfinished:
        yield caveat(
            "Runs that end early finish first, so figures that lack the rest may be too low."
        )


def unfinished(record: AskedRecord) -> Iterator[Parts]:
    yield (caveat(f"{row.model}: {row.reason}") for row in record.unfinished[: limits.LISTED])
    if record.unfinished:
        yield "Run the same command to go on: no answer is paid for twice."


def battles_won(record: RunsRecord) -> Section:
    wins = [row for row in record.figures if row.measure == "battles_won"]
    rows = (
        [_entrant(record, row), estimate_text(row.measure, row), f"{row.runs:,}"] for row in wins
    )
    columns = ["Model", "Battles won a run (95% interval)", "Runs"]
    return Section("Battles won", Table(columns, rows, chart=_chart(record)))


def other_measures(record: RunsRecord) -> Iterator[Parts]:
    fair = note(
        "Nearly every run plays these two battles, so this figure compares the models fairly."
    )
    early = _chart(record, "early_hp_lost_a_decision")
    yield on_page(Section("HP lost in the first two battles", [fair, early]))
    tables = []
    entrants = [*dict.fromkeys(_entrant(record, row) for row in record.figures)][: limits.ROWS]
    cells = {(row.measure, _entrant(record, row)): _cell(row) for row in record.figures}
    for start in range(0, len(entrants), _SIDE_BY_SIDE):
        some = entrants[start : start + _SIDE_BY_SIDE]
        rows = [[LABELS[key], *(cells.get((key, each)) for each in some)] for key in LABELS]
        tables.append(Table(["Measure", *some], [row for row in rows if any(row[1:])]))
    yield Section(["Every measure", Small("with 95% intervals")], tables)
    yield Section("Where the HP went", _matchups(record))


def _entrant(record: RunsRecord, row: FigureRow | LeagueMatchupRow) -> str:
    return row.model if len(record.setups) == 1 else f"{row.model}, {row.setup}"


def _cell(row: FigureRow) -> Words:
    value, low, high = (figure_text(row.measure, x) for x in (row.value, row.ci_low, row.ci_high))
    return value if row.ci_low is None else [value, on_page(Break(), Small(f"{low} to {high}"))]


def _matchups(record: RunsRecord) -> Iterator[Parts]:
    yield on_page(
        note(
            "HP loss is charged to the two Pokémon that were out at a turn's last choice. The "
            "matchups that cost most in total come first."
        )
    )
    rows = defaultdict(list)
    for row in record.matchups:
        figures = f"{row.hp_lost / row.decisions:.1f}", f"{row.decisions:,}", f"{row.hp_lost:,}"
        matchup = f"{row.pokemon} against {row.trainer}'s {row.foe}"
        rows[_entrant(record, row)].append([matchup, *figures])
    columns = ["Costliest matchups", "HP lost a decision", "Decisions", "HP lost"]
    for place, (entrant, own) in enumerate([*rows.items()][: limits.CHARTED]):
        table = Table(columns, own, most=limits.FOES, few=_MOST_MATCHUPS)
        yield Details(entrant, table, is_open=place == 0)


def model_facts(record: AskedRecord) -> dict[str, str]:
    facts = {}
    for row in record.models[: limits.LISTED]:
        builds = f", as {', '.join(row.builds[:3])}" if row.builds else ""
        facts[f"Model: {row.model}"] = pilot_name(row.source, row.version) + builds
    return facts | {"League": f"version {record.league_version}"}


def figure_text(measure: str, value: float | None, *, signed: bool = False) -> str:
    if measure == "cost":
        return dollars(value)
    if value is None:
        return "-"
    if measure.endswith("latency"):
        return f"{value * 1000:,.0f} ms" if value < 1 else f"{value:,.1f} s"
    if measure == "peak_potion_odds" or (measure in MEASURES and MEASURES[measure].is_share):
        return f"{100 * value:+.1f}" if signed else f"{value:.1%}"
    return f"{value:{'+' if signed else ''}.{2 if measure == 'battles_won' else 1}f}"


def estimate_text(measure: str, row: EstimateRow, *, signed: bool = False) -> str:
    value, low, high = (
        figure_text(measure, x, signed=signed) for x in (row.value, row.ci_low, row.ci_high)
    )
    return value if row.ci_low is None else f"{value} ({low} to {high})"


@dataclass(frozen=True, kw_only=True)
class MeasureChart(Chart):
    """In a measure's own units. `bound` is where its line is drawn."""

    key: str
    bound: float = 0.0

    @property
    def even(self) -> float:
        return self.bound

    @cached_property
    def ticks(self) -> list[float]:
        ends = [
            self.bound,
            *self.spans,
            *(at for each in self.lines for at in (each.low, each.high)),
        ]
        low, high = max(min(ends), -1e9), min(max(ends), 1e9)
        unit = 10.0 ** math.floor(math.log10(max(high - low, 0.05) / 5))
        step = next(unit * n for n in (1, 2, 5, 10, 20) if (high - low) / (unit * n) <= 5)
        first = math.floor(low / step)
        return [n * step for n in range(first, max(math.ceil(high / step), first + 1) + 1)]

    def figure(self, value: float) -> str:
        return figure_text(self.key, value, signed=self.signed)

    def tick(self, value: float) -> str:
        is_share = self.key in MEASURES and MEASURES[self.key].is_share
        return f"{100 * value:g}{'' if self.signed else '%'}" if is_share else f"{value:g}"

    def lean(self, line: Line) -> str:
        return super().lean(line) if self.signed or line.verdict else "level"


def _chart(record: RunsRecord, measure: str = "battles_won") -> Chart:
    rows = [row for row in record.figures if row.measure == measure and row.value is not None]
    lines = [estimate_line(_entrant(record, row), row, row.runs) for row in rows]
    spans = [len(TRAINERS)] if measure == "battles_won" else []
    return MeasureChart("Model", LABELS[measure], lines, spans=spans, counted="Runs", key=measure)


def estimate_line(label: str, row: EstimateRow, count: int) -> Line:
    value = row.value or 0
    if row.ci_low is None or row.ci_high is None:
        return Line(label, value, value, value, count, has_interval=False)
    return Line(label, value, row.ci_low, row.ci_high, count)


_METHOD = [
    "A run is Sidney, Phoebe, Glacia, Drake and Wallace in a row, with no healing between them, "
    "against the cartridge's trainer AI on crucible's engine. Each seed gives every model the same "
    "party and the same dice. A decision is any choice among two or more options. An invalid "
    "answer is counted, and a random choice is made in its place.",
    "An interval covers only the luck of the seeds. Where every run agreed, no interval is given.",
]
