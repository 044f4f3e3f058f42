"""Fit again all that rests on `net`'s weights: python -m scripts.train.refit DATA [WEIGHTS]

It ships WEIGHTS, if they are given, and writes crucible/pilots/net/fitted.json. No test Team plays.
"""

import json
import random
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from crucible import Team
from crucible.experiments.experiment import MIDGAMES, OPENINGS
from crucible.pilots.net.fitted import FIRMNESS
from crucible.teams import Opponent
from scripts import WEIGHTS
from scripts.common import forecasts, measuring, real_teams
from scripts.common.logbook import digest_of
from scripts.train import margins

FITTED = WEIGHTS.with_name("fitted.json")
SEED = "refit"
REPEATS = 4  # Short battles of each Pairing.


def firmness(teams: list[Team], battles: int) -> dict[str, float]:
    """It makes the chances true, and so the losses by which a review grades a choice."""
    found = forecasts.slope(forecasts.sampled(teams, battles, SEED), "critic")
    return {"firmness": FIRMNESS * found[0]}


def search_margins(teams: list[Team], battles: int) -> dict[str, float]:
    return margins.fitted(teams, battles // 8)


def short_battles(teams: list[Team], battles: int) -> dict[str, float]:
    """The variance of a score that is the dice's."""
    count = min(round((battles / 2 / REPEATS) ** 0.5), len(teams) // 2)
    drawn, found = random.Random(SEED).sample(teams, 2 * count), {}
    opponents = [Opponent(team, "", 1.0) for team in drawn[count:]]
    for name, short in (("opening_variance", OPENINGS), ("midgame_variance", MIDGAMES)):
        with measuring.trials(opponents, SEED, short=short) as trials:
            found[name] = float(np.var(trials.scores(drawn[:count], REPEATS), 2, ddof=1).mean())
    return found


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("weights", type=Path, nargs="?", metavar="WEIGHTS")
    parser.add_argument("--battles", type=int, default=8000, help="the other steps play fewer")
    given = parser.parse_args()
    teams = real_teams.RealTeams.from_folder(given.data).modern
    if given.weights:
        shutil.copyfile(given.weights, WEIGHTS)
    # Each step plays with what those before it fitted, which only a new process reads.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for step in (firmness, search_margins, short_battles):
            found = fresh.submit(step, teams, given.battles).result()
            _save({name: float(f"{value:.3g}") for name, value in found.items()})
    _save({"weights": digest_of(WEIGHTS)})


def _save(changes: dict[str, float] | dict[str, str]) -> None:
    fitted = json.loads(FITTED.read_bytes())
    for name, value in changes.items():
        print(f"{name}: {value}, from {fitted[name]}", flush=True)
    FITTED.write_text(json.dumps(fitted | changes, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
