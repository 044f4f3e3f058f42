"""A Gen 3 OU replay as turns: what each player chose, and how each move went."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

from crucible import defaults
from crucible.dex.facts import to_id
from crucible.dex.moves import move_named
from crucible.dex.view import Ask
from crucible.engine.cues import Cue
from crucible.protocol.events import ENTRIES, HP_CHANGES, Event
from crucible.protocol.replay import Replay, ReplayError
from crucible.protocol.spectator import STILL_CHOSEN, own_move
from crucible.replays.legible import Unread, hp_in, legible
from crucible.util.text import printable

Ending = Literal["played", "forfeit", "cut off"]

# The format has had other names, and is also played against a short clock or in sets.
_OUR_FORMAT = re.compile(rf"{defaults.FORMAT}(?:beta|current|suspecttest|blitz|bo[0-9])?|gen3")
_GUEST = re.compile(r"guest[0-9]+")
_STOPS = {
    "slp": Cue.ASLEEP,
    "frz": Cue.FROZEN,
    "par": Cue.PARALYSED,
    "flinch": Cue.FLINCHED,
    "Attract": Cue.INFATUATED,
}


class OtherFormatError(ReplayError):
    def __init__(self, format: str) -> None:
        super().__init__(
            f"It is a {format} game. Only {defaults.FORMAT} can be used, since crucible's Pilots "
            "know no other format."
        )
        self.format = format


@dataclass(frozen=True)
class Choice:
    """One that was carried out: a move, or else a switch."""

    side: int
    at: int  # How many of the Game's events its player had seen.
    ask: Ask
    move: str = ""
    entering: str = ""


@dataclass
class Attempt:
    """How a Pokémon's attempt to move went, in the log or on the engine."""

    side: int
    user: str = ""
    target: str = ""
    move: str = ""
    called: str = ""  # By Sleep Talk, or its like.
    stopped: Cue | None = None
    missed: bool = False
    critical: bool = False
    damage: int = 0  # As a percentage.
    breaks: bool = False  # It KOs its target, or breaks its Substitute.
    has_side_effect: bool = False
    # Only a log gives these.
    at: int = 0  # As for a Choice.
    is_useless: bool = False  # Its target is immune.
    failed: bool = False
    is_blocked: bool = False  # By Protect.
    met_substitute: bool = False
    status: str = ""  # That it gave its target,
    cure: str = ""  # and the berry that ended it at once.
    dragged_in: str = ""

    @property
    def used(self) -> str:
        return self.called or self.move

    @property
    def knocks_out(self) -> bool:
        return self.breaks and self.damage > 0


@dataclass
class Turn:
    number: int
    at: int  # As for a Choice.
    choices: list[Choice] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    faints: list[tuple[int, str]] = field(default_factory=list)  # The side, and the species.


@dataclass(frozen=True)
class Game:
    """Pokémon go by their species. `events` and `turns` stop short of the first `unread` line."""

    events: list[Event]
    turns: list[Turn]
    legible: list[Event]  # The whole log, but for those lines.
    unread: list[Unread]
    names: tuple[tuple[str, ...], ...]  # All that each side went by, in order.
    winner: int | None
    ending: Ending
    is_finished: bool
    day: date | None = None

    @property
    def players(self) -> tuple[str, str]:
        """A guest who logs in goes by their account's name."""
        first, second = (min(names, key=_is_a_guests) for names in self.names)
        return first, second

    @property
    def log(self) -> str:
        return "\n".join("|".join(event.raw) for event in self.events)


def is_our_format(format: str) -> bool:
    return _OUR_FORMAT.fullmatch(format) is not None


def game_of(replay: Replay) -> Game:
    """Raises ReplayError."""
    if not is_our_format(replay.format) or replay.generation != 3 or replay.is_doubles:
        raise OtherFormatError(replay.format)
    return replace(read_game(replay.events), day=replay.day)


def read_game(log: Sequence[Event]) -> Game:
    events, unread, sizes = legible(log)
    if not any(event.kind == "turn" for event in events):
        raise no_play(unread)
    reader = _Reader()
    for event in events[: unread[0].at] if unread else events:
        reader.hear(event)

    named = [event for event in log if event.kind == "player" and printable(event.part(1))]
    names = tuple(
        tuple(dict.fromkeys(printable(each.part(1)) for each in named if each.side == side))
        or (f"p{side + 1}",)
        for side in (0, 1)
    )
    sides = {"p1": 0, "p2": 1} | {event.part(1): event.side for event in named}
    winner = next((sides.get(event.part(0)) for event in log if event.kind == "win"), None)
    is_a_tie = any(event.kind == "tie" for event in log)
    fainted = Counter(side for turn in reader.turns for side, _ in turn.faints)
    is_wiped_out = fainted[0] == sizes[0] or fainted[1] == sizes[1]
    ending: Ending = "played" if is_wiped_out or is_a_tie else "forfeit"
    is_finished = winner is not None or is_a_tie
    if unread or not is_finished:
        ending = "cut off"
    return Game(reader.events, reader.turns, events, unread, names, winner, ending, is_finished)


def no_play(unread: Sequence[Unread]) -> ReplayError:
    why = f"This line cannot be followed: {unread[0].line}" if unread else "No turn was played."
    return ReplayError(f"It has no play in it. {why}")


def account(name: str) -> str:
    """A player's name as Showdown compares it."""
    return to_id(name) or name.strip()


