"""Is `net`'s chance of winning true? python -m scripts.validate.calibration DATA

`net` plays both sides on the test Teams, and its forecasts are sorted into tenths.
With `--critic`, it plays the training Teams, and gives the slope of the results on the critic's
log-odds. That is 1 for a critic that is calibrated.
"""

import random
from collections import defaultdict

import pandas as pd
from scipy.special import logit
from statsmodels.genmod.api import GLM, families

from crucible import Team
from crucible.arena.bout import Bout, PilotSeat, chances
from crucible.pilots.net.chooser import Net
from crucible.pilots.registry import NET
from scripts.common import bouts, real_teams
from scripts.common.logbook import Logbook

SAMPLED = 0.1  # Of the decisions. Those of one battle say much the same.


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("--battles", type=int, default=4000)
    parser.add_argument("--critic", action="store_true")
    given = parser.parse_args()
    if given.critic:
        check_critic(real_teams.RealTeams.from_folder(given.data).modern, given.battles)
    else:
        check_net(real_teams.TestTeams.from_folder(given.data).teams, given.battles)


def check_critic(teams: list[Team], battles: int, seed: str = "critic") -> None:
    book, draws = Logbook(seed), random.Random(seed)
    forecasts = defaultdict[Bout, list[float]](list)

    def watch(bout: Bout) -> None:
        if draws.random() < SAMPLED:
            forecasts[bout] += chances([bout])

    begun = (bouts.begun(draws.sample(teams, 2), [NET] * 2, draws) for _ in range(battles))
    rows = [
        (number, logit(chance), bouts.score(bout))
        for number, bout in enumerate(bouts.played(begun, watch))
        for chance in forecasts.pop(bout, [])
    ]
    table = pd.DataFrame(rows, columns=["battle", "odds", "won"])
    model = GLM(table["won"], table["odds"], families.Binomial())
    fitted = model.fit(cov_type="cluster", cov_kwds={"groups": table["battle"]})
    slope, margin = fitted.params["odds"], 2 * fitted.bse["odds"]
    book.add(f"The slope is {slope:.2f} ±{margin:.2f}.", slope=slope, margin=margin)


def check_net(teams: list[Team], battles: int, seed: str = "calibration") -> None:
    book, draws = Logbook(seed), random.Random(seed)
    forecasts: dict[Bout, list[tuple[int, float]]] = defaultdict(list)

    def watch(bout: Bout) -> None:
        for side, seat in enumerate((bout.p1, bout.p2)):
            if seat.side.ask is not None and draws.random() < SAMPLED:
                assert isinstance(seat, PilotSeat)
                assert isinstance(seat.chooser, Net)
                forecasts[bout].append((side, seat.chooser.chance_of_winning()))

    begun = (bouts.begun(draws.sample(teams, 2), [NET] * 2, draws) for _ in range(battles))
    rows = [
        (min(int(10 * chance), 9), 100 * chance, 100 * bouts.score(bout, side))
        for bout in bouts.played(begun, watch)
        for side, chance in forecasts.pop(bout, [])
    ]
    tenths = pd.DataFrame(rows, columns=["tenth", "forecast", "won"]).groupby("tenth")
    table = tenths.mean().assign(decisions=tenths.size())
    book.add(table.round(1).to_string(), tenths=table.to_dict("records"))
    book.add(f"The largest gap is {(table['forecast'] - table['won']).abs().max():.1f} points.")


if __name__ == "__main__":
    main()
