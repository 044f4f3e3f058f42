"""Every option of the public functions and their commands: its type, default, check, flag and help.

The groups that several share come first, and then one for each function. A function takes its
group under `@takes_options`, and its command takes the same under `@takes_flags`.

This module imports little, since `crucible --help` reads it.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Required, TypeAlias, TypedDict

from crucible import defaults
from crucible.run import checks
from crucible.run.handle import Progress, RunHandle, checked_handle
from crucible.run.keywords import Option
from crucible.util.text import text_in

if TYPE_CHECKING:
    from distributed import Client

    from crucible.arena.pilots import PilotSource
    from crucible.models.model import ModelSource
    from crucible.results.result import Result
    from crucible.teams import TeamSource
    from crucible.teams.keep import Names

GauntletSource: TypeAlias = "str | os.PathLike[str] | Result[Any]"
"""A Gauntlet's name, a place that holds Teams, or a scouting result or its file."""

Arena = Literal["showdown", "engine"]
Folder = str | os.PathLike[str]
Ratings = str | Iterable[int]

PILOT_FORMS = (
    "net, rules, search, search:STEPS, or a poke-env Player as module:Class or file.py:Class"
)

_COUNT = (1, checks.MAX_BATTLES)

# These stand in several groups, or have another default or help in one.
_SEED = Option(
    "--seed TEXT",
    "Any text. The same seed gives the same result.",
    default=defaults.SEED,
    check=checks.seed,
)
_CONCURRENCY = Option(
    "--concurrency N", "Battles at once.", default_text="POKE_CONCURRENCY, or the usable cores"
)
_REQUESTS_OR_CORES = Option(
    "--concurrency N",
    "Requests at once to each model, or cores for our own.",
    default_text=f"{defaults.REQUESTS}, or the usable cores",
)
_RESUME = Option(
    "--no-resume", "Start afresh, even if this command was stopped before.", default=True
)
_ARENA = Option("--arena", "Showdown itself, or our far faster engine.", default="engine")
_GAUNTLET = Option(
    "--gauntlet --gauntlet-version NAME|PATH",
    "g1 to g4, one of your own, a scouting, or a file or folder.",
    default_text=f"{defaults.GAUNTLET} in eval, else {defaults.ADVICE_GAUNTLET}",
    is_input=True,
)
_BATTLES = Option(
    "--battles N",
    "Battles against each opponent.",
    default_text=f"{defaults.BATTLES}; 8 against g4",
    between=_COUNT,
)
_MAX_BATTLES = Option("--max-battles N", "The most battles to play in all.", between=_COUNT)
_TOTAL = Option("--total N", "Battles in all.", between=_COUNT)
_INSTRUCTIONS = Option(
    "--instructions FILE",
    "Your own, in place of ours.",
    flag_type=Path,
    from_flag=text_in,
    is_input=True,
)
_repeatable = partial(Option, flag_type=list[str])


def _max_battles(usual: Mapping[str, int]) -> Option:
    rules = f"{usual['rules']:,} under rules, " if "rules" in usual else ""
    text = f"{usual['fast']:,}, {rules}or {usual['slow']:,} on Showdown or under search"
    return replace(_MAX_BATTLES, default_text=text)


# The shared groups.


