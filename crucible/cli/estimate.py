"""Saying, before a long run, how long it will be and how to have it at once."""

import shlex
import sys
from collections.abc import Callable

from crucible.cli import terminal
from crucible.cli.options import ArenaName
from crucible.evaluation import options

LONG_SECONDS = 30

# Rough figures for full Teams under `rules`, from scripts/benchmark_speed.py.
_START_SECONDS = 12
_SECONDS_A_BATTLE = 0.35


def forewarning(
    arena: ArenaName, concurrency: int | None, cluster: str | None, pilots: list[str]
) -> Callable[[int], None] | None:
    """`pilots` has the one that plays both sides, or one for each."""

    def warn(battles: int) -> None:
        from crucible.pilots.registry import SEARCH, seconds_of

        workers = min(options.concurrency(concurrency), options.usable_cores())
        thinking = 2 * sum(map(seconds_of, pilots)) / len(pilots)
        is_search = any(pilot.startswith(SEARCH.name) and seconds_of(pilot) for pilot in pilots)
        if arena is ArenaName.ENGINE:
            if (seconds := battles * thinking / workers) > LONG_SECONDS:
                terminal.complain(f"{battles:,} battles will take about {_length(seconds)}.")
            return
        seconds = _START_SECONDS + battles * (_SECONDS_A_BATTLE + thinking) / workers
        if seconds > LONG_SECONDS:
            terminal.complain(
                f"{battles:,} battles will take about {_length(seconds)} on Showdown."
            )
            if all(map(seconds_of, pilots)):
                faster = "faster" if is_search else "far faster"
                terminal.complain(f"The engine is {faster}: {_on_the_engine()}")

    return None if cluster else warn


def _length(seconds: float) -> str:
    return f"{seconds / 60:.0f} minutes" if seconds > 100 else f"{round(seconds, -1):.0f} seconds"


def _on_the_engine() -> str:
    """The command as it was typed. Of two --arena options, the last counts."""
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    return shlex.join(["crucible", *words[:end], "--arena", "engine", *words[end:]])
