"""Finding a run, following it, reading its result, and taking up what it found."""

from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from typing import Any, Self

from flask import Blueprint, abort, request, send_from_directory
from flask.typing import ResponseReturnValue

from crucible import teams
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.results.loading import load
from crucible.run.checks import MAX_BATTLES
from crucible.teams.sources import Pasted
from crucible.webapp.drawing import body_in
from crucible.webapp.fixes import merged
from crucible.webapp.pages.common import checked, draw, go_to, job_named, state
from crucible.webapp.pages.paging import Page
from crucible.webapp.pages.replays import beside
from crucible.webapp.runs import PAGE, RESULT, Command, Job

pages = Blueprint("runs", __name__, url_prefix="/runs")

_A_PAGE = 100
_KINDS: dict[Command, str] = {
    "evaluate": "Measurements",
    "critique": "Critiques",
    "compare": "Comparisons",
    "design": "Designs",
    "review": "Reviews",
    "scout": "Scouting",
    "prepare": "Plans",
}
_LONGEST_SEARCH = 200


@dataclass(frozen=True)
class _Search:
    """What the list is narrowed to. A part that is empty narrows nothing."""

    words: str
    kind: str
    since: date | None
    until: date | None

    @classmethod
    def asked(cls) -> Self:
        since, until = (
            request.args.get(end, type=date.fromisoformat) for end in ("since", "until")
        )
        words = request.args.get("words", "")[:_LONGEST_SEARCH]
        return cls(words, request.args.get("kind", ""), since, until)

    @property
    def query(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}

    def finds(self, job: Job) -> bool:
        if self.kind not in ("", job.command):
            return False
        if not (self.since or date.min) <= job.asked.date() <= (self.until or date.max):
            return False
        outcome = job.answer.heading if job.answer else job.status
        text = "\n".join([job.title, outcome, *job.pastes, *job.pastes.values()]).casefold()
        return all(word in text for word in self.words.casefold().split())


@pages.get("")
def index() -> str:
    return _list_page()


@pages.post("")
def change_listed() -> ResponseReturnValue:
    """A row's own button, or else the one that deletes the ticked. What has gone is passed over."""
    runs, form, error = state().runs, request.form, ""
    if job := runs.get(form.get("cancel", "")):
        runs.cancel(job)
    unwanted = [] if "cancel" in form else form.getlist("delete") or form.getlist("ticked")
    for job in filter(None, map(runs.get, unwanted)):
        try:
            runs.delete(job)
        except InputError as fault:
            error = f"{job.title} was not deleted. {fault}"
    if error:
        return _list_page(error), 422
    return go_to("runs.index", **_Search.asked().query, page=request.args.get("page"))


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


@pages.post("/<id>/again")
def again(id: str) -> ResponseReturnValue:
    """What an earlier release measured, as it is measured today."""
    job = job_named(id)
    return _afresh(job, max_battles=None) if job.is_outdated else abort(404)


@pages.post("/<id>/more")
def more_battles(id: str) -> ResponseReturnValue:
    """The same run afresh, with twice the battles. A result's own buttons ask for it."""
    job, runs = job_named(id), state().runs
    if job.status != "done" or job.command in ("evaluate", "review", "scout"):
        abort(404)
    if (most := 2 * load(runs.folder / id / RESULT)._record.max_battles) > MAX_BATTLES:
        raise UsageError(f"A run can have {MAX_BATTLES:,} battles, and this would need more.")
    return _afresh(job, max_battles=most)


@pages.post("/<id>/delete")
def delete(id: str) -> ResponseReturnValue:
    state().runs.delete(job_named(id))
    return go_to("runs.index")


@pages.post("/<id>/take/<int:place>")
def take(id: str, place: int) -> ResponseReturnValue:
    """A fix or a design becomes a new version, or a new Team if asked or if it would undo edits."""
    job, kept = job_named(id), state().teams
    [offer] = (job.answer.offers if job.answer else [])[place : place + 1] or abort(404)
    team, versions = _team_in(offer.paste), kept.versions(job.team)
    is_a_version = bool(versions) and "apart" not in request.form
    if is_a_version and (changed := _taken_up(job, team, versions[-1].team)):
        version = kept.revise(job.team, changed)
        base = job.version if version == versions[-1] else versions[-1].number
        query = {"version": version.number, "base": base, "quick": job.is_quick or None}
        return go_to("builder.show", id=job.team, **query)
    name = versions[-1].team.name if versions else next(iter(job.pastes), offer.label)
    others = (each for each in kept.latest() if each.id != job.team)
    twins = (each for each in others if each.paste == team.paste)  # As after a second click.
    version = next(twins, None) or kept.add_apart(replace(team, name=name))
    return go_to("builder.show", id=version.id, apart=1 if is_a_version else None)


def _list_page(error: str = "") -> str:
    runs, search = state().runs, _Search.asked()
    shown = Page.asked([*filter(search.finds, runs.listed())], _A_PAGE)
    return draw(
        "runs",
        days=[(day, [*jobs]) for day, jobs in groupby(shown.rows, lambda job: job.asked.date())],
        today=date.today(),
        shown=shown,
        search=search,
        kinds=_KINDS,
        runs=runs,
        error=error,
    )


def _afresh(job: Job, max_battles: int | None) -> ResponseReturnValue:
    runs = state().runs
    if job.scouting and not runs.get(job.scouting):
        raise UsageError("Its scouting has been deleted. Scout that player again, under Prepare.")
    fresh = Job(**job.request)
    fresh.max_battles = max_battles
    return go_to("runs.show", id=runs.add(fresh).id)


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
