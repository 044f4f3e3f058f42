"""Which opponents the search may meet, and how the battles are shared between it and the finish."""

import os
import random
from dataclasses import dataclass

from crucible import defaults
from crucible.errors import UsageError
from crucible.run import entries
from crucible.teams import Gauntlet, Opponent

MOST_FINALISTS = 5
HELD_SHARE = 4  # One opponent in so many is held out, if no others are to hand.
REFEREE_BATTLES = 100  # On Showdown, a finalist.

_FINISH_SHARE = 0.08
_FULL_FITNESS = 1200  # Battles, by default: enough for an error of about a point.
_BATTLES_A_PARTNER = 500  # Of the cap.
_LEAST_GENERATIONS = 6  # That a default number of battles a pairing leaves room for.


@dataclass(frozen=True)
class DesignOpponents:
    gauntlet: Gauntlet
    searched: tuple[Opponent, ...]
    held_out: Gauntlet
    g1: Gauntlet | None  # Unless it is the Gauntlet.

    @property
    def finish(self) -> list[Opponent]:
        """Everyone whom a finalist meets, once each."""
        g1 = self.g1.opponents if self.g1 else ()
        everyone = (*self.gauntlet.opponents, *self.held_out.opponents, *g1)
        return list({opponent.team.digest: opponent for opponent in everyone}.values())

    @property
    def refereed(self) -> tuple[Opponent, ...]:
        """Those met on Showdown: the whole Gauntlet, or a spread of a large one."""
        opponents = self.gauntlet.opponents
        return opponents[:: -(-2 * len(opponents) // REFEREE_BATTLES)]


@dataclass(frozen=True)
class DesignPlan:
    population: int
    generations: int | None
    partners: int
    each: int  # Battles a pairing, for a full fitness.
    search_battles: int
    finalists: int
    finish_each: int
    referee_each: int

    def unneeded(self, opponents: int) -> int:
        """The search's battles that so few generations should leave, for the time left."""
        if self.generations is None:
            return 0
        a_generation = (2 * self.population + 4) * self.each * opponents
        return max(self.search_battles - (self.generations + 2) * a_generation, 0)

    def share(self, part: int) -> int:
        return max(even(self.each / part), min(self.each, 2))


def opponents_of(
    gauntlet: str | os.PathLike[str] | None, holdout: str | os.PathLike[str] | None, seed: str
) -> DesignOpponents:
    field = entries.gauntlet_named(gauntlet)
    g1 = None if field.version == defaults.GAUNTLET else entries.gauntlet_named(None)
    outside = entries.gauntlet_named(holdout) if holdout is not None else g1
    known = {opponent.team.digest for opponent in field.opponents}
    unseen = (
        tuple(each for each in outside.opponents if each.team.digest not in known)
        if outside
        else ()
    )
    if outside and unseen:
        held_out = Gauntlet(outside.version, unseen, outside.notes, outside.refusals)
        return DesignOpponents(field, field.opponents, held_out, g1)
    if holdout is not None:
        raise UsageError("Every Team of the holdout is in the Gauntlet. Give Teams that are not.")
    held = _held(field, seed)
    withheld = {opponent.team.digest for opponent in held}
    searched = tuple(each for each in field.opponents if each.team.digest not in withheld)
    return DesignOpponents(field, searched, Gauntlet(field.version, held), g1)


def plan_of(
    teams_met: DesignOpponents,
    cap: int,
    population: int,
    generations: int | None,
    battles: int | None,
    sparring: int | None,
) -> DesignPlan:
    partners = min(cap // _BATTLES_A_PARTNER, defaults.SPARRING)
    partners = partners if sparring is None else sparring
    searched, met = len(teams_met.searched) + partners, len(teams_met.finish)
    refereed = len(teams_met.refereed)
    least_each = 2 * (met + refereed)  # For one Team's finish.
    least = 2 * least_each + 4 * searched
    if cap < least:
        raise UsageError(f"{cap:,} battles are too few to design with. Allow {least:,} or more.")
    finalists = min(max(cap // (3 * least_each) - 1, 1), MOST_FINALISTS)
    teams = finalists + 1  # With the start.
    room = cap * (1 - _FINISH_SHARE) / (_LEAST_GENERATIONS * population * searched)
    each = battles or max(even(min(room, _FULL_FITNESS / searched, defaults.BATTLES)), 2)
    full = each * searched
    referee_each = max(even(min(REFEREE_BATTLES, full / 8) / refereed), 2)
    finish_each = max(even(min(cap * _FINISH_SHARE / teams, 4 * full) / met), 2)
    if teams * (finish_each * met + referee_each * refereed) > cap / 2:
        finish_each = referee_each = 2
    search = cap - teams * (finish_each * met + referee_each * refereed)
    each = min(each, max(even(search / (2 * searched)), 2))
    return DesignPlan(
        population, generations, partners, each, search, finalists, finish_each, referee_each
    )


def even(battles: float) -> int:
    """Rounded down, so that the sides are swapped evenly."""
    return int(battles) // 2 * 2


def _held(field: Gauntlet, seed: str) -> tuple[Opponent, ...]:
    """Of as many different Archetypes as can be."""
    shuffled = random.Random(f"{seed}/held").sample(field.opponents, len(field.opponents))
    firsts = [*{opponent.archetype: opponent for opponent in shuffled}.values()]
    ordered = [*firsts, *(opponent for opponent in shuffled if opponent not in firsts)]
    return tuple(ordered[: len(field.opponents) // HELD_SHARE])
