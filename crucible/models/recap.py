"""What has happened since a side last chose."""

from crucible.dex.chronicle import UNMEASURED
from crucible.dex.species import Species
from crucible.dex.view import View
from crucible.protocol.narrator import Narrator

_MOST_LINES = 20  # Forced choices can go on for many turns.
_PHRASES = {
    "switch": "{who} came in",
    "faint": "{who} fainted",
    "move": "{who} used {move}",
    "hit": "{who} used {move}, and {target} went from {before} to {after} HP",
    "critical hit": (
        "{who} used {move}, a critical hit, and {target} went from {before} to {after} HP"
    ),
}


class Recap(Narrator):
    """The Chronicle lists only moves. Who came in and who fainted is read between them."""

    def __init__(self, view: View) -> None:
        super().__init__(_PHRASES)
        self._view = view
        self._acts_told = 0
        self._actives: dict[bool, Species] = {}  # By whether it is ours, as is the next.
        self._fainted: set[tuple[bool, Species]] = set()

    def news(self) -> str:
        """Each thing is told once."""
        view, self.lines = self._view, []
        for act in view.chronicle.acts[self._acts_told :]:
            is_ours = act.side == view.side
            self._arrival(is_ours, act.user.species)
            self._arrival(not is_ours, act.target.species)
            self.say(
                "move" if act.hp_left == UNMEASURED else "critical hit" if act.critical else "hit",
                who=_who(is_ours, act.user.species),
                move=act.move.name,
                target=_who(not is_ours, act.target.species),
                before=act.target.hp,
                after=act.hp_left,
            )
        self._acts_told = len(view.chronicle.acts)
        for is_ours, side in ((True, view.me), (False, view.foe)):
            self._arrival(is_ours, side.active.species)
            for each in side.team:
                self._faint(is_ours, each.species)
        return " ".join(self.lines[-_MOST_LINES:])

    def _arrival(self, is_ours: bool, species: Species) -> None:
        before, self._actives[is_ours] = self._actives.get(is_ours), species
        if before is not species:
            self._faint(is_ours, before)
            self.say("switch", who=_who(is_ours, species))

    def _faint(self, is_ours: bool, species: Species | None) -> None:
        team = (self._view.me if is_ours else self._view.foe).team
        is_down = any(each.species is species and not each.hp for each in team)
        if species and is_down and (is_ours, species) not in self._fainted:
            self._fainted.add((is_ours, species))
            self.say("faint", who=_who(is_ours, species))


def _who(is_ours: bool, species: Species) -> str:
    return f"your {species.name}" if is_ours else f"the foe's {species.name}"
