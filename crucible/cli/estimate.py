"""Saying, before a long run on Showdown, how long it will be and how to have it at once."""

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
    arena: ArenaName, concurrency: int | None, pilots: list[str]
) -> Callable[[int], None]:
    def warn(battles: int) -> None:
        workers = min(options.concurrency(concurrency), options.usable_cores())
        seconds = _START_SECONDS + battles * _SECONDS_A_BATTLE / workers
        if arena is ArenaName.SHOWDOWN and seconds > LONG_SECONDS:
            length = (
                f"{seconds / 60:.0f} minutes"
                if seconds > 100
                else f"{round(seconds, -1):.0f} seconds"
            )
            terminal.complain(f"{battles:,} battles will take about {length} on Showdown.")
            if set(pilots) == {"rules"}:
                terminal.complain(f"The engine is far faster: {_on_the_engine()}")

    return warn


def _on_the_engine() -> str:
    """The command as it was typed. Of two --arena options, the last counts."""
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    return shlex.join(["crucible", *words[:end], "--arena", "engine", *words[end:]])
