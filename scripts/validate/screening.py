"""How well short battles rank changes to a Team: python -m scripts.validate.screening DATA

A few expert Teams each get new members, sets and leads. Every variant plays short battles, whole
ones, and whole ones under `rules`, each with its own dice. The dice's share of the spread is taken
out, so a correlation is with the true gain under `net`.
"""

import random

import numpy as np

from crucible import Team
from crucible.designer.breeding import Mutator
from crucible.designer.constraints import Constraints
from crucible.experiments.experiment import MIDGAMES, OPENINGS
from crucible.sets.dealer.pool import SetPool
from crucible.stats.sequential import Scores
from crucible.teams import Opponent
from scripts.common import measuring, real_teams
from scripts.common.logbook import Logbook

BASES, MOST_OPPONENTS = 4, 40
SEED = 0
# The Pilot, the kind of battle, and the battles against each opponent.
WAYS = {
    "whole": ("net", None, 12),
    "10 turns": ("net", OPENINGS, 4),
    "24 turns": ("net", MIDGAMES, 4),
    "rules": ("rules", None, 24),
}


def main() -> None:
    experts = real_teams.experts(real_teams.check_parser(__doc__).parse_args())
    book, draws = Logbook(SEED), random.Random(SEED)
    drawn = draws.sample(experts, min(MOST_OPPONENTS + BASES, len(experts)))
    opponents = [Opponent(team, "", 1.0) for team in drawn[:-BASES]]
    mutator = Mutator(draws, SetPool(draws, {}), Constraints(), [])
    changes = [mutator.member] * 6 + [mutator.whole_set] * 6 + [mutator.lead]
    families = [[base, *(change(base) for change in changes)] for base in drawn[-BASES:]]

    found = {way: _gains(way, families, opponents) for way in WAYS}
    truth, noise = found.pop("whole")
    spread = truth.var() - noise / (len(opponents) * WAYS["whole"][2])
    book.add(
        f"True gains have a standard deviation of {100 * spread**0.5:.1f} points. "
        f"One whole battle's variance is {noise:.3f}.",
        deviation=spread**0.5,
        variance=noise,
    )
    book.table("Battles", "Correlation with the true gain", "Slope")
    for way, (gains, noise) in found.items():
        own, shared = gains.var() - noise / (len(opponents) * WAYS[way][2]), np.mean(gains * truth)
        book.row(way, f"{shared / (own * spread) ** 0.5:.2f}", f"{shared / own:.2f}")


def _gains(way: str, families: list[list[Team]], opponents: list[Opponent]) -> tuple[Scores, float]:
    """Each Team's score less its family's, and the variance of one battle's part in that."""
    pilot, short, each = WAYS[way]
    with measuring.trials(opponents, way, pilot, short) as trials:
        scores = np.array([trials.scores(family, each) for family in families])
    scores -= scores.mean(axis=1, keepdims=True)
    return scores.mean(axis=(2, 3)).ravel(), float(scores.var(axis=3, ddof=1).mean())


if __name__ == "__main__":
    main()
