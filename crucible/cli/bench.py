"""`crucible bench`."""

import sys
from pathlib import Path
from typing import Annotated, Unpack

import typer

import crucible
from crucible import defaults
from crucible.cli import terminal
from crucible.cli.delivery import deliver, show
from crucible.cli.options import (
    Deciders,
    Instructions,
    Out,
    Seed,
    option,
    takes_flags,
)
from crucible.cli.outputs import Output, require_safe_out
from crucible.cli.progress import showing_progress
from crucible.run.options import DeciderOptions, ProgressOptions
from crucible.util.text import text_in

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Do models choose what strong humans chose? Scrape, make Scenarios, eval, rank.",
    short_help="Do models choose what strong humans chose?",
)

_SCENARIOS = Path("data/scenarios/scenarios.json")


@app.command()
@takes_flags(saves_a_file=False)
def scrape(
    format: Annotated[str, option("ID", "A Showdown format, such as gen9vgc2025regi.")],
    count_per_bin: Annotated[int, option("N", "Replays in each bin.")] = defaults.PER_BIN,
    min_rating: Annotated[
        int | None, option("N", f"The lower player's.  [default: {defaults.MIN_RATING}]")
    ] = None,
    bins: Annotated[
        str | None,
        option(
            "N,N,...", "The ratings at which bins begin.  [default: --min-rating, and 100 more]"
        ),
    ] = None,
    out: Annotated[Path, option("DIR", "Each format gets a folder in it.")] = Path(
        defaults.REPLAYS
    ),
    max_pages: Annotated[int, option("N", "The most pages to search.")] = defaults.PAGES,
    base_url: Annotated[str | None, option("URL", "A mirror of the replay site.")] = None,
    delay: Annotated[float, option("SECONDS", "Between requests.")] = 1.0,
    **options: Unpack[ProgressOptions],
) -> None:
    """Fetch recent replays, by rating bin. Run it again to go on."""

    with showing_progress(options, unit="replays"):
        found = crucible.bench.scrape(
            format,
            count_per_bin=count_per_bin,
            min_rating=min_rating,
            bins=bins,
            out=out,
            max_pages=max_pages,
            base_url=base_url,
            delay=delay,
            **options,
        )
    counts = (f"{label}: {n:,} of {found.wanted:,} replays" for label, n in found.counts.items())
    terminal.console().print("\n".join([*counts, *found.notes]))
    terminal.complain(f"Saved {found.fetched:,} new replays in {found.folder}")


@app.command()
@takes_flags()
def scenarios(
    source: Annotated[
        list[Path] | None,
        option("PATH", f"Replays, or a folder. Repeatable.  [default: {defaults.REPLAYS}]"),
    ] = None,
    per_replay: Annotated[int, option("N", "The most from one.")] = defaults.PER_REPLAY,
    min_rating: Annotated[int | None, option("N", "Pass over lower and unrated games.")] = None,
    bins: Annotated[
        str | None, option("N,N,...", "The ratings at which bins begin.  [default: every hundred]")
    ] = None,
    seed: Seed = defaults.SEED,
    out: Out = Output(_SCENARIOS),
    **options: Unpack[ProgressOptions],
) -> None:
    """Pick decision points from replays: JSON, logs or downloaded pages."""
    sources = source or [Path(defaults.REPLAYS)]
    require_safe_out(out, [*map(str, sources)])

    with showing_progress(options, unit="files"):
        result = crucible.bench.scenarios(
            sources, per_replay=per_replay, min_rating=min_rating, bins=bins, seed=seed, **options
        )
    deliver(result, out)


@app.command("eval")
@takes_flags(
    {"concurrency": Annotated[int, option("N", "Requests at once, to each model.")]},
    saves_a_file=False,
    concurrency=defaults.REQUESTS,
)
def evaluate(
    model: Deciders,
    input: Annotated[Path, option("FILE", "What scenarios wrote.")] = _SCENARIOS,
    limit: Annotated[int | None, option("N", "Ask about only so many Scenarios.")] = None,
    instructions: Instructions = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show a prompt and the likely cost, and ask nothing.")
    ] = False,
    out: Annotated[Path, option("DIR", "The folder of runs.")] = Path(defaults.RUNS),
    **options: Unpack[DeciderOptions],
) -> None:
    """Ask models about the Scenarios. Run it again to go on: no answer is paid for twice."""

    text = text_in(instructions) if instructions else None
    if dry_run:
        preview = crucible.bench.preview(
            input, model, out=out, limit=limit, instructions=text, **options
        )
        terminal.console().print(repr(preview), soft_wrap=True)
        return
    with showing_progress(options, unit="answers"):
        result = crucible.bench.evaluate(
            input, model, out=out, limit=limit, instructions=text, **options
        )
    show(result)
    terminal.complain(f"Saved the summaries in {out / result.version}")
    if not result._record.is_clean():
        sys.exit(1)


@app.command()
def rank(
    source: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH",
            help=f"Runs, a version, a bin or summaries.  [default: {defaults.RUNS}]",
        ),
    ] = None,
    seed: Seed = defaults.SEED,
    out: Out = Output("poke-crucible-ranking.json"),
) -> None:
    """Rate the models that eval has asked, head to head."""
    sources = source or [Path(defaults.RUNS)]
    require_safe_out(out, [*map(str, sources)])

    deliver(crucible.bench.rank(sources, seed=seed), out)
