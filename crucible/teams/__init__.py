"""Reading Teams, having Showdown rule on them, and the Gauntlets that they are measured against."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from crucible.dex.stats import stats_from
from crucible.dex.team import PokemonSet, Team
from crucible.showdown.server import Server
from crucible.teams.reading import Reading, Refusal

__all__ = [
    "STDIN",
    "Gauntlet",
    "Opponent",
    "Reading",
    "Refusal",
    "TeamSource",
    "check",
    "load_gauntlet",
    "read",
]

STDIN = Path("/dev/stdin")
TeamSource: TypeAlias = (
    "str | os.PathLike[str] | Team | Sequence[TeamSource] | Mapping[str, TeamSource]"
)


@dataclass(frozen=True)
class Opponent:
    team: Team
    archetype: str
    weight: float


@dataclass(frozen=True)
class Gauntlet:
    version: str
    opponents: tuple[Opponent, ...]
    notes: tuple[str, ...] = ()
    refusals: tuple[Refusal, ...] = ()


def read(source: TeamSource, *, format: str = "gen3ou") -> Reading:
    return Reading(tuple(_teams(source, "team")), (), ())


def check(reading: Reading, server: Server, format: str) -> Reading:
    rulings = server.validate(reading.teams, format)
    refusals = tuple(Refusal(r.team.name, r.problems) for r in rulings if r.problems)
    legal = tuple(r.team for r in rulings if not r.problems)
    return Reading(legal, reading.refusals + refusals, reading.notes)


def load_gauntlet(which: str | os.PathLike[str], server: Server) -> Gauntlet:
    path = Path(__file__).parent / "gauntlets" / "g1.txt" if which == "g1" else Path(which)
    reading = check(read(path), server, "gen3ou")
    opponents = []
    for team in reading.teams:
        folder, _, name = team.name.rpartition("/")
        opponents.append(Opponent(replace(team, name=name), folder or "Unlabelled", 1.0))
    return Gauntlet(str(which), tuple(opponents), reading.notes, reading.refusals)


def _teams(source: TeamSource, name: str) -> list[Team]:
    if isinstance(source, Team):
        return [source]
    if isinstance(source, Mapping):
        return [replace(t, name=key) for key, item in source.items() for t in _teams(item, key)]
    if isinstance(source, str) and "\n" in source:
        _, *parts = re.split(r"(?m)^=== (?:\[\w+\] )?(.*) ===\s*$", source)
        named = zip(parts[::2], parts[1::2], strict=True) if parts else [(name, source)]
        return [
            Team(name=n, members=tuple(map(_set, re.split(r"\n\s*\n", text.strip()))))
            for n, text in named
        ]
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if path.is_dir():
            return _teams(sorted(path.iterdir()), name)
        return _teams(path.read_text("utf-8"), path.stem)
    return [team for item in source for team in _teams(item, name)]


def _set(text: str) -> PokemonSet:
    head, *lines = [line.strip() for line in text.splitlines()]
    who, _, item = head.partition(" @ ")
    species = re.sub(r" \([MF]\)", "", who).rstrip(")").rpartition("(")[2]
    fields: dict[str, Any] = {"species": species, "item": item.replace("(No Item)", "")}
    for line in lines:
        key, _, value = line.partition(": ")
        if key in ("EVs", "IVs"):
            spread = {stat.lower(): int(n) for n, stat in re.findall(r"(\d+) (\w+)", value)}
            fields[key.lower()] = stats_from(spread, 0 if key == "EVs" else 31)
        elif key == "Ability":
            fields["ability"] = value
        elif line.endswith(" Nature"):
            fields["nature"] = line.split()[0]
    moves = [re.sub(r"[][]", "", line[2:]) for line in lines if line.startswith("- ")]
    return PokemonSet(moves=tuple(moves), **fields)
