"""A reader of Showdown's log that shares no code with crucible's, and the facts that it checks."""

import copy
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile

from crucible.dex.moves import move_named
from crucible.dex.species import species_named
from scripts.validate.claims.checks import Json

STATS = ("atk", "def", "spa", "spd", "spe")
STATUSES = ("brn", "frz", "par", "psn", "slp", "tox")

_VOLATILES = {"Substitute": "substitute", "Leech Seed": "seeded", "confusion": "confused"}
_WEAR = ("Spikes", "Sandstorm", "psn", "brn", "Leech Seed")
_CANT = {"slept": ["slp"], "froze": ["frz"], "flinched": ["flinch"]}
_CANT |= {"hindered": ["par"], "forbidden": ["Taunt", "Disable", "Imprison"]}


@dataclass(frozen=True)
class Line:
    turn: int
    kind: str
    side: str
    name: str  # Of its Pokémon.
    parts: list[str]  # After that, without "move: " and its like.
    source: str

    @classmethod
    def read(cls, text: str, turn: int) -> "Line":
        _, kind, who, *rest = [*text.split("|"), "", "", ""]
        tags = [each[6:].split(": ")[-1].strip() for each in rest if each.startswith("[from]")]
        parts = [each.split(": ")[-1] for each in rest]
        return cls(turn, kind, who[:2], who.partition(": ")[2] or who, parts, "".join(tags))


@dataclass
class SideState:
    active: str = ""
    size: int = 6
    hp: dict[str, int] = field(default_factory=dict)
    status: dict[str, str] = field(default_factory=dict)
    own: dict[str, int | str] = field(default_factory=dict)  # The active Pokémon's.
    around: dict[str, int] = field(default_factory=dict)  # Spikes, screens and a Wish.

    def of(self, species: str) -> dict[str, int | str]:
        """All that is known of a Pokémon. What is missing is 0."""
        left = self.size - sum(hp == 0 for hp in self.hp.values())
        state: dict[str, int | str] = {"hp": self.hp.get(species, 100)}
        state["status"] = self.status.get(species, "")
        return {
            **state,
            "left": left,
            **self.around,
            **(self.own if species == self.active else {}),
        }


class Log:
    def __init__(self, text: str) -> None:
        self.lines, turn = list[Line](), 0
        sides, weather = {"p1": SideState(), "p2": SideState()}, ""
        self.states, self.weathers = [sides], [weather]  # Before each line.
        for each in text.split("\n"):
            turn = int(each[6:]) if each.startswith("|turn|") else turn
            self.lines.append(line := Line.read(each, turn))
            sides = {name: _copy(side) for name, side in sides.items()}
            _follow(line, sides)
            if line.kind == "-weather":
                weather = "" if line.name == "none" else line.name.lower()
            self.states.append(sides)
            self.weathers.append(weather)

    def moves_of(self, side: str, species: str, before: int | None = None) -> set[str]:
        own = (each for each in self.lines[:before] if (each.side, each.name) == (side, species))
        places = {"move": 0, "-singleturn": 0, "cant": 1}
        return {each.parts[places[each.kind]] for each in own if each.kind in places} - {""}

    def is_replacing_in_a_turn(self, at: int) -> bool:
        """Whether a fainted Pokémon is still out at that line, with the turn's end to come."""
        marks = (each.kind for each in reversed(self.lines[:at]) if each.kind in ("turn", "upkeep"))
        is_down = any(side.hp.get(side.active) == 0 for side in self.states[at].values())
        return is_down and next(marks, "") == "turn"

    def switched_to(self, start: int, side: str) -> str:
        """What a side chose to switch to, in the turn that begins at that line."""
        own = (e for e in self.lines[start:] if e.turn == self.lines[start].turn and e.side == side)
        first = next((e for e in own if e.kind in ("switch", "move", "cant", "faint")), None)
        return first.name if first and first.kind == "switch" else ""

    def plain_hits(self, side: str, move: str) -> Iterator[tuple[int, int]]:
        """The line of each use of a move that did damage and was not critical, and that damage."""
        for at, line in enumerate(self.lines):
            if (line.kind, line.side) == ("move", side) and move.startswith(line.parts[0]):
                later = enumerate(self.lines[at + 1 :], at + 1)
                own = [*takewhile(lambda pair: pair[1].kind.startswith("-"), later)]
                hit = "-damage", other(side), ""
                dealt = sum(self.lost(n) for n, e in own if (e.kind, e.side, e.source) == hit)
                if dealt > 0 and all(each.kind != "-crit" for _, each in own):
                    yield at, dealt

    def during(self, fact: Json) -> Iterator[tuple[int, Line]]:
        turns = range(fact["turn"], fact["last_turn"] + 1)
        return ((at, line) for at, line in enumerate(self.lines) if line.turn in turns)

    def lost(self, at: int) -> int:
        """The HP that a line took from its Pokémon."""
        line = self.lines[at]
        was, now = (self.states[each][line.side].hp[line.name] for each in (at, at + 1))
        return was - now


