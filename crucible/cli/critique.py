"""`crucible critique`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from crucible import defaults
from crucible.cli import options
from crucible.cli.delivery import deliver, resumable
from crucible.cli.estimate import forewarning
from crucible.cli.progress import showing_progress


@resumable
def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A result of eval, or a paste. - is stdin.")
    ] = "-",
    team: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which Team, if the file has several.")
    ] = None,
    model: options.Model = None,
    effort: options.Effort = defaults.EFFORT,
    no_llm: options.NoLlm = False,
    base_url: options.BaseUrl = None,
    max_cost: options.MaxCost = None,
    no_cache: options.NoCache = False,
    battles: options.Battles = None,
    max_battles: Annotated[int | None, options.max_battles(**defaults.CRITIQUE_BATTLES)] = None,
    gauntlet: options.Gauntlet = None,
    seed: options.Seed = defaults.SEED,
    out: options.Out = Path("poke-crucible-critique.json"),
    pilot: Annotated[
        str | None,
        typer.Option(
            "--pilot",
            metavar="PILOT",
            help=f"Who plays: {options.PILOT_FORMS}.",
            show_default=f"{defaults.PILOT}, or rules for a result of rules",
        ),
    ] = None,
    pilot_arg: options.PilotArgs = None,
    confirm_with: options.ConfirmWith = None,
    confirm_battles: options.ConfirmBattles = None,
    move_timeout: options.MoveTimeout = defaults.MOVE_TIMEOUT,
    arena: options.Arena = options.ArenaName.ENGINE,
    concurrency: options.Concurrency = None,
    cluster: options.Cluster = None,
    no_resume: options.NoResume = False,
) -> None:
    """Find a Team's weaknesses in the evidence of its battles, and measure a fix for each.

    A paste is evaluated first, with --battles. With no key, or --no-llm, no model is asked.
    """
    scripts = options.files_of(pilot, model)
    options.require_safe_out(out, [file, gauntlet, *scripts])
    from crucible.cli.advice import show_critique
    from crucible.critic.critiquing import critique

    warning = forewarning(arena, concurrency, cluster, [pilot or defaults.PILOT])
    with showing_progress(warning) as progress:
        result = critique(
            _source(file),
            team=team,
            model=model,
            llm=not no_llm,
            effort=effort,
            base_url=base_url,
            max_cost=max_cost,
            cache=not no_cache,
            battles=battles,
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
    deliver(result, show_critique, out)


def _source(file: str) -> Any:
    from crucible.loading import load, looks_like_a_result

    return load(file) if looks_like_a_result(file) else options.sources([file])
