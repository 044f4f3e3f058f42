"""What one model's answers say, and what a ranking of them all says."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from crucible.bench.ranking_records import (
    AnswersRecord,
    FiguresRow,
    PartRow,
    RankingRecord,
    TotalsRow,
)
from crucible.models.budget import dollars
from crucible.results import limits
from crucible.results.charts import Chart, Line, ShareChart
from crucible.results.outline import (
    Outline,
    Parts,
    Section,
    Small,
    Strong,
    Table,
    Text,
    Tile,
    Tiles,
    Words,
    aside,
    caveat,
    in_html,
    lede,
    off_page,
    on_page,
)
from crucible.results.words import counted, percent, shown
from crucible.stats.ratings import BASE

_RATING_STEPS = (10, 25, 50, 100, 250, 500, 1000, 10_000)  # Between ticks.


def answers_outline(record: AnswersRecord) -> Outline:
    totals = record.totals
    heading = (
        f"{record.model} matched {_accuracy_text(totals)} of {totals.scenarios:,} choices "
        f"({totals.rating_range})"
    )
    answers: Iterator[list[Words]] = (
        [
            [row.replay, Small(f"turn {row.turn}, {row.side}")],
            row.answer,
            row.choice,
            row.outcome,
        ]
        for row in record.answers
    )
    columns = ["Scenario", "The player", "The model", "Outcome"]
    return Outline(
        title=f"The answers of {record.model}",
        heading=heading,
        answer=on_page(lede(f"{heading}.")),
        detail=[
            _totals([totals], totals.rating_range),
            on_page(Section("Scenario by Scenario", Table(columns, answers, words=columns))),
        ],
        method=[_METHOD, f"Its instructions: {record.instructions}"],
        facts={"Version of the run": record.version},
        left_out="file",
    )


def ranking_outline(record: RankingRecord) -> Outline:
    heading = (
        f"Models on {record.scenarios:,} Scenarios from {record.replays:,} replays "
        f"({record.rating_range})"
    )
    ratings = (
        "Ratings are Bradley-Terry, with credible intervals from a Bayesian bootstrap over "
        "replays. Confidence is the chance that the true rating is within 50 points."
    )
    return Outline(
        title=_title(record),
        heading=heading,
        answer=_answer(record, heading),
        detail=_detail(record),
        method=[_METHOD, ratings],
        facts={"Version of the run": record.version},
        left_out="file",
        repeats_notes=True,
    )


def _title(record: RankingRecord) -> str:
    for best in record.ratings[:1]:
        if len(rating_chart(record).lines) > 1:
            return f"{best.model} is rated highest, at {best.rating:.0f}"
        if best.accuracy is not None:
            return f"{best.model} matches {best.accuracy:.1%} of the players' choices"
    return "No model was rated"


def _answer(record: RankingRecord, heading: str) -> Iterator[Parts]:
    rated, overlap = rating_chart(record).lines, ""
    if len(rated) > 1 and rated[0].low < rated[1].high:
        overlap = f"Its interval overlaps that of {rated[1].label}."
    yield on_page(lede(f"{heading}.", overlap))
    if record.ratings and (best := record.ratings[0]).accuracy is not None:
        credible = f"95% credible interval {best.ci_low:.0f} to {best.ci_high:.0f}"
        tiles = [Tile("Rating", f"{best.rating:.0f}", credible)] if best.comparisons else []
        scenarios = f"of {counted(best.scenarios, 'Scenario')}"
        tiles.append(Tile("Exact match", percent(best.accuracy), scenarios))
        yield Tiles([*tiles, Tile("Cost", dollars(best.cost))])
    yield map(caveat, record.unfinished[: limits.LISTED])
    if record.unfinished:
        yield "Run the same eval again to ask about the remaining Scenarios."


def _detail(record: RankingRecord) -> Iterator[Parts]:
    games = Small(f"({record.rating_range})")
    scale = aside(
        "Ratings come from the Scenarios that one of two models got right and the other did not. "
        "The mean is 1000, and a lead of 400 is ten wins to one."
    )
    yield Section(["Ratings", games], [on_page(scale), _ratings(record)])
    yield _totals(record.ratings, record.rating_range)
    for name, rows in {
        "Phase": record.by_phase,
        "Bin": record.by_bin,
        "Format": record.by_format,
    }.items():
        parts = [off_page(_parts_table(name, rows)), on_page(_part_charts(rows))]
        section = Section([f"Accuracy by {name.lower()}", games], parts, announced=True)
        is_whole = name == "Format" and len({row.part for row in rows}) == 1
        yield on_page(section) if is_whole else section
    pairs = [  # Each two models that met, once, with the one that won more first.
        [row.model, row.opponent, f"{row.shared:,}", f"{row.wins:,}", f"{row.losses:,}"]
        for row in record.head_to_head
        if row.shared and (row.wins, row.opponent) > (row.losses, row.model)
    ]
    if pairs:
        table = Table(["Model", "Against", "Shared", "Wins", "Losses"], pairs, words=["Against"])
        yield on_page(Section(["Head to head", games], table))


class _RatingChart(Chart):
    @property
    def even(self) -> float:
        return BASE

    @cached_property
    def ticks(self) -> list[float]:
        ends = [end for line in self.lines for end in (line.low, line.high)]
        low = max(min([BASE - 10, *ends]), -9000) - BASE
        high = min(max([BASE + 10, *ends]), 9000) - BASE
        step = next(step for step in _RATING_STEPS if (high - low) / step <= 5)
        return [BASE + n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]

    def figure(self, value: float) -> str:
        return f"{value:.0f}"

    tick = figure


def rating_chart(record: RankingRecord) -> Chart:
    lines = []
    for row in record.ratings:
        if row.win_rate is not None:
            wins = f"wins {row.win_rate:.0%}, confidence {row.confidence:.0%}"
            lines.append(Line(row.model, *row.estimate, row.comparisons, wins))
    return _RatingChart("Model", "Rating", lines, counted="Comparisons", ranked=True)


def _ratings(record: RankingRecord) -> Table:
    rows = []
    for row in record.ratings:
        cells = ["-", "-", "-", "-"]
        if row.comparisons:
            cells[:2] = f"{row.rating:.0f}", f"{row.ci_low:.0f} to {row.ci_high:.0f}"
        if row.win_rate is not None:
            cells[2:] = f"{row.confidence:.0%}", f"{row.win_rate:.1%}"
        rows.append([row.model, *cells, f"{row.comparisons:,}"])
    columns = ["Model", "Rating", "95% credible", "Confidence", "Wins", "Comparisons"]
    return Table(columns, rows, chart=rating_chart(record))


def _accuracy_text(row: FiguresRow) -> str:
    if row.accuracy is None or row.accuracy_low is None or row.accuracy_high is None:
        return "none"
    return f"{row.accuracy:.1%} ({100 * row.accuracy_low:.1f} to {100 * row.accuracy_high:.1f})"


def accuracy_chart(rows: Iterable[FiguresRow], spans: Sequence[float] = ()) -> Chart:
    lines = [
        Line(row.model, row.accuracy, row.accuracy_low or 0, row.accuracy_high or 0, row.scenarios)
        for row in rows
        if row.accuracy is not None
    ]
    return ShareChart("Model", "Exact match", lines, spans=spans, counted="Scenarios")


def _totals(rows: Sequence[TotalsRow], rating_range: str) -> Iterator[Parts]:
    games = Small(f"({rating_range})")
    columns = ["Exact match", "Scenarios", "Slots", "Log-loss", "Invalid", "Cut off", "Failed"]
    key = aside(
        "Slots is the accuracy for one Pokémon at a time. Log-loss is for models that give odds, "
        "and lower is better."
    )
    parts: Parts = [
        in_html(accuracy_chart(rows)),
        Table(["Model", *columns], map(_marks, rows)),
        on_page(key),
    ]
    yield Section(["Accuracy, with 95% intervals", games], parts, announced=True)

    table = Table(["Model", "ms", "Tokens in", "Out", "Cost", "Acc./$"], map(_usage, rows))
    key = aside("ms is the median wait. Acc./$ is accuracy divided by the total cost.")
    usage = Section(["Usage", games], [table, on_page(key)], announced=True)
    yield usage if any(row.cost != 0 or row.median_latency for row in rows) else on_page(usage)


def _marks(row: TotalsRow) -> list[Words]:
    return [
        row.model,
        _accuracy_text(row),
        f"{row.scenarios:,}",
        shown(row.slot_accuracy, "{:.1%}"),
        shown(row.log_loss, "{:.2f}"),
        *(f"{count:,}" for count in (row.invalid, row.truncated, row.failed)),
    ]


def _usage(row: TotalsRow) -> list[Words]:
    return [
        [row.model, on_page(Small(", ".join(row.builds[:5])))],
        shown(None if row.median_latency is None else 1000 * row.median_latency, "{:,.0f}"),
        shown(row.input_tokens, "{:,}", "unknown"),
        shown(row.output_tokens, "{:,}", "unknown"),
        ("at least " if row.unpriced_failures and row.cost else "") + dollars(row.cost),
        shown(row.accuracy_per_dollar, "{:,.2f}", "unknown" if row.cost is None else "-"),
    ]


def _parts_table(name: str, rows: Sequence[PartRow]) -> Table:
    cells = []
    for before, row in zip([None, *rows], rows, strict=False):
        part = "" if before and before.part == row.part else row.part
        cells.append([part, row.model, _accuracy_text(row), f"{row.scenarios:,}"])
    return Table([name, "Model", "Exact match", "Scenarios"], cells, words=["Model"])


def _part_charts(rows: Sequence[PartRow]) -> Iterator[Parts]:
    """They share an axis."""
    spans = [row.accuracy_high or 0 for row in rows]
    for part in [*dict.fromkeys(row.part for row in rows)][: limits.CHARTED]:
        own = [row for row in rows if row.part == part]
        games = max(own, key=lambda row: row.scenarios).rating_range
        yield Section([part.capitalize(), Small(f"({games})")], accuracy_chart(own, spans))


_METHOD: Parts = [
    "A model is right when it chooses just what the player chose: in doubles, both Pokémon's "
    "actions, with targets and Terastallization. An invalid answer is wrong. A failed request is "
    "neither.",
    Text(
        [
            Strong("This measures agreement with players, and not skill."),
            "Often several choices are good, and players mix them on purpose. The intervals are "
            "widened because Scenarios from the same replay are alike.",
        ]
    ),
]
