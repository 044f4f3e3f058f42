"""Spreads that reach a benchmark: outspeeding a foe, or surviving its attack."""

from collections.abc import Iterator
from dataclasses import replace

from crucible.calculator.fresh import built, hardest, hits
from crucible.dex.conditions import Weather
from crucible.dex.damage import is_rolled
from crucible.dex.stats import MOST_EVS, MOST_EVS_A_STAT, Stats
from crucible.dex.team import PokemonSet

MOST_MOVED = 128  # EVs. With more it would be another set.

_HP, _ATTACK, _DEFENCE, _SP_ATTACK, _SP_DEFENCE, _SPEED = range(6)
_WORTH_OUTSPEEDING = 0.5  # Of its HP, in a hit by either side.


def benchmarks(
    member: PokemonSet, foe: PokemonSet, has_sand: bool
) -> Iterator[tuple[PokemonSet, str]]:
    """Each is the least change that reaches it, with the benchmark in words."""
    speed, name = built(foe).stats.speed, member.species
    is_a_race = max(hardest(member, foe), hardest(foe, member)) >= _WORTH_OUTSPEEDING
    if is_a_race and built(member).stats.speed <= speed:
        faster = outspeeding(member, speed)
        if faster and faster.evs.speed - member.evs.speed <= MOST_MOVED:
            yield faster, f"{name} then outspeeds {foe.species} at {speed} Speed."
    for hit in hits(foe, member)[:1]:
        sand = 1 / 16 if has_sand and built(member).pokemon.is_hurt_by(Weather.SAND) else 0
        count = 1 if hit.share + sand >= 1 else 2
        if is_rolled(hit.move) and hit.move.most_hits <= 2 and (hit.share + sand) * count >= 1:
            spreads = _bulkier(member, _SP_DEFENCE if hit.move.special else _DEFENCE)
            if bulkier := next(
                (each for each in spreads if (hardest(foe, each) + sand) * count < 1), None
            ):
                blows = f"{'one hit' if count == 1 else 'two hits'} of {foe.species}'s {hit.name}"
                where = ", in sand" if sand else ""
                yield bulkier, f"{name} then survives {blows} from full HP{where}."


def outspeeding(member: PokemonSet, tier: int) -> PokemonSet | None:
    """With just the Speed EVs to pass `tier`. Its bulk pays for them, or gets what is left over."""
    for speed in range(0, MOST_EVS_A_STAT + 1, 4):
        evs = [*member.evs[:_SPEED], speed]
        if built(replace(member, evs=Stats(*evs))).stats.speed > tier:
            for stat in (_HP, _DEFENCE, _SP_DEFENCE, _ATTACK, _SP_ATTACK):
                evs[stat] = min(
                    max(evs[stat] + MOST_EVS - sum(evs), 0), max(evs[stat], MOST_EVS_A_STAT)
                )
            return replace(member, evs=Stats(*evs))
    return None


def _bulkier(member: PokemonSet, defence: int) -> Iterator[PokemonSet]:
    """Four more EVs at a time, in the lower of HP and that defence. Speed is left alone."""
    evs = [*member.evs]
    donors = (_DEFENCE + _SP_DEFENCE - defence, _ATTACK, _SP_ATTACK)
    for _ in range(MOST_MOVED // 4):
        stats = built(replace(member, evs=Stats(*evs))).stats
        open_stats = [stat for stat in (_HP, defence) if evs[stat] + 4 <= MOST_EVS_A_STAT]
        donor = max(donors, key=evs.__getitem__)
        if not open_stats or (sum(evs) + 4 > MOST_EVS and evs[donor] < 4):
            return
        if sum(evs) + 4 > MOST_EVS:
            evs[donor] -= 4
        evs[min(open_stats, key=stats.__getitem__)] += 4
        yield replace(member, evs=Stats(*evs))