class SeedOptions(TypedDict, total=False):
    seed: Annotated[str | int | None, _SEED]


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
    resume: Annotated[bool, _RESUME]
    cluster: Annotated[
        "str | Client | None",
        Option("--cluster ADDRESS", "Play on a Dask cluster, such as tcp://host:8786."),
    ]
    arena: Annotated[Arena, _ARENA]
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
        _repeatable(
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
    gauntlet: Annotated["GauntletSource | None", _GAUNTLET]
    max_battles: Annotated[int | None, _MAX_BATTLES]


class TrialOptions(GauntletOptions, total=False):
    confirm_battles: Annotated[
        int | None,
        Option(
            "--confirm-battles N",
            "The most battles for that, on top of --max-battles.",
            default_text=f"{defaults.CONFIRM_BATTLES['fast']:,}; under search a tenth of those, "
            f"up to {defaults.CONFIRM_BATTLES['slow']:,}",
            between=_COUNT,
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
    battles: Annotated[int | None, _BATTLES]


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


# Measuring and improving Teams.


class EvaluateOptions(GauntletOptions, FormatOptions, total=False):
    mode: Annotated[
        Literal["gauntlet", "round-robin"],
        Option("--mode", "Against a Gauntlet, or each other.", default="gauntlet"),
    ]
    battles: Annotated[int | None, _BATTLES]
    target_error: Annotated[
        float | None,
        Option(
            "--target-error POINTS",
            "Play until each Strength is known this closely, or to --battles.",
            check=partial(checks.points, "target error"),
        ),
    ]
    max_battles: Annotated[
        int | None, replace(_MAX_BATTLES, help="Battles in all, to share among the Pairings.")
    ]
    arena: Annotated[Arena, replace(_ARENA, default="showdown")]


class CompareOptions(TrialOptions, total=False):
    leads: Annotated[bool, Option("--leads", "Try each member as the lead.", default=False)]
    margin: Annotated[
        float,
        Option(
            "--margin POINTS",
            "A difference within this is no difference.",
            default=defaults.MARGIN,
            check=partial(checks.points, "margin"),
        ),
    ]
    max_battles: Annotated[int | None, _max_battles(defaults.COMPARE_BATTLES)]


class CritiqueOptions(AdviceOptions, total=False):
    team: Annotated[str | None, Option("--team NAME", "Which Team, if the file has several.")]
    keep: Annotated[
        "Names",
        _repeatable(
            "--keep WHAT",
            "Species that no fix may remove; Species:set to leave its set alone.",
            default=(),
            is_input=True,
        ),
    ]
    max_battles: Annotated[int | None, _max_battles(defaults.CRITIQUE_BATTLES)]


class DesignOptions(AdviceOptions, total=False):
    keep: Annotated[
        "Names",
        _repeatable(
            "--keep WHAT",
            "Species to keep; Species:set for its exact set; or a file of sets.",
            default=(),
            is_input=True,
        ),
    ]
    ban: Annotated["Names", _repeatable("--ban SPECIES", "Species to leave out.", default=())]
    max_changes: Annotated[
        int | None,
        Option("--max-changes N", "The most members to alter or replace. A new lead counts too."),
    ]
    population: Annotated[
        int, Option("--population N", "Teams kept to breed from.", default=8, between=(1, 64))
    ]
    generations: Annotated[
        int | None,
        Option(
            "--generations N",
            default_text="until --max-battles",
            between=(1, checks.MAX_GENERATIONS),
        ),
    ]
    sparring: Annotated[
        int | None,
        Option(
            "--sparring N",
            "Other opponents, beside the Gauntlet's.",
            default_text=str(defaults.SPARRING),
            between=(0, 200),
        ),
    ]
    usage: Annotated[
        str | os.PathLike[str] | None,
        Option("--usage FILE", "Smogon's usage statistics, to draw on.", is_input=True),
    ]
    holdout: Annotated[
        "GauntletSource | None",
        Option(
            "--holdout NAME|PATH",
            "Opponents kept out of the search.",
            default_text=defaults.ADVICE_GAUNTLET,
            is_input=True,
        ),
    ]
    on_generation: Annotated[Callable[[dict[str, Any]], object] | None, Option()]
    max_battles: Annotated[int | None, _max_battles(defaults.DESIGN_BATTLES)]


class DuelOptions(ArenaOptions, ModelOptions, FormatOptions, total=False):
    total: Annotated[int, replace(_TOTAL, default=1000)]
    opponent_args: Annotated[
        Mapping[str, Any] | None,
        _repeatable(
            "--opponent-arg KEY=VALUE",
            "As --pilot-arg, for the second of two Players.",
            from_flag=checks.arguments,
        ),
    ]
    arena: Annotated[Arena, replace(_ARENA, default="showdown")]


class VerifyOptions(RunOptions, total=False):
    total: Annotated[int, replace(_TOTAL, default=100)]
    generated: Annotated[
        bool,
        Option(
            "--generated", "Use random Teams, with every move, ability and item.", default=False
        ),
    ]
    play: Annotated[
        Literal["both", "random", "rules"],
        Option("--play", "Who makes the choices.", default="both"),
    ]
    only: Annotated[
        int | None, Option("--only N", "Play just the battle with this number.", between=_COUNT)
    ]


# A player's own games.


class ReviewOptions(RunOptions, total=False):
    side: Annotated[
        str | None,
        Option(
            "--side p1|p2|NAME",
            "Whose game it is. Put commas between accounts.",
            default_text="both are graded",
        ),
    ]
    team: Annotated[
        "TeamSource | None",
        Option(
            "--team FILE",
            "That player's paste, or a backup.",
            from_flag=lambda file: checks.sources([file]) if file else None,
            is_input=True,
        ),
    ]
    steps: Annotated[
        int,
        Option(
            "--steps N",
            "The judge's budget for an option.",
            default=defaults.REVIEW_STEPS,
            between=(defaults.QUICK_REVIEW_STEPS, 100_000),
        ),
    ]
    resume: Annotated[bool, _RESUME]
    concurrency: Annotated[int | None, Option("--concurrency N", "Turns judged at once.")]


class ScoutOptions(SeedOptions, ProgressOptions, SiteOptions, total=False):
    player: Required[
        Annotated[
            str | Iterable[str],
            _repeatable("--player NAME", "The opponent. Repeat it for other accounts."),
        ]
    ]
    games: Annotated[
        int,
        Option(
            "--games N",
            "The most to take from a search.",
            default=50,
            between=(1, checks.MAX_SCOUTED_GAMES),
        ),
    ]


class PrepareOptions(GauntletOptions, total=False):
    against: Required[
        Annotated[
            "Result[Any] | TeamSource",
            _repeatable(
                "--against FILE",
                "A result of scout, or their pastes. Repeatable for pastes.",
                from_flag=checks.sources,
                is_input=True,
            ),
        ]
    ]
    plan: Annotated[
        str | Iterable[str] | None,
        _repeatable("--plan NAME", "A Team to plan for, besides the best. Repeatable."),
    ]
    new_team: Annotated[
        float | None,
        Option(
            "--new-team CHANCE",
            "That they bring a Team which they have not shown, as 0.3.",
            default_text="as scouted, or 0 for pastes",
            check=checks.new_team,
        ),
    ]
    gauntlet: Annotated[
        "GauntletSource | None",
        Option(
            "--gauntlet NAME|PATH",
            "What stands for a new Team.",
            default_text=defaults.ADVICE_GAUNTLET,
            is_input=True,
        ),
    ]
    max_battles: Annotated[
        int | None, replace(_MAX_BATTLES, default_text="1,500 a Team, and 6,400 for plans")
    ]


class AppOptions(TypedDict, total=False):
    port: Annotated[
        int,
        Option(
            "--port N",
            "The port to listen on.",
            default=0,
            default_text="any that is free",
            between=(0, 65_535),
        ),
    ]
    browser: Annotated[bool, Option("--no-browser", "Only print the address.", default=True)]
    on_ready: Annotated[Callable[[str], object], Option(default=print)]


# The quick questions.

_boosts = partial(Option, help='Such as "+1 Atk, +1 Spe".', check=checks.boosts)
_status = partial(Option, help="brn, par, psn, tox, slp or frz.", check=checks.status)
_hp_left = partial(Option, help="HP left: 120, or 50%.", check=checks.hp_left, flag_type=str)


class CalcOptions(SeedOptions, total=False):
    moves: Annotated[
        Sequence[str] | None,
        _repeatable("--move NAME", "In place of the attacker's. Repeatable.", check=checks.moves),
    ]
    attacker_boosts: Annotated[Mapping[str, int] | None, _boosts("--attacker-boosts STAGES")]
    defender_boosts: Annotated[Mapping[str, int] | None, _boosts("--defender-boosts STAGES")]
    attacker_status: Annotated[str | None, _status("--attacker-status STATUS")]
    defender_status: Annotated[str | None, _status("--defender-status STATUS")]
    attacker_hp: Annotated[int | str | None, _hp_left("--attacker-hp HP")]
    defender_hp: Annotated[int | str | None, _hp_left("--defender-hp HP")]
    reflect: Annotated[bool, Option("--reflect", "On the defender's side.", default=False)]
    light_screen: Annotated[
        bool, Option("--light-screen", "On the defender's side.", default=False)
    ]
    spikes: Annotated[
        int,
        Option("--spikes N", "Layers that the defender comes in on.", default=0, between=(0, 3)),
    ]
    weather: Annotated[
        str | None,
        Option(
            "--weather WEATHER",
            "sand, rain, sun, hail or none.",
            default_text="what an ability of theirs brings",
            check=checks.weather,
        ),
    ]
    critical: Annotated[
        bool, Option("--critical --crit", "The attacker's hits are critical.", default=False)
    ]
    intimidate: Annotated[
        bool,
        Option(
            "--intimidate",
            "Whichever has Intimidate uses it. If neither has, the attacker is Intimidated.",
            default=False,
        ),
    ]
    switching: Annotated[
        bool, Option("--switching", "The defender is switching out, for Pursuit.", default=False)
    ]


# The benchmark.


class ScrapeOptions(ProgressOptions, SiteOptions, total=False):
    count_per_bin: Annotated[
        int, Option("--count-per-bin N", "Replays in each bin.", default=120, between=(1, 10_000))
    ]
    min_rating: Annotated[
        int | None,
        Option("--min-rating N", "The lower player's.", default_text=str(defaults.MIN_RATING)),
    ]
    bins: Annotated[
        Ratings | None,
        Option(
            "--bins N,N,...",
            "The ratings at which bins begin.",
            default_text="--min-rating, and 100 more",
        ),
    ]
    out: Annotated[
        Folder,
        Option(
            "--out DIR",
            "Each format gets a folder in it.",
            default=defaults.REPLAYS,
            flag_type=Path,
        ),
    ]
    max_pages: Annotated[
        int, Option("--max-pages N", "The most pages to search.", default=500, between=_COUNT)
    ]


class ScenariosOptions(SeedOptions, ProgressOptions, total=False):
    per_replay: Annotated[
        int, Option("--per-replay N", "The most from one.", default=12, between=_COUNT)
    ]
    min_rating: Annotated[
        int | None, Option("--min-rating N", "Pass over lower and unrated games.")
    ]
    bins: Annotated[
        Ratings | None,
        Option("--bins N,N,...", "The ratings at which bins begin.", default_text="every hundred"),
    ]


class BenchOptions(DeciderOptions, total=False):
    limit: Annotated[
        int | None, Option("--limit N", "Ask about only so many Scenarios.", between=_COUNT)
    ]
    instructions: Annotated[str | None, _INSTRUCTIONS]
    out: Annotated[
        Folder, Option("--out DIR", "The folder of runs.", default=defaults.RUNS, flag_type=Path)
    ]
    concurrency: Annotated[
        int | None,
        Option("--concurrency N", "Requests at once, to each model.", default=defaults.REQUESTS),
    ]


# The league.


class LeagueOptions(DeciderOptions, total=False):
    seeds: Annotated[
        int,
        Option(
            "--seeds N",
            "Runs for each model.",
            default=defaults.SEEDS,
            between=(1, checks.MAX_LEAGUE_RUNS),
        ),
    ]
    threat_notes: Annotated[
        bool,
        Option(
            "--threat-notes",
            "Say who moves first and whether the foe can KO, from the foe's true moves.",
            default=False,
        ),
    ]
    bag: Annotated[
        Mapping[str, int] | str | None,
        _repeatable(
            "--bag ITEMS",
            'Such as "Hyper Potion=3, Revive=2", or none.',
            default_text="10 Hyper Potions, 3 Full Restores",
            from_flag=",".join,
        ),
    ]
    party: Annotated[
        "TeamSource | None",
        Option(
            "--party FILE",
            "A paste of your own party.",
            from_flag=lambda file: checks.sources([file]),
            is_input=True,
        ),
    ]
    style: Annotated[
        Literal["shift", "set"],
        Option(
            "--style",
            "Shift offers a free switch after a KO.",
            default="shift",
            check=checks.style,
            case_sensitive=False,
        ),
    ]
    instructions: Annotated[str | None, _INSTRUCTIONS]
    concurrency: Annotated[int | None, _REQUESTS_OR_CORES]


class StudyOptions(DeciderOptions, total=False):
    seed: Annotated[str | int | None, replace(_SEED, help="In place of the file's.", default=None)]
    concurrency: Annotated[int | None, _REQUESTS_OR_CORES]


class ProbeOptions(DeciderOptions, total=False):
    decisions: Annotated[int, Option("--decisions N", "How many to draw.", default=40)]
    hp: Annotated[
        Sequence[int],
        Option(
            "--hp N,N,...",
            "The active Pokémon's HP, in percent.",
            default=(10, 25, 40, 55, 70, 85),
            check=partial(checks.levels, "hp"),
            from_flag=partial(checks.numbers, "--hp"),
        ),
    ]
    potions: Annotated[
        Sequence[int],
        Option(
            "--potions N,N,...",
            "The Hyper Potions left.",
            default=(3, 10),
            check=partial(checks.levels, "potions"),
            from_flag=partial(checks.numbers, "--potions"),
        ),
    ]
    concurrency: Annotated[int | None, _REQUESTS_OR_CORES]
