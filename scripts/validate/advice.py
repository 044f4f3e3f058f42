"""Do the Critic's gains hold against real Teams? python -m scripts.validate.advice DATA

Test Teams, or with `--ladder` Teams from the ladder, are critiqued with the defaults and no model.
Each best fix then plays the other test Teams under the `--judge`, beside the Team that it mends.
"""

import math
import random
import time
from pathlib import Path

import crucible
from crucible.critic.records import best_fix
from crucible.results.words import points
from crucible.stats.sequential import Difference
from crucible.teams import Opponent
from crucible.util.text import slug
from scripts.common import measuring, real_teams
from scripts.common.logbook import Logbook


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--teams", type=int, default=29)
    parser.add_argument("--ladder", action="store_true")
    parser.add_argument("--battles", type=int, default=30, help="against each test Team")
    parser.add_argument("--judge", default="net")
    parser.add_argument("--seed", type=int, default=0, help="it picks the Teams")
    parser.add_argument("--save", type=Path, help="a folder for the critiques")
    given = parser.parse_args()
    book, real = Logbook(given.seed), real_teams.split(given)
    teams = real.ladder if given.ladder else real.test.teams
    teams = random.Random(given.seed).sample(teams, len(teams))[: given.teams]
    claimed, kept = list[float](), list[Difference]()
    for team in teams:
        started = time.perf_counter()
        critique = crucible.critique(team, llm=False)
        best = best_fix(critique._record)
        seconds = time.perf_counter() - started
        book.add(f"{team.name}, {seconds:.0f} s", seconds=seconds)
        if given.save:
            critique.save(given.save / f"{slug(team.name)}.json")
        if best:
            others = [Opponent(each, "", 1.0) for each in real.test.teams if each is not team]
            with measuring.trials(others, "check", given.judge) as trials:
                [fixed] = crucible.read_teams(best.paste)
                trials.scores([team, fixed], given.battles)
            claimed.append(best.difference)
            kept.append(trials.gain(team, fixed))
            gains = f"{points(claimed[-1])}, then {points(kept[-1].mean)}"
            changes = "; ".join(best.changes)
            book.add(f"  {changes}: {gains}", claimed=claimed[-1], kept=kept[-1].mean)
    book.add(f"{len(claimed)} of {len(teams)} Teams got a best fix.", fixed=len(claimed))
    if claimed:
        total = sum(each.mean for each in kept)
        error = math.hypot(*((each.high - each.low) / 2 for each in kept))
        share, low, high = ((total + side * error) / sum(claimed) for side in (0, -1, 1))
        text = f"Of {points(sum(claimed))} points, {share:.0%} were kept ({low:.0%} to {high:.0%})."
        book.add(text, share=share, low=low, high=high)
        book.add(
            f"That is {points(total / len(teams))} ±{100 * error / len(teams):.1f} for each Team."
        )


if __name__ == "__main__":
    main()
