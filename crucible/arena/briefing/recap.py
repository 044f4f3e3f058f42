"""What has happened since a side last chose."""

from crucible.dex.chronicle import UNMEASURED, Act
from crucible.dex.species import Species
from crucible.dex.view import View

_MOST_LINES = 20  # Forced choices can go on for many turns.


class Recap:
    """The Chronicle lists only moves. Who came in and who fainted is read between them."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._acts_told = 0
        self._actives: dict[bool, Species] = {}  # By whether it is ours, as is the next.
        self._fainted: set[tuple[bool, Species]] = set()

    def news(self) -> str:
        """Each thing is told once."""
        view, lines = self._view, []
        for act in view.chronicle.acts[self._acts_told :]:
            is_ours = act.side == view.side
            lines += self._arrival(is_ours, act.user.species)
            lines += self._arrival(not is_ours, act.target.species)
            lines.append(_deed(is_ours, act))
        self._acts_told = len(view.chronicle.acts)
        for is_ours, side in ((True, view.me), (False, view.foe)):
            lines += self._arrival(is_ours, side.active.species)
            for each in side.team:
                lines += self._faint(is_ours, each.species)
        return " ".join(f"{line[0].upper()}{line[1:]}." for line in lines[-_MOST_LINES:])

    def _arrival(self, is_ours: bool, species: Species) -> list[str]:
        before, self._actives[is_ours] = self._actives.get(is_ours), species
        if before is species:
            return []
        return [*self._faint(is_ours, before), f"{_who(is_ours, species)} came in"]

    def _faint(self, is_ours: bool, species: Species | None) -> list[str]:
        team = (self._view.me if is_ours else self._view.foe).team
        is_down = any(each.species is species and not each.hp for each in team)
        if species is None or not is_down or (is_ours, species) in self._fainted:
            return []
        self._fainted.add((is_ours, species))
        return [f"{_who(is_ours, species)} fainted"]


def _deed(is_ours: bool, act: Act) -> str:
    used = f"{_who(is_ours, act.user.species)} used {act.move.name}"
    if act.hp_left == UNMEASURED:
        return used
    fall = f"{_who(not is_ours, act.target.species)} went from {act.target.hp} to {act.hp_left} HP"
    return f"{used}{', a critical hit' if act.critical else ''}, and {fall}"


def _who(is_ours: bool, species: Species) -> str:
    return f"your {species.name}" if is_ours else f"the foe's {species.name}"
