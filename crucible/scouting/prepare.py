"""`prepare`: what do I bring against this opponent, and how do I play it?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Unpack

from crucible import defaults
from crucible.arena.battle import BattleSettings
from crucible.dex.team import Team
from crucible.errors import UsageError
from crucible.experiments.experiment import Experiment, Trials, trials_fields
from crucible.results.battles import error_rows
from crucible.run import entries
from crucible.run.budget import BattleBudget, for_length, require_budget
from crucible.run.keywords import takes_options
from crucible.run.options import PrepareOptions
from crucible.run.run import BattleRun
from crucible.run.runner import Runner
from crucible.scouting.choosing import best_first, best_lead
from crucible.scouting.inputs import Inputs, read_inputs
from crucible.scouting.measuring import MeasuredTeam, measure
from crucible.scouting.plans import plan
from crucible.scouting.preparation import Preparation
from crucible.scouting.records import PlanRow, PreparationRecord
from crucible.scouting.rivals import Rival, sparring_partner
from crucible.teams import TeamSource

# The usual battles: to choose and measure each Team, for one plan, and for all the plans of one.
A_TEAM, _A_LONE_TEAM, _A_PLAN, _ALL_PLANS = 1_500, 800, 2_000, 6_000
_FEWEST_A_MATCHUP, _FEWEST_A_PLAN = 6, 40
_TO_MEASURE_LENGTH = 24  # Battles a Team.
_LEADS_SHARE, _RACE_SHARE = 0.2, 0.4  # Of the battles that choose and measure.


@takes_options
def prepare(teams: TeamSource, **options: Unpack[PrepareOptions]) -> Preparation:
    """Rank your Teams against what an opponent is likely to bring, and plan each matchup.

    `against` is a result of `scout`, its file, or the opponent's pastes. `new_team` is the chance
    that they bring some other Team, which `gauntlet` ("g4" unless given) stands for. By default the
    scouting estimates it, and with pastes it is 0. The best Team gets a plan against each of
    theirs, as does the best against those that they have shown, and each that `plan` names. The
    other options are those of `compare`.
    """
    settings = entries.gauntlet_settings(options)
    if not settings.pilots[0].is_ours:
        raise UsageError("Plans are played on the engine, so the Pilot is net, rules or search.")

    with BattleRun(options) as run:
        given = read_inputs(teams, options, settings, run)
        runner, for_plans = _runner(given, options["max_battles"], settings, run)
        experiment, budget = Experiment.on(runner), runner.budget
        with budget.limited_to(budget.expected - budget.spent):
            with budget.limited_to(budget.left - for_plans):
                ranked, known_pick = rank(given.teams, given.rivals, experiment)
            wanted = {ranked[0].team.name, known_pick.name, *given.named}
            picks = [each for each in ranked if each.team.name in wanted]
            plans = [*_explain(picks, given.planned_for, experiment)]
        runner.stop_early()
        return Preparation(_record(given, ranked, known_pick, plans, runner))


def rank(
    teams: Sequence[Team], rivals: Sequence[Rival], experiment: Experiment
) -> tuple[list[MeasuredTeam], Team]:
    """The best first, and the pick against the Teams that they have shown."""
    budget, battles = experiment.budget, experiment.budget.left

    # Propose each Team with its best lead.
    led = {}
    for team in teams:
        with budget.limited_to(int(battles * _LEADS_SHARE / len(teams))):
            led[team.name] = best_lead(team, rivals, experiment)

    # Race them.
    with budget.limited_to(int(battles * _RACE_SHARE) if len(teams) > 1 else 0):
        order = best_first([each.team for each in led.values()], rivals, experiment)

    # Confirm each one's Strength, on dice that chose nothing.
    in_order = [led[team.name] for team in order.teams]
    return measure(in_order, rivals, experiment.with_dice("fresh")), order.against_shown


def _explain(
    picks: Sequence[MeasuredTeam], rivals: Sequence[Rival], experiment: Experiment
) -> Iterator[PlanRow]:
    matchups = [(team, rival) for team in picks for rival in rivals]
    each = experiment.budget.left // len(matchups)
    for team, rival in matchups:
        with experiment.budget.limited_to(each):
            yield plan(team, rival, experiment)


def _runner(
    given: Inputs, cap: int | None, settings: BattleSettings, run: BattleRun
) -> tuple[Runner, int]:
    """Its budget's `expected` is what may be spent, and so many of those are for the plans.

    With no `cap`, a few battles are played first, since long ones get a smaller budget.
    """
    teams, planned_for = len(given.teams), len(given.planned_for)
    plans = min(len(given.named) + 1, teams) * planned_for
    ranking = teams * A_TEAM if teams > 1 else _A_LONE_TEAM
    planning = plans * min(_A_PLAN, _ALL_PLANS // planned_for)
    least_for_plans = plans * _FEWEST_A_PLAN
    least = teams * len(given.rivals) * _FEWEST_A_MATCHUP + least_for_plans
    if cap is None:
        most, first = ranking + planning, teams * _TO_MEASURE_LENGTH
        if settings.pace == "slow":
            most = min(most, defaults.SLOW_PREPARE_BATTLES)
        runner = Runner(settings, run, BattleBudget(first + max(most, least)))
        trials = Trials(Experiment.on(runner).with_dice("length"), [sparring_partner(given.rivals)])
        trials.scores(given.teams, _TO_MEASURE_LENGTH)
        most = max(for_length(most, runner.turns / first), least)
    else:
        require_budget(cap, least)
        most, runner = cap, Runner(settings, run, BattleBudget(cap))
    runner.budget.expect(most)
    return runner, least_for_plans + (most - least) * planning // (ranking + planning)


def _record(
    given: Inputs,
    ranked: Sequence[MeasuredTeam],
    known_pick: Team,
    plans: list[PlanRow],
    runner: Runner,
) -> PreparationRecord:
    unshown = given.unshown
    played = replace(given.theirs, version=unshown.version if unshown else "")
    fields = trials_fields(runner, played, [each.team for each in ranked])
    fields["drawn"] = bool(unshown and unshown.is_drawn)
    return PreparationRecord(
        **fields,
        kind="preparation",
        errors=error_rows(given.refusals),
        notes=given.notes,
        players=given.players,
        choices=[each.row for each in ranked],
        their_teams=[rival.row() for rival in given.rivals],
        plans=plans,
        chosen_apart=True,
        known_pick=known_pick.name if unshown else None,
    )
