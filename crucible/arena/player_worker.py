"""The process in which a worker's two Players run."""

import contextlib
import gc
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from crucible.arena.battle import BattleSettings, Outcome, ScheduledBattle
from crucible.arena.clock import Clock
from crucible.showdown.server import Address
from crucible.util.processes import Parent


@dataclass(frozen=True)
class Seating:
    """Orders a new PlayerPair, in surroundings like the parent's at this moment."""

    settings: BattleSettings
    address: Address | None  # With none, they play on the engine.
    cwd: str
    path: list[str]
    environment: dict[str, str]


def main(clock_path: str) -> None:
    parent = Parent()
    clock = Clock(Path(clock_path))
    with contextlib.suppress(OSError):  # Windows keeps a mapped file; the parent removes it then.
        Path(clock_path).unlink()

    from crucible.arena.hosts import EngineHost, ShowdownHost
    from crucible.arena.player_pair import PlayerPair

    gc.freeze()  # poke-env's tables are large, and need not be searched for garbage.
    sys.dont_write_bytecode = True  # Its cache misses an edit made within the same second.
    pair: PlayerPair | None = None

    def answer(order: Seating | ScheduledBattle) -> Outcome | None:
        nonlocal pair
        if isinstance(order, ScheduledBattle):
            assert pair is not None
            return pair.play(order)
        if pair is not None:
            pair.close()
        pair = None
        _adopt(order)
        host = ShowdownHost(order.address) if order.address else EngineHost()
        pair = PlayerPair(order.settings, host, clock)
        return None

    parent.serve(answer)


def _adopt(seating: Seating) -> None:
    os.chdir(seating.cwd)
    sys.path[:] = [*seating.path, seating.cwd]
    os.environ.clear()
    os.environ.update(seating.environment)
    # A proxy set for the internet must not be given our websockets.
    exempt = os.environ.get("no_proxy", os.environ.get("NO_PROXY"))
    os.environ["no_proxy"] = ",".join(filter(None, [exempt, "127.0.0.1"]))
