"""The worker process. It hosts a Table, and answers each order from its parent with one reply.

It is a fresh interpreter rather than a fork, which would lose poke-env's thread, or a
multiprocessing child, which would run the user's script again.
"""

import contextlib
import gc
import os
import pickle
import queue
import signal
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from crucible.arena.battle import Battle, Terms
from crucible.arena.clock import Clock
from crucible.errors import CrucibleError
from crucible.showdown.server import Address

_running = threading.Event()


@dataclass(frozen=True)
class Seating:
    """Orders a new Table, in surroundings like the parent's at this moment."""

    terms: Terms
    address: Address
    cwd: str
    path: list[str]
    environment: dict[str, str]


def is_this_process() -> bool:
    return _running.is_set()


def main(clock_path: str) -> None:
    _running.set()
    orders, replies = _claim_pipes()
    inbox: queue.SimpleQueue[Seating | Battle] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(orders, inbox), daemon=True).start()
    threading.Thread(target=_watch_parent, args=(os.getppid(),), daemon=True).start()
    clock = Clock(Path(clock_path))
    with contextlib.suppress(OSError):  # Windows keeps a mapped file; the parent removes it then.
        Path(clock_path).unlink()

    from crucible.arena.table import Table  # After the parent is watched, since it is slow.

    gc.freeze()  # poke-env's tables are large, and need not be searched for garbage.
    sys.dont_write_bytecode = True  # Its cache misses an edit made within the same second.
    table: Table | None = None
    while True:
        order = inbox.get()
        reply: object = None
        try:
            if isinstance(order, Seating):
                if table is not None:
                    table.close()
                table = None
                _adopt(order)
                table = Table(order.terms, order.address, clock)
            else:
                assert table is not None
                reply = table.play(order)
        except CrucibleError as error:
            reply = type(error)(str(error))
        pickle.dump(reply, replies)
        replies.flush()


def _claim_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keep stdin and stdout for the parent. What a Pilot prints goes to stderr."""
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return orders, replies


def _listen(orders: BinaryIO, inbox: "queue.SimpleQueue[Seating | Battle]") -> None:
    try:
        while True:
            inbox.put(pickle.load(orders))
    finally:
        _die()


def _watch_parent(parent: int) -> None:
    """A fork of the parent would hold the pipe open after the parent's death."""
    while os.getppid() == parent:
        time.sleep(1)
    _die()


def _die() -> None:
    """The parent is gone, and a Pilot may be stuck: wait for nothing."""
    if sys.platform != "win32":  # With whatever processes a Pilot has started.
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


def _adopt(seating: Seating) -> None:
    os.chdir(seating.cwd)
    sys.path[:] = [*seating.path, seating.cwd]
    os.environ.clear()
    os.environ.update(seating.environment)
    # A proxy set for the internet must not be given our websockets.
    exempt = os.environ.get("no_proxy", os.environ.get("NO_PROXY"))
    os.environ["no_proxy"] = ",".join(filter(None, [exempt, "127.0.0.1"]))
