"""The search in stages. Each has new sparring partners, new dice and new counter-teams.

So no Team stays on top by learning its opponents. Under `net` the battles also get longer, until a
playoff of whole ones, so that none stays there by doing well only early on.
"""

from crucible.designer.counters import counter_teams
from crucible.designer.evolution import Evolution
from crucible.designer.finish import finalists
from crucible.designer.fitness import Scorer
from crucible.designer.plan import DesignPlan
from crucible.dex.team import Team
from crucible.experiments.opponents import chosen_on, sparring_partners, sparring_teams
from crucible.experiments.trials import MIDGAMES, OPENINGS, ShortBattles, can_be_short
from crucible.run.runner import Runner
from crucible.teams import Gauntlet, Opponent

_STAGES = (OPENINGS, OPENINGS, MIDGAMES, MIDGAMES)
_LEADS_SHARE, _PLAYOFF_SHARE = 0.06, 0.3  # Of the search's battles.
_MOST_COUNTERS = 12
# A stage is not begun if its first battles would take over one in so many of the rest.
_RENEWAL_SHARE = 3
_MOST_PLAYOFF = 4  # Times a full fitness, in one round.
_PLAYING_ON = (5, 3)  # After each round of the playoff.


class Stages:
    def __init__(self, runner: Runner, gauntlet: Gauntlet, plan: DesignPlan, seed: str) -> None:
        self._runner, self._gauntlet, self._plan, self._seed = runner, gauntlet, plan, seed
        self._playoff = int(plan.search_battles * _PLAYOFF_SHARE) * can_be_short(runner.settings)
        self._breeding = (
            plan.search_battles - self._playoff - int(plan.search_battles * _LEADS_SHARE)
        )
        self._reached = 0
        self._counters: list[Team] = []
        self.counters_met: list[Team] = []

    def first(self) -> Scorer:
        return self._scorer(0, _STAGES[0], self._breeding)

    def move_on(self, search: Evolution) -> None:
        """Begin a stage if one is due, by the battles or the generations that have gone."""
        plan, scorer = self._plan, search.scorer
        generations = (len(search.history) - 1) / plan.generations if plan.generations else 0
        due = min(
            int(max(scorer.spent / self._breeding, generations) * len(_STAGES)), len(_STAGES) - 1
        )
        if due <= self._reached:
            return
        self._reached = due
        if plan.partners:
            leaders = [each.team for each in finalists(search, plan.finalists)]
            a_population = int(plan.population * plan.each * scorer.trials.cost)
            budget, seed = (
                min(scorer.left // _RENEWAL_SHARE, a_population),
                f"{self._seed}/counters/{due}",
            )
            ordinary = [each.team for each in sparring_teams(self._gauntlet)]
            self._counters += counter_teams(self._runner, leaders, ordinary, budget, seed)
        scorer = self._scorer(due, _STAGES[due], self._breeding)
        if scorer.affordable(scorer.left // _RENEWAL_SHARE) >= len(search.fitness) * plan.each:
            self._renew(search, scorer, plan.each)

    def conclude(self, search: Evolution) -> None:
        """Choose the finalists' leads. Then all play whole battles, and the best play on."""
        plan = self._plan
        search.scorer.limit = plan.search_battles - self._playoff
        search.choose_leads(finalists(search, plan.finalists))
        if not self._playoff:
            return
        scorer = self._playoff_scorer()
        most = _MOST_PLAYOFF * plan.each * len(search.scorer.opponents) // len(scorer.opponents)
        rounds = 1 + len(_PLAYING_ON)
        each = min(scorer.affordable(scorer.left // rounds) // len(search.fitness), most)
        if each < 2:
            return
        self._renew(search, scorer, each)
        for done, count in enumerate(_PLAYING_ON, 1):
            best = search.population[:count]
            each += min(scorer.affordable(scorer.left // (rounds - done)) // len(best), most)
            search.play_on(best, each)

    def _playoff_scorer(self) -> Scorer:
        """For a drawn Gauntlet, the plain win rate against Teams of its kind foretells most."""
        plan, seed = self._plan, f"{self._seed}/{len(_STAGES)}"
        if not self._gauntlet.is_drawn:
            return self._scorer(len(_STAGES), None, plan.search_battles)
        opponents, limit = chosen_on(self._gauntlet, seed), plan.search_battles
        return Scorer(self._runner, opponents, [], limit, seed, None, is_pooled=True)

    def _renew(self, search: Evolution, scorer: Scorer, each: int) -> None:
        search.renew(scorer, each)
        self.counters_met = [*self._counters]

    def _scorer(self, stage: int, short: ShortBattles | None, limit: int) -> Scorer:
        seed, gauntlet = f"{self._seed}/{stage}", self._gauntlet
        partners = sparring_partners(gauntlet, self._plan.partners, f"{seed}/partners")
        partners += [Opponent(team, "", 1.0) for team in self._counters[-_MOST_COUNTERS:]]
        return Scorer(self._runner, chosen_on(gauntlet, seed), partners, limit, seed, short)
