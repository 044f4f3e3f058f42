"""What a player leads with and brings, beside what the field does."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from importlib.resources import files
from statistics import median_low

from crucible.scouting.results import (
    HALF_LIFE,
    Habit,
    PlayerHabitRow,
    ScoutedGameRow,
    ScoutedTeamRow,
)
from crucible.sets.library import FITTED

_LEAST_WEIGHT = 0.05  # Of a game, however old. Players do go back to old Teams.
_NEW, _NOT_NEW = 5.1, 7.1  # Games' worth of what players do. See scripts/validate/new_teams.py.


def recency(days: Sequence[date | None]) -> list[float]:
    """Each game's share of the weight. One with no date is taken to be of middling age."""
    known = [*filter(None, days)] or [date.min]
    ages = ((max(known) - (day or median_low(known))).days for day in days)
    weights = [max(0.5 ** (age / HALF_LIFE), _LEAST_WEIGHT) for age in ages]
    return [weight / sum(weights) for weight in weights]


def chance_of_new_team(uses: Sequence[int], new: float = _NEW, not_new: float = _NOT_NEW) -> float:
    """From how often each Team was brought. Good and Turing's estimate is the share of games whose
    Team came only once. A few games say little, so it is drawn toward what players do."""
    return (uses.count(1) + new) / (sum(uses) + new + not_new)


def habits_of(
    games: Sequence[ScoutedGameRow], teams: Sequence[ScoutedTeamRow]
) -> list[PlayerHabitRow]:
    """The field's leads and Archetypes are fitted by scripts/build/usage.py."""
    field = json.loads(files("crucible.scouting").joinpath("usage.json").read_bytes())
    field["species"] = {name: count / 10_000 for name, count in FITTED.popularity.items()}
    team_of = {row.team: row for row in teams}
    styles = {row.team: row.archetype for row in teams if len(row.species) > len(row.unseen)}
    shown: dict[Habit, list[tuple[str, float]]] = {
        "lead": [(game.lead, game.weight) for game in games],
        "species": [(name, game.weight) for game in games for name in team_of[game.team].species],
        "archetype": [(styles[game.team], game.weight) for game in games if game.team in styles],
    }
    return [row for kind, uses in shown.items() for row in _rows(kind, uses, field[kind])]


def _rows(
    kind: Habit, uses: Iterable[tuple[str, float]], field: dict[str, float]
) -> Iterator[PlayerHabitRow]:
    weights = defaultdict[str, list[float]](list)
    for name, weight in uses:
        weights[name].append(weight)
    for name, own in sorted(weights.items(), key=lambda each: (-round(sum(each[1]), 6), each[0])):
        share = min(round(sum(own), 4), 1)
        yield PlayerHabitRow(
            habit=kind, name=name, games=len(own), share=share, field_share=field.get(name, 0)
        )
