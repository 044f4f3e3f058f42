"""Turns a second of the engine, beside the stock recipe, Showdown's simulator and poke-engine.

    python scripts/compile.py && python -m scripts.benchmarks.engine

Run it from a checkout, on an idle machine. The Teams are g1's.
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
from scripts import ROOT
from scripts.benchmarks.stock_recipe import stock_recipe
from scripts.common.logbook import Logbook

G1 = str(files("crucible.teams") / "gauntlets" / "g1.txt")
TSS = str(ROOT / "examples" / "tss.txt")
STOCK_BATTLES = 320
SECONDS = 6


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    if not compiled.is_compiled():
        sys.exit(compiled.SLOW)
    book, teams = Logbook(defaults.SEED), crucible.read_teams(G1)

    def row(label: str, speed: float, yardstick: float) -> None:
        book.row(label, f"{speed:,.0f} turns a second, {speed / yardstick:.0f} times as fast")

    stock = _stock(teams)
    book.table("Whole runs, on all cores", "Result")
    book.row("The usual poke-env set-up", f"{stock:,.0f} turns a second")
    for pilot, battles in (("rules", 200), ("net", 50)):
        label = f"A run under `{pilot}`, beside the usual poke-env set-up"
        row(label, _turns_a_second(pilot, battles, {}), stock)
    interpreted = _turns_a_second("rules", 1, {"CRUCIBLE_INTERPRETED": "1"})
    row("A short run under `rules`, not compiled", interpreted, stock)
    for pilot in ("net", "rules"):
        _, seconds = _evaluated(TSS, f"--pilot={pilot}", "--target-error=1")
        book.row(f"A Strength to ±1 point, under `{pilot}`", f"{seconds:.0f} s", seconds=seconds)

    simulator = _bare_showdown(teams)
    book.table("Random play, on one core", "Result")
    book.row("Showdown's bare simulator", f"{simulator:,.0f} turns a second")
    row("Our engine", _bare_engine(teams), simulator)
    if importlib.util.find_spec("poke_engine") is None:
        book.add("poke-engine is not installed: see scripts/benchmarks/peer_engine.py")
        return
    from scripts.benchmarks import peer_engine

    row("poke-engine, stepped from Python", peer_engine.turns_a_second(teams, SECONDS), simulator)
    searched = peer_engine.search_iterations_a_second(teams, 2)
    row("poke-engine, inside its own search", searched, simulator)


def _stock(teams: Sequence[Team]) -> float:
    pairs = (battle.teams for battle in duel_battles(teams, "benchmark"))
    with stock_recipe() as play:
        play(list(itertools.islice(pairs, STOCK_BATTLES)))  # For the JIT.
        started = time.perf_counter()
        return play(list(itertools.islice(pairs, STOCK_BATTLES))) / (time.perf_counter() - started)


def _turns_a_second(pilot: str, battles: int, settings: dict[str, str]) -> float:
    turns, seconds = _evaluated(G1, f"--pilot={pilot}", f"--battles={battles}", **settings)
    return turns / seconds


def _evaluated(teams: str, *options: str, **settings: str) -> tuple[int, float]:
    """The turns and seconds of a whole command: start-up, legality and the result file included."""
    with tempfile.TemporaryDirectory() as folder:
        out, started = Path(folder, "result.json"), time.perf_counter()
        command = [sys.executable, "-m", "crucible", "eval", teams, "--arena=engine", *options]
        subprocess.run(
            [*command, f"--out={out}"], env=os.environ | settings, check=True, capture_output=True
        )
        return int(json.loads(out.read_bytes())["turns"]), time.perf_counter() - started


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
