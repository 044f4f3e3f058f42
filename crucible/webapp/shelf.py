"""Finding some among many Teams, and ranking them."""

import csv
import io
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from crucible.dex.facts import to_id
from crucible.dex.hidden_power import HIDDEN_POWER_TYPES, hidden_power_type
from crucible.dex.team import PokemonSet, Team
from crucible.teams import spelling
from crucible.webapp.kept_teams import MOST_TEAMS, Version, alphabetical
from crucible.webapp.strengths import Strength, Strengths

NO_FOLDER = "/"  # Which is no folder's name.

_LONGEST_PHRASE = 3  # Words, as in "Hidden Power Ice".
_CSV_COLUMNS = (
    *("rank", "team", "folder", "version", "strength", "ci_low", "ci_high", "battles"),
    *("best_rank", "worst_rank", "pokemon", "measured_by"),
)


def found(teams: Sequence[Version], search: str, folder: str = "") -> list[Version]:
    """Those in `folder` or a folder within it, that have everything that is searched for.

    A word may be any part of a Team's name, its folder or a Pokémon's name, so "mence" finds
    Salamence. In a move or an item it must begin a word, so "rain" does not find Giga Drain.
    Those may also be written as one word, as in "softboiled" and "mrmime".
    """
    terms = [*_terms(_folded(search).split())]
    return [
        each
        for each in teams
        if (not folder or folder in _folders_of(each)) and all(_has(each, term) for term in terms)
    ]


def folders(teams: Sequence[Version]) -> dict[str, int]:
    """How many Teams each has, by name. `NO_FOLDER` is last."""
    counts = Counter(folder for each in teams for folder in _folders_of(each))
    names = sorted(counts, key=lambda name: (name == NO_FOLDER, alphabetical(name)))
    return {name: counts[name] for name in names}


def _folders_of(version: Version) -> list[str]:
    """A Team in `Cup/Finals` is in `Cup` too."""
    parts = version.folder.split("/")
    return ["/".join(parts[:depth]) or NO_FOLDER for depth in range(1, len(parts) + 1)]


def _terms(words: list[str]) -> Iterator[str]:
    """Words that begin a move or an item stay together: Ice Punch is not Ice Beam and a punch."""
    while words:
        phrases = (words[:length] for length in range(_LONGEST_PHRASE, 1, -1))
        term = next((each for each in phrases if f"\n{' '.join(each)}" in _known()), words[:1])
        yield " ".join(term)
        words = words[len(term) :]


@cache
def _known() -> str:
    names = {*spelling.MOVES.values(), *spelling.ITEMS.values()}
    names |= {f"HP {each}" for each in HIDDEN_POWER_TYPES}
    return "".join(f"\n{_folded(name)}" for name in names)


def _has(version: Version, term: str) -> bool:
    names, details = _searched(version.team, version.folder)
    return term in names or f" {term}" in details


@lru_cache(maxsize=4 * MOST_TEAMS)
def _searched(team: Team, folder: str) -> tuple[str, str]:
    names = [team.name, folder, *(f"{each.species} {each.nickname}" for each in team.members)]
    names += [to_id(each.species) for each in team.members]
    details = [name for each in team.members for name in _details(each)]
    details += [to_id(name) for name in details]
    return "\n".join(map(_folded, names)), "".join(f"\n {_folded(name)}" for name in details)


def _details(member: PokemonSet) -> Iterator[str]:
    yield member.item
    for move in member.moves:
        if move.startswith("Hidden Power"):
            kind = move.removeprefix("Hidden Power").strip() or hidden_power_type(member.ivs)
            yield from (f"Hidden Power {kind}", f"HP {kind}")
        else:
            yield move


@lru_cache(maxsize=4096)
def _folded(text: str) -> str:
    """With no capitals or accents, and with single spaces for what parts words."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(each for each in letters if not unicodedata.combining(each))
    return " ".join(re.split(r"[-\s,./\[\]]+", bare)).strip()


@dataclass(frozen=True)
class Standing:
    """A Team's place among those that are measured. Equal figures share one.

    Only a Team whose interval is clear of its own is taken to be surely above it or below it.
    That leaves it any place from `best` to `worst`.
    """

    version: Version
    strength: Strength
    place: int
    best: int
    worst: int


def standings(teams: Sequence[Version], strengths: Strengths) -> list[Standing]:
    """The strongest first. Teams that have no figure are left out."""
    measured = [(each, own) for each in teams if (own := strengths.of(each.team))]
    rates = sorted(own.rate for _, own in measured)
    lows = sorted(own.low for _, own in measured)
    highs = sorted(own.high for _, own in measured)
    count = len(measured)
    return [
        Standing(
            version,
            own,
            place=1 + count - bisect_right(rates, own.rate),
            best=1 + count - bisect_right(lows, own.high),
            worst=count - bisect_left(highs, own.low),
        )
        for version, own in sorted(measured, key=lambda pair: -pair[1].rate)
    ]


def ranking_csv(teams: Sequence[Version], strengths: Strengths) -> str:
    """Teams that have no figure come last, with empty cells."""
    ranked = {each.version.id: each for each in standings(teams, strengths)}
    unranked = [each for each in teams if each.id not in ranked]
    writer = csv.DictWriter(text := io.StringIO(), _CSV_COLUMNS)
    writer.writeheader()
    for each in ranked.values():
        figures = _figures(each) | {"measured_by": strengths.yardstick}
        writer.writerow(_described(each.version) | figures)
    writer.writerows(map(_described, unranked))
    return text.getvalue()


def _described(version: Version) -> dict[str, object]:
    return {
        "team": _no_formula(version.team.name),
        "folder": _no_formula(version.folder),
        "version": version.number,
        "pokemon": _no_formula(" / ".join(each.species for each in version.team.members)),
    }


def _figures(standing: Standing) -> dict[str, object]:
    return {
        "rank": standing.place,
        "strength": round(standing.strength.rate, 4),
        "ci_low": round(standing.strength.low, 4),
        "ci_high": round(standing.strength.high, 4),
        "battles": standing.strength.battles,
        "best_rank": standing.best,
        "worst_rank": standing.worst,
    }


def _no_formula(text: str) -> str:
    """A spreadsheet would run a cell that starts with one of these."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
