"""The commands at the top level. Each calls the public function of the same name."""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Unpack

import typer

import crucible
from crucible import defaults
from crucible.cli import games
from crucible.cli.delivery import Second, deliver
from crucible.cli.options import (
    PILOT_FORMS,
    Battles,
    Files,
    Format,
    Out,
    Replays,
    arguments,
    inputs_among,
    max_battles,
    option,
    sources,
    takes_flags,
)
from crucible.cli.outputs import Output, require_safe_out, second_file
from crucible.cli.progress import showing_progress
from crucible.cli.terminal import complain, console
from crucible.run.options import (
    AdviceOptions,
    BudgetOptions,
    DuelOptions,
    RunOptions,
    TrialOptions,
)

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

_DUELLISTS = (
    f"{PILOT_FORMS}; or a Decider: random, max-damage, claude-..., PROVIDER:ID such as "
    "openai:ID, or file.py:name"
)


class Mode(StrEnum):
    GAUNTLET = "gauntlet"
    ROUND_ROBIN = "round-robin"


_SHARED_BATTLES = {
    "max_battles": Annotated[
        int | None, option("N", "Battles in all, to share among the Pairings.")
    ]
}


class Play(StrEnum):
    BOTH = "both"
    RANDOM = "random"
    RULES = "rules"


@app.command("eval", short_help="Rank Teams by Strength: how often they win.")
@takes_flags(_SHARED_BATTLES, arena="showdown")
def evaluate(
    files: Files = None,
    mode: Annotated[Mode, typer.Option(help="Against a Gauntlet, or each other.")] = Mode.GAUNTLET,
    battles: Battles = None,
    target_error: Annotated[
        float | None,
        option("POINTS", "Play until each Strength is known this closely, or to --battles."),
    ] = None,
    format: Format = defaults.FORMAT,
    replays: Replays = None,
    out: Out = Output("poke-crucible-results.json"),
    **options: Unpack[BudgetOptions],
) -> None:
    """Rank Teams by Strength: how often they win, with one Pilot playing both sides."""
    with showing_progress(options, pilots=_pilot_in(options), at_most=target_error is not None):
        result = crucible.evaluate(
            sources(files),
            mode=mode.value,
            battles=battles,
            target_error=target_error,
            format=format,
            replays=replays,
            **options,
        )
    deliver(result, out)


@app.command(short_help="Is a variant better than the first Team?")
@takes_flags(max_battles(defaults.COMPARE_BATTLES))
def compare(
    files: Files = None,
    leads: Annotated[bool, typer.Option("--leads", help="Try each member as the lead.")] = False,
    margin: Annotated[
        float, option("POINTS", "A difference within this is no difference.")
    ] = defaults.MARGIN,
    out: Out = Output("poke-crucible-comparison.json"),
    **options: Unpack[TrialOptions],
) -> None:
    """Is a variant better than the first Team? Each plays until that is known.

    The variants are the other Teams, and any alternatives in a paste: `- Roar / Whirlwind`,
    `@ Leftovers / Lum Berry`, or two EV or nature lines.
    """
    with showing_progress(options, pilots=_pilot_in(options), at_most=True):
        result = crucible.compare(sources(files), leads=leads, margin=margin, **options)
    deliver(result, out)


@app.command(short_help="Why a Team loses, and fixes, simulated.")
@takes_flags(max_battles(defaults.CRITIQUE_BATTLES))
def critique(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A result of eval, or a paste. - is stdin.")
    ] = "-",
    team: Annotated[str | None, option("NAME", "Which Team, if the file has several.")] = None,
    keep: Annotated[
        list[str] | None,
        option("WHAT", "Species that no fix may remove; Species:set to leave its set alone."),
    ] = None,
    out: Out = Output("poke-crucible-critique.json"),
    **options: Unpack[AdviceOptions],
) -> None:
    """Find a Team's weaknesses in the evidence of its battles, and measure a fix for each.

    A paste is evaluated first, with --battles. With no key, or --no-llm, no model is asked.
    """
    from crucible.results.loading import looks_like_a_result

    source = crucible.load(file) if looks_like_a_result(file) else sources([file])
    with showing_progress(options, pilots=_pilot_in(options)):
        result = crucible.critique(source, team=team, keep=keep or (), **options)
    deliver(result, out)


app.command(short_help="Where a game was lost: each choice, luck, and the foe's Team.")(
    games.review
)
app.command(short_help="An opponent's Teams and habits, from replays.")(games.scout)
app.command(short_help="What to bring against an opponent, and how to play it.")(games.prepare)


@app.command(short_help="Any result as one HTML page.")
def report(
    file: Annotated[
        Path, typer.Argument(metavar="RESULT.json", help="What another command's --out wrote.")
    ],
    out: Annotated[
        Path | None,
        option("FILE", "Where to write the page.  [default: the result's name, as .html]"),
    ] = None,
) -> None:
    """Write any result as one HTML page, which needs no network."""
    result = crucible.load(file)
    page = Output(out, is_named=True) if out else Output(file.with_suffix(".html"))
    require_safe_out(page, [str(file)], kind="report")
    page.write(result._page())
    complain(f"Saved {page}")


