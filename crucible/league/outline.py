"""What a league's runs say, and the sentences that a study and a probe share with them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from crucible.league.game.parties import TRAINERS
from crucible.league.records import (
    LABELS,
    MEASURES,
    AskedRecord,
    EstimateRow,
    FigureRow,
    LeagueMatchupRow,
    RunsRecord,
    SetupRow,
)
from crucible.models.budget import dollars
from crucible.results import limits
from crucible.results.battles import pilot_name
from crucible.results.charts import Chart, Line
from crucible.results.outline import (
    Break,
    Details,
    Outline,
    Parts,
    Section,
    Small,
    Table,
    Words,
    aside,
    caveat,
    lede,
    off_page,
    on_page,
)

OFTEN = 0.1  # The share of invalid answers that gets a caveat.

_SIDE_BY_SIDE = 4  # Entrants in one table.
_MOST_MATCHUPS = 3  # For each entrant, in a summary.


def outline(record: RunsRecord) -> Outline:
    title = "No run was finished"
    if best := max(measure_chart(record).lines, key=lambda line: line.value, default=None):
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
    return Section("Battles won", Table(columns, rows, chart=measure_chart(record)))


def other_measures(record: RunsRecord) -> Iterator[Parts]:
    fair = aside(
        "Nearly every run plays these two battles, so this figure compares the models fairly."
    )
    early = measure_chart(record, "early_hp_lost_a_decision")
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
        aside(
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


def measure_chart(record: RunsRecord, measure: str = "battles_won") -> Chart:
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
