"""Teams against the same opponents, with the same dice. No battle is played twice."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crucible.arena.battle import Battle
from crucible.comparison.sequential import Scores
from crucible.dex.team import Team
from crucible.evaluation.run import Run
from crucible.evaluation.schedule import against_gauntlet, battles_of
from crucible.stats import Estimate, Sample, estimate
from crucible.teams import Opponent


class Trials:
    """The battles are those that `evaluate` would play with this seed."""

    def __init__(self, run: Run, opponents: Sequence[Opponent], seed: str) -> None:
        self.opponents = _distinct(opponents)
        self.weights = np.array([opponent.weight for opponent in self.opponents])
        self._run, self._seed = run, seed
        self._known: dict[str, Scores] = defaultdict(lambda: np.empty((len(self.opponents), 0)))

    def scores(self, teams: Sequence[Team], each: int) -> list[Scores]:
        """In the first `each` battles against each opponent."""
        opposing = [opponent.team for opponent in self.opponents]
        behind = {team.digest: team for team in teams if self._played(team) < each}
        battles: list[Battle] = []
        for team in behind.values():
            indices = range(self._played(team), each)
            battles += battles_of(against_gauntlet([team], opposing), indices, self._seed)
        outcomes = self._run.play(battles)
        fresh = np.array([math.nan if one.score is None else one.score for one in outcomes])
        for digest, team in behind.items():
            own, fresh = np.split(fresh, [len(opposing) * (each - self._played(team))])
            self._known[digest] = np.hstack([self._known[digest], own.reshape(len(opposing), -1)])
        return [self._known[team.digest][:, :each] for team in teams]

    def strength(self, team: Team) -> tuple[Estimate, int]:
        """Over all the battles that it has finished, with their number."""
        scores = self._known[team.digest]
        counts = np.count_nonzero(~np.isnan(scores), axis=1)
        columns = zip(np.nansum(scores, axis=1), counts, self.weights, strict=True)
        samples = [Sample(float(won), int(n), float(weight)) for won, n, weight in columns if n]
        return estimate(samples) if samples else Estimate(0.5, 0.0, 1.0), int(counts.sum())

    def _played(self, team: Team) -> int:
        return int(self._known[team.digest].shape[1])


def _distinct(opponents: Sequence[Opponent]) -> list[Opponent]:
    """Copies of an opponent would replay the same dice, so the first takes their weight."""
    firsts: dict[str, Opponent] = {}
    for opponent in opponents:
        first = firsts.get(opponent.team.digest)
        merged = replace(first, weight=first.weight + opponent.weight) if first else opponent
        firsts[opponent.team.digest] = merged
    return list(firsts.values())
