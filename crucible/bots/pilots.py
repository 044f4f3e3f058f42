"""`pilot`: one of our Pilots, as a function of a View."""

from typing import Any

from crucible import defaults
from crucible.bots.battle import View
from crucible.engine.state import TIE, UNDECIDED
from crucible.errors import UsageError
from crucible.pilots.net.chooser import Net
from crucible.pilots.registry import ViewPilot, pilot_named


class Pilot:
    """One of our Pilots. It remembers nothing, so one can play any number of sides and battles."""

    def __init__(self, name: str) -> None:
        self._pilot = our_pilot(name)

    @property
    def name(self) -> str:
        return self._pilot.name

    def choose(self, view: View) -> str:
        """One of the View's options. The same View always gets the same one."""
        _checked(view)._require_a_choice()
        options = {action: name for name, action in view._options.items()}
        if len(options) == 1:
            return view.options[0]
        return options[self._pilot.chooser(view._seen).choose()]

    def chance(self, view: View) -> float:
        """That side's chance of winning, with a tie as half. Every Pilot gives `net`'s estimate."""
        winner = _checked(view)._winner
        if winner == UNDECIDED:
            return Net(view._seen).chance_of_winning()
        return 0.5 if winner == TIE else float(winner == view._moment.side)

    def __reduce__(self) -> tuple[Any, ...]:
        return Pilot, (self.name,)

    def __repr__(self) -> str:
        return f"<Pilot {self.name}>"


def pilot(name: str = defaults.PILOT) -> Pilot:
    """`net`, `rules`, `search` or `search:STEPS`, to choose for a side of a `Battle`."""
    return Pilot(name)


def our_pilot(name: object) -> ViewPilot:
    if isinstance(name, Pilot):
        return name._pilot
    if found := isinstance(name, str) and pilot_named(name):
        return found
    raise UsageError(f"The Pilot is net, rules or search, not {name!r:.40}.")


def _checked(view: object) -> View:
    if not isinstance(view, View):
        raise UsageError(f'A Pilot takes a View, as from battle.view("p1"), not {view!r:.40}.')
    return view
