"""`compare`: is this variant better?"""

from dataclasses import replace
from typing import Unpack

from crucible import defaults
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.experiments.comparison import Comparison
from crucible.experiments.confirm import base_row, confirm
from crucible.experiments.experiment import Experiment, Trials, battle_cap, trials_fields
from crucible.experiments.records import ComparisonRecord
from crucible.experiments.retest import conclusion_of, retester_for
from crucible.remedies import Remedy
from crucible.results.battles import error_rows
from crucible.run import entries
from crucible.run.budget import BattleBudget, require_budget
from crucible.run.entries import gauntlet_settings
from crucible.run.keywords import takes_options
from crucible.run.options import CompareOptions
from crucible.run.run import BattleRun
from crucible.run.runner import Runner
from crucible.sets.edits import with_lead
from crucible.stats import sequential
from crucible.teams import Reading, TeamSource
from crucible.teams.fields import MAX_VARIANTS


@takes_options
def compare(
    team: TeamSource, *variants: TeamSource, **options: Unpack[CompareOptions]
) -> Comparison:
    """Say whether each variant is better than the first Team given, against the same opponents.

    They are those of `gauntlet`, which is "g4" unless given.

    The variants are the other Teams given, each way of choosing in a paste that offers
    alternatives, and with `leads` the first Team with each other lead. One plays until it is known
    to be better, worse, or equivalent to within `margin` points, or until `max_battles` have been
    played in all.

    `confirm_with` is a second Pilot, such as "search", under which each conclusion is then tested
    again in up to `confirm_battles` more. The other options are those of `evaluate`.
    """
    settings, margin = gauntlet_settings(options), options["margin"]
    most = battle_cap(options["max_battles"], settings, defaults.COMPARE_BATTLES)
    retester = retester_for(options, settings)

    with BattleRun(options) as run:
        runner = Runner(settings, run, BattleBudget(most))
        reading = entries.admit(
            [team, *variants],
            settings,
            run,
            expand=True,
            check_size=lambda read: _require_few_enough(len(read.teams)),
        )
        base, *others = _contenders(reading, options["leads"])
        room = most // sequential.least_budget(len(others), 1)
        gauntlet = entries.gauntlet_named(options["gauntlet"]).within(room)
        trials = Trials(Experiment.on(runner), gauntlet.opponents)
        require_budget(most, sequential.least_budget(len(others), len(trials.opponents)))
        notes = [*reading.notes, *gauntlet.notes]
        copies = [each for each in others if each.digest == base.digest]
        notes += [f"{copy.name} is the same Team as {base.name}." for copy in copies]
        refusals = [*reading.refusals, *gauntlet.refusals]
        entries.announce(notes, refusals)

        rows = confirm(trials, base, others, margin=margin / 100)
        runner.stop_early()
        ranked = sorted(zip(others, rows, strict=True), key=lambda pair: -pair[1].difference)
        conclusions = [conclusion_of(*pair) for pair in ranked]
        record = ComparisonRecord(
            **trials_fields(runner, gauntlet, [base, *others]),
            kind="comparison",
            errors=error_rows(refusals),
            notes=notes,
            margin=margin,
            base=base_row(trials, base),
            variants=[row for _, row in ranked],
            confirmation=retester.retest(conclusions, base, gauntlet, runner) if retester else None,
        )
        return Comparison(record)


def _contenders(reading: Reading, leads: bool) -> list[Team]:
    """The base, and then its variants."""
    refused = [*map(str, reading.refusals[:10])]
    if not reading.teams or reading.teams[0].name != reading.first:
        raise InputError("\n".join(["The first Team, which is the base, cannot battle.", *refused]))
    teams = list(reading.teams)
    if leads:
        taken = {team.name for team in teams} | {each.team for each in reading.refusals}
        teams += _other_leads(teams[0], taken)
    if len(teams) == 1 and refused:
        raise InputError("\n".join(["No variant can battle.", *refused]))
    if len(teams) == 1:
        raise UsageError(
            "There is nothing to compare the Team with. Give a second Team, offer alternatives "
            "as in `- Roar / Whirlwind`, or ask for its other leads."
        )
    _require_few_enough(len(teams))
    return teams


def _require_few_enough(teams: int) -> None:
    if teams > MAX_VARIANTS + 1:
        raise UsageError(
            f"That is {teams - 1:,} variants, and a comparison can have {MAX_VARIANTS}. "
            f"{Remedy.COMPARE_FEWER}"
        )


def _other_leads(base: Team, taken: set[str]) -> list[Team]:
    teams = []
    for place, member in enumerate(base.members[1:], 1):
        name = f"{base.name}, {member.species} lead"
        while name in taken:
            name += "'"
        teams.append(replace(with_lead(base, place), name=name))
    return teams
