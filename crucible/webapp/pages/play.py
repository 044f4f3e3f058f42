"""Playing against a Pilot."""

import contextlib
import secrets
from collections.abc import Iterator

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

import crucible
from crucible import defaults
from crucible.dex.view import SWITCH
from crucible.errors import UsageError
from crucible.practice.game import Practice
from crucible.webapp.kept_games import KeptGame
from crucible.webapp.pages.common import draw, go_to, job_named, started, state
from crucible.webapp.runs import RESULT, Job

pages = Blueprint("play", __name__, url_prefix="/play")

_PILOTS = ("net", "search")
_SURPRISE = "?"


@pages.get("")
def index() -> str:
    with state().playing:
        games = state().games.latest()
    return draw("play", groups=_teams(), games=games, args=request.args)


@pages.post("")
def begin() -> ResponseReturnValue:
    teams = {key: team for group in _teams().values() for key, team in group.items()}
    teams[_SURPRISE] = "a surprise", secrets.choice(state().opponents).team.paste
    if not {request.form["team"], request.form["against"]} <= teams.keys():
        raise UsageError("One of those Teams has been changed or deleted. Choose again.")
    (ours, team), (theirs, against) = teams[request.form["team"]], teams[request.form["against"]]
    return _begun(
        KeptGame(title=f"{ours} against {theirs}", pilot=_pilot(), team=team, against=against)
    )


@pages.post("/on/<id>/<int:place>")
def play_on(id: str, place: int) -> ResponseReturnValue:
    job, turn = job_named(id), request.form.get("turn", 1, type=int)
    if not job.answer or place >= len(job.answer.games):
        abort(404)
    row = crucible.load(state().runs.folder / job.id / RESULT).to_dict()["games"][place]
    side = request.form.get("side", "p1")
    return _begun(
        KeptGame(
            title=f"{' against '.join(row['players'])}, from turn {turn}",
            pilot=_pilot(),
            team=job.pastes.get(row["team"], "") if side == row["side"] else "",
            replay=row["log"],
            turn=turn,
            side=side,
        )
    )


@pages.get("/<id>")
def show(id: str) -> str:
    with _opened(id) as (game, practice):
        actions, view = practice._actions(), practice._view
        hint = practice.hint() if "hint" in request.args else None
        return draw(
            "battle",
            game=game,
            practice=practice,
            view=view,
            moves={
                name: (at, practice._move(at), practice._pp(at))
                for name, at in actions.items()
                if at < SWITCH
            },
            switches={
                name: view.me.team[at - SWITCH] for name, at in actions.items() if at >= SWITCH
            },
            hint={} if hint is None else {row.option: row for row in hint.itertuples()},
            position=_position(game),
            is_late="late" in request.args,
        )


@pages.post("/<id>")
def choose(id: str) -> ResponseReturnValue:
    """A choice that was made on an earlier position, as in another tab, is not played."""
    with _opened(id) as (game, practice):
        if request.form["position"] != _position(game):
            return go_to("play.show", id=id, late=1)
        if "undo" in request.form:
            practice.undo()
        else:
            practice.choose(request.form["option"])
        state().games.save(game, practice)
    return go_to("play.show", id=id)


@pages.post("/<id>/review")
def review(id: str) -> ResponseReturnValue:
    with _opened(id) as (game, practice):
        log = practice.log
    job = Job(
        command="review",
        title=f"Review {game.title}",
        player=game.side or "p1",
        pastes={"Yours": game.team} if game.team else {},
    )
    return started(job, {"practice.log": log.encode()})


def _teams() -> dict[str, dict[str, tuple[str, str]]]:
    """By group and key: a name, and a paste."""
    scoutings = [job for job in state().runs.listed() if job.command == "scout"]
    own = state().teams.latest()
    chosen = request.values.get("team", "").partition("/")[0]
    own += state().teams.versions(chosen)[:-1]
    dealt = sorted(state().opponents, key=lambda each: (each.archetype, each.team.name))
    return {
        "Yours": {f"{each.id}/{each.number}": (each.label, each.paste) for each in own},
        "Scouted": {
            f"{job.id}/{place}": (f"{offer.label}: {offer.note}", offer.paste)
            for job in scoutings
            for place, offer in enumerate(job.answer.offers if job.answer else ())
        },
        defaults.ADVICE_GAUNTLET: {
            f"gauntlet/{place}": (f"{each.archetype}: {each.team.name}", each.team.paste)
            for place, each in enumerate(dealt)
        },
    }


def _pilot() -> str:
    return pilot if (pilot := request.form.get("pilot", "net")) in _PILOTS else abort(400)


def _begun(game: KeptGame) -> ResponseReturnValue:
    with state().playing, state().asking:
        state().games.save(game, game.begin())
    return go_to("play.show", id=game.id)


@contextlib.contextmanager
def _opened(id: str) -> Iterator[tuple[KeptGame, Practice]]:
    with state().playing:
        yield state().games.opened(id) or abort(404)


def _position(game: KeptGame) -> str:
    return f"{hash(tuple(game.steps)):x}"
