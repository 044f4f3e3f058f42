"""The Showdown arena: poke-env Players on local servers."""

import queue
import random
import threading
from collections import deque
from collections.abc import Generator, Sequence

from crucible.arena.battle import ATTEMPTS, Batch, Ending, Outcome, ScheduledBattle, Terms, failure
from crucible.arena.clock import NOBODY
from crucible.arena.lanes import LANES, Lane
from crucible.arena.question import Consult, Question
from crucible.errors import PilotError, ShowdownError
from crucible.util.processes import ChildDiedError

SEATING_SECONDS = 300  # To import and build both Players, which may load a model.
SEATING_KILLS = 10  # From outside, which is no fault of the Pilot's and so gets more tries.
STALL_SECONDS = 60  # For Showdown to answer a choice.

_WATCH_SECONDS = 0.05

_proven = deque[str](maxlen=64)  # The latest occasions on which a Battle has been finished.


def prepare(terms: Terms, concurrency: int) -> None:
    """Start the Lanes."""
    for lane in LANES.warm_up(concurrency):
        lane.worker()


def play(
    battles: Sequence[ScheduledBattle],
    terms: Terms,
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
    runners = [_Runner(battles, waiting, terms, consult, finished) for _ in range(count)]
    try:
        for runner in runners:
            runner.start()
        for _ in battles:
            yield [_next_result(finished, runners)]
        for runner in runners:
            runner.join(SEATING_SECONDS)
    finally:
        for runner in runners:
            runner.stop()


def _next_result(
    finished: "queue.SimpleQueue[tuple[int, Outcome] | Exception]", runners: list["_Runner"]
) -> tuple[int, Outcome]:
    while True:
        for runner in runners:
            runner.enforce_deadline()
        try:
            result = finished.get(timeout=_WATCH_SECONDS)
        except queue.Empty:
            continue
        if isinstance(result, Exception):
            raise result
        return result


class _Runner(threading.Thread):
    """Feeds Battles to one Lane, and replaces the Lane when it dies or is killed for being late."""

    def __init__(
        self,
        battles: Sequence[ScheduledBattle],
        waiting: list[int],
        terms: Terms,
        consult: Consult | None,
        finished: "queue.SimpleQueue[tuple[int, Outcome] | Exception]",
    ) -> None:
        super().__init__(daemon=True)
        self._battles, self._waiting, self._terms = battles, waiting, terms
        self._consult, self._finished = consult, finished
        self._guard = threading.Lock()  # Over the four below, which the parent's thread reads.
        self._lane: Lane | None = None
        self._patience: float | None = None  # While the Lane is at work, and no Pilot thinks.
        self._late: tuple[int, int] | None = None  # The thinker and turn, once killed for it.
        self._stopped = False

    def run(self) -> None:
        try:
            while (place := self._take()) is not None:
                self._finished.put((place, self._play(self._battles[place])))
        except Exception as error:
            if not isinstance(error, PilotError):  # A mistyped Pilot need not cost a warm Lane.
                self._discard_lane()
            self._return_lane()
            self._finished.put(error)
        else:
            self._return_lane()

    def stop(self) -> None:
        with self._guard:
            self._stopped = True
            if self._lane is not None:
                self._lane.kill()

    def enforce_deadline(self) -> None:
        with self._guard:
            if self._lane is None or self._patience is None:
                return
            waited, thinker, turn = self._lane.clock.read()
            if waited > (self._patience if thinker == NOBODY else self._terms.move_timeout):
                self._late, self._patience = (thinker, turn), None
                self._lane.kill()
            elif not self._lane.server.alive:
                self._patience = None
                self._lane.clock.press(NOBODY, turn)
                self._lane.kill()

    def _take(self) -> int | None:
        try:
            return None if self._stopped else self._waiting.pop()
        except IndexError:
            return None

    def _play(self, battle: ScheduledBattle) -> Outcome:
        """A Pilot that is late before it has finished any Battle gets one more try, and not two."""
        for attempts_left in reversed(range(ATTEMPTS)):
            outcome = self._attempt(battle, is_last=not attempts_left)
            if outcome.ending is not Ending.FAILED and self._terms.occasion not in _proven:
                _proven.append(self._terms.occasion)
            is_unproven = outcome.is_late and self._terms.occasion not in _proven
            is_hopeless = is_unproven and attempts_left < ATTEMPTS - 1
            if outcome.ending is not Ending.FAILED or is_hopeless or self._stopped:
                break
        return outcome

    def _attempt(self, battle: ScheduledBattle, *, is_last: bool) -> Outcome:
        lane = self._lane or self._seated_lane()
        self._watch(lane, STALL_SECONDS)
        try:
            outcome = lane.play(battle, self._answer)
        except ChildDiedError:
            was_killed = self._late is None and lane.worker().was_killed and not is_last
            outcome = failure("A worker was killed") if was_killed else self._blame(lane)
        except ShowdownError as error:
            outcome = failure(str(error)) if self._late is None else self._blame(lane)
        else:
            if self._unwatch() and lane.alive:
                return outcome
        self._discard_lane()
        return outcome

    def _answer(self, question: Question) -> int:
        """The Lane is not late for the time that a Decider takes."""
        assert self._consult is not None
        assert self._lane is not None
        if not self._unwatch():
            raise ChildDiedError
        action = self._consult(question)
        self._watch(self._lane, STALL_SECONDS)
        return action

    def _seated_lane(self) -> Lane:
        kills = faults = 0
        while True:
            lane = LANES.borrow()
            self._watch(lane, SEATING_SECONDS)
            try:
                lane.seat(self._terms)
            except (ChildDiedError, ShowdownError) as error:
                may_go_on = not self._stopped and self._late is None
                if may_go_on and lane.was_killed:
                    kills += 1
                else:
                    faults += 1
                self._discard_lane()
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
            return lane

    def _blame(self, lane: Lane) -> Outcome:
        """What to make of a worker that died in a Battle: its last thinker is held responsible."""
        thinker, turn = self._late or lane.clock.read()[1:]
        if thinker == NOBODY:
            stalled = f"Showdown did not answer for {STALL_SECONDS} s"
            return failure(stalled if self._late else "A worker or its server died")
        pilot = self._terms.pilots[thinker]
        if self._late:
            ending, what = Ending.TIMEOUT, f"took over {self._terms.move_timeout:g} s to choose"
        else:
            ending, what = Ending.CRASH, "was choosing when its process died"
        if not self._terms.forfeits or (pilot.is_ours and ending is Ending.CRASH):
            return failure(f"{pilot.name} {what}", is_late=ending is Ending.TIMEOUT)
        return Outcome(
            ending=ending, score=float(thinker), turns=turn, reason=f"{pilot.name} {what}"
        )

    def _watch(self, lane: Lane, patience: float) -> None:
        lane.worker()
        with self._guard:
            lane.clock.press(NOBODY, 0)
            self._lane, self._patience, self._late = lane, patience, None
            if self._stopped:
                lane.kill()

    def _unwatch(self) -> bool:
        """Whether the Lane finished before it was killed."""
        with self._guard:
            self._patience = None
            return self._late is None

    def _return_lane(self) -> None:
        with self._guard:
            lane, self._lane = self._lane, None
        if lane is not None:
            LANES.give_back(lane)

    def _discard_lane(self) -> None:
        with self._guard:
            lane, self._lane = self._lane, None
        if lane is not None:
            lane.close()
