"""A Team's own page: editing its draft, saving that as a version, and starting runs on it.

Each edit is sent by itself, and changes only its own field, so that two tabs' edits add up.
`panels` has the parts of the page that are worked out from the Team.
"""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from crucible.building import choices, editing
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.remedies import plainly
from crucible.sets.edits import changes
from crucible.teams import Reading, spelling
from crucible.util.text import printable, quoted
from crucible.webapp.drafts import new_id
from crucible.webapp.kept_teams import Version
from crucible.webapp.pages.bench import Bench, bench_of, held, stamp_of
from crucible.webapp.pages.common import LONGEST_TEAM, checked, draw, go_to, started, state
from crucible.webapp.pages.teams import VERBS, job_for

pages = Blueprint("builder", __name__)


@pages.get("/build")
def new() -> ResponseReturnValue:
    """Nothing is stored until its first edit."""
    return go_to("builder.show", id=new_id())


@pages.post("/build")
def from_text() -> ResponseReturnValue:
    """A new draft of a `paste`, legal or not. One that cannot be read is shown to edit as text."""
    bench, paste = bench_of(new_id()), _short(request.form["paste"])
    named = replace(bench.team, name=printable(request.form.get("name", "")))
    try:
        team = editing.read_edit(paste, named)
    except InputError as error:
        state().drafts.change(bench.saved, lambda _: named)
        return _page(bench_of(bench.id), str(error), unread=paste), 422
    state().drafts.change(bench.saved, lambda _: team)
    return go_to("builder.show", id=bench.id)


@pages.get("/teams/<id>")
def show(id: str) -> str:
    return _page(bench_of(id))


@pages.post("/teams/<id>/draft")
def change(id: str) -> ResponseReturnValue:
    """One edit, from `builder.js`. If it is refused, the reply is the reason."""
    bench, drafts, field = bench_of(id), state().drafts, request.form["field"]
    try:
        if field == "undo":
            drafts.undo(bench.saved)
        elif field == "discard":
            drafts.discard(bench.saved)
        else:
            what = f"{request.form.get('species')} {field}" if field.startswith("ev.") else ""
            drafts.change(bench.saved, partial(_edited, bench, field), what)
    except InputError as error:
        return plainly(str(error)), 422, {"Content-Type": "text/plain; charset=utf-8"}
    return "", 204


@pages.post("/teams/<id>")
def edit(id: str) -> ResponseReturnValue:
    bench = bench_of(id)
    try:
        version = _saved(bench)
    except InputError as error:
        return _page(bench, str(error)), 422
    seen = request.form.get("latest", bench.saved.base, type=int)
    is_crossed = bool(seen) and seen != bench.saved.base and version != bench.version
    slot = request.form.get("slot", type=int) or None
    return go_to("builder.show", id=version.id, slot=slot, crossed=1 if is_crossed else None)


@pages.post("/teams/<id>/versions/<int:number>")
def go_back(id: str, number: int) -> ResponseReturnValue:
    """Its sets become a new version. A draft is saved first, so that it is not lost."""
    bench = bench_of(id)
    wanted = next((each for each in bench.versions if each.number == number), None) or abort(404)
    try:
        _legal(wanted.team)
        if bench.draft:
            _keep(bench, editing.without_gaps(bench.draft.team))
    except InputError as error:
        advice = " Mend your draft or discard it, and then go back." if bench.draft else ""
        return _page(bench, f"{error}{advice}"), 422
    state().teams.revise(bench.id, replace(wanted.team, name=""))
    return go_to("builder.show", id=bench.id, restored=number)


@pages.post("/teams/<id>/run")
def run(id: str) -> ResponseReturnValue:
    """Of the `version`, or else of the `paste`, which is saved as one first."""
    bench, form = bench_of(id), request.form
    try:
        version = _saved(bench) if "paste" in form else _numbered(bench, "version")
    except InputError as error:
        return _page(bench, str(error)), 422
    if form["command"] == "play":
        return go_to("play.index", team=f"{version.id}/{version.number}")
    command = next((each for each in VERBS if each == form["command"]), None) or abort(404)
    job = job_for(command, version)
    job.keep, job.asks_a_model = _ticked(version.team), "model" in form
    if command == "compare":
        base = _numbered(bench, "base")
        if base.number == version.number:
            raise UsageError("Choose two different versions to compare.")
        job.pastes = {f"Version {each.number}": each.paste for each in (base, version)}
    return started(job)


