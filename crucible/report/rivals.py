"""The Charts of a scouting result and of a preparation."""

from collections.abc import Iterable

from crucible.report import charts, limits
from crucible.report.charts import Chart, HeatMap, Line
from crucible.scouting.preparation import FindingRow, PreparationRecord
from crucible.scouting.results import ScoutingRecord
from crucible.stats.rates import wilson


def usage(record: ScoutingRecord) -> Chart:
    """Each Team's share of the games."""
    lines = []
    for row in record.teams:
        found = wilson(min(row.games / max(len(record.games), 1), 1), max(len(record.games), 1))
        lines.append(Line(row.team, found.rate, found.low, found.high, row.games))
    return Chart("Team", "Share of games", lines, counted="Games")


def choices(record: PreparationRecord) -> Chart:
    lines = [
        Line(row.team, row.strength, row.ci_low, row.ci_high, row.battles, f"lead {row.lead}")
        for row in record.choices
    ]
    return Chart("Team", "Strength", lines)


def matchups(record: PreparationRecord) -> HeatMap:
    ranked = record.choices[: limits.CHARTED]
    cells = {row.team: {each.opponent: each for each in row.matchups} for row in ranked}
    return charts.grid(cells, [row.team for row in record.their_teams])


def findings(rows: Iterable[FindingRow], subject: str, measure: str) -> Chart:
    lines = [Line(row.pokemon, row.effect, row.ci_low, row.ci_high, row.battles) for row in rows]
    return Chart(subject, measure, lines, signed=True)
