"""Do the Critic's gains survive other hands? python scripts/check_advice.py DATA

Teams of g2 are critiqued with the defaults and no model. Each best fix that was called a gain then
plays the other test Teams under `search`, beside the Team that it mends.
"""

import math
import random
import time

import real_teams

import crucible
from crucible.evaluation.trials import Trials
from crucible.results.battles import points
from crucible.run import checks
from crucible.run.entries import gauntlet_settings
from crucible.run.options import GauntletOptions, usual_options
from crucible.run.run import BattleRun
from crucible.run.runner import Runner
from crucible.stats.sequential import PLAIN_Z, Difference, difference
from crucible.teams import Opponent


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("--teams", type=int, default=12)
    parser.add_argument("--battles", type=int, default=4, help="against each test Team")
    parser.add_argument("--judge", default="search")
    arguments = parser.parse_args()
    experts = real_teams.TestTeams.from_folder(arguments.data).teams
    g2 = real_teams.legal(crucible.read_teams(arguments.data / "teams" / "g2"))
    claimed, kept = list[float](), list[Difference]()
    for team in random.Random(0).sample(g2, len(g2))[: arguments.teams]:
        started = time.perf_counter()
        gains = crucible.critique(team, llm=False).fixes.query("verdict == 'better'")
        print(
            f"{team.name}, {time.perf_counter() - started:.0f} s: {len(gains)} gained", flush=True
        )
        for best in gains.query("first_choice").to_dict("records"):
            others = [Opponent(each, "", 1.0) for each in experts if each.digest != team.digest]
            options = usual_options(GauntletOptions.__annotations__, pilot=arguments.judge)
            with BattleRun(options) as run:
                trials = Trials(
                    Runner(gauntlet_settings(options), run, checks.MAX_BATTLES), others, "check"
                )
                before, after = trials.scores(
                    [team, *crucible.read_teams(best["paste"])], arguments.battles
                )
            claimed.append(best["difference"])
            kept.append(difference(before, after, trials.weights, PLAIN_Z))
            print(
                f"  {'; '.join(best['changes'])}: "
                f"{points(claimed[-1])}, then {points(kept[-1].mean)}",
                flush=True,
            )
    if claimed:
        share = sum(each.mean for each in kept) / sum(claimed)
        error = math.hypot(*((each.high - each.low) / 2 for each in kept)) / sum(claimed)
        print(
            f"Of {points(sum(claimed))} points, {share:.0%} were kept "
            f"({share - error:.0%} to {share + error:.0%})."
        )


if __name__ == "__main__":
    main()
