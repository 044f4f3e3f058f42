"""Putting many questions to many Deciders at once."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crucible.models.budget import Budget
from crucible.util.notes import note

_PATIENCE = 1.0  # Seconds, before it says what it is waiting for.
_POLL_SECONDS = 0.2  # Seconds. On Windows, Ctrl-C is seen only when a wait ends.


Task = Callable[[], object]


@dataclass(frozen=True)
class TaskQueue:
    """Tasks with threads of their own, so that a slow model holds up no other."""

    tasks: deque[Task]
    threads: int
    is_stopped: Callable[[], object] = bool


def run_batch(
    queues: Sequence[TaskQueue],
    budget: Budget,
    progress: Callable[[int, int], object],
    check: Callable[[], object],
) -> None:
    """`check` is called often, and may raise to cancel.

    The threads are daemons, so that a second Ctrl-C need not wait for a request.
    """
    news: queue.SimpleQueue[BaseException | bool] = queue.SimpleQueue()
    is_over = threading.Event()

    def work(own: TaskQueue) -> None:
        """It sends True for each task, and False when it ends."""
        try:
            while not (is_over.is_set() or own.is_stopped()) and (task := _next(own.tasks)):
                task()
                news.put(True)
        except BaseException as error:
            news.put(error)
        finally:
            news.put(False)

    total, finished = sum(len(own.tasks) for own in queues), 0
    threads = [
        threading.Thread(target=work, args=(own,), daemon=True)
        for own in queues
        for _ in range(min(own.threads, len(own.tasks)))
    ]
    working = len(threads)
    try:
        for thread in threads:
            thread.start()
        while working:
            check()
            try:
                item = news.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if isinstance(item, BaseException):
                raise item
            working, finished = working - (not item), finished + item
            if item:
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
        note(f"Waiting for {len(waiting)} replies. Ctrl-C again gives them up.")
    for thread in waiting:
        while thread.is_alive():
            thread.join(_POLL_SECONDS)


def _next(tasks: deque[Task]) -> Task | None:
    try:
        return tasks.popleft()
    except IndexError:
        return None
