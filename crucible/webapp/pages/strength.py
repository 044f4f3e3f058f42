"""What `static/strength.js` asks, as it shows a Strength sharpening."""

from functools import lru_cache

from flask import Blueprint, request

from crucible import teams
from crucible.dex.team import Team
from crucible.errors import InputError
from crucible.teams.sources import Pasted
from crucible.webapp.pages.common import LONGEST_TEAM, checked, draw, state

pages = Blueprint("strength", __name__)

_LONGEST_WATCHER = 64


@pages.post("/strength")
def follow() -> dict[str, str]:
    """The `paste` is measured for as long as this is asked. An `order` is "stop" or "resume".

    `watcher` is the page's own name for itself, so that an edit replaces what it had before.
    """
    strengths, form = state().strengths, request.form
    paste, watcher = form["paste"], form.get("watcher", "")[:_LONGEST_WATCHER]
    team = _legal_team(paste) if len(paste) <= LONGEST_TEAM else None
    if team is None:
        strengths.unwatch(watcher)
        return _reply("illegal", None)
    match form.get("order"):
        case "stop":
            strengths.stop(team)
        case "resume":
            strengths.resume(team)
    if strengths.watch(team, watcher):
        return _reply("measuring", team)
    found = strengths.of(team)
    return _reply("final" if found and found.is_final else "stopped", team)


def _reply(status: str, team: Team | None) -> dict[str, str]:
    error = state().strengths.error_of(team) if team else ""
    html = draw("strength_now", team=team, status=status, error=error)
    return {"status": status, "html": html}


@lru_cache(maxsize=64)
def _legal_team(paste: str) -> Team | None:
    """As Showdown completes it, like those that are kept."""
    try:
        reading = teams.read(Pasted(paste))
    except InputError:
        return None
    if len(reading.teams) != 1 or reading.refusals:
        return None
    return next(iter(checked(reading).teams), None)
