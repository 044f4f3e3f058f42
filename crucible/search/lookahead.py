"""The `search` policy: a race between its options, in worlds drawn from what it believes."""

from dataclasses import dataclass
from typing import Any, Final

from mypy_extensions import i64, u64

from crucible.dex.scramble import GOLDEN, MASK, scrambled
from crucible.dex.view import SWITCH, Chooser, View
from crucible.engine.dice import Dice
from crucible.pilot.rules import Rules
from crucible.search.lines import Lines
from crucible.search.world import World

VERSION: Final = 1
DEFAULT_STEPS: Final = 200
_STRIDE: Final = 0.6180339887498949


@dataclass(frozen=True)
class Style:
    turns: int = 0
    late_turns: int = 0
    doubt: float = 0.08
    trust: float = 0.1
    prior_lines: float = 0.0
    lines_a_world: int = 2
    hopeless: float = 9.0
    habit: float = 0.0
    rounds: int = 3
    sure: float = 99.0
    judge: Any = None


class Option:
    def __init__(self, action: i64, score: float) -> None:
        self.action: Final = action
        self.score: Final = score
        self.values: Final[list[float]] = []
        self.worth = 0.0


class Search(Chooser):
    def __init__(self, view: View, steps: i64, style: Style) -> None:
        self._view: Final = view
        self._steps: Final = steps
        self._style: Final = style
        self._rules: Final = Rules(view)
        self._dice: Final = Dice(u64(0))
        self._world: World | None = None
        self._lines: Lines | None = None
        self._point = 0.0
        self.options: list[Option] = []
        self.spent: i64 = 0

    def choose(self) -> i64:
        view, style = self._view, self._style
        scores = self._rules.scores()
        best = max(scores.values())
        running = [Option(a, s - best) for a, s in scores.items() if s > best - style.hopeless]
        self.options = running
        if len(running) == 1:
            return running[0].action
        if self._world is None or self._lines is None:
            self._world = World(view)
            self._lines = Lines(view, self._world)
        world, lines = self._world, self._lines
        world.update()
        moment = view.turn * 4096 + len(view.chronicle.acts) % 64 * 64 + view.me.place * 8
        self._dice.seed = scrambled(
            (view.seed + u64(moment + i64(view.is_midturn)) * GOLDEN) & MASK
        )
        self._dice.start_turn(0)
        self._point = float(self._dice.below(1024)) / 1024.0
        lines.steps = 0
        for number in range(style.rounds):
            until = self._steps * (number + 1) // style.rounds
            while lines.steps < until:
                self._play_world(world, lines, running, until)
            for index, value in enumerate(lines.judge(style.judge)):
                running[index % len(running)].values.append(value)
            for option in running:
                total = 0.0
                for value in option.values:
                    total += value
                count = float(len(option.values))
                option.worth = (
                    total + style.prior_lines * option.score
                ) / count + style.trust * option.score
            running = sorted(running, key=_by_worth)
            running = running[: max((len(running) + 1) // 2, 2)]
            running = [
                each
                for each in running
                if each is running[0] or not self._is_beaten(each, running[0])
            ]
            if len(running) == 1:
                break
        self.spent += lines.steps
        return running[0].action

    def _is_beaten(self, option: Option, leader: Option) -> bool:
        count = float(len(option.values))
        total = squares = 0.0
        for index, value in enumerate(option.values):
            gap = leader.values[index] - value
            total += gap
            squares += gap * gap
        variance = (squares - total * total / count + 0.02) / count / count
        lead = leader.worth - option.worth
        return lead * lead > self._style.sure * self._style.sure * variance

    def _play_world(self, world: World, lines: Lines, running: list[Option], until: i64) -> None:
        world.imagine(self._dice)
        replies = lines.enter_world(self._seed())
        style = self._style
        left = world.battle.p1.left + world.battle.p2.left
        for _ in range(style.lines_a_world):
            reply, seed = self._reply(replies), self._seed()
            for option in running:
                lines.play(
                    option.action, reply, seed, style.late_turns if left <= 4 else style.turns
                )
            if lines.steps >= until:
                break

    def _reply(self, scores: dict[int, float]) -> i64:
        view, style = self._view, self._style
        best = -99.0
        for score in scores.values():
            best = max(best, score)
        habit = min((float(view.foe.switches) + 1.0) / (0.2 * float(view.turn) + 1.0), 1.0)
        habit = 1.0 - style.habit * (1.0 - habit)
        odds: list[float] = []
        total = 0.0
        for action, score in scores.items():
            x = 1.0 / (1.0 + (best - score) / style.doubt / 4.0)
            odds.append(x * x * x * x * (habit if action >= SWITCH else 1.0))
            total += odds[-1]
        self._point = (self._point + _STRIDE) % 1.0
        left = self._point * total
        chosen = -1
        for index, action in enumerate(scores):
            chosen = action
            left -= odds[index]
            if left < 0.0:
                break
        return chosen

    def _seed(self) -> u64:
        return u64(self._dice.below(1 << 30))


def _by_worth(option: Option) -> float:
    return -option.worth
