"""The commands at the top level. Each calls the public function of the same name."""

import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Unpack

import typer

import crucible
from crucible.cli.delivery import Second, deliver, show
from crucible.cli.flags import Files, Out, inputs_among, takes_flags
from crucible.cli.outputs import Output, output_of, require_safe_out, second_file
from crucible.cli.progress import showing_progress
from crucible.cli.terminal import complain, console
from crucible.run.checks import sources
from crucible.run.options import (
    AppOptions,
    CalcOptions,
    CompareOptions,
    CritiqueOptions,
    DesignOptions,
    DuelOptions,
    EvaluateOptions,
    PrepareOptions,
    ReviewOptions,
    ScoutOptions,
    SpreadOptions,
    ThreatsOptions,
    VerifyOptions,
)
from crucible.run.shared_options import PILOT_FORMS
from crucible.util.text import text_of

if TYPE_CHECKING:
    from crucible.results.result import Result

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Page = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Where to write the page.  [default: --out, with .html]"),
]
OutIfNamed = Annotated[
    Output | None,
    typer.Option(metavar="FILE", parser=output_of, help="Also write the result there, as JSON."),
]

_A_SET = (
    'A species, for its commonest set; words such as "252+ Atk Choice Band Metagross"; or '
    "team.txt:Swampert."
)
_REPLAYS = "Links, downloaded pages, JSON, logs, texts that hold links, or folders. - is stdin."
_DUELLISTS = (
    f"{PILOT_FORMS}; or a Decider: random, max-damage, claude-..., PROVIDER:ID such as "
    "openai:ID, or file.py:name"
)


@app.command("eval", short_help="Rank Teams by Strength: how often they win.")
@takes_flags
def evaluate(
    files: Files = None,
    out: Out = Output("poke-crucible-results.json"),
    **options: Unpack[EvaluateOptions],
) -> None:
    """Rank Teams by Strength: how often they win, with one Pilot playing both sides."""
    with showing_progress(options, at_most=options["target_error"] is not None):
        result = crucible.evaluate(sources(files), **options)
    deliver(result, out)


@app.command(short_help="Is a variant better than the first Team?")
@takes_flags
def compare(
    files: Files = None,
    out: Out = Output("poke-crucible-comparison.json"),
    **options: Unpack[CompareOptions],
) -> None:
    """Is a variant better than the first Team? Each plays until that is known.

    The variants are the other Teams, and any alternatives in a paste: `- Roar / Whirlwind`,
    `@ Leftovers / Lum Berry`, or two EV or nature lines.
    """
    with showing_progress(options, at_most=True):
        result = crucible.compare(sources(files), **options)
    deliver(result, out)


@app.command(short_help="Why a Team loses, and fixes, simulated.")
@takes_flags
def critique(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A result of eval, or a paste. - is stdin.")
    ] = "-",
    out: Out = Output("poke-crucible-critique.json"),
    **options: Unpack[CritiqueOptions],
) -> None:
    """Find a Team's weaknesses in the evidence of its battles, and measure a fix for each.

    A paste is evaluated first, with --battles. With no key, or --no-llm, no model is asked.
    """
    from crucible.results.loading import looks_like_a_result

    source = crucible.load(file) if looks_like_a_result(file) else sources([file])
    with showing_progress(options):
        result = crucible.critique(source, **options)
    deliver(result, out)


@app.command(short_help="Damage and KO chances, of one set against another.")
@takes_flags
def calc(
    attacker: Annotated[str, typer.Argument(metavar="ATTACKER", help=_A_SET)],
    defender: Annotated[str, typer.Argument(metavar="DEFENDER", help="Another, in the same way.")],
    out: OutIfNamed = None,
    **options: Unpack[CalcOptions],
) -> None:
    """Give each attack's damage and its chance to KO, both ways, as lines to paste."""
    from crucible.questions.naming import file_named

    if out:
        require_safe_out(out, [file_named(attacker), file_named(defender)])
    result = crucible.calc(attacker, defender, **options)
    if out:
        deliver(result, out)
    else:
        show(result)


