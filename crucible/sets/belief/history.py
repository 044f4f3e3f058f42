"""The Chronicle, sorted by side and by Pokémon."""

from enum import Enum, auto
from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.dex.abilities import Ability
from crucible.dex.chronicle import UNMEASURED, Act, Chronicle, Switch, count_shared
from crucible.dex.conditions import Status
from crucible.dex.moves import CURSE, STRUGGLE, Aim, Move
from crucible.dex.species import Species
from crucible.dex.types import GHOST

LONG_AGO: Final = -100


class Kind(Enum):
    """What an Act shows of a Pokémon's stats."""

    DEALT = auto()
    TAKEN = auto()
    LED = auto()
    TRAILED = auto()


@mypyc_attr(acyclic=True)
class Clue:
    def __init__(self, act: Act, kind: Kind) -> None:
        self.act: Final = act
        self.kind: Final = kind


class PokemonHistory:
    """What one Pokémon has done, and had done to it."""

    def __init__(self) -> None:
        self.moves: tuple[Move, ...] = ()
        self.spent: Final[dict[Move, int]] = {}  # PP.
        self.chosen: Final[list[Move]] = []  # Each move that it has made.
        self.uses: i64 = 0  # How many those are.
        self.changes: i64 = 0  # It rises when a move is read, and when one is taken back.
        self.dealt: Final[list[Act]] = []  # Hits whose damage is known, as are the next.
        self.taken: Final[list[Act]] = []
        self.led: Final[list[Act]] = []  # The first Act of a turn that Speed gave to it,
        self.trailed: Final[list[Act]] = []  # or to its foe.
        self.clues: Final[list[Clue]] = []  # All four of those, in order.
        self.entries: Final[dict[Species, list[Switch]]] = {}  # By whom it came in on.

    def count_entries(self, facing: Species) -> i64:
        entries = self.entries.get(facing)
        return 0 if entries is None else len(entries)

    def last_entry(self, facing: Species) -> i64:
        """The turn, or 0 if it has never come in on that Pokémon."""
        entries = self.entries.get(facing)
        return entries[-1].turn if entries else 0


class SideHistory:
    def __init__(self, side: i64) -> None:
        self.side: Final = side
        self.acts: Final[list[Act]] = []
        self.switches: Final[list[Switch]] = []
        self._members: Final[dict[Species, PokemonHistory]] = {}

    @property
    def last(self) -> Act | None:
        return self.acts[-1] if self.acts else None

    def of(self, species: Species) -> PokemonHistory:
        history = self._members.get(species)
        if history is None:
            history = self._members[species] = PokemonHistory()
        return history

    def turn_of(self, move: Move) -> i64:
        """The last turn on which this side chose it."""
        act = self.last_use(move)
        return LONG_AGO if act is None else act.turn

    def last_use(self, move: Move) -> Act | None:
        for act in reversed(self.acts):
            if act.move is move:
                return act
        return None

    def hit_on(self, turn: i64) -> bool:
        for act in reversed(self.acts):
            if act.turn <= turn:
                return act.turn == turn and act.hp_left != UNMEASURED
        return False

    def switched_on(self, turn: i64) -> bool:
        for switch in reversed(self.switches):
            if switch.turn <= turn:
                return switch.turn == turn
        return False


class History:
    """It can follow one Chronicle after another, as `search` imagines them."""

    def __init__(self) -> None:
        self.sides: Final = [SideHistory(0), SideHistory(1)]
        self._acts: Final[list[Act]] = []
        self._switches: Final[list[Switch]] = []

    def follow(self, chronicle: Chronicle) -> None:
        """Take back what this Chronicle does not have, and read what is new in it."""
        shared = count_shared(self._acts, chronicle.acts)
        while len(self._acts) > shared:
            self._take_back(self._acts.pop())
        for index in range(shared, len(chronicle.acts)):
            self._read(chronicle.acts[index])
            self._acts.append(chronicle.acts[index])

        shared = count_shared(self._switches, chronicle.switches)
        while len(self._switches) > shared:
            switch = self._switches.pop()
            self.sides[switch.side].switches.pop()
            self._entries(switch).pop()
        for index in range(shared, len(chronicle.switches)):
            switch = chronicle.switches[index]
            self._switches.append(switch)
            self.sides[switch.side].switches.append(switch)
            self._entries(switch).append(switch)

    def _read(self, act: Act) -> None:
        move, user = act.move, self._user(act)
        self.sides[act.side].acts.append(act)
        user.chosen.append(move)
        user.uses += 1
        user.changes += 1
        spent: i64 = user.spent.get(move, 0)
        if spent == 0 and move is not STRUGGLE and len(user.moves) < 4:
            user.moves = (*user.moves, move)
        user.spent[move] = spent + _cost(act)
        if act.hp_left != UNMEASURED:
            user.dealt.append(act)
            self._target(act).taken.append(act)
            user.clues.append(Clue(act, Kind.DEALT))
            self._target(act).clues.append(Clue(act, Kind.TAKEN))
        first = self._winner_of_race(act)
        if first is not None:
            self._user(first).led.append(first)
            self._target(first).trailed.append(first)
            self._user(first).clues.append(Clue(first, Kind.LED))
            self._target(first).clues.append(Clue(first, Kind.TRAILED))

    def _take_back(self, act: Act) -> None:
        move, user = act.move, self._user(act)
        self.sides[act.side].acts.pop()
        user.chosen.pop()
        user.uses -= 1
        user.changes += 1
        spent: i64 = user.spent[move] - _cost(act)
        user.spent[move] = spent
        if spent == 0 and user.moves and user.moves[-1] is move:
            user.moves = user.moves[:-1]
        if act.hp_left != UNMEASURED:
            user.dealt.pop()
            self._target(act).taken.pop()
            user.clues.pop()
            self._target(act).clues.pop()
        first = self._winner_of_race(act)
        if first is not None:
            self._user(first).led.pop()
            self._target(first).trailed.pop()
            self._user(first).clues.pop()
            self._target(first).clues.pop()

    def _winner_of_race(self, act: Act) -> Act | None:
        """The Act that this one shows to have come first by Speed."""
        if not self._acts or self._acts[-1].turn != act.turn:
            return act if _struck_first(act) else None
        before = self._acts[-1]
        return before if before.side != act.side and _won_on_speed(before, act) else None

    def _user(self, act: Act) -> PokemonHistory:
        return self.sides[act.side].of(act.user.species)

    def _target(self, act: Act) -> PokemonHistory:
        return self.sides[1 - act.side].of(act.target.species)

    def _entries(self, switch: Switch) -> list[Switch]:
        return self.sides[switch.side].of(switch.entering).entries.setdefault(switch.facing, [])


def _cost(act: Act) -> i64:
    """In PP."""
    if act.target.species.abilities[0] is not Ability.PRESSURE:
        return 1
    if act.move is CURSE:
        return 2 if act.user.species.type1 is GHOST or act.user.species.type2 is GHOST else 1
    return 1 if act.move.aim in (Aim.SELF, Aim.OWN_SIDE) else 2


def _won_on_speed(first: Act, second: Act) -> bool:
    same_two = first.target.species is second.user.species and not first.target.is_new
    return same_two and first.move.priority == second.move.priority


def _struck_first(act: Act) -> bool:
    """A KO before the target has moved. It may have chosen Roar, or flinched, but seldom has."""
    could_move = act.target.status is Status.NONE and not act.target.is_new
    return act.hp_left == 0 and act.move.priority == 0 and could_move and act.move.name != "Pursuit"
