"""What one side knows of an imagined battle: the View that an arena would give it, and no more."""

from typing import Final

from mypy_extensions import u64

from crucible.dex.view import Ask, View
from crucible.engine.sight import look, see_pp
from crucible.engine.state import Side
from crucible.pilots.history import History
from crucible.pilots.net.inputs import Inputs
from crucible.pilots.net.layout import Writer


class Viewpoint:
    """It can look at one line after another, so long as they began at the same position."""

    def __init__(self, seed: u64, history: History, hungry: list[bool]) -> None:
        """`hungry` says of each foe seen so far whether it has gone without Leftovers."""
        self._view: Final = View(seed)
        self._hungry: Final = hungry
        self.inputs: Final = Inputs(self._view, history)

    def write(self, side: Side, out: Writer) -> None:
        """A View remembers a few things, so each is first put back as it was."""
        view = self._view
        self.inputs.situation.forget(len(self._hungry))
        look(side, view)
        for place in range(len(self._hungry)):
            view.foe.team[place].goes_hungry = self._hungry[place]
        if side.ask is Ask.TURN:
            view.begin_turn()
        elif side.ask is None:
            view.ask = Ask.TURN  # As in training.
        for member in side.team:
            see_pp(member, view.me.team[member.place])
        self.inputs.write(out)
