"""How long `search` takes over a decision: python -m scripts.benchmarks.search TEAMS

It plays both sides, in one process on the engine. Every pair of Teams is new to it, so its memos
are as cold as they can be.
"""

import argparse
import random
import time

from mypy_extensions import u64

import crucible
from crucible.arena.battle import TURN_CAP
from crucible.arena.bout import Bout
from crucible.pilots.registry import search_with
from crucible.pilots.search.lookahead import DEFAULT_STEPS
from scripts.common.logbook import Logbook


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teams")
    parser.add_argument("--steps", type=int, default=DEFAULT_STEPS)
    parser.add_argument("--battles", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    book = Logbook(arguments.seed)
    teams, draws = crucible.read_teams(arguments.teams), random.Random(arguments.seed)
    pilot, decisions, started = search_with(arguments.steps), 0, time.perf_counter()
    for _ in range(arguments.battles):
        first, second = draws.sample(teams, 2)
        bout = Bout(first, second, TURN_CAP, pilot, pilot)
        dice, one, other = (u64(draws.getrandbits(60)) for _ in range(3))
        bout.begin(dice, one, other, False)
        while not bout.battle.is_over():
            decisions += sum(action >= 0 for action in bout.advance())
    each = (time.perf_counter() - started) / decisions
    book.table("Pilot", "Time for a decision")
    book.row(f"`{pilot.name}`", f"{1000 * each:.1f} ms")


if __name__ == "__main__":
    main()