log_of = lru_cache(maxsize=8)(Log)


def other(side: str) -> str:
    return "p2" if side == "p1" else "p1"


def fault_in_stood(fact: Json, log: Log) -> str:
    known = log.states[fact["line"]][fact["side"]].of(fact["species"])
    known["weather"] = log.weathers[fact["line"]]
    species = species_named(fact["species"])
    for key, said in fact["state"].items():
        found = [species.type1.name, species.type2.name] if key == "type" else [known.get(key, 0)]
        is_rounding = key == "hp" and abs(said - int(found[0])) == 1  # Of a paste's few HP.
        if said not in found and not is_rounding:
            return f"{fact['species']}'s {key} was {found[0]}, not {said}"
    return ""


def fault_in_happened(fact: Json, log: Log) -> str:
    found = _TALLIES.get(fact["what"], _outcome)(fact, log)
    return (
        ""
        if found == fact["amount"]
        else f"the log gives {found} for {fact['what']}, not {fact['amount']}"
    )


def _outcome(fact: Json, log: Log) -> int | None:
    """Of the Pokémon's attempt to move in that turn. None if it made no such attempt."""
    what, foe = fact["what"], other(fact["side"])
    lines = [*_attempt(fact, log)]
    moves = [line.parts[0] for _, line in lines if line.kind == "move"]
    if not lines or fact["name"] not in (*moves, ""):
        return None
    aimed = log.states[lines[0][0]][foe].active
    if fact["target"] not in (aimed, ""):
        return None
    hits = [at for at, line in lines if (line.kind, line.side, line.source) == ("-damage", foe, "")]
    dealt = sum(map(log.lost, hits))
    is_ko = bool(hits) and log.states[hits[-1] + 1][foe].hp[aimed] == 0

    def has(kind: str, *first: str) -> int:
        return int(any(e.kind == kind and (not first or e.parts[0] in first) for _, e in lines))

    is_confused = any(line.source == "confusion" for _, line in lines)
    if what == "moved_item":
        moved = (e for _, e in lines if e.kind in ("-item", "-enditem") and e.side == foe)
        taken = (e for _, e in lines if e.kind == "-item" and e.source in ("Thief", "Covet"))
        return int(any(e.parts[0] == fact["item"] and e.source in moves for e in (*moved, *taken)))
    if what in _CANT:
        is_stopped = has("cant", *_CANT[what]) and not moves
        return int(is_stopped or (what == "hindered" and (is_confused or has("cant", "Attract"))))
    return {
        **{status: has("-status", status) for status in STATUSES},
        "used": int(bool(moves)),
        "talked": int(len(moves) > 1),
        "failed": has("-fail"),
        "immune": has("-immune"),
        "blocked": has("-activate", "Protect"),
        "missed": has("-miss"),
        "critical": has("-crit"),
        "dealt": dealt,
        "ko": dealt if is_ko else None,
        "broke": int(is_ko or has("-end", "Substitute")),
        "side_effect": has("-status")
        | has("-boost")
        | has("-unboost")
        | has("-start", "confusion"),
    }.get(what)


def _attempt(fact: Json, log: Log) -> Iterator[tuple[int, Line]]:
    is_its = False
    for at, line in log.during(fact):
        if line.kind in ("move", "cant") or (line.kind, line.source) == ("-damage", "confusion"):
            is_its = (line.side, line.name) == (fact["side"], fact["species"])
        elif line.kind in ("", "upkeep", "switch", "drag"):
            is_its = False
        if is_its:
            yield at, line


def _worn(fact: Json, log: Log) -> int:
    sources = [fact["name"]] if fact["name"] else _WEAR
    own = ((at, line) for at, line in log.during(fact) if line.side == fact["side"])
    return sum(
        log.lost(at) for at, line in own if line.kind == "-damage" and line.source in sources
    )


def _lost_hp(fact: Json, log: Log) -> int:
    places = [at for at, _ in log.during(fact)]
    was, now = (log.states[at][fact["side"]].hp for at in (places[0], places[-1] + 1))
    return sum(was.get(name, 100) - hp for name, hp in now.items() if fact["species"] in (name, ""))


