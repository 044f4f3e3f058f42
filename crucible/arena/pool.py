"""Keeping processes warm between runs."""

import atexit
import os
import sys
import threading
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar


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
