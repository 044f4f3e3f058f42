"""`net`'s chances of winning, beside what came of them, in battles against itself."""

import random
from collections import defaultdict

import pandas as pd
from scipy.special import logit
from statsmodels.genmod.api import GLM, families

from crucible import Team
from crucible.arena.bout import Bout, PilotSeat, chances
from crucible.pilots.net.chooser import Net
from crucible.pilots.registry import NET
from scripts.common import bouts

SAMPLED = 0.1  # Of the decisions. Those of one battle say much the same.


def sampled(teams: list[Team], battles: int, seed: str) -> pd.DataFrame:
    """Player 1's chance from its `own` View, and by the `critic`, which sees both Teams."""
    draws, found = random.Random(seed), defaultdict[Bout, list[tuple[float, float]]](list)

    def watch(bout: Bout) -> None:
        if bout.battle.p1.ask is not None and draws.random() < SAMPLED:
            assert isinstance(bout.p1, PilotSeat)
            assert isinstance(bout.p1.chooser, Net)
            found[bout].append((bout.p1.chooser.chance_of_winning(), chances([bout])[0]))

    begun = (bouts.begun(draws.sample(teams, 2), [NET] * 2, draws) for _ in range(battles))
    rows = [
        (number, *each, bouts.score(bout))
        for number, bout in enumerate(bouts.played(begun, watch))
        for each in found.pop(bout, [])
    ]
    return pd.DataFrame(rows, columns=["battle", "own", "critic", "won"])


def slope(table: pd.DataFrame, column: str) -> tuple[float, float, float]:
    """Of the results on the log-odds, with its 95% interval. It is 1 if the chances are true."""
    model = GLM(table["won"], logit(table[column].clip(1e-6, 1 - 1e-6)), families.Binomial())
    fitted = model.fit(cov_type="cluster", cov_kwds={"groups": table["battle"]})
    low, high = fitted.conf_int().loc[column]
    return fitted.params[column], low, high
