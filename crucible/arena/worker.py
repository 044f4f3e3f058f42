"""A Lane's worker process, which hosts its Table."""

import contextlib
import gc
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from crucible.arena.battle import Outcome, ScheduledBattle, Terms
from crucible.arena.clock import Clock
from crucible.showdown.server import Address
from crucible.util.processes import Parent


@dataclass(frozen=True)
class Seating:
    """Orders a new Table, in surroundings like the parent's at this moment."""

    terms: Terms
    address: Address
    cwd: str
    path: list[str]
    environment: dict[str, str]


def main(clock_path: str) -> None:
    parent = Parent()
    clock = Clock(Path(clock_path))
    with contextlib.suppress(OSError):  # Windows keeps a mapped file; the parent removes it then.
        Path(clock_path).unlink()

    from crucible.arena.table import PlayerPair  # After the parent is watched, since it is slow.

    gc.freeze()  # poke-env's tables are large, and need not be searched for garbage.
    sys.dont_write_bytecode = True  # Its cache misses an edit made within the same second.
    table: PlayerPair | None = None

    def answer(order: Seating | ScheduledBattle) -> Outcome | None:
        nonlocal table
        if isinstance(order, ScheduledBattle):
            assert table is not None
            return table.play(order)
        if table is not None:
            table.close()
        table = None
        _adopt(order)
        table = PlayerPair(order.terms, order.address, clock)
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
