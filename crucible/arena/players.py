"""Battles between poke-env Players, on local Showdown servers or on the engine."""

import queue
import random
import threading
from collections import deque
from collections.abc import Generator, Sequence

from crucible.arena.battle import (
    ATTEMPTS,
    Batch,
    BattleSettings,
    Consult,
    Ending,
    Outcome,
    ScheduledBattle,
    failure,
)
from crucible.arena.clock import NOBODY
from crucible.arena.pilots import SEATING_SECONDS
from crucible.arena.showdown_pool import SHOWDOWN_WORKERS, ShowdownWorker
from crucible.errors import PilotError, ShowdownError
from crucible.util.processes import ChildDiedError

SEATING_KILLS = 10  # From outside, which is no fault of the Pilot's and so gets more tries.
STALL_SECONDS = 60  # For Showdown to answer a choice.

_WATCH_SECONDS = 0.05

_proven = deque[str](maxlen=64)  # The latest occasions on which a battle has been finished.


def prepare(settings: BattleSettings, concurrency: int) -> None:
    """Start the workers."""
    for worker in SHOWDOWN_WORKERS.warm_up(concurrency):
        if settings.arena == "showdown":
            worker.server.start()
        worker.child()


def play(
    battles: Sequence[ScheduledBattle],
    settings: BattleSettings,
    concurrency: int,
    consult: Consult | None = None,
) -> Generator[Batch, None, None]:
    """One at a time, as they finish.

    They are played in a scattered order, so that the first few are a fair sample of the rest.
    """
    waiting = list(range(len(battles)))
    random.Random(0).shuffle(waiting)
    finished: queue.SimpleQueue[tuple[int, Outcome] | Exception] = queue.SimpleQueue()
    count = min(concurrency, len(battles))
    feeders = [_Feeder(battles, waiting, settings, consult, finished) for _ in range(count)]
    try:
        for feeder in feeders:
            feeder.start()
        for _ in battles:
            while (result := _next_result(finished, feeders)) is None:
                yield []
            yield [result]
        for feeder in feeders:
            feeder.join(SEATING_SECONDS)
    finally:
        for feeder in feeders:
            feeder.stop()


def _next_result(
    finished: "queue.SimpleQueue[tuple[int, Outcome] | Exception]", feeders: list["_Feeder"]
) -> tuple[int, Outcome] | None:
    for feeder in feeders:
        feeder.enforce_deadline()
    try:
        result = finished.get(timeout=_WATCH_SECONDS)
    except queue.Empty:
        return None
    if isinstance(result, Exception):
        raise result
    return result


