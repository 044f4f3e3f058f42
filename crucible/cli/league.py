"""`crucible league`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

import crucible
from crucible.cli.delivery import deliver
from crucible.cli.flags import Deciders, Out, takes_flags
from crucible.cli.outputs import Output, require_safe_out
from crucible.cli.progress import showing_progress
from crucible.run.options import LeagueOptions, ProbeOptions, StudyOptions

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="How well do models choose against Emerald's Elite Four? Run, study, probe.",
    short_help="Send models through Emerald's Elite Four.",
)

_RUN = Path("poke-crucible-league.json")


@app.command()
@takes_flags
def run(model: Deciders, out: Out = Output(_RUN), **options: Unpack[LeagueOptions]) -> None:
    """Send models through the five battles, with no healing between. Run it again to go on."""
    with showing_progress(options, unit="runs"):
        result = crucible.league.run(model, **options)
    deliver(result, out)


@app.command()
@takes_flags
def study(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="See examples/league.")],
    out: Out = Output("poke-crucible-study.json"),
    **options: Unpack[StudyOptions],
) -> None:
    """Seal a study's predictions, play it, and judge them. Run it again to go on."""
    require_safe_out(out, [f"{file}.seal"])
    with showing_progress(options, unit="runs"):
        result = crucible.league.study(file, **options)
    deliver(result, out)


@app.command()
@takes_flags
def probe(
    model: Deciders,
    file: Annotated[
        Path, typer.Argument(metavar="RESULT.json", help="What run or study wrote.")
    ] = _RUN,
    out: Out = Output("poke-crucible-probe.json"),
    **options: Unpack[ProbeOptions],
) -> None:
    """Ask models about the same logged decisions, with HP and potions varied."""
    with showing_progress(options, unit="answers"):
        result = crucible.league.probe(file, model, **options)
    deliver(result, out)
