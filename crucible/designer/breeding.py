"""Random proposals: founders, mutants and crosses. Each keeps the constraints."""

import random
from collections.abc import Callable, Sequence

from crucible.designer.candidate import Candidate
from crucible.designer.constraints import Constraints
from crucible.designer.mutations import Mutator
from crucible.dex.team import Team

_MUTATIONS: dict[str, tuple[Callable[[Mutator, Team], Team], int]] = {
    "member": (Mutator.member, 30),
    "set": (Mutator.whole_set, 15),
    "move": (Mutator.move, 25),
    "item": (Mutator.item, 6),
    "spread": (Mutator.spread, 6),
    "Speed tier": (Mutator.speed_tier, 6),
    "lead": (Mutator.lead, 6),
}
_CROSSED = 0.15  # The share of offspring that have two parents.
_TWICE = 0.25  # The share of mutants that have a second mutation.
_STALL_FOUNDERS = 0.2


class Breeder:
    def __init__(self, draws: random.Random, mutator: Mutator, constraints: Constraints) -> None:
        self._draws, self._mutator, self._constraints = draws, mutator, constraints

    def founders(self, start: Candidate | None, count: int) -> list[Candidate]:
        """Built from nothing; or the start, completed and with up to four members replaced."""
        founders = []
        for _ in range(count):
            team = self._mutator.completed(start.team if start else None)
            for _ in range(self._draws.randint(0, 4) if start else 0):
                team = self._mutator.member(team)
            if self._draws.random() < _STALL_FOUNDERS:
                team = self._mutator.towards_stall(team)
            founders += self._allowed(team, start, "rebuilt" if start else "built", 0)
        return founders

    def offspring(
        self, parents: Sequence[Candidate], odds: Sequence[float], count: int, generation: int
    ) -> list[Candidate]:
        offspring = []
        for parent in self._draws.choices(parents, odds, k=count):
            if self._draws.random() < _CROSSED:
                mate = self._draws.choice(parents)
                team, how = self._mutator.crossover(parent.team, mate.team), "crossover"
            else:
                team, how = self._mutant(parent.team)
            offspring += self._allowed(team, parent, how, generation)
        return offspring

    def _mutant(self, team: Team) -> tuple[Team, str]:
        odds = [weight for _, weight in _MUTATIONS.values()]
        names = self._draws.choices([*_MUTATIONS], odds, k=1 + (self._draws.random() < _TWICE))
        for name in names:
            team = _MUTATIONS[name][0](self._mutator, team)
        return team, " and ".join(dict.fromkeys(names))

    def _allowed(
        self, team: Team, parent: Candidate | None, how: str, generation: int
    ) -> list[Candidate]:
        team = self._mutator.within_limit(team)
        if self._constraints.breach(team):
            return []
        return [Candidate(team, parent, "random", how, generation)]
