"""The search in stages. Each has new sparring partners, new dice and new counter-teams.

So no Team stays on top by learning its opponents. Under `net` the battles also get longer, until a
playoff of whole ones, so that none stays there by doing well only early on.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.designer.breeding import Candidate, Mutator
from crucible.designer.constraints import Constraints
from crucible.designer.evolution import Evolution
from crucible.designer.fitness import Scorer
from crucible.designer.plan import DesignPlan
from crucible.dex.team import Team
from crucible.experiments.experiment import (
    MIDGAMES,
    OPENINGS,
    Experiment,
    ShortBattles,
    Trials,
    can_be_short,
)
from crucible.experiments.opponents import chosen_on, sparring_partners, sparring_teams
from crucible.experiments.race import Round, race
from crucible.run.budget import even
from crucible.run.checks import MAX_GENERATIONS
from crucible.sets.dealer.pool import SetPool
from crucible.sets.matchups import flaws
from crucible.teams import Gauntlet, Opponent, Reading, check

OnGeneration = Callable[[dict[str, Any]], object]
"""Called with each row of the result's `generations`, as that generation ends."""

_STAGES = (OPENINGS, OPENINGS, MIDGAMES, MIDGAMES)
_LEADS_SHARE, _PLAYOFF_SHARE = 0.06, 0.3  # Of the search's battles.
_MOST_COUNTERS = 12
# A stage is not begun if its first battles would take over one in so many of the rest.
_RENEWAL_DIVISOR = 3
_MOST_PLAYOFF = 4  # Times a full fitness, in one round.
_PLAYING_ON = (5, 3, 1)  # After each round of the playoff.

_LEADERS, _A_LEADER = 2, 2  # Counter-teams are built against so many leaders, and so many for each.
_CLIMBS, _A_CLIMB = 3, 24  # Steps towards a counter-team, and the Teams that are tried in each.
_SHORT_BATTLES, _WHOLE_BATTLES = 10, 24  # At most, for each of those.


