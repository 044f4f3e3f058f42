"""One replay: reading it from the replay site's JSON, a plain log or a downloaded page, and writing
its log as Showdown's pages hold it.
"""

import hashlib
import html
import json
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from numbers import Integral
from typing import Any

from crucible.dex.facts import to_id
from crucible.protocol.events import Event, events_in
from crucible.util.text import unfenced, without_colours

MOST_LINES = 200_000
MOST_TURNS = 1000  # Showdown ends a battle there.
GENERATIONS = range(1, 10)

# A server's name may come first, and a private replay's password last. That is left off.
ID = re.compile(r"((?:[a-z0-9]{1,30}-)?(gen[1-9][a-z0-9]{1,60})-[0-9]{1,15})(?:-[a-z0-9]+pw)?")

_PAGE_LOG = re.compile(
    r"""class=["']?(?:battle-log-data|log)(?:["' ][^<>]{0,200})?>(?=[^|<]{0,200}\|)""", re.I
)
_SCRIPT_END = re.compile("</script", re.IGNORECASE)
_PAGE_ID = re.compile(r'name="replayid" value="([^"]{0,200})"')
_PASSWORD = re.compile(r"(?<=[0-9])[-_ ][a-z0-9]{1,64}pw(?![a-z0-9])", re.IGNORECASE)
_TIME = re.compile(r"\|t:\|([0-9]{10})\b")
_TIMES = range(10**9, 10**10)  # In seconds since 1970.
_MAJOR = {
    *("player", "gametype", "gen", "tier", "rated", "rule", "poke", "showteam", "teamsize"),
    *("turn", "upkeep", "move", "cant", "switch", "drag", "faint", "replace", "swap"),
    *("detailschange", "win", "tie", ""),
}
_ADVICE = "Give a replay's link, or the file that its Download button saves."
_PLAY = ("move", "switch", "-damage")

LOWEST, HIGHEST = 1000, 4000  # Showdown writes less than the first for "rated, but not known".

# The viewer is a script on Showdown's site. It finds the log by these classes.
_PAGE = """<!DOCTYPE html>
<meta charset="utf-8">
<title>{title}</title>
<div class="wrapper replay-wrapper" style="max-width: 1180px; margin: 0 auto">
<input type="hidden" name="replayid" value="">
<div class="battle"></div>
<div class="battle-log"></div>
<div class="replay-controls"></div>
<div class="replay-controls-2"></div>
<h1 style="font-weight: normal; text-align: center">{title}</h1>
<script type="text/plain" class="battle-log-data">
{log}
</script>
</div>
<script src="https://play.pokemonshowdown.com/js/replay-embed.js"></script>
"""
_NOT_THE_BATTLE = ("|init|", "|title|", "|j|", "|l|", "|t:|", "|-message|")
_NOT_IN_A_NAME = re.compile(r"[|<>\[\],\\\x00-\x1f]")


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
    started: int | None  # In seconds since 1970.
    digest: str  # The same for every copy of one battle.
    events: list[Event]


def read_replay(text: str, stem: str, *, may_be_cut_off: bool = False) -> Replay:
    log, fields = _unwrapped(unfenced(without_colours(text)).strip())
    events = _events(log)
    firsts = {event.kind: event for event in reversed(events)}
    if "player" not in firsts and "switch" not in firsts:
        raise ReplayError(f"It is not a Showdown replay. {_ADVICE}")
    kind = firsts["gametype"].part(0) if "gametype" in firsts else "singles"
    if kind not in ("singles", "doubles"):
        raise ReplayError(f"It is of {to_id(kind)[:20]}, and not of singles or doubles.")
    tier = to_id(firsts["tier"].part(0))[:60] if "tier" in firsts else ""
    # The oldest logs give it only in the format's name.
    generation = firsts["gen"].part(0) if "gen" in firsts else tier.removeprefix("gen")[:1]
    if generation not in map(str, GENERATIONS):
        raise ReplayError("It names no generation from 1 to 9.")
    if "win" not in firsts and "tie" not in firsts and not may_be_cut_off:
        raise ReplayError("It is unfinished: nobody has won.")

    beginnings = sum(event.kind == "turn" and event.part(0) == "1" for event in events[:-1])
    if beginnings > 1 or sum(event.kind in ("win", "tie") for event in events) > 1:
        raise ReplayError("It holds several battles. Give each a file of its own.")
    if sum(event.kind == "turn" for event in events) > MOST_TURNS:
        raise ReplayError(f"It has over {MOST_TURNS:,} turns, which no game on Showdown has.")

    play = [(event.kind, *event.parts[:2]) for event in events if event.kind in _PLAY[:2]]
    hits = sum(event.kind == _PLAY[2] for event in events)
    started = int(stamped[1]) if (stamped := _TIME.search(log)) else None
    # Short games can go the same way, move for move.
    players = {event.part(0): event.part(1) for event in reversed(events) if event.kind == "player"}
    occasion = started, sorted(players.items()), firsts["win"].part(0) if "win" in firsts else ""
    digest = hashlib.sha256(json.dumps([play, hits, occasion]).encode()).hexdigest()
    format = tier or f"gen{generation}"
    # Any other name for it might be made of its players'.
    named = ID.fullmatch(str(fields.get("id"))) or ID.fullmatch(stem)
    return Replay(
        id=named[1] if named else f"{format}-x{digest[:10]}",
        format=format,
        generation=int(generation),
        is_doubles=kind == "doubles",
        rating=known_rating(fields.get("rating")) or _rating_in(events),
        day=_day(started or fields.get("uploadtime")),
        started=started,
        digest=digest,
        events=events,
    )


