"""`crucible bench`."""

import sys
from pathlib import Path
from typing import Annotated, Unpack

import typer

import crucible
from crucible import defaults
from crucible.cli import terminal
from crucible.cli.delivery import deliver, show
from crucible.cli.flags import Deciders, Out, takes_flags
from crucible.cli.outputs import Output, require_safe_out
from crucible.cli.progress import showing_progress
from crucible.run.options import BenchOptions, ScenariosOptions, ScrapeOptions
from crucible.run.shared_options import SeedOptions

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Do models choose what strong humans chose? Scrape, make Scenarios, eval, rank.",
    short_help="Do models choose what strong humans chose?",
)

_SCENARIOS = Path("data/scenarios/scenarios.json")


@app.command()
@takes_flags
def scrape(
    format: Annotated[
        str, typer.Option(metavar="ID", help="A Showdown format, such as gen9vgc2025regi.")
    ],
    **options: Unpack[ScrapeOptions],
) -> None:
    """Fetch recent replays, by rating bin. Run it again to go on."""
    with showing_progress(options, unit="replays"):
        found = crucible.bench.scrape(format, **options)
    counts = (f"{label}: {n:,} of {found.wanted:,} replays" for label, n in found.counts.items())
    terminal.console().print("\n".join([*counts, *found.notes]))
    terminal.complain(f"Saved {found.fetched:,} new replays in {found.folder}")


@app.command()
@takes_flags
def scenarios(
    source: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help=f"Replays, or a folder. Repeatable.  [default: {defaults.REPLAYS}]"
        ),
    ] = None,
    out: Out = Output(_SCENARIOS),
    **options: Unpack[ScenariosOptions],
) -> None:
    """Pick decision points from replays: JSON, logs or downloaded pages."""
    sources = source or [Path(defaults.REPLAYS)]
    require_safe_out(out, [*map(str, sources)])
    with showing_progress(options, unit="files"):
        result = crucible.bench.scenarios(sources, **options)
    deliver(result, out)


@app.command("eval")
@takes_flags
def evaluate(
    model: Deciders,
    input: Annotated[Path, typer.Option(metavar="FILE", help="What scenarios wrote.")] = _SCENARIOS,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show a prompt and the likely cost, and ask nothing.")
    ] = False,
    **options: Unpack[BenchOptions],
) -> None:
    """Ask models about the Scenarios. Run it again to go on: no answer is paid for twice."""
    if dry_run:
        preview = crucible.bench.preview(input, model, **options)
        terminal.console().print(repr(preview), soft_wrap=True)
        return
    with showing_progress(options, unit="answers"):
        result = crucible.bench.evaluate(input, model, **options)
    show(result)
    terminal.complain(f"Saved the summaries in {Path(options['out'], result.version)}")
    if not result._record.is_clean():
        sys.exit(1)


@app.command()
@takes_flags
def rank(
    source: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH",
            help=f"Runs, a version, a bin or summaries.  [default: {defaults.RUNS}]",
        ),
    ] = None,
    out: Out = Output("poke-crucible-ranking.json"),
    **options: Unpack[SeedOptions],
) -> None:
    """Rate the models that eval has asked, head to head."""
    sources = source or [Path(defaults.RUNS)]
    require_safe_out(out, [*map(str, sources)])
    deliver(crucible.bench.rank(sources, **options), out)
