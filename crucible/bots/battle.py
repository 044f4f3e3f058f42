"""`Battle`: one battle on the engine, played a choice at a time. `View`: what a side knows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from crucible.arena.battle import TURN_CAP
from crucible.bots import origins, spares
from crucible.bots.arguments import SIDES, SideName, dice_from, index_of, sole_team, teams_in
from crucible.bots.guessing import Guesser
from crucible.bots.origins import Event, FirstTurn, Origin
from crucible.bots.seen import SeenSide, seen_side
from crucible.dex.chronicle import Chronicle
from crucible.dex.conditions import Weather
from crucible.dex.view import View as PilotsView
from crucible.engine import state, turn
from crucible.engine.log import SPECTATOR, Log
from crucible.engine.options import options_of
from crucible.engine.requests import request_of
from crucible.engine.sight import look_afresh, pilots_seed
from crucible.engine.telling import tell_position
from crucible.errors import UsageError
from crucible.replays.lasting import Effects
from crucible.run import checks
from crucible.teams import TeamSource
from crucible.teams.spelling import by_key, key, suggestion
from crucible.util.text import quoted

MOST_TURNS = 1000  # As on Showdown.

_WINNERS: dict[int, Literal["p1", "p2", "tie"]] = {0: "p1", 1: "p2", state.TIE: "tie"}


class Battle:
    """A battle of Gen 3 OU. Give `step` each side's choice until there is a `winner`.

    Each Team is a paste, a file, a link or a `Team`. Its names must be Gen 3's, but it need not be
    legal. With a `seed`, equal choices give an equal battle. It is a tie after `turn_cap` turns.
    """

    def __init__(
        self,
        p1: TeamSource,
        p2: TeamSource,
        *,
        seed: str | int | None = None,
        turn_cap: int = TURN_CAP,
    ) -> None:
        first, second = sole_team(teams_in(p1)), sole_team(teams_in(p2))
        cap = checks.count("turn_cap", turn_cap, MOST_TURNS)
        self._take_up(FirstTurn((first, second), dice_from(seed), cap), [])

    @property
    def turn(self) -> int:
        return self._state.turn

    @property
    def winner(self) -> Literal["p1", "p2", "tie"] | None:
        return _WINNERS.get(self._state.winner)

    def options(self, side: SideName) -> list[str]:
        """Such as "Surf" or "Switch to Blissey". A side that is not asked now has none."""
        return [*self._options[index_of(side)]]

    def step(self, p1: str | None = None, p2: str | None = None) -> None:
        """Play on until there is another choice to make. A side with no options gives None.

        A choice that is not an option raises `UsageError`, and changes nothing.
        """
        first, second = self._options
        try:
            step = first[p1], second[p2]  # type: ignore[index]
        except (KeyError, TypeError):
            step = self._action(0, p1), self._action(1, p2)
        self._play(step)

    def view(self, side: SideName) -> "View":
        """All that the side may know now. Later steps do not change it."""
        index = index_of(side)
        moment = _Moment(self._origin, self._history, len(self._history), index)
        return View(self._state.sides[index], self._options[index], moment)

    def copy(self, *, seed: str | int | None = None) -> Self:
        """The true state, to play on apart from this one. With a `seed` it gets new dice.

        What has been rolled stays, such as how long a sleep will last.
        """
        battle, history = spares.duplicate(self._state), self._history.copy()
        if seed is not None:
            history.append(dice := dice_from(seed))
            origins.change_dice(battle, dice)
        return self._from(self._origin, history, battle)

    def log(self, side: SideName | None = None) -> str:
        """In Showdown's protocol, as that side was told it, or else a spectator."""
        return "\n".join(self._log().read(SPECTATOR if side is None else index_of(side)))

    def request(self, side: SideName) -> dict[str, Any] | None:
        """What Showdown would now send that side in a `|request|` line. None once it is over."""
        own = self._state.sides[index_of(side)]
        return None if self._state.is_over() else request_of(own, side)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return self._from, (self._origin, self._history)

    def __del__(self) -> None:
        if hasattr(self, "_state"):  # Its Teams may have been refused.
            spares.give_back(self._state)

    def __repr__(self) -> str:
        first, second = (side.active.species.name for side in self._state.sides)
        ending = f", winner={self.winner}" if self.winner else ""
        return f"<Battle: turn {self.turn}, {first} against {second}{ending}>"

    @classmethod
    def _from(
        cls, origin: Origin, history: list[Event], battle: state.Battle | None = None
    ) -> Self:
        new = cls.__new__(cls)
        new._take_up(origin, history, battle)
        return new

    def _take_up(
        self, origin: Origin, history: list[Event], battle: state.Battle | None = None
    ) -> None:
        self._origin, self._history = origin, history
        self._state = battle or origins.follow(origin.begin(is_logged=False), history)
        self._options = options_of(self._state.p1), options_of(self._state.p2)
        # The battle that writes the log, and how much of the history it has had.
        self._told: tuple[state.Battle, int] | None = None

    def _play(self, step: origins.Step) -> None:
        battle = self._state
        turn.step(battle, *step)
        self._history.append(step)
        self._options = options_of(battle.p1), options_of(battle.p2)

    def _action(self, index: int, choice: object) -> int:
        """Capitals, spaces and punctuation do not count."""
        side, options = SIDES[index], self._options[index]
        if self.winner:
            raise UsageError("The battle is over. Start another, or go on from an earlier copy.")
        if not options and choice is None:
            return -1
        if not options:
            raise UsageError(f"{side} has nothing to choose now. Give None for it.")
        names, typed = by_key(options), str(choice)
        if isinstance(choice, str) and key(typed) in names:
            return options[names[key(typed)]]
        raise UsageError(
            f"{quoted(typed)} is not an option for {side}.{suggestion(typed, names)} "
            f"They are {', '.join(options)}."
        )

    def _log(self) -> Log:
        """A second battle writes it, and catches up when asked. So stepping pays nothing for it."""
        told, done = self._told or (self._origin.begin(is_logged=True), 0)
        self._told = origins.follow(told, self._history[done:]), len(self._history)
        assert told.log is not None
        return told.log


