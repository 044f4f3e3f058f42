"""The usual way to mass-battle with poke-env, as the yardstick for the benchmarks.

`pokemon-showdown start --no-security`, and two Players that challenge each other, 16 at a time.
"""

import asyncio
import contextlib
import itertools
import logging
import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import psutil
from poke_env import ServerConfiguration, SimpleHeuristicsPlayer
from poke_env.teambuilder import Teambuilder

from crucible import Team
from crucible.showdown.install import ensure_installed, find_node

AT_ONCE = 16


class _InTurn(Teambuilder):
    def __init__(self, teams: Sequence[Team]) -> None:
        self._packed = itertools.cycle([team.packed for team in teams])

    def yield_team(self) -> str:
        return next(self._packed)


@contextlib.contextmanager
def stock_recipe() -> Iterator[Callable[[Sequence[tuple[Team, Team]]], int]]:
    """Gives a function that plays each pair of Teams once, and returns the turns played."""
    with stock_server() as address:
        first, second = (
            SimpleHeuristicsPlayer(
                battle_format="gen3ou",
                server_configuration=address,
                max_concurrent_battles=AT_ONCE,
                log_level=logging.CRITICAL + 1,
                ping_interval=None,
            )
            for _ in range(2)
        )

        def play(pairs: Sequence[tuple[Team, Team]]) -> int:
            first.update_team(_InTurn([pair[0] for pair in pairs]))
            second.update_team(_InTurn([pair[1] for pair in pairs]))
            battles = first.battle_against(second, n_battles=len(pairs))
            asyncio.run(asyncio.wait_for(battles, timeout=60 + len(pairs)))
            turns = sum(battle.turn for battle in first.battles.values())
            first.battles.clear()
            second.battles.clear()
            return turns

        yield play


@contextlib.contextmanager
def stock_server() -> Iterator[ServerConfiguration]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    config = str(Path(__file__).with_name("stock_config.js").absolute())
    server = psutil.Popen(
        [find_node(), "pokemon-showdown", "start", "--skip-build", "--no-security", str(port)],
        cwd=ensure_installed(),
        env=os.environ | {"CRUCIBLE_SHOWDOWN_CONFIG": config},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        _wait_for(port)
        yield ServerConfiguration(f"ws://127.0.0.1:{port}/showdown/websocket", "")
    finally:
        for process in [*server.children(recursive=True), server]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def _wait_for(port: int) -> None:
    for _ in range(600):
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)
    raise TimeoutError("The stock server did not start.")
