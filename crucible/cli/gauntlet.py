"""`crucible gauntlet`: list and show the Gauntlets, and add or deal your own."""

from typing import Annotated, Unpack

import typer

from crucible.cli import terminal
from crucible.cli.flags import takes_flags
from crucible.errors import UsageError
from crucible.run import checks
from crucible.run.shared_options import SeedOptions
from crucible.util.text import quoted

app = typer.Typer(help="List or show the Gauntlets, or make your own.", no_args_is_help=True)


@app.command("list")
def list_() -> None:
    """Show each Gauntlet that --gauntlet takes by name."""
    from crucible.report.terminal import draw
    from crucible.results.outline import Table
    from crucible.teams import list_gauntlets

    rows = ([each.version, str(each.teams or ""), each.about] for each in list_gauntlets())
    draw(terminal.console(), Table(["Gauntlet", "Teams", "About"], rows, words=["About"]))


@app.command()
def add(
    name: Annotated[
        str,
        typer.Argument(
            metavar="NAME", help="What to call it. The name g2 fills g2's cache from a folder."
        ),
    ],
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE",
            help="Files, folders, pokepast.es or psim.us links, or - for stdin. Or a scouting.",
        ),
    ],
    weight: Annotated[
        list[str] | None,
        typer.Option(metavar="TEAM=NUMBER", help="How much a Team counts (default 1). Repeatable."),
    ] = None,
    archetype: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEAM=NAME",
            help="A Team's Archetype (default: the folder in its header). Repeatable.",
        ),
    ] = None,
) -> None:
    """Keep some Teams as a Gauntlet of your own, versioned by its contents."""
    from crucible.results.result import Result
    from crucible.run import entries
    from crucible.showdown.server import Server
    from crucible.teams import add_gauntlet

    weights = {team: _number(text) for team, text in _by_team("--weight", weight, "2").items()}
    archetypes = _by_team("--archetype", archetype, "Stall")
    source = checks.sources(files)
    if len(files) == 1 and isinstance(scouting := entries.loaded_if_scouting(files[0]), Result):
        scouted = entries.scouted_opponents(scouting)
        source = {each.name: each.paste for each in scouted}
        weights = {each.name: each.weight for each in scouted} | weights
        archetypes = {each.name: each.archetype for each in scouted} | archetypes
    with Server() as server:
        gauntlet = add_gauntlet(name, source, server, weights=weights, archetypes=archetypes)

    for note in gauntlet.notes:
        terminal.complain(note)
    for refusal in gauntlet.refusals:
        terminal.complain("\n  ".join([f"Left out {refusal.team}:", *refusal.problems]))
    count = len(gauntlet.opponents)
    typer.echo(f"Added {gauntlet.version}, with {count} Team{'s' if count > 1 else ''}.")
    if gauntlet.refusals:
        raise typer.Exit(1)


@app.command()
@takes_flags
def deal(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")],
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="Teams to learn from, such as a backup. - is stdin."),
    ] = None,
    usage: Annotated[
        str | None, typer.Option(metavar="FILE", help="Smogon's usage statistics, to learn from.")
    ] = None,
    **options: Unpack[SeedOptions],
) -> None:
    """Make a Gauntlet like g4, of 200 new Teams, in the image of your Teams or of statistics."""
    from crucible.evaluation.deal import deal_gauntlet

    source = checks.sources(files) if files else None
    gauntlet = deal_gauntlet(name, source, usage, checks.seed(options["seed"]))
    typer.echo(f"Dealt {gauntlet.version}, with {len(gauntlet.opponents)} Teams.")


@app.command()
def show(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A Gauntlet, such as g4.")],
    team: Annotated[str | None, typer.Argument(metavar="TEAM", help="One of its Teams.")] = None,
) -> None:
    """Print one Team of a Gauntlet as a paste, or all of them as a backup, for Showdown."""
    from crucible.run import entries
    from crucible.teams.gauntlet import backup_of
    from crucible.teams.spelling import by_key, key, suggestion

    opponents = entries.gauntlet_named(name).opponents
    pastes = {each.team.name: each.team.paste for each in opponents}
    if team is None:
        typer.echo(backup_of(opponents), nl=False)
    elif found := team if team in pastes else by_key(pastes).get(key(team)):
        typer.echo(pastes[found], nl=False)
    else:
        raise UsageError(
            f"That Gauntlet has no Team called {quoted(team)}.{suggestion(team, by_key(pastes))} "
            "Leave the Team out to see them all."
        )


def _by_team(option: str, pairs: list[str] | None, example: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in pairs or ():
        team, _, value = (part.strip() for part in pair.rpartition("="))
        if not team:
            raise UsageError(f'{option} is written as in "My team={example}", not as {pair!r}.')
        if team in values:
            raise UsageError(f"{option} is given twice for {team!r}. Keep one.")
        values[team] = value
    return values


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise UsageError(f"A weight is a number such as 2 or 0.5, not {text!r}.") from None