def without_password(name: str) -> str:
    """A private replay's link ends in its password, and so does the name of its file."""
    return _PASSWORD.sub("", name)


def logs_in_page(text: str) -> list[str]:
    """Showdown's pages hold a log in a script."""
    starts = map(_PAGE_LOG.search, _SCRIPT_END.split(text)[:-1])
    return [each.string[each.end() :].replace("\\/", "/") for each in starts if each]


def _unwrapped(text: str) -> tuple[str, dict[str, Any]]:
    if not text:
        raise ReplayError(f"It is empty. {_ADVICE}")
    if text.startswith(("{", "]{")):
        try:
            fields = json.loads(text.removeprefix("]"))
        except (ValueError, RecursionError):
            raise ReplayError(f"It is JSON that is broken or cut short. {_ADVICE}") from None
        if not isinstance(fields.get("log"), str):
            raise ReplayError("It is JSON, but has no log of a battle.")
        return fields["log"], fields
    if logs := logs_in_page(text):
        named = _PAGE_ID.search(text)
        return "\n".join(dict.fromkeys(logs)), {"id": named and named[1]}
    if text.startswith("<"):
        raise ReplayError("It is a page with no whole battle in it. Use Download on a replay.")
    return text, {}


def _events(log: str) -> list[Event]:
    rows = re.split("[\r\n]+", log)
    if len(rows) > MOST_LINES:
        raise ReplayError(f"It has over {MOST_LINES:,} lines.")
    public, is_secret = [], False
    for row in map(str.strip, rows):
        if not row.startswith("|"):
            continue
        kind = row.split("|", 2)[1].strip()
        # After |split| come what one player is told, and then what everybody is.
        was_secret, is_secret = is_secret, kind == "split"
        if not was_secret and (kind in _MAJOR or kind.startswith("-")):
            public.append(row)
    return [*events_in(public)]


def _day(seconds: object) -> date | None:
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


def showdown_page(log: str, names: tuple[str, str]) -> str:
    """For a format that our own viewer cannot draw."""
    title = html.escape(f"{names[0]} vs. {names[1]}")
    return _PAGE.format(title=title, log=embedded(log, names))


def embedded(log: str, names: tuple[str, str]) -> str:
    """As a downloaded replay holds it. `log` calls the players "p1" and "p2", and this `names`."""
    first, second = (" ".join(_NOT_IN_A_NAME.sub(" ", name).split()) or "?" for name in names)
    players = {"p1": first, "p2": f"{second} (p2)" if second == first else second}
    return bare_log(log, players).replace("/", "\\/")


def bare_log(log: str, players: dict[str, str] | None = None) -> str:
    """The battle alone, with no clock time or other trace of the server."""
    lines = (_renamed(line, players or {"p1": "p1", "p2": "p2"}) for line in log.split("\n"))
    return "\n".join(line for line in lines if line and not line.startswith(_NOT_THE_BATTLE))


def _renamed(line: str, players: dict[str, str]) -> str:
    match line.split("|"):
        case ["", "player", side, name, *_] if name in players:
            return f"|player|{side}|{players[name]}|1|"
        case ["", "win", name]:
            return f"|win|{players[name]}"
    return re.sub(r"\|(p[12]): \1(?=\||$)", lambda side: f"|{side[1]}: {players[side[1]]}", line)
