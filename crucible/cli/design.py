"""`crucible design`."""

import contextlib
from pathlib import Path
from typing import Annotated, Any

import typer

from crucible import defaults
from crucible.cli import options, terminal
from crucible.cli.delivery import deliver, resumable
from crucible.cli.estimate import forewarning
from crucible.cli.options import option
from crucible.cli.progress import showing_progress
from crucible.errors import UsageError


@resumable
def command(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="A Team to start from, of any size. - is stdin."),
    ] = None,
    keep: Annotated[
        list[str] | None,
        option("WHAT", "Species to keep; Species:set for its exact set; or a file of sets."),
    ] = None,
    ban: Annotated[list[str] | None, option("SPECIES", "Species to leave out.")] = None,
    max_changes: Annotated[
        int | None, option("N", "The most members to alter or replace. A new lead counts too.")
    ] = None,
    population: Annotated[int, option("N", "Teams kept to breed from.")] = defaults.POPULATION,
    generations: Annotated[int | None, option("N", "[default: until --max-battles]")] = None,
    battles: options.Battles = None,
    max_battles: Annotated[int | None, options.max_battles(**defaults.DESIGN_BATTLES)] = None,
    sparring: Annotated[
        int | None,
        option(
            "N", f"Generated opponents, against over-preparing.  [default: {defaults.SPARRING}]"
        ),
    ] = None,
    usage: Annotated[str | None, option("FILE", "Smogon's usage statistics, to draw on.")] = None,
    gauntlet: options.Gauntlet = None,
    holdout: Annotated[
        str | None,
        option("NAME|PATH", "A Gauntlet to be judged on alone.  [default: g1, or a quarter of it]"),
    ] = None,
    model: options.Model = None,
    effort: options.Effort = defaults.EFFORT,
    no_llm: options.NoLlm = False,
    base_url: options.BaseUrl = None,
    max_cost: options.MaxCost = None,
    no_cache: options.NoCache = False,
    seed: options.Seed = defaults.SEED,
    out: options.Out = Path("poke-crucible-design.json"),
    pastes: Annotated[
        Path | None, option("FILE", "Where to write the winners.  [default: --out, with .txt]")
    ] = None,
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
    """Evolve Teams from yours, or from nothing, and measure the best of each style afresh.

    Ctrl-C gives the best so far.
    """
    scripts = options.files_of(pilot, model)
    inputs = [file, gauntlet, holdout, usage, *(keep or ()), *scripts]
    options.require_safe_out(out, inputs)
    pastes = pastes or _beside(out)
    if pastes:
        options.require_safe_out(pastes, inputs, "--pastes")
        if pastes.expanduser().resolve() == out.expanduser().resolve():
            raise UsageError(
                "--out and --pastes are the same file. Choose another for one of them."
            )
    from crucible.cli.designs import show_design
    from crucible.designer.designing import design

    with showing_progress(
        forewarning(arena, concurrency, cluster, [pilot]), at_most=True
    ) as progress:
        result = design(
            options.sources([file]) if file else None,
            population=population,
            generations=generations,
            battles=battles,
            max_battles=max_battles,
            sparring=sparring,
            keep=keep or (),
            ban=ban or (),
            max_changes=max_changes,
            usage=usage,
            gauntlet=gauntlet,
            holdout=holdout,
            model=model,
            llm=not no_llm,
            effort=effort,
            base_url=base_url,
            max_cost=max_cost,
            cache=not no_cache,
            seed=seed,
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
            on_generation=_say,
        )
    try:
        deliver(result, show_design, out)
    finally:
        if pastes:
            result.save_pastes(pastes)
            terminal.complain(f"Saved the pastes in {pastes}")


def _beside(out: Path) -> Path | None:
    """Nothing goes beside a device or a pipe, or over a file that no design wrote."""
    out = out.expanduser()
    if out.exists() and not out.is_file():
        return None
    path = out.with_suffix(".txt") if out.suffix == ".json" else out.with_name(f"{out.name}.txt")
    with contextlib.suppress(OSError), path.open("rb") as file:
        if not file.readline(200).rstrip().endswith(b"/Design 1 ==="):
            raise UsageError(f"The pastes would overwrite {path}. Choose a file with --pastes.")
    return path


def _say(row: dict[str, Any]) -> None:
    terminal.complain(
        f"Generation {row['generation']}: best fitness {row['best_fitness']:.1%}, mean "
        f"{row['mean_fitness']:.1%}, {row['tried']:,} Teams tried"
    )
