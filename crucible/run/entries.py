"""From what the user named to the Teams and Pilots that may battle, and to the replay site."""

import difflib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, TypeVar

from crucible import defaults, teams
from crucible.arena import showdown_pool
from crucible.arena.battle import BattleSettings
from crucible.arena.pilots import Pilot, PilotSource, is_decider, is_decider_in_file, pilot_from
from crucible.dex.facts import to_id
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.models.client import checked_url
from crucible.models.model import is_amount
from crucible.models.registry import names_a_decider
from crucible.replays import site
from crucible.results.battles import OpponentRow
from crucible.results.loading import load_kind, looks_like_a_result
from crucible.results.result import Result
from crucible.run import checks
from crucible.run.run import BattleRun
from crucible.run.shared_options import ArenaOptions, GauntletOptions, GauntletSource
from crucible.showdown.server import Server
from crucible.stats import rates
from crucible.teams import Gauntlet, Reading, Refusal, TeamSource, load_gauntlet
from crucible.teams.gauntlet import gauntlet_of
from crucible.teams.legality import line_of
from crucible.teams.rosters import RosterEntry
from crucible.teams.spelling import generation
from crucible.util.notes import note

Arguments = Mapping[str, Any] | None

_T = TypeVar("_T")


def read_teams(source: TeamSource, *, format: str = defaults.FORMAT) -> list[Team]:
    """The Teams in a paste, file, folder or link, or in a list or name-to-paste mapping of those.

    It raises `InputError` if any cannot be read. It does not ask whether they are legal.
    """
    reading = teams.read(source, format=checks.format_id(format))
    if reading.refusals:
        raise InputError("\n".join(map(str, reading.refusals)))
    note(*reading.notes)
    return list(reading.teams)


def legal_teams(source: TeamSource) -> Sequence[Team]:
    """In Gen 3 OU. The others are noted, and it raises InputError if there are none."""
    reading = teams.read(source)
    with showdown_pool.referee() as server:
        reading = teams.check(reading, server, defaults.FORMAT, keep=True)
    if not reading.teams:
        raise InputError("\n".join([*map(str, reading.refusals), "Mend the paste."]))
    note(*reading.notes, *(f"Left out {refusal}" for refusal in reading.refusals))
    return reading.teams


def admit(
    source: TeamSource,
    settings: BattleSettings,
    run: BattleRun,
    *,
    expand: bool = False,
    check_size: Callable[[Reading], object] | None = None,
) -> Reading:
    """Read Teams and have Showdown rule on them, while the arena's workers start."""
    format = settings.format
    if format != defaults.FORMAT and not all(pilot.is_foreign for pilot in settings.pilots):
        raise UsageError(
            f"{'Deciders' if settings.is_relayed else 'Our own Pilots'} play only "
            f"{defaults.FORMAT}. For {format}, name a poke-env Player as the Pilot, such "
            "as poke_env:SimpleHeuristicsPlayer."
        )
    if format != defaults.FORMAT and settings.arena == "engine":
        raise UsageError(
            f"The engine plays only {defaults.FORMAT}. For {format}, use --arena showdown."
        )
    reading = teams.read(source, format=format, expand=expand)
    run.prepare(settings, warm=bool(reading.teams))
    if check_size:  # Ruling on many Teams takes a while.
        check_size(reading)
    with showdown_pool.referee() as server, ThreadPoolExecutor(1) as meanwhile:
        warming = meanwhile.submit(rates.warm_up)  # While the server starts, and rules.
        if format != defaults.FORMAT:
            _require_playable(format, server.formats())
        checked = teams.check(reading, server, format, keep=True)
        warming.result()
    return checked if format == defaults.FORMAT else _known_to_poke_env(checked, format)


def gauntlet_named(gauntlet: "GauntletSource | None") -> Gauntlet:
    source = defaults.ADVICE_GAUNTLET if gauntlet is None else loaded_if_scouting(gauntlet)
    with showdown_pool.referee() as server:
        return _gauntlet_from(source, server)


def unchecked_gauntlet(gauntlet: "GauntletSource") -> Gauntlet:
    """Showdown does not rule on its Teams, so it needs no Node."""
    return _gauntlet_from(loaded_if_scouting(gauntlet), None)


def _gauntlet_from(source: "GauntletSource", server: Server | None) -> Gauntlet:
    if isinstance(source, Result):
        return replace(gauntlet_of("scouted", scouted_opponents(source), server), notes=())
    loaded = load_gauntlet(source, server)
    marked = (Refusal(f"{each.team} (in the Gauntlet)", each.problems) for each in loaded.refusals)
    return replace(loaded, refusals=tuple(marked))


