"""Win rates as a grid of shaded figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crucible.evaluation.records import ArchetypeRow, EvaluationRecord, MatchupRow
from crucible.report import limits

SHADES = 9  # As in page.css, from orange through grey to blue.
_FEW = 6  # Teams. So few go across the top, which leaves room for their opponents' names.

Cell = MatchupRow | ArchetypeRow


@dataclass(frozen=True)
class HeatMap:
    """A cell is a Team's win rate, whichever way the Teams run."""

    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Cell | None]]]
    teams_across: bool
    foes: int  # Shown.
    all_foes: int


def shade(rate: float) -> int:
    """A step for each ten points from 50%."""
    steps = min(int(min(abs(rate - 0.5), 1) * 10 + 0.500001), SHADES // 2)
    return SHADES // 2 + (steps if rate > 0.5 else -steps)


def by_archetype(record: EvaluationRecord) -> HeatMap:
    ranked = record.strength[: limits.CHARTED]
    cells = {row.team: {part.archetype: part for part in row.archetypes} for row in ranked}
    return _grid(cells, [*dict.fromkeys(name for own in cells.values() for name in own)])


def by_opponent(record: EvaluationRecord) -> HeatMap:
    """In a round robin, both ways are in order of rank."""
    ranked = record.strength[: limits.CHARTED]
    cells = {row.team: {part.opponent: part for part in row.matchups} for row in ranked}
    opponents = record.opponents if record.mode == "gauntlet" else record.strength
    return _grid(cells, [row.team for row in opponents])


def _grid(cells: Mapping[str, Mapping[str, Cell]], foes: Sequence[str]) -> HeatMap:
    teams, shown = [*cells], foes[: limits.OPPONENTS]
    if len(teams) <= _FEW and len(teams) < len(shown):
        rows = [(foe, [cells[team].get(foe) for team in teams]) for foe in shown]
        return HeatMap(teams, rows, True, len(shown), len(foes))
    rows = [(team, [cells[team].get(foe) for foe in shown]) for team in teams]
    return HeatMap(shown, rows, False, len(shown), len(foes))
