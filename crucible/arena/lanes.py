"""Lanes: a server and a worker each, kept warm between runs."""

import atexit
import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crucible.arena import worker
from crucible.arena.battle import Battle, Outcome, Terms
from crucible.arena.clock import Clock
from crucible.arena.worker import Seating
from crucible.errors import CrucibleError, PilotError
from crucible.showdown.server import Server

_BOOT = (
    "import sys; clock, *sys.path[:] = sys.argv[1:]; "
    "from crucible.arena.worker import main; main(clock)"
)


class WorkerDiedError(Exception):
    """The worker exited, or was killed, before it replied."""


class Lane:
    """Both processes start in the background, and die with this one."""

    def __init__(self) -> None:
        if worker.is_this_process():  # Each new worker would do the same, without end.
            raise PilotError(
                "The Pilot's file starts a run of its own when it is imported. "
                'Put that call under `if __name__ == "__main__":`.'
            )
        self.server = Server()
        handle, name = tempfile.mkstemp(prefix="crucible-clock-")
        os.close(handle)
        self._clock_path = Path(name)
        self.clock = Clock(self._clock_path)
        self._worker = subprocess.Popen(
            [sys.executable, "-u", "-c", _BOOT, name, *sys.path],
            env=os.environ | {"PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the parent, which then closes us.
        )

    @property
    def alive(self) -> bool:
        return self._worker.poll() is None and self.server.alive

    def seat(self, terms: Terms) -> None:
        self._ask(Seating(terms, self.server.address, str(Path.cwd()), sys.path, dict(os.environ)))

    def play(self, battle: Battle) -> Outcome:
        outcome: Outcome = self._ask(battle)
        return outcome

    def kill(self) -> None:
        """Safe from any thread: one that waits on this Lane gets an error."""
        if self._worker.returncode is None:
            with contextlib.suppress(OSError):
                if sys.platform != "win32":  # With whatever processes a Pilot has started.
                    os.killpg(self._worker.pid, signal.SIGKILL)
                self._worker.kill()
        self.server.close()

    def close(self) -> None:
        self.kill()
        self._worker.wait()
        for pipe in (self._worker.stdin, self._worker.stdout):
            with contextlib.suppress(OSError):
                assert pipe is not None
                pipe.close()
        with contextlib.suppress(OSError):
            self._clock_path.unlink()

    def _ask(self, order: Seating | Battle) -> Any:
        assert self._worker.stdin is not None
        assert self._worker.stdout is not None
        try:
            pickle.dump(order, self._worker.stdin)
            self._worker.stdin.flush()
            reply = pickle.load(self._worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise WorkerDiedError from error
        if isinstance(reply, CrucibleError):
            raise reply
        return reply


_idle: list[Lane] = []
_lock = threading.Lock()


def warm_up(count: int) -> None:
    """Have at least `count` Lanes idle, or on their way."""
    with _lock:
        _drop_dead()
        while len(_idle) < count:
            _idle.append(Lane())


def borrow() -> Lane:
    with _lock:
        _drop_dead()
        return _idle.pop(0) if _idle else Lane()


def give_back(lane: Lane) -> None:
    with _lock:
        _idle.insert(0, lane)  # The warmest is used first.


@contextlib.contextmanager
def referee() -> Iterator[Server]:
    """A server to rule on Teams."""
    lane = borrow()
    try:
        yield lane.server
    finally:
        give_back(lane)


@atexit.register
def close_idle() -> None:
    with _lock:
        while _idle:
            _idle.pop().close()


def _drop_dead() -> None:
    for lane in [lane for lane in _idle if not lane.alive]:
        _idle.remove(lane)
        lane.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)  # They are the parent's.
