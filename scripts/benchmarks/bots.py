"""What a bot's author gets from the engine, beside what Showdown gives them.

    python -m scripts.benchmarks.bots [battle] [environment] [player] [search]

Run it on an idle machine. The Teams are g1's.
"""

import argparse
import itertools
import logging
import random
import runpy
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from poke_env.environment import SinglesEnv
from poke_env.ps_client import ServerConfiguration

import crucible
from crucible.bots.arguments import SIDES, teams_in
from crucible.stats.rates import clustered
from scripts import ROOT
from scripts.benchmarks.stock_recipe import stock_server
from scripts.common.logbook import Logbook

SECONDS = 5
PLAYER = "SimpleHeuristicsPlayer"
TEAMS = teams_in("g1")


def a_second(work: Iterator[int]) -> float:
    """Each piece of work says how many things it did. The first only warms up."""
    next(work)
    done, started = 0, time.perf_counter()
    while time.perf_counter() - started < SECONDS:
        done += next(work)
    return done / (time.perf_counter() - started)


def random_battles(each_step: Callable[[crucible.Battle], object] | None = None) -> Iterator[int]:
    draws = random.Random(0)
    for seed in itertools.count():
        battle = crucible.Battle(draws.choice(TEAMS), draws.choice(TEAMS), seed=seed)
        while battle.winner is None:
            if each_step:
                each_step(battle)
            p1, p2 = battle.options("p1"), battle.options("p2")
            battle.step(draws.choice(p1) if p1 else None, draws.choice(p2) if p2 else None)
        yield battle.turn


def battle(book: Logbook, _: int) -> None:
    net, rules = crucible.pilot("net"), crucible.pilot("rules")

    def asked(battle: crucible.Battle) -> crucible.View:
        return battle.view("p1" if battle.options("p1") else "p2")

    extras: dict[str, Callable[[crucible.Battle], object] | None] = {
        "alone": None,
        "with a copy at each step": crucible.Battle.copy,
        "with a View": asked,
        "with a guess from a View": lambda battle: asked(battle).sample(),
        "with a choice by rules": lambda battle: rules.choose(asked(battle)),
        "with a choice by net": lambda battle: net.choose(asked(battle)),
    }
    for name, extra in extras.items():
        speed = a_second(random_battles(extra))
        book.add(f"Random play, {name}: {speed:,.0f} turns a second", turns_a_second=speed)


class BareEnv(SinglesEnv):
    """It observes nothing, which flatters it."""

    def __init__(self, server: ServerConfiguration) -> None:
        super().__init__(
            battle_format="gen3ou",
            team=TEAMS[0].packed,
            server_configuration=server,
            log_level=logging.CRITICAL + 1,
        )
        self.observation_spaces: dict[str, Any] = dict.fromkeys(self.possible_agents, Discrete(1))

    def calc_reward(self, battle: object) -> float:
        return 0.0

    def embed_battle(self, battle: object) -> int:
        return 0


def random_episodes(env: Any) -> Iterator[int]:
    draws = random.Random(0)
    while True:
        (seen, _), steps = env.reset(), 0
        while env.agents:
            masks = {name: np.asarray(each["action_mask"]) for name, each in seen.items()}
            seen, *_ = env.step({name: draws.choice(m.nonzero()[0]) for name, m in masks.items()})
            steps += 1
        yield steps


def environment(book: Logbook, _: int) -> None:
    speeds = {}
    for name, serve in (("Showdown", stock_server), ("local_server", crucible.local_server)):
        with serve() as server:
            episodes = random_episodes(env := BareEnv(server))
            a_second(episodes)  # For Node's JIT.
            speeds[f"SinglesEnv on {name}"] = a_second(episodes)
            env.close()
    blind: dict[str, Any] = {"observe": lambda view: 0, "observation_space": Discrete(1)}
    for name, options in (("nothing", blind), ("net's inputs", {})):
        episodes = random_episodes(crucible.parallel_env("g1", **options))
        a_second(episodes)  # For the Belief's caches.
        speeds[f"parallel_env, observing {name}"] = a_second(episodes)
    for name, speed in speeds.items():
        ratio = speed / speeds["SinglesEnv on Showdown"]
        book.add(f"{name}: {speed:,.0f} steps a second, {ratio:.1f} times", steps_a_second=speed)


def player(book: Logbook, battles: int) -> None:
    for arena in ("showdown", "engine"):
        # Node's JIT takes hundreds of battles to reach its full speed.
        crucible.duel(PLAYER, PLAYER, TEAMS, total=battles, arena=arena, seed="warming up")
        started = time.perf_counter()
        mirror = crucible.duel(PLAYER, PLAYER, TEAMS, total=battles, arena=arena)
        speed = mirror.battles["turns"].sum() / (time.perf_counter() - started)
        duel = crucible.duel(PLAYER, "MaxBasePowerPlayer", TEAMS, total=battles, arena=arena)
        book.add(
            f"{PLAYER} on {arena}: {speed:,.0f} turns a second against itself. It beats "
            f"MaxBasePowerPlayer in {duel.win_rate:.1%} ({duel.ci_low:.1%} to {duel.ci_high:.1%})",
            turns_a_second=speed,
            win_rate=duel.win_rate,
        )


def search(book: Logbook, battles: int) -> None:
    play = runpy.run_path(str(ROOT / "examples" / "search_bot.py"))["play"]
    winners = [play(TEAMS[seed % len(TEAMS)], seed) for seed in range(battles // 6)]
    rate = clustered([(float(winner == SIDES[0]), 1) for winner in winners])
    text = f"{rate.rate:.1%} of {len(winners)} ({rate.low:.1%} to {rate.high:.1%})"
    book.add(f"examples/search_bot.py beats rules in {text}", **asdict(rate))


def main() -> None:
    parts = {each.__name__: each for each in (battle, environment, player, search)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*parts], help=", ".join(parts))
    parser.add_argument("--battles", type=int, default=600)
    given, book = parser.parse_args(), Logbook(0)
    for name in given.parts:
        parts[name](book, given.battles)


if __name__ == "__main__":
    main()
