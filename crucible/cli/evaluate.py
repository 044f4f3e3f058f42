"""`crucible eval`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from crucible import defaults
from crucible.cli import options
from crucible.cli.delivery import deliver, resumable
from crucible.cli.estimate import forewarning
from crucible.cli.progress import showing_progress


class Mode(StrEnum):
    GAUNTLET = "gauntlet"
    ROUND_ROBIN = "round-robin"


@resumable
def command(
    files: options.Files = None,
    mode: Annotated[Mode, typer.Option(help="Against a Gauntlet, or each other.")] = Mode.GAUNTLET,
    battles: options.Battles = None,
    target_error: Annotated[
        float | None,
        typer.Option(
            metavar="POINTS",
            help="Play until each Strength is known this closely, or to --battles if it is given.",
        ),
    ] = None,
    gauntlet: options.Gauntlet = None,
    seed: options.Seed = defaults.SEED,
    out: options.Out = Path("poke-crucible-results.json"),
    replays: options.Replays = None,
    pilot: options.Pilot = defaults.PILOT,
    pilot_arg: options.PilotArgs = None,
    move_timeout: options.MoveTimeout = defaults.MOVE_TIMEOUT,
    format: options.Format = defaults.FORMAT,
    arena: options.Arena = options.ArenaName.SHOWDOWN,
    concurrency: options.Concurrency = None,
    cluster: options.Cluster = None,
    no_resume: options.NoResume = False,
) -> None:
    """Rank Teams by Strength: how often they win, with one Pilot playing both sides."""
    options.require_safe_out(out, [*(files or ()), gauntlet, *options.files_of(pilot)])
    from crucible.cli.tables import show_evaluation
    from crucible.evaluation.ranking import evaluate

    warning = forewarning(arena, concurrency, cluster, [pilot])
    with showing_progress(warning, at_most=target_error is not None) as progress:
        result = evaluate(
            options.sources(files),
            mode=mode.value,
            battles=battles,
            target_error=target_error,
            seed=seed,
            gauntlet=gauntlet,
            pilot=pilot,
            pilot_args=options.arguments(pilot_arg),
            format=format,
            arena=arena.value,
            concurrency=concurrency,
            cluster=cluster,
            resume=not no_resume,
            move_timeout=move_timeout,
            replays=replays,
            progress=progress,
        )
    deliver(result, show_evaluation, out)
