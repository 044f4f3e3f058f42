"""Sending replays, to review a game or to prepare for an opponent."""

import itertools
from collections.abc import Iterator

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.utils import secure_filename

from crucible.errors import UsageError
from crucible.protocol.replay import without_password
from crucible.util.files import is_reserved
from crucible.util.text import printable
from crucible.webapp.kept_teams import Version
from crucible.webapp.pages.common import (
    MOST_FILES,
    draw,
    go_to,
    job_named,
    latest_of,
    pastes_of,
    started,
    state,
)
from crucible.webapp.runs import Job, preparation

pages = Blueprint("replays", __name__)

_LONGEST_NAME = 80  # Of a file.


@pages.route("/review", methods=["GET", "POST"])
def review() -> ResponseReturnValue:
    if request.method == "GET":
        return _form("review")
    if not (replays := _replays()):
        return _form("review", "Drop a replay, or paste its link."), 422
    what = next(iter(replays)) if len(replays) == 1 else f"{len(replays)} replays"
    job = Job(
        command="review", title=f"Review {what}", player=_player(), pastes=pastes_of(ticked())
    )
    return started(job, replays)


@pages.route("/prepare", methods=["GET", "POST"])
def prepare() -> ResponseReturnValue:
    if request.method == "GET":
        return _form("prepare")
    if not (player := _player()):
        return _form("prepare", "Give your opponent's name on Showdown."), 422
    job = Job(command="scout", title=f"Scout {player}", player=player, pastes=pastes_of(ticked()))
    return started(job, _replays())


@pages.post("/runs/<id>/prepare")
def plan(id: str) -> ResponseReturnValue:
    if not (chosen := ticked()):
        raise UsageError("Tick the Teams that you might bring.")
    return started(preparation(job_named(id)).model_copy(update={"pastes": pastes_of(chosen)}))


@pages.post("/runs/<id>/amend")
def amend(id: str) -> ResponseReturnValue:
    job, player = job_named(id), _player()
    title = f"Scout {player}" if job.command == "scout" else job.title
    state().runs.repeat(job, player=player, title=title)
    return go_to("runs.show", id=id)


def beside(job: Job) -> dict[str, object]:
    """What the page of a review, a scouting or a plan needs, besides its result."""
    if job.command != "scout":
        return {}
    plans = [each for each in state().runs.listed() if each.scouting == job.id]
    return {"teams": state().teams.latest(), "plans": plans}


def ticked() -> list[Version]:
    return [latest_of(id) for id in dict.fromkeys(request.form.getlist("team")) if id]


def _form(page: str, error: str = "") -> str:
    return draw(page, teams=state().teams.latest(), error=error)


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
