"""The commands for a player's own games: `review` after one, and `scout` and `prepare` before."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Unpack

import typer

import crucible
from crucible import defaults
from crucible.cli.delivery import Second, deliver
from crucible.cli.options import Files, Out, option, sources, takes_flags
from crucible.cli.outputs import Output, second_file
from crucible.cli.progress import showing_progress
from crucible.run.options import BudgetOptions, ResumeOptions, SeedOptions

if TYPE_CHECKING:
    from crucible.results.result import Result

Page = Annotated[
    Path | None, option("FILE", "Where to write the page.  [default: --out, with .html]")
]

_REPLAYS = "Links, downloaded pages, JSON, logs, texts that hold links, or folders. - is stdin."


@takes_flags({"concurrency": Annotated[int | None, option("N", "Turns judged at once.")]})
def review(
    replay: Annotated[list[str], typer.Argument(metavar="REPLAY", help=_REPLAYS)],
    side: Annotated[
        str | None,
        option(
            "p1|p2|NAME",
            "Whose game it is. Put commas between accounts.  [default: both are graded]",
        ),
    ] = None,
    team: Annotated[str | None, option("FILE", "That player's paste, or a backup.")] = None,
    steps: Annotated[int, option("N", "The judge's budget for an option.")] = defaults.REVIEW_STEPS,
    out: Out = Output("poke-crucible-review.json"),
    page: Page = None,
    **options: Unpack[ResumeOptions],
) -> None:
    """Review finished Gen 3 OU games: the turning points, each choice, luck, and the foe's Team.

    Over several games, it also finds the kinds of mistake that a player repeats.
    """
    page_out = _page_for(out, page, [*replay, team or ""])
    with showing_progress(options, unit="turns"):
        result = crucible.review(
            _replays(replay),
            side=side,
            team=sources([team]) if team else None,
            steps=steps,
            **options,
        )
    _deliver(result, out, page_out)


@takes_flags()
def scout(
    player: Annotated[list[str], option("NAME", "The opponent. Repeat it for other accounts.")],
    replay: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="REPLAY",
            help=f"{_REPLAYS} With none, Showdown's site is searched.",
            show_default=False,
        ),
    ] = None,
    games: Annotated[int, option("N", "The most to take from a search.")] = defaults.SCOUTED_GAMES,
    base_url: Annotated[str | None, option("URL", "A mirror of the replay site.")] = None,
    delay: Annotated[float, option("SECONDS", "Between requests.")] = 1.0,
    out: Out = Output("poke-crucible-scouting.json"),
    page: Page = None,
    **options: Unpack[SeedOptions],
) -> None:
    """Work out an opponent's Teams, and their habits, from their Gen 3 OU replays.

    The result can be given to prepare, and wherever a Gauntlet can.
    """
    page_out = _page_for(out, page, replay or [])
    with showing_progress(options, unit="games"):
        result = crucible.scout(
            _replays(replay) if replay else None,
            player=player,
            games=games,
            base_url=base_url,
            delay=delay,
            **options,
        )
    _deliver(result, out, page_out)


@takes_flags(
    {
        "gauntlet": Annotated[
            str | None,
            option(
                "NAME|PATH", f"What stands for a new Team.  [default: {defaults.ADVICE_GAUNTLET}]"
            ),
        ],
        "max_battles": Annotated[
            int | None,
            option("N", "The most battles in all.  [default: 1,100 a Team, and 6,400 for plans]"),
        ],
    }
)
def prepare(
    against: Annotated[
        list[str], option("FILE", "A result of scout, or their pastes. Repeatable for pastes.")
    ],
    files: Files = None,
    plan: Annotated[
        list[str] | None, option("NAME", "A Team to plan for, besides the best. Repeatable.")
    ] = None,
    new_team: Annotated[
        float | None,
        option(
            "CHANCE",
            "That they bring a Team which they have not shown, as 0.3.  "
            "[default: as scouted, or 0 for pastes]",
        ),
    ] = None,
    out: Out = Output("poke-crucible-preparation.json"),
    page: Page = None,
    **options: Unpack[BudgetOptions],
) -> None:
    """Rank your Teams against what an opponent is likely to bring, and plan each matchup.

    A plan has the lead, your win condition, what to preserve, the switch-ins and their threat.
    """
    page_out = _page_for(out, page, [*(files or ()), *against])
    with showing_progress(options, pilots=[str(options["pilot"] or defaults.PILOT)]):
        result = crucible.prepare(
            sources(files), against=sources(against), plan=plan, new_team=new_team, **options
        )
    _deliver(result, out, page_out)


def _page_for(out: Output, page: Path | None, inputs: list[str]) -> Output | None:
    """It may go in a folder that is read, as an earlier page there is passed over."""
    files = [each for each in inputs if not os.path.isdir(each)]  # noqa: PTH112
    return second_file(out, page, "--page", files)


def _replays(given: list[str]) -> list[str]:
    return [_stdin() if each == "-" else each for each in given]


def _deliver(result: "Result[Any]", out: Output, page: Output | None) -> None:
    deliver(result, out, Second("the page", page, result._page) if page else None)


def _stdin() -> str:
    from crucible.replays.site import MOST_BYTES
    from crucible.util.text import text_of

    return f"{text_of(sys.stdin.buffer.read(MOST_BYTES))}\n"
