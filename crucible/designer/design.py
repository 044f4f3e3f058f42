"""`design`: evolve Teams."""

import os
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Unpack

from crucible import defaults
from crucible.arena.battle import BattleSettings
from crucible.arena.showdown_pool import referee
from crucible.critic.model_advice import asker_for
from crucible.designer.candidate import Candidate
from crucible.designer.constraints import Constraints, constraints_from
from crucible.designer.evolution import Evolution
from crucible.designer.finish import (
    Finish,
    archive_rows,
    claims,
    constraints_row,
    finalists,
    proposer_rows,
    start_row,
    team_rows,
    whole,
)
from crucible.designer.mutations import Breeder, Mutator
from crucible.designer.plan import DesignOpponents, DesignPlan, opponents_of, plan_of
from crucible.designer.proposals import Proposers
from crucible.designer.results import Design, DesignedRow, DesignRecord
from crucible.designer.stages import Stages
from crucible.dex.team import TEAM_SIZE, Team
from crucible.errors import CrucibleError, InputError, UsageError
from crucible.experiments.comparison import ConfirmationRow
from crucible.experiments.confirm import Confirmer, confirmer_for
from crucible.experiments.opponents import chosen_on, sparring_teams, unseen
from crucible.experiments.trials import battle_cap, can_be_short, trials_fields
from crucible.models.asker import Asker
from crucible.results.battles import error_rows, opponent_rows
from crucible.run import checks, entries
from crucible.run.entries import gauntlet_settings
from crucible.run.options import AdviceOptions, GauntletSource, takes_options
from crucible.run.run import BattleRun
from crucible.run.runner import Runner
from crucible.sets.dealer.pool import SetPool
from crucible.sets.library import SpeciesUsage
from crucible.teams import TeamSource
from crucible.teams.keep import Names
from crucible.teams.usage import read_usage

MAX_POPULATION = 64
MAX_SPARRING = 200


MAX_GENERATIONS = 10_000

OnGeneration = Callable[[dict[str, Any]], object]
"""Called with each row of the result's `generations`, as that generation ends."""


@takes_options()
def design(
    team: "TeamSource | None" = None,
    *,
    population: int = defaults.POPULATION,
    generations: int | None = None,
    sparring: int | None = None,
    keep: Names = (),
    ban: Names = (),
    max_changes: int | None = None,
    usage: str | os.PathLike[str] | None = None,
    holdout: "GauntletSource | None" = None,
    on_generation: OnGeneration | None = None,
    **options: Unpack[AdviceOptions],
) -> Design:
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
    cap = battle_cap(options, settings, defaults.DESIGN_BATTLES)
    population = checks.count("population", population, MAX_POPULATION)
    if generations is not None:
        generations = checks.count("generations", generations, MAX_GENERATIONS)
    each = None if options["battles"] is None else checks.count("battles", options["battles"])
    if sparring is not None:
        sparring = checks.count("sparring", sparring, MAX_SPARRING, least=0)
    confirmer = confirmer_for(options, settings)
    asker = asker_for(options)
    statistics = {} if usage is None else read_usage(usage)

    with BattleRun(options) as run:
        runner = Runner(settings, run, cap)
        start, notes = _start(team, settings, run)
        with referee() as server:
            constraints = constraints_from(start, keep, ban, max_changes, server)
        teams_met = opponents_of(options["gauntlet"], holdout, cap)
        plan = plan_of(
            teams_met,
            runner.most,
            population,
            generations,
            each,
            sparring,
            can_be_short(settings),
            bool(whole(start)),
        )
        designer = _Designer(
            runner, teams_met, plan, constraints, statistics, asker, confirmer, run.seed
        )
        return Design(designer.record(notes, on_generation))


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


