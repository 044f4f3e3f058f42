"""The `search` policy: a race between its options, in worlds drawn from what it believes.

Every option that is still running meets the same worlds, replies and dice, so they differ by merit
and not by luck. After each round the worse half drop out (successive halving).

At first the foe is taken to choose as `rules` would. More lines against that foe soon stop helping,
so a budget past the default goes on letting the foe look ahead too.
"""

from typing import Final

from mypy_extensions import i64, u64

from crucible.dex.scramble import GOLDEN, MASK, scrambled
from crucible.dex.view import Chooser, View
from crucible.engine.dice import Dice
from crucible.pilots.rules.chooser import Rules
from crucible.pilots.search.habits import Habits
from crucible.pilots.search.lines import Lines
from crucible.pilots.search.world import World

VERSION: Final = 2  # Raise it with any change in how this Pilot plays, or in how `rules` does.
DEFAULT_STEPS: Final = 100  # A step is one joint choice, played out on the engine.

_ROUNDS: Final = 3
_LINES_A_WORLD: Final = 2  # For each option.
_TRUST: Final = 0.1  # In the score that `rules` gives an option, beside its value from -1 to 1.
_FOES_OPTIONS: Final = 5  # The most that a foe who looks ahead tries.


class _Option:
    def __init__(self, action: i64, score: float) -> None:
        self.action: Final = action
        self._score: Final = score
        self._total = 0.0
        self._lines = 0.0

    def add(self, value: float) -> None:
        self._total += value
        self._lines += 1.0

    def worth(self) -> float:
        return self._total / self._lines + _TRUST * self._score


class Search(Chooser):
    """The policy for one side of one battle. Its choice depends on the View alone."""

    def __init__(self, view: View, steps: i64) -> None:
        self._view: Final = view
        self._steps: Final = steps
        self._rules: Final = Rules(view)
        self._dice: Final = Dice(u64(0))
        self._lines: Lines | None = None  # The View has no Teams until it is first asked.
        self._scores: dict[int, float] = {}
        self._their_habits: Final = Habits(0.6180339887498949)
        self._our_habits: Final = Habits(0.7548776662466927)
        self._foe_looks_ahead = False

    def choose(self) -> i64:
        return self.ranked()[0]

    def ranked(self) -> list[int]:
        return [*self.scores()]  # One that dropped out early may have a higher score, by luck.

    def scores(self) -> dict[int, float]:
        """Of each action that it considered, from about -1 to 1. The first is its choice."""
        scores = self._scores = self._rules.scores()
        if len(scores) < 2:
            return {self._rules.choose(): 0.0}
        lines = self._prepare()
        running = [_Option(action, score) for action, score in scores.items()]
        beaten: list[_Option] = []
        for number in range(1, _ROUNDS + 1):
            while lines.steps < self._steps * number // _ROUNDS:
                self._play_world(lines, running, self._steps * number // _ROUNDS)
            _credit(running, lines)
            running.sort(key=_Option.worth, reverse=True)
            kept = max((len(running) + 1) // 2, 2)
            running, beaten = running[:kept], running[kept:] + beaten
        return {option.action: option.worth() for option in running + beaten}

    def _prepare(self) -> Lines:
        """Its dice come from its own seed and the moment, so no earlier thought changes them."""
        view, lines = self._view, self._lines or Lines(self._view, World(self._view))
        self._lines, lines.steps = lines, 0
        lines.world.update()
        moment = view.turn * 4096 + len(view.chronicle.acts) % 64 * 64 + view.me.place * 8
        moment += i64(view.is_midturn)
        self._dice.seed = scrambled((view.seed + u64(moment) * GOLDEN) & MASK)
        self._dice.start_turn(0)
        self._their_habits.shuffle(self._dice)
        self._our_habits.shuffle(self._dice)
        self._foe_looks_ahead = False
        return lines

    def _play_world(self, lines: Lines, running: list[_Option], until: i64) -> None:
        lines.world.imagine(self._dice)
        replies = lines.enter_world(self._seed())
        for _ in range(_LINES_A_WORLD):
            self._foe_looks_ahead = lines.steps >= DEFAULT_STEPS and not self._foe_looks_ahead
            if self._foe_looks_ahead and len(replies) > 1:
                _credit(running, lines)
                reply = self._best_reply(lines, replies)
            else:
                reply = self._their_habits.draw(replies)
            seed = self._seed()
            for option in running:
                lines.play(option.action, reply, seed)
            if lines.steps >= until:
                break

    def _best_reply(self, lines: Lines, replies: dict[int, float]) -> i64:
        """Of a foe who takes us to choose as `rules` would."""
        likeliest = sorted(replies, key=replies.__getitem__, reverse=True)[:_FOES_OPTIONS]
        expected, seed = self._our_habits.draw(self._scores), self._seed()
        theirs = [_Option(reply, replies[reply]) for reply in likeliest]
        for option in theirs:
            lines.play(expected, option.action, seed)
        for index, value in enumerate(lines.values()):
            theirs[index].add(-value)
        return max(theirs, key=_Option.worth).action

    def _seed(self) -> u64:
        return u64(self._dice.below(1 << 30))


def _credit(running: list[_Option], lines: Lines) -> None:
    for index, value in enumerate(lines.values()):
        running[index % len(running)].add(value)
