"""Teams against the same opponents, with the same dice. No battle is played twice."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crucible.arena.battle import ScheduledBattle
from crucible.dex.team import Team
from crucible.evaluation.run import Run
from crucible.evaluation.schedule import against_gauntlet, battles_of
from crucible.stats.rates import Estimate, Sample, estimate
from crucible.stats.sequential import Scores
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
        if behind := {team.digest: team for team in teams if self.played(team) < each}:
            self._catch_up(behind, each)
        return [self._known[team.digest][:, :each] for team in teams]

    def _catch_up(self, behind: dict[str, Team], each: int) -> None:
        opposing = [opponent.team for opponent in self.opponents]
        battles: list[ScheduledBattle] = []
        for team in behind.values():
            indices = range(self.played(team), each)
            battles += battles_of(against_gauntlet([team], opposing), indices, self._seed)
        outcomes = self._run.play(battles)
        fresh = np.array([math.nan if one.score is None else one.score for one in outcomes])
        for digest, team in behind.items():
            own, fresh = np.split(fresh, [len(opposing) * (each - self.played(team))])
            self._known[digest] = np.hstack([self._known[digest], own.reshape(len(opposing), -1)])

    def strength(self, team: Team, weights: Scores | None = None) -> tuple[Estimate, int]:
        """Over all the battles that it has finished, with their number. A weight may be 0."""
        weights = self.weights if weights is None else weights
        scores = self._known[team.digest]
        counts = np.count_nonzero(~np.isnan(scores), axis=1) * (weights > 0)
        columns = zip(np.nansum(scores, axis=1), counts, weights, strict=True)
        samples = [Sample(float(won), int(n), float(weight)) for won, n, weight in columns if n]
        return estimate(samples) if samples else Estimate(0.5, 0.0, 1.0), int(counts.sum())

    def played(self, team: Team) -> int:
        """Its battles against each opponent."""
        return int(self._known[team.digest].shape[1])


def _distinct(opponents: Sequence[Opponent]) -> list[Opponent]:
    """Copies of an opponent would replay the same dice, so the first takes their weight."""
    firsts: dict[str, Opponent] = {}
    for opponent in opponents:
        first = firsts.get(opponent.team.digest)
        merged = replace(first, weight=first.weight + opponent.weight) if first else opponent
        firsts[opponent.team.digest] = merged
    return list(firsts.values())
