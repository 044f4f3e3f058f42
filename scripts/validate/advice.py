"""Do the Critic's gains hold against real Teams? python -m scripts.validate.advice DATA

Test Teams, or with `--ladder` Teams from the ladder, are critiqued with the defaults and no model.
Each best fix then plays the other test Teams under the `--judge`, beside the Team that it mends.
"""

import math
import random
import time

import crucible
from crucible.critic.results import best_fix
from crucible.results.battles import points
from crucible.stats.sequential import Difference
from crucible.teams import Opponent
from scripts.common import measuring, real_teams


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("--teams", type=int, default=29)
    parser.add_argument("--ladder", action="store_true")
    parser.add_argument("--battles", type=int, default=30, help="against each test Team")
    parser.add_argument("--judge", default="net")
    given = parser.parse_args()
    real = real_teams.RealTeams.from_folder(given.data)
    teams = real.ladder if given.ladder else real.test.teams
    teams = random.Random(0).sample(teams, len(teams))[: given.teams]
    claimed, kept = list[float](), list[Difference]()
    for team in teams:
        started = time.perf_counter()
        best = best_fix(crucible.critique(team, llm=False)._record)
        print(f"{team.name}, {time.perf_counter() - started:.0f} s", flush=True)
        if best:
            others = [Opponent(each, "", 1.0) for each in real.test.teams if each is not team]
            with measuring.trials(others, "check", given.judge) as trials:
                before, after = trials.scores(
                    [team, *crucible.read_teams(best.paste)], given.battles
                )
            claimed.append(best.difference)
            kept.append(trials.difference(before, after))
            gains = f"{points(claimed[-1])}, then {points(kept[-1].mean)}"
            print(f"  {'; '.join(best.changes)}: {gains}", flush=True)
    print(f"{len(claimed)} of {len(teams)} Teams got a best fix.")
    if claimed:
        total = sum(each.mean for each in kept)
        error = math.hypot(*((each.high - each.low) / 2 for each in kept))
        share, low, high = ((total + side * error) / sum(claimed) for side in (0, -1, 1))
        print(f"Of {points(sum(claimed))} points, {share:.0%} were kept ({low:.0%} to {high:.0%}).")
        print(
            f"That is {points(total / len(teams))} ±{100 * error / len(teams):.1f} for each Team."
        )


if __name__ == "__main__":
    main()