def _uses(fact: Json, log: Log) -> int | None:
    """None if it gives the move another number of PP."""
    wanted = "move", fact["side"], fact["species"], fact["name"], ""
    count = sum(
        (e.kind, e.side, e.name, e.parts[0], e.source) == wanted for _, e in log.during(fact)
    )
    return count if f" {move_named(fact['name']).max_pp} PP" in fact["text"] else None


def _fainted(fact: Json, log: Log) -> int | None:
    """With the name of a status, the turns that it lost to that, having never moved again."""
    who = "faint", fact["side"], fact["species"]
    has_fainted = any((line.kind, line.side, line.name) == who for _, line in log.during(fact))
    if not fact["name"]:
        return int(has_fainted)
    return _held(fact, log, "move") if has_fainted else None


def _held(fact: Json, log: Log, barred: str = "") -> int | None:
    """The turns lost to a status since it was given. None if a line of that kind is among them."""
    who = fact["side"], fact["species"]
    own = [line for _, line in log.during(fact) if (line.side, line.name) == who]
    given = [at for at, e in enumerate(own) if (e.kind, e.parts[0]) == ("-status", fact["name"])]
    own = own[given[0] :] if given else []
    if not own or any(line.kind == barred for line in own):
        return None
    moved = {line.turn for line in own if line.kind == "move"}
    return len({e.turn for e in own if (e.kind, e.parts[0]) == ("cant", fact["name"])} - moved)


def _never(fact: Json, log: Log) -> int | None:
    return _held(fact | {"last_turn": log.lines[-1].turn}, log, "move")


_TALLIES: dict[str, Callable[[Json, Log], int | None]] = {
    "worn": _worn,
    "lost_hp": _lost_hp,
    "uses": _uses,
    "fainted": _fainted,
    "recovered": _held,
    "never": _never,
}


def _copy(side: SideState) -> SideState:
    return SideState(*map(copy.copy, vars(side).values()))


def _follow(line: Line, sides: dict[str, SideState]) -> None:
    side, first = sides.get(line.side, SideState()), line.parts[0]
    match line.kind:
        case "teamsize":
            side.size = int(first)
        case "switch" | "drag":
            passed = {key: value for key, value in side.own.items() if key != "last_move"}
            side.active, side.own = line.name, passed if line.source == "Baton Pass" else {}
            _set_health(side, line.name, line.parts[1])
        case "-damage" | "-heal" | "-sethp":
            _set_health(side, line.name, first)
        case "faint":
            side.hp[line.name], side.own = 0, {}
        case "move":
            if line.source in ("", "Pursuit"):
                side.own["last_move"] = first
            if first == "Wish" and not side.around.get("wish"):
                side.around["wish"] = 2
        case "upkeep":
            for each in sides.values():
                each.around["wish"] = max(each.around.get("wish", 0) - 1, 0)
        case "-status" | "-curestatus":
            side.status[line.name] = first if line.kind == "-status" else ""
        case "-cureteam":
            side.status.clear()
        case "-sidestart" | "-sideend":
            key = first.lower().replace(" ", "_")
            side.around[key] = side.around.get(key, 0) + 1 if line.kind == "-sidestart" else 0
        case "-start" if first.startswith("perish"):
            side.own["perish"] = int(first[-1])
        case "-start" | "-end" if first in _VOLATILES:
            side.own[_VOLATILES[first]] = int(line.kind == "-start")
        case _:
            _follow_boosts(line, side, sides)


def _follow_boosts(line: Line, side: SideState, sides: dict[str, SideState]) -> None:
    stat = line.parts[0]
    match line.kind:
        case "-boost" | "-unboost" | "-setboost":
            by = {"-boost": 1, "-unboost": -1, "-setboost": 12}[line.kind] * int(line.parts[1])
            side.own[stat] = max(min(int(side.own.get(stat, 0)) + by, 6), -6)
        case "-clearallboost":
            for each in sides.values():
                each.own |= dict.fromkeys(STATS, 0)
        case "-clearnegativeboost":
            side.own |= {each: max(int(side.own.get(each, 0)), 0) for each in STATS}
        case "-copyboost" | "-transform":
            side.own |= {each: sides[other(line.side)].own.get(each, 0) for each in STATS}


def _set_health(side: SideState, name: str, health: str) -> None:
    amount, _, status = health.partition(" ")
    hp, _, whole = amount.rstrip("gyr").partition("/")
    share = int(hp) / int(whole or 100)
    side.hp[name] = 100 if share == 1 else min(math.ceil(round(100 * share, 6)), 99)
    side.status[name] = status if status in STATUSES else ""
