"""Lanes: a Showdown server each, and a worker process for its Players."""

import contextlib
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from crucible.arena.battle import Outcome, ScheduledBattle, Terms
from crucible.arena.clock import Clock
from crucible.arena.question import Consult
from crucible.arena.worker import Seating
from crucible.showdown.server import Address, Server
from crucible.util.processes import Child, Pool, require_top_level


class Lane:
    """Both processes start in the background. The worker starts only once it is wanted."""

    def __init__(self) -> None:
        require_top_level()
        self.server = Server()
        self._hiring = threading.Lock()
        self._worker: Child | None = None
        self._clock_path: Path | None = None
        self._seated: tuple[Terms, Address] | None = None
        self.clock: Clock

    @property
    def alive(self) -> bool:
        return self.server.alive and (self._worker is None or self._worker.alive)

    @property
    def was_killed(self) -> bool:
        """From outside. A worker is killed when its server dies, so then the server's end tells."""
        worker_was_killed = self.worker().was_killed  # It waits a moment, for both.
        return worker_was_killed if self.server.alive else self.server.was_killed

    def worker(self) -> Child:
        with self._hiring:
            if self._worker is None:
                handle, name = tempfile.mkstemp(prefix="crucible-clock-")
                os.close(handle)
                self._clock_path = Path(name)
                self.clock = Clock(self._clock_path)
                self._worker = Child("crucible.arena.worker", name)
            return self._worker

    def seat(self, terms: Terms) -> None:
        address = self.server.address
        if self._seated != (terms, address):  # Building a Player may load a model.
            self._seated = None
            self.worker().ask(Seating(terms, address, str(Path.cwd()), sys.path, dict(os.environ)))
            self._seated = terms, address

    def play(self, battle: ScheduledBattle, consult: Consult) -> Outcome:
        outcome: Outcome = self.worker().ask(battle, consult)
        return outcome

    def kill(self) -> None:
        """Safe from any thread: one that waits on this Lane gets an error."""
        if self._worker is not None:
            self._worker.kill()
        self.server.close()

    def close(self) -> None:
        self.server.close()
        if self._worker is not None and self._clock_path is not None:
            self._worker.close()
            self.clock.close()
            with contextlib.suppress(OSError):
                self._clock_path.unlink()


LANES = Pool(Lane)


@contextlib.contextmanager
def referee() -> Iterator[Server]:
    """A server to rule on Teams, or on the engine."""
    lane = LANES.borrow()
    try:
        yield lane.server
    finally:
        LANES.give_back(lane)
