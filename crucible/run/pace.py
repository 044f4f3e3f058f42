"""How far a run has got, and how long is left, in words."""

import bisect
import time

from crucible.run import checks

_SECONDS_A_CHECK = 0.8  # One of the last battles of a design, under `net`.


class Pace:
    """Time left, from the later half of the time so far: servers speed up, and Pilots differ."""

    def __init__(self, hedge: str, unit: str, slow_battles: int) -> None:
        self._hedge, self._unit, self._slow_battles = hedge, unit, slow_battles
        self._times: list[float] = []
        self._counts: list[int] = []

    def describe(self, finished: int, total: int) -> str:
        self._times.append(time.monotonic())
        self._counts.append(finished)
        hedge = "" if finished == total else self._hedge
        done = f"{finished:,} of {hedge}{total:,} {self._unit}"
        since = max(bisect.bisect(self._times, (self._times[0] + self._times[-1]) / 2), 1) - 1
        recent = finished - self._counts[since]
        if finished == total or recent < 3 or self._unit == "replays":  # Those come by luck.
            return done
        slow = min(total - finished, self._slow_battles)
        left = (self._times[-1] - self._times[since]) / recent * (total - finished - slow)
        left += slow * _SECONDS_A_CHECK / checks.usable_cores()
        minutes, seconds = divmod(round(left), 60)
        return f"{done}, {hedge}{f'{minutes} min ' if minutes else ''}{seconds} s left"
