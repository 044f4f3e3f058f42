"""The `crucible` command: options in, results out.

- `commands` has those at the top level, and `bench`, `league` and `gauntlet` each have a group.
- `flags` makes their flags from `run/options.py`. `progress` shows how far one has got.
- `delivery` saves a result to its `outputs`, and shows it on the `terminal`.

The library is imported only once a command runs, so that `--help` answers at once.
"""

import sys

import typer

from crucible.cli import bench, gauntlet, league, terminal
from crucible.cli.commands import app
from crucible.errors import CrucibleError, UsageError
from crucible.util.garbage import collect_sparingly
from crucible.util.notes import listening
from crucible.version import VERSION

app.add_typer(bench.app, name="bench")
app.add_typer(league.app, name="league")
app.add_typer(gauntlet.app, name="gauntlet")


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
    collect_sparingly()
    terminal.prepare()
    try:
        with listening(terminal.complain):
            app(prog_name="crucible")
    except CrucibleError as error:
        terminal.complain(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
