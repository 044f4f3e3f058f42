"""What a spectator has seen done: each move and switch chosen, and what each move took.

Both arenas write it. A Pilot reads from it the PP spent, who is faster, who hits how hard, and
what the foe keeps doing.
"""

from typing import Final, TypeVar

from mypy_extensions import i64, mypyc_attr

from crucible.dex.conditions import Weather
from crucible.dex.moves import FRUSTRATION, HIDDEN_POWER, RETURN, Move
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import Species
from crucible.dex.stats import Boosts
from crucible.dex.types import TYPELESS

UNMEASURED: Final = -1

_Entry = TypeVar("_Entry")


@mypyc_attr(acyclic=True)
class Stance:
    """How a Pokémon stood as a move began."""

    def __init__(self, pokemon: Pokemon, is_new: bool) -> None:
        self.species: Final = pokemon.really or pokemon.species
        self.hp: Final = percent(pokemon.hp, pokemon.max_hp)
        self.status: Final = pokemon.status
        self.boosts: Final = Boosts()
        self.boosts.copy_from(pokemon.boosts)
        self.is_new: Final = is_new  # It came in on this turn.


@mypyc_attr(acyclic=True)
class Act:
    def __init__(self, turn: i64, side: i64, move: Move, user: Stance, target: Stance) -> None:
        self.turn: Final = turn
        self.side: Final = side
        self.move: Final = move
        self.user: Final = user
        self.target: Final = target
        self.weather = Weather.NONE
        self.reflect = False  # On the target's side, as is the next.
        self.light_screen = False
        self.critical = False
        self.hp_left: i64 = UNMEASURED  # The target's, if one plain hit struck it.


@mypyc_attr(acyclic=True)
class Switch:
    """One that was chosen in place of a move."""

    def __init__(self, turn: i64, side: i64, entering: Species, facing: Species) -> None:
        self.turn: Final = turn
        self.side: Final = side
        self.entering: Final = entering
        self.facing: Final = facing  # The other side's Pokémon, as the turn began.


class Chronicle:
    """A side is 0 for player 1. The engine keeps one only for a Pilot that reads it."""

    def __init__(self, is_kept: bool) -> None:
        self.is_kept: Final = is_kept
        self.acts: Final[list[Act]] = []
        self.switches: Final[list[Switch]] = []
        self.appeared: Final[list[list[Species]]] = [[], []]  # By side.
        self.arrivals: Final[list[int]] = [0, 0]  # The turn on which each active Pokémon came in.
        self._active: Final[list[Species | None]] = [None, None]
        self._replaced: Final[list[Species | None]] = [None, None]  # By the active Pokémon.
        self._open: Act | None = None  # It has yet to hit.
        self._critical = False

    def copy_from(self, other: "Chronicle") -> None:
        """Between two choices. It is quick when the two began alike."""
        shared = count_shared(self.acts, other.acts)
        self.acts[shared:] = other.acts[shared:]
        shared = count_shared(self.switches, other.switches)
        self.switches[shared:] = other.switches[shared:]
        for side in range(2):
            self.appeared[side] = other.appeared[side].copy()
            self.arrivals[side] = other.arrivals[side]
            self._active[side], self._replaced[side] = other._active[side], other._replaced[side]
        self._open = None

    def arrived(self, turn: i64, side: i64, species: Species) -> None:
        self.arrivals[side] = turn
        self._replaced[side], self._active[side] = self._active[side], species
        if species not in self.appeared[side]:
            self.appeared[side].append(species)

    def switched(self, turn: i64, side: i64) -> None:
        """The last arrival was by choice."""
        entering = self._active[side]
        facing = (self._replaced if self.arrivals[1 - side] == turn else self._active)[1 - side]
        if entering is not None and facing is not None:
            self.switches.append(Switch(turn, side, entering, facing))

    def chose(self, turn: i64, side: i64, move: Move, user: Pokemon, target: Pokemon) -> Act:
        """The caller fills in the field."""
        ours = Stance(user, self.arrivals[side] == turn)
        act = Act(turn, side, move, ours, Stance(target, self.arrivals[1 - side] == turn))
        self.acts.append(act)
        has_power = move.power > 0 or move in (HIDDEN_POWER, RETURN, FRUSTRATION)
        is_plain = has_power and not move.power_varies and move.type is not TYPELESS
        self._open = act if is_plain and move.most_hits == 1 else None
        self._critical = False
        return act

    def close(self) -> None:
        """The next hit, if there is one, is not the last Act's."""
        self._open = None

    def critical_hit(self) -> None:
        self._critical = True

    def struck(self, side: i64, target: Pokemon) -> None:
        """`side` is the target's. The user's own may be hurt first, by a crash or by Bide."""
        act, self._open = self._open, None
        if act is not None and act.side != side:
            act.hp_left, act.critical = percent(target.hp, target.max_hp), self._critical


def count_shared(first: list[_Entry], second: list[_Entry]) -> i64:
    """How many entries two Chronicles have in common, before they part."""
    count: i64 = min(len(first), len(second))
    while count > 0 and first[count - 1] is not second[count - 1]:
        count -= 1
    return count


def percent(hp: i64, max_hp: i64) -> i64:
    """As Showdown shows it: rounded up, though only full health is 100."""
    if hp == max_hp:
        return 100
    return min((hp * 100 + max_hp - 1) // max_hp, 99)


def hp_from(shown: i64, max_hp: i64) -> i64:
    """The middle of what Showdown would show as that percentage."""
    if shown == 0 or shown == 100:
        return shown * max_hp // 100
    return max((2 * shown - 1) * max_hp // 200, 1)
