"""What a spectator has seen done: each move and switch chosen, and what each move took.

Both arenas write it. A Pilot reads from it the PP spent, who is faster, who hits how hard, and
what the foe keeps doing.
"""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.dex.conditions import Weather
from crucible.dex.moves import FRUSTRATION, HIDDEN_POWER, RETURN, Move
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import Species
from crucible.dex.stats import Boosts
from crucible.dex.types import TYPELESS

UNMEASURED: Final = -1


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
        self._sent_out: Final[list[list[Species]]] = [[], []]
        self._open: Act | None = None  # It has yet to hit.
        self._critical = False

    def arrived(self, turn: i64, side: i64, species: Species) -> None:
        self.arrivals[side] = turn
        self._sent_out[side].append(species)
        if species not in self.appeared[side]:
            self.appeared[side].append(species)

    def switched(self, turn: i64, side: i64) -> None:
        """The last arrival was by choice."""
        facing = self._sent_out[1 - side][-2 if self.arrivals[1 - side] == turn else -1]
        self.switches.append(Switch(turn, side, self._sent_out[side][-1], facing))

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


def percent(hp: i64, max_hp: i64) -> i64:
    """As Showdown shows it: rounded up, though only full health is 100."""
    if hp == max_hp:
        return 100
    return min((hp * 100 + max_hp - 1) // max_hp, 99)
