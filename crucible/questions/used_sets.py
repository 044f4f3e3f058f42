"""Sets with how often they are used: those that people play, or a Gauntlet's or a scouting's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from crucible.dex.team import PokemonSet
from crucible.run.shared_options import GauntletSource
from crucible.sets.library import FITTED
from crucible.teams import Gauntlet
from crucible.teams.playable import playable_set

_LIBRARY_TEAMS = 10_000  # That its popularities are out of.


class UsedSet(NamedTuple):
    member: PokemonSet
    usage: float  # The share of Teams that have it.


def library_sets() -> Iterator[UsedSet]:
    for species, sets in FITTED.sets.items():
        usage = FITTED.popularity.get(species, 0) / _LIBRARY_TEAMS
        whole = sum(each.weight for each in sets)
        yield from (UsedSet(each.member, usage * each.weight / whole) for each in sets)


def opponents_in(source: GauntletSource) -> Gauntlet:
    from crucible.run.entries import unchecked_gauntlet  # Slow to import, and seldom needed here.

    return unchecked_gauntlet(source)


def sets_of(gauntlet: Gauntlet) -> Iterator[UsedSet]:
    whole = sum(each.weight for each in gauntlet.opponents)
    for opponent in gauntlet.opponents:
        for member in opponent.team.members:
            yield UsedSet(ready(member), opponent.weight / whole)


def ready(member: PokemonSet) -> PokemonSet:
    """With what a paste may leave out filled in, and without its nickname."""
    return replace(playable_set(member), nickname="")


def commonest(sets: Iterable[UsedSet], most: int) -> list[UsedSet]:
    """Sets that differ only in EVs, or in an item that is no Choice Band, count as the commonest
    of them. A species' first set goes by the use of the whole species, so that one which is played
    in many ways is not missed."""
    alike: dict[object, list[UsedSet]] = defaultdict(list)
    for each in sets:
        member = each.member
        alike[member.species, frozenset(member.moves), member.item == "Choice Band"].append(each)
    merged = sorted(map(_as_one, alike.values()), key=lambda each: -each.usage)

    of_species: dict[str, float] = defaultdict(float)
    for each in merged:
        of_species[each.member.species] += each.usage
    claims = [(of_species.pop(each.member.species, each.usage), each) for each in merged]
    kept = [each for _, each in sorted(claims, key=lambda claim: -claim[0])[:most]]
    return sorted((each for each in kept if each.usage), key=lambda each: -each.usage)


def _as_one(sets: Sequence[UsedSet]) -> UsedSet:
    usages: dict[PokemonSet, float] = defaultdict(float)
    for member, usage in sets:
        usages[member] += usage
    return UsedSet(max(usages, key=usages.__getitem__), sum(usages.values()))
