"""Following a move of several turns, such as Fly or Outrage, from what Showdown announces."""

from crucible.dex.conditions import Status
from crucible.dex.moves import RAMPAGES, Move, move_named
from crucible.dex.view import SideView, seems_to_rampage

BIDE, UPROAR = move_named("Bide"), move_named("Uproar")

_ROLLING = (move_named("Rollout"), move_named("Ice Ball"))
_MOST_ROLLS = 5
_TURNS = {BIDE: 3, UPROAR: 6}  # At most. A move that charges has two.


class Lock:
    """One Pokémon's, for as long as it is out."""

    def __init__(self) -> None:
        self._move: Move | None = None
        self._turns = 0  # Until it lapses, unless a hit renews it.
        self._using: Move | None = None  # It has been announced, and has yet to hit.
        self._is_repeat = False
        self._rampage: Move | None = None
        self._hits = 0  # Of a rampage, or of Rollout.
        self._hit_on = 0

    def move(self, side: SideView, turn: int) -> Move | None:
        """The one that looks set to go on."""
        if self._move is not None or self._rampage is None:
            return self._move
        goes_on = seems_to_rampage(self._hits, turn - self._hit_on, side.active, side.confused)
        return self._rampage if goes_on else None

    def used(self, move: Move, is_repeat: bool, status: Status) -> None:
        self._using, self._is_repeat = move, is_repeat
        if move is self._move and move.charges:
            self.end()
        elif move in _ROLLING and self._move is None and status is not Status.SLEEP:
            self._move, self._turns, self._hits, self._rampage = move, 1, 0, None

    def hit(self, turn: int) -> None:
        move, self._using = self._using, None
        if move in RAMPAGES:
            self._hits = self._hits + 1 if self._is_repeat else 1
            self._rampage, self._hit_on = move, turn
        elif move in _ROLLING and move is self._move:
            self._hits += 1
            self._turns = 2 if self._hits < _MOST_ROLLS else 1

    def begin(self, move: Move) -> None:
        self._move, self._turns = move, _TURNS.get(move, 2)

    def interrupt(self) -> None:
        """A lost turn ends Bide or a charge at once."""
        if self._move is not None and (self._move is BIDE or self._move.charges):
            self.end()

    def close(self) -> None:
        """The next hit, if there is one, is not that of the move last used."""
        self._using = None

    def end_turn(self) -> None:
        self._turns -= 1
        if self._turns <= 0:
            self.end()

    def end(self) -> None:
        self._move = None
