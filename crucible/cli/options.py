"""Flags. Those of the library's shared options are listed once, and mean the same in every command.

A command takes a group of them as the library's function does, under `@takes_flags()`.
"""

import inspect
import json
import sys
from collections.abc import Callable, Mapping
from enum import StrEnum
from inspect import Parameter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crucible import defaults
from crucible.cli import terminal
from crucible.cli.delivery import keeping_work
from crucible.cli.outputs import Output, output_of, require_safe_out
from crucible.errors import UsageError
from crucible.run.options import options_of, usual_options

if TYPE_CHECKING:
    from crucible.teams import TeamSource


class ArenaName(StrEnum):
    SHOWDOWN = "showdown"
    ENGINE = "engine"


PILOT_FORMS = (
    "net, rules, search, search:STEPS, or a poke-env Player as module:Class or file.py:Class"
)


def option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


Files = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="FILE",
        help="Pastes, backups, folders, or pokepast.es or psim.us links. "
        "With none, or -, stdin is read.",
        show_default=False,
    ),
]
Out = Annotated[
    Output,
    typer.Option(metavar="FILE", parser=output_of, help="Where to write the result, as JSON."),
]
Format = Annotated[
    str,
    typer.Option(metavar="ID", help="A Showdown format. All but gen3ou need a poke-env Player."),
]
Replays = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Save every battle here, as a page to watch.")
]
Battles = Annotated[
    int | None,
    typer.Option(metavar="N", help="Battles against each opponent.  [default: 100; 8 against g4]"),
]


Deciders = Annotated[
    list[str],
    option(
        "NAME",
        "random, max-damage, net, rules, search, file.py:name, or PROVIDER:ID with openrouter, "
        "anthropic, openai, claude-code, typesafe, perplexity or openrouter-decisions. Repeatable.",
    ),
]
Instructions = Annotated[Path | None, option("FILE", "Your own, in place of ours.")]


Seed = Annotated[str, option("TEXT", "Any text. The same seed gives the same result.")]

# By keyword. One that is True by default is turned off by a flag, as `resume` is by --no-resume.
_FLAGS: dict[str, Any] = {
    "battles": Battles,
    "gauntlet": Annotated[
        str | None,
        typer.Option(
            "--gauntlet",
            "--gauntlet-version",
            metavar="NAME|PATH",
            help="g1 to g4, one of your own, a scouting, or a file or folder.  "
            f"[default: {defaults.GAUNTLET} in eval, else {defaults.ADVICE_GAUNTLET}]",
        ),
    ],
    "max_battles": Annotated[int | None, option("N", "The most battles to play in all.")],
    "model": Annotated[
        str | None,
        option(
            "NAME",
            "claude-..., or PROVIDER:ID with anthropic, openrouter, openai or claude-code, "
            "or file.py:name.  [default: claude-sonnet-5]",
        ),
    ],
    "llm": Annotated[bool, typer.Option("--no-llm", help="Ask no model.")],
    "effort": Annotated[str, option("LEVEL", "How hard the model thinks.")],
    "base_url": Annotated[str | None, option("URL", "Where the model's server is.")],
    "max_cost": Annotated[float | None, option("DOLLARS", "The most to spend on models.")],
    "cache": Annotated[
        bool, typer.Option("--no-cache", help="Ask again, even where an answer is kept.")
    ],
    "seed": Seed,
    "pilot": Annotated[
        str, typer.Option("--pilot", metavar="PILOT", help=f"Who plays: {PILOT_FORMS}.")
    ],
    "pilot_args": Annotated[
        list[str] | None,
        typer.Option(
            "--pilot-arg",
            metavar="KEY=VALUE",
            help="An argument for the Player's constructor. Repeatable.",
        ),
    ],
    "confirm_with": Annotated[
        str | None, option("PILOT", "Test the conclusions again under this Pilot, such as search.")
    ],
    "confirm_battles": Annotated[
        int | None,
        option(
            "N",
            "The most battles for that, on top of --max-battles.  "
            f"[default: {defaults.CONFIRM_BATTLES['fast']:,}; under search a tenth of those, "
            f"up to {defaults.CONFIRM_BATTLES['slow']:,}]",
        ),
    ],
    "move_timeout": Annotated[
        float, option("SECONDS", "How long a Pilot may take over one choice.")
    ],
    "arena": Annotated[ArenaName, typer.Option(help="Showdown itself, or our far faster engine.")],
    "concurrency": Annotated[
        int | None,
        option("N", "Battles at once.  [default: POKE_CONCURRENCY, or the usable cores]"),
    ],
    "cluster": Annotated[
        str | None, option("ADDRESS", "Play on a Dask cluster, such as tcp://host:8786.")
    ],
    "resume": Annotated[
        bool,
        typer.Option("--no-resume", help="Start afresh, even if this command was stopped before."),
    ],
}
_PATHS = (
    "file",
    "files",
    "replay",
    "against",
    "team",
    "gauntlet",
    "holdout",
    "usage",
    "keep",
    "party",
    "instructions",
)
_CODE = ("pilot", "opponent", "model")  # These may be given as file.py:name.


