"""`crucible doctor`."""

import typer


def command() -> None:
    """Check the installation, install Showdown if it is missing, and play one battle."""
    from crucible.evaluation.checkup import checkup

    healthy = True
    for finding in checkup():
        typer.echo(f"{'ok' if finding.ok else 'FAILED':7}{finding.part:10}{finding.detail}")
        healthy &= finding.ok
    raise typer.Exit(0 if healthy else 1)
