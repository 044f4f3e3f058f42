"""One replay, from the replay site's JSON, a plain log or a downloaded page."""

import hashlib
import json
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from numbers import Integral
from typing import Any

from crucible.dex.facts import to_id
from crucible.protocol.events import Event, event_of
from crucible.util.text import unfenced, without_colours

MOST_LINES = 200_000
GENERATIONS = range(1, 10)

# A server's name may come first, and a private replay's password last. That is left off.
ID = re.compile(r"((?:[a-z0-9]{1,30}-)?(gen[1-9][a-z0-9]{1,60})-[0-9]{1,15})(?:-[a-z0-9]+pw)?")

_PAGE_LOG = re.compile(
    r'class="(?:battle-log-data|log)"[^>]{0,200}>([^|]{0,200}\|.*?)</script>', re.S
)
_PAGE_ID = re.compile(r'name="replayid" value="([^"]{0,200})"')
_TIME = re.compile(r"\|t:\|([0-9]{10})\b")
_TIMES = range(10**9, 10**10)  # In seconds since 1970.
_MAJOR = {
    *("player", "gametype", "gen", "tier", "rated", "rule", "poke", "showteam", "teamsize"),
    *("turn", "upkeep", "move", "cant", "switch", "drag", "faint", "replace", "swap"),
    *("detailschange", "win", "tie", ""),
}
_PLAY = ("move", "switch", "-damage")

LOWEST, HIGHEST = 1000, 4000  # Showdown writes less than the first for "rated, but not known".


class ReplayError(Exception):
    """Says in a sentence why a file is no replay, or cannot be used."""


@dataclass(frozen=True)
class Replay:
    """`events` has the battle alone, with no chat."""

    id: str
    format: str
    generation: int
    is_doubles: bool
    rating: int | None
    day: date | None  # On which it was played, or else uploaded.
    digest: str  # The same for every copy of one battle.
    events: list[Event]


def read_replay(text: str, stem: str, *, may_be_cut_off: bool = False) -> Replay:
    log, fields = _unwrapped(unfenced(without_colours(text)).strip())
    events = _events(log)
    firsts = {event.kind: event for event in reversed(events)}
    if "player" not in firsts and "switch" not in firsts:
        raise ReplayError("It is not a Showdown replay.")
    kind = firsts["gametype"].part(0) if "gametype" in firsts else "singles"
    if kind not in ("singles", "doubles"):
        raise ReplayError(f"It is of {to_id(kind)[:20]}, and not of singles or doubles.")
    generation = firsts["gen"].part(0) if "gen" in firsts else ""
    if generation not in map(str, GENERATIONS):
        raise ReplayError("It names no generation from 1 to 9.")
    if "win" not in firsts and "tie" not in firsts and not may_be_cut_off:
        raise ReplayError("It is unfinished: nobody has won.")

    if sum(event.kind == "turn" and event.part(0) == "1" for event in events[:-1]) > 1:
        raise ReplayError("It holds several battles. Give each a file of its own.")

    play = [(event.kind, *event.parts[:2]) for event in events if event.kind in _PLAY[:2]]
    hits = sum(event.kind == _PLAY[2] for event in events)
    digest = hashlib.sha256(json.dumps([play, hits]).encode()).hexdigest()
    format = to_id(firsts["tier"].part(0))[:60] if "tier" in firsts else f"gen{generation}"
    # Any other name for it might be made of its players'.
    named = ID.fullmatch(str(fields.get("id"))) or ID.fullmatch(stem)
    return Replay(
        id=named[1] if named else f"{format}-x{digest[:10]}",
        format=format,
        generation=int(generation),
        is_doubles=kind == "doubles",
        rating=known_rating(fields.get("rating")) or _rating_in(events),
        day=_day(log, fields.get("uploadtime")),
        digest=digest,
        events=events,
    )


def _unwrapped(text: str) -> tuple[str, dict[str, Any]]:
    if text.startswith(("{", "]{")):
        try:
            fields = json.loads(text.removeprefix("]"))
        except (ValueError, RecursionError):
            raise ReplayError("It is JSON that is broken or cut short.") from None
        if not isinstance(fields.get("log"), str):
            raise ReplayError("It is JSON, but has no log of a battle.")
        return fields["log"], fields
    if not text.startswith("<"):
        return text, {}
    if (page := _PAGE_LOG.search(text)) is None:
        raise ReplayError("It is a page with no whole battle in it. Use Download on a replay.")
    named = _PAGE_ID.search(text)
    return page[1].replace("\\/", "/"), {"id": named and named[1]}


def _events(log: str) -> list[Event]:
    rows = re.split("[\r\n]+", log)
    if len(rows) > MOST_LINES:
        raise ReplayError(f"It has over {MOST_LINES:,} lines.")
    events, is_secret = [], False
    for row in rows:
        raw = row.strip().split("|")
        if len(raw) < 2 or raw[0]:
            continue
        # After |split| come what one player is told, and then what everybody is.
        was_secret, is_secret = is_secret, raw[1] == "split"
        if not was_secret and (raw[1] in _MAJOR or raw[1].startswith("-")):
            events.append(event_of(raw))
    return events


def _day(log: str, uploaded: object) -> date | None:
    seconds = int(stamped[1]) if (stamped := _TIME.search(log)) else uploaded
    if not isinstance(seconds, int) or seconds not in _TIMES:
        return None
    return datetime.fromtimestamp(seconds, UTC).date()


def _rating_in(events: list[Event]) -> int | None:
    """The lower of the two, as on the replay site."""
    players = [event for event in events if event.kind == "player" and known_rating(event.part(3))]
    ratings = {event.part(0): int(event.part(3)) for event in reversed(players)}
    return min(ratings.values()) if len(ratings) == 2 else None


def known_rating(value: object) -> int | None:
    if isinstance(value, str) and value.isdecimal() and len(value) < 6:
        value = int(value)
    return int(value) if isinstance(value, Integral) and LOWEST <= int(value) <= HIGHEST else None