class _Moment(NamedTuple):
    """From which a View can be made again. The first `length` of the `history` came before it."""

    origin: Origin
    history: list[Event]
    length: int
    side: int


class View:
    """What Showdown would have shown one side of a `Battle`, at one point. It is read-only."""

    def __init__(self, side: state.Side, options: dict[str, int], moment: _Moment) -> None:
        self._options, self._moment = options, moment
        self._winner, self._turn_cap = side.battle.winner, side.battle.turn_cap
        self._seen = view = PilotsView(pilots_seed(side))
        look_afresh(side, view)
        view.me.lasting = Effects.on(side.active, is_own=True)
        view.foe.lasting = Effects.on(side.foe.active, is_own=False)
        view.chronicle = Chronicle(True)
        view.chronicle.copy_from(side.battle.chronicle)

    @property
    def side(self) -> SideName:
        return SIDES[self._moment.side]

    @property
    def turn(self) -> int:
        return self._seen.turn

    @property
    def weather(self) -> str:
        """It is "sand", "rain", "sun", "hail" or ""."""
        weather = self._seen.weather
        return "" if weather is Weather.NONE else weather.name.lower()

    @property
    def options(self) -> list[str]:
        return [*self._options]

    @property
    def me(self) -> SeenSide:
        return self._me

    @property
    def foe(self) -> SeenSide:
        return self._foe

    def sample(self, *, seed: str | int | None = None) -> Battle:
        """A Battle that agrees with this View, with the rest guessed as `search` guesses it.

        Each call draws the foe's sets, its unseen members and the dice afresh, unless it has a
        `seed` that an earlier one had.
        """
        self._require_a_choice()
        return Battle._from(_Guess(self, dice_from(seed)), [])

    def __reduce__(self) -> tuple[Any, ...]:
        origin, history, length, side = self._moment
        return _view_at, (_Moment(origin, history[:length], length, side),)

    def __repr__(self) -> str:
        ours, theirs = self.me.active.species, self.foe.active.species
        return f"<View of {self.side}: turn {self.turn}, {ours} against {theirs}>"

    def _require_a_choice(self) -> None:
        if not self._options:
            raise UsageError(f"{self.side} has nothing to choose now. Check its options first.")

    @cached_property
    def _me(self) -> SeenSide:
        return seen_side(self._seen.me, is_own=True)

    @cached_property
    def _foe(self) -> SeenSide:
        return seen_side(self._seen.foe, is_own=False)

    @cached_property
    def _guesser(self) -> Guesser:
        return Guesser(self._seen, self._options, self._turn_cap)


def _view_at(moment: _Moment) -> View:
    side = origins.follow(moment.origin.begin(is_logged=False), moment.history).sides[moment.side]
    return View(side, options_of(side), moment)


@dataclass(frozen=True)
class _Guess:
    """An Origin."""

    view: View
    dice: int

    def begin(self, *, is_logged: bool) -> state.Battle:
        battle = self.view._guesser.guess(self.dice)
        if is_logged:
            battle.log = Log()
            tell_position(battle)
        return battle
