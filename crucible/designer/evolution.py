"""The generations: propose many, screen them cheaply, play the best in full, keep the fittest."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.designer.breeding import Breeder, Candidate
from crucible.designer.constraints import Constraints
from crucible.designer.fitness import Fitness, Scorer
from crucible.designer.forecast import Forecast, Observation
from crucible.designer.plan import DesignPlan
from crucible.designer.records import GenerationRow
from crucible.dex.team import TEAM_SIZE
from crucible.errors import UsageError
from crucible.experiments.race import Round, race
from crucible.sets.edits import with_lead
from crucible.sets.matchups import flaws
from crucible.sets.roles import STALL
from crucible.teams import Reading, check

_BRED, _SCREENED = 40, 4  # A generation, for each place in the population.
_FIRST_PART, _SECOND_PART = 8, 3  # A race's rounds play one in so many of a full fitness's battles.
_BOLDNESS = (1.0, 0.7, 0.4)  # A forecast's credit for doubt: before a race, and after each round.
_LEADERS, _MOST_FULLS = 2, 6  # Those that play on each generation, lest luck keep them there.
_NICHE = 0.5  # How far a Team is judged against the best of its style, and not the best of all.
_EMPTY_NICHE = 0.1  # How far behind the best of a style is taken to be, while it has none.
_CLEARLY = 0.005  # In win rate, for a change of lead.
_ENOUGH_FINALISTS = 3
_FAR_BEHIND = 0.2  # In fitness. Only the stall Team is a finalist from further back.
_BEHIND = 0.06  # From further back, another style is no reason to be one.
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
        self._tried: dict[Candidate, None] = {}  # All that have played, in order.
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

    def finalists(self) -> list[Candidate]:
        """The best of different styles, no two with five species in common, and one of them stall.

        If the constraints leave few styles, the best Teams that differ at all make up the number.
        """
        most = self._plan.finalists
        best = self.population[0]
        bar = self.fitness[best].total - _FAR_BEHIND
        worthy = [
            each
            for each, fit in self.fitness.items()
            if fit.total >= bar and each is not self.start
        ]
        chosen = [*dict.fromkeys([best, self.archive.get(STALL, best)])][:most]
        styles = {each.style for each in chosen}
        for candidate in worthy:
            is_apart = all(len(candidate.species - each.species) >= 2 for each in chosen)
            is_close = self.fitness[candidate].total >= self.fitness[best].total - _BEHIND
            is_wanted = is_close or len(chosen) < _ENOUGH_FINALISTS
            if is_apart and is_wanted and candidate.style not in styles and len(chosen) < most:
                chosen.append(candidate)
                styles.add(candidate.style)
        for apart in (2, 1, 0):
            for candidate in worthy:
                is_apart = all(len(candidate.species - each.species) >= apart for each in chosen)
                if (
                    is_apart
                    and candidate not in chosen
                    and len(chosen) < min(most, _ENOUGH_FINALISTS)
                ):
                    chosen.append(candidate)
        return chosen

    def founders(self) -> list[Candidate]:
        """It plays no battle, so constraints that no legal Team meets fail here."""
        start, count = self.start, self._plan.population
        given = [start] if start and not self._constraints.breach(start.team) else []
        self._known |= {each.team.digest for each in given}
        bred = self._breeder.founders(start, 2 * _BRED * count)
        self._most_flaws = min(map(self._flaws, bred), default=0)
        founders = [
            *given,
            *self._legal(
                self._most_promising(self._sound(bred), _BOLDNESS[0]), 2 * _SCREENED * count
            ),
        ]
        if not founders:
            raise UsageError(
                f"No legal Team was found that meets the constraints. {self._refusal} "
                "Keep or ban less, or allow more changes."
            )
        return founders

    def start_with(self, founders: list[Candidate]) -> None:
        given = [each for each in founders if each is self.start]
        played = self._play(given, self._plan.each)
        others = [each for each in founders if each is not self.start]
        self._select([*played, *self._race(others, self._plan.population)])
        self._record()

    def salvage(self, founders: Sequence[Candidate]) -> bool:
        """Make a population of the founders that have played, if any have, with no more battles."""
        played = [each for each in founders if self.scorer.battles(each)]
        self._tried = dict.fromkeys(played)
        if played:
            self._select(self._most_promising(played, 0)[: self._plan.population], meetings=0)
            self._record()
        return bool(played)

    def advance(self, advised: Sequence[Candidate]) -> bool:
        """One generation. False if there was nothing new to try, or no battles to try it with."""
        count, parents = self._plan.population, [*self.fitness]
        favoured = {self.archive.get(STALL): 0.3}
        odds = [1 / rank + favoured.get(each, 0) for rank, each in enumerate(parents, 1)]
        bred = self._breeder.offspring(parents, odds, _BRED * count, len(self.history))
        entrants = self._legal(self._sound(advised), len(advised))
        entrants += self._legal(
            self._most_promising(self._sound(bred), _BOLDNESS[0]), _SCREENED * count
        )
        winners = self._race(entrants, max(count // 2, 1))
        for leader in parents[:_LEADERS]:
            each = self.scorer.trials.played(leader.team) + self._plan.one_in(2)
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

    def choose_leads(self) -> None:
        """Each finalist takes the best of its other leads, if that does clearly better."""
        pool, scorer = [*self.fitness], self.scorer

        def score(leads: Sequence[Candidate], _: int) -> dict[Candidate, float]:
            return {each: scorer.win_rate(each) for each in self._play(leads, self._plan.one_in(2))}

        for one in (one for one in self.finalists() if one is not self.start):
            others = (with_lead(one.team, place) for place in range(1, len(one.team.members)))
            allowed = (team for team in others if not self._constraints.breach(team))
            taken = {each.team.digest for each in pool}
            leads = [
                Candidate(team, one, "random", "lead", len(self.history))
                for team in allowed
                if team.digest not in taken
            ]
            for best in scorer.play(race(leads, [Round(score, 1)], scorer.budget), self._plan.each):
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
        return [each for each in self._tried if self.scorer.battles(each)]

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

    def _play(self, candidates: Sequence[Candidate], each: int) -> list[Candidate]:
        played = self.scorer.play(candidates, each)
        self._tried |= dict.fromkeys(played)
        return played

    def _race(self, entrants: Sequence[Candidate], places: int) -> list[Candidate]:
        """The winners then play in full, if that can be afforded."""
        plan, budget = self._plan, self.scorer.budget
        left = self.scorer.trials.affordable(budget.left)
        spare = max(left - places * plan.each, left // 2)  # Near the cap, screen fewer.
        entrants = entrants[: max(spare // (2 * plan.one_in(_FIRST_PART)), 1)]

        def play(running: Sequence[Candidate], part: int) -> list[Candidate]:
            played = self._play(running, plan.one_in(part))
            if played or self.fitness:
                return played
            return [each for each in running[:1] if each in self._tried]  # One must be the first.

        def score(
            part: int, boldness: float, running: Sequence[Candidate], _: int
        ) -> dict[Candidate, float]:
            return self._promise(play(running, part), boldness)

        rounds = [
            Round(partial(score, _FIRST_PART, _BOLDNESS[1]), 5 * places // 2, self._with_stall),
            Round(partial(score, _SECOND_PART, _BOLDNESS[2]), places, self._with_stall),
        ]
        winners = play(race(entrants, rounds, budget), 1)
        screened = [each for each in entrants if each in self._tried]
        self._count("tried", screened)
        self._count("improved", [each for each in screened if self._has_improved(each)])
        return winners

    def _most_promising(self, candidates: Sequence[Candidate], boldness: float) -> list[Candidate]:
        promise = self._promise(candidates, boldness)
        return self._with_stall(sorted(candidates, key=lambda each: -promise[each]))

    def _promise(self, candidates: Sequence[Candidate], boldness: float) -> dict[Candidate, float]:
        """The forecast, with credit for doubt and for a style that has no good Team yet."""
        if not candidates:
            return {}
        teams = [each.team for each in candidates]
        means, doubts = self._forecast.predict(self._observations(), teams, self.stage)
        bars = {style: self.scorer.win_rate(each) for style, each in self.archive.items()}
        unfilled = max(bars.values(), default=0) - _EMPTY_NICHE
        return {
            each: mean + boldness * doubt - _NICHE * bars.get(each.style, unfilled)
            for each, mean, doubt in zip(candidates, means, doubts, strict=True)
        }

    def _with_stall(self, ranked: list[Candidate]) -> list[Candidate]:
        """The best stall Team moves up to third: always at first, then every other generation."""
        stall = next((each for each in ranked if each.style == STALL), None)
        if stall and (STALL not in self.archive or len(self.history) % 2 == 0):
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
            pool, max(self._plan.one_in(10), 2) if meetings is None else meetings
        )
        self.fitness = dict(sorted(found.items(), key=lambda pair: -pair[1].total))
        survivors = {*self.population, *self.archive.values()}
        self.fitness = {each: fit for each, fit in self.fitness.items() if each in survivors}

    def _record(self) -> None:
        best = next(iter(self.fitness.values()))
        row = GenerationRow(
            generation=len(self.history),
            battles=self.scorer.budget.spent,
            tried=len(self._tried),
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
