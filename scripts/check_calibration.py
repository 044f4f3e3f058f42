"""Is `net`'s chance of winning true? python scripts/check_calibration.py DATA

`net` plays both sides on the test Teams, and its forecasts are sorted into tenths.
"""

import random
from collections import defaultdict

import bouts
import pandas as pd
import real_teams

from crucible.arena.bout import Bout, PilotSeat
from crucible.pilots.net.chooser import Net
from crucible.pilots.registry import NET

SAMPLED = 0.1  # Of the decisions. Those of one battle say much the same.


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("--battles", type=int, default=4000)
    given = parser.parse_args()
    teams, draws = real_teams.TestTeams.from_folder(given.data).teams, random.Random("calibration")
    forecasts: dict[Bout, list[tuple[int, float]]] = defaultdict(list)

    def watch(bout: Bout) -> None:
        for side, seat in enumerate((bout.p1, bout.p2)):
            if seat.side.ask is not None and draws.random() < SAMPLED:
                assert isinstance(seat, PilotSeat)
                assert isinstance(seat.chooser, Net)
                forecasts[bout].append((side, seat.chooser.chance_of_winning()))

    begun = (bouts.begun(draws.sample(teams, 2), [NET] * 2, draws) for _ in range(given.battles))
    rows = [
        (min(int(10 * chance), 9), 100 * chance, 100 * bouts.score(bout, side))
        for bout in bouts.played(begun, watch)
        for side, chance in forecasts.pop(bout, [])
    ]
    tenths = pd.DataFrame(rows, columns=["tenth", "forecast", "won"]).groupby("tenth")
    table = tenths.mean().assign(decisions=tenths.size())
    print(table.round(1).to_string())
    print(f"The largest gap is {(table['forecast'] - table['won']).abs().max():.1f} points.")


if __name__ == "__main__":
    main()