def loaded_if_scouting(source: _T) -> _T | Result[Any]:
    """A file of JSON is no paste, so it had better be a scouting result."""
    if isinstance(source, str | os.PathLike) and looks_like_a_result(os.fsdecode(source)):
        scouting: Result[Any] = load_kind(source, "scouting")
        return scouting
    return source


def scouted_opponents(scouting: Result[Any]) -> list[RosterEntry]:
    """Several completions of each Team."""
    if scouting._record.kind != "scouting":
        raise UsageError("Opponents can come from the result of scout, and from no other result.")
    rows: list[OpponentRow] = scouting._record.opponents
    return [
        RosterEntry(name=row.team, archetype=row.archetype, weight=row.weight, paste=row.paste)
        for row in rows
    ]


def replay_site(base_url: object = None, delay: float = site.DELAY) -> site.Site:
    """Showdown's, or a mirror of it."""
    url = site.URL if base_url is None else checked_url(base_url, "The base URL")
    if not is_amount(delay) or delay > 3600 or (url == site.URL and delay < site.DELAY):
        raise UsageError(
            f"The delay must be seconds, and at least {site.DELAY:g} for the real site."
        )
    return site.Site(url, delay)


def announce(notes: Iterable[str], refusals: Sequence[Refusal]) -> None:
    """Say what was left out before the battles start, while it is cheap to stop and mend it."""
    note(*notes)
    if refusals:
        names = ", ".join(refusal.team for refusal in refusals[:10])
        more = f" and {len(refusals) - 10} more" if len(refusals) > 10 else ""
        note(f"Left out, for the reasons given with the result: {names}{more}")


def _require_playable(format: str, formats: list[str]) -> None:
    if format not in formats:
        near = difflib.get_close_matches(format, formats, n=3)
        hint = f" Did you mean {' or '.join(near)}?" if near else ""
        raise UsageError(
            f"{format} is no Showdown format in which two players bring Teams to a battle.{hint}"
        )


def settings_for(options: ArenaOptions, pilots: tuple[Pilot, Pilot]) -> BattleSettings:
    """Gen 3 OU, with no forfeits, logs or evidence."""
    return BattleSettings(
        pilots=pilots,
        arena=options["arena"],
        format=defaults.FORMAT,
        move_timeout=options["move_timeout"],
        forfeits=False,
        keep_logs=False,
    )


def gauntlet_settings(options: GauntletOptions) -> BattleSettings:
    """With one Pilot on both sides."""
    pilot = sole_pilot(options["pilot"], options["pilot_args"])
    return settings_for(options, (pilot, pilot))


def sole_pilot(source: PilotSource | None, arguments: Arguments = None) -> Pilot:
    """One that plays both sides."""
    if pilot := pilot_unless_decider(source, arguments):
        return pilot
    raise UsageError(
        "A model, or any other Decider, can be a Pilot only in a duel, as in `crucible duel MODEL "
        "rules team.txt`. Here the Pilot is net, rules, search or a poke-env Player."
    )


def pilot_unless_decider(source: Any, arguments: Arguments) -> Pilot | None:
    if not isinstance(source, str):
        names = arguments if isinstance(arguments, Mapping) else ()
        if is_decider(source, names):
            return None
        return pilot_from(source, arguments)
    if names_a_decider(source):
        return None
    pilot = pilot_from(source, arguments)
    return None if is_decider_in_file(pilot) else pilot


def _known_to_poke_env(reading: Reading, format: str) -> Reading:
    """A custom game allows what its generation did not have, and poke-env then fails in battle."""
    from poke_env.data import GenData  # It starts a thread, so only when it is needed.

    number = generation(format) or 9
    data, known, refusals = GenData.from_gen(number), [], [*reading.refusals]
    for team in reading.teams:
        moves = dict.fromkeys(move for member in team.members for move in member.moves)
        problems = [
            f"{move} is not a move of Gen {number}, so poke-env cannot play it. Replace it."
            for move in moves
            if to_id(move) not in data.moves
        ]
        if problems:
            sets = reading.lines.get(team.name, [])
            refusals.append(
                Refusal(team.name, tuple(each + line_of(each, sets) for each in problems))
            )
        else:
            known.append(team)
    return replace(reading, teams=tuple(known), refusals=tuple(refusals))
