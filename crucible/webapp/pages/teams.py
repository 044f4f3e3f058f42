"""Pasting, keeping and improving Teams."""

from dataclasses import replace
from importlib.resources import files
from itertools import pairwise

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from crucible import defaults, teams
from crucible.arena.showdown_pool import referee
from crucible.errors import InputError, UsageError
from crucible.teams import Reading, Refusal
from crucible.teams.edits import changes
from crucible.teams.sources import Pasted, is_link
from crucible.util.text import listed
from crucible.webapp.jobs import Command, Job
from crucible.webapp.kept_teams import MOST_TEAMS, Version
from crucible.webapp.pages.common import MOST_PASTED, draw, go_to, pastes_of, started, state

pages = Blueprint("teams", __name__)

_EXAMPLE = files("crucible.webapp").joinpath("example.txt").read_text("utf-8")
_MOST_LINKS = 20
_VERBS: dict[Command, str] = {
    "evaluate": "Measure",
    "critique": "Improve",
    "design": "Design from",
    "compare": "Compare versions of",
}


@pages.get("/")
def home() -> str:
    return _home(_EXAMPLE if "example" in request.args else "", None)


@pages.post("/")
def keep() -> ResponseReturnValue:
    """The legal Teams are kept, even if others are not."""
    text = request.form["paste"]
    reading = _ruled(text, follows_links=True)
    given = request.form.get("name", "").strip()
    unnamed = len(reading.teams) == 1 and (given or reading.teams[0].name == "team")
    named = [
        replace(team, name=given or listed([each.species for each in team.members[:2]]))
        for team in reading.teams
    ]
    kept = state().teams.add(named if unnamed else [*reading.teams])
    if reading.refusals:
        return _home(text, reading, len(kept)), 422
    if len(kept) > 1:
        return go_to("teams.home", _anchor="kept")
    if "measure" in request.form:
        return started(job_for("evaluate", kept[0]))
    return go_to("teams.show", id=kept[0].id)


@pages.post("/check")
def check() -> str:
    """As the user types. A link is not followed until it is sent."""
    text = request.form["paste"]
    is_idle = not text.strip() or _links_in(text)
    return draw("ruling", reading=None if is_idle else _ruled(text, follows_links=False))


@pages.get("/teams/<id>")
def show(id: str) -> str:
    return _team_page(id, None)


@pages.post("/teams/<id>")
def edit(id: str) -> ResponseReturnValue:
    versions, reading = _versions(id), _ruled(request.form["paste"], follows_links=True)
    if len(reading.teams) + len(reading.refusals) > 1:
        reading = _refused("A version is one Team, and this is several. Paste those under Teams.")
    if reading.refusals:
        return _team_page(id, reading), 422
    name = request.form.get("name", "").strip() or versions[-1].team.name
    state().teams.revise(id, replace(reading.teams[0], name=name))
    is_stale = request.form.get("latest", type=int) != versions[-1].number
    return go_to("teams.show", id=id, crossed=1 if is_stale else None)


@pages.post("/teams/<id>/delete")
def delete(id: str) -> ResponseReturnValue:
    state().teams.delete(id)
    return go_to("teams.home")


@pages.post("/teams/<id>/run")
def run(id: str) -> ResponseReturnValue:
    command = next((each for each in _VERBS if each == request.form["command"]), None) or abort(404)
    versions = _versions(id)
    version = _numbered(versions, request.form.get("version", type=int))
    job, ticked = job_for(command, version), request.form.getlist("keep")
    job.keep = [each.species for each in version.team.members if each.species in ticked]
    job.asks_a_model = "model" in request.form
    if command == "compare":
        base = _numbered(versions, request.form.get("base", type=int))
        if base.number == version.number:
            raise UsageError("Choose two different versions to compare.")
        job.pastes = {f"Version {each.number}": each.paste for each in (base, version)}
    return started(job)


def job_for(command: Command, version: Version) -> Job:
    name = version.team.name if command == "compare" else version.label
    return Job(
        command=command,
        title=f"{_VERBS[command]} {name}",
        pastes=pastes_of([version]),
        team=version.id,
        version=version.number,
    )


def _home(text: str, reading: Reading | None, kept: int = 0) -> str:
    teams = state().teams.latest()
    return draw("home", text=text, reading=reading, teams=teams, just_kept=kept)


def _team_page(id: str, reading: Reading | None) -> str:
    versions = _versions(id)
    differences = {
        new.number: changes(old.team, new.team) if old.team.members and new.team.members else []
        for old, new in pairwise(versions)
    }
    return draw(
        "team",
        version=_numbered(versions, request.args.get("version", type=int)),
        versions=versions,
        differences=differences,
        jobs=[job for job in state().runs.listed() if job.team == id],
        reading=reading,
        args=request.args,
    )


def _versions(id: str) -> list[Version]:
    return state().teams.versions(id) or abort(404)


def _numbered(versions: list[Version], number: int | None) -> Version:
    return next((each for each in versions if each.number == number), versions[-1])


def _links_in(text: str) -> list[str]:
    """If it is nothing but links. The reader follows only those to the sites that it knows."""
    words = text.split()
    links = [word if "://" in word else f"https://{word}" for word in words if is_link(word)]
    return links if len(links) == len(words) <= _MOST_LINKS else []


def _ruled(text: str, *, follows_links: bool) -> Reading:
    if len(text) > MOST_PASTED:
        return _refused(f"That is over {MOST_PASTED:,} characters. Paste it in parts.")
    try:
        reading = teams.read((follows_links and _links_in(text)) or Pasted(text))
    except InputError as error:
        return _refused(str(error))
    if len(reading.teams) > MOST_TEAMS:
        return _refused(f"The app keeps up to {MOST_TEAMS} Teams. Paste fewer.")
    with state().asking, referee() as server:
        return teams.check(reading, server, defaults.FORMAT)


def _refused(why: str) -> Reading:
    return Reading((), (Refusal("", (why,)),), ())
