"""The Teams that an opponent may bring, and the battles in which they are met."""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from crucible.arena.battle import ScheduledBattle
from crucible.dex.team import Team
from crucible.experiments.opponents import sparring_teams
from crucible.run.schedule import against_gauntlet, battles_of
from crucible.scouting.preparation import NEW_TEAM
from crucible.scouting.results import ScoutingRecord
from crucible.teams import Gauntlet, Opponent

_T = TypeVar("_T")


@dataclass(frozen=True)
class Rival:
    """One of the opponent's Teams, as the `versions` that it may be. They all have `species`."""

    name: str
    chance: float
    versions: tuple[Opponent, ...]
    species: tuple[str, ...]
    guesses: int = 1  # How many times its sets were drawn, if they are not known.
    sparring: tuple[Opponent, ...] = ()  # For a drawn Gauntlet: others, to make choices against.

    def teams(self, count: int) -> list[Team]:
        """The one to meet in each of so many battles. Each is met from both sides in turn."""
        weights = [each.weight for each in self.versions]
        pairs = in_proportion([each.team for each in self.versions], weights, (count + 1) // 2)
        return [team for team in pairs for _ in range(2)][:count]


def scouted(record: ScoutingRecord, completions: Gauntlet) -> list[Rival]:
    completes = {row.team: row.completes for row in record.opponents}
    rivals = []
    for row in record.teams:
        versions = tuple(o for o in completions.opponents if completes[o.team.name] == row.team)
        common = set.intersection(*({m.species for m in o.team.members} for o in versions))
        species = tuple(name for name in row.species if name in common)
        weights = [o.weight for o in versions]  # One that was drawn twice weighs double.
        guesses = round(sum(weights) / min(weights))
        rivals.append(Rival(row.team, sum(weights), versions, species, guesses))
    return rivals


def known(opponents: Sequence[Opponent]) -> list[Rival]:
    return [
        Rival(o.team.name, o.weight, (o,), tuple(m.species for m in o.team.members))
        for o in opponents
    ]


def with_new_team(rivals: Sequence[Rival], chance: float, gauntlet: Gauntlet | None) -> list[Rival]:
    """The likeliest first, and then one for any Team of the field. Their chances add up to 1."""
    scale = (1 - chance) / sum(rival.chance for rival in rivals)
    shown = [replace(rival, chance=rival.chance * scale) for rival in rivals]
    sparring = sparring_teams(gauntlet) if gauntlet and gauntlet.is_drawn else ()
    new = [Rival(NEW_TEAM, chance, gauntlet.opponents, (), sparring=sparring)] if gauntlet else []
    return [*sorted(shown, key=lambda rival: -rival.chance), *new]


def any_of(rivals: Sequence[Rival], count: int) -> list[Team]:
    """Teams to make a choice against, in so many battles, each as often as it is likely."""
    teams, weights = list[Team](), list[float]()
    for rival in rivals:
        versions = rival.sparring or rival.versions
        whole = sum(each.weight for each in versions)
        teams += [each.team for each in versions]
        weights += [rival.chance * each.weight / whole for each in versions]
    return in_proportion(teams, weights, count)


def battles_with(team: Team, foes: Sequence[Team], seed: str) -> list[ScheduledBattle]:
    """One against each. The dice do not depend on `team`, so that any two can be compared."""
    return [
        battles_of(against_gauntlet([team], [foe]), range(index, index + 1), seed)[0]
        for index, foe in enumerate(foes)
    ]


def in_proportion(items: Sequence[_T], weights: Sequence[float], count: int) -> list[_T]:
    ends = [*itertools.accumulate(weights)]
    return [items[bisect.bisect(ends, ends[-1] * (at + 0.5) / count)] for at in range(count)]
