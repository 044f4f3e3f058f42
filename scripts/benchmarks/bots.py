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
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from poke_env.environment import SinglesEnv
from poke_env.ps_client import ServerConfiguration

import crucible
from crucible.bots.arguments import SIDES, teams_in
from scripts import ROOT
from scripts.benchmarks.stock_recipe import stock_server
from scripts.common.logbook import Logbook, share_of, wins_in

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
        "Alone": None,
        "With a copy at each step": crucible.Battle.copy,
        "With a View": asked,
        "With a guess from a View": lambda battle: asked(battle).sample(),
        "With a choice by `rules`": lambda battle: rules.choose(asked(battle)),
        "With a choice by `net`": lambda battle: net.choose(asked(battle)),
    }
    book.table("Random play through `Battle`, on one core", "Turns a second")
    for name, extra in extras.items():
        book.row(name, f"{a_second(random_battles(extra)):,.0f}")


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
    for name, serve in (("Showdown", stock_server), ("`local_server`", crucible.local_server)):
        with serve() as server:
            episodes = random_episodes(env := BareEnv(server))
            a_second(episodes)  # For Node's JIT.
            speeds[f"`SinglesEnv` on {name}"] = a_second(episodes)
            env.close()
    blind: dict[str, Any] = {"observe": lambda view: 0, "observation_space": Discrete(1)}
    for name, options in (("nothing", blind), ("`net`'s inputs", {})):
        episodes = random_episodes(crucible.parallel_env("g1", **options))
        a_second(episodes)  # For the Belief's caches.
        speeds[f"`parallel_env`, observing {name}"] = a_second(episodes)
    book.table("Environment, with random actions", "Steps a second", "Speed-up")
    for name, speed in speeds.items():
        ratio = speed / speeds["`SinglesEnv` on Showdown"]
        book.row(name, f"{speed:,.0f}", f"{ratio:.1f}")


def player(book: Logbook, battles: int) -> None:
    book.table(f"`{PLAYER}`", "Turns a second, against itself", "Wins against `MaxBasePowerPlayer`")
    for arena in ("showdown", "engine"):
        # Node's JIT takes hundreds of battles to reach its full speed.
        crucible.duel(PLAYER, PLAYER, TEAMS, total=battles, arena=arena, seed="warming up")
        started = time.perf_counter()
        mirror = crucible.duel(PLAYER, PLAYER, TEAMS, total=battles, arena=arena)
        speed = mirror.battles["turns"].sum() / (time.perf_counter() - started)
        duel = crucible.duel(PLAYER, "MaxBasePowerPlayer", TEAMS, total=battles, arena=arena)
        book.row(f"`--arena {arena}`", f"{speed:,.0f}", wins_in(duel))


def search(book: Logbook, battles: int) -> None:
    play = runpy.run_path(str(ROOT / "examples" / "search_bot.py"))["play"]
    winners = [play(TEAMS[seed % len(TEAMS)], seed) for seed in range(battles // 3)]
    book.table("Example", "Wins against `rules`, with the same Team")
    book.row("`examples/search_bot.py`", share_of(winners.count(SIDES[0]), len(winners)))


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