def side_named(game: Game, names: str) -> int | None:
    """By p1 or p2, or by a player's names with commas between."""
    sides = {account(name): side for side, own in enumerate(game.names) for name in own}
    sides |= {"p1": 0, "p2": 1}
    return next((sides[key] for key in map(account, names.split(",")) if key in sides), None)


def _is_a_guests(name: str) -> bool:
    return _GUEST.fullmatch(account(name)) is not None


class _Reader:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.turns: list[Turn] = []
        self._turn = Turn(0, 0)
        self._active, self._hp = ["", ""], [100, 100]
        self._waiting: set[int] = set()  # Sides whose choice for the turn has yet to show.
        # Of a Pokémon that was leaving. Any other move comes after the switches.
        self._pursuits = 0
        self._attempt: Attempt | None = None
        self._eaten = ""  # By its target.
        self._fainted_at = [0, 0]

    def hear(self, event: Event) -> None:
        match event.kind:
            case "turn":
                self._begin_turn(int(event.part(0)))
            case "switch" | "drag":
                self._enter(event)
            case "move":
                self._move(event)
            case "cant" if "of" not in event.tags:
                self._attempt = self._begin_attempt(event.side)
                self._attempt.stopped = _STOPS.get(event.effect(1), Cue.FORBIDDEN)
                if move := own_move(event):
                    self._choose(event.side, move=move_named(move).name)
            case "-damage" if event.cause == "confusion":
                self._begin_attempt(event.side).stopped = Cue.CONFUSED
            case "-start" if event.effect(1) == "Encore":  # It replaces the move that was chosen.
                self._waiting.discard(event.side)
            case "faint":
                self._fainted_at[event.side], self._hp[event.side] = len(self.events), 0
                self._turn.faints.append((event.side, self._active[event.side]))
            case "" | "upkeep":
                self._attempt = None
            case _ if self._attempt:
                self._hear_of_outcome(event, self._attempt)
        if event.kind in (*HP_CHANGES, *ENTRIES):
            self._hp[event.side] = hp_in(event)
        self.events.append(event)

    def _begin_turn(self, number: int) -> None:
        self._turn = Turn(number, len(self.events) + 1)
        self.turns.append(self._turn)
        self._waiting, self._pursuits = {0, 1}, 0

    def _choose(self, side: int, *, move: str = "", entering: str = "") -> None:
        if side in self._waiting:
            self._waiting.remove(side)
            self._turn.choices.append(Choice(side, self._turn.at, Ask.TURN, move, entering))

    def _enter(self, event: Event) -> None:
        side, species = event.side, event.who.partition(": ")[2]
        is_in_time = len(self._turn.attempts) == self._pursuits
        if event.kind == "switch" and is_in_time and side in self._waiting:
            self._choose(side, entering=species)
        elif event.kind == "switch":
            ask, at = Ask.RECIPIENT if self._hp[side] else Ask.REPLACEMENT, len(self.events)
            for other in self._turn.choices[-1:]:  # Two who faint together are replaced blind.
                if other.ask is ask is Ask.REPLACEMENT and self._fainted_at[side] < other.at:
                    at = other.at
            self._turn.choices.append(Choice(side, at, ask, entering=species))
        elif self._attempt:
            self._attempt.dragged_in = species
        self._waiting.discard(side)
        self._active[side], self._attempt = species, None

    def _move(self, event: Event) -> None:
        side, move, attempt = event.side, move_named(event.part(1)).name, self._attempt
        if event.cause not in (*STILL_CHOSEN, "lockedmove", move):
            if attempt and attempt.side == side:
                attempt.called = move
            return
        if attempt is None or attempt.side != side:  # Or else it talks in its sleep.
            attempt = self._attempt = self._begin_attempt(side)
        attempt.move, attempt.stopped = move, None
        self._pursuits += event.cause == "Pursuit"
        if event.cause in STILL_CHOSEN:
            self._choose(side, move=move)

    def _begin_attempt(self, side: int) -> Attempt:
        self._eaten = ""
        attempt = Attempt(side, self._active[side], self._active[1 - side], at=len(self.events))
        self._turn.attempts.append(attempt)
        return attempt

    def _hear_of_outcome(self, event: Event, attempt: Attempt) -> None:
        is_of_target = event.side != attempt.side
        match event.kind, event.effect(1):
            case "-miss", _:
                attempt.missed = True
            case "-immune", _:
                attempt.is_useless = True
            case "-crit", _:
                attempt.critical = True
            case "-damage", _ if is_of_target and not event.tags:
                attempt.damage += self._hp[event.side] - hp_in(event)
                attempt.breaks = hp_in(event) == 0
            case "-enditem", berry if is_of_target and attempt.status and "eat" in event.tags:
                self._eaten = berry
            case "-curestatus", status if is_of_target and status == attempt.status:
                attempt.cure = self._eaten
                attempt.status = status if attempt.cure else ""  # Or else it thawed by itself.
            case "-fail", why if why != "unboost" and not (attempt.damage or attempt.status):
                attempt.failed = True
            case "-activate", "Protect" if is_of_target:
                attempt.is_blocked = True
            case "-activate" | "-end", "Substitute" if is_of_target:
                attempt.met_substitute, attempt.breaks = True, event.kind == "-end"
            case ("-status" | "-boost" | "-unboost", _) | ("-start", "confusion"):
                if event.kind == "-status" and is_of_target:
                    attempt.status = event.part(1)
                attempt.has_side_effect = bool(attempt.used) and move_named(attempt.used).is_attack
