"""Following a run, reading its result, and taking up what it found."""

from dataclasses import replace

from flask import Blueprint, abort, request, send_from_directory
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from crucible import teams
from crucible.dex.team import Team
from crucible.errors import UsageError
from crucible.teams.sources import Pasted
from crucible.util.text import printable
from crucible.webapp.fixes import merged
from crucible.webapp.pages.common import checked, draw, go_to, pastes_of, started, state
from crucible.webapp.pages.replays import ticked
from crucible.webapp.runs import BODY, PAGE, RESULT, Job, preparation

pages = Blueprint("runs", __name__, url_prefix="/runs")

_A_PAGE = 100


@pages.get("")
def index() -> str:
    jobs, first = state().runs.listed(), max(request.args.get("from", 0, type=int), 0)
    older = first + _A_PAGE if len(jobs) > first + _A_PAGE else None
    return draw("runs", jobs=jobs[first : first + _A_PAGE], runs=state().runs, older=older)


@pages.get("/<id>")
def show(id: str) -> str:
    job, runs = job_named(id), state().runs
    if job.status != "done":
        return draw("run", job=job, runs=runs)
    return draw(
        "result",
        job=job,
        body=_body_of(job),
        versions=state().teams.versions(job.team),
        teams=state().teams.latest() if job.command == "scout" else [],
        plans=[each for each in runs.listed() if each.scouting == job.id],
    )


@pages.get("/<id>/<any(json, html):kind>")
def download(id: str, kind: str) -> ResponseReturnValue:
    folder, name = state().runs.folder / job_named(id).id, RESULT if kind == "json" else PAGE
    return send_from_directory(
        folder.absolute(), name, as_attachment=True, download_name=f"{id}.{kind}"
    )


@pages.post("/<id>/cancel")
def cancel(id: str) -> ResponseReturnValue:
    state().runs.cancel(job_named(id))
    return go_to("runs.show", id=id)


@pages.post("/<id>/repeat")
def repeat(id: str) -> ResponseReturnValue:
    job = job_named(id)
    state().runs.repeat(job, printable(request.form.get("player", job.player), 400))
    return go_to("runs.show", id=id)


@pages.post("/<id>/delete")
def delete(id: str) -> ResponseReturnValue:
    state().runs.delete(job_named(id))
    return go_to("runs.index")


@pages.post("/<id>/take/<int:place>")
def take(id: str, place: int) -> ResponseReturnValue:
    """A fix or a design becomes a new version, or a Team of its own if that would undo an edit."""
    job, kept = job_named(id), state().teams
    [offer] = (job.answer.offers if job.answer else [])[place : place + 1] or abort(404)
    team, versions = _team_in(offer.paste), kept.versions(job.team)
    if versions and (changed := _taken_up(job, team, versions[-1].team)):
        version = kept.revise(job.team, changed)
        base = job.version if version == versions[-1] else versions[-1].number
        query = {"version": version.number, "base": base, "quick": job.is_quick or None}
        return go_to("builder.show", id=job.team, **query)
    name = versions[-1].team.name if versions else next(iter(job.pastes), offer.label)
    twins = (each for each in kept.latest() if each.paste == team.paste)  # As after a second click.
    version = next(twins, None) or kept.add_apart(replace(team, name=name))
    return go_to("builder.show", id=version.id, apart=1 if versions else None)


@pages.post("/<id>/prepare")
def prepare(id: str) -> ResponseReturnValue:
    if not (chosen := ticked()):
        raise UsageError("Tick the Teams that you might bring.")
    return started(preparation(job_named(id), pastes_of(chosen), is_quick=False))


def _taken_up(job: Job, offered: Team, latest: Team) -> Team | None:
    """A fix is one change, so it can join edits. A design was measured as a whole."""
    base = _team_in(next(iter(job.pastes.values())))
    if latest.paste in (base.paste, offered.paste):
        return replace(offered, name=latest.name)
    both = merged(base, offered, latest) if job.command == "critique" and latest.members else None
    legal = checked(teams.read(Pasted(both.paste))).teams if both else ()
    return replace(legal[0], name=latest.name) if legal else None


def _team_in(paste: str) -> Team:
    """As Showdown completes it, like those that are kept."""
    reading = teams.read(Pasted(paste))
    return (checked(reading).teams or reading.teams)[0]


def _body_of(job: Job) -> Markup:
    """The worker drew it, and escaped all that is in it."""
    try:
        return Markup((state().runs.folder / job.id / BODY).read_text("utf-8"))
    except OSError:
        return Markup(
            "<header><h1>{}</h1><p>Its page is no longer in its folder.</p></header>"
        ).format(job.title)


def job_named(id: str) -> Job:
    return state().runs.get(id) or abort(404)