class _Feeder(threading.Thread):
    """Feeds battles to one worker, which it replaces if that dies or is killed for being late."""

    def __init__(
        self,
        battles: Sequence[ScheduledBattle],
        waiting: list[int],
        settings: BattleSettings,
        consult: Consult | None,
        finished: "queue.SimpleQueue[tuple[int, Outcome] | Exception]",
    ) -> None:
        super().__init__(daemon=True)
        self._battles, self._waiting, self._settings = battles, waiting, settings
        self._consult, self._finished = consult, finished
        self._guard = threading.Lock()  # Over the four below, which the parent's thread reads.
        self._worker: ShowdownWorker | None = None
        self._patience: float | None = None  # While the worker is at work, and no Pilot thinks.
        self._late: tuple[int, int] | None = None  # The thinker and turn, once killed for it.
        self._stopped = False

    def run(self) -> None:
        try:
            while (place := self._take()) is not None:
                self._finished.put((place, self._play(self._battles[place])))
        except Exception as error:
            if not isinstance(error, PilotError):  # A mistyped Pilot need not cost a warm worker.
                self._discard_worker()
            self._return_worker()
            self._finished.put(error)
        else:
            self._return_worker()

    def stop(self) -> None:
        with self._guard:
            self._stopped = True
            if self._worker is not None:
                self._worker.kill()

    def enforce_deadline(self) -> None:
        with self._guard:
            if self._worker is None or self._patience is None:
                return
            waited, thinker, turn = self._worker.clock.read()
            if waited > (self._patience if thinker == NOBODY else self._settings.move_timeout):
                self._late, self._patience = (thinker, turn), None
                self._worker.kill()
            elif not self._worker.server.alive:
                self._patience = None
                self._worker.clock.press(NOBODY, turn)
                self._worker.kill()

    def _take(self) -> int | None:
        try:
            return None if self._stopped else self._waiting.pop()
        except IndexError:
            return None

    def _play(self, battle: ScheduledBattle) -> Outcome:
        """A Pilot that is late before it has finished any battle gets one more try, and not two."""
        for attempts_left in reversed(range(ATTEMPTS)):
            outcome = self._attempt(battle, is_last=not attempts_left)
            if outcome.ending is not Ending.FAILED and self._settings.occasion not in _proven:
                _proven.append(self._settings.occasion)
            is_unproven = outcome.is_late and self._settings.occasion not in _proven
            is_hopeless = is_unproven and attempts_left < ATTEMPTS - 1
            if outcome.ending is not Ending.FAILED or is_hopeless or self._stopped:
                break
        return outcome

    def _attempt(self, battle: ScheduledBattle, *, is_last: bool) -> Outcome:
        worker = self._worker or self._seated_worker()
        self._watch(worker, STALL_SECONDS)
        try:
            outcome = worker.play(battle, self._answer)
        except ChildDiedError:
            was_killed = self._late is None and worker.child().was_killed and not is_last
            outcome = failure("A worker was killed") if was_killed else self._blame(worker)
        except ShowdownError as error:
            outcome = failure(str(error)) if self._late is None else self._blame(worker)
        else:
            if self._unwatch() and worker.alive:
                return outcome
        self._discard_worker()
        return outcome

    def _answer(self, question: object) -> object:
        """The worker is not late for the time that a Decider takes."""
        assert self._consult is not None
        assert self._worker is not None
        if not self._unwatch():
            raise ChildDiedError
        action = self._consult(question)
        self._watch(self._worker, STALL_SECONDS)
        return action

    def _seated_worker(self) -> ShowdownWorker:
        kills = faults = 0
        while True:
            worker = SHOWDOWN_WORKERS.borrow()
            self._watch(worker, SEATING_SECONDS)
            try:
                worker.seat(self._settings)
            except (ChildDiedError, ShowdownError) as error:
                may_go_on = not self._stopped and self._late is None
                if may_go_on and worker.was_killed:
                    kills += 1
                else:
                    faults += 1
                self._discard_worker()
                if kills == SEATING_KILLS:
                    raise PilotError(
                        f"A worker or its server was killed {kills} times while the Pilot was "
                        "built, perhaps for want of memory. Free some, or lower the concurrency."
                    ) from error
                if may_go_on and faults < ATTEMPTS:
                    continue
                if isinstance(error, ShowdownError):
                    raise
                raise PilotError(
                    f"The worker died, or took over {SEATING_SECONDS} s, while building the Pilot. "
                    "Check that the Pilot can be built by itself, and run `crucible doctor`."
                ) from error
            return worker

    def _blame(self, worker: ShowdownWorker) -> Outcome:
        """What to make of a worker that died in a Battle: its last thinker is held responsible."""
        thinker, turn = self._late or worker.clock.read()[1:]
        if thinker == NOBODY:
            stalled = f"Showdown did not answer for {STALL_SECONDS} s"
            return failure(stalled if self._late else "A worker or its server died")
        pilot = self._settings.pilots[thinker]
        if self._late:
            ending, what = Ending.TIMEOUT, f"took over {self._settings.move_timeout:g} s to choose"
        else:
            ending, what = Ending.CRASH, "was choosing when its process died"
        if not self._settings.forfeits or (pilot.is_ours and ending is Ending.CRASH):
            return failure(f"{pilot.name} {what}", is_late=ending is Ending.TIMEOUT)
        return Outcome(
            ending=ending, score=float(thinker), turns=turn, reason=f"{pilot.name} {what}"
        )

    def _watch(self, worker: ShowdownWorker, patience: float) -> None:
        worker.child()
        with self._guard:
            worker.clock.press(NOBODY, 0)
            self._worker, self._patience, self._late = worker, patience, None
            if self._stopped:
                worker.kill()

    def _unwatch(self) -> bool:
        """Whether the worker finished before it was killed."""
        with self._guard:
            self._patience = None
            return self._late is None

    def _return_worker(self) -> None:
        with self._guard:
            worker, self._worker = self._worker, None
        if worker is not None:
            SHOWDOWN_WORKERS.give_back(worker)

    def _discard_worker(self) -> None:
        with self._guard:
            worker, self._worker = self._worker, None
        if worker is not None:
            worker.close()
