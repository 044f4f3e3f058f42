"""`crucible league`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Unpack

import typer

import crucible
from crucible import defaults
from crucible.cli.delivery import deliver
from crucible.cli.options import (
    Deciders,
    Instructions,
    Out,
    option,
    sources,
    takes_flags,
)
from crucible.cli.outputs import Output, require_safe_out
from crucible.cli.progress import showing_progress
from crucible.errors import UsageError
from crucible.run.options import DeciderOptions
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


_AT_ONCE = {
    "concurrency": Annotated[
        int | None,
        option(
            "N",
            f"Requests at once to each model, or cores for our own.  "
            f"[default: {defaults.REQUESTS}, or the usable cores]",
        ),
    ]
}


@app.command()
@takes_flags(_AT_ONCE)
def run(
    model: Deciders,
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
    instructions: Instructions = None,
    out: Out = Output(_RUN),
    **options: Unpack[DeciderOptions],
) -> None:
    """Send models through the five battles, with no healing between. Run it again to go on."""

    with showing_progress(options, unit="runs"):
        result = crucible.league.run(
            model,
            seeds=seeds,
            threat_notes=threat_notes,
            bag=None if bag is None else ",".join(bag),
            party=None if party is None else sources([party]),
            style=style.value,
            instructions=text_in(instructions) if instructions else None,
            **options,
        )
    deliver(result, out)


@app.command()
@takes_flags(
    _AT_ONCE | {"seed": Annotated[str | None, option("TEXT", "In place of the file's.")]}, seed=None
)
def study(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="See examples/league.")],
    out: Out = Output("poke-crucible-study.json"),
    **options: Unpack[DeciderOptions],
) -> None:
    """Seal a study's predictions, play it, and judge them. Run it again to go on."""
    require_safe_out(out, [f"{file}.seal"])

    with showing_progress(options, unit="runs"):
        result = crucible.league.study(file, **options)
    deliver(result, out)


@app.command()
@takes_flags(_AT_ONCE)
def probe(
    model: Deciders,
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
    out: Out = Output("poke-crucible-probe.json"),
    **options: Unpack[DeciderOptions],
) -> None:
    """Ask models about the same logged decisions, with HP and potions varied."""

    with showing_progress(options, unit="answers"):
        result = crucible.league.probe(
            file,
            model,
            decisions=decisions,
            hp=_numbers("--hp", hp),
            potions=_numbers("--potions", potions),
            **options,
        )
    deliver(result, out)


def _numbers(flag: str, text: str) -> list[int]:
    try:
        return [int(part) for part in text.replace("%", "").replace(",", " ").split()]
    except ValueError:
        raise UsageError(f"{flag} takes whole numbers, as in 10,50, not {text!r:.40}.") from None
