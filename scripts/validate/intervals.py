"""How often intervals hold, on outcomes whose truth is known: python -m scripts.validate.intervals

It plays no battle. The intervals are those of `prepare`, and the ranges of a round robin's shares.
"""

import argparse
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from crucible.stats.equilibrium import equilibrium, share_ranges
from crucible.stats.rates import Guessed, predicted
from scripts.common.logbook import Logbook

RUNS, FIELDS = 4000, 200
SEED = 0


class Coverage(NamedTuple):
    held: float
    width: float

    def __str__(self) -> str:
        return f"{self.held:.1%}, {100 * self.width:.0f}"


def strengths(runs: int, battles: int, guesses: int, rivals: int = 1) -> Coverage:
    """Guesses differ by about 8 points. The truth is one more, and is the same for all Rivals."""
    draws, rows = np.random.RandomState(SEED), []
    spread, met = 0.35 if guesses > 1 else 0, np.arange(battles) * guesses // battles
    for _ in range(runs):
        odds = draws.normal(0, 0.7, (rivals, 1))
        truth = expit(odds + draws.normal(0, spread)).mean()
        rates = expit(odds + draws.normal(0, spread, (rivals, guesses)))
        scores = (draws.rand(rivals, battles) < rates[:, met]).astype(float)
        found = predicted([Guessed(own.tolist(), guesses) for own in scores])
        rows.append((found.low <= truth <= found.high, found.high - found.low))
    held, width = np.mean(rows, axis=0)
    return Coverage(held, width)


def shares(fields: int, teams: int, battles: int) -> Coverage:
    """For the Teams that are truly in the mix. Matchups are about 10 points from even."""
    draws, rows = np.random.RandomState(SEED), []
    for _ in range(fields):
        edges = np.triu(draws.normal(0, 0.4, (teams, teams)), 1)
        rates = expit(edges - edges.T)
        seen = np.triu(draws.binomial(battles, rates) / battles - 0.5, 1)
        truth = equilibrium(rates)
        low, high = share_ranges(0.5 + seen - seen.T, battles * (1 - np.eye(teams, dtype=np.int64)))
        held = (low - 1e-5 <= truth) & (truth <= high + 1e-5)
        rows += [*np.column_stack([held, high - low])[truth > 0.001]]
    held, width = np.mean(rows, axis=0)
    return Coverage(held, width)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    book = Logbook(SEED)
    counts = (8, 32, 128, 512)
    book.table("Battles against each Team", *map(str, counts))
    for name, guesses, rivals in (
        ("A pasted Team", 1, 1),
        ("A scouted Team of 3 completions", 3, 1),
        ("Of 8 completions", 8, 1),
        ("A Strength against five such, where scouting errs alike for all", 8, 5),
    ):
        book.row(name, *(strengths(RUNS, count, guesses, rivals) for count in counts))
    book.row(
        "A share of the best mix of eight close Teams", *(shares(FIELDS, 8, n) for n in counts)
    )


if __name__ == "__main__":
    main()
