"""Counter-teams: opponents built to beat the search's own leaders.

A leader may win by ignoring a threat that its opponents happen to lack. These bring that threat.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.designer.constraints import Constraints
from crucible.designer.mutations import Mutator
from crucible.dex.team import Team
from crucible.experiments.trials import OPENINGS, Trials
from crucible.run.runner import Runner
from crucible.sets.dealer.pool import SetPool
from crucible.sets.matchups import flaws
from crucible.teams import Opponent, Reading, check

LEADERS, A_LEADER = 2, 2  # Counter-teams are built against so many leaders, and so many for each.

_ROUNDS, _A_ROUND = 3, 24
_SHORT_BATTLES, _WHOLE_BATTLES = 10, 24  # At most, for each Team that is tried.


def counter_teams(
    runner: Runner, leaders: Sequence[Team], ordinary: Sequence[Team], budget: int, seed: str
) -> list[Team]:
    """By hill climbing from `ordinary` Teams. There are none if the budget is too small."""
    found: list[Team] = []
    for number, leader in enumerate(leaders[:LEADERS]):
        trials = Trials(runner, [Opponent(leader, "", 1.0)], f"{seed}/{number}", OPENINGS)
        affordable = int(budget / (LEADERS * _ROUNDS * _A_ROUND * trials.cost)) // 2 * 2
        if each := min(affordable, _SHORT_BATTLES if trials.short else _WHOLE_BATTLES):
            found += _climb(trials, ordinary, each, f"{seed}/{number}")
    return [replace(team, name="Counter-team") for team in found]


def _climb(trials: Trials, ordinary: Sequence[Team], each: int, seed: str) -> list[Team]:
    draws = random.Random(seed)
    mutator = Mutator(draws, SetPool(draws, {}), Constraints(), [])

    def best(teams: Sequence[Team], count: int) -> list[Team]:
        rates = [
            float(np.nan_to_num(scores, nan=0.5).mean()) for scores in trials.scores(teams, each)
        ]
        return [teams[at] for at in sorted(range(len(teams)), key=lambda at: -rates[at])[:count]]

    lines = best(draws.sample(ordinary, _A_ROUND), A_LEADER)
    for _ in range(_ROUNDS - 1):
        for place, team in enumerate(lines):
            changes = draws.choices(
                [mutator.member, mutator.whole_set], [3, 1], k=_A_ROUND // A_LEADER
            )
            mutants = tuple(mutant for change in changes if not flaws(mutant := change(team)))
            with referee() as server:
                legal = check(Reading(mutants, (), ()), server, defaults.FORMAT).teams
            [lines[place]] = best([team, *legal], 1)
    return lines
