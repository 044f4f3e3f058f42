"""One replay, from the replay site's JSON, a plain log or a downloaded page."""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from crucible.bench.bins import known_rating
from crucible.dex.facts import to_id

MOST_LINES = 200_000
GENERATIONS = range(1, 10)

# A server's name may come first, and a private replay's password last. That is left off.
ID = re.compile(r"((?:[a-z0-9]{1,30}-)?(gen[1-9][a-z0-9]{1,60})-[0-9]{1,15})(?:-[a-z0-9]+pw)?")

_PAGE_LOG = re.compile(
    r'class="(?:battle-log-data|log)"[^>]{0,200}>([^|]{0,200}\|.*?)</script>', re.S
)
_PAGE_ID = re.compile(r'name="replayid" value="([^"]{0,200})"')
_MAJOR = {
    *("player", "gametype", "gen", "tier", "rated", "rule", "poke", "showteam", "teamsize"),
    *("turn", "upkeep", "move", "cant", "switch", "drag", "faint", "replace", "swap"),
    *("detailschange", "win", "tie"),
}
_PLAY = ("move", "switch", "-damage")


class NotAReplayError(Exception):
    """Says why, in a sentence."""


class Line(NamedTuple):
    """`|move|p1a: Name|Surf|[from] lockedmove` has two `parts` and the tag "from"."""

    kind: str
    parts: tuple[str, ...]
    tags: dict[str, str]
    raw: list[str]

    def part(self, place: int) -> str:
        return self.parts[place] if place < len(self.parts) else ""

    @property
    def position(self) -> str:
        """Of the Pokémon that it is about: p1a, p1b, p2a or p2b."""
        return self.part(0)[:3]

    @property
    def who(self) -> str:
        """That Pokémon, wherever it stands."""
        return who_of(self.part(0))

    @property
    def cause(self) -> str:
        return effect_name(self.tags.get("from", ""))


@dataclass(frozen=True)
class Replay:
    """`lines` has the battle alone, with no chat."""

    id: str
    format: str
    generation: int
    is_doubles: bool
    rating: int | None
    digest: str  # The same for every copy of one battle.
    lines: list[Line]


def who_of(ident: str) -> str:
    side, _, name = ident.partition(": ")
    return f"{side[:2]}: {name}"


def effect_name(text: str) -> str:
    return text.rpartition(": ")[2].strip()


def read_replay(text: str, stem: str) -> Replay:
    log, fields = _unwrapped(text.strip())
    lines = _lines(log)
    firsts = {line.kind: line for line in reversed(lines)}
    if "player" not in firsts and "switch" not in firsts:
        raise NotAReplayError("It is not a Showdown replay.")
    kind = firsts["gametype"].part(0) if "gametype" in firsts else "singles"
    if kind not in ("singles", "doubles"):
        raise NotAReplayError(f"It is of {to_id(kind)[:20]}, and not of singles or doubles.")
    generation = firsts["gen"].part(0) if "gen" in firsts else ""
    if generation not in map(str, GENERATIONS):
        raise NotAReplayError("It names no generation from 1 to 9.")
    if "win" not in firsts and "tie" not in firsts:
        raise NotAReplayError("It is unfinished: nobody has won.")

    if sum(line.kind == "turn" and line.part(0) == "1" for line in lines) > 1:
        raise NotAReplayError("It holds several battles. Give each a file of its own.")

    play = [(line.kind, *line.parts[:2]) for line in lines if line.kind in _PLAY[:2]]
    hits = sum(line.kind == _PLAY[2] for line in lines)
    digest = hashlib.sha256(json.dumps([play, hits]).encode()).hexdigest()
    format = to_id(firsts["tier"].part(0))[:60] if "tier" in firsts else f"gen{generation}"
    # Any other name for it might be made of its players'.
    named = ID.fullmatch(str(fields.get("id"))) or ID.fullmatch(stem)
    return Replay(
        id=named[1] if named else f"{format}-x{digest[:10]}",
        format=format,
        generation=int(generation),
        is_doubles=kind == "doubles",
        rating=known_rating(fields.get("rating")) or _rating_in(lines),
        digest=digest,
        lines=lines,
    )


def _unwrapped(text: str) -> tuple[str, dict[str, Any]]:
    if text.startswith(("{", "]{")):
        try:
            fields = json.loads(text.removeprefix("]"))
        except (ValueError, RecursionError):
            raise NotAReplayError("It is JSON that is broken or cut short.") from None
        if not isinstance(fields.get("log"), str):
            raise NotAReplayError("It is JSON, but has no log of a battle.")
        return fields["log"], fields
    if not text.startswith("<"):
        return text, {}
    if (page := _PAGE_LOG.search(text)) is None:
        raise NotAReplayError("It is a page with no whole battle in it. Use Download on a replay.")
    named = _PAGE_ID.search(text)
    return page[1].replace("\\/", "/"), {"id": named and named[1]}


def _lines(log: str) -> list[Line]:
    rows = re.split("[\r\n]+", log)
    if len(rows) > MOST_LINES:
        raise NotAReplayError(f"It has over {MOST_LINES:,} lines.")
    lines, is_secret = [], False
    for row in rows:
        raw = row.strip().split("|")
        if len(raw) < 2 or raw[0]:
            continue
        # After |split| come what one player is told, and then what everybody is.
        was_secret, is_secret = is_secret, raw[1] == "split"
        if not was_secret and (raw[1] in _MAJOR or raw[1].startswith("-")):
            lines.append(_line(raw))
    return lines


def _line(raw: list[str]) -> Line:
    tagged = [part[1:].partition("]") for part in raw[3:] if part.startswith("[")]
    parts = [*raw[2:3], *(part for part in raw[3:] if not part.startswith("["))]
    return Line(raw[1], tuple(parts), {tag: value.strip() for tag, _, value in tagged}, raw)


def _rating_in(lines: list[Line]) -> int | None:
    """The lower of the two, as on the replay site."""
    players = [line for line in lines if line.kind == "player" and known_rating(line.part(3))]
    ratings = {line.part(0): int(line.part(3)) for line in reversed(players)}
    return min(ratings.values()) if len(ratings) == 2 else None
