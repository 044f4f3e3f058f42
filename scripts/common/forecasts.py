"""`net`'s chances of winning, beside what came of them, in battles against itself."""

import pandas as pd
from scipy.special import logit
from statsmodels.genmod.api import GLM, families

from crucible import Team
from crucible.arena.bout import Bout, PilotSeat, chances
from crucible.pilots.net.chooser import Net
from scripts.common import bouts


def sampled(teams: list[Team], battles: int, seed: str) -> pd.DataFrame:
    """Player 1's chance from its `own` View, and by the `critic`, which sees both Teams."""
    rows = bouts.sampled(teams, battles, seed, _chances)
    return pd.DataFrame(rows, columns=["battle", "won", "own", "critic"])


def _chances(bout: Bout) -> list[bouts.Row]:
    assert isinstance(bout.p1, PilotSeat)
    assert isinstance(bout.p1.chooser, Net)
    return [(bout.p1.chooser.chance_of_winning(), chances([bout])[0])]


def slope(table: pd.DataFrame, column: str) -> tuple[float, float, float]:
    """Of the results on the log-odds, with its 95% interval. It is 1 if the chances are true."""
    model = GLM(table["won"], logit(table[column].clip(1e-6, 1 - 1e-6)), families.Binomial())
    fitted = model.fit(cov_type="cluster", cov_kwds={"groups": table["battle"]})
    low, high = fitted.conf_int().loc[column]
    return fitted.params[column], low, high
