"""Saying how far a command has got, and how long is left."""

import contextlib
import shlex
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from crucible import defaults
from crucible.cli.terminal import complain, console
from crucible.run import checks
from crucible.run.handle import Pace
from crucible.run.shared_options import ProgressOptions

_SECONDS_BETWEEN_LINES = 10
_SECONDS_BETWEEN_LOOKS = 0.1


LONG_SECONDS = 30

# Rough figures for full Teams under `rules`, from scripts/benchmarks/speed.py.
_START_SECONDS = 12
_SECONDS_A_BATTLE = 0.35


@contextlib.contextmanager
def showing_progress(
    options: ProgressOptions,
    *,
    pilots: Sequence[str] = (),
    at_most: bool = False,
    ends_on_showdown: bool = False,
    unit: str = "battles",
) -> Iterator[None]:
    """A bar on a terminal, and elsewhere a line now and then. Both give the time left.

    It puts its callback in `options`. `pilots` are a duel's, and the rest are as for `Pace`.
    """
    from rich.progress import BarColumn, Progress, TextColumn

    on_terminal = sys.stderr.isatty()
    bar = Progress(
        BarColumn(),
        TextColumn("{task.description}", markup=False),
        console=console(stderr=True),
        transient=True,
        refresh_per_second=4,
    )
    task = bar.add_task("")
    pace = Pace(unit, at_most=at_most, ends_on_showdown=ends_on_showdown)
    last_line = last_look = float("-inf")

    def report(finished: int, total: int) -> None:
        nonlocal last_line, last_look
        if finished == 0:
            _warn_if_long(total, options, pilots)
        if finished < total and time.monotonic() - last_look < _SECONDS_BETWEEN_LOOKS:
            return
        last_look, text = time.monotonic(), pace.describe(finished, total)
        if on_terminal:
            bar.update(task, completed=finished, total=total, description=text)
            bar.start()
        elif finished == total or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            complain(text)

    options["progress"] = report
    try:
        yield
    finally:
        if on_terminal:
            bar.stop()


def _warn_if_long(battles: int, options: Mapping[str, Any], pilots: Sequence[str]) -> None:
    from crucible.models.registry import names_a_decider
    from crucible.pilots.registry import SEARCH, seconds_of

    if "arena" not in options:
        return
    pilots = pilots or [options["pilot"] or defaults.PILOT]
    if options["cluster"] or any(map(names_a_decider, pilots)):
        return
    is_on_showdown = options["arena"] == "showdown"
    workers = min(checks.concurrency(options["concurrency"]), checks.usable_cores())
    each = 2 * sum(map(seconds_of, pilots)) / len(pilots)
    seconds = battles * each / workers
    if is_on_showdown:
        seconds += _START_SECONDS + battles * _SECONDS_A_BATTLE / workers
    if seconds > LONG_SECONDS:
        where = " on Showdown" if is_on_showdown else ""
        complain(f"{battles:,} battles will take about {_length(seconds)}{where}.")
        if is_on_showdown and all(map(seconds_of, pilots)):
            faster = (
                "faster" if any(pilot.startswith(SEARCH.name) for pilot in pilots) else "far faster"
            )
            complain(f"The engine is {faster}: {_on_the_engine()}")


def _length(seconds: float) -> str:
    return f"{seconds / 60:.0f} minutes" if seconds > 100 else f"{round(seconds, -1):.0f} seconds"


def _on_the_engine() -> str:
    """The command as it was typed. Of two --arena options, the last counts."""
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    return shlex.join(["crucible", *words[:end], "--arena", "engine", *words[end:]])
