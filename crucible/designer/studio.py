"""One run of the Designer, from its founders to its record."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from crucible.comparison.confirming import Confirmer
from crucible.comparison.records import ConfirmationRow
from crucible.comparison.variants import trials_fields
from crucible.designer import account
from crucible.designer.breeding import Breeder
from crucible.designer.candidate import Candidate
from crucible.designer.constraints import Constraints
from crucible.designer.finish import Finish, finalists
from crucible.designer.fitness import Scorer
from crucible.designer.mutations import Mutator
from crucible.designer.plan import DesignOpponents, DesignPlan
from crucible.designer.proposing import Proposers
from crucible.designer.records import DesignedRow, DesignRecord
from crucible.designer.search import Evolution
from crucible.designer.sparring import partners
from crucible.designer.stock import Stock
from crucible.designer.usage import SpeciesUsage
from crucible.dex.team import Team
from crucible.errors import CrucibleError, UsageError
from crucible.evaluation import entries, records
from crucible.evaluation.run import Run
from crucible.models.asker import Asker
from crucible.teams.reading import TEAM_SIZE

MAX_GENERATIONS = 10_000

OnGeneration = Callable[[dict[str, Any]], object]
"""Called with each row of the result's `generations`, as that generation ends."""


@dataclass
class Studio:
    run: Run
    fields: DesignOpponents
    plan: DesignPlan
    constraints: Constraints
    usage: Mapping[str, SpeciesUsage]
    asker: Asker | None
    confirmer: Confirmer | None
    seed: str

    def __post_init__(self) -> None:
        run, seed, constraints = self.run, self.seed, self.constraints
        searched, sparring = self.fields.searched, partners(self.plan.partners, f"{seed}/partners")
        self.scorer = Scorer(run, searched, sparring, self.plan.search_battles, seed)
        self.search = Evolution(self.plan, self.scorer, self._breeder(), constraints)
        self.proposers = Proposers(
            run, self.scorer.opponents, constraints, self.asker, f"{seed}/critic"
        )
        self.finish = Finish(run, self.fields, self.plan, seed)
        self.stopped = ""  # Why, if it was cut short.

    def record(self, notes: list[str], on_generation: OnGeneration | None) -> DesignRecord:
        fields, search, proposers, start = (
            self.fields,
            self.search,
            self.proposers,
            self.constraints.start,
        )
        is_apart = fields.held_out.version != fields.gauntlet.version
        refusals = [*fields.gauntlet.refusals, *(fields.held_out.refusals if is_apart else ())]
        notes = [*notes, *fields.gauntlet.notes, *(fields.held_out.notes if is_apart else ())]
        entries.announce(notes, refusals)

        self._evolve(on_generation)
        winners = finalists(search, self.plan.finalists)
        names = self._conclude([winner.team for winner in winners])

        shared = trials_fields(self.run, fields.gauntlet, self.seed, [])
        model = proposers.model
        is_cached = model is None or bool(self.asker and self.asker.reproducible)
        shared["reproducible"] &= is_cached and not self.stopped
        shared["teams"] = account.team_rows(winners, names, search, self.scorer, self.finish)
        shared["confirmation"] = self._confirm(shared["teams"], winners)
        if search.population[0] is search.start:
            notes.append("No Team was fitter than the one given, so that is among the winners.")
        return DesignRecord(
            **shared,
            kind="design",
            errors=records.error_rows(refusals),
            notes=[*notes, *proposers.notes, *filter(None, [self.stopped])],
            population=self.plan.population,
            battles_per_pairing=self.plan.each,
            constraints=account.constraints_row(self.constraints),
            sparring=self.plan.partners,
            usage=bool(self.usage),
            interrupted=bool(self.stopped),
            holdout_version=fields.held_out.version,
            held_out=records.opponent_rows(fields.held_out.opponents),
            model=model,
            start=account.start_row(start, self.finish),
            archive=account.archive_rows(search),
            generations=search.history,
            proposers=account.proposer_rows(search, proposers.unusable if model else None),
        )

    def _confirm(self, rows: list[DesignedRow], winners: list[Candidate]) -> ConfirmationRow | None:
        if self.confirmer is None or self.stopped:
            return None
        start, field = self.constraints.start, self.fields.gauntlet
        claims = account.claims(rows, winners, start)
        return self.confirmer.retest(claims, start, field, self.seed, self.run)

    def _breeder(self) -> Breeder:
        draws, constraints = random.Random(f"{self.seed}/breeding"), self.constraints
        stock = Stock(draws, self.usage)
        given = (
            [member.species for member in constraints.start.members] if constraints.start else []
        )
        if len({*stock.species(), *constraints.kept, *given} - constraints.banned) < TEAM_SIZE:
            raise UsageError(f"Fewer than {TEAM_SIZE} species are left to build with. Ban fewer.")
        foes = [member for opponent in self.fields.searched for member in opponent.team.members]
        return Breeder(draws, Mutator(draws, stock, constraints, foes), constraints)

    def _evolve(self, on_generation: OnGeneration | None) -> None:
        search = self.search
        founders = search.founders()
        self.run.forgone = self.plan.unneeded(len(self.scorer.opponents))
        try:
            search.found(founders)
            while True:
                if on_generation:
                    on_generation(search.history[-1].model_dump())
                generation = len(search.history)
                if generation > (self.plan.generations or MAX_GENERATIONS):
                    break
                if not search.advance(self._advice(generation)):
                    break
        except (KeyboardInterrupt, CrucibleError) as cause:
            if not search.fitness and not search.salvage(founders):
                raise
            self._stop_for(cause)

    def _stop_for(self, cause: BaseException) -> None:
        self.run.host.checkpoint.is_wanted = True
        why = f" {cause}" if isinstance(cause, CrucibleError) else ""
        self.stopped = self.stopped or f"It was interrupted, and these are the best so far.{why}"

    def _advice(self, generation: int) -> list[Candidate]:
        """In generations 1, 2, 4, 8 and so on, so that a long run asks a model few times."""
        each = self.plan.share(3)
        if generation.bit_count() > 1 or self.scorer.left < 4 * self.proposers.cost(each):
            return []
        return self.proposers.proposals(self.search.population, each, generation)

    def _conclude(self, winners: list[Team]) -> list[str | None]:
        """Play the finish, and return the model's names for the winners."""
        start, names = self.constraints.start, list[str | None]([None] * len(winners))
        self.run.forgone = self.scorer.left
        try:
            self.finish.play([*([start] if start else []), *winners], hurried=bool(self.stopped))
            names = names if self.stopped else self.proposers.names(winners)
            self.run.stop_early()
        except (KeyboardInterrupt, CrucibleError) as cause:
            self._stop_for(cause)
        return names
