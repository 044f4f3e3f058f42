"""The pool of Showdown workers. Each is a server, and a child process for its two Players."""

import contextlib
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from crucible.arena.battle import BattleSettings, Consult, Outcome, ScheduledBattle
from crucible.arena.clock import Clock
from crucible.arena.player_worker import Seating
from crucible.showdown.server import Address, Server
from crucible.util.processes import Child, Pool, require_top_level


class ShowdownWorker:
    """Both processes start in the background, each only once it is wanted."""

    def __init__(self) -> None:
        require_top_level()
        self.server = Server()
        self._hiring = threading.Lock()
        self._child: Child | None = None
        self._clock_path: Path | None = None
        self._seated: tuple[BattleSettings, Address | None] | None = None
        self.clock: Clock

    @property
    def alive(self) -> bool:
        return self.server.alive and (self._child is None or self._child.alive)

    @property
    def was_killed(self) -> bool:
        """From outside. A worker is killed when its server dies, so then the server's end tells."""
        worker_was_killed = self.child().was_killed  # It waits a moment, for both.
        return worker_was_killed if self.server.alive else self.server.was_killed

    def child(self) -> Child:
        with self._hiring:
            if self._child is None:
                handle, name = tempfile.mkstemp(prefix="crucible-clock-")
                os.close(handle)
                self._clock_path = Path(name)
                self.clock = Clock(self._clock_path)
                self._child = Child("crucible.arena.player_worker", name)
            return self._child

    def seat(self, settings: BattleSettings) -> None:
        address = self.server.address if settings.arena == "showdown" else None
        if self._seated != (settings, address):  # Building a Player may load a model.
            self._seated = None
            self.child().ask(
                Seating(settings, address, str(Path.cwd()), sys.path, dict(os.environ))
            )
            self._seated = settings, address

    def play(self, battle: ScheduledBattle, consult: Consult) -> Outcome:
        outcome: Outcome = self.child().ask(battle, consult)
        return outcome

    def kill(self) -> None:
        """Safe from any thread: one that waits on this ShowdownWorker gets an error."""
        if self._child is not None:
            self._child.kill()
        self.server.close()

    def close(self) -> None:
        self.server.close()
        if self._child is not None and self._clock_path is not None:
            self._child.close()
            self.clock.close()
            with contextlib.suppress(OSError):
                self._clock_path.unlink()


SHOWDOWN_WORKERS = Pool(ShowdownWorker)


@contextlib.contextmanager
def referee() -> Iterator[Server]:
    """A server to rule on Teams, or on the engine."""
    worker = SHOWDOWN_WORKERS.borrow()
    try:
        yield worker.server
    finally:
        SHOWDOWN_WORKERS.give_back(worker)
