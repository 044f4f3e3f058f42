"""The `crucible` command: a module for each subcommand, with shared `options`, `progress` and
`delivery`, which write to the `terminal`.

Modules here import the library inside their functions, so that `--help` answers at once.
"""

import sys

import typer

from crucible.cli import (
    bench,
    compare,
    critique,
    design,
    doctor,
    duel,
    evaluate,
    gauntlet,
    league,
    report,
    terminal,
    verify,
)
from crucible.errors import CrucibleError, UsageError
from crucible.version import VERSION

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command("eval", short_help="Rank Teams by Strength: how often they win.")(evaluate.command)
app.command("compare", short_help="Is a variant better than the first Team?")(compare.command)
app.command("critique", short_help="Why a Team loses, and fixes, simulated.")(critique.command)
app.command("report", short_help="Any result as one HTML page.")(report.command)
app.command("design", short_help="Evolve Teams, from yours or from nothing.")(design.command)
app.command("duel")(duel.command)
app.command("verify")(verify.command)
app.add_typer(bench.app, name="bench")
app.add_typer(league.app, name="league")
app.add_typer(gauntlet.app, name="gauntlet")
app.command("doctor", short_help="Check the installation, and say what is missing.")(doctor.command)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"crucible {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """How good is this Gen 3 OU team? One fixed Pilot plays masses of battles to find out."""


def main() -> None:
    """Exits with 0 on success, 1 on failure or refused input, and 2 on wrong usage."""
    terminal.prepare()
    try:
        app(prog_name="crucible")
    except CrucibleError as error:
        terminal.complain(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
