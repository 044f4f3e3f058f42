"""Spending a cost limit on runs that finish, and not on many that are each half played."""

import math
import threading
from collections import Counter
from collections.abc import Callable

from crucible.league.playing import RunLog
from crucible.models.budget import Budget

_HEADROOM = 2  # One run may well last so much longer than those before it.


class Pacing:
    """A model plays a second run at once only if what is left would likely finish them all."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._changed = budget, threading.Condition()
        self._playing = Counter[str]()
        self._dearest: dict[str, float] = {}  # Of each model's finished runs.

    def play(self, model: str, run: Callable[[], RunLog]) -> RunLog:
        with self._changed:
            self._changed.wait_for(lambda: not self._playing[model] or self._affords(model))
            self._playing[model] += 1
        log = RunLog()
        try:
            log = run()
        finally:
            with self._changed:
                self._playing[model] -= 1
                if log.ending:
                    cost = sum(entry.cost or 0 for entry in log.entries)
                    self._dearest[model] = max(self._dearest.get(model, 0), cost)
                self._changed.notify_all()
        return log

    def _affords(self, model: str) -> bool:
        runs = [model, *self._playing.elements()]
        return (
            _HEADROOM * sum(self._dearest.get(each, math.inf) for each in runs) <= self._budget.left
        )