class Stages:
    def __init__(self, experiment: Experiment, gauntlet: Gauntlet, plan: DesignPlan) -> None:
        self._experiment, self._gauntlet, self._plan = experiment, gauntlet, plan
        self._budget, battles = experiment.budget, plan.search_battles
        self._playoff = int(battles * _PLAYOFF_SHARE) if can_be_short(experiment.settings) else 0
        self._breeding = battles - self._playoff - int(battles * _LEADS_SHARE)
        self._reached = 0
        self._counters: list[Team] = []
        self.counters_met: list[Team] = []

    def first(self) -> Scorer:
        return self._scorer(0, _STAGES[0])

    def run(
        self,
        search: Evolution,
        founders: list[Candidate],
        advise: Callable[[int], list[Candidate]],
        on_generation: OnGeneration | None,
    ) -> None:
        """`advise` gives a generation some Candidates besides those that are bred."""
        plan, budget = self._plan, self._budget
        budget.expect(budget.left - plan.unneeded(search.scorer.trials.cost))
        with budget.limited_to(self._breeding - budget.spent):
            search.start_with(founders)
            while True:
                if on_generation:
                    on_generation(search.history[-1].model_dump())
                generation = len(search.history)
                if generation > (plan.generations or MAX_GENERATIONS):
                    break
                self._move_on(search)
                if not search.advance(advise(generation)):
                    break
        with budget.limited_to(plan.search_battles - self._playoff - budget.spent):
            search.choose_leads()
        if self._playoff:
            with budget.limited_to(plan.search_battles - budget.spent):
                self._play_off(search)

    def _move_on(self, search: Evolution) -> None:
        """Begin a stage if one is due, by the battles or the generations that have gone."""
        plan, budget = self._plan, self._budget
        generations = (len(search.history) - 1) / plan.generations if plan.generations else 0
        progress = max(budget.spent / self._breeding, generations)
        due = min(int(progress * len(_STAGES)), len(_STAGES) - 1)
        if due <= self._reached:
            return
        self._reached = due
        if plan.partners:
            a_population = int(plan.population * plan.each * search.scorer.trials.cost)
            self._counters += counter_teams(
                self._experiment.with_dice(f"counters/{due}"),
                [each.team for each in search.finalists()],
                [each.team for each in sparring_teams(self._gauntlet)],
                min(budget.left // _RENEWAL_DIVISOR, a_population),
            )
        scorer = self._scorer(due, _STAGES[due])
        affordable = scorer.trials.affordable(budget.left // _RENEWAL_DIVISOR)
        if affordable >= len(search.fitness) * plan.each:
            self._renew(search, scorer, plan.each)

    def _play_off(self, search: Evolution) -> None:
        """All the survivors play whole battles, and the best play on."""
        scorer, each = self._playoff_scorer(), 0
        a_fitness = self._plan.each * len(search.scorer.opponents)
        most = _MOST_PLAYOFF * a_fitness // len(scorer.opponents)

        def afforded(teams: int, battles: int) -> int:
            return min(scorer.trials.affordable(battles) // teams, most)

        def score(running: Sequence[Candidate], battles: int) -> dict[Candidate, float]:
            nonlocal each
            each += afforded(len(running), battles)
            if search.scorer is scorer:
                search.play_on(running, each)
            else:
                self._renew(search, scorer, each)
            return {one: search.fitness[one].total for one in search.population}

        if afforded(len(search.fitness), self._budget.left // len(_PLAYING_ON)) >= 2:
            race(search.fitness, [Round(score, places) for places in _PLAYING_ON], self._budget)

    def _playoff_scorer(self) -> Scorer:
        """For a drawn Gauntlet, the plain win rate against Teams of its kind foretells most."""
        if not self._gauntlet.is_drawn:
            return self._scorer(len(_STAGES), None)
        experiment = self._experiment.with_dice(str(len(_STAGES)))
        opponents = chosen_on(self._gauntlet, experiment.seed)
        return Scorer(experiment, opponents, [], None, is_pooled=True)

    def _renew(self, search: Evolution, scorer: Scorer, each: int) -> None:
        search.renew(scorer, each)
        self.counters_met = [*self._counters]

    def _scorer(self, stage: int, short: ShortBattles | None) -> Scorer:
        experiment, gauntlet = self._experiment.with_dice(str(stage)), self._gauntlet
        partners = sparring_partners(gauntlet, self._plan.partners, f"{experiment.seed}/partners")
        partners += [Opponent(team, "", 1.0) for team in self._counters[-_MOST_COUNTERS:]]
        return Scorer(experiment, chosen_on(gauntlet, experiment.seed), partners, short)


def counter_teams(
    experiment: Experiment, leaders: Sequence[Team], ordinary: Sequence[Team], battles: int
) -> list[Team]:
    """A leader may win by ignoring a threat that its opponents happen to lack. These bring it.

    They are found by hill climbing from `ordinary` Teams. There are none if battles are too few.
    """
    found: list[Team] = []
    for number, leader in enumerate(leaders[:_LEADERS]):
        trials = Trials(experiment.with_dice(str(number)), [Opponent(leader, "", 1.0)], OPENINGS)
        affordable = even(trials.affordable(battles) // (_LEADERS * _CLIMBS * _A_CLIMB))
        if each := min(affordable, _SHORT_BATTLES if trials.short else _WHOLE_BATTLES):
            found += _climb(trials, ordinary, each)
    return [replace(team, name="Counter-team") for team in found]


def _climb(trials: Trials, ordinary: Sequence[Team], each: int) -> list[Team]:
    draws = random.Random(trials.experiment.seed)
    mutator = Mutator(draws, SetPool(draws, {}), Constraints(), [])

    def best(teams: Sequence[Team], count: int) -> list[Team]:
        rates = [
            float(np.nan_to_num(scores, nan=0.5).mean()) for scores in trials.scores(teams, each)
        ]
        return [teams[at] for at in sorted(range(len(teams)), key=lambda at: -rates[at])[:count]]

    lines = best(draws.sample(ordinary, _A_CLIMB), _A_LEADER)
    for _ in range(_CLIMBS - 1):
        for place, team in enumerate(lines):
            changes = draws.choices(
                [mutator.member, mutator.whole_set], [3, 1], k=_A_CLIMB // _A_LEADER
            )
            mutants = tuple(mutant for change in changes if not flaws(mutant := change(team)))
            with referee() as server:
                legal = check(Reading(mutants, (), ()), server, defaults.FORMAT).teams
            [lines[place]] = best([team, *legal], 1)
    return lines
