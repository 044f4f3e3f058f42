"""Sending replays, to review a game or to prepare for an opponent."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.utils import secure_filename

from crucible.util.text import printable
from crucible.webapp.jobs import Job
from crucible.webapp.kept_teams import Version
from crucible.webapp.pages.common import MOST_FILES, draw, latest_of, pastes_of, started, state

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
    for place, (given, data) in enumerate(sent):
        name = secure_filename(given)[-_LONGEST_NAME:].lstrip(".").lower()
        name = name if name and given.isascii() else "replay"
        replays[f"{place}-{name}" if name in replays else name] = data
    return replays
