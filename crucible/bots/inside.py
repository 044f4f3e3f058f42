"""A Battle with its inside open, for crucible's own use. Users get the plain one."""

from collections.abc import Iterable
from typing import Self

from crucible.bots.arguments import SideName, index_of
from crucible.bots.battle import Battle
from crucible.bots.origins import Origin, Step
from crucible.dex.view import View as PilotsView
from crucible.engine.log import REFEREE
from crucible.engine.state import Side


class OpenBattle(Battle):
    """It begins at any Origin, and gives its steps, from which it can be played again."""

    @classmethod
    def after(cls, origin: Origin, steps: Iterable[Step]) -> Self:
        """It stops before a step that cannot be taken."""
        battle = cls._from(origin, [])
        for step in steps:
            if battle.winner or not all(map(_is_among, step, battle._options)):
                break
            battle._play(step)
        return battle

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(each for each in self._history if not isinstance(each, int))

    def actions(self, side: SideName) -> dict[str, int]:
        """By the names of its options."""
        return self._options[index_of(side)]

    def action(self, side: SideName, option: str) -> int:
        """As `step` would read the option."""
        return self._action(index_of(side), option)

    def pilots_view(self, side: SideName) -> PilotsView:
        return self.view(side)._seen

    def true_side(self, side: SideName) -> Side:
        """For reading. It leads to all that the side may not know."""
        return self._state.sides[index_of(side)]

    def referees_log(self) -> str:
        """With both sides' exact HP."""
        return "\n".join(self._log().read(REFEREE))


def _is_among(action: int, options: dict[str, int]) -> bool:
    return action in options.values() if options else action < 0
