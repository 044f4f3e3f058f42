"""Pasting and keeping Teams."""

import threading
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from importlib.resources import files

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from crucible import teams
from crucible.errors import InputError
from crucible.remedies import plainly
from crucible.report.text import harmless
from crucible.results.words import counted
from crucible.teams import Reading, Refusal, TeamSource
from crucible.teams.sources import Pasted, is_link
from crucible.util.text import listed, printable
from crucible.webapp.kept_teams import MOST_TEAMS, Version
from crucible.webapp.pages import shelf
from crucible.webapp.pages.common import (
    MOST_PASTED,
    checked,
    draw,
    go_to,
    pastes_of,
    started,
    state,
)
from crucible.webapp.receipts import Receipt, new_ticket
from crucible.webapp.runs import Command, Job

pages = Blueprint("teams", __name__)

_EXAMPLE = files("crucible.webapp").joinpath("example.txt").read_text("utf-8")
_MOST_LINKS = 20
_FORMATS_NAMED = 3
_HOW_TO_MARK = "A Team needs some sets, and [gen3ou] in its header if it has one."
_RULING = threading.Lock()  # So that a paste which is being checked is not checked again beside it.
VERBS: dict[Command, str] = {
    "evaluate": "Measure",
    "critique": "Improve",
    "design": "Design from",
    "compare": "Compare versions of",
}


@pages.get("/")
def home() -> str:
    text = _EXAMPLE if "example" in request.args else ""
    return _home(text, None, state().receipts.get(request.args.get("done", "")))


@pages.post("/")
def keep() -> ResponseReturnValue:
    """The legal Teams are kept, even if others are not."""
    text, name = request.form["paste"], printable(request.form.get("name", ""))
    ticket = printable(request.form.get("ticket", "")) or new_ticket()
    reading = ruled(text, follows_links=True)
    is_one = len(reading.teams) == 1 and not reading.refusals and not reading.strays
    try:
        if name and is_one:
            return _opened(state().teams.add_as(name, reading.teams[0]))
        receipt = _kept(reading, ticket)
    except InputError as error:  # The paste stays in its box.
        return _home(text, refused(str(error)), None), 422
    if is_one and not receipt.those("deleted"):
        return _opened(receipt.arrivals[0].version, is_known=bool(receipt.those("known")))
    if "measure" in request.form:
        ids = {each.version.id for each in receipt.arrivals}
        state().strengths.rank(each.team for each in state().teams.latest() if each.id in ids)
    if reading.refusals:
        return _home(text, reading, receipt if receipt.arrivals else None), 422
    return go_to("teams.home", done=ticket)


@pages.post("/check")
def check() -> str:
    """As the user types. A link is not followed until it is sent."""
    text = request.form["paste"]
    is_idle = not text.strip() or _links_in(text)
    return draw("ruling", reading=None if is_idle else ruled(text, follows_links=False))


@pages.post("/teams/<id>/delete")
def delete(id: str) -> ResponseReturnValue:
    return shelf.binned([id])


@pages.post("/teams/<id>/restore")
def restore(id: str) -> ResponseReturnValue:
    state().teams.restore(id)
    return go_to("builder.show", id=id)


def job_for(command: Command, version: Version) -> Job:
    name = version.team.name if command == "compare" else version.label
    return Job(
        command=command,
        title=f"{VERBS[command]} {name}",
        pastes=pastes_of([version]),
        team=version.id,
        version=version.number,
    )


def _opened(version: Version, *, is_known: bool = False) -> ResponseReturnValue:
    """What follows a paste of one Team."""
    if "measure" in request.form:
        return started(job_for("evaluate", version))
    query = {"version": version.number, "known": 1} if is_known else {}
    return go_to("builder.show", id=version.id, **query)


def _kept(reading: Reading, ticket: str) -> Receipt:
    with state().receipts.lock:
        receipt = Receipt("sent", arrivals=state().teams.add(reading), left_out=_left_out(reading))
        return state().receipts.put(ticket, receipt)


def _home(text: str, reading: Reading | None, receipt: Receipt | None) -> str:
    return draw(
        "home",
        **shelf.listing(state().teams.latest()),
        # A page cannot hold a byte order mark, and what stood for it would spoil the first line.
        text=harmless(text).replace("\ufffd", ""),
        reading=reading,
        receipt=receipt,
        ticket=new_ticket(),
        deleted_count=state().teams.count_deleted(),
    )


def _links_in(text: str) -> list[str]:
    """If it is nothing but links. The reader follows only those to the sites that it knows."""
    words = text.split()
    links = [word if "://" in word else f"https://{word}" for word in words if is_link(word)]
    return links if len(links) == len(words) <= _MOST_LINKS else []


def ruled(text: str, *, follows_links: bool) -> Reading:
    """What a backup holds of other formats is no refusal, but the first of the notes."""
    text = text.replace("\r\n", "\n")  # A form sends those, and a script does not.
    if len(text) > MOST_PASTED:
        return refused(f"That is over {MOST_PASTED:,} characters. Paste it in parts.")
    if follows_links and (links := _links_in(text)):
        return _ruling_on(links)
    with _RULING:
        return _ruling_on_paste(text)


@lru_cache(maxsize=1)
def _ruling_on_paste(text: str) -> Reading:
    """A backup takes seconds, and is sent just after it was checked."""
    return _ruling_on(Pasted(text))


def _ruling_on(source: TeamSource) -> Reading:
    try:
        reading = teams.read(source)
    except InputError as error:
        return refused(str(error))
    if len(reading.teams) > MOST_TEAMS:
        return refused(f"The app keeps up to {MOST_TEAMS} Teams. Paste fewer.")
    refusals = tuple(
        Refusal(each.team, tuple(map(plainly, each.problems)))
        for each in reading.refusals
        if each.team not in reading.strays
    )
    if not reading.teams and not refusals:
        return refused(f"There is no Gen 3 OU Team here. {_left_out(reading)} {_HOW_TO_MARK}")
    notes = (_left_out(reading), *reading.notes) if reading.strays else reading.notes
    return checked(replace(reading, refusals=refusals, notes=notes))


def _left_out(reading: Reading) -> str:
    """One line, such as: Left out: 41 Teams of other formats (gen9ou and gen4ou) and 2 boxes."""
    counts = Counter(reading.strays.values())
    boxes, empty = counts.pop("box", 0), counts.pop("empty", 0)
    names = [name for name, _ in counts.most_common()]
    if len(names) > _FORMATS_NAMED + 1:
        names[_FORMATS_NAMED:] = [f"{len(names) - _FORMATS_NAMED} more"]
    formats = f"of {'other formats' if names[1:] else 'another format'} ({listed(names)})"
    parts = {
        f"{counted(counts.total(), 'Team')} {formats}": counts.total(),
        counted(boxes, "box", "boxes"): boxes,
        counted(empty, "empty Team"): empty,
    }
    said = [words for words, count in parts.items() if count]
    return f"Left out: {listed(said)}." if said else ""


def refused(why: str) -> Reading:
    return Reading((), (Refusal("", (plainly(why),)),), ())
