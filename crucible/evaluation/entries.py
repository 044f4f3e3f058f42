"""From what the user gave to the Teams that may battle."""

import difflib
import logging
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from crucible import defaults, teams
from crucible.arena import lanes
from crucible.arena.battle import Terms
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.evaluation import options
from crucible.evaluation.host import Host
from crucible.stats import rates
from crucible.teams import Gauntlet, Reading, Refusal, TeamSource, load_gauntlet

_log = logging.getLogger(__name__)


def read_teams(source: TeamSource, *, format: str = defaults.FORMAT) -> list[Team]:
    """The Teams in a paste, file, folder or link, or in a list or name-to-paste mapping of those.

    It raises `InputError` if any cannot be read. It does not ask whether they are legal.
    """
    reading = teams.read(source, format=options.format_id(format))
    if reading.refusals:
        raise InputError("\n".join(map(str, reading.refusals)))
    announce(reading.notes, ())
    return list(reading.teams)


def admit(source: TeamSource, terms: Terms, host: Host, *, expand: bool = False) -> Reading:
    """Read Teams and have Showdown rule on them, while the arena's workers start."""
    format = terms.format
    if format != defaults.FORMAT and not all(pilot.is_foreign for pilot in terms.pilots):
        raise UsageError(
            f"{'Deciders' if terms.is_relayed else 'Our own Pilots'} play only "
            f"{defaults.FORMAT}. For {format}, name a poke-env Player as the Pilot, such "
            "as poke_env:SimpleHeuristicsPlayer."
        )
    reading = teams.read(source, format=format, expand=expand)
    host.prepare(terms, warm=bool(reading.teams))
    with lanes.referee() as server, ThreadPoolExecutor(1) as meanwhile:
        warming = meanwhile.submit(rates.warm_up)  # While the server starts, and rules.
        if format != defaults.FORMAT:
            _require_playable(format, server.formats())
        checked = teams.check(reading, server, format)
        warming.result()
    return checked


def gauntlet_named(gauntlet: str | os.PathLike[str] | None) -> Gauntlet:
    with lanes.referee() as server:
        field = load_gauntlet(defaults.GAUNTLET if gauntlet is None else gauntlet, server)
    marked = (Refusal(f"{each.team} (in the Gauntlet)", each.problems) for each in field.refusals)
    return replace(field, refusals=tuple(marked))


def announce(notes: Iterable[str], refusals: Sequence[Refusal]) -> None:
    """Say what was left out before the battles start, while it is cheap to stop and mend it."""
    for note in notes:
        _log.warning("%s", note)
    if refusals:
        names = ", ".join(refusal.team for refusal in refusals[:10])
        more = f" and {len(refusals) - 10} more" if len(refusals) > 10 else ""
        _log.warning("Left out, for the reasons given with the result: %s%s", names, more)


def _require_playable(format: str, formats: list[str]) -> None:
    if format not in formats:
        near = difflib.get_close_matches(format, formats, n=3)
        hint = f" Did you mean {' or '.join(near)}?" if near else ""
        raise UsageError(
            f"{format} is no Showdown format in which two players bring Teams to a battle.{hint}"
        )
