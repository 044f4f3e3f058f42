"""Spreads that reach a benchmark: outspeeding a foe, or surviving its attack.

The search is the calculator's. What is decided here is which stats pay for the EVs.
"""

from collections.abc import Iterator
from dataclasses import replace

from crucible.calculator.damage import name_of
from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.fresh import built, hardest, hits
from crucible.calculator.goals import (
    ATTACK,
    DEFENCE,
    HP,
    SP_ATTACK,
    SP_DEFENCE,
    SPEED,
    Reach,
    Survive,
)
from crucible.calculator.spreads import STEP, SpreadSearch, usable
from crucible.dex.conditions import Weather
from crucible.dex.damage import is_rolled
from crucible.dex.stats import MOST_EVS, MOST_EVS_A_STAT, Stats
from crucible.dex.team import PokemonSet

MOST_MOVED = 128  # EVs. With more it would be another set.

_WORTH_OUTSPEEDING = 0.5  # Of its HP, in a hit by either side.
_SAND = 1 / 16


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
    goal = _survival_missed(member, foe, has_sand)
    if goal and (bulkier := _surviving(member, goal)):
        count = "one hit" if goal.hits == 1 else "two hits"
        blows = f"{count} of {foe.species}'s {name_of(goal.move)}"
        where = ", in sand" if goal.encounter.target.is_hurt_by(goal.encounter.weather) else ""
        yield bulkier, f"{name} then survives {blows} from full HP{where}."


def outspeeding(member: PokemonSet, tier: int) -> PokemonSet | None:
    """With just the Speed EVs to pass `tier`. Its bulk pays for them, or gets what is left over."""
    least = SpreadSearch(member).cheapest([Reach(SPEED, wanted=tier + 1)], member.nature)
    if least is None:
        return None
    evs = [*member.evs[:SPEED], least.evs.speed]
    for stat in (HP, DEFENCE, SP_DEFENCE, ATTACK, SP_ATTACK):
        evs[stat] = min(max(evs[stat] + MOST_EVS - sum(evs), 0), max(evs[stat], MOST_EVS_A_STAT))
    return replace(member, evs=Stats(*evs))


def _survival_missed(member: PokemonSet, foe: PokemonSet, has_sand: bool) -> Survive | None:
    """One hit of the foe's hardest attack, or else two, if that can KO it."""
    hit = next(iter(hits(foe, member)), None)
    if not hit or not is_rolled(hit.move) or hit.move.most_hits > 2 or hit.share + _SAND < 0.5:
        return None
    encounter = Encounter(Fighter(foe), Fighter(member), Weather.SAND if has_sand else Weather.NONE)
    goals = (Survive(encounter, hit.move, hits=count, ends_the_turn=True) for count in (1, 2))
    return next((goal for goal in goals if goal.falls_to_highest_rolls(member)), None)


def _surviving(member: PokemonSet, goal: Survive) -> PokemonSet | None:
    """The other defence and the attacks pay for it, the fullest first. Speed is left alone."""
    had = usable(member.evs)
    donors = (DEFENCE + SP_DEFENCE - goal.stat, ATTACK, SP_ATTACK)
    to_hand = MOST_EVS - sum(had) + sum(had[stat] for stat in donors)
    moved = min(to_hand, MOST_MOVED)
    most = Stats(*(min(amount + moved, MOST_EVS_A_STAT) for amount in had))
    if not goal.is_met(replace(member, evs=most)):  # As most are not, which spares the search.
        return None
    bulkier = SpreadSearch(member, least=had).cheapest([goal], member.nature, sum(had) + moved)
    if bulkier is None:
        return None
    evs = [*bulkier.evs]
    while sum(evs) > MOST_EVS:
        evs[max(donors, key=evs.__getitem__)] -= STEP
    return replace(member, evs=Stats(*evs))
