"""The groups of options that several functions share, from which those in `options` are built.

This module imports little, since `crucible --help` reads it.
"""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, TypedDict

from crucible import defaults
from crucible.run import checks
from crucible.run.handle import Progress, RunHandle, checked_handle
from crucible.run.keywords import Option

if TYPE_CHECKING:
    from distributed import Client

    from crucible.arena.pilots import PilotSource
    from crucible.models.model import ModelSource
    from crucible.results.result import Result

GauntletSource: TypeAlias = "str | os.PathLike[str] | Result[Any]"
"""A Gauntlet's name, a place that holds Teams, or a scouting result or its file."""

Arena = Literal["showdown", "engine"]
Folder = str | os.PathLike[str]

PILOT_FORMS = (
    "net, rules, search, search:STEPS, or a poke-env Player as module:Class or file.py:Class"
)

COUNT = (1, checks.MAX_BATTLES)

# Those with public names stand in other groups too, perhaps with another default or help.
SEED = Option(
    "--seed TEXT",
    "Any text. The same seed gives the same result.",
    default=defaults.SEED,
    check=checks.seed,
)
_CONCURRENCY = Option(
    "--concurrency N", "Battles at once.", default_text="POKE_CONCURRENCY, or the usable cores"
)
RESUME = Option(
    "--no-resume", "Start afresh, even if this command was stopped before.", default=True
)
ARENA = Option("--arena", "Showdown itself, or our far faster engine.", default="engine")
GAUNTLET = Option(
    "--gauntlet --gauntlet-version NAME|PATH",
    "g1 to g4, one of your own, a scouting, or a file or folder.",
    default_text=f"{defaults.GAUNTLET} in eval, else {defaults.ADVICE_GAUNTLET}",
    is_input=True,
)
BATTLES = Option(
    "--battles N",
    "Battles against each opponent.",
    default_text=f"{defaults.BATTLES}; 8 against g4",
    between=COUNT,
)
MAX_BATTLES = Option("--max-battles N", "The most battles to play in all.", between=COUNT)
repeatable = partial(Option, flag_type=list[str])


class SeedOptions(TypedDict, total=False):
    seed: Annotated[str | int | None, SEED]


class ProgressOptions(TypedDict, total=False):
    progress: Annotated[Progress | None, Option()]
    handle: Annotated[RunHandle | None, Option(check=checked_handle)]


class RunOptions(SeedOptions, ProgressOptions, total=False):
    concurrency: Annotated[int | None, _CONCURRENCY]


class ModelOptions(TypedDict, total=False):
    max_cost: Annotated[float | None, Option("--max-cost DOLLARS", "The most to spend on models.")]
    base_url: Annotated[str | None, Option("--base-url URL", "Where the model's server is.")]
    effort: Annotated[
        str | None, Option("--effort LEVEL", "How hard the model thinks.", default=defaults.EFFORT)
    ]


class DeciderOptions(RunOptions, ModelOptions, total=False):
    cache: Annotated[
        bool, Option("--no-cache", "Ask again, even where an answer is kept.", default=True)
    ]


class ArenaOptions(RunOptions, total=False):
    resume: Annotated[bool, RESUME]
    cluster: Annotated[
        "str | Client | None",
        Option("--cluster ADDRESS", "Play on a Dask cluster, such as tcp://host:8786."),
    ]
    arena: Annotated[Arena, ARENA]
    move_timeout: Annotated[
        float,
        Option(
            "--move-timeout SECONDS",
            "How long a Pilot may take over one choice.",
            default=30.0,
            check=checks.move_timeout,
        ),
    ]
    pilot_args: Annotated[
        Mapping[str, Any] | None,
        repeatable(
            "--pilot-arg KEY=VALUE",
            "An argument for the Player's constructor. Repeatable.",
            from_flag=checks.arguments,
        ),
    ]


class GauntletOptions(ArenaOptions, total=False):
    pilot: Annotated[
        "PilotSource | None",
        Option("--pilot PILOT", f"Who plays: {PILOT_FORMS}.", default=defaults.PILOT),
    ]
    gauntlet: Annotated["GauntletSource | None", GAUNTLET]
    max_battles: Annotated[int | None, MAX_BATTLES]


class TrialOptions(GauntletOptions, total=False):
    confirm_battles: Annotated[
        int | None,
        Option(
            "--confirm-battles N",
            "The most battles for that, on top of --max-battles.",
            default_text=f"{defaults.CONFIRM_BATTLES['fast']:,}; under search a tenth of those, "
            f"up to {defaults.CONFIRM_BATTLES['slow']:,}",
            between=COUNT,
        ),
    ]
    confirm_with: Annotated[
        "PilotSource | None",
        Option(
            "--confirm-with PILOT", "Test the conclusions again under this Pilot, such as search."
        ),
    ]


class AdviceOptions(TrialOptions, DeciderOptions, total=False):
    llm: Annotated[bool, Option("--no-llm", "Ask no model.", default=True)]
    model: Annotated[
        "ModelSource | None",
        Option(
            "--model NAME",
            "claude-..., or PROVIDER:ID with anthropic, openrouter, openai or claude-code, "
            "or file.py:name.",
            default_text=defaults.MODEL,
        ),
    ]
    battles: Annotated[int | None, BATTLES]


class FormatOptions(TypedDict, total=False):
    format: Annotated[
        str,
        Option(
            "--format ID",
            "A Showdown format. All but gen3ou need a poke-env Player.",
            default=defaults.FORMAT,
            check=checks.format_id,
        ),
    ]
    replays: Annotated[
        Folder | None,
        Option("--replays DIR", "Save every battle here, as a page to watch.", flag_type=Path),
    ]


class SiteOptions(TypedDict, total=False):
    base_url: Annotated[str | None, Option("--base-url URL", "A mirror of the replay site.")]
    delay: Annotated[float, Option("--delay SECONDS", "Between requests.", default=1.0)]
