"""`prepare`: what do I bring against this opponent, and how do I play it?"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

from crucible.arena.battle import BattleSettings
from crucible.errors import InputError, UsageError
from crucible.experiments.experiment import Experiment, trials_fields
from crucible.results.battles import error_rows
from crucible.results.result import Result
from crucible.run import entries
from crucible.run.keywords import takes_options
from crucible.run.options import PrepareOptions
from crucible.run.run import BattleRun
from crucible.scouting import plans, rivals
from crucible.scouting.preparation import NEW_TEAM, Preparation, PreparationRecord, RivalRow
from crucible.scouting.ranking import rank
from crucible.scouting.results import Scouting
from crucible.scouting.rivals import Rival
from crucible.scouting.shares import MOST_PLANS, Shares, budgeted
from crucible.teams import Gauntlet, Opponent, Reading, TeamSource
from crucible.teams.gauntlet import UNLABELLED
from crucible.teams.spelling import by_key, suggestion
from crucible.util.text import printable, quoted

MOST_TEAMS = 50  # Of the user's.
MOST_RIVALS = 300


@takes_options
def prepare(teams: TeamSource, **options: Unpack[PrepareOptions]) -> Preparation:
    """Rank your Teams against what an opponent is likely to bring, and plan each matchup.

    `against` is a result of `scout`, its file, or the opponent's pastes. `new_team` is the chance
    that they bring some other Team, which `gauntlet` ("g4" unless given) stands for. By default the
    scouting estimates it, and with pastes it is 0. The best Team gets a plan against each of
    theirs, as does each that `plan` names. The other options are those of `compare`.
    """
    settings, cap = entries.gauntlet_settings(options), options["max_battles"]
    if not settings.pilots[0].is_ours:
        raise UsageError("Plans are played on the engine, so the Pilot is net, rules or search.")
    scouting = _scouting_in(options["against"])

    with BattleRun(options) as run:
        ours = _some(entries.admit(teams, settings, run), "your", MOST_TEAMS)
        named = _named(() if options["plan"] is None else options["plan"], ours)
        if isinstance(scouting, Scouting):
            theirs, chance = entries.gauntlet_named(scouting), scouting.new_team
            shown, players = rivals.scouted(scouting._record, theirs), scouting._record.players
        else:
            theirs, chance = _pasted(scouting, settings, run), 0.0
            shown, players = rivals.known(theirs.opponents), []
        chance = chance if options["new_team"] is None else options["new_team"]
        gauntlet = entries.gauntlet_named(options["gauntlet"]) if chance else None
        met = rivals.with_new_team(shown, chance, gauntlet)

        groups: list[Reading | Gauntlet] = [ours, theirs, *filter(None, [gauntlet])]
        notes = [note for group in groups for note in group.notes]
        if len(shown) > MOST_PLANS:
            notes.append(f"Only their {MOST_PLANS} likeliest Teams get a plan.")
        refusals = [refusal for group in groups for refusal in group.refusals]
        entries.announce(notes, refusals)

        usual = Shares(len(ours.teams), min(len(named) + 1, len(ours.teams)), met)
        shares, runner = budgeted(usual, ours.teams, cap, settings, run)
        experiment = Experiment.on(runner)

        # Propose each lead, race the Teams, and confirm each matchup.
        ranked = rank(ours.teams, met, shares, experiment)

        # Explain.
        planned = [ranked[0], *(each for each in ranked[1:] if each.team.name in named)]
        experiment.budget.expect(len(planned) * len(shares.planned_rivals) * shares.plan)
        made = [
            plans.plan(each.team, rival, matchup, shares.plan, experiment)
            for each in planned
            for rival, matchup in zip(shares.planned_rivals, each.matchups, strict=False)
        ]
        runner.stop_early()
        played = replace(theirs, version=gauntlet.version if gauntlet else "")
        fields = trials_fields(runner, played, [each.team for each in ranked])
        fields["drawn"] = bool(gauntlet and gauntlet.is_drawn)
        record = PreparationRecord(
            **fields,
            kind="preparation",
            errors=error_rows(refusals),
            notes=notes,
            players=players,
            choices=[each.row for each in ranked],
            their_teams=[*map(_rival_row, met)],
            plans=made,
            chosen_apart=True,
        )
        return Preparation(record)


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
        advice = "For replays, run `crucible scout` first, and give its result alone."
        raise InputError(f"{error}\n{advice}") from error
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


def _rival_row(rival: Rival) -> RivalRow:
    paste = rival.versions[0].team.paste if rival.species else ""
    chance = round(rival.chance, 4)
    return RivalRow(team=rival.name, chance=chance, species=[*rival.species], paste=paste)
