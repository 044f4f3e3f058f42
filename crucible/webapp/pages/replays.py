"""Sending replays, to review a game or to prepare for an opponent, and asking again of them."""

import itertools
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.utils import secure_filename

from crucible.errors import InputError, UsageError
from crucible.protocol.replay import without_password
from crucible.scouting.inputs import MOST_TEAMS as MOST_TO_BRING
from crucible.util.files import is_reserved
from crucible.util.text import MAX_NAME, printable
from crucible.webapp.kept_teams import Version
from crucible.webapp.pages.common import (
    MOST_BYTES,
    MOST_FILES,
    draw,
    go_to,
    job_named,
    pastes_of,
    started,
    state,
)
from crucible.webapp.runs import REPLAYS, Job, preparation

pages = Blueprint("replays", __name__)

_LONGEST_NAME = 80  # Of a file.
_MOST_NAMES = 6  # Of players, to offer.
_MOST_FITTED = 50  # Of a Team's versions, to try against a game.
_AS_BEFORE = ":same"  # In place of a Team's id, none of which has a colon.


@pages.route("/review", methods=["GET", "POST"])
def review() -> ResponseReturnValue:
    if request.method == "GET":
        return _form("review")
    if not (replays := _replays()):
        return _form("review", "Drop a replay, or paste its link."), 422
    what = next(iter(replays)) if len(replays) == 1 else f"{len(replays)} replays"
    job = Job(command="review", title=f"Review {what}", player=_player(), **_team_used())
    return started(job, replays)


@pages.get("/review/versions")
def versions() -> str:
    """The part of the form that follows the choice of a Team."""
    return draw("versions", **_asked_for())


@pages.route("/prepare", methods=["GET", "POST"])
def prepare() -> ResponseReturnValue:
    if request.method == "GET":
        return _form("prepare")
    if not (player := _player()):
        return _form("prepare", "Give your opponent's name on Showdown."), 422
    asked: dict[str, Any] = {"player": player, "pastes": _teams_to_bring(), "new_team": _new_team()}
    return started(Job(command="scout", title=f"Scout {player}", **asked), _replays())


@pages.post("/runs/<id>/prepare")
def plan(id: str) -> ResponseReturnValue:
    scouting = job_named(id)
    if (scouting.command, scouting.status) != ("scout", "done"):
        abort(404)
    if not (pastes := _teams_to_bring()):
        raise UsageError("Tick the Teams that you might bring.")
    asked = {"pastes": pastes, "new_team": _new_team()}
    return started(preparation(scouting).model_copy(update=asked))


@pages.get("/runs/<id>/plans")
def plans(id: str) -> str:
    """The part of a scouting's page that follows its plans."""
    return draw("plans", **_plans_of(job_named(id)))


@pages.get("/runs/<id>/amend")
def review_again(id: str) -> str:
    if (job := job_named(id)).command != "review":
        abort(404)
    return draw("review_again", job=job, **_choices_for(job))


@pages.post("/runs/<id>/amend")
def amend(id: str) -> ResponseReturnValue:
    """Ask again of the same replays. A run that has an answer keeps it, and another is added."""
    job, runs = job_named(id), state().runs
    changes = _changes_to(job)
    changes |= {"is_quick": "quick" in request.form, "max_battles": None}
    if job.status == "done":
        job = runs.add(Job(**job.request | changes), _replays_of(job))
    else:
        runs.repeat(job, **changes)
    return go_to("runs.show", id=job.id)


def beside(job: Job) -> dict[str, object]:
    """What the page of a review, a scouting or a plan needs, besides its result."""
    match job.command:
        case "review" if job.error:
            return _choices_for(job)
        case "scout" if job.answer:
            return {"teams": state().teams.latest(), **_plans_of(job)}
        case "prepare":
            return {"scouting": state().runs.get(job.scouting)}
    return {}


def _changes_to(job: Job) -> dict[str, Any]:
    if job.command == "review":
        team = {} if request.form.get("team") == _AS_BEFORE else _team_used()
        return {"player": _player(), **team}
    if job.command == "scout":
        return {"player": _player(), "title": f"Scout {_player()}"}
    if job.command != "prepare":
        abort(404)
    if not state().runs.get(job.scouting):
        raise UsageError("Its scouting has been deleted. Scout them again, under Prepare.")
    return {"new_team": _new_team()}


