"""A battle's log, in Showdown's protocol. `telling` writes it."""

from typing import Final

from mypy_extensions import i64

SPECTATOR: Final = -1  # As a reader. A player is their side's index.
REFEREE: Final = 2  # Reads what either player does.

_OPENING: Final = [
    "|gen|3",
    "|tier|[Gen 3] OU",
    "|rule|HP Percentage Mod: HP is shown in percentages",
    "|rule|Beat Up Nicknames Mod: Beat Up will not reveal any party members",
    "|rule|Endless Battle Clause: Forcing endless battles is banned",
    "|rule|Sleep Clause Mod: Limit one foe put to sleep",
    "|rule|Switch Priority Clause Mod: Faster Pokémon switch first",
    "|rule|Species Clause: Limit one of each Pokémon",
    "|rule|OHKO Clause: OHKO moves are banned",
    "|rule|Evasion Items Clause: Evasion items are banned",
    "|rule|Evasion Moves Clause: Evasion moves are banned",
    "|rule|One Boost Passer Clause: Limit one Baton Passer that has a way to boost its stats",
    "|rule|Freeze Clause Mod: Limit one foe frozen",
    "|rule|Baton Pass Stat Clause: No Baton Passer may have a way to boost its Speed",
]
_NONE: Final = -1
_TARGET: Final = 4  # Its place in a move's line.


class Log:
    def __init__(self, first: str = "p1", second: str = "p2") -> None:
        self.players: Final = [first, second]
        # A spectator's. One is empty where there is nothing for them to read.
        self.lines: Final = ["|gametype|singles", f"|player|p1|{first}||", f"|player|p2|{second}||"]
        self.lines.extend(_OPENING)
        self._secrets: Final[dict[int, tuple[int, str]]] = {}  # By line: whose, and what they read.
        self._move: i64 = _NONE  # The line of the last move, until the players have read it.

    def read(self, reader: int = SPECTATOR, start: int = 0) -> list[str]:
        """`start` is how many `lines` there were at the last reading."""
        found = []
        for number in range(start, len(self.lines)):
            line, secret = self.lines[number], self._secrets.get(number)
            if secret is not None and reader in (secret[0], REFEREE):
                line = secret[1]
            if line:
                found.append(line)
        return found

    def add_secret(self, side: int, secret: str, public: str) -> None:
        self._secrets[len(self.lines)] = side, secret
        self.lines.append(public)

    def add_move(self, line: str) -> None:
        self._move = len(self.lines)
        self.lines.append(line)

    def resume(self) -> None:
        """After the players have chosen."""
        self._move = _NONE
        self.lines.append("|")

    def mark_move(self, mark: str) -> None:
        if self._move != _NONE:
            self.lines[self._move] += "|" + mark

    def still_move(self) -> None:
        """The last move is not to be animated."""
        if self._move == _NONE:
            return
        parts = self.lines[self._move].split("|")
        if parts[1] == "-anim":
            self.lines[self._move], self._move = "", _NONE
        else:
            parts[_TARGET] = ""
            self.lines[self._move] = "|".join([*parts, "[still]"])
