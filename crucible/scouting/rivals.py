"""The Teams that an opponent may bring, and the battles in which they are met."""

import bisect
import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from crucible.arena.battle import ScheduledBattle
from crucible.dex.team import Team
from crucible.experiments.opponents import sparring_teams
from crucible.run.schedule import against_gauntlet, battles_of
from crucible.scouting.records import NEW_TEAM, RivalRow
from crucible.scouting.results import ScoutedTeamRow, ScoutingRecord
from crucible.teams import Gauntlet, Opponent
from crucible.teams.gauntlet import UNLABELLED

_GOLDEN = (math.sqrt(5) - 1) / 2  # Its multiples spread evenly, however few are taken.
_IN_TURN = 400  # Teams, before a sparring partner begins again.


@dataclass(frozen=True)
class Rival:
    """One of the opponent's Teams, as the `versions` that it may be. They all have `species`."""

    name: str
    chance: float
    versions: tuple[Opponent, ...]
    species: tuple[str, ...]
    guesses: int = 1  # How many times its sets were drawn, if they are not known.
    sparring: tuple[Opponent, ...] = ()  # For a drawn Gauntlet: others, to make choices against.
    scouted: ScoutedTeamRow | None = None

    @property
    def is_new(self) -> bool:
        """It stands for any Team that they have not shown."""
        return self.name == NEW_TEAM

    @property
    def lead(self) -> str:
        """It is unknown for a new Team."""
        return "" if self.is_new else self.versions[0].team.members[0].species

    def teams(self, count: int) -> list[Team]:
        """The one to meet in each of so many battles. Each is met from both sides in turn."""
        pairs = (count + 1) // 2
        return _twice_each(self.versions, ((at + 0.5) / pairs for at in range(pairs)))[:count]

    def row(self) -> RivalRow:
        paste = "" if self.is_new else self.versions[0].team.paste
        chance = round(self.chance, 4)
        return RivalRow(team=self.name, chance=chance, species=[*self.species], paste=paste)


def scouted(record: ScoutingRecord, completions: Gauntlet) -> list[Rival]:
    completes = {row.team: row.completes for row in record.opponents}
    rivals = []
    for row in record.teams:
        versions = tuple(o for o in completions.opponents if completes[o.team.name] == row.team)
        common = set.intersection(*({m.species for m in o.team.members} for o in versions))
        species = tuple(name for name in row.species if name in common)
        weights = [o.weight for o in versions]  # One that was drawn twice weighs double.
        guesses = round(sum(weights) / min(weights))
        rivals.append(Rival(row.team, sum(weights), versions, species, guesses, scouted=row))
    return rivals


def known(opponents: Sequence[Opponent]) -> list[Rival]:
    return [Rival(o.team.name, o.weight, (o,), tuple(species_of(o.team))) for o in opponents]


def with_new_team(rivals: Sequence[Rival], chance: float, gauntlet: Gauntlet | None) -> list[Rival]:
    """The likeliest first, and then one for any Team of the field. Their chances add up to 1."""
    scale = (1 - chance) / sum(rival.chance for rival in rivals)
    shown = [replace(rival, chance=rival.chance * scale) for rival in rivals]
    sparring = sparring_teams(gauntlet) if gauntlet and gauntlet.is_drawn else ()
    new = [Rival(NEW_TEAM, chance, gauntlet.opponents, (), sparring=sparring)] if gauntlet else []
    return [*sorted(shown, key=lambda rival: -rival.chance), *new]


def sparring_partner(rivals: Sequence[Rival]) -> Opponent:
    """One opponent to make choices against, who brings each Team as often as it is likely."""
    versions = list[Opponent]()
    for rival in rivals:
        own = rival.sparring or rival.versions
        whole = sum(each.weight for each in own)
        versions += (replace(each, weight=rival.chance * each.weight / whole) for each in own)
    first, *relief = _twice_each(versions, ((0.5 + at * _GOLDEN) % 1 for at in range(_IN_TURN)))
    return Opponent(first, UNLABELLED, sum(each.chance for each in rivals), relief=tuple(relief))


def battles_with(team: Team, foes: Sequence[Team], seed: str) -> list[ScheduledBattle]:
    """One against each. The dice do not depend on `team`, so that any two can be compared."""
    return [
        battles_of(against_gauntlet([team], [foe]), range(index, index + 1), seed)[0]
        for index, foe in enumerate(foes)
    ]


def species_of(team: Team) -> list[str]:
    return [member.species for member in team.members]


def _twice_each(versions: Sequence[Opponent], quantiles: Iterable[float]) -> list[Team]:
    """The Team at each of those shares of the way through their weights."""
    ends = [*itertools.accumulate(each.weight for each in versions)]
    drawn = (versions[bisect.bisect(ends, ends[-1] * share)].team for share in quantiles)
    return [team for team in drawn for _ in range(2)]
