"""`design`: evolve Teams."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Unpack

from crucible import defaults
from crucible.arena.battle import BattleSettings
from crucible.arena.showdown_pool import referee
from crucible.designer.breeding import Breeder, Candidate, Mutator
from crucible.designer.constraints import Constraints, constraints_from
from crucible.designer.evolution import Evolution
from crucible.designer.finish import (
    Finish,
    archive_rows,
    conclusions,
    constraints_row,
    proposer_rows,
    start_row,
    team_rows,
    whole,
)
from crucible.designer.plan import DesignOpponents, DesignPlan, opponents_of, plan_of
from crucible.designer.proposals import Proposers
from crucible.designer.records import DesignRecord
from crucible.designer.results import Design
from crucible.designer.stages import OnGeneration, Stages
from crucible.dex.team import TEAM_SIZE, Team
from crucible.errors import CrucibleError, InputError, UsageError
from crucible.experiments.experiment import Experiment, battle_cap, can_be_short, trials_fields
from crucible.experiments.model_use import asker_for
from crucible.experiments.opponents import chosen_on, sparring_teams, unseen
from crucible.experiments.retest import Retester, retester_for
from crucible.models.asker import Asker
from crucible.results.battles import error_rows, opponent_rows
from crucible.run import entries
from crucible.run.budget import BattleBudget
from crucible.run.entries import gauntlet_settings
from crucible.run.keywords import takes_options
from crucible.run.options import DesignOptions
from crucible.run.run import BattleRun
from crucible.run.runner import Runner
from crucible.sets.dealer.pool import SetPool
from crucible.sets.library import SpeciesUsage
from crucible.teams import TeamSource
from crucible.teams.usage import read_usage


@dataclass(frozen=True)
class Brief:
    """What was asked for, once it has been checked."""

    constraints: Constraints
    teams_met: DesignOpponents
    plan: DesignPlan
    usage: Mapping[str, SpeciesUsage]
    notes: list[str]


@takes_options
def design(team: "TeamSource | None" = None, **options: Unpack[DesignOptions]) -> Design:
    """Evolve Teams from `team`, or from nothing, and measure the best of each style afresh.

    It breeds a `population` for so many `generations`, or until `max_battles` are spent. A full
    fitness takes `battles` against each opponent: the Gauntlet's, and `sparring` others. The
    default, "g4", only measures the winners, and 16 more sparring partners take its place.
    `keep` is species, "Species:set" for the start's exact set, or pastes of sets; `ban` is species;
    `max_changes` limits how many of the start's members may differ. `usage` is a file of Smogon's
    statistics to draw on, and `holdout` a Gauntlet to be judged on and not searched against. The
    rest are as in `critique`.

    Ctrl-C returns the best so far, and the same call then goes on.
    """
    settings = gauntlet_settings(options)
    cap = battle_cap(options["max_battles"], settings, defaults.DESIGN_BATTLES)
    retester = retester_for(options, settings)
    asker = asker_for(options)
    statistics = {} if options["usage"] is None else read_usage(options["usage"])

    with BattleRun(options) as run:
        runner = Runner(settings, run, BattleBudget(cap))
        start, notes = _start(team, settings, run)
        with referee() as server:
            constraints = constraints_from(
                start, options["keep"], options["ban"], options["max_changes"], server
            )
        teams_met = opponents_of(options["gauntlet"], options["holdout"], cap)
        plan = plan_of(
            teams_met,
            cap,
            options["population"],
            options["generations"],
            options["battles"],
            options["sparring"],
            is_short=can_be_short(settings),
            measures_start=bool(whole(start)),
        )
        brief = Brief(constraints, teams_met, plan, statistics, notes)
        return Design(_design(brief, runner, asker, retester, options["on_generation"]))


def _design(
    brief: Brief,
    runner: Runner,
    asker: Asker | None,
    retester: Retester | None,
    on_generation: OnGeneration | None,
) -> DesignRecord:
    constraints, teams_met, plan = brief.constraints, brief.teams_met, brief.plan
    gauntlet, held_out, start = teams_met.gauntlet, teams_met.held_out, whole(constraints.start)
    experiment, stopped = Experiment.on(runner), ""

    # Propose and race, generation after generation.
    stages = Stages(experiment, gauntlet, plan)
    search = Evolution(plan, stages.first(), _breeder(brief, experiment.seed), constraints)
    critic = experiment.with_dice("critic")
    proposers = Proposers(critic, search.scorer.opponents, constraints, asker)
    refusals = [*gauntlet.refusals, *held_out.refusals]
    notes = [*brief.notes, *gauntlet.notes, *held_out.notes]
    entries.announce(notes, refusals)
    founders = search.founders()

    def advise(generation: int) -> list[Candidate]:
        return proposers.proposals(search.population, plan.one_in(3), generation)

    try:
        stages.run(search, founders, advise, on_generation)
    except (KeyboardInterrupt, CrucibleError) as cause:
        if not search.fitness and not search.salvage(founders):
            raise
        stopped = _apology(cause)

    # Confirm.
    winners, finish = search.finalists(), Finish(experiment, teams_met, plan)
    teams = [each.team for each in winners]
    names: list[str | None] = [None] * len(teams)
    try:
        finish.play([start, *teams] if start else teams, hurried=bool(stopped))
        names = names if stopped else proposers.names(teams)
        runner.stop_early()
    except (KeyboardInterrupt, CrucibleError) as cause:
        stopped = stopped or _apology(cause)
    runner.run.checkpoint.is_wanted |= bool(stopped)

    # Explain.
    fields, model = trials_fields(runner, gauntlet, []), proposers.model
    is_cached = model is None or bool(asker and asker.reproducible)
    fields["reproducible"] &= is_cached and not stopped
    threats = [each.team for each in gauntlet.opponents]
    fields["teams"] = rows = team_rows(winners, names, search, finish, threats)
    if retester and not stopped:
        drawn = conclusions(rows, winners, start)
        fields["confirmation"] = retester.retest(drawn, start, gauntlet, runner)
    if search.population[0] is search.start:
        notes.append("The search found no Team fitter than yours, so it is among the winners.")
    return DesignRecord(
        **fields,
        kind="design",
        errors=error_rows(refusals),
        notes=[*notes, *proposers.notes, *filter(None, [stopped])],
        population=plan.population,
        battles_per_pairing=plan.each,
        constraints=constraints_row(constraints),
        sparring=plan.partners,
        counter_teams=[team.paste for team in stages.counters_met],
        ordered_by_fitness=True,
        usage=bool(brief.usage),
        interrupted=bool(stopped),
        holdout_version=held_out.version,
        held_out=opponent_rows(unseen(held_out, gauntlet).opponents),
        model=model,
        start=start_row(constraints.start, finish),
        archive=archive_rows(search),
        generations=search.history,
        proposers=proposer_rows(search, proposers.unusable if model else None),
    )


def _apology(cause: BaseException) -> str:
    why = f" {cause}" if isinstance(cause, CrucibleError) else ""
    return f"It was interrupted, and these are the best so far.{why}"


def _breeder(brief: Brief, seed: str) -> Breeder:
    draws, constraints = random.Random(f"{seed}/breeding"), brief.constraints
    pool, gauntlet = SetPool(draws, brief.usage), brief.teams_met.gauntlet
    given = [member.species for member in constraints.start.members] if constraints.start else []
    if len({*pool.species(), *constraints.kept, *given} - constraints.banned) < TEAM_SIZE:
        raise UsageError(f"Fewer than {TEAM_SIZE} species are left to build with. Ban fewer.")
    foes = [member for each in chosen_on(gauntlet, seed) for member in each.team.members]
    dealt = [each.team for each in sparring_teams(gauntlet)]
    return Breeder(draws, Mutator(draws, pool, constraints, foes), constraints, dealt)


def _start(
    source: "TeamSource | None", settings: BattleSettings, run: BattleRun
) -> tuple[Team | None, list[str]]:
    if source is None:
        run.prepare(settings)
        return None, []
    reading = entries.admit(source, settings, run)
    if len(reading.teams) + len(reading.refusals) > 1:
        raise UsageError("A design starts from one Team, and this is several. Give one of them.")
    if reading.refusals:
        raise InputError(f"The Team to start from cannot battle.\n{reading.refusals[0]}")
    return reading.teams[0], list(reading.notes)
