"""A battle's dice. `showdown/dice.js` rolls the same ones for Showdown."""

from typing import Final

from mypy_extensions import i64, u64

from crucible.dex.scramble import GOLDEN, MASK, scrambled

_TURN_STRIDE: Final = 0xD1B5_4A32_D192_ED03
_GRAINS: Final = 1 << 24


class Dice:
    """Each turn has a stream of its own, so two battles that differ in one turn share the rest."""

    def __init__(self, seed: u64) -> None:
        self.seed = seed
        self.state: u64 = 0
        self.tie_winner: i64 = 0  # The side that wins every Speed tie this turn.
        self.start_turn(0)

    def copy_from(self, other: "Dice") -> None:
        self.seed, self.state, self.tie_winner = other.seed, other.state, other.tie_winner

    def start_turn(self, turn: i64) -> None:
        self.state = scrambled((self.seed + u64(turn) * _TURN_STRIDE) & MASK)
        self.tie_winner = self.below(2)

    def below(self, sides: i64) -> i64:
        """From 0 to `sides` - 1. A certain outcome takes no roll."""
        if sides == 1:
            return 0
        self.state = (self.state + GOLDEN) & MASK
        return i64((scrambled(self.state) >> 32) * u64(sides) >> 32)

    def fraction(self) -> float:
        """From 0 up to 1."""
        return float(self.below(_GRAINS)) / float(_GRAINS)

    def between(self, low: i64, high: i64) -> i64:
        return low + self.below(high - low + 1)

    def one_in(self, sides: i64) -> bool:
        return self.below(sides) == 0
