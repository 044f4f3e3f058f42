"""`crucible duel`."""

from pathlib import Path
from typing import Annotated

import typer

from crucible.cli import options, terminal
from crucible.cli.estimate import forewarning
from crucible.evaluation.options import DEFAULT_FORMAT, DEFAULT_MOVE_TIMEOUT, DEFAULT_SEED


def command(
    pilot: Annotated[
        str, typer.Argument(metavar="PILOT", help=f"The one measured: {options.PILOT_FORMS}.")
    ],
    opponent: Annotated[
        str, typer.Argument(metavar="OPPONENT", help="The other, named in the same way.")
    ],
    files: options.Files = None,
    total: Annotated[int, typer.Option(metavar="N", help="Battles in all.")] = 1000,
    seed: options.Seed = DEFAULT_SEED,
    out: options.Out = Path("poke-crucible-duel.json"),
    replays: options.Replays = None,
    pilot_arg: options.PilotArgs = None,
    opponent_arg: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="As --pilot-arg, for the second of two Players."),
    ] = None,
    move_timeout: options.MoveTimeout = DEFAULT_MOVE_TIMEOUT,
    format: options.Format = DEFAULT_FORMAT,
    arena: options.Arena = options.ArenaName.SHOWDOWN,
    concurrency: options.Concurrency = None,
) -> None:
    """Play one Pilot against another, with Teams and sides swapped.

    A Pilot that crashes or runs out of time forfeits that battle.
    """
    scripts = [name.rpartition(":")[0] for name in (pilot, opponent)]
    options.require_safe_out(out, [*(files or ()), *scripts])
    from crucible.arena.own import SEARCH, policy_named
    from crucible.cli.tables import show_duel
    from crucible.evaluation.duels import duel

    first, second = options.arguments(pilot_arg), options.arguments(opponent_arg)
    if policy_named(pilot) and (pilot != SEARCH or "steps" not in first):
        # Our own Pilots take none, so they can only be meant for the other.
        first, second = {}, first | second
    with terminal.progress(forewarning(arena, concurrency, [pilot, opponent])) as progress:
        result = duel(
            pilot,
            opponent,
            options.sources(files),
            total=total,
            seed=seed,
            pilot_args=first,
            opponent_args=second,
            format=format,
            arena=arena.value,
            concurrency=concurrency,
            move_timeout=move_timeout,
            replays=replays,
            progress=progress,
        )
    terminal.deliver(result, show_duel, out)
