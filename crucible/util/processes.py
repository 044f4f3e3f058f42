"""Worker processes, which answer each order with one reply, and Pools that keep them warm.

A worker is a fresh interpreter rather than a fork, which would lose poke-env's thread, or a
multiprocessing child, which would run the user's script again. It dies with its parent.
"""

import atexit
import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, BinaryIO, ClassVar, Generic, NamedTuple, NoReturn, Protocol, TypeVar

from crucible.errors import CrucibleError, PilotError

KILLED = (-9, -15)
"""The return codes of SIGKILL and SIGTERM. Windows cannot tell these from a crash."""

APART: dict[str, Any]
"""Options for `Popen`. Ctrl-C is for the parent, which then closes its children."""

if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    APART = {"start_new_session": True}


_BOOT = (
    "import sys; word, *sys.path[:] = sys.argv[1:]; "
    "from crucible.util.garbage import collect_sparingly; collect_sparingly(); "
    "from {} import main; main(word)"
)
# There is a worker for each core, so numpy's own threads would only get in the way.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}


class ChildDiedError(Exception):
    """The child exited, or was killed, before it replied."""


class _Question(NamedTuple):
    """What a child asks its parent in the middle of an order."""

    content: object


class Child:
    """The parent's end. The child runs `main(word)` of `module`, which makes a `Parent`."""

    def __init__(self, module: str, word: str = "") -> None:
        require_top_level()
        self._is_ended = False
        self._process: subprocess.Popen[bytes] = subprocess.Popen(
            [sys.executable, "-u", "-c", _BOOT.format(module), word, *sys.path],
            env=_ONE_THREAD | dict(os.environ) | {"PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            **APART,
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def was_killed(self) -> bool:
        """From outside, as by `kill` or for want of memory, and not by a crash of its own."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        return self._process.returncode in KILLED

    def ask(self, order: object, consult: Callable[[Any], object] | None = None) -> Any:
        """If `consult` raises, the child is left waiting, and is fit only to be closed."""
        reply = self._exchange(order)
        while isinstance(reply, _Question):
            assert consult is not None
            reply = self._exchange(consult(reply.content))
        return reply

    def _exchange(self, message: object) -> Any:
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        try:
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()
            reply = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise ChildDiedError from error
        if isinstance(reply, CrucibleError):
            raise reply
        return reply

    def kill(self) -> None:
        """Safe from any thread: one that waits in `ask` gets an error."""
        if not self._is_ended:
            self._is_ended = True
            with contextlib.suppress(OSError):
                if sys.platform != "win32":  # With whatever processes a Pilot has started.
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                assert pipe is not None
                pipe.close()


def require_top_level() -> None:
    if Parent.current is not None:  # Each new worker would do the same, without end.
        raise PilotError(
            "The Pilot's file starts a run of its own when it is imported. "
            'Put that call under `if __name__ == "__main__":`.'
        )


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """A worker's pipes from and to its parent. Its stdin is then empty, and it prints to stderr.

    On Windows, loading scipy hangs while another thread is waiting to read stdin itself.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes


class Parent:
    """The child's end."""

    current: ClassVar["Parent | None"] = None

    def __init__(self) -> None:
        Parent.current = self
        orders, self._replies = take_pipes()
        self._inbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(orders,), daemon=True).start()
        threading.Thread(target=_watch, args=(os.getppid(),), daemon=True).start()

    def serve(self, answer: Callable[[Any], object]) -> NoReturn:
        while True:
            try:
                reply = answer(self._inbox.get())
            except CrucibleError as error:
                reply = type(error)(str(error))
            self._send(reply)

    @classmethod
    def ask(cls, question: object) -> Any:
        """For one thread at a time, while an order is being served."""
        assert cls.current is not None
        cls.current._send(_Question(question))
        return cls.current._inbox.get()

    def _send(self, message: object) -> None:
        try:
            pickle.dump(message, self._replies)
            self._replies.flush()
        except OSError:
            _die()

    def _listen(self, orders: BinaryIO) -> None:
        try:
            while True:
                self._inbox.put(pickle.load(orders))
        finally:
            _die()


def _watch(parent: int) -> None:
    """A fork of the parent would hold the pipe open after the parent's death."""
    while os.getppid() == parent:
        time.sleep(1)
    _die()


def _die() -> None:
    """The parent is gone, and a Pilot may be stuck: wait for nothing."""
    if sys.platform != "win32":  # With whatever processes a Pilot has started.
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


class Process(Protocol):
    @property
    def alive(self) -> bool: ...

    def close(self) -> None: ...


ProcessT = TypeVar("ProcessT", bound=Process)


class Pool(Generic[ProcessT]):
    """Safe from any thread. What is idle at exit is closed."""

    def __init__(self, start: Callable[[], ProcessT]) -> None:
        self._start = start
        self._idle: list[ProcessT] = []
        self._lock = threading.Lock()
        atexit.register(self.close_idle)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._idle.clear)  # They are the parent's.

    def warm_up(self, count: int) -> list[ProcessT]:
        """Have `count` idle, or on their way. Returns those that would be borrowed first."""
        with self._lock:
            self._drop_dead()
            while len(self._idle) < count:
                self._idle.append(self._start())
            return self._idle[:count]

    def borrow(self) -> ProcessT:
        with self._lock:
            self._drop_dead()
            return self._idle.pop(0) if self._idle else self._start()

    def give_back(self, process: ProcessT) -> None:
        with self._lock:
            self._idle.insert(0, process)  # The warmest is used first.

    def close_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def _drop_dead(self) -> None:
        for process in [process for process in self._idle if not process.alive]:
            self._idle.remove(process)
            process.close()


def ask_a_worker(pool: Pool[Child], order: object, attempts: int) -> Any:
    """If the worker dies, another is asked. Raises ChildDiedError if they all do."""
    for _ in range(attempts):
        worker = pool.borrow()
        try:
            reply = worker.ask(order)
        except ChildDiedError:
            worker.close()
        except BaseException:
            worker.close()
            raise
        else:
            pool.give_back(worker)
            return reply
    raise ChildDiedError
