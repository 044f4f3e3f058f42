"""The generations: propose many, screen them cheaply, play the best in full, keep the fittest."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.designer.candidate import Candidate
from crucible.designer.constraints import Constraints
from crucible.designer.fitness import Fitness, Scorer
from crucible.designer.forecast import Forecast, Observation
from crucible.designer.mutations import Breeder
from crucible.designer.plan import DesignPlan
from crucible.designer.results import GenerationRow
from crucible.dex.team import TEAM_SIZE
from crucible.errors import UsageError
from crucible.sets.edits import with_lead
from crucible.sets.matchups import flaws
from crucible.sets.roles import STALL
from crucible.teams import Reading, check

_BRED, _SCREENED = 40, 4  # A generation, for each place in the population.
_ROUNDS = ((8, 1.0), (3, 0.7), (1, 0.4))  # The part of a full fitness played, and the boldness.
_LEADERS, _MOST_FULLS = 2, 6  # Those that play on each generation, lest luck keep them there.
_NICHE = 0.5  # How far a Team is judged against the best of its style, and not the best of all.
_EMPTY_NICHE = 0.1  # How far behind the best of a style is taken to be, while it has none.
_CLEARLY = 0.005  # In win rate, for a change of lead.
_MOST_ALIKE = 2  # Teams in the population that have the same six species.


class Evolution:
    def __init__(
        self, plan: DesignPlan, scorer: Scorer, breeder: Breeder, constraints: Constraints
    ) -> None:
        self._plan, self.scorer = plan, scorer
        self._breeder, self._constraints = breeder, constraints
        self._forecast = Forecast()
        self._known: set[str] = set()
        given = constraints.start
        self.start = Candidate(given, None, "start", "given", 0) if given else None
        self.stage = 0
        self.tried: list[Candidate] = []
        self._earlier: list[Observation] = []  # From the stages before this one.
        self._strengths: dict[Candidate, float] = {}  # The same.
        # A whole Team's flaws are its builder's choice. Any others are kept to the fewest possible.
        self._excused = flaws(given) if given and len(given.members) == TEAM_SIZE else set()
        self._most_flaws = 0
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
        self._most_flaws = min(map(self._flaws, bred), default=0)
        founders = [
            *given,
            *self._legal(self._most_promising(self._sound(bred), 1.0), 2 * _SCREENED * count),
        ]
        if not founders:
            raise UsageError(
                f"No legal Team was found that meets the constraints. {self._refusal} "
                "Keep or ban less, or allow more changes."
            )
        return founders

    def found(self, founders: list[Candidate]) -> None:
        given = [each for each in founders if each is self.start]
        played = self.scorer.play(given, self._plan.each)
        self.tried += played
        others = [each for each in founders if each is not self.start]
        self._select([*played, *self._race(others, self._plan.population)])
        self._record()

    def salvage(self, founders: Sequence[Candidate]) -> bool:
        """Make a population of the founders that have played, if any have, with no more battles."""
        self.tried = [each for each in founders if self.scorer.battles(each)]
        if self.tried:
            self._select(self._most_promising(self.tried, 0)[: self._plan.population], meetings=0)
            self._record()
        return bool(self.tried)

    def advance(self, advised: Sequence[Candidate]) -> bool:
        """One generation. False if there was nothing new to try, or no battles to try it with."""
        count, parents = self._plan.population, [*self.fitness]
        favoured = {self.archive.get(STALL): 0.3}
        odds = [1 / rank + favoured.get(each, 0) for rank, each in enumerate(parents, 1)]
        bred = self._breeder.offspring(parents, odds, _BRED * count, len(self.history))
        entrants = self._legal(self._sound(advised), len(advised))
        entrants += self._legal(
            self._most_promising(self._sound(bred), _ROUNDS[0][1]), _SCREENED * count
        )
        winners = self._race(entrants, max(count // 2, 1))
        for leader in parents[:_LEADERS]:
            each = self.scorer.trials.played(leader.team) + self._plan.share(2)
            self.scorer.play([leader], min(each, _MOST_FULLS * self._plan.each))
        if winners:
            self._select([*parents, *winners])
            self._record()
        return bool(winners)

    def renew(self, scorer: Scorer, each: int) -> None:
        """Begin a stage, in which the survivors play again. Ctrl-C leaves the last as it was."""
        survivors = scorer.play([*self.fitness], each)
        self._earlier = self._observations()
        self._strengths |= {one: self.scorer.strength(one) for one in self._in_this_stage()}
        self.scorer, self.stage = scorer, self.stage + 1
        self._select(survivors)

    def play_on(self, candidates: Sequence[Candidate], each: int) -> None:
        self.scorer.play(candidates, each)
        self._select([*self.fitness], meetings=0)

    def choose_leads(self, candidates: Sequence[Candidate]) -> None:
        """Each takes the best of its other leads, if that does clearly better."""
        pool, scorer = [*self.fitness], self.scorer
        for one in (one for one in candidates if one is not self.start):
            others = (with_lead(one.team, place) for place in range(1, len(one.team.members)))
            allowed = (team for team in others if not self._constraints.breach(team))
            leads = [Candidate(team, one, "random", "lead", len(self.history)) for team in allowed]
            leads = [
                each
                for each in leads
                if each.team.digest not in {kept.team.digest for kept in pool}
            ]
            leads = scorer.play(leads, self._plan.share(2))
            self.tried += leads
            for best in scorer.play(sorted(leads, key=scorer.win_rate)[-1:], self._plan.each):
                if scorer.win_rate(best) > scorer.win_rate(one) + _CLEARLY:
                    pool[pool.index(one)] = best
        self._select(pool)

    def strength(self, candidate: Candidate) -> float | None:
        """In the last stage that it played."""
        return (
            self.scorer.strength(candidate)
            if self.scorer.battles(candidate)
            else self._strengths.get(candidate)
        )

    def _in_this_stage(self) -> list[Candidate]:
        return [each for each in self.tried if self.scorer.battles(each)]

    def _observations(self) -> list[Observation]:
        scorer = self.scorer
        return self._earlier + [
            Observation(
                each.team,
                self.stage,
                scorer.win_rate(each),
                scorer.trials.variance / scorer.battles(each),
            )
            for each in self._in_this_stage()
        ]

    def _flaws(self, candidate: Candidate) -> int:
        return len(flaws(candidate.team) - self._excused)

    def _sound(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        return [each for each in candidates if self._flaws(each) <= self._most_flaws]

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
        plan, scorer = self._plan, self.scorer
        left = scorer.affordable(scorer.left)
        spare = max(left - places * plan.each, left // 2)  # Near the cap, screen fewer.
        affordable = spare // (2 * plan.share(_ROUNDS[0][0]))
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
        if not candidates:
            return []
        scorer = self.scorer
        teams = [each.team for each in candidates]
        means, doubts = self._forecast.predict(self._observations(), teams, self.stage)
        bars = {style: scorer.win_rate(each) for style, each in self.archive.items()}
        unfilled = max(bars.values(), default=0) - _EMPTY_NICHE
        promise = {
            each: mean + boldness * doubt - _NICHE * bars.get(each.style, unfilled)
            for each, mean, doubt in zip(candidates, means, doubts, strict=True)
        }
        ranked = sorted(candidates, key=lambda each: -promise[each])
        stall = next((each for each in ranked if each.style == STALL), None)
        if stall and (STALL not in bars or len(self.history) % 2 == 0):
            ranked.insert(min(ranked.index(stall), 2), ranked.pop(ranked.index(stall)))
        return ranked

    def _has_improved(self, candidate: Candidate) -> bool:
        """On its parent, in the battles that both have played."""
        scorer, parent = self.scorer, candidate.parent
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
        found = self.scorer.fitness(
            pool, max(self._plan.share(10), 2) if meetings is None else meetings
        )
        self.fitness = dict(sorted(found.items(), key=lambda pair: -pair[1].total))
        survivors = {*self.population, *self.archive.values()}
        self.fitness = {each: fit for each, fit in self.fitness.items() if each in survivors}

    def _record(self) -> None:
        best = next(iter(self.fitness.values()))
        row = GenerationRow(
            generation=len(self.history),
            battles=self.scorer.spent,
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
