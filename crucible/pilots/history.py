"""The Chronicle, sorted by Pokémon."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.chronicle import UNMEASURED, Act, Chronicle
from crucible.dex.conditions import Status
from crucible.dex.moves import STRUGGLE, Aim, Move
from crucible.dex.species import Species

LONG_AGO: Final = -100


class PokemonHistory:
    """One Pokémon's."""

    def __init__(self) -> None:
        self.moves: tuple[Move, ...] = ()
        self.spent: Final[dict[Move, int]] = {}  # PP.
        self.chosen: Final[list[Move]] = []  # Each move that it has made, and their count.
        self.uses: i64 = 0
        self.dealt: Final[list[Act]] = []  # Hits whose damage is known, as are the next.
        self.taken: Final[list[Act]] = []
        self.led: Final[list[Act]] = []  # The first Act of a turn that Speed gave to it,
        self.trailed: Final[list[Act]] = []  # or to its foe.

    def count_clues(self) -> i64:
        return len(self.dealt) + len(self.taken) + len(self.led) + len(self.trailed)


class SideHistory:
    """One side's. It reads each Act once, and is the same however often it has caught up."""

    def __init__(self, side: i64) -> None:
        self.side: Final = side
        self.last: Act | None = None
        self._deeds: Final[dict[Species, PokemonHistory]] = {}
        self._last_uses: Final[dict[Move, Act]] = {}
        self._read: i64 = 0

    def of(self, species: Species) -> PokemonHistory:
        deeds = self._deeds.get(species)
        if deeds is None:
            deeds = self._deeds[species] = PokemonHistory()
        return deeds

    def turn_of(self, move: Move) -> i64:
        """The last turn on which this side chose it."""
        act = self._last_uses.get(move)
        return LONG_AGO if act is None else act.turn

    def last_use(self, move: Move) -> Act | None:
        return self._last_uses.get(move)

    def catch_up(self, chronicle: Chronicle) -> None:
        acts = chronicle.acts
        for index in range(self._read, len(acts)):
            act = acts[index]
            if act.side == self.side:
                self._did(act)
            elif act.hp_left != UNMEASURED:
                self.of(act.target.species).taken.append(act)
            before = acts[index - 1] if index > 0 else None
            if before is None or before.turn != act.turn:
                if _struck_first(act):
                    self._raced(act)
            elif before.side != act.side and _won_on_speed(before, act):
                self._raced(before)
        self._read = len(acts)

    def _did(self, act: Act) -> None:
        move, deeds = act.move, self.of(act.user.species)
        self.last = self._last_uses[move] = act
        deeds.chosen.append(move)
        deeds.uses += 1
        if move not in deeds.spent and move is not STRUGGLE and len(deeds.moves) < 4:
            deeds.moves = (*deeds.moves, move)
        abilities = act.target.species.abilities
        pressured = abilities[0] is Ability.PRESSURE and move.aim not in (Aim.SELF, Aim.OWN_SIDE)
        deeds.spent[move] = deeds.spent.get(move, 0) + (2 if pressured else 1)
        if act.hp_left != UNMEASURED:
            deeds.dealt.append(act)

    def _raced(self, first: Act) -> None:
        if first.side == self.side:
            self.of(first.user.species).led.append(first)
        else:
            self.of(first.target.species).trailed.append(first)


def _won_on_speed(first: Act, second: Act) -> bool:
    same_two = first.target.species is second.user.species and not first.target.is_new
    return same_two and first.move.priority == second.move.priority


def _struck_first(act: Act) -> bool:
    """A KO before the target has moved. It may have chosen Roar, or flinched, but seldom has."""
    could_move = act.target.status is Status.NONE and not act.target.is_new
    return act.hp_left == 0 and act.move.priority == 0 and could_move and act.move.name != "Pursuit"
