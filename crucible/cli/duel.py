"""`crucible duel`."""

from pathlib import Path
from typing import Annotated

import typer

from crucible import defaults
from crucible.cli import options
from crucible.cli.delivery import deliver, resumable
from crucible.cli.estimate import forewarning
from crucible.cli.progress import showing_progress

_FORMS = (
    f"{options.PILOT_FORMS}; or a Decider: random, max-damage, claude-..., PROVIDER:ID such as "
    "openai:ID, or file.py:name"
)


@resumable
def command(
    pilot: Annotated[str, typer.Argument(metavar="PILOT", help=f"The one measured: {_FORMS}.")],
    opponent: Annotated[
        str, typer.Argument(metavar="OPPONENT", help="The other, named in the same way.")
    ],
    files: options.Files = None,
    total: Annotated[int, typer.Option(metavar="N", help="Battles in all.")] = 1000,
    seed: options.Seed = defaults.SEED,
    out: options.Out = Path("poke-crucible-duel.json"),
    replays: options.Replays = None,
    pilot_arg: options.PilotArgs = None,
    opponent_arg: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="As --pilot-arg, for the second of two Players."),
    ] = None,
    effort: options.Effort = defaults.EFFORT,
    base_url: options.BaseUrl = None,
    max_cost: options.MaxCost = None,
    move_timeout: options.MoveTimeout = defaults.MOVE_TIMEOUT,
    format: options.Format = defaults.FORMAT,
    arena: options.Arena = options.ArenaName.SHOWDOWN,
    concurrency: options.Concurrency = None,
    cluster: options.Cluster = None,
    no_resume: options.NoResume = False,
) -> None:
    """Play one Pilot against another, with Teams and sides swapped.

    A Pilot that crashes or runs out of time forfeits that battle. Where a model gives no valid
    answer, a random legal choice is made and counted.
    """
    scripts = options.files_of(pilot, opponent)
    options.require_safe_out(out, [*(files or ()), *scripts])
    from crucible.cli.tables import show_duel
    from crucible.evaluation.duels import duel
    from crucible.models.naming import names_a_decider
    from crucible.pilots.registry import SEARCH, policy_named

    first, second = options.arguments(pilot_arg), options.arguments(opponent_arg)
    if names_a_decider(pilot) or (
        policy_named(pilot) and (pilot != SEARCH.name or "steps" not in first)
    ):
        # These take none, so they can only be meant for the other.
        first, second = {}, first | second
    is_foreseeable = not (names_a_decider(pilot) or names_a_decider(opponent))
    warning = (
        forewarning(arena, concurrency, cluster, [pilot, opponent]) if is_foreseeable else None
    )
    with showing_progress(warning) as progress:
        result = duel(
            pilot,
            opponent,
            options.sources(files),
            total=total,
            seed=seed,
            pilot_args=first,
            opponent_args=second,
            effort=effort,
            base_url=base_url,
            max_cost=max_cost,
            format=format,
            arena=arena.value,
            concurrency=concurrency,
            cluster=cluster,
            resume=not no_resume,
            move_timeout=move_timeout,
            replays=replays,
            progress=progress,
        )
    deliver(result, show_duel, out)
