"""Fit the set library to what people play: python -m scripts.build.library DATA

A set is a species' moves and item, with the spread that goes with them most. Real Teams give the
sets and the partners. Usage statistics then pull the sets' weights towards their own frequencies of
moves and items, and give a set to each species that no Team has.
"""

import csv
import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crucible import Team
from crucible.dex.stats import Stats
from crucible.evaluation.deal import legal_sets
from crucible.sets.dealer.fitting import Sets, commonest, plain, pulled
from crucible.sets.edits import with_fitting_ivs
from crucible.sets.library import SpeciesUsage
from crucible.teams.usage import read_usage
from scripts import ROOT
from scripts.common import real_teams
from scripts.common.real_teams import RealTeams

OUT = ROOT / "crucible" / "sets" / "libraries" / "fitted.json"

# What one Team of each source counts for. A ladder Team's unseen moves were guessed.
MODERN, BACKUP, LADDER = 1.0, 0.4, 0.03
MOST_SETS = 32  # Of one species.
PULL = 0.3  # The power to which a frequency in the statistics, over the sets' own, is raised.
UNPAIRED = 3.0  # Teams' worth of belief that two species are neither drawn together nor apart.
OVERLAP = 0.6  # The power of each partner's pull, since teammates tell much the same story.

Weighted = list[tuple[float, Team]]


def main() -> None:
    data = real_teams.parser(__doc__).parse_args().data
    real = RealTeams.from_folder(data)
    tables = fitted(weighted(real), data)
    OUT.write_text(as_lines(tables), encoding="utf-8")
    sets = tables["sets"]
    counts = ", ".join(str(len(source)) for source in (real.modern, real.backup, real.ladder))
    print(f"{sum(map(len, sets.values()))} sets of {len(sets)} species, from {counts} Teams")


def fitted(teams: Weighted, data: Path) -> dict[str, Any]:
    usage, played = read_statistics(data), _played_sets(teams)
    for member in legal_sets(
        [with_fitting_ivs(commonest(name, usage[name])) for name in usage.keys() - played]
    ):
        played[member.species] = {member: 1.0}
    popularity = _popularity(teams, data / "stats" / "gen3ou-usage-2023-07.csv", [*played])
    sets = {name: rows_of(pulled(played[name], usage.get(name), PULL)) for name in popularity}
    return {"popularity": popularity, "partners": _partners(teams, popularity), "sets": sets}


def weighted(real: RealTeams) -> Weighted:
    sources = ((MODERN, real.modern), (BACKUP, real.backup), (LADDER, real.ladder))
    return [(weight, team) for weight, source in sources for team in source]


def read_statistics(data: Path) -> dict[str, SpeciesUsage]:
    return read_usage(data / "stats" / "gen3ou-1760.json") | _recent_usage(data / "stats")


def _played_sets(teams: Weighted) -> dict[str, Sets]:
    spreads: dict[object, Sets] = defaultdict(lambda: defaultdict(float))
    for weight, team in teams:
        for member in map(plain, team.members):
            spreads[member.species, member.moves, member.item][member] += weight
    groups = [(max(own, key=own.__getitem__), sum(own.values())) for own in spreads.values()]
    legal = set(legal_sets([member for member, _ in groups]))
    played: dict[str, Sets] = defaultdict(dict)
    for member, weight in sorted(groups, key=lambda group: -group[1]):
        if member in legal and len(played[member.species]) < MOST_SETS:
            played[member.species][member] = weight
    return played


def _recent_usage(stats: Path) -> dict[str, SpeciesUsage]:
    def shares(rows: list[dict[str, Any]]) -> dict[str, float]:
        named = (row for row in rows if row["Name"] not in ("Other", "Nothing"))
        return {row["Name"]: row["Weight"] / 100 for row in named}

    def spread(text: str) -> tuple[str, Stats]:
        nature, _, evs = text.partition(":")
        return nature, Stats(*map(int, evs.split("/")))

    return {
        name: SpeciesUsage(
            0.0,
            shares(row["Abilities"]),
            shares(row["Items"]),
            shares(row["Moves"]),
            {spread(text): share for text, share in shares(row["Spreads"]).items()},
        )
        for name, row in json.loads((stats / "gen3ou-movesets-2022-07.json").read_bytes()).items()
    }


def rows_of(sets: Sets) -> list[dict[str, object]]:
    total = sum(sets.values())
    return [
        {"weight": max(round(100 * weight / total, 1), 0.1)}
        | {name: getattr(member, name) for name in ("item", "ability", "nature", "evs", "moves")}
        for member, weight in sorted(sets.items(), key=lambda each: -each[1])
    ]


def _popularity(teams: Weighted, usage: Path, species: list[str]) -> dict[str, int]:
    """The mean of the Teams' figure and the statistics'."""
    with usage.open(encoding="utf-8") as file:
        listed = {row["Pokemon"]: float(row["Usage %"]) / 100 for row in csv.DictReader(file)}
    seen, total = _counts(teams, 1), sum(weight for weight, _ in teams)
    shares = {name: (seen[name,] / total + listed.get(name, 0)) / 2 for name in sorted(species)}
    return {name: max(round(10_000 * share), 1) for name, share in Counter(shares).most_common()}


def _partners(teams: Weighted, popularity: dict[str, int]) -> dict[str, dict[str, float]]:
    alone, together = _counts(teams, 1), _counts(teams, 2)
    total = sum(weight for weight, _ in teams)

    def pulls(first: str) -> Iterator[tuple[str, float]]:
        for second in popularity:
            expected = alone[first,] * alone[second,] / total * 5 / 6
            lift = (together[first, second] + UNPAIRED) / (expected + UNPAIRED)
            if second != first and abs(lift**OVERLAP - 1) >= 0.05:
                yield second, round(lift**OVERLAP, 2)

    return {name: pull for name in popularity if (pull := dict(pulls(name)))}


def _counts(teams: Weighted, size: int) -> dict[tuple[str, ...], float]:
    counts: dict[tuple[str, ...], float] = defaultdict(float)
    for weight, team in teams:
        for group in itertools.permutations([member.species for member in team.members], size):
            counts[group] += weight
    return counts


def as_lines(tables: dict[str, Any]) -> str:
    """JSON with a line for each species, so that a change can be read."""

    def table(rows: dict[str, Any]) -> str:
        return ",\n".join(f"{json.dumps(name)}: {json.dumps(row)}" for name, row in rows.items())

    parts = (f'"{name}": {{\n{table(rows)}\n}}' for name, rows in tables.items())
    return "{\n" + ",\n".join(parts) + "\n}\n"


if __name__ == "__main__":
    main()