def takes_flags(
    flags: Mapping[str, Any] | None = None, *, saves_a_file: bool = True, **own_defaults: object
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """The command gets a flag for each keyword of its group. `flags` has any with other help.

    Before it runs, each file that it would write is checked. If it is stopped, its work is kept.
    """

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own, types = options_of(command)
        usual = usual_options((name for name in _FLAGS if name in types), **own_defaults)
        negated = [name for name, default in usual.items() if default is True]
        shared = [
            Parameter(
                name,
                Parameter.KEYWORD_ONLY,
                default=False if name in negated else default,
                annotation=(flags or {}).get(name, _FLAGS[name]),
            )
            for name, default in usual.items()
        ]

        def run(**given: Any) -> None:
            given |= {name: not given[name] for name in negated}
            if "arena" in given:
                given["arena"] = given["arena"].value
            if "pilot_args" in given:
                given["pilot_args"] = arguments(given["pilot_args"])
            if saves_a_file and given.get("out"):
                require_safe_out(given["out"], inputs_among(given))
            with keeping_work(is_resumable="resume" in types or "cache" in types):
                command(**given)

        run.__name__, run.__doc__ = command.__name__, command.__doc__
        run.__annotations__ = {each.name: each.annotation for each in [*own, *shared]}
        vars(run)["__signature__"] = inspect.Signature([*own, *shared])
        return run

    return decorate


def max_battles(usual: Mapping[str, int]) -> dict[str, Any]:
    rules = f"{usual['rules']:,} under rules, " if "rules" in usual else ""
    default = (
        f"[default: {usual['fast']:,}, {rules}or {usual['slow']:,} on Showdown or under search]"
    )
    return {
        "max_battles": Annotated[
            int | None, option("N", f"The most battles to play in all.  {default}")
        ]
    }


def inputs_among(given: Mapping[str, Any]) -> list[str]:
    def listed(names: tuple[str, ...]) -> list[str]:
        values = (given[name] for name in names if given.get(name))
        return [
            str(each)
            for value in values
            for each in (value if isinstance(value, list) else [value])
        ]

    return listed(_PATHS) + [name.rpartition(":")[0] for name in listed(_CODE)]


def sources(files: list[str] | None) -> "TeamSource":
    from crucible.teams import STDIN

    files = files or ["-"]
    if "-" in files and sys.stdin is not None and sys.stdin.isatty():
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        terminal.complain(
            f"Paste a Team, then press {end} on a new line. Or Ctrl-C, and name a file."
        )
    return [STDIN if file == "-" else file for file in files]


def arguments(pairs: list[str] | None) -> dict[str, Any]:
    """A value is JSON if it parses as such (3, 0.5, true, [1, 2]), and otherwise text."""
    parsed: dict[str, Any] = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals or not key.isidentifier():
            raise UsageError(f"A Pilot's argument is written as in depth=3, not as {pair!r}.")
        try:
            parsed[key] = json.loads(value.lower() if value in ("True", "False") else value)
        except ValueError:
            parsed[key] = value
    return parsed
