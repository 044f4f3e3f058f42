"""Playing many runs at once: models on threads, and our own Deciders in worker processes."""

import logging
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from crucible import defaults
from crucible.arena.battle import ATTEMPTS
from crucible.errors import CrucibleError
from crucible.evaluation import options
from crucible.evaluation.options import Progress
from crucible.league.asking import RequestFailedError
from crucible.league.pacing import Pacing
from crucible.league.playing import Playthrough, RunLog
from crucible.league.setups import Setup
from crucible.league.worker import RunOrder
from crucible.models.budget import Budget
from crucible.models.decider import Decider
from crucible.models.lineup import require_ready
from crucible.models.sitting import Desk, Task, sit
from crucible.util.processes import Child, ChildDiedError, Pool

_HOPELESS_AFTER = 3  # Runs in a row that a failed request has stopped.
_WORTH_A_WORKER = 12  # Runs.

_WORKERS = Pool(lambda: Child("crucible.league.worker"))
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Means:
    """How the asking is done, none of which changes an answer."""

    max_cost: float | None
    cache: bool
    concurrency: int | None
    progress: Progress | None
    budget: Budget

    @classmethod
    def of(
        cls, max_cost: float | None, cache: bool, concurrency: int | None, progress: Progress | None
    ) -> "Means":
        at_once = None if concurrency is None else options.concurrency(concurrency)
        return cls(max_cost, cache, at_once, progress, Budget(max_cost))

    @property
    def requests(self) -> int:
        return self.concurrency or defaults.REQUESTS


@dataclass
class Troubles:
    """One model's failed requests. Asking it ends when there is no hope."""

    limit: int = _HOPELESS_AFTER
    stops: list[RequestFailedError] = field(default_factory=list)
    in_a_row: int = 0

    def note(self, stop: RequestFailedError | None) -> None:
        self.stops += [stop] if stop else []
        self.in_a_row = self.in_a_row + 1 if stop else 0

    def is_hopeless(self) -> bool:
        return self.in_a_row >= self.limit or any(stop.is_lasting for stop in self.stops)


def host(
    deciders: Mapping[str, Decider], setups: Sequence[Setup], seed: str, seeds: int, means: Means
) -> dict[tuple[str, str, int], RunLog]:
    """By model, set-up and seed. A run that was never begun is missing."""
    require_all_ready(deciders, setups[0], seed, means)
    logs: dict[tuple[str, str, int], RunLog] = {}
    pacing = Pacing(means.budget)
    troubles = {name: Troubles() for name in deciders}
    local_runs = sum(each.is_local for each in deciders.values()) * len(setups) * seeds
    workers = min(options.concurrency(means.concurrency), local_runs // _WORTH_A_WORKER)

    def play(order: RunOrder) -> None:
        decider = deciders[order.model]
        if decider.is_local:
            log = _in_a_worker(order) if workers > 1 else order.carry_out(decider, means.budget)
        else:
            log = pacing.play(order.model, partial(order.carry_out, decider, means.budget))
        logs[order.model, order.setup.name, order.number] = log
        troubles[order.model].note(log.stopped)

    local = Desk(deque(), max(workers, 1))
    desks = [local]
    for name, decider in deciders.items():
        tasks = deque[Task](
            partial(play, RunOrder(name, decider.name, setup, seed, number, means.cache))
            for number in range(1, seeds + 1)
            for setup in setups
        )
        if decider.is_local:
            local.tasks.extend(tasks)
        else:
            desks.append(Desk(tasks, means.requests, troubles[name].is_hopeless))
    sit(desks, means.budget, means.progress)
    announce_reuse(sum(log.reused for log in logs.values()))
    return logs


def require_all_ready(
    deciders: Mapping[str, Decider], setup: Setup, seed: str, means: Means
) -> None:
    for name, decider in deciders.items():
        if not decider.is_local:
            require_ready(name, decider, Playthrough(setup, seed, 1).menu(), means.max_cost)


def announce_reuse(answers: int) -> None:
    if answers:
        _log.warning("%s answers were kept from before. --no-cache asks afresh.", f"{answers:,}")


def _in_a_worker(order: RunOrder) -> RunLog:
    for _ in range(ATTEMPTS):
        worker = _WORKERS.borrow()
        try:
            log: RunLog = worker.ask(order)
        except ChildDiedError:
            worker.close()
        except BaseException:
            worker.close()
            raise
        else:
            _WORKERS.give_back(worker)
            return log
    raise CrucibleError(
        f"Each worker that played {order.model} on seed {order.number} died. "
        "Run it with a concurrency of 1 to see why."
    )
