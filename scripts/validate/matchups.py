"""How far a matchup is the Pilot's doing: python -m scripts.validate.matchups DATA

The test Teams play a round robin under `net` and under `rules`. The matchups that were most
lopsided under `net` are then played again with new dice, under `net` and under `search`.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats

import crucible
from crucible import Evaluation, Team, defaults
from crucible.results.words import percent, with_interval
from crucible.run.schedule import lone_battle
from crucible.stats.sequential import Scores
from scripts.common import measuring, real_teams
from scripts.common.logbook import Logbook, resampled, share_of

PILOTS = ("net", "rules")
MOST_LOPSIDED = 20
MORE_UNDER_NET = 5  # Times as many battles as `search` plays.


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--battles", type=int, default=100, help="of each matchup")
    parser.add_argument("--search", type=int, default=80, help="of each of the most lopsided")
    given = parser.parse_args()
    book, teams = Logbook(defaults.SEED), real_teams.experts(given)
    robins = [
        crucible.evaluate(
            teams, mode="round-robin", battles=given.battles, pilot=pilot, arena="engine"
        )
        for pilot in PILOTS
    ]
    strengths = [each.strength.set_index("team")["strength"].sort_index() for each in robins]
    book.table(f"At {given.battles} battles a matchup", *(f"`{pilot}`" for pilot in PILOTS))
    book.row("Standard deviation of the Strengths", *(percent(each.std()) for each in strengths))
    book.row("Matchups beyond 80 to 20", *map(_beyond_80, robins))
    capped = ((each.battles["ending"] == "turn cap").mean() for each in robins)
    book.row("Battles tied at the turn cap", *(percent(each, 2) for each in capped))

    book.table("Do the Pilots agree?", "Result")
    ranks = resampled(lambda *both: stats.spearmanr(*both).statistic, *strengths)
    book.row(
        "Spearman correlation of the Strengths under `net` and under `rules`",
        with_interval(ranks, "{:.2f}".format),
    )
    by_name = {team.name: team for team in teams}
    worst = robins[0].matchups.nlargest(MOST_LOPSIDED, "win_rate")
    pairs = [
        (by_name[a], by_name[b]) for a, b in zip(worst["team"], worst["opponent"], strict=True)
    ]
    _look_again(book, pairs, given.search)


def _beyond_80(robin: Evaluation) -> str:
    """Each matchup has a row for either side."""
    rates: pd.Series[float] = robin.matchups["win_rate"]
    return share_of(int((rates.round(6) > 0.8).sum()), len(rates) // 2)


def _look_again(book: Logbook, pairs: Sequence[tuple[Team, Team]], battles: int) -> None:
    net, search = _scores(pairs, "net", MORE_UNDER_NET * battles), _scores(pairs, "search", battles)
    for pilot, scores in (("net", net), ("search", search)):
        book.row(
            f"Wins of the favourite in the {len(pairs)} most lopsided matchups, under `{pilot}`",
            with_interval(resampled(np.mean, scores.mean(1))),
            rates=scores.mean(1),
        )
    dice = sum(each.var(1, ddof=1) / each.shape[1] for each in (net, search))
    squares = (net.mean(1) - search.mean(1)) ** 2 - dice
    gap = resampled(lambda each: max(each.mean(), 0) ** 0.5, squares)
    book.row(
        "The gap between the two in one of those, as a root mean square, without the dice's part",
        with_interval(gap, lambda each: f"{100 * each:.1f}", "points"),
    )


def _scores(pairs: Sequence[tuple[Team, Team]], pilot: str, each: int) -> Scores:
    battles = [lone_battle(*pair, pilot, index) for pair in pairs for index in range(each)]
    with measuring.experiment(pilot, pilot) as experiment:
        return experiment.scores(battles).reshape(len(pairs), each)


if __name__ == "__main__":
    main()
