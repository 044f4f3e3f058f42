"""The options of each public function and its command, beyond its `shared_options`.

A function takes its group under `@takes_options`, and its command takes the same under
`@takes_flags`. This module imports little, since `crucible --help` reads it.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Required, TypedDict

from crucible import defaults
from crucible.run import checks
from crucible.run.keywords import Option
from crucible.run.shared_options import (
    ARENA,
    BATTLES,
    COUNT,
    GAUNTLET,
    MAX_BATTLES,
    RESUME,
    SEED,
    AdviceOptions,
    Arena,
    ArenaOptions,
    DeciderOptions,
    Folder,
    FormatOptions,
    GauntletOptions,
    GauntletSource,
    ModelOptions,
    ProgressOptions,
    RunOptions,
    SeedOptions,
    SiteOptions,
    TrialOptions,
    repeatable,
)
from crucible.util.text import text_in

if TYPE_CHECKING:
    from crucible.results.result import Result
    from crucible.teams import TeamSource
    from crucible.teams.keep import Names

Ratings = str | Iterable[int]

_REQUESTS_OR_CORES = Option(
    "--concurrency N",
    "Requests at once to each model, or cores for our own.",
    default_text=f"{defaults.REQUESTS}, or the usable cores",
)
_TOTAL = Option("--total N", "Battles in all.", between=COUNT)
_INSTRUCTIONS = Option(
    "--instructions FILE",
    "Your own, in place of ours.",
    flag_type=Path,
    from_flag=text_in,
    is_input=True,
)


def _max_battles(usual: Mapping[str, int]) -> Option:
    rules = f"{usual['rules']:,} under rules, " if "rules" in usual else ""
    text = f"{usual['fast']:,}, {rules}or {usual['slow']:,} on Showdown or under search"
    return replace(MAX_BATTLES, default_text=text)


# Measuring and improving Teams.


class EvaluateOptions(GauntletOptions, FormatOptions, total=False):
    mode: Annotated[
        Literal["gauntlet", "round-robin"],
        Option("--mode", "Against a Gauntlet, or each other.", default="gauntlet"),
    ]
    battles: Annotated[int | None, BATTLES]
    target_error: Annotated[
        float | None,
        Option(
            "--target-error POINTS",
            "Play until each Strength is known this closely, or to --battles.",
            check=partial(checks.points, "target error"),
        ),
    ]
    max_battles: Annotated[
        int | None, replace(MAX_BATTLES, help="Battles in all, to share among the Pairings.")
    ]
    arena: Annotated[Arena, replace(ARENA, default="showdown")]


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
        repeatable(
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
        repeatable(
            "--keep WHAT",
            "Species to keep; Species:set for its exact set; or a file of sets.",
            default=(),
            is_input=True,
        ),
    ]
    ban: Annotated["Names", repeatable("--ban SPECIES", "Species to leave out.", default=())]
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
        repeatable(
            "--opponent-arg KEY=VALUE",
            "As --pilot-arg, for the second of two Players.",
            from_flag=checks.arguments,
        ),
    ]
    arena: Annotated[Arena, replace(ARENA, default="showdown")]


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
        int | None, Option("--only N", "Play just the battle with this number.", between=COUNT)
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
    resume: Annotated[bool, RESUME]
    concurrency: Annotated[int | None, Option("--concurrency N", "Turns judged at once.")]


class ScoutOptions(SeedOptions, ProgressOptions, SiteOptions, total=False):
    player: Required[
        Annotated[
            str | Iterable[str],
            repeatable("--player NAME", "The opponent. Repeat it for other accounts."),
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
            repeatable(
                "--against FILE",
                "A result of scout, or their pastes. Repeatable for pastes.",
                from_flag=checks.sources,
                is_input=True,
            ),
        ]
    ]
    plan: Annotated[
        str | Iterable[str] | None,
        repeatable("--plan NAME", "A Team to plan for, besides the picks. Repeatable."),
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
        int | None, replace(MAX_BATTLES, default_text="1,500 a Team, and 6,400 for plans")
    ]


class AppOptions(TypedDict, total=False):
    port: Annotated[
        int,
        Option(
            "--port N",
            "The port to listen on.",
            default=0,
            default_text="the same as last time, or any that is free",
            between=(0, 65_535),
        ),
    ]
    browser: Annotated[bool, Option("--no-browser", "Only print the address.", default=True)]
    on_ready: Annotated[Callable[[str], object], Option(default=print)]


# The quick questions.

_boosts = partial(Option, help='Such as "+1 Atk, +1 Spe".', check=checks.boosts)
_status = partial(Option, help="brn, par, psn, tox, slp or frz.", check=checks.status)
_hp_left = partial(Option, help="HP left: 120, or 50%.", check=checks.hp_left, flag_type=str)
_SPIKES = Option("--spikes N", "Layers that the defender comes in on.", default=0, between=(0, 3))
_WEATHER = Option(
    "--weather WEATHER",
    "sand, rain, sun, hail or none.",
    default_text="what an ability of theirs brings",
    check=checks.weather,
)


class CalcOptions(SeedOptions, total=False):
    moves: Annotated[
        Sequence[str] | None,
        repeatable("--move NAME", "In place of the attacker's. Repeatable.", check=checks.moves),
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
    spikes: Annotated[int, _SPIKES]
    weather: Annotated[str | None, _WEATHER]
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


class ThreatsOptions(SeedOptions, total=False):
    gauntlet: Annotated[
        "GauntletSource | None", replace(GAUNTLET, default_text="the sets that people play")
    ]
    name: Annotated[str | None, Option("--team NAME", "Which Team, if the file has several.")]
    sets: Annotated[
        int, Option("--sets N", "How many of the commonest to try.", default=140, between=(1, 2000))
    ]
    weather: Annotated[
        str | None,
        Option(
            "--weather WEATHER",
            "sand, rain, sun, hail or none.",
            default_text="what an ability of the Team brings",
            check=checks.weather,
        ),
    ]


_goals = partial(repeatable, default=(), check=checks.goals)


class SpreadOptions(SeedOptions, total=False):
    survive: Annotated[
        Sequence[Any],
        _goals("--survive GOAL", 'Such as "+1 Salamence Rock Slide twice on Spikes". Repeatable.'),
    ]
    outspeed: Annotated[
        Sequence[Any],
        _goals("--outspeed GOAL", 'Such as Starmie, "Jolteon at +1" or 350. Repeatable.'),
    ]
    ko: Annotated[
        Sequence[Any], _goals("--ko GOAL", 'Such as "Skarmory with Fire Blast 90%". Repeatable.')
    ]
    hits: Annotated[
        int,
        Option("--hits N", "To survive or KO in, unless a goal says.", default=1, between=(1, 4)),
    ]
    chance: Annotated[
        float | str,
        Option(
            "--chance CHANCE",
            "Of surviving or of a KO, unless a goal says.",
            default=1.0,
            default_text="100%",
            check=checks.chance,
            flag_type=str,
        ),
    ]
    spikes: Annotated[int, _SPIKES]
    weather: Annotated[str | None, _WEATHER]
    nature: Annotated[str | None, Option("--nature NAME", "Use only this one.", check=str)]
    evs: Annotated[
        Mapping[str, int] | str | None,
        Option(
            "--evs EVS", 'The least to keep, such as "252 Atk".', check=checks.evs, flag_type=str
        ),
    ]
    substitute: Annotated[
        bool, Option("--no-substitute", "Let a Substitute fall below 101 HP.", default=True)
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
        int, Option("--max-pages N", "The most pages to search.", default=500, between=COUNT)
    ]


class ScenariosOptions(SeedOptions, ProgressOptions, total=False):
    per_replay: Annotated[
        int, Option("--per-replay N", "The most from one.", default=12, between=COUNT)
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
        int | None, Option("--limit N", "Ask about only so many Scenarios.", between=COUNT)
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
        repeatable(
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
    seed: Annotated[str | int | None, replace(SEED, help="In place of the file's.", default=None)]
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
