"""How one decision's inputs are laid out, and a Writer of them. An input is a signed byte."""

from typing import Final

from mypy_extensions import i64

TEAM: Final = 6
MOVES: Final = 4
OPTIONS: Final = MOVES + TEAM - 1  # Each move, then each Pokémon on our bench.

POKEMON_WIDTH: Final = 156
MOVE_WIDTH: Final = 86
FIELD_WIDTH: Final = 125

# Our Pokémon and then the foe's, each with the active one first; our moves; the field; and which
# options may be chosen. A Pokémon that has fainted or not appeared has a row of zeros.
MOVES_AT: Final = 2 * TEAM * POKEMON_WIDTH
FIELD_AT: Final = MOVES_AT + MOVES * MOVE_WIDTH
OPTIONS_AT: Final = FIELD_AT + FIELD_WIDTH
WIDTH: Final = OPTIONS_AT + OPTIONS

TRUTH_WIDTH: Final = 20  # Of the row that the critic alone gets for each Pokémon.

_ONE: Final = 100


class Writer:
    """It writes over zeros, so to skip an input is to write 0."""

    def __init__(self, size: i64) -> None:
        self.data: Final = bytearray(size)
        self.at: i64 = 0

    def put(self, value: float) -> None:
        """In hundredths, from -1.27 to 1.27."""
        if value != 0.0:
            self.data[self.at] = i64(int(min(max(value, -1.27), 1.27) * 100.0)) & 255
        self.at += 1

    def count(self, number: i64, most: i64) -> None:
        self.put(float(number) / float(most))

    def flag(self, is_so: bool) -> None:
        if is_so:
            self.data[self.at] = _ONE
        self.at += 1

    def copy(self, inputs: bytearray) -> None:
        self.data[self.at : self.at + len(inputs)] = inputs
        self.at += len(inputs)

    def skip(self, count: i64) -> None:
        self.at += count

    def move_to(self, at: i64) -> None:
        assert at >= self.at, "A row is wider than the layout says."
        self.at = at
