"""Do the Critic's gains hold against real Teams? python -m scripts.validate.advice DATA

Test Teams, or with `--ladder` Teams from the ladder, are critiqued with the defaults and no model.
Each best fix then plays the other test Teams, beside the Team that it mends. Intervals allow for
the dice, and for which Teams were critiqued.
"""

import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

import crucible
from crucible.critic.records import best_fix
from crucible.results.words import points, whole_percent, with_interval
from crucible.teams import Opponent
from crucible.util.text import slug
from scripts.common import measuring, real_teams
from scripts.common.logbook import Logbook, resampled
from scripts.validate.claims.checking import CHECKS, Tally


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--teams", type=int, default=29)
    parser.add_argument("--ladder", action="store_true")
    parser.add_argument("--battles", type=int, default=60, help="against each test Team")
    parser.add_argument("--search", type=int, default=0, help="as many, under search")
    parser.add_argument("--seed", type=int, default=0, help="it picks the Teams")
    parser.add_argument("--save", type=Path, help="a folder for the critiques")
    given = parser.parse_args()
    book, real = Logbook(given.seed), real_teams.split(given)
    teams = real.ladder if given.ladder else real.test.teams
    teams = random.Random(given.seed).sample(teams, len(teams))[: given.teams]
    judges = {pilot: n for pilot, n in (("net", given.battles), ("search", given.search)) if n}
    seconds, claimed, kept, tally = [], [], defaultdict[str, list[float]](list), Tally()
    for team in teams:
        started = time.perf_counter()
        critique = crucible.critique(team, llm=False)
        seconds.append(time.perf_counter() - started)
        book.add(f"{team.name}, {seconds[-1]:.0f} s")
        tally.add(critique.to_dict(), CHECKS["critique"], team.name)
        if given.save:
            critique.save(given.save / f"{slug(team.name)}.json")
        if best := best_fix(critique._record):
            claimed.append(best.difference)
            book.add(f"  {'; '.join(best.changes)}: {points(best.difference)}")
            [fixed] = crucible.read_teams(best.paste)
            others = [Opponent(each, "", 1.0) for each in real.test.teams if each is not team]
            for pilot, battles in judges.items():
                with measuring.trials(others, "check", pilot) as trials:
                    trials.scores([team, fixed], battles)
                kept[pilot].append(trials.gain(team, fixed).mean)
                book.add(f"  {points(kept[pilot][-1])} under {pilot}")

    kind = "ladder" if given.ladder else "expert"
    book.table(f"For {len(teams)} {kind} Teams", "Result")
    book.row(
        f"Time to critique one {kind} Team",
        f"{median(seconds):.0f} s in the median, and {max(seconds):.0f} s at most",
    )
    book.row("Teams that got a best fix", len(claimed))
    for pilot, gains in kept.items():
        share = resampled(lambda own, said: own.sum() / said.sum(), gains, claimed)
        book.row(
            f"Share of the best fixes' gain that {kind} Teams keep against real ones, "
            f"under `{pilot}`",
            f"{with_interval(share, whole_percent)}, or {points(fmean(gains))} points a fix",
            claimed=claimed,
            kept=gains,
        )
    tally.show(book)
    raise SystemExit(bool(tally.faults))


if __name__ == "__main__":
    main()
