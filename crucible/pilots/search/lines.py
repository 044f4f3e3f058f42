"""Playing an option out in an imagined world, with `rules` making every other choice."""

from typing import Final

from mypy_extensions import i64, u64

from crucible.dex.view import SWITCH, Ask, View
from crucible.engine import turn
from crucible.engine.choices import chosen_move
from crucible.engine.sight import look
from crucible.engine.state import TIE, Battle, Plan, Side
from crucible.pilots.rules.chooser import Rules
from crucible.pilots.search import value
from crucible.pilots.search.survey import Survey
from crucible.pilots.search.world import World, blank_battle

_UNJUDGED: Final = 9.0
_MOST_UNJUDGED: Final = 512  # So that a large budget takes no more memory than a small one.


class _Mind:
    """One side in one world. It knows what that side would, and no more."""

    def __init__(self, side: Side, seed: u64) -> None:
        self._side: Final = side
        self._view: Final = View(seed)
        self._rules: Final = Rules(self._view)
        self._known: Final = side.foe.appeared

    def wind_back(self) -> None:
        self._rules.forget(self._known)

    def choose(self) -> i64:
        if self._side.ask is None:
            return -1
        look(self._side, self._view)
        return self._rules.choose()

    def scores(self) -> dict[int, float]:
        look(self._side, self._view)
        return self._rules.scores()


class Lines:
    """Each Line is played from the World as it stands, and they are judged together at the end."""

    def __init__(self, view: View, world: World) -> None:
        self.steps: i64 = 0
        self.world: Final = world
        self._battle: Final[Battle] = blank_battle(view)
        self._survey: Final = Survey(self._battle)
        self._results: list[float] = []  # Those that the Survey holds are yet to be judged.
        self._values: list[float] = []
        self._us = self._them = _Mind(self._battle.p1, u64(0))
        self._foe_waits = False

    def enter_world(self, seed: u64) -> dict[int, float]:
        """Returns the foe's options in it, each with the score that `rules` would give it."""
        battle = self._battle
        battle.copy_from(self.world.battle)
        self._us, self._them = _Mind(battle.p1, seed), _Mind(battle.p2, seed)
        self._foe_waits = self.world.foe_has_yet_to_move()
        if self._foe_waits:
            battle.p2.ask = Ask.TURN
            return {act: score for act, score in self._them.scores().items() if act < SWITCH}
        return {-1: 0.0} if battle.p2.ask is None else self._them.scores()

    def play(self, action: i64, reply: i64, seed: u64) -> None:
        """To the start of the next turn."""
        battle = self._battle
        battle.copy_from(self.world.battle)
        battle.dice.seed = seed
        battle.dice.start_turn(battle.turn)
        self._us.wind_back()
        self._them.wind_back()
        if self._foe_waits:
            battle.p2.plan, battle.p2.move = Plan.MOVE, chosen_move(battle.p2.active, reply)
        horizon = battle.turn + 1
        self._step(action, reply)
        while not battle.is_over() and (battle.turn < horizon or battle.p1.ask is not Ask.TURN):
            self._step(self._us.choose(), self._them.choose())
        if battle.is_over():
            self._results.append(0.0 if battle.winner == TIE else 1.0 - 2.0 * float(battle.winner))
        else:
            self._results.append(_UNJUDGED)
            self._survey.take()
        if len(self._results) == _MOST_UNJUDGED:
            self._judge()

    def values(self) -> list[float]:
        """From -1 to 1 for each Line played since it was last asked, in order."""
        self._judge()
        values, self._values = self._values, []
        return values

    def _judge(self) -> None:
        positions = self._survey.hand_over()
        judged = iter(value.fitted().judge(positions) if positions else [])
        self._values += [next(judged) if each == _UNJUDGED else each for each in self._results]
        self._results = []

    def _step(self, first: i64, second: i64) -> None:
        self.steps += 1
        turn.step(self._battle, first, second)