@app.command(short_help="Who switches into each common set, beats it, and revenges it.")
@takes_flags
def threats(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A Team. - is stdin.")] = "-",
    out: OutIfNamed = None,
    page: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the whole grid, as a page.")
    ] = None,
    **options: Unpack[ThreatsOptions],
) -> None:
    """List the common sets that a Team has no answer to, or only one, and its Speed tiers."""
    inputs = inputs_among(ThreatsOptions, {"file": file, **options})
    if out:
        require_safe_out(out, inputs)
    if page:
        require_safe_out(Output(page), inputs, "--page", "report")
    page_out = _page_for(out, page, inputs) if out and page else None
    result = crucible.threats(sources([file]), **options)
    if out:
        _deliver_with_page(result, out, page_out)
        return
    if page:
        Output(page, is_named=True).write(result._page())
        complain(f"Saved the page in {page}")
    show(result)


@app.command(short_help="The fewest EVs that survive, outspeed or KO what you name.")
@takes_flags
def spread(
    member: Annotated[str, typer.Argument(metavar="SET", help=_A_SET)],
    out: OutIfNamed = None,
    **options: Unpack[SpreadOptions],
) -> None:
    """Find the cheapest EVs and nature that meet every goal. With no goals, explain the set's EVs.

    A goal is a set, then a move, then any of: twice, 3 hits, 90%, on Spikes, on 2 layers of Spikes,
    in sand, at +1 (your own boost), crit, after Intimidate, through Reflect.
    """
    from crucible.questions.naming import file_named
    from crucible.questions.wishes import wishes_in

    if out:
        sets = [member, *(str(wish.foe) for wish in wishes_in(options))]
        require_safe_out(out, [*map(file_named, sets)])
    result = crucible.spread(member, **options)
    if out:
        deliver(result, out)
    else:
        show(result)


@app.command(short_help="Where a game was lost: each choice, luck, and the foe's Team.")
@takes_flags
def review(
    replay: Annotated[list[str], typer.Argument(metavar="REPLAY", help=_REPLAYS)],
    out: Out = Output("poke-crucible-review.json"),
    page: Page = None,
    **options: Unpack[ReviewOptions],
) -> None:
    """Review finished Gen 3 OU games: the turning points, each choice, luck, and the foe's Team.

    Over several games, it also finds the kinds of mistake that a player repeats.
    """
    page_out = _page_for(out, page, [*replay, *inputs_among(ReviewOptions, options)])
    with showing_progress(options, unit="turns"):
        result = crucible.review(_replays(replay), **options)
    _deliver_with_page(result, out, page_out)


@app.command(short_help="An opponent's Teams and habits, from replays.")
@takes_flags
def scout(
    replay: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="REPLAY",
            help=f"{_REPLAYS} With none, Showdown's site is searched.",
            show_default=False,
        ),
    ] = None,
    out: Out = Output("poke-crucible-scouting.json"),
    page: Page = None,
    **options: Unpack[ScoutOptions],
) -> None:
    """Work out an opponent's Teams, and their habits, from their Gen 3 OU replays.

    The result can be given to prepare, and wherever a Gauntlet can.
    """
    page_out = _page_for(out, page, replay or [])
    with showing_progress(options, unit="games"):
        result = crucible.scout(_replays(replay) if replay else None, **options)
    _deliver_with_page(result, out, page_out)


@app.command(short_help="What to bring against an opponent, and how to play it.")
@takes_flags
def prepare(
    files: Files = None,
    out: Out = Output("poke-crucible-preparation.json"),
    page: Page = None,
    **options: Unpack[PrepareOptions],
) -> None:
    """Rank your Teams against what an opponent is likely to bring, and plan each matchup.

    A plan has the lead, your win condition, what to preserve, the switch-ins and their threat.
    """
    page_out = _page_for(out, page, [*(files or ()), *inputs_among(PrepareOptions, options)])
    with showing_progress(options):
        result = crucible.prepare(sources(files), **options)
    _deliver_with_page(result, out, page_out)


@app.command(short_help="Any result as one HTML page.")
def report(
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
    result = crucible.load(file)
    page = Output(out, is_named=True) if out else Output(file.with_suffix(".html"))
    require_safe_out(page, [str(file)], kind="report")
    page.write(result._page())
    complain(f"Saved {page}")


@app.command(short_help="Evolve Teams, from yours or from nothing.")
@takes_flags
def design(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="A Team to start from, of any size. - is stdin."),
    ] = None,
    out: Out = Output("poke-crucible-design.json"),
    pastes: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Where to write the winners.  [default: --out, with .txt]"
        ),
    ] = None,
    **options: Unpack[DesignOptions],
) -> None:
    """Evolve Teams from yours, or from nothing, and measure the best of each style afresh.

    Ctrl-C gives the best so far.
    """
    inputs = inputs_among(DesignOptions, {"file": file, **options})
    winners = second_file(out, pastes, "--pastes", inputs)
    options["on_generation"] = _say_generation
    with showing_progress(options, ends_on_showdown=True):
        result = crucible.design(sources([file]) if file else None, **options)
    deliver(result, out, Second("the pastes", winners, result._pastes) if winners else None)


