"""Keeps a run within its cost limit, however many threads and models ask."""

import threading

from crucible.errors import UsageError
from crucible.models.failures import CostLimitError
from crucible.models.model import is_amount
from crucible.models.prices import example_line, own_prices


class Budget:
    """Each call is announced with `reserve` and closed with `settle`.

    A call's `ceiling` is the most that it can cost, or None if there is no price to go by.
    """

    def __init__(self, limit: float | None) -> None:
        if limit is not None and not is_amount(limit):
            raise UsageError(f"The cost limit must be US dollars, 0 or more, not {limit!r:.40}.")
        self._limit = None if limit is None else float(limit)
        self._spent = 0.0
        self._uncounted: set[str] = set()  # Models that did not say what a call cost.
        self._open: list[float | None] = []
        self._settled = threading.Condition()

    def reserve(self, name: str, ceiling: float | None) -> None:
        """Waits while it depends on calls in flight whether this one fits."""
        if self._limit is None:
            return
        with self._settled:
            while self._open and not self._fits_beside_open(ceiling, self._limit):
                self._settled.wait()
            self._require_room(name, ceiling, self._limit)
            self._open.append(ceiling)

    def settle(self, name: str, ceiling: float | None, cost: float | None) -> None:
        if self._limit is None:
            return
        with self._settled:
            self._open.remove(ceiling)
            charge = ceiling if cost is None else cost
            if charge is None:
                self._uncounted.add(name)
            self._spent = round(self._spent + (charge or 0), 10)
            self._settled.notify_all()

    def _fits_beside_open(self, ceiling: float | None, limit: float) -> bool:
        """Calls with no ceiling go one at a time, so that only one can pass the limit."""
        if ceiling is None or None in self._open:
            return False
        return self._spent + sum(filter(None, self._open)) + ceiling <= limit

    def _require_room(self, name: str, ceiling: float | None, limit: float) -> None:
        if name in self._uncounted:
            raise CostLimitError(
                f"{name} did not say what a call cost, so the limit of ${limit:g} cannot be "
                "kept. Run without a cost limit, or use a model whose cost is known."
            )
        if ceiling is None and self._spent >= limit:
            raise CostLimitError(
                f"The cost limit of ${limit:g} is reached: ${self._spent:.4f} is spent, so "
                f"{name} was not asked. Raise the limit to go on."
            )
        if ceiling is not None and self._spent + ceiling > limit:
            raise CostLimitError(
                f"The next call to {name} could cost ${ceiling:.4f}, and ${self._spent:.4f} "
                f"of the ${limit:g} limit is spent. Raise the limit to go on."
            )


def require_keepable(name: str, *, is_priced: bool) -> None:
    """For a model under a cost limit that does not report what it costs."""
    if not is_priced:
        raise UsageError(
            f"The price of {name} is unknown, so a cost limit cannot be kept. Leave the "
            f"limit out, or give its dollars per million tokens in {own_prices()}, "
            f"as in {example_line(name)}"
        )
