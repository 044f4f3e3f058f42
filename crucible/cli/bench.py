"""`crucible bench`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from crucible.cli import options, terminal
from crucible.errors import InputError
from crucible.evaluation import options as defaults

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Do models choose what strong humans chose? Scrape, make Scenarios, eval, rank.",
    short_help="Do models choose what strong humans chose?",
)

_SCENARIOS = Path("data/scenarios/scenarios.json")
_MOST_INSTRUCTIONS = 1 << 20  # Bytes that are read.


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


_Seed = Annotated[str, _option("TEXT", "Any text. The same seed gives the same draws.")]


@app.command()
def scrape(
    format: Annotated[str, _option("ID", "A Showdown format, such as gen9vgc2025regi.")],
    count_per_bin: Annotated[int, _option("N", "Replays in each bin.")] = defaults.DEFAULT_PER_BIN,
    min_rating: Annotated[
        int | None, _option("N", f"The lower player's.  [default: {defaults.DEFAULT_MIN_RATING}]")
    ] = None,
    bins: Annotated[
        str | None, _option("N,N,...", "Where each begins.  [default: --min-rating, and 100 more]")
    ] = None,
    out: Annotated[Path, _option("DIR", "Each format gets a folder in it.")] = Path(
        defaults.DEFAULT_REPLAYS
    ),
    max_pages: Annotated[int, _option("N", "The most pages to search.")] = defaults.DEFAULT_PAGES,
    base_url: Annotated[str | None, _option("URL", "A mirror of the replay site.")] = None,
    delay: Annotated[float, _option("SECONDS", "Between requests.")] = 1.0,
) -> None:
    """Fetch recent replays, by rating bin. Run it again to go on."""
    from crucible import bench

    with terminal.progress(unit="replays") as progress:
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
        _option(
            "PATH", f"Replays, or a folder. Repeatable.  [default: {defaults.DEFAULT_REPLAYS}]"
        ),
    ] = None,
    per_replay: Annotated[int, _option("N", "The most from one.")] = defaults.DEFAULT_PER_REPLAY,
    min_rating: Annotated[int | None, _option("N", "Pass over lower and unrated games.")] = None,
    bins: Annotated[
        str | None, _option("N,N,...", "Where each begins.  [default: every hundred]")
    ] = None,
    seed: _Seed = defaults.DEFAULT_SEED,
    out: options.Out = _SCENARIOS,
) -> None:
    """Pick decision points from replays: JSON, logs or downloaded pages."""
    sources = source or [Path(defaults.DEFAULT_REPLAYS)]
    options.require_safe_out(out, [*map(str, sources)])
    from crucible import bench
    from crucible.cli.benches import show_scenarios

    with terminal.progress(unit="files") as progress:
        result = bench.scenarios(
            sources,
            per_replay=per_replay,
            min_rating=min_rating,
            bins=bins,
            seed=seed,
            progress=progress,
        )
    terminal.deliver(result, show_scenarios, out)


@app.command("eval")
def evaluate(
    model: Annotated[
        list[str],
        _option(
            "NAME",
            "random, max-damage, rules, search, file.py:name, or PROVIDER:ID with openrouter, "
            "anthropic, openai, claude-code, typesafe, perplexity or openrouter-decisions. "
            "Repeatable.",
        ),
    ],
    input: Annotated[Path, _option("FILE", "What scenarios wrote.")] = _SCENARIOS,
    limit: Annotated[int | None, _option("N", "Ask about only so many Scenarios.")] = None,
    instructions: Annotated[Path | None, _option("FILE", "Your own, in place of ours.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show a prompt and the likely cost, and ask nothing.")
    ] = False,
    effort: options.Effort = "low",
    base_url: options.BaseUrl = None,
    max_cost: options.MaxCost = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Ask everything afresh.")] = False,
    seed: _Seed = defaults.DEFAULT_SEED,
    out: Annotated[Path, _option("DIR", "The folder of runs.")] = Path(defaults.DEFAULT_RUNS),
    concurrency: Annotated[
        int, _option("N", "Requests at once, to each model.")
    ] = defaults.DEFAULT_REQUESTS,
) -> None:
    """Ask models about the Scenarios. Run it again to go on: no answer is paid for twice."""
    from crucible import bench
    from crucible.cli.benches import show_ranking

    shared: dict[str, Any] = {
        "out": out,
        "limit": limit,
        "instructions": instructions and _text_in(instructions),
        "effort": effort,
        "base_url": base_url,
        "cache": not no_cache,
        "seed": seed,
    }
    if dry_run:
        terminal.console().print(repr(bench.preview(input, model, **shared)), soft_wrap=True)
        return
    with terminal.progress(unit="answers") as progress:
        try:
            result = bench.evaluate(
                input,
                model,
                max_cost=max_cost,
                concurrency=concurrency,
                progress=progress,
                **shared,
            )
        except KeyboardInterrupt:
            terminal.complain("The answers so far are kept. Run the same command to go on.")
            raise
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
            help=f"Runs, a version, a bin or summaries.  [default: {defaults.DEFAULT_RUNS}]",
        ),
    ] = None,
    seed: _Seed = defaults.DEFAULT_SEED,
    out: options.Out = Path("poke-crucible-ranking.json"),
) -> None:
    """Rate the models that eval has asked, head to head."""
    sources = source or [Path(defaults.DEFAULT_RUNS)]
    options.require_safe_out(out, [*map(str, sources)])
    from crucible import bench
    from crucible.cli.benches import show_ranking

    terminal.deliver(bench.rank(sources, seed=seed), show_ranking, out)


def _text_in(path: Path) -> str:
    from crucible.teams.text import text_of

    try:
        with path.expanduser().open("rb") as file:
            return text_of(file.read(_MOST_INSTRUCTIONS))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
