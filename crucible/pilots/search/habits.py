"""A player who prefers what `rules` would, and is capable of anything."""

from typing import Final

from mypy_extensions import i64

from crucible.engine.dice import Dice

_DOUBT: Final = 0.08  # An action that `rules` scores lower by this is 0.4 times as likely.


class Habits:
    """Draws go round the odds by an irrational `stride`, which spreads even a few of them well."""

    def __init__(self, stride: float) -> None:
        self._stride: Final = stride
        self._point = 0.0

    def shuffle(self, dice: Dice) -> None:
        self._point = float(dice.below(1024)) / 1024.0

    def draw(self, scores: dict[int, float]) -> i64:
        best = max(scores.values())
        odds = [_likelihood(best - score) for score in scores.values()]
        total = 0.0
        for each in odds:  # Not `sum`, whose rounding differs between versions of Python.
            total += each
        self._point = (self._point + self._stride) % 1.0
        left, chosen = self._point * total, -1
        for index, action in enumerate(scores):
            chosen, left = action, left - odds[index]
            if left < 0.0:
                break
        return chosen


def _likelihood(shortfall: float) -> float:
    """Like `exp`, but with a long tail, and the same on every machine."""
    root = 1.0 / (1.0 + shortfall / (4.0 * _DOUBT))
    return root * root * root * root
