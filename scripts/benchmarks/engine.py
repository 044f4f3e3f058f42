"""Turns a second of the engine, beside the stock recipe, Showdown's simulator and poke-engine.

    python scripts/compile.py && python -m scripts.benchmarks.engine

Run it from a checkout, on an idle machine. Every figure is for the g1 Teams.
"""

import argparse
import importlib.util
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from mypy_extensions import u64

import crucible
from crucible import Team, defaults
from crucible.arena.battle import TURN_CAP
from crucible.arena.bout import Bout
from crucible.run.schedule import duel_battles
from crucible.showdown.install import ensure_installed, find_node
from crucible.util import compiled
from scripts.benchmarks.stock_recipe import stock_recipe
from scripts.common.logbook import Logbook

G1 = str(files("crucible.teams") / "gauntlets" / "g1.txt")
STOCK_BATTLES = 320
SECONDS = 6


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    if not compiled.is_compiled():
        sys.exit(compiled.SLOW)
    book, teams = Logbook(defaults.SEED), crucible.read_teams(G1)

    def row(label: str, speed: float, yardstick: float | None = None) -> None:
        ratio = f"{speed / yardstick:8.1f} times" if yardstick else ""
        book.add(f"  {label:32}{speed:10,.0f} turns/s{ratio}", turns_a_second=speed)

    book.add("Whole runs, on all cores")
    stock = _stock(teams)
    row("stock recipe, warm", stock)
    for pilot in ("rules", "net"):
        row(f"crucible eval, under {pilot}", _whole_command(pilot, 200, {}), stock)
    row("rules, interpreted", _whole_command("rules", 1, {"CRUCIBLE_INTERPRETED": "1"}), stock)

    book.add("Random play, on one core")
    simulator = _bare_showdown(teams)
    row("Showdown's simulator", simulator)
    row("crucible's engine", _bare_engine(teams), simulator)
    if importlib.util.find_spec("poke_engine") is None:
        book.add("  poke-engine is not installed: see scripts/benchmarks/peer_engine.py")
        return
    from scripts.benchmarks import peer_engine

    row("poke-engine, from Python", peer_engine.turns_a_second(teams, SECONDS), simulator)
    row(
        "poke-engine, search iterations",
        peer_engine.search_iterations_a_second(teams, 2),
        simulator,
    )


def _stock(teams: Sequence[Team]) -> float:
    pairs = (battle.teams for battle in duel_battles(teams, "benchmark"))
    with stock_recipe() as play:
        play(list(itertools.islice(pairs, STOCK_BATTLES)))  # For the JIT.
        started = time.perf_counter()
        return play(list(itertools.islice(pairs, STOCK_BATTLES))) / (time.perf_counter() - started)


def _whole_command(pilot: str, battles: int, environment: dict[str, str]) -> float:
    """From the shell: start-up, legality, the Pilots, the tables and the result file included."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "result.json")
        options = ["--arena=engine", f"--pilot={pilot}", f"--battles={battles}", f"--out={out}"]
        started = time.perf_counter()
        command = [sys.executable, "-m", "crucible", "eval", G1, *options]
        subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)
        return int(json.loads(out.read_bytes())["turns"]) / (time.perf_counter() - started)


def _bare_showdown(teams: Sequence[Team]) -> float:
    script = Path(__file__).with_name("bare_showdown.js")
    command = [find_node(), str(script), str(ensure_installed()), str(SECONDS)]
    return float(subprocess.check_output([*command, *(team.packed for team in teams)]))


def _bare_engine(teams: Sequence[Team]) -> float:
    bouts = itertools.cycle([Bout(*pair, TURN_CAP) for pair in itertools.permutations(teams, 2)])
    seeds = map(u64, itertools.count())
    turns, started = 0, time.perf_counter()
    while time.perf_counter() - started < SECONDS:
        bout = next(bouts)
        for _ in range(20):
            bout.begin(next(seeds), next(seeds), next(seeds), True)
            bout.finish()
            turns += bout.battle.turn
    return turns / (time.perf_counter() - started)


if __name__ == "__main__":
    main()
