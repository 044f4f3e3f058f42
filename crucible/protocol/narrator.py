"""Telling a battle in plain English. `narrate` tells Showdown's log, turn by turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from crucible.protocol import phrases
from crucible.protocol.events import Event, events_of, health_of, side_and_name

MOST_LINES = 20_000  # Of a log.

Phrases = Mapping[str, str | Mapping[str, str]]

_ACTIONS = ("move", "switch", "drag", "cant", "faint")
_ROUTINE = ("Leftovers", "Sandstorm", "Hail")
# Showdown's viewer shows these on the HP bar and says nothing, so a reader would miss them.
_SAID_THOUGH_SILENT = ("-damage", "-heal", "-sethp", "-curestatus")


class Narrator:
    """Gathers sentences from a table of phrases, which is by kind of event and then by effect.

    A report, a duel's Menu and the league's Menu each have a table. A Menu's wording is part of its
    version, so theirs cannot change with the report's.
    """

    def __init__(self, table: Phrases) -> None:
        self.lines: list[str] = []
        self._table = table

    def phrase(self, kind: str, effect: str = "") -> str:
        choices = self._table[kind]
        return choices if isinstance(choices, str) else choices.get(effect, choices[""])

    def say(self, kind: str, **parts: object) -> None:
        self.lines.append(as_sentence(self.phrase(kind).format(**parts)))


def as_sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


@dataclass
class Passage:
    """An action and what came of it, or what happened between actions."""

    kind: str  # ours, theirs, faint, result, aside, routine; or unread, for a line as it is.
    opening: str
    sequel: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join([self.opening, *self.sequel])


@dataclass
class NarratedTurn:
    number: int
    passages: list[Passage] = field(default_factory=list)


def narrate(log: str, side: int, names: Sequence[str] | None) -> list[NarratedTurn]:
    """As `side` saw it, which is 0 for player 1. Turn 0 has the leads.

    With no `names`, the players are "you" and "the foe".
    """
    narrator, lines = _LogNarrator(side, names), log.split("\n")
    for line in filter(None, map(str.strip, lines[:MOST_LINES])):
        try:
            for event in events_of(line):
                narrator.hear(event)
        except (ValueError, LookupError):
            narrator.remark("unread", line)
    if len(lines) > MOST_LINES:
        narrator.remark("aside", "The rest of this log is in the result file.")
    return narrator.turns


class _LogNarrator(Narrator):
    def __init__(self, side: int, names: Sequence[str] | None) -> None:
        super().__init__(phrases.PHRASES)
        self.turns = [NarratedTurn(0)]
        self._side, self._names = side, names
        self._passage: Passage | None = None
        self._health: dict[tuple[int, str], int] = {}
        self._players = {"p1": 0, "p2": 1}

    def hear(self, event: Event) -> None:
        match event.kind, *event.parts:
            case ("",):
                self._passage = None
            case ("turn", number):
                self.turns.append(NarratedTurn(int(number)))
                self._passage = None
            case ("player", "p1" | "p2", name, *_):
                self._players[name] = event.side
            case ("win", name):
                self.remark("result", f"{self._player(self._players[name])} won.")
            case ("tie", *_):
                self.remark("result", "It was a tie.")
            case (command, *_) if command in phrases.UNSAID or "upkeep" in event.tags:
                pass
            case (command, *_) if "silent" not in event.tags or command in _SAID_THOUGH_SILENT:
                self._say(event, self._words(event))

    def remark(self, kind: str, text: str) -> None:
        self.turns[-1].passages.append(Passage(kind, text))
        self._passage = None

    def _say(self, event: Event, words: str) -> None:
        sentence = as_sentence(words)
        is_routine = event.cause in _ROUTINE and event.part(1) != "0 fnt"
        if event.kind in _ACTIONS:
            whose = "ours" if self._is_ours(event.parts[0]) else "theirs"
            self._passage = Passage("faint" if event.kind == "faint" else whose, sentence)
        elif self._passage is None or is_routine != (self._passage.kind == "routine"):
            self._passage = Passage("routine" if is_routine else "aside", sentence)
        else:
            self._passage.sequel.append(sentence)
            return
        self.turns[-1].passages.append(self._passage)

    def _words(self, event: Event) -> str:
        cause = event.cause
        match event.kind, *event.parts:
            case ("switch" | "drag", who, details, health, *_):
                return self._entrance(event, who, details, health)
            case ("move", who, move, *_):
                through = "" if cause in ("", "lockedmove", move) else f" through {cause}"
                return f"{self._name(who)} used {move}{through}"
            case ("-damage" | "-heal" | "-sethp", who, health, *_):
                return self._health_change(who, health, phrases.CAUSES.get(cause, cause))
            case ("-boost" | "-unboost", who, stat, stages):
                rose, stat = event.kind == "-boost", phrases.STATS.get(stat, stat)
                change = f"{'rose' if rose else 'fell'} by {int(stages)}"
                limit = f"could go no {'higher' if rose else 'lower'}"
                words = f"{self._name(who)}'s {stat} {change if int(stages) else limit}"
            case ("-weather", weather):
                words = phrases.WEATHER[weather]
            case ("-enditem", who, item):
                verb = "ate" if "eat" in event.tags else "lost" if cause else "used"
                words = f"{self._name(who)} {verb} its {item}"
            case ("-ability", who, ability, *_) if cause:
                words = f"{self._name(who)} copied {ability}"
            case _:
                words = self._phrase(event)
        return f"{words} ({cause})" if cause else words

    def _phrase(self, event: Event) -> str:
        effect = event.effect(0 if event.kind == "-fieldactivate" else 1)
        phrase = self.phrase(event.kind, effect)
        parts = {"effect": effect, "detail": event.effect(2)}
        if "{who}" in phrase:
            parts["who"] = self._name(event.parts[0])
        if "{of}" in phrase:
            parts["of"] = self._name(event.tags["of"]) if "of" in event.tags else "its foe"
        if "{side}" in phrase:
            parts["side"] = self._side_of(event.side)
        return phrase.format(**parts)

    def _entrance(self, event: Event, who: str, details: str, health: str) -> str:
        key, species = side_and_name(who), details.partition(",")[0]
        self._health[key], status = _percentage(health)
        name = self._name(who) if key[1] == species else f"{self._name(who)} ({species})"
        how = "was dragged in" if event.kind == "drag" else "came in"
        by = f" by {event.cause}" if event.cause else ""
        ailing = f", {phrases.STATUSES[status]}" if status in phrases.STATUSES else ""
        return f"{name} {how}{by} at {self._health[key]}%{ailing}"

    def _health_change(self, who: str, health: str, cause: str) -> str:
        key, (now, _) = side_and_name(who), _percentage(health)
        change = now - self._health.get(key, 100)
        self._health[key] = now
        if change > 0:
            return f"{self._name(who)} regained {change}%{cause and f' from {cause}'}, to {now}%"
        if change < 0:
            return f"{self._name(who)} lost {-change}%{cause and f' to {cause}'}, leaving {now}%"
        return f"{self._name(who)} stayed at {now}%{cause and f' after {cause}'}"

    def _name(self, who: str) -> str:
        side, name = side_and_name(who)
        return name if side == self._side else f"the foe's {name}"

    def _player(self, side: int) -> str:
        if self._names:
            return self._names[side]
        return "You" if side == self._side else "The foe"

    def _side_of(self, side: int) -> str:
        if self._names:
            return f"{self._names[side]}'s side"
        return "your side" if side == self._side else "the foe's side"

    def _is_ours(self, who: str) -> bool:
        return side_and_name(who)[0] == self._side


def _percentage(text: str) -> tuple[int, str]:
    """With the status. It is 0 only if fainted, and 100 only if full."""
    now, most, status = health_of(text)
    most = most or 100
    if 0 < now < most:
        return min(max(round(100 * now / most), 1), 99), status
    return 100 if now else 0, status
