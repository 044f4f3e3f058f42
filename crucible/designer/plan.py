"""Which opponents the search may meet, and how the battles are shared between it and the finish."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from crucible import defaults
from crucible.errors import UsageError
from crucible.experiments.opponents import held_out_from, unseen
from crucible.run import entries
from crucible.run.budget import even
from crucible.run.shared_options import GauntletSource
from crucible.teams import Gauntlet, Opponent

MOST_FINALISTS = 5

_FINISH_SHARE = 0.15
_MOST_MEASURED = 4  # Full fitnesses' worth of whole battles, for one Team's finish.
# Battles, by default: enough for an error of about a point.
_FULL_FITNESS, _SHORT_FULL_FITNESS = 1200, 400
_BATTLES_A_PARTNER = 500  # Of the cap, as are the next two.
_BATTLES_A_HELD_OUT, _BATTLES_A_REFEREED = 100, 50
_LEAST_HELD_OUT = 4
_LEAST_GENERATIONS = 6  # That a default number of battles a pairing leaves room for.
_SHORT_A_WHOLE = 3  # Roughly how many of the search's short battles cost as much as a whole one.


@dataclass(frozen=True)
class DesignOpponents:
    gauntlet: Gauntlet
    held_out: Gauntlet
    g1: Gauntlet | None  # Unless the Gauntlet is that, or is drawn.
    # Met on Showdown: the whole Gauntlet, or a spread of a large one.
    refereed: tuple[Opponent, ...]

    @property
    def finish(self) -> list[tuple[Opponent, ...]]:
        """The different groups that a finalist meets, besides those on Showdown."""
        groups = (self.gauntlet, self.held_out, self.g1)
        return [*dict.fromkeys(group.opponents for group in groups if group and group.opponents)]

    def finish_battles(self, a_group: int, referee_each: int) -> int:
        """All that one Team plays."""
        measured = sum(len(group) * both_sides(a_group / len(group)) for group in self.finish)
        return measured + referee_each * len(self.refereed)


@dataclass(frozen=True)
class DesignPlan:
    population: int
    generations: int | None
    partners: int
    each: int  # Battles a pairing, for a full fitness.
    search_battles: int
    finalists: int
    finish_battles: int  # Of one Team against one group.
    referee_each: int

    def unneeded(self, cost: Fraction) -> int:
        """The search's battles that so few generations should leave, for the time left."""
        if self.generations is None:
            return 0
        a_generation = (2 * self.population + 4) * self.each * cost
        return max(self.search_battles - int((self.generations + 2) * a_generation), 0)

    def one_in(self, divisor: int) -> int:
        """That part of a full fitness's battles."""
        return max(self.each // divisor, 1)


def opponents_of(
    source: "GauntletSource | None", holdout: "GauntletSource | None", cap: int
) -> DesignOpponents:
    gauntlet = entries.gauntlet_named(source)
    is_standard = gauntlet.is_drawn or gauntlet.version == defaults.GAUNTLET
    g1 = None if is_standard else entries.gauntlet_named(defaults.GAUNTLET)
    if gauntlet.is_drawn and holdout in (None, gauntlet.version):
        held_out = gauntlet  # The search never meets it.
    elif holdout is not None:
        held_out = unseen(entries.gauntlet_named(holdout), gauntlet)
        if not held_out.opponents:
            raise UsageError(
                "Every Team of the holdout is in the Gauntlet. Give Teams that are not."
            )
    else:
        held_out = held_out_from(gauntlet, max(cap // _BATTLES_A_HELD_OUT, _LEAST_HELD_OUT))
    gauntlet, held_out = (each.within(cap // _BATTLES_A_HELD_OUT) for each in (gauntlet, held_out))
    refereed = min(defaults.REFEREE_BATTLES // (2 * MOST_FINALISTS + 2), cap // _BATTLES_A_REFEREED)
    return DesignOpponents(gauntlet, held_out, g1, _evenly(gauntlet.opponents, max(refereed, 1)))


def plan_of(
    teams_met: DesignOpponents,
    cap: int,
    population: int,
    generations: int | None,
    battles: int | None,
    sparring: int | None,
    is_short: bool,
    measures_start: bool,
) -> DesignPlan:
    partners = min(cap // _BATTLES_A_PARTNER, defaults.SPARRING) if sparring is None else sparring
    searched, groups = teams_met.gauntlet.fewest_met + partners, teams_met.finish
    refereed = len(teams_met.refereed)
    least_each = teams_met.finish_battles(0, 2)
    least = 2 * least_each + 4 * searched
    if cap < least:
        enough = 2 * least  # A higher cap brings more opponents, which need more battles.
        raise UsageError(f"{cap:,} battles are too few to design with. Allow {enough:,} or more.")
    finalists = min(max(cap // (3 * least_each) - 1, 1), MOST_FINALISTS)
    teams = finalists + measures_start

    a_whole, full = (_SHORT_A_WHOLE, _SHORT_FULL_FITNESS) if is_short else (1, _FULL_FITNESS)
    room = a_whole * cap * (1 - _FINISH_SHARE) / (_LEAST_GENERATIONS * population * searched)
    each = battles or both_sides(min(room, full / searched, defaults.BATTLES))
    referee_each = both_sides(min(defaults.REFEREE_BATTLES / teams, each * searched / 8) / refereed)
    finish_battles = int(
        min(cap * _FINISH_SHARE / teams, _MOST_MEASURED * a_whole * each * searched) / len(groups)
    )

    if teams * teams_met.finish_battles(finish_battles, referee_each) > cap / 2:
        finish_battles, referee_each = 0, 2
    search = cap - teams * teams_met.finish_battles(finish_battles, referee_each)
    each = min(each, both_sides(search / (2 * searched)))
    return DesignPlan(
        population, generations, partners, each, search, finalists, finish_battles, referee_each
    )


def _evenly(opponents: Sequence[Opponent], most: int) -> tuple[Opponent, ...]:
    """Spread over a Gauntlet's order, and so over its Archetypes."""
    count = min(most, len(opponents))
    return tuple(opponents[place * len(opponents) // count] for place in range(count))


def both_sides(battles: float) -> int:
    """An even number, with at least one from each side."""
    return max(even(battles), 2)
