"""`crucible bench`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from crucible import defaults
from crucible.cli import options, terminal
from crucible.cli.delivery import deliver, resumable
from crucible.cli.options import option
from crucible.cli.progress import showing_progress
from crucible.util.text import text_in

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Do models choose what strong humans chose? Scrape, make Scenarios, eval, rank.",
    short_help="Do models choose what strong humans chose?",
)

_SCENARIOS = Path("data/scenarios/scenarios.json")


@app.command()
def scrape(
    format: Annotated[str, option("ID", "A Showdown format, such as gen9vgc2025regi.")],
    count_per_bin: Annotated[int, option("N", "Replays in each bin.")] = defaults.PER_BIN,
    min_rating: Annotated[
        int | None, option("N", f"The lower player's.  [default: {defaults.MIN_RATING}]")
    ] = None,
    bins: Annotated[
        str | None, option("N,N,...", "Where each begins.  [default: --min-rating, and 100 more]")
    ] = None,
    out: Annotated[Path, option("DIR", "Each format gets a folder in it.")] = Path(
        defaults.REPLAYS
    ),
    max_pages: Annotated[int, option("N", "The most pages to search.")] = defaults.PAGES,
    base_url: Annotated[str | None, option("URL", "A mirror of the replay site.")] = None,
    delay: Annotated[float, option("SECONDS", "Between requests.")] = 1.0,
) -> None:
    """Fetch recent replays, by rating bin. Run it again to go on."""
    from crucible import bench

    with showing_progress(unit="replays") as progress:
        found = bench.scrape(
            format,
            count_per_bin=count_per_bin,
            min_rating=min_rating,
            bins=bins,
            out=out,
            max_pages=max_pages,
            base_url=base_url,
            delay=delay,
            progress=progress,
        )
    counts = (f"{label}: {n:,} of {found.wanted:,} replays" for label, n in found.counts.items())
    terminal.console().print("\n".join([*counts, *found.notes]))
    terminal.complain(f"Saved {found.fetched:,} new replays in {found.folder}")


@app.command()
def scenarios(
    source: Annotated[
        list[Path] | None,
        option("PATH", f"Replays, or a folder. Repeatable.  [default: {defaults.REPLAYS}]"),
    ] = None,
    per_replay: Annotated[int, option("N", "The most from one.")] = defaults.PER_REPLAY,
    min_rating: Annotated[int | None, option("N", "Pass over lower and unrated games.")] = None,
    bins: Annotated[
        str | None, option("N,N,...", "Where each begins.  [default: every hundred]")
    ] = None,
    seed: options.Draws = defaults.SEED,
    out: options.Out = _SCENARIOS,
) -> None:
    """Pick decision points from replays: JSON, logs or downloaded pages."""
    sources = source or [Path(defaults.REPLAYS)]
    options.require_safe_out(out, [*map(str, sources)])
    from crucible import bench
    from crucible.cli.benches import show_scenarios

    with showing_progress(unit="files") as progress:
        result = bench.scenarios(
            sources,
            per_replay=per_replay,
            min_rating=min_rating,
            bins=bins,
            seed=seed,
            progress=progress,
        )
    deliver(result, show_scenarios, out)


@app.command("eval")
@resumable
def evaluate(
    model: options.Deciders,
    input: Annotated[Path, option("FILE", "What scenarios wrote.")] = _SCENARIOS,
    limit: Annotated[int | None, option("N", "Ask about only so many Scenarios.")] = None,
    instructions: options.Instructions = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show a prompt and the likely cost, and ask nothing.")
    ] = False,
    effort: options.Effort = defaults.EFFORT,
    base_url: options.BaseUrl = None,
    max_cost: options.MaxCost = None,
    no_cache: options.AskAfresh = False,
    seed: options.Draws = defaults.SEED,
    out: Annotated[Path, option("DIR", "The folder of runs.")] = Path(defaults.RUNS),
    concurrency: Annotated[
        int, option("N", "Requests at once, to each model.")
    ] = defaults.REQUESTS,
) -> None:
    """Ask models about the Scenarios. Run it again to go on: no answer is paid for twice."""
    from crucible import bench
    from crucible.cli.benches import show_ranking

    shared: dict[str, Any] = {
        "out": out,
        "limit": limit,
        "instructions": instructions and text_in(instructions),
        "effort": effort,
        "base_url": base_url,
        "cache": not no_cache,
        "seed": seed,
    }
    if dry_run:
        terminal.console().print(repr(bench.preview(input, model, **shared)), soft_wrap=True)
        return
    with showing_progress(unit="answers") as progress:
        result = bench.evaluate(
            input, model, max_cost=max_cost, concurrency=concurrency, progress=progress, **shared
        )
    show_ranking(terminal.console(), result._record)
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
    seed: options.Draws = defaults.SEED,
    out: options.Out = Path("poke-crucible-ranking.json"),
) -> None:
    """Rate the models that eval has asked, head to head."""
    sources = source or [Path(defaults.RUNS)]
    options.require_safe_out(out, [*map(str, sources)])
    from crucible import bench
    from crucible.cli.benches import show_ranking

    deliver(bench.rank(sources, seed=seed), show_ranking, out)
