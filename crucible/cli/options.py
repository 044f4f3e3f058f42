"""The options that commands share. Each means the same wherever it appears."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crucible import defaults
from crucible.cli import terminal
from crucible.errors import UsageError
from crucible.util.files import require_writable

if TYPE_CHECKING:
    from crucible.teams import TeamSource


class ArenaName(StrEnum):
    SHOWDOWN = "showdown"
    ENGINE = "engine"


PILOT_FORMS = (
    "net, rules, search, search:STEPS, or a poke-env Player as module:Class or file.py:Class"
)

Files = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="FILE",
        help="Pastes, backups, folders or pokepast.es links. With none, or -, stdin is read.",
        show_default=False,
    ),
]
Seed = Annotated[
    str, typer.Option(metavar="TEXT", help="Any text. The same seed gives the same battles.")
]
Out = Annotated[Path, typer.Option(metavar="FILE", help="Where to write the result, as JSON.")]
Format = Annotated[
    str,
    typer.Option(metavar="ID", help="A Showdown format. All but gen3ou need a poke-env Player."),
]
Arena = Annotated[ArenaName, typer.Option(help="Showdown itself, or our far faster engine.")]
Concurrency = Annotated[
    int | None,
    typer.Option(
        metavar="N", help="Battles at once.  [default: POKE_CONCURRENCY, or the usable cores]"
    ),
]
Cluster = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play on a Dask cluster, such as tcp://host:8786."),
]
NoResume = Annotated[
    bool, typer.Option("--no-resume", help="Start afresh, even if this command was stopped before.")
]
MoveTimeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="How long a Pilot may take over one choice.")
]
Replays = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Save every battle here, for Showdown's viewer.")
]
PilotArgs = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="An argument for the Player's constructor. Repeatable."),
]
Pilot = Annotated[str, typer.Option("--pilot", metavar="PILOT", help=f"Who plays: {PILOT_FORMS}.")]
ConfirmWith = Annotated[
    str | None,
    typer.Option(metavar="PILOT", help="Test the conclusions again under this Pilot: search."),
]
ConfirmBattles = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="The most battles for that, on top of --max-battles.  "
        f"[default: a tenth of those, up to {defaults.CONFIRM_BATTLES['slow']:,}]",
    ),
]
Gauntlet = Annotated[
    str | None,
    typer.Option(
        "--gauntlet",
        "--gauntlet-version",
        metavar="NAME|PATH",
        help="g1, g2, one that you added, or a file or folder.  [default: g1]",
    ),
]
Battles = Annotated[
    int | None, typer.Option(metavar="N", help="Battles against each opponent.  [default: 100]")
]
Model = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="claude-..., or PROVIDER:ID with anthropic, openrouter, openai or claude-code, "
        "or file.py:name.  [default: claude-sonnet-5]",
    ),
]
Effort = Annotated[str, typer.Option(metavar="LEVEL", help="How hard the model thinks.")]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="Where the model's server is.")]
MaxCost = Annotated[
    float | None, typer.Option(metavar="DOLLARS", help="The most to spend on the model.")
]
NoLlm = Annotated[bool, typer.Option("--no-llm", help="Ask no model.")]
NoCache = Annotated[
    bool, typer.Option("--no-cache", help="Ask the model afresh, and keep no reply.")
]


def option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


Deciders = Annotated[
    list[str],
    option(
        "NAME",
        "random, max-damage, net, rules, search, file.py:name, or PROVIDER:ID with openrouter, "
        "anthropic, openai, claude-code, typesafe, perplexity or openrouter-decisions. Repeatable.",
    ),
]
Draws = Annotated[str, option("TEXT", "Any text. The same seed gives the same draws.")]
Instructions = Annotated[Path | None, option("FILE", "Your own, in place of ours.")]
AskAfresh = Annotated[bool, typer.Option("--no-cache", help="Ask everything afresh.")]


def max_battles(fast: int, slow: int) -> Any:
    default = f"[default: {fast:,}, or {slow:,} on Showdown or under search]"
    return typer.Option(metavar="N", help=f"The most battles to play in all.  {default}")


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


def files_of(*names: str | None) -> list[str]:
    """Of Pilots and models, which may be given as file.py:name."""
    return [name.rpartition(":")[0] for name in names if name]


def require_safe_out(out: Path, inputs: list[str | None], flag: str = "--out") -> None:
    """Fail before the battles, and never write a result over what it was made from."""
    out = out.expanduser()
    require_writable(out)
    for given in filter(None, inputs):
        if out.is_file() and _is_or_holds(given, out):
            raise UsageError(f"{out} would overwrite an input. Choose another file with {flag}.")


def _is_or_holds(place: str, out: Path) -> bool:
    try:
        given = Path(place).expanduser()
        if given.is_dir():
            return out.suffix != ".json" and given.samefile(out.resolve().parent)
        return given.samefile(out)
    except (OSError, RuntimeError, ValueError):
        return False
