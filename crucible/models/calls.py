"""Making a call to a model: within the budget, recorded, and tried again if that may help."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from time import perf_counter, sleep
from typing import Any

from crucible.models.budget import Budget
from crucible.models.failures import MAYBE_BILLED, UNBILLED, CallError, NoKeyError
from crucible.models.model import Reply
from crucible.models.redaction import excerpt
from crucible.stats.rates import total
from crucible.util.text import MAX_NAME

RETRY_WAITS = (1.0, 4.0, 15.0)
LONGEST_WAIT = 60.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Call:
    """A `cached` Call repeats the original's figures, though nothing was paid or waited for.

    `outcome` is ok, refused, truncated, invalid or failed. None is unknown.
    """

    model: str
    build: str | None
    input_tokens: int | None
    output_tokens: int | None
    seconds: float
    cost: float | None
    outcome: str
    cached: bool = False

    def record(self) -> dict[str, Any]:
        """For a result file: all that is the same in a run and in its rerun from the cache."""
        return {name: value for name, value in asdict(self).items() if name != "cached"}


def total_cost(calls: Iterable[Call]) -> float | None:
    return total(call.cost for call in calls)


def billed(calls: Sequence[Call]) -> tuple[float | None, int]:
    """The cost, without the calls that failed and may have been billed; and how many those are."""
    priced = [call for call in calls if call.outcome != "failed" or call.cost is not None]
    return total_cost(priced), len(calls) - len(priced)


@dataclass
class Caller:
    """For one question. `calls` has each attempt that may have been billed, and the last."""

    name: str
    budget: Budget
    calls: list[Call] = field(default_factory=list)

    def call(self, send: Callable[[], Reply], ceiling: float | None) -> Reply:
        for backoff in RETRY_WAITS:
            try:
                return self._attempt(send, ceiling)
            except CallError as error:
                wait = backoff if error.retry_after is None else error.retry_after
                if not error.transient or wait > LONGEST_WAIT:
                    raise
                if error.usage == UNBILLED:
                    self.calls.pop()
            _log.info("%s is not answering. Trying again in %g s.", self.name, wait)
            sleep(wait)
        return self._attempt(send, ceiling)

    def _attempt(self, send: Callable[[], Reply], ceiling: float | None) -> Reply:
        held = self.budget.reserve(self.name, ceiling)
        usage, outcome, start = MAYBE_BILLED, CallError.outcome, perf_counter()
        try:
            usage, outcome = send(), "ok"
        except CallError as error:
            usage, outcome = error.usage, error.outcome
            raise
        except NoKeyError:
            usage = UNBILLED
            raise
        finally:
            self.budget.settle(self.name, held, usage.cost, failed=outcome != "ok")
            self.calls.append(_call_of(self.name, usage, outcome, perf_counter() - start))
        return usage


def _call_of(name: str, usage: Reply, outcome: str, seconds: float) -> Call:
    """The casts are for a user's numpy numbers, which JSON does not take."""
    return Call(
        model=name,
        build=usage.build and excerpt(usage.build, MAX_NAME),
        input_tokens=None if usage.input_tokens is None else int(usage.input_tokens),
        output_tokens=None if usage.output_tokens is None else int(usage.output_tokens),
        seconds=round(seconds, 3),
        cost=None if usage.cost is None else float(usage.cost),
        outcome=outcome,
    )
