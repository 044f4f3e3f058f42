"""`crucible compare`."""

from pathlib import Path
from typing import Annotated

import typer

from crucible import defaults
from crucible.cli import options
from crucible.cli.delivery import deliver, resumable
from crucible.cli.estimate import forewarning
from crucible.cli.progress import showing_progress


@resumable
def command(
    files: options.Files = None,
    leads: Annotated[bool, typer.Option("--leads", help="Try each member as the lead.")] = False,
    margin: Annotated[
        float, typer.Option(metavar="POINTS", help="A difference within this is no difference.")
    ] = defaults.MARGIN,
    max_battles: Annotated[int | None, options.max_battles(**defaults.COMPARE_BATTLES)] = None,
    gauntlet: options.Gauntlet = None,
    seed: options.Seed = defaults.SEED,
    out: options.Out = Path("poke-crucible-comparison.json"),
    pilot: options.Pilot = defaults.PILOT,
    pilot_arg: options.PilotArgs = None,
    confirm_with: options.ConfirmWith = None,
    confirm_battles: options.ConfirmBattles = None,
    move_timeout: options.MoveTimeout = defaults.MOVE_TIMEOUT,
    arena: options.Arena = options.ArenaName.ENGINE,
    concurrency: options.Concurrency = None,
    cluster: options.Cluster = None,
    no_resume: options.NoResume = False,
) -> None:
    """Is a variant better than the first Team? Each plays until that is known.

    The variants are the other Teams, and any alternatives in a paste: `- Roar / Whirlwind`,
    `@ Leftovers / Lum Berry`, or two EV or nature lines.
    """
    options.require_safe_out(out, [*(files or ()), gauntlet, *options.files_of(pilot)])
    from crucible.cli.advice import show_comparison
    from crucible.comparison.comparing import compare

    with showing_progress(
        forewarning(arena, concurrency, cluster, [pilot]), at_most=True
    ) as progress:
        result = compare(
            options.sources(files),
            leads=leads,
            margin=margin,
            max_battles=max_battles,
            seed=seed,
            gauntlet=gauntlet,
            pilot=pilot,
            pilot_args=options.arguments(pilot_arg),
            confirm_with=confirm_with,
            confirm_battles=confirm_battles,
            arena=arena.value,
            concurrency=concurrency,
            cluster=cluster,
            resume=not no_resume,
            move_timeout=move_timeout,
            progress=progress,
        )
    deliver(result, show_comparison, out)