def _form(page: str, error: str = "") -> str:
    limits = {"files": MOST_FILES, "bytes": MOST_BYTES}
    return draw(page, teams=state().teams.latest(), error=error, most=limits, **_asked_for())


def _plans_of(scouting: Job) -> dict[str, object]:
    runs = state().runs
    return {"runs": runs, "plans": [each for each in runs.listed() if each.scouting == scouting.id]}


def _choices_for(job: Job) -> dict[str, object]:
    """For a review's form. A Team that is not on the shelf is a choice of its own."""
    choice = _version_choice(job.team, job.version)
    as_before = _AS_BEFORE if job.pastes and not choice["versions"] else ""
    games = job.answer.games if job.answer else []
    players = Counter([*job.players, *(name for game in games for name in game.players)])
    names = [name for name, _ in players.most_common(_MOST_NAMES)]
    return {"teams": state().teams.latest(), "as_before": as_before, "players": names, **choice}


def _asked_for() -> dict[str, object]:
    asked = request.values
    return _version_choice(asked.get("team", ""), asked.get("version", 0, type=int))


def _version_choice(team: str, number: int) -> dict[str, object]:
    """Its versions are the newest first, each with when it was saved."""
    found = state().teams.versions(team)[::-1] if team else []
    dated = [(each, datetime.fromtimestamp(each.saved_at / 1e9)) for each in found]
    return {"team": team if found else "", "number": number, "versions": dated}


def _team_used() -> dict[str, Any]:
    """A review's fields. With no version named, each game gets the newest that fits it."""
    team, number = request.form.get("team", ""), request.form.get("version", 0, type=int)
    kept = _versions_of(team) if team else []
    found = [each for each in reversed(kept) if number in (0, each.number)][:_MOST_FITTED]
    if team and not found:
        raise UsageError(f"That Team has no version {number}. Choose another.")
    pastes = {_numbered(each) if kept[1:] else each.team.name: each.paste for each in found}
    return {"team": team, "version": number, "pastes": pastes}


def _numbered(version: Version) -> str:
    """A long name is cut, so that a result keeps the number."""
    end = f", version {version.number}"
    return version.team.name[: MAX_NAME - len(end)] + end


def _teams_to_bring() -> dict[str, str]:
    ticked = [*filter(None, dict.fromkeys(request.form.getlist("team")))]
    if len(ticked) > MOST_TO_BRING:
        raise UsageError(f"You ticked {len(ticked)} Teams. Tick up to {MOST_TO_BRING}.")
    return pastes_of([_versions_of(id)[-1] for id in ticked])


def _versions_of(id: str) -> list[Version]:
    if not (found := state().teams.versions(id)):
        raise InputError("A Team that you chose has been deleted. Choose another.")
    return found


def _new_team() -> float | None:
    """The form has it in percent. None leaves it as it was scouted."""
    if not request.form.get("new_team", "").strip():
        return None
    if not 0 <= (percent := request.form.get("new_team", -1, type=int)) < 100:
        raise UsageError("The chance of a new Team is a whole number from 0 to 99, or empty.")
    return percent / 100


def _replays_of(job: Job) -> dict[str, bytes]:
    try:
        kept = sorted((state().runs.folder / job.id / REPLAYS).glob("*"))
        replays = {path.name: path.read_bytes() for path in kept}
    except OSError:
        replays = {}
    if job.command == "review" and not replays:
        raise InputError("Its replays are no longer in its folder. Send them again, under Review.")
    return replays


def _player() -> str:
    return printable(request.form.get("player", ""), 400)


def _replays() -> dict[str, bytes]:
    """What was typed becomes a file too, so that it can never be taken for a path."""
    sent = [
        (each.filename, each.read()) for each in request.files.getlist("files") if each.filename
    ]
    if len(sent) > MOST_FILES:
        raise RequestEntityTooLarge
    if text := request.form.get("text", "").strip():
        sent.append(("pasted", text.encode(errors="replace")))
    replays: dict[str, bytes] = {}
    for given, data in sent:
        replays[next(name for name in _file_names(given) if name not in replays)] = data
    return replays


def _file_names(given: str) -> Iterator[str]:
    """For an upload, the best first. They are in lower case, which any file system tells apart."""
    plain = secure_filename(without_password(given))[-_LONGEST_NAME:].lstrip(".").lower()
    name = plain if plain and given.isascii() else "replay"
    if not is_reserved(name):
        yield name
    stem, dot, kind = name.partition(".")
    yield from (f"{stem} ({number}){dot}{kind}" for number in itertools.count(2))
