"""Keeps a run within its cost limit, however many threads ask."""

import threading

from crucible.models.failures import CostLimitError


class Budget:
    """Each call is announced with `reserve` and closed with `settle`.

    A call's `ceiling` is the most that it can cost, or None if there is no price to go by.
    """

    def __init__(self, name: str, limit: float | None) -> None:
        self._name = name
        self._limit = limit
        self._spent = 0.0
        self._lost_count = False
        self._open: list[float | None] = []
        self._settled = threading.Condition()

    def reserve(self, ceiling: float | None) -> None:
        """Waits while it depends on calls in flight whether this one fits."""
        if self._limit is None:
            return
        with self._settled:
            while self._open and not self._fits_beside_open(ceiling, self._limit):
                self._settled.wait()
            self._require_room(ceiling, self._limit)
            self._open.append(ceiling)

    def settle(self, ceiling: float | None, cost: float | None) -> None:
        if self._limit is None:
            return
        with self._settled:
            self._open.remove(ceiling)
            charge = ceiling if cost is None else cost
            self._lost_count |= charge is None
            self._spent = round(self._spent + (charge or 0), 10)
            self._settled.notify_all()

    def _fits_beside_open(self, ceiling: float | None, limit: float) -> bool:
        """Calls with no ceiling go one at a time, so that only one can pass the limit."""
        if ceiling is None or None in self._open:
            return False
        return self._spent + sum(filter(None, self._open)) + ceiling <= limit

    def _require_room(self, ceiling: float | None, limit: float) -> None:
        if self._lost_count:
            raise CostLimitError(
                f"{self._name} did not say what a call cost, so the limit of ${limit:g} cannot be "
                "kept. Run without a cost limit, or use a model whose cost is known."
            )
        if ceiling is None and self._spent >= limit:
            raise CostLimitError(
                f"The cost limit of ${limit:g} is reached: ${self._spent:.4f} is spent on "
                f"{self._name}. Raise the limit to go on."
            )
        if ceiling is not None and self._spent + ceiling > limit:
            raise CostLimitError(
                f"The next call to {self._name} could cost ${ceiling:.4f}, and ${self._spent:.4f} "
                f"of the ${limit:g} limit is spent. Raise the limit to go on."
            )
