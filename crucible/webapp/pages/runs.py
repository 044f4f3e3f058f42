"""Following a run, reading its result, and taking up what it found."""

from dataclasses import replace

from flask import Blueprint, abort, request, send_from_directory
from flask.typing import ResponseReturnValue

from crucible import teams
from crucible.dex.team import Team
from crucible.errors import UsageError
from crucible.results.loading import load
from crucible.run.checks import MAX_BATTLES
from crucible.teams.sources import Pasted
from crucible.webapp.drawing import body_in
from crucible.webapp.fixes import merged
from crucible.webapp.pages.common import checked, draw, go_to, job_named, state
from crucible.webapp.pages.replays import beside
from crucible.webapp.runs import PAGE, RESULT, Job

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
        return draw("run", job=job, runs=runs, **beside(job))
    return draw(
        "result",
        job=job,
        body=body_in(runs.folder / job.id, job.title),
        versions=state().teams.versions(job.team),
        **beside(job),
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
    state().runs.repeat(job_named(id))
    return go_to("runs.show", id=id)


@pages.post("/<id>/more")
def more_battles(id: str) -> ResponseReturnValue:
    """The same run afresh, with twice the battles. A result's own buttons ask for it."""
    job, runs = job_named(id), state().runs
    if job.status != "done" or job.command in ("evaluate", "review", "scout"):
        abort(404)
    if job.scouting and not runs.get(job.scouting):
        raise UsageError("Its scouting has been deleted. Scout that player again, under Prepare.")
    if (most := 2 * load(runs.folder / id / RESULT)._record.max_battles) > MAX_BATTLES:
        raise UsageError(f"A run can have {MAX_BATTLES:,} battles, and this would need more.")
    asked = job.model_dump(exclude={"id", "asked", "status", "answer"})
    return go_to("runs.show", id=runs.add(Job(**asked | {"max_battles": most})).id)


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
