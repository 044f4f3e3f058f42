"""How often `compare` is wrong, on outcomes whose truth is known.

    python -m scripts.validate.verdicts

Each stream is a base and five variants against 16 opponents, with the default budget and margin.
No dice are shared, which is the hardest case.
"""

import argparse
from collections.abc import Sequence

import numpy as np

from crucible import defaults
from crucible.stats.sequential import Judgement, Scores, judge
from scripts.common.logbook import Logbook, share_of

STREAMS = 2000
OPPONENTS = 16


def stream(gains: Sequence[float], seed: int) -> list[Judgement]:
    draws = np.random.default_rng(seed)
    rates = draws.uniform(0.25, 0.75, (OPPONENTS, 1))
    known = [np.empty((OPPONENTS, 0)) for _ in range(len(gains) + 1)]

    def play(teams: Sequence[int], each: int) -> list[Scores]:
        for team in teams:
            rolls = draws.random((OPPONENTS, each - known[team].shape[1]))
            known[team] = np.hstack([known[team], rolls < rates + [0, *gains][team]])
        return [known[team] for team in teams]

    budget, margin = defaults.COMPARE_BATTLES["fast"], defaults.MARGIN / 100
    return judge(play, len(gains), np.ones(OPPONENTS), budget=budget, margin=margin)


def false_calls(streams: int) -> float:
    """The share of streams in which any of five equal variants is called better or worse."""
    verdicts = ({each.verdict for each in stream([0] * 5, seed)} for seed in range(streams))
    return sum(bool(found & {"better", "worse"}) for found in verdicts) / streams


def gains_found(streams: int) -> float:
    """The share in which one that is 3 points up, among four equal ones, is called better."""
    firsts = (stream([0.03, 0, 0, 0, 0], streams + seed)[0] for seed in range(streams))
    return sum(first.verdict == "better" for first in firsts) / streams


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    book = Logbook("each stream's number")
    book.table("Comparisons of five variants in which", "Share")
    for name, found in (
        ("All are equal, and one is called better or worse", false_calls),
        ("One gains 3 points, and is called better", gains_found),
    ):
        book.row(name, share_of(found(STREAMS) * STREAMS, STREAMS))


if __name__ == "__main__":
    main()
