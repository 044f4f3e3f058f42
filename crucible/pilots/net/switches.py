"""The pattern in one side's switches: when it has made them, and who came in on whom."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.chronicle import Switch
from crucible.dex.species import Species
from crucible.dex.view import SideView
from crucible.pilots.net.layout import TEAM

_REMEMBERED: Final = 8  # Turns.


class Switches:
    """A Pokémon goes by its place."""

    def __init__(self, side: SideView, other: SideView) -> None:
        self._side: Final = side
        self._other: Final = other
        self._counts: Final = [0] * (TEAM * TEAM)
        self._turns: Final = [0] * (TEAM * TEAM)
        self._latest: i64 = 0
        self._recent: i64 = 0  # A bit for each turn, back from the latest.

    def add(self, switch: Switch) -> None:
        pair = _place(self._other, switch.facing) * TEAM + _place(self._side, switch.entering)
        self._counts[pair] += 1
        self._turns[pair] = switch.turn
        shifted = self._recent << min(switch.turn - self._latest, _REMEMBERED)
        self._latest, self._recent = switch.turn, shifted & ((1 << _REMEMBERED) - 1) | 1

    def count(self, entering: i64, facing: i64) -> i64:
        return self._counts[facing * TEAM + entering]

    def last_turn(self, entering: i64, facing: i64) -> i64:
        """0 if it never has."""
        return self._turns[facing * TEAM + entering]

    def was_made_on(self, turn: i64) -> bool:
        """For one of the last few turns."""
        return turn <= self._latest and self._recent >> self._latest - turn & 1 == 1


def _place(side: SideView, species: Species) -> i64:
    for place in range(len(side.team)):
        if side.team[place].species is species:
            return place
    return 0