@app.command(short_help="Evolve Teams, from yours or from nothing.")
@takes_flags(max_battles(defaults.DESIGN_BATTLES))
def design(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="A Team to start from, of any size. - is stdin."),
    ] = None,
    keep: Annotated[
        list[str] | None,
        option("WHAT", "Species to keep; Species:set for its exact set; or a file of sets."),
    ] = None,
    ban: Annotated[list[str] | None, option("SPECIES", "Species to leave out.")] = None,
    max_changes: Annotated[
        int | None, option("N", "The most members to alter or replace. A new lead counts too.")
    ] = None,
    population: Annotated[int, option("N", "Teams kept to breed from.")] = defaults.POPULATION,
    generations: Annotated[int | None, option("N", "[default: until --max-battles]")] = None,
    sparring: Annotated[
        int | None,
        option("N", f"Other opponents, beside the Gauntlet's.  [default: {defaults.SPARRING}]"),
    ] = None,
    usage: Annotated[str | None, option("FILE", "Smogon's usage statistics, to draw on.")] = None,
    holdout: Annotated[
        str | None,
        option(
            "NAME|PATH",
            "Opponents kept out of the search.  [default: g4]",
        ),
    ] = None,
    out: Out = Output("poke-crucible-design.json"),
    pastes: Annotated[
        Path | None, option("FILE", "Where to write the winners.  [default: --out, with .txt]")
    ] = None,
    **options: Unpack[AdviceOptions],
) -> None:
    """Evolve Teams from yours, or from nothing, and measure the best of each style afresh.

    Ctrl-C gives the best so far.
    """
    inputs = {"file": file, "keep": keep, "usage": usage, "holdout": holdout, **options}
    winners = second_file(out, pastes, "--pastes", inputs_among(inputs))
    with showing_progress(options, pilots=_pilot_in(options), ends_on_showdown=True):
        result = crucible.design(
            sources([file]) if file else None,
            population=population,
            generations=generations,
            sparring=sparring,
            keep=keep or (),
            ban=ban or (),
            max_changes=max_changes,
            usage=usage,
            holdout=holdout,
            on_generation=_say,
            **options,
        )
    deliver(result, out, Second("the pastes", winners, result._pastes) if winners else None)


@app.command()
@takes_flags(arena="showdown")
def duel(
    pilot: Annotated[str, typer.Argument(metavar="PILOT", help=f"The one measured: {_DUELLISTS}.")],
    opponent: Annotated[
        str, typer.Argument(metavar="OPPONENT", help="The other, named in the same way.")
    ],
    files: Files = None,
    total: Annotated[int, option("N", "Battles in all.")] = 1000,
    opponent_arg: Annotated[
        list[str] | None, option("KEY=VALUE", "As --pilot-arg, for the second of two Players.")
    ] = None,
    format: Format = defaults.FORMAT,
    replays: Replays = None,
    out: Out = Output("poke-crucible-duel.json"),
    **options: Unpack[DuelOptions],
) -> None:
    """Play one Pilot against another, with Teams and sides swapped.

    A Pilot that crashes or runs out of time forfeits that battle. Where a model gives no valid
    answer, a random legal choice is made and counted.
    """
    from crucible.models.registry import names_a_decider
    from crucible.pilots.registry import SEARCH, policy_named

    first, second = dict(options["pilot_args"] or {}), arguments(opponent_arg)
    if names_a_decider(pilot) or (
        policy_named(pilot) and (pilot != SEARCH.name or "steps" not in first)
    ):
        # These take none, so they can only be meant for the other.
        options["pilot_args"], second = {}, first | second
    with showing_progress(options, pilots=[pilot, opponent]):
        result = crucible.duel(
            pilot,
            opponent,
            sources(files),
            total=total,
            opponent_args=second,
            format=format,
            replays=replays,
            **options,
        )
    deliver(result, out)


@app.command()
@takes_flags()
def verify(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="The Teams, or - for stdin.  [default: those of g1]"),
    ] = None,
    total: Annotated[int, option("N", "Battles in all.")] = 100,
    generated: Annotated[
        bool,
        typer.Option("--generated", help="Use random Teams, with every move, ability and item."),
    ] = False,
    play: Annotated[Play, typer.Option(help="Who makes the choices.")] = Play.BOTH,
    only: Annotated[int | None, option("N", "Play just the battle with this number.")] = None,
    out: Out = Output("poke-crucible-verification.json"),
    **options: Unpack[RunOptions],
) -> None:
    """Check the engine against Showdown, turn by turn, and show the first difference."""
    with showing_progress(options):
        result = crucible.verify(
            sources(files) if files else None,
            total=total,
            generated=generated,
            play=play.value,
            only=only,
            **options,
        )
    try:
        deliver(result, out)
    finally:
        for battle in result.differences["battle"][:1]:
            again = ["crucible", "verify", *(files or ()), *["--generated"] * generated]
            again += ["--play", play.value, f"--seed={result.seed}", "--only", str(battle)]
            console().print(f"To repeat it: {shlex.join(again)}", soft_wrap=True)


@app.command("app", short_help="All of it in your browser, and a bot to play against.")
def serve(
    port: Annotated[
        int | None, option("N", "The port to listen on.  [default: any that is free]")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Serve crucible to a browser on this machine, until Ctrl-C. It prints its address."""

    def announce(address: str) -> None:
        typer.echo(address)
        complain("Open that address if no browser shows the app. It is for you alone.")
        complain("Press Ctrl-C to stop it.")

    crucible.app(port=port or 0, browser=not no_browser, on_ready=announce)


@app.command(short_help="Check the installation, and say what is missing.")
def doctor() -> None:
    """Check the installation, install Showdown if it is missing, and play one battle."""
    from crucible.evaluation.doctor import checkup

    healthy = True
    for finding in checkup():
        typer.echo(f"{'ok' if finding.ok else 'FAILED':7}{finding.part:10}{finding.detail}")
        healthy &= finding.ok
    raise typer.Exit(0 if healthy else 1)


def _pilot_in(options: BudgetOptions) -> list[str]:
    return [str(options["pilot"] or defaults.PILOT)]


def _say(row: dict[str, Any]) -> None:
    complain(
        f"Generation {row['generation']}: best fitness {row['best_fitness']:.1%}, mean "
        f"{row['mean_fitness']:.1%}, {row['tried']:,} Teams tried"
    )
