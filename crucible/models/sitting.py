"""Putting many questions to many Deciders at once."""

import logging
import queue
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crucible.models.budget import Budget

_PATIENCE = 1.0  # Seconds, before it says what it is waiting for.
_GLANCE = 0.2  # Seconds. On Windows, Ctrl-C is seen only when a wait ends.

_log = logging.getLogger(__name__)

Task = Callable[[], object]


@dataclass(frozen=True)
class Desk:
    """Tasks with threads of their own, so that a slow model holds up no other."""

    tasks: deque[Task]
    threads: int
    is_stopped: Callable[[], object] = bool


def sit(
    desks: Sequence[Desk], budget: Budget, progress: Callable[[int, int], object] | None
) -> None:
    """The threads are daemons, so that a second Ctrl-C need not wait for a request."""
    news: queue.SimpleQueue[BaseException | bool] = queue.SimpleQueue()
    is_over = threading.Event()

    def work(desk: Desk) -> None:
        """It sends True for each task, and False when it ends."""
        try:
            while not (is_over.is_set() or desk.is_stopped()) and (task := _next(desk.tasks)):
                task()
                news.put(True)
        except BaseException as error:
            news.put(error)
        finally:
            news.put(False)

    total, finished = sum(len(desk.tasks) for desk in desks), 0
    threads = [
        threading.Thread(target=work, args=(desk,), daemon=True)
        for desk in desks
        for _ in range(min(desk.threads, len(desk.tasks)))
    ]
    working = len(threads)
    try:
        for thread in threads:
            thread.start()
        while working:
            try:
                item = news.get(timeout=_GLANCE)
            except queue.Empty:
                continue
            if isinstance(item, BaseException):
                raise item
            working, finished = working - (not item), finished + item
            if item and progress:
                progress(finished, total)
    finally:
        is_over.set()
        budget.close()
        _await_replies(threads)


def _await_replies(threads: Sequence[threading.Thread]) -> None:
    """Those on their way are paid for."""
    started = [thread for thread in threads if thread.is_alive()]
    for thread in started:
        thread.join(_PATIENCE / len(started))
    if waiting := [thread for thread in started if thread.is_alive()]:
        _log.warning("Waiting for %d replies. Ctrl-C again gives them up.", len(waiting))
    for thread in waiting:
        while thread.is_alive():
            thread.join(_GLANCE)


def _next(tasks: deque[Task]) -> Task | None:
    try:
        return tasks.popleft()
    except IndexError:
        return None