def _edited(bench: Bench, field: str, team: Team) -> Team:
    value = _short(request.form.get("value", "")).strip()
    if field == "name":
        return replace(team, name=printable(value) or bench.saved.team.name)
    if field != "paste":
        return editing.edited(team, _place_in(team), field, value)
    if request.form.get("seen") != stamp_of(team):
        raise InputError(
            "The Team has changed since this text was written, perhaps in another tab. "
            "To use the text anyway, send it again."
        )
    return editing.read_edit(value, team)


def _place_in(team: Team) -> int | None:
    """Of the member that the tab meant, even if another tab has moved it. None for a new one."""
    if not (species := request.form.get("species", "")):
        return None
    names = [spelling.key(each.species) for each in team.members]
    places = [place for place, name in enumerate(names) if name == spelling.key(species)]
    if not places:
        raise InputError(f"{quoted(species)} is no longer on the Team, so it was not changed.")
    meant = request.form.get("place", type=int)
    return meant if meant in places else places[0]


def _saved(bench: Bench) -> Version:
    """The form has what its tab showed, which is the draft unless another tab has changed that."""
    paste, team = _short(request.form["paste"]).replace("\r\n", "\n"), bench.team
    if paste != team.paste:
        team = editing.read_edit(paste, team)
    return _keep(bench, replace(team, name=request.form.get("name", team.name)))


def _keep(bench: Bench, team: Team) -> Version:
    """As a version, if Showdown allows it."""
    kept, legal = state().teams, _legal(team)
    if not bench.versions:
        version = kept.add_apart(legal)
    elif held(legal) == bench.saved.team:
        version = bench.versions[-1]
    else:
        version = kept.revise(bench.id, legal)
    if bench.draft and editing.without_gaps(bench.draft.team) == team:
        state().drafts.finish(bench.draft, version.id)
    return version


def _legal(team: Team) -> Team:
    if not team.members:
        raise InputError("A Team needs at least one Pokémon.")
    reading = checked(Reading((team,), (), ()))
    if reading.refusals:
        raise InputError(" ".join(reading.refusals[0].problems))
    return reading.teams[0]


def _short(text: str) -> str:
    if len(text) > LONGEST_TEAM:
        raise InputError(f"That is over {LONGEST_TEAM:,} characters, which no one Team needs.")
    return text


def _numbered(bench: Bench, field: str) -> Version:
    number, versions = request.form.get(field, type=int), bench.versions or abort(404)
    return next((each for each in versions if each.number == number), versions[-1])


def _ticked(team: Team) -> list[str]:
    """As `keep` takes them: "Skarmory" for the species, or "Skarmory:set" for its whole set."""
    ticks = request.form.getlist("keep")
    forms = ([f"{each.species}:set", each.species] for each in team.members)
    return [ticked[0] for both in forms if (ticked := [each for each in both if each in ticks])]


def _page(bench: Bench, error: str = "", unread: str = "") -> str:
    return draw(
        "team",
        bench=bench,
        stamp=stamp_of(bench.edited),
        began_as=state().drafts.began_as(bench.id),
        can_undo=state().drafts.can_undo(bench.saved),
        edits=_differences(bench.saved.team, bench.team) if bench.draft else [],
        differences={
            new.number: _differences(old.team, new.team) for old, new in pairwise(bench.versions)
        },
        jobs=[job for job in state().runs.listed() if job.team == bench.id],
        choices=choices,
        editing=editing,
        error=plainly(error),
        unread=unread,
        args=request.args,
    )


def _differences(old: Team, new: Team) -> list[str]:
    renamed = [f"Renamed from {old.name}"] if old.name and old.name != new.name else []
    if not (old.members and new.members):
        return renamed
    found, order = changes(old, new), [[each.species for each in t.members] for t in (old, new)]
    return [*renamed, *(found or (["Another order"] if order[0] != order[1] else []))]
