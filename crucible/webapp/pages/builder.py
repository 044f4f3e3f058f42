"""A Team's own page."""

from dataclasses import replace
from itertools import pairwise

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from crucible.errors import InputError, UsageError
from crucible.sets.edits import changes
from crucible.teams import Reading
from crucible.webapp.kept_teams import Version
from crucible.webapp.pages.common import draw, go_to, started, state
from crucible.webapp.pages.teams import VERBS, job_for, refused, ruled

pages = Blueprint("builder", __name__, url_prefix="/teams")


@pages.get("/<id>")
def show(id: str) -> str:
    return _team_page(id, None)


@pages.post("/<id>")
def edit(id: str) -> ResponseReturnValue:
    versions, reading = _versions(id), ruled(request.form["paste"], follows_links=True)
    if len(reading.teams) + len(reading.refusals) > 1:
        reading = refused("A version is one Team, and this is several. Paste those under Teams.")
    if reading.refusals:
        return _team_page(id, reading), 422
    try:
        state().teams.revise(id, replace(reading.teams[0], name=request.form.get("name", "")))
    except InputError as error:
        return _team_page(id, reading, str(error)), 422
    is_stale = request.form.get("latest", type=int) != versions[-1].number
    return go_to("builder.show", id=id, crossed=1 if is_stale else None)


@pages.post("/<id>/run")
def run(id: str) -> ResponseReturnValue:
    command = next((each for each in VERBS if each == request.form["command"]), None) or abort(404)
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


def _team_page(id: str, reading: Reading | None, error: str = "") -> str:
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
        error=error,
        args=request.args,
    )


def _versions(id: str) -> list[Version]:
    return state().teams.versions(id) or abort(404)


def _numbered(versions: list[Version], number: int | None) -> Version:
    return next((each for each in versions if each.number == number), versions[-1])
