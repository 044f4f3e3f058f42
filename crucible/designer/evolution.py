"""The generations: propose many, screen them cheaply, play the best in full, keep the fittest."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.designer.candidate import DEFENSIVE, Candidate
from crucible.designer.constraints import Constraints
from crucible.designer.fitness import Fitness, Scorer
from crucible.designer.forecast import Forecast
from crucible.designer.mutations import Breeder
from crucible.designer.plan import DesignPlan
from crucible.designer.results import GenerationRow
from crucible.errors import UsageError
from crucible.teams import Reading, check

_BRED, _SCREENED = 40, 4  # A generation, for each place in the population.
_ROUNDS = ((8, 1.0), (3, 0.7), (1, 0.4))  # The part of a full fitness played, and the boldness.
_LEADERS, _MOST_FULLS = 2, 6  # Those that play on each generation, lest luck keep them there.
_NICHE = 0.5  # How far a Team is judged against the best of its style, and not the best of all.
_EMPTY_NICHE = 0.1  # How far behind the best of a style is taken to be, while it has none.
_MOST_ALIKE = 2  # Teams in the population that have the same six species.


class Evolution:
    def __init__(
        self, plan: DesignPlan, scorer: Scorer, breeder: Breeder, constraints: Constraints
    ) -> None:
        self._plan, self._scorer = plan, scorer
        self._breeder, self._constraints = breeder, constraints
        self._forecast = Forecast()
        self._known: set[str] = set()
        given = constraints.start
        self.start = Candidate(given, None, "start", "given", 0) if given else None
        self.tried: list[Candidate] = []
        self.fitness: dict[Candidate, Fitness] = {}  # Of the population and archive, best first.
        self.history: list[GenerationRow] = []
        self.tallies: dict[str, Counter[str]] = defaultdict(Counter)  # By proposer.
        self._refusal = ""

    @property
    def population(self) -> list[Candidate]:
        return _distinct([*self.fitness], self._plan.population)

    @property
    def archive(self) -> dict[str, Candidate]:
        """The best Team of each style, best first."""
        best: dict[str, Candidate] = {}
        for candidate in self.fitness:
            best.setdefault(candidate.style, candidate)
        return best

    def founders(self) -> list[Candidate]:
        """It plays no battle, so constraints that no legal Team meets fail here."""
        start, count = self.start, self._plan.population
        given = [start] if start and not self._constraints.breach(start.team) else []
        self._known |= {each.team.digest for each in given}
        bred = self._breeder.founders(start, 2 * _BRED * count)
        founders = [*given, *self._legal(self._most_promising(bred, 1.0), 2 * _SCREENED * count)]
        if not founders:
            raise UsageError(
                f"No legal Team was found that meets the constraints. {self._refusal} "
                "Keep or ban less, or allow more changes."
            )
        return founders

    def found(self, founders: list[Candidate]) -> None:
        given = [each for each in founders if each is self.start]
        played = self._scorer.play(given, self._plan.each)
        self.tried += played
        others = [each for each in founders if each is not self.start]
        self._select([*played, *self._race(others, self._plan.population)])

    def salvage(self, founders: Sequence[Candidate]) -> bool:
        """Make a population of the founders that have played, if any have, with no more battles."""
        self.tried = [each for each in founders if self._scorer.battles(each)]
        if self.tried:
            self._select(self._most_promising(self.tried, 0)[: self._plan.population], meetings=0)
        return bool(self.tried)

    def advance(self, advised: Sequence[Candidate]) -> bool:
        """One generation. False if there was nothing new to try, or no battles to try it with."""
        count, parents = self._plan.population, [*self.fitness]
        favoured = {self.archive.get(DEFENSIVE): 0.3}
        odds = [1 / rank + favoured.get(each, 0) for rank, each in enumerate(parents, 1)]
        bred = self._breeder.offspring(parents, odds, _BRED * count, len(self.history))
        entrants = self._legal(advised, len(advised))
        entrants += self._legal(self._most_promising(bred, _ROUNDS[0][1]), _SCREENED * count)
        winners = self._race(entrants, max(count // 2, 1))
        for leader in parents[:_LEADERS]:
            each = self._scorer.trials.played(leader.team) + self._plan.share(2)
            self._scorer.play([leader], min(each, _MOST_FULLS * self._plan.each))
        if winners:
            self._select([*parents, *winners])
        return bool(winners)

    def _legal(self, candidates: Sequence[Candidate], wanted: int) -> list[Candidate]:
        """The first that are new and legal, as Showdown completes them."""
        legal: list[Candidate] = []
        with referee() as server:
            for candidate in candidates:
                if len(legal) == wanted:
                    break
                if candidate.team.digest in self._known:
                    continue
                ruled = check(Reading((candidate.team,), (), ()), server, defaults.FORMAT)
                completed = replace(candidate, team=next(iter(ruled.teams), candidate.team))
                problems = [each.problems[0] for each in ruled.refusals]
                if problem := " ".join(problems) or self._constraints.breach(completed.team):
                    self._count("illegal", [candidate])
                    self._refusal = problem
                elif completed.team.digest not in self._known:
                    legal.append(completed)
                self._known |= {team.digest for team in (candidate.team, *ruled.teams)}
        return legal

    def _race(self, entrants: Sequence[Candidate], places: int) -> list[Candidate]:
        """Each round plays more battles with fewer Teams. Returns those that played in full."""
        plan, scorer = self._plan, self._scorer
        in_full = places * plan.each * len(scorer.trials.opponents)
        spare = max(scorer.left - in_full, scorer.left // 2)  # Near the cap, screen fewer.
        affordable = spare // (2 * plan.share(_ROUNDS[0][0]) * len(scorer.trials.opponents))
        running = scorer.play(entrants[: max(affordable, 1)], plan.share(_ROUNDS[0][0]))
        self.tried += running
        screened = running
        for (part, boldness), count in zip(_ROUNDS[1:], (5 * places // 2, places), strict=True):
            running = self._most_promising(running, boldness)[:count]
            running = scorer.play(running, plan.share(part)) or running[: not self.fitness]
        self._count("tried", screened)
        self._count("improved", [each for each in screened if self._has_improved(each)])
        return running

    def _most_promising(self, candidates: Sequence[Candidate], boldness: float) -> list[Candidate]:
        """By the forecast, with credit for doubt and for a weak style. A stall Team comes third."""
        scorer = self._scorer
        seen = [(each.team, scorer.win_rate(each), scorer.battles(each)) for each in self.tried]
        means, doubts = self._forecast.predict(seen, [each.team for each in candidates])
        bars = {style: scorer.win_rate(each) for style, each in self.archive.items()}
        unfilled = max(bars.values(), default=0) - _EMPTY_NICHE
        promise = {
            each: mean + boldness * doubt - _NICHE * bars.get(each.style, unfilled)
            for each, mean, doubt in zip(candidates, means, doubts, strict=True)
        }
        ranked = sorted(candidates, key=lambda each: -promise[each])
        stall = next((each for each in ranked if each.style == DEFENSIVE), None)
        if stall and (DEFENSIVE not in bars or len(self.history) % 2 == 0):
            ranked.insert(min(ranked.index(stall), 2), ranked.pop(ranked.index(stall)))
        return ranked

    def _has_improved(self, candidate: Candidate) -> bool:
        """On its parent, in the battles that both have played."""
        scorer, parent = self._scorer, candidate.parent
        each = parent and min(scorer.trials.played(one.team) for one in (candidate, parent))
        return bool(
            parent and each and scorer.win_rate(candidate, each) > scorer.win_rate(parent, each)
        )

    def _count(self, what: str, candidates: Sequence[Candidate]) -> None:
        """Founders are nobody's proposals."""
        for candidate in candidates:
            if candidate.generation:
                self.tallies[candidate.proposer][what] += 1

    def _select(self, pool: list[Candidate], meetings: int | None = None) -> None:
        found = self._scorer.fitness(pool, self._plan.share(10) if meetings is None else meetings)
        self.fitness = dict(sorted(found.items(), key=lambda pair: -pair[1].total))
        survivors = {*self.population, *self.archive.values()}
        self.fitness = {each: fit for each, fit in self.fitness.items() if each in survivors}
        best = next(iter(self.fitness.values()))
        row = GenerationRow(
            generation=len(self.history),
            battles=self._plan.search_battles - self._scorer.left,
            tried=len(self.tried),
            best_fitness=best.total,
            mean_fitness=fmean(self.fitness[each].total for each in self.population),
            best_strength=best.strength,
        )
        self.history.append(row)


def _distinct(ranked: Sequence[Candidate], most: int) -> list[Candidate]:
    alike: Counter[frozenset[str]] = Counter()
    kept = []
    for candidate in ranked:
        alike[candidate.species] += 1
        if alike[candidate.species] <= _MOST_ALIKE:
            kept.append(candidate)
    return kept[:most]
