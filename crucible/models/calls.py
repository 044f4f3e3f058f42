"""Making calls to models: one within the budget, tried again if that may help, and many at once."""

import logging
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from time import perf_counter, sleep
from typing import Any

from crucible.models.budget import Budget
from crucible.models.failures import MAYBE_BILLED, UNBILLED, CallError, NoKeyError
from crucible.models.model import Reply
from crucible.models.redaction import excerpt
from crucible.stats.rates import total
from crucible.util.notes import note
from crucible.util.text import MAX_NAME

RETRY_WAITS = (1.0, 4.0, 15.0)
LONGEST_WAIT = 60.0

_log = logging.getLogger(__name__)

_PATIENCE = 1.0  # Seconds, before it says what it is waiting for.
_POLL_SECONDS = 0.2  # On Windows, Ctrl-C is seen only when a wait ends.


Task = Callable[[], object]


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
