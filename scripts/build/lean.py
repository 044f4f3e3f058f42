"""How far a Strength depends on the Pilot: python -m scripts.build.lean DATA

It plays the round robin of the test Teams under each Pilot, prints the tables of docs/pilots.md,
and writes the figures that the Critic's caveat reads. Players hold that these Teams are about
equally good, so a gap between the bulkiest third and the most offensive is put down to the Pilot.
"""

import itertools
import json
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import crucible
from crucible import Team, defaults
from crucible.pilots.net.network import Network
from crucible.pilots.registry import net_with
from crucible.results.battles import pilot_name
from crucible.sets.roles import bulk
from scripts import ROOT
from scripts.common import bouts, real_teams
from scripts.common.logbook import Logbook

OUT = ROOT / "crucible" / "critic" / "lean.json"
RESAMPLES = 10_000

Figure = dict[str, float]


def main() -> None:
    parser = real_teams.parser(__doc__)
    add = parser.add_argument
    add("--battles", type=int, default=100, help="a pairing, under net and under rules")
    add("--search", type=int, metavar="N", help="play N battles a pairing under search too")
    add("--weights", type=Path, help="those of another net, to hold the shipped one against")
    given = parser.parse_args()
    book = Logbook(defaults.SEED)
    teams = real_teams.TestTeams.from_folder(given.data).teams
    teams.sort(key=lambda team: sum(map(bulk, team.members)))

    plan = {"net": given.battles, "rules": given.battles, "search": given.search}
    table = pd.DataFrame(dict(_round_robin(book, teams, *each) for each in plan.items() if each[1]))
    leans = {str(name): _lean(strengths) for name, strengths in table.items()}
    OUT.write_text(json.dumps({"teams": len(teams), "leans": leans}, indent=2) + "\n", "utf-8")
    book.add(f"Leans: {leans}", leans=leans)
    if given.weights:
        table[given.weights.name] = _with_weights(teams, given.weights, given.battles // 3)
    counts = [*filter(None, plan.values()), given.battles // 3]
    for name, battles in zip(table.columns[1:], counts[1:], strict=False):
        agreement = _rank_agreement(table.iloc[:, 0], table[name])
        ceiling = (
            _reliability(table.iloc[:, 0], counts[0]) * _reliability(table[name], battles)
        ) ** 0.5
        book.add(
            f"Spearman of {table.columns[0]} and {name}: {agreement} "
            f"The dice alone would hold it to about {ceiling:.2f}."
        )
    book.add(table.round(1).to_string(), strengths=table.to_dict())


def _round_robin(
    book: Logbook, teams: Sequence[Team], pilot: str, battles: int
) -> tuple[str, "pd.Series[float]"]:
    result = crucible.evaluate(
        teams, mode="round-robin", battles=battles, pilot=pilot, arena="engine"
    )
    name = pilot_name(result.pilot, result.to_dict()["pilot_version"])
    strengths = 100 * result.strength.set_index("team")["strength"]
    capped = (result.battles["ending"] == "turn cap").mean()
    lopsided = ((result.matchups["win_rate"] - 0.5).abs().round(6) > 0.3).mean()
    book.add(
        f"{name}: {len(result.battles):,} battles, of {result.battles['turns'].mean():.0f} turns; "
        f"{len(result.failed)} failed and {capped:.2%} capped. The Strengths' standard deviation "
        f"is {strengths.std():.1f}, and {lopsided:.1%} of matchups are beyond 80 to 20."
    )
    return name, strengths.loc[[team.name for team in teams]]


def _with_weights(teams: Sequence[Team], weights: Path, battles: int) -> list[float]:
    net, draws = net_with(Network(dict(np.load(weights)))), random.Random("other weights")
    places = {}

    def begun(pair: tuple[int, int]) -> Any:
        bout = bouts.begun([teams[place] for place in pair], [net] * 2, draws)
        places[bout] = pair
        return bout

    pairs = itertools.permutations(range(len(teams)), 2)
    scores: list[list[float]] = [[] for _ in teams]
    for bout in bouts.played(begun(pair) for pair in pairs for _ in range(battles // 2)):
        for side, place in enumerate(places.pop(bout)):
            scores[place].append(bouts.score(bout, side))
    return [100 * float(np.mean(each)) for each in scores]


def _lean(strengths: "pd.Series[float]") -> Figure:
    """They are in order of bulk."""
    third = round(len(strengths) / 3)
    thirds = strengths.iloc[-third:], strengths.iloc[:third]
    return _bootstrap(thirds, lambda bulky, offensive: bulky.mean() - offensive.mean(), 1, False)


def _rank_agreement(first: "pd.Series[float]", second: "pd.Series[float]") -> Figure:
    return _bootstrap((first, second), lambda *both: stats.spearmanr(*both).statistic, 2, True)


def _reliability(strengths: "pd.Series[float]", battles: int) -> float:
    """The share of the Strengths' variance that is not the dice's, at `battles` a pairing."""
    dice = (strengths * (100 - strengths)).mean() / (battles * (len(strengths) - 1))
    return max(1 - float(dice / strengths.var()), 0.0)


def _bootstrap(samples: Any, figure: Callable[..., float], places: int, paired: bool) -> Figure:
    """Over Teams, so it covers the dice and the choice of Teams alike."""
    low, high = stats.bootstrap(
        samples,
        figure,
        n_resamples=RESAMPLES,
        paired=paired,
        vectorized=False,
        method="percentile",
        random_state=np.random.default_rng(0),
    ).confidence_interval
    figures = {"value": figure(*samples), "ci_low": low, "ci_high": high}
    return {key: round(float(each), places) for key, each in figures.items()}


if __name__ == "__main__":
    main()
