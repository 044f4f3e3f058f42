"""`crucible report`."""

from pathlib import Path
from typing import Annotated

import typer

from crucible.cli import options, terminal


def command(
    file: Annotated[
        Path, typer.Argument(metavar="RESULT.json", help="What another command's --out wrote.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Where to write the page.  [default: the result's name, as .html]"
        ),
    ] = None,
) -> None:
    """Write any result as one HTML page, which needs no network."""
    from crucible.loading import load

    result = load(file)
    out = out or file.with_suffix(".html")
    options.require_safe_out(out, [str(file)])
    result.report(out)
    terminal.complain(f"Saved {out}")
