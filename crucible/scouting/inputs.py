"""What `prepare` is given: the user's Teams, and a scouting result or pastes for the opponent's."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from crucible.arena.battle import BattleSettings
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.remedies import Remedy
from crucible.results.result import Result
from crucible.run import entries
from crucible.run.options import PrepareOptions
from crucible.run.run import BattleRun
from crucible.scouting import rivals
from crucible.scouting.records import NEW_TEAM
from crucible.scouting.results import Scouting
from crucible.scouting.rivals import Rival
from crucible.teams import Gauntlet, Opponent, Reading, Refusal, TeamSource
from crucible.teams.gauntlet import UNLABELLED
from crucible.teams.spelling import by_key, suggestion
from crucible.util.text import printable, quoted

MOST_TEAMS = 50  # Of the user's.
MOST_RIVALS = 300
MOST_PLANS = 30  # For one Team, against those that they have shown.


@dataclass(frozen=True)
class Inputs:
    teams: list[Team]
    named: set[str]  # Those that get plans, whether or not they are picked.
    rivals: list[Rival]
    players: list[str]
    theirs: Gauntlet
    unshown: Gauntlet | None  # What stands for a new Team, if one is allowed for.
    notes: list[str]
    refusals: list[Refusal]

    @property
    def planned_for(self) -> list[Rival]:
        return [each for at, each in enumerate(self.rivals) if at < MOST_PLANS or each.is_new]


def read_inputs(
    teams: TeamSource, options: PrepareOptions, settings: BattleSettings, run: BattleRun
) -> Inputs:
    """It announces what was refused."""
    scouting = _scouting_in(options["against"])
    ours = _some(entries.admit(teams, settings, run), "your", MOST_TEAMS)
    named = _named(() if options["plan"] is None else options["plan"], ours)
    if isinstance(scouting, Scouting):
        theirs, chance = entries.gauntlet_named(scouting), scouting.new_team
        shown, players = rivals.scouted(scouting._record, theirs), scouting._record.players
    else:
        theirs, chance = _pasted(scouting, settings, run), 0.0
        shown, players = rivals.known(theirs.opponents), []
    chance = chance if options["new_team"] is None else options["new_team"]
    unshown = entries.gauntlet_named(options["gauntlet"]) if chance else None

    groups: list[Reading | Gauntlet] = [ours, theirs, *filter(None, [unshown])]
    notes = [note for group in groups for note in group.notes]
    if len(shown) > MOST_PLANS:
        notes.append(f"Only their {MOST_PLANS} likeliest Teams get a plan.")
    refusals = [refusal for group in groups for refusal in group.refusals]
    entries.announce(notes, refusals)
    met = rivals.with_new_team(shown, chance, unshown)
    return Inputs([*ours.teams], named, met, players, theirs, unshown, notes, refusals)


def _scouting_in(against: "Result[Any] | TeamSource") -> "Scouting | TeamSource":
    """A scouting result, if it is one or names one, and otherwise what it was."""
    given = against if isinstance(against, list | tuple) else [against]
    match [each for each in map(entries.loaded_if_scouting, given) if isinstance(each, Result)]:
        case [] if not isinstance(against, Result):
            return against
        case [Scouting() as scouting] if len(given) == 1:
            return scouting
    raise UsageError("Prepare against one result of scout, given alone, or against pastes.")


def _some(reading: Reading, whose: str, most: int) -> Reading:
    if not reading.teams:
        refused = map(str, reading.refusals[:10])
        raise InputError("\n".join([f"None of {whose} Teams can battle.", *refused]))
    if len(reading.teams) > most:
        raise UsageError(
            f"That is {len(reading.teams):,} of {whose} Teams, and there can be {most}. Give fewer."
        )
    return reading


def _pasted(source: TeamSource, settings: BattleSettings, run: BattleRun) -> Gauntlet:
    try:
        reading = _some(entries.admit(source, settings, run), "their", MOST_RIVALS)
    except InputError as error:
        raise InputError(f"{error}\n{Remedy.SCOUT_FIRST}") from error
    teams = reading.teams
    renamed = (replace(t, name=f"{t.name} (pasted)") if t.name == NEW_TEAM else t for t in teams)
    opponents = tuple(Opponent(team, UNLABELLED, 1.0) for team in renamed)
    return Gauntlet("", opponents, reading.notes, reading.refusals)


def _named(plan: object, ours: Reading) -> set[str]:
    given = [*plan] if isinstance(plan, Iterable) and not isinstance(plan, str) else [plan]
    names = [team.name for team in ours.teams]
    for name in given:
        if name not in names:
            raise UsageError(
                f"None of your legal Teams is called {quoted(str(name))}."
                f"{suggestion(str(name), by_key(names))} "
                f"They are {printable(', '.join(names), 400)}."
            )
    return {*map(str, given)}
