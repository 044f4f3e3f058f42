"""`crucible league`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from crucible import defaults
from crucible.cli import options
from crucible.cli.delivery import deliver, resumable
from crucible.cli.options import option
from crucible.cli.progress import showing_progress
from crucible.errors import UsageError
from crucible.util.text import text_in

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="How well do models choose against Emerald's Elite Four? Run, study, probe.",
    short_help="Send models through Emerald's Elite Four.",
)

_RUN = Path("poke-crucible-league.json")


class _Style(StrEnum):
    SHIFT = "shift"
    SET = "set"


_AtOnce = Annotated[
    int | None,
    option(
        "N",
        f"Requests at once to each model, or cores for our own.  "
        f"[default: {defaults.REQUESTS}, or the usable cores]",
    ),
]


@app.command()
@resumable
def run(
    model: options.Deciders,
    seeds: Annotated[int, option("N", "Runs for each model.")] = defaults.SEEDS,
    threat_notes: Annotated[
        bool,
        typer.Option(
            "--threat-notes",
            help="Say who moves first and whether the foe can KO, from the foe's true moves.",
        ),
    ] = False,
    bag: Annotated[
        list[str] | None,
        option(
            "ITEMS",
            'Such as "Hyper Potion=3, Revive=2", or none.  '
            "[default: 10 Hyper Potions, 3 Full Restores]",
        ),
    ] = None,
    party: Annotated[str | None, option("FILE", "A paste of your own party.")] = None,
    style: Annotated[
        _Style, typer.Option(case_sensitive=False, help="Shift offers a free switch after a KO.")
    ] = _Style.SHIFT,
    instructions: options.Instructions = None,
    effort: options.Effort = defaults.EFFORT,
    base_url: options.BaseUrl = None,
    max_cost: options.MaxCost = None,
    no_cache: options.AskAfresh = False,
    seed: options.Seed = defaults.SEED,
    out: options.Out = _RUN,
    concurrency: _AtOnce = None,
) -> None:
    """Send models through the five battles, with no healing between. Run it again to go on."""
    options.require_safe_out(out, [party, str(instructions or ""), *options.files_of(*model)])
    from crucible import league
    from crucible.cli.leagues import show_league

    with showing_progress(unit="runs") as progress:
        result = league.run(
            model,
            seeds=seeds,
            threat_notes=threat_notes,
            bag=None if bag is None else ",".join(bag),
            party=None if party is None else options.sources([party]),
            style=style.value,
            instructions=text_in(instructions) if instructions else None,
            effort=effort,
            base_url=base_url,
            max_cost=max_cost,
            cache=not no_cache,
            seed=seed,
            concurrency=concurrency,
            progress=progress,
        )
    deliver(result, show_league, out)


@app.command()
@resumable
def study(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="See examples/league.")],
    effort: options.Effort = defaults.EFFORT,
    base_url: options.BaseUrl = None,
    max_cost: options.MaxCost = None,
    no_cache: options.AskAfresh = False,
    seed: Annotated[str | None, option("TEXT", "In place of the file's.")] = None,
    out: options.Out = Path("poke-crucible-study.json"),
    concurrency: _AtOnce = None,
) -> None:
    """Seal a study's predictions, play it, and judge them. Run it again to go on."""
    options.require_safe_out(out, [str(file), f"{file}.seal"])
    from crucible import league
    from crucible.cli.leagues import show_study

    with showing_progress(unit="runs") as progress:
        result = league.study(
            file,
            effort=effort,
            base_url=base_url,
            max_cost=max_cost,
            cache=not no_cache,
            seed=seed,
            concurrency=concurrency,
            progress=progress,
        )
    deliver(result, show_study, out)


@app.command()
@resumable
def probe(
    model: options.Deciders,
    file: Annotated[
        Path, typer.Argument(metavar="RESULT.json", help="What run or study wrote.")
    ] = _RUN,
    decisions: Annotated[int, option("N", "How many to draw.")] = defaults.PROBED,
    hp: Annotated[str, option("N,N,...", "The active Pokémon's HP, in percent.")] = ",".join(
        map(str, defaults.PROBED_HP)
    ),
    potions: Annotated[str, option("N,N,...", "The Hyper Potions left.")] = ",".join(
        map(str, defaults.PROBED_POTIONS)
    ),
    effort: options.Effort = defaults.EFFORT,
    base_url: options.BaseUrl = None,
    max_cost: options.MaxCost = None,
    no_cache: options.AskAfresh = False,
    seed: options.Draws = defaults.SEED,
    out: options.Out = Path("poke-crucible-probe.json"),
    concurrency: _AtOnce = None,
) -> None:
    """Ask models about the same logged decisions, with HP and potions varied."""
    options.require_safe_out(out, [str(file), *options.files_of(*model)])
    from crucible import league
    from crucible.cli.leagues import show_probe

    with showing_progress(unit="answers") as progress:
        result = league.probe(
            file,
            model,
            decisions=decisions,
            hp=_numbers("--hp", hp),
            potions=_numbers("--potions", potions),
            effort=effort,
            base_url=base_url,
            max_cost=max_cost,
            cache=not no_cache,
            seed=seed,
            concurrency=concurrency,
            progress=progress,
        )
    deliver(result, show_probe, out)


def _numbers(flag: str, text: str) -> list[int]:
    try:
        return [int(part) for part in text.replace("%", "").replace(",", " ").split()]
    except ValueError:
        raise UsageError(f"{flag} takes whole numbers, as in 10,50, not {text!r:.40}.") from None
