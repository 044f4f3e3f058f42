"""A goal as players type it: "Choice Band Metagross Meteor Mash twice on Spikes 90%".

It is a set, then a move, then any conditions. In Python those three may be a tuple instead.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Literal, TypeAlias, get_args

from crucible.calculator.knockouts import MOST_HITS
from crucible.dex.stats import MAX_STAGE
from crucible.errors import InputError, UsageError
from crucible.questions.naming import SetSource
from crucible.run import checks
from crucible.teams import spelling
from crucible.util.text import listed, quoted

Kind: TypeAlias = Literal["survive", "outspeed", "ko"]

MOST_GOALS = 12

_LONGEST = 1000  # Characters, of a goal on one line.
_LONGEST_MOVE = 3  # Words.
_FASTEST = 9999
_NUMBERS = {"a": 1, "one": 1, "once": 1, "two": 2, "twice": 2, "three": 3, "four": 4, "o": 1}
_COUNT = r"([0-9]{1,4}|one|two|three|four|a)"

_CHECKS: dict[str, Callable[[Any], Any]] = {
    "hits": lambda value: checks.count("hits", value, MOST_HITS),
    "chance": checks.chance,
    "spikes": lambda value: checks.count("spikes", value, 3, least=0),
    "weather": checks.weather,
    "boost": lambda value: checks.count("A boost", value, MAX_STAGE, least=-MAX_STAGE),
    "critical": bool,
    "intimidate": bool,
    "screen": bool,
}
_OF_SPEED = ("boost", "weather")


def _number(word: str | None) -> int:
    return int(_NUMBERS.get(word.lower(), word)) if word else 1


# What may end a goal: the condition, its words, and how their one group is read.
_ENDINGS: list[tuple[str, str, Callable[[Any], Any]]] = [
    ("hits", r"(once|twice)", _number),
    ("hits", rf"(?:in |for )?{_COUNT} (?:hits?|times)", _number),
    ("hits", r"x([0-9]{1,4})", _number),
    ("hits", r"(o|[0-9]{1,4})hko", _number),
    ("chance", r"(?:at |with )?(?:a )?([0-9.]{1,8} ?%|[0-9]{1,4}/[0-9]{1,4})(?: chance)?", str),
    ("spikes", rf"(?:on |after |with )?(?:{_COUNT} (?:layers? of )?)?spikes", _number),
    ("weather", r"(?:in|after) (?:the )?(sand|sandstorm|rain|sun|hail)", str),
    ("weather", r"(?:in |with )?(no) (?:weather|sand)", lambda _: "none"),
    ("boost", r"at ([+-][0-9]{1,4})", int),
    ("critical", r"(?:on |with )?(?:a )?(crit|critical hit)", bool),
    ("intimidate", r"after (intimidate)", bool),
    ("screen", r"(?:behind|through) (reflect|light screen|a screen)", bool),
]


@dataclass(frozen=True)
class Wish:
    """A goal as it was given, before any set is looked up. With no `move`, the hardest is meant."""

    kind: Kind
    foe: SetSource | int
    move: str = ""
    conditions: Mapping[str, Any] = field(default_factory=dict)


def wishes_in(options: Mapping[str, Any]) -> list[Wish]:
    given = [(kind, each) for kind in get_args(Kind) for each in options[kind]]
    if len(given) > MOST_GOALS:
        raise UsageError(f"Give at most {MOST_GOALS} goals, not {len(given):,}.")
    return [_wish_from(kind, each) for kind, each in given]


def _wish_from(kind: Kind, given: Any) -> Wish:
    """From text, a set, a Speed, or a tuple of a set, a move, and a dict of conditions."""
    conditions: dict[str, Any] = {}
    if isinstance(given, tuple | list) and given and isinstance(given[-1], Mapping):
        conditions, given = dict(given[-1]), given[0] if len(given) == 2 else given[:-1]
    move = ""
    if isinstance(given, tuple | list):
        if len(given) != 2 or not isinstance(given[1], str):
            raise UsageError(f"Each of {kind} is {_EXAMPLES[kind]}, not {given!r:.60}.")
        given, move = (tuple(given), "") if kind == "outspeed" else given
    if isinstance(given, str) and len(given.strip().splitlines()) <= 1:
        given, typed = _without_conditions(given)
        conditions = typed | conditions
        if kind != "outspeed" and not move:
            given, move = _without_move(given)
        if re.fullmatch(r"[-+]?[0-9]{1,9}( spe(ed)?)?", given, re.IGNORECASE):
            given = int(given.split()[0])
    if isinstance(given, Integral):
        if kind != "outspeed":
            raise UsageError(f"Each of {kind} is {_EXAMPLES[kind]}, not a number.")
        given = checks.count("A Speed", given, _FASTEST)
    return Wish(kind, given, move, _checked(kind, conditions))


_EXAMPLES = {
    "survive": 'a set and its move, as in ("Salamence", "Rock Slide")',
    "outspeed": 'a set or a Speed, as in "+1 Tyranitar" or 350',
    "ko": 'a set and your move, as in ("Skarmory", "Fire Blast")',
}


def _without_conditions(text: str) -> tuple[str, dict[str, Any]]:
    if len(text) > _LONGEST:
        raise InputError(f"{quoted(text)} is too long for a goal. Use {_LONGEST:,} characters.")
    rest, found = text.strip(), dict[str, Any]()
    while ending := _last_condition(rest):
        name, value, rest = ending
        if name in found:
            raise InputError(f"{quoted(text)} gives the {name} twice. Keep one.")
        found[name] = value
    return rest, found


def _last_condition(text: str) -> tuple[str, Any, str] | None:
    """Its name and value, and the text before it."""
    for name, words, read in _ENDINGS:
        if match := re.search(rf"\s{words}$", text, re.IGNORECASE):
            before = text[: match.start()].rstrip(" \t,").removesuffix(" and")
            return name, read(match[1]), before
    return None


def _without_move(text: str) -> tuple[str, str]:
    """The set, and the move that ends the text, if one does."""
    for count in range(_LONGEST_MOVE, 0, -1):
        rest, *words = text.rsplit(maxsplit=count) or [""]
        keys = [spelling.key(word) for word in words]
        if len(words) == count and all(keys) and "".join(keys) in spelling.MOVES:
            return re.sub(r"(\s+with|['\u2019]s|[:,])$", "", rest), spelling.MOVES["".join(keys)]
    rest, joint, move = text.rpartition(" with ")
    return (rest, move) if joint else (text, "")


def _checked(kind: Kind, conditions: Mapping[str, Any]) -> dict[str, Any]:
    known = _OF_SPEED if kind == "outspeed" else [*_CHECKS]
    for name in conditions:
        if name not in known:
            raise UsageError(
                f"A goal to {kind} has no {name!r:.40}. Its conditions are {listed([*known])}."
            )
    return {name: _CHECKS[name](value) for name, value in conditions.items()}