@app.command()
@takes_flags
def duel(
    pilot: Annotated[str, typer.Argument(metavar="PILOT", help=f"The one measured: {_DUELLISTS}.")],
    opponent: Annotated[
        str, typer.Argument(metavar="OPPONENT", help="The other, named in the same way.")
    ],
    files: Files = None,
    out: Out = Output("poke-crucible-duel.json"),
    **options: Unpack[DuelOptions],
) -> None:
    """Play one Pilot against another, with Teams and sides swapped.

    A Pilot that crashes or runs out of time forfeits that battle. Where a model gives no valid
    answer, a random legal choice is made and counted.
    """
    from crucible.models.registry import names_a_decider
    from crucible.pilots.registry import SEARCH, pilot_named

    first, second = options["pilot_args"] or {}, options["opponent_args"] or {}
    if names_a_decider(pilot) or (
        pilot_named(pilot) and (pilot != SEARCH.name or "steps" not in first)
    ):
        # The first Pilot takes no such arguments, so they can only be meant for the second.
        options["pilot_args"], options["opponent_args"] = {}, {**first, **second}
    with showing_progress(options, pilots=[pilot, opponent]):
        result = crucible.duel(pilot, opponent, sources(files), **options)
    deliver(result, out)


@app.command()
@takes_flags
def verify(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="The Teams, or - for stdin.  [default: those of g1]"),
    ] = None,
    out: Out = Output("poke-crucible-verification.json"),
    **options: Unpack[VerifyOptions],
) -> None:
    """Check the engine against Showdown, turn by turn, and show the first difference."""
    with showing_progress(options):
        result = crucible.verify(sources(files) if files else None, **options)
    try:
        deliver(result, out)
    finally:
        for battle in result.differences["battle"][:1]:
            teams = ["--generated"] if options["generated"] else files or []
            again = ["--play", options["play"], f"--seed={result.seed}", "--only", str(battle)]
            command = shlex.join(["crucible", "verify", *teams, *again])
            console().print(f"To repeat it: {command}", soft_wrap=True)


@app.command("app", short_help="All of it in your browser, and a bot to play against.")
@takes_flags
def serve(**options: Unpack[AppOptions]) -> None:
    """Serve crucible to a browser on this machine, until Ctrl-C. It prints its address."""
    options["on_ready"] = _say_address
    crucible.app(**options)


@app.command(short_help="Check the installation, and say what is missing.")
def doctor() -> None:
    """Check the installation, install Showdown if it is missing, and play one battle."""
    from crucible.evaluation.doctor import checkup

    healthy = True
    for finding in checkup():
        typer.echo(f"{'ok' if finding.ok else 'FAILED':7}{finding.part:10}{finding.detail}")
        healthy &= finding.ok
    raise typer.Exit(0 if healthy else 1)


def _page_for(out: Output, page: Path | None, inputs: list[str]) -> Output | None:
    """The page may go in a folder of replays, since readers pass over our own pages."""
    files = [each for each in inputs if not os.path.isdir(each)]  # noqa: PTH112
    return second_file(out, page, "--page", files)


def _deliver_with_page(result: "Result[Any]", out: Output, page: Output | None) -> None:
    deliver(result, out, Second("the page", page, result._page) if page else None)


def _replays(given: list[str]) -> list[str]:
    from crucible.replays.site import MOST_BYTES

    return [
        f"{text_of(sys.stdin.buffer.read(MOST_BYTES))}\n" if each == "-" else each for each in given
    ]


def _say_generation(row: dict[str, Any]) -> None:
    complain(
        f"Generation {row['generation']}: best fitness {row['best_fitness']:.1%}, mean "
        f"{row['mean_fitness']:.1%}, {row['tried']:,} Teams tried"
    )


def _say_address(address: str) -> None:
    typer.echo(address)
    complain("Open that address if no browser shows the app. It is for you alone.")
    complain("Press Ctrl-C to stop it.")
