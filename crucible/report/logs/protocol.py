"""One line of Showdown's protocol, in parts."""

import re
from dataclasses import dataclass

_TAG = re.compile(r"\[(\w+)\] ?(.*)")
_POKEMON = re.compile(r"p([12])[a-z]?: (.+)")
_HEALTH = re.compile(r"(\d{1,9})(?:/([1-9]\d{0,8}))?(?: (\w+))?")


@dataclass(frozen=True)
class Event:
    command: str
    arguments: list[str]
    tags: dict[str, str]

    def effect(self, place: int) -> str:
        """The name in that argument, or nothing if the line ends sooner."""
        return _bare(self.arguments[place]) if place < len(self.arguments) else ""

    @property
    def cause(self) -> str:
        return _bare(self.tags.get("from", ""))


def parse(line: str) -> Event:
    start, command, *parts = line.split("|")
    if start:
        raise ValueError(line)
    arguments: list[str] = []
    tags = {}
    for part in parts:
        if arguments and (tag := _TAG.fullmatch(part)):
            tags[tag[1]] = tag[2]
        else:
            arguments.append(part)
    return Event(command, arguments, tags)


def pokemon(text: str) -> tuple[int, str]:
    """The side and name in `p1a: Zapdos`."""
    if not (found := _POKEMON.fullmatch(text)):
        raise ValueError(text)
    return int(found[1]), found[2]


def health(text: str) -> tuple[int, str]:
    """The percentage and status in `139/261 frz`. It is 0 only if fainted, and 100 only if full."""
    if not (found := _HEALTH.fullmatch(text)):
        raise ValueError(text)
    now, most = int(found[1]), int(found[2] or 100)
    percentage = 0 if now == 0 else 100 if now >= most else min(max(round(100 * now / most), 1), 99)
    return percentage, found[3] or ""


def _bare(effect: str) -> str:
    return re.sub(r"^(move|item|ability): ", "", effect)
