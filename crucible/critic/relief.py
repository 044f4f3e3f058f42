"""What a fix is measured to help against: the harm that the Team suffers with it, and without."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from crucible.arena.battle import BattleSettings, Outcome, ScheduledBattle
from crucible.arena.tally import Tally
from crucible.critic.facts import RESIDUAL
from crucible.critic.records import Harm, ReliefRow
from crucible.critic.team_stats import type_of
from crucible.dex.team import Team
from crucible.dex.types import TYPELESS
from crucible.engine.ledger import FULL_HP
from crucible.experiments.experiment import Experiment
from crucible.run.runner import Gather
from crucible.stats.sequential import ALPHA
from crucible.teams import Opponent

Cause = tuple[Harm, str]  # Such as ("type", "Water"), ("foe", "Zapdos") or ("residual", "sand").

_SLIGHT = 0.04  # KOs or health bars a battle.


class HarmLog:
    """It sums the harm to each Team, by opponent, in the battles that it watches."""

    def __init__(self, suspected: Sequence[Cause]) -> None:
        self._suspected = suspected
        self._harm = defaultdict[tuple[str, str], Counter[Cause]](Counter)
        self._battles = Counter[tuple[str, str]]()

    def watching(self, experiment: Experiment) -> Experiment:
        def play(
            battles: Sequence[ScheduledBattle], settings: BattleSettings, _: Gather | None
        ) -> Sequence[Outcome]:
            return experiment.play(battles, replace(settings, evidence=True), self._add)

        return replace(experiment, play=play)

    def reliefs(self, base: Team, fix: Team, opponents: Sequence[Opponent]) -> list[ReliefRow]:
        """Each harm that clearly falls, the largest fall first.

        Those that were suspected beforehand get plain intervals. The rest are many, and one of
        them would fall by luck, so theirs hold together.
        """
        met = [each for each in opponents if self._played(base, each) and self._played(fix, each)]
        causes = sorted({cause for each in met for cause in self._harm[_key(base, each.team)]})
        rows = (
            self._relief(
                base, fix, met, cause, ALPHA / (1 if cause in self._suspected else len(causes))
            )
            for cause in causes
        )
        return sorted(filter(None, rows), key=lambda row: -row.fall)

    def _relief(
        self, base: Team, fix: Team, met: Sequence[Opponent], cause: Cause, risk: float
    ) -> ReliefRow | None:
        """The interval comes from how the opponents differ, since evidence is summed by those."""
        from scipy.special import stdtrit  # Slow to import.

        kind, name = cause
        if kind == "foe":
            met = [each for each in met if any(foe.species == name for foe in each.team.members)]
        if len(met) < 2:
            return None
        falls = [self._mean(base, each, cause) - self._mean(fix, each, cause) for each in met]
        total = math.fsum(each.weight for each in met)
        pairs = [(each.weight / total, fall) for each, fall in zip(met, falls, strict=True)]
        mean = math.fsum(share * fall for share, fall in pairs)
        squares = math.fsum((share * (fall - mean)) ** 2 for share, fall in pairs)
        spread = math.sqrt(squares * len(met) / (len(met) - 1))
        error = spread * float(stdtrit(len(met) - 1, 1 - risk / 2))
        if mean <= max(error, _SLIGHT):
            return None
        return ReliefRow(
            kind=kind, against=name, fall=mean, ci_low=mean - error, ci_high=mean + error
        )

    def _played(self, team: Team, opponent: Opponent) -> int:
        return self._battles[_key(team, opponent.team)]

    def _mean(self, team: Team, opponent: Opponent, cause: Cause) -> float:
        unit = FULL_HP if cause[0] == "residual" else 1
        return self._harm[_key(team, opponent.team)][cause] / (unit * self._played(team, opponent))

    def _add(self, row: int, battle: ScheduledBattle, outcome: Outcome) -> None:
        if outcome.tallies:
            ours, key = outcome.tallies[0], _key(*battle.teams)
            self._battles[key] += ours.battles
            for cause, amount in _harms(ours):
                self._harm[key][cause] += amount


def _key(team: Team, opponent: Team) -> tuple[str, str]:
    return team.digest, opponent.digest


def _harms(tally: Tally) -> Iterator[tuple[Cause, int]]:
    for (_, _, foe, move), kos in tally.faints.items():
        if foe:
            yield ("foe", foe), kos
        if move and type_of(move) != TYPELESS.name:
            yield ("type", type_of(move)), kos
    for (_, source, _, _), damage in tally.taken.items():
        if source in RESIDUAL:
            yield ("residual", source), damage
