"""The nature and EVs that come nearest to stats which were worked out from a battle."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from crucible.dex.facts import FACTS
from crucible.dex.species import species_named
from crucible.dex.stats import MOST_EVS, MOST_EVS_A_STAT, Stats, calculate_stats
from crucible.dex.team import PokemonSet

_STRIDES = (64, 16, 4)  # EVs that are moved at a time.
_MEASURED = 8.0  # How much more a figure counts if the battle showed that it was not the usual one.
_CERTAIN = 100.0  # And one that the log all but gives: exact HP, or who moved first.
_NEW_NATURE = 0.02


@dataclass(frozen=True)
class Target:
    """A defence in `stats` stands for bulk: it times `stats.hp`."""

    stats: Stats
    max_hp: int | None
    speed: tuple[float, float]  # The range that it must lie in.


def nearest_spread(member: PokemonSet, target: Target) -> PokemonSet:
    """It climbs from the set's own spread, so what the battle did not test changes least."""
    base = species_named(member.species).base_stats
    usual = calculate_stats(base, member.level, member.nature, member.evs, member.ivs)
    if usual == target.stats and target.max_hp in (None, usual.hp):
        return member
    wanted = _figures(target.stats)
    weights = [1.0 if a == b else _MEASURED for a, b in zip(_figures(usual), wanted, strict=True)]

    def error(spread: tuple[str, Stats]) -> float:
        stats = calculate_stats(base, member.level, *spread, member.ivs)
        gaps = (
            abs(math.log(own / other)) for own, other in zip(_figures(stats), wanted, strict=True)
        )
        low, high = target.speed
        too_far = max(low + 1 - stats.speed, stats.speed - high + 1, 0) / stats.speed
        too_far += abs(stats.hp - (target.max_hp or stats.hp)) / stats.hp
        missed = math.fsum(weight * gap for weight, gap in zip(weights, gaps, strict=True))
        return round(missed + _CERTAIN * too_far + _NEW_NATURE * (spread[0] != member.nature), 9)

    best = member.nature, member.evs
    for stride in _STRIDES:
        while error(nearer := min(_beside(*best, stride), key=error)) < error(best):
            best = nearer
    return replace(member, nature=best[0], evs=best[1])


def _figures(stats: Stats) -> tuple[int, ...]:
    """Those that a battle can measure."""
    bulk = stats.hp * stats.defense, stats.hp * stats.sp_defense
    return stats.attack, stats.sp_attack, stats.speed, *bulk


def _beside(nature: str, evs: Stats, stride: int) -> Iterator[tuple[str, Stats]]:
    """Another nature, or EVs moved between two stats. The seventh place has those left over."""
    yield from ((name, evs) for name, row in FACTS["natures"].items() if row)
    pool = [*evs, max(MOST_EVS - sum(evs), 0)]
    for giver, taker in itertools.permutations(range(7), 2):
        moved = min(stride, pool[giver], stride if taker == 6 else MOST_EVS_A_STAT - pool[taker])
        if moved > 0:
            changed = [*pool]
            changed[giver], changed[taker] = pool[giver] - moved, pool[taker] + moved
            yield nature, Stats(*changed[:6])
