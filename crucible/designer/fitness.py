"""The composite fitness, and the battles behind it."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from crucible.designer.breeding import Candidate
from crucible.experiments.experiment import Experiment, ShortBattles, Trials
from crucible.run.schedule import battles_of, round_robin
from crucible.teams import Opponent

STRENGTH, SPARRING, PEERS, WORST = 0.4, 0.45, 0.1, 0.05

_AT_ONCE = 16  # Teams, so that an interruption loses few battles.


@dataclass(frozen=True)
class Fitness:
    strength: float
    sparring: float | None  # If there are no partners, Strength has their weight too.
    peers: float
    worst: float
    battles: int
    pooled: float | None  # A win rate that stands in place of all those.

    @property
    def total(self) -> float:
        if self.pooled is not None:
            return self.pooled
        sparring = self.strength if self.sparring is None else self.sparring
        won = STRENGTH * self.strength + SPARRING * sparring
        return won + PEERS * self.peers + WORST * self.worst


class Scorer:
    """For one stage of the search: its opponents, its dice, and the length of its battles.

    With `is_pooled`, fitness is just the win rate.
    """

    def __init__(
        self,
        experiment: Experiment,
        searched: Sequence[Opponent],
        partners: Sequence[Opponent],
        short: ShortBattles | None,
        is_pooled: bool = False,
    ) -> None:
        sparring = [replace(each, archetype="Sparring", weight=0.0) for each in partners]
        self.trials = Trials(experiment.with_dice("search"), [*searched, *sparring], short)
        self._in_gauntlet = self.trials.weights > 0
        self._weights = STRENGTH * self.trials.weights / self.trials.weights.sum()
        self._weights[~self._in_gauntlet] = SPARRING / max(int(np.sum(~self._in_gauntlet)), 1)
        self._is_pooled = is_pooled
        self.budget, self._peers_seed = experiment.budget, experiment.with_dice("peers").seed
        self._between: dict[tuple[str, str], float] = {}

    @property
    def opponents(self) -> list[Opponent]:
        """The Gauntlet's and the partners, each with its weight in `win_rate`."""
        pairs = zip(self.trials.opponents, self._weights, strict=True)
        return [replace(opponent, weight=float(weight)) for opponent, weight in pairs]

    def play(self, candidates: Sequence[Candidate], each: int) -> list[Candidate]:
        """Bring them up to `each` battles an opponent. Returns the first that could be afforded."""
        trials = self.trials
        costs = (max(each - trials.played(one.team), 0) * trials.cost for one in candidates)
        totals = zip(candidates, itertools.accumulate(costs), strict=True)
        afforded = [one for one, total in totals if total <= self.budget.left]
        for first in range(0, len(afforded), _AT_ONCE):
            trials.scores([one.team for one in afforded[first : first + _AT_ONCE]], each)
        return afforded

    def strength(self, candidate: Candidate) -> float:
        return float(np.average(self._rates(candidate, None), weights=self.trials.weights))

    def win_rate(self, candidate: Candidate, each: int | None = None) -> float:
        """Against Gauntlet and partners, in all its battles or the first `each` an opponent."""
        return float(np.average(self._rates(candidate, each), weights=self._weights))

    def battles(self, candidate: Candidate) -> int:
        return self.trials.played(candidate.team) * len(self.trials.opponents)

    def fitness(self, pool: Sequence[Candidate], each: int) -> dict[Candidate, Fitness]:
        """Its peers are the rest of `pool`, whom it meets `each` times."""
        if each:
            self._meet(pool, each)
        found = {}
        for one in pool:
            pairs = ((one.team.digest, other.team.digest) for other in pool)
            scores = [self._between[pair] for pair in pairs if pair in self._between]
            rates = self._rates(one, None)
            sparred = rates[~self._in_gauntlet]
            found[one] = Fitness(
                strength=self.strength(one),
                sparring=fmean(sparred) if sparred.size else None,
                peers=fmean(scores or [0.5]),
                worst=float(rates[self._in_gauntlet].min()),
                battles=self.battles(one),
                pooled=fmean(rates) if self._is_pooled else None,
            )
        return found

    def _rates(self, candidate: Candidate, each: int | None) -> np.ndarray:
        """Against each opponent. Where every battle failed, nothing is known either way."""
        [scores] = self.trials.scores([candidate.team], each or self.trials.played(candidate.team))
        counts = np.count_nonzero(~np.isnan(scores), axis=1)
        return np.where(counts, np.nansum(scores, axis=1) / np.maximum(counts, 1), 0.5)

    def _meet(self, pool: Sequence[Candidate], each: int) -> None:
        pairings = round_robin([one.team for one in pool])
        new = [pairing for pairing in pairings if pairing.dice_key not in self._between]
        new = new[: self.trials.affordable(self.budget.left) * len(self.trials.opponents) // each]
        fresh = self.trials.experiment.scores(battles_of(new, range(each), self._peers_seed))
        for pairing, own in zip(new, fresh.reshape(len(new), each), strict=True):
            rate = fmean([score for score in own if not np.isnan(score)] or [0.5])
            ours, theirs = pairing.team.digest, pairing.opponent.digest
            self._between[ours, theirs], self._between[theirs, ours] = rate, 1 - rate
