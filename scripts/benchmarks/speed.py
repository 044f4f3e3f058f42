"""Turns a second: crucible against the stock recipe, with the same Players and Teams.

    python -m scripts.benchmarks.speed [--battles 160] [--rounds 10]

Run it on an idle machine. The two take short turns, so that both meet the same conditions. The
first round includes starting the servers, and is shown apart.
"""

import argparse
import contextlib
import itertools
import time
from collections.abc import Callable

import crucible
from crucible.run.schedule import duel_battles
from crucible.showdown.server import Server
from crucible.teams import load_gauntlet
from scripts.benchmarks.stock_recipe import stock_recipe
from scripts.common.logbook import Logbook

PLAYER = "poke_env:SimpleHeuristicsPlayer"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--battles", type=int, default=160, help="in each round")
    parser.add_argument("--rounds", type=int, default=5, help="after the first")
    arguments = parser.parse_args()
    book = Logbook("each round's name")
    with Server() as server:
        teams = [opponent.team for opponent in load_gauntlet("g1", server).opponents]

    def ours(seed: str) -> int:
        duel = crucible.duel(PLAYER, PLAYER, teams, total=arguments.battles, seed=seed)
        return int(duel.battles["turns"].sum())

    with contextlib.ExitStack() as stack:
        started = time.perf_counter()
        play = stack.enter_context(stock_recipe())
        start_up = time.perf_counter() - started

        def stock(seed: str) -> int:
            battles = itertools.islice(duel_battles(teams, seed), arguments.battles)
            return play([battle.teams for battle in battles])

        cold = _timed(stock, "cold", start_up), _timed(ours, "cold")
        totals = [(0, 0.0), (0, 0.0)]
        for number in range(1, arguments.rounds + 1):
            measured = [_timed(stock, str(number)), _timed(ours, str(number))]
            totals = [(a[0] + b[0], a[1] + b[1]) for a, b in zip(totals, measured, strict=True)]
    book.table("Turns a second", "The usual poke-env set-up", "`crucible duel`", "Speed-up")
    _compare(book, f"The first {arguments.battles} battles, with start-up", *cold)
    _compare(book, f"The next {arguments.rounds * arguments.battles:,}", *totals)


def _timed(play: Callable[[str], int], seed: str, already: float = 0) -> tuple[int, float]:
    started = time.perf_counter()
    turns = play(seed)
    return turns, already + time.perf_counter() - started


def _compare(book: Logbook, label: str, stock: tuple[int, float], ours: tuple[int, float]) -> None:
    theirs, mine = stock[0] / stock[1], ours[0] / ours[1]
    book.row(label, f"{theirs:.0f}", f"{mine:.0f}", f"{mine / theirs:.2f}")


if __name__ == "__main__":
    main()
