"""Playing against a Pilot.

To take turns back changes nothing: an address's `back` only says how many choices to leave out.
"""

import contextlib
import secrets
from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

import crucible
from crucible.dex.team import Team
from crucible.errors import UsageError
from crucible.practice.game import Practice
from crucible.webapp.kept_games import KeptGame, OpenGame
from crucible.webapp.pages.common import draw, go_to, job_named, started, state
from crucible.webapp.pages.paging import Page
from crucible.webapp.runs import RESULT, Job

pages = Blueprint("play", __name__, url_prefix="/play")

_BOTS = {"net": "Standard bot", "search": "Stronger bot"}
_SURPRISE = "?"


class _Pick(NamedTuple):
    """A Team that can be chosen."""

    name: str
    note: str
    paste: str


@pages.get("")
def index() -> str:
    games, words = state().games.listed(), request.args.get("find", "").split()
    found = [game for game in games if _has_all(game, words)] if words else games
    return draw(
        "play",
        groups=_teams(),
        bots=_BOTS,
        args=request.args,
        has_games=bool(games),
        shown=Page.asked(found),
    )


@pages.post("")
def begin() -> ResponseReturnValue:
    picks = {id: pick for group in _teams().values() for id, pick in group.items()}
    picks[_SURPRISE] = _Pick("a surprise", "", secrets.choice(state().opponents).team.paste)
    ours, theirs = (picks.get(request.form.get(field, "")) for field in ("team", "against"))
    if not (ours and theirs):
        raise UsageError("One of those Teams has been changed or deleted. Choose again.")
    title = f"{ours.name} against {theirs.name}"
    return _begun(KeptGame(title=title, pilot=_pilot(), team=ours.paste, against=theirs.paste))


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


@pages.post("/delete")
def delete() -> ResponseReturnValue:
    with state().playing:
        state().games.delete(request.form.getlist("game"))
    where = {name: request.form.get(name) or None for name in ("find", "page")}
    return go_to("play.index", **where, _anchor="games")


@pages.get("/<id>")
def show(id: str) -> str:
    with _opened(id, request.args.get("back", 0, type=int)) as opened:
        practice = opened.practice
        hint = practice.hint().itertuples() if "hint" in request.args else ()
        return draw(
            "battle",
            opened=opened,
            game=opened.game,
            practice=practice,
            screen=practice.screen(),
            bots=_BOTS,
            hint={row.option: row for row in hint},
            is_late="late" in request.args,
        )


@pages.post("/<id>")
def choose(id: str) -> ResponseReturnValue:
    """A choice that is sent twice is played once. Any other on an earlier position is not."""
    games, form = state().games, request.form
    sent = id, *form.items()
    with _opened(id, form.get("back", 0, type=int)) as opened:
        if sent not in games.answered:
            if form["position"] != opened.position:
                return go_to("play.show", id=id, late=1)
            now = games.play(opened, _choose)
            back = now.practice.taken_back or None
            games.answered = {sent: url_for("play.show", id=now.game.id, back=back)}
        return redirect(games.answered[sent], 303)


@pages.post("/<id>/again")
def again(id: str) -> ResponseReturnValue:
    with _opened(id) as opened:
        game = opened.game.again()
    return _begun(game)


@pages.post("/<id>/review")
def review(id: str) -> ResponseReturnValue:
    with _opened(id) as opened:
        game, log = opened.game, opened.practice.log
    if not game.replay:  # Its log calls the bot by its code name.
        for opening in ("\n|player|p2|", "\n|win|"):
            log = log.replace(opening + game.pilot, opening + _BOTS.get(game.pilot, "Bot"))
    job = Job(
        command="review",
        title=f"Review {game.title}",
        player=game.side or "p1",
        pastes={"Yours": game.team} if game.team else {},
    )
    return started(job, {"practice.log": log.encode()})


def _choose(practice: Practice) -> None:
    if "give_up" in request.form:
        practice.give_up()
    else:
        practice.choose(request.form["option"])


def _has_all(game: KeptGame, words: list[str]) -> bool:
    facts = game.title, game.date, game.result or "Unfinished", _BOTS.get(game.pilot, "")
    text = " ".join([*facts, *game.species[0], *game.species[1]]).casefold()
    return all(word.casefold() in text for word in words)


def _teams() -> dict[str, dict[str, _Pick]]:
    """By group, and then by what a form calls each."""
    scoutings = [job for job in state().runs.listed() if job.command == "scout"]
    own = state().teams.latest()
    chosen = request.values.get("team", "").partition("/")[0]
    own = [*own, *state().teams.versions(chosen)[:-1]]
    dealt = sorted(state().opponents, key=lambda each: (each.archetype, each.team.name))
    return {
        "Yours": {
            f"{each.id}/{each.number}": _Pick(each.label, _species(each.team), each.paste)
            for each in own
        },
        "Scouted": {
            f"{job.id}/{place}": _Pick(offer.label, offer.note, offer.paste)
            for job in scoutings
            for place, offer in enumerate(job.answer.offers if job.answer else ())
        },
        "Typical Teams": {
            f"gauntlet/{place}": _Pick(
                f"{each.team.name} ({each.archetype})", _species(each.team), each.team.paste
            )
            for place, each in enumerate(dealt)
        },
    }


def _species(team: Team) -> str:
    return ", ".join(member.species for member in team.members)


def _pilot() -> str:
    return pilot if (pilot := request.form.get("pilot", "net")) in _BOTS else abort(400)


def _begun(game: KeptGame) -> ResponseReturnValue:
    with state().playing, state().asking:
        state().games.begin(game)
    return go_to("play.show", id=game.id)


@contextlib.contextmanager
def _opened(id: str, back: int = 0) -> Iterator[OpenGame]:
    with state().playing:
        with state().asking:
            opened = state().games.opened(id) or abort(404)
        opened.practice.rewind(back)
        yield opened