@dataclass
class _Designer:
    runner: Runner
    teams_met: DesignOpponents
    plan: DesignPlan
    constraints: Constraints
    usage: Mapping[str, SpeciesUsage]
    asker: Asker | None
    confirmer: Confirmer | None
    seed: str

    def __post_init__(self) -> None:
        runner, seed, constraints = self.runner, self.seed, self.constraints
        self.stages = Stages(runner, self.teams_met.gauntlet, self.plan, seed)
        self.search = Evolution(self.plan, self.stages.first(), self._breeder(), constraints)
        self.proposers = Proposers(
            runner, self.search.scorer.opponents, constraints, self.asker, f"{seed}/critic"
        )
        self.finish = Finish(runner, self.teams_met, self.plan, seed)
        self.stopped = ""  # Why, if it was cut short.

    def record(self, notes: list[str], on_generation: OnGeneration | None) -> DesignRecord:
        teams_met, search, proposers, start = (
            self.teams_met,
            self.search,
            self.proposers,
            self.constraints.start,
        )
        refusals = [*teams_met.gauntlet.refusals, *teams_met.held_out.refusals]
        notes = [*notes, *teams_met.gauntlet.notes, *teams_met.held_out.notes]
        entries.announce(notes, refusals)

        self._evolve(on_generation)
        winners = finalists(search, self.plan.finalists)
        names = self._conclude([winner.team for winner in winners])

        shared = trials_fields(self.runner, teams_met.gauntlet, [])
        model = proposers.model
        is_cached = model is None or bool(self.asker and self.asker.reproducible)
        shared["reproducible"] &= is_cached and not self.stopped
        shared["teams"] = team_rows(
            winners,
            names,
            search,
            self.finish,
            [each.team for each in teams_met.gauntlet.opponents],
        )
        shared["confirmation"] = self._confirm(shared["teams"], winners)
        if search.population[0] is search.start:
            notes.append("The search found no Team fitter than yours, so it is among the winners.")
        return DesignRecord(
            **shared,
            kind="design",
            errors=error_rows(refusals),
            notes=[*notes, *proposers.notes, *filter(None, [self.stopped])],
            population=self.plan.population,
            battles_per_pairing=self.plan.each,
            constraints=constraints_row(self.constraints),
            sparring=self.plan.partners,
            counter_teams=[team.paste for team in self.stages.counters_met],
            ordered_by_fitness=True,
            usage=bool(self.usage),
            interrupted=bool(self.stopped),
            holdout_version=teams_met.held_out.version,
            held_out=opponent_rows(unseen(teams_met.held_out, teams_met.gauntlet).opponents),
            model=model,
            start=start_row(start, self.finish),
            archive=archive_rows(search),
            generations=search.history,
            proposers=proposer_rows(search, proposers.unusable if model else None),
        )

    def _confirm(self, rows: list[DesignedRow], winners: list[Candidate]) -> ConfirmationRow | None:
        if self.confirmer is None or self.stopped:
            return None
        start, field = whole(self.constraints.start), self.teams_met.gauntlet
        conclusions = claims(rows, winners, start)
        return self.confirmer.retest(conclusions, start, field, self.runner)

    def _breeder(self) -> Breeder:
        draws, constraints = random.Random(f"{self.seed}/breeding"), self.constraints
        pool = SetPool(draws, self.usage)
        given = (
            [member.species for member in constraints.start.members] if constraints.start else []
        )
        if len({*pool.species(), *constraints.kept, *given} - constraints.banned) < TEAM_SIZE:
            raise UsageError(f"Fewer than {TEAM_SIZE} species are left to build with. Ban fewer.")
        searched = chosen_on(self.teams_met.gauntlet, self.seed)
        foes = [member for opponent in searched for member in opponent.team.members]
        dealt = [each.team for each in sparring_teams(self.teams_met.gauntlet)]
        return Breeder(draws, Mutator(draws, pool, constraints, foes), constraints, dealt)

    def _evolve(self, on_generation: OnGeneration | None) -> None:
        search = self.search
        founders = search.founders()
        self.runner.forgone = self.plan.unneeded(search.scorer.trials.cost)
        try:
            search.found(founders)
            while True:
                if on_generation:
                    on_generation(search.history[-1].model_dump())
                generation = len(search.history)
                if generation > (self.plan.generations or MAX_GENERATIONS):
                    break
                self.stages.move_on(search)
                if not search.advance(self._advice(generation)):
                    break
            self.stages.conclude(search)
        except (KeyboardInterrupt, CrucibleError) as cause:
            if not search.fitness and not search.salvage(founders):
                raise
            self._stop_for(cause)

    def _stop_for(self, cause: BaseException) -> None:
        self.runner.run.checkpoint.is_wanted = True
        why = f" {cause}" if isinstance(cause, CrucibleError) else ""
        self.stopped = self.stopped or f"It was interrupted, and these are the best so far.{why}"

    def _advice(self, generation: int) -> list[Candidate]:
        """In generations 1, 2, 4, 8 and so on, so that a long run asks a model few times."""
        each = self.plan.share(3)
        if generation.bit_count() > 1 or self.search.scorer.left < 4 * self.proposers.cost(each):
            return []
        return self.proposers.proposals(self.search.population, each, generation)

    def _conclude(self, winners: list[Team]) -> list[str | None]:
        """Play the finish, and return the model's names for the winners."""
        start, names = whole(self.constraints.start), list[str | None]([None] * len(winners))
        teams = [*([start] if start else []), *winners]
        self.runner.forgone = (
            self.runner.most - self.runner.played - self.finish.battles(len(teams))
        )
        try:
            self.finish.play(teams, hurried=bool(self.stopped))
            names = names if self.stopped else self.proposers.names(winners)
            self.runner.stop_early()
        except (KeyboardInterrupt, CrucibleError) as cause:
            self._stop_for(cause)
        return names
