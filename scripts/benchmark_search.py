"""What a decision costs `search`: python scripts/benchmark_search.py DATA

It plays `net` on the test Teams, on one core. Run it on an idle machine.
"""

import random
import time

import bouts
import real_teams

from crucible.engine import turn
from crucible.pilots.registry import NET, search_with
from crucible.pilots.search.lookahead import DEFAULT_STEPS


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("--battles", type=int, default=40)
    parser.add_argument("--steps", type=int, default=DEFAULT_STEPS)
    given = parser.parse_args()
    teams = real_teams.TestTeams.from_folder(given.data).teams
    seconds, decisions = 0.0, 0
    for number in range(given.battles):
        draws = random.Random(number)
        bout = bouts.begun(draws.sample(teams, 2), [search_with(given.steps), NET], draws)
        battle = bout.battle
        while not battle.is_over():
            began = time.process_time()
            ours = -1 if battle.p1.ask is None else bout.p1.choose()
            seconds += time.process_time() - began
            decisions += ours >= 0
            turn.step(battle, ours, -1 if battle.p2.ask is None else bout.p2.choose())
    print(f"{1000 * seconds / decisions:.1f} ms a decision, over {decisions:,} decisions")


if __name__ == "__main__":
    main()
