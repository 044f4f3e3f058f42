"""What one side knows of an imagined battle: the View that an arena would give it, and no more."""

from typing import Final

from mypy_extensions import i64, u64

from crucible.dex.view import Ask, View
from crucible.engine.sight import look, see_pp
from crucible.engine.state import Side
from crucible.pilots.net.inputs import Inputs
from crucible.pilots.net.layout import Writer
from crucible.sets.belief.history import History


class Viewpoint:
    """It can look at one line after another, so long as they began at the same position."""

    def __init__(self, seed: u64, history: History, known: i64) -> None:
        """`known` is how many foes it had seen in that position."""
        self._view: Final = View(seed)
        self._known: Final = known
        self.inputs: Final = Inputs(self._view, history)

    def write(self, side: Side, out: Writer) -> None:
        """A View remembers a few things, so each is first put back as it was."""
        view = self._view
        self.inputs.situation.forget(self._known)
        look(side, view)
        if side.ask is None:
            view.ask = Ask.TURN  # As in training.
        for member in side.team:
            see_pp(member, view.me.team[member.place])
        self.inputs.write(out)
