"""What `static/strength.js` asks, as it shows a Strength sharpening."""

from functools import lru_cache

from flask import Blueprint, request

from crucible import teams
from crucible.dex.team import Team
from crucible.errors import InputError
from crucible.teams.sources import Pasted
from crucible.webapp.pages.common import MOST_PASTED, checked, draw, state
from crucible.webapp.strengths import key_of

pages = Blueprint("strength", __name__)

_LONGEST_TEAM = MOST_PASTED // 64  # Characters. Six sets take about a thousand.


@pages.post("/strength")
def follow() -> dict[str, str]:
    """The `paste` is measured for as long as this is asked. An `order` is "stop" or "resume".

    `shown` is the key of the Team that the page had before, which an edit makes needless.
    """
    strengths, paste = state().strengths, request.form["paste"]
    team = legal_team(paste)
    key = key_of(team) if team else ""
    if (shown := request.form.get("shown", key)) != key:
        strengths.unwatch(shown)
    if team is None:
        return _reply("illegal", None)
    match request.form.get("order"):
        case "stop":
            strengths.stop(team)
        case "resume":
            strengths.resume(team)
    if strengths.watch(team):
        return _reply("measuring", team)
    found = strengths.of(team)
    return _reply("final" if found and found.is_final else "stopped", team)


def _reply(status: str, team: Team | None) -> dict[str, str]:
    error = state().strengths.error_of(team) if team else ""
    html = draw("strength_now", team=team, status=status, error=error)
    return {"status": status, "key": key_of(team) if team else "", "html": html}


def legal_team(paste: str) -> Team | None:
    """As Showdown completes it, like those that are kept. It is asked once for each paste."""
    return _ruled(paste) if len(paste) <= _LONGEST_TEAM else None


@lru_cache(maxsize=64)
def _ruled(paste: str) -> Team | None:
    try:
        reading = teams.read(Pasted(paste))
    except InputError:
        return None
    if len(reading.teams) != 1 or reading.refusals:
        return None
    return next(iter(checked(reading).teams), None)
