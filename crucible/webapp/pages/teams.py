"""Pasting and keeping Teams."""

from collections import Counter
from collections.abc import Mapping
from importlib.resources import files

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from crucible import teams
from crucible.errors import InputError
from crucible.teams import Reading, Refusal
from crucible.teams.sources import Pasted, is_link
from crucible.util.text import printable
from crucible.webapp.kept_teams import MOST_TEAMS, Version
from crucible.webapp.pages.common import (
    MOST_PASTED,
    checked,
    draw,
    go_to,
    pastes_of,
    started,
    state,
)
from crucible.webapp.runs import Command, Job

pages = Blueprint("teams", __name__)

_EXAMPLE = files("crucible.webapp").joinpath("example.txt").read_text("utf-8")
_MOST_LINKS = 20
VERBS: dict[Command, str] = {
    "evaluate": "Measure",
    "critique": "Improve",
    "design": "Design from",
    "compare": "Compare versions of",
}


@pages.get("/")
def home() -> str:
    counts = {fate: request.args.get(fate, 0, type=int) for fate in ("new", "revised", "known")}
    text = _EXAMPLE if "example" in request.args else ""
    return _home(text, None, counts, request.args.getlist("deleted"))


@pages.post("/")
def keep() -> ResponseReturnValue:
    """The legal Teams are kept, even if others are not."""
    text, name = request.form["paste"], printable(request.form.get("name", ""))
    reading = ruled(text, follows_links=True)
    if name and len(reading.teams) == 1 and not reading.refusals:
        return _opened(state().teams.add_as(name, reading.teams[0]))
    arrivals = state().teams.add(reading)
    counts = Counter[str](fate for fate, _ in arrivals if fate != "deleted")
    deleted = [version.id for fate, version in arrivals if fate == "deleted"]
    if reading.refusals:
        return _home(text, reading, counts, deleted), 422
    if len(arrivals) > 1 or deleted:
        return go_to("teams.home", _anchor="sent", deleted=deleted, **counts)
    return _opened(arrivals[0].version, is_known=arrivals[0].fate == "known")


@pages.post("/check")
def check() -> str:
    """As the user types. A link is not followed until it is sent."""
    text = request.form["paste"]
    is_idle = not text.strip() or _links_in(text)
    return draw("ruling", reading=None if is_idle else ruled(text, follows_links=False))


@pages.post("/teams/<id>/delete")
def delete(id: str) -> ResponseReturnValue:
    state().teams.delete(id)
    return go_to("teams.home")


@pages.post("/teams/<id>/restore")
def restore(id: str) -> ResponseReturnValue:
    state().teams.restore(id)
    return go_to("builder.show", id=id)


def job_for(command: Command, version: Version) -> Job:
    name = version.team.name if command == "compare" else version.label
    return Job(
        command=command,
        title=f"{VERBS[command]} {name}",
        pastes=pastes_of([version]),
        team=version.id,
        version=version.number,
    )


def _opened(version: Version, *, is_known: bool = False) -> ResponseReturnValue:
    """What follows a paste of one Team."""
    if "measure" in request.form:
        return started(job_for("evaluate", version))
    query = {"version": version.number, "known": 1} if is_known else {}
    return go_to("builder.show", id=version.id, **query)


def _home(text: str, reading: Reading | None, counts: Mapping[str, int], deleted: list[str]) -> str:
    """`counts` and `deleted` say what became of the Teams that were just sent."""
    kept = state().teams
    return draw(
        "home",
        text=text,
        reading=reading,
        teams=kept.latest(),
        counts={fate: count for fate, count in counts.items() if count},
        deleted=[*filter(None, map(kept.deleted, deleted))],
    )


def _links_in(text: str) -> list[str]:
    """If it is nothing but links. The reader follows only those to the sites that it knows."""
    words = text.split()
    links = [word if "://" in word else f"https://{word}" for word in words if is_link(word)]
    return links if len(links) == len(words) <= _MOST_LINKS else []


def ruled(text: str, *, follows_links: bool) -> Reading:
    if len(text) > MOST_PASTED:
        return refused(f"That is over {MOST_PASTED:,} characters. Paste it in parts.")
    try:
        reading = teams.read((follows_links and _links_in(text)) or Pasted(text))
    except InputError as error:
        return refused(str(error))
    if len(reading.teams) > MOST_TEAMS:
        return refused(f"The app keeps up to {MOST_TEAMS} Teams. Paste fewer.")
    return checked(reading)


def refused(why: str) -> Reading:
    return Reading((), (Refusal("", (why,)),), ())
