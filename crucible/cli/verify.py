"""`crucible verify`."""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from crucible import defaults
from crucible.cli import options
from crucible.cli.delivery import deliver
from crucible.cli.progress import showing_progress


class Play(StrEnum):
    BOTH = "both"
    RANDOM = "random"
    RULES = "rules"


def command(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="The Teams, or - for stdin.  [default: those of g1]"),
    ] = None,
    total: Annotated[int, typer.Option(metavar="N", help="Battles in all.")] = 100,
    generated: Annotated[
        bool,
        typer.Option("--generated", help="Use random Teams, with every move, ability and item."),
    ] = False,
    play: Annotated[Play, typer.Option(help="Who makes the choices.")] = Play.BOTH,
    only: Annotated[
        int | None, typer.Option(metavar="N", help="Play just the battle with this number.")
    ] = None,
    seed: options.Seed = defaults.SEED,
    out: options.Out = Path("poke-crucible-verification.json"),
    concurrency: options.Concurrency = None,
) -> None:
    """Hold the engine against Showdown, turn by turn, and show the first difference."""
    options.require_safe_out(out, [*(files or ())])
    from crucible.cli.tables import show_verification
    from crucible.evaluation.verifying import verify

    with showing_progress() as progress:
        result = verify(
            options.sources(files) if files else None,
            total=total,
            generated=generated,
            play=play.value,
            only=only,
            seed=seed,
            concurrency=concurrency,
            progress=progress,
        )
    again = ["crucible", "verify", *(files or ()), *(["--generated"] if generated else [])]
    command_line = shlex.join([*again, "--play", play.value, f"--seed={seed}"])
    deliver(result, lambda console, record: show_verification(console, record, command_line), out)
