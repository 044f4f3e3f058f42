"""Asking many models about many Scenarios at once."""

import logging
import queue
import threading
from collections import deque
from collections.abc import Callable, Sequence

from crucible.bench.entrants import Entrant
from crucible.bench.records import ScenarioRow
from crucible.evaluation.options import Progress
from crucible.models.budget import Budget
from crucible.models.consulting import consult
from crucible.models.menu import Menu

_PATIENCE = 1.0  # Seconds, before it says what it is waiting for.

_log = logging.getLogger(__name__)


class Sitting:
    """Each model has threads of its own, so a slow one holds up no other."""

    def __init__(
        self,
        owed: Sequence[tuple[Entrant, list[ScenarioRow]]],
        menu_of: Callable[[ScenarioRow], Menu],
        budget: Budget,
    ) -> None:
        self._owed = [(entrant, deque(rows)) for entrant, rows in owed]
        self._menu_of, self._budget = menu_of, budget
        self._news: queue.SimpleQueue[BaseException | bool] = queue.SimpleQueue()
        self._is_over = threading.Event()

    def run(self, concurrency: int, progress: Progress | None) -> None:
        """The threads are daemons, so that a second Ctrl-C need not wait for a request."""
        total, finished = sum(len(rows) for _, rows in self._owed), 0
        threads = [
            threading.Thread(target=self._work, args=(entrant, rows), daemon=True)
            for entrant, rows in self._owed
            for _ in range(min(1 if entrant.decider.is_local else concurrency, len(rows)))
        ]
        working = len(threads)
        try:
            for thread in threads:
                thread.start()
            while working:
                news = self._news.get()
                if isinstance(news, BaseException):
                    raise news
                working, finished = working - (not news), finished + news
                if news and progress:
                    progress(finished, total)
        finally:
            self._is_over.set()
            self._budget.close()
            _await_replies(threads)

    def _work(self, entrant: Entrant, rows: deque[ScenarioRow]) -> None:
        """It sends True for each Scenario, and False when it ends."""
        try:
            while not (self._is_over.is_set() or entrant.stopped) and (row := _next(rows)):
                entrant.take(row, consult(entrant.decider, self._menu_of(row), self._budget))
                self._news.put(True)
        except BaseException as error:
            self._news.put(error)
        finally:
            self._news.put(False)


def _await_replies(threads: Sequence[threading.Thread]) -> None:
    """Those on their way are paid for."""
    started = [thread for thread in threads if thread.is_alive()]
    for thread in started:
        thread.join(_PATIENCE / len(started))
    if waiting := [thread for thread in started if thread.is_alive()]:
        _log.warning("Waiting for %d replies. Ctrl-C again gives them up.", len(waiting))
    for thread in waiting:
        thread.join()


def _next(rows: deque[ScenarioRow]) -> ScenarioRow | None:
    try:
        return rows.popleft()
    except IndexError:
        return None
