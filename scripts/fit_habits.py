"""Fit what the Belief knows beyond the library's sets: python scripts/fit_habits.py DATA

That is how often each species has each move and item, and how its partners change the odds.
"""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import real_teams
from fit_library import Weighted, as_lines, plain, read_statistics, weighted
from real_teams import RealTeams

from crucible.designer.usage import SpeciesUsage
from crucible.dex.moves import ALL_MOVES
from crucible.dex.species import species_named
from crucible.pilots.belief.repertoire import POWERS, is_own_type, learnable, name_of, suitability
from crucible.pilots.library import LEGAL

OUT = Path(__file__).parents[1] / "crucible" / "pilots" / "libraries" / "habits.json"

FIELD = {
    "smoothing": 2.0,
    "few": 3.0,
    "move_change": [0.07, 0.35],
    "item_change": [0.08, 0.35],
    "ability_change": [0.03, 0.3],
}
STATISTICS = 5.0  # How many sets the usage statistics count for, of each species that they list.
RAREST = 0.002  # The rate at which a move that nobody was seen to use is taken.


def main() -> None:
    data = real_teams.parser(__doc__).parse_args().data
    real = RealTeams.from_folder(data)
    OUT.write_text(as_lines(fitted(weighted(real), read_statistics(data))), encoding="utf-8")


def fitted(teams: Weighted, usage: dict[str, SpeciesUsage]) -> dict[str, Any]:
    habits = _counted(teams, usage)
    return {"field": FIELD, "rates": _rates(habits), "items": _items(habits), "habits": habits}


def _counted(teams: Weighted, usage: dict[str, SpeciesUsage]) -> dict[str, Any]:
    counts: dict[str, float] = defaultdict(float)
    moves: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    items: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for weight, team in teams:
        for member in map(plain, team.members):
            counts[member.species] += weight
            items[member.species][member.item] += weight
            for name in member.moves:
                moves[member.species][name] += weight
    for species, row in usage.items():
        for table, shares in ((moves, row.moves), (items, row.items)):
            for name, share in shares.items():
                table[species][name.replace("Frustration", "Return")] += STATISTICS * share
    return {
        species: {
            "count": round(counts[species], 2),
            "moves": _rounded(moves[species]),
            "items": _rounded(items[species]),
        }
        for species in sorted(moves)
    }


def _rounded(counts: dict[str, float]) -> dict[str, float]:
    ranked = sorted(counts.items(), key=lambda each: (-each[1], each[0]))
    return {name: round(count, 2) for name, count in ranked if count >= 0.005}


def _rates(habits: dict[str, Any]) -> dict[str, list[float]]:
    """By move: among species of other types, and of its own. Each species counts once at most."""
    had: dict[str, Any] = defaultdict(lambda: np.zeros(2))
    could: dict[str, Any] = defaultdict(lambda: np.zeros(2))
    for name, row in habits.items():
        species, sets = species_named(name), sum(row["moves"].values()) / 4
        for move in learnable(species):
            is_own = int(is_own_type(move, species))
            had[name_of(move)][is_own] += row["moves"].get(name_of(move), 0) / max(sets, 1)
            could[name_of(move)][is_own] += min(sets, 1) * suitability(move, species)
    rates = {}
    for name in [*map(name_of, POWERS), *(move.name for move in ALL_MOVES)]:
        other = (had[name][0] + RAREST) / (could[name][0] + 1) + RAREST / 4
        own = (had[name][1] + other) / (could[name][1] + 1) + RAREST / 4
        rates[name] = [round(float(rate), 4) for rate in (other, own)]
    return rates


def _items(habits: dict[str, Any]) -> dict[str, float]:
    """An item that only one species holds, such as Thick Club, says nothing of the rest."""
    shares = {}
    for name in ["", *LEGAL.items]:
        each = sorted(
            row["items"].get(name, 0) / max(sum(row["items"].values()), 1)
            for row in habits.values()
        )
        shares[name] = round((sum(each[:-1]) + 0.01) / len(habits), 5)
    return shares


if __name__ == "__main__":
    main()
