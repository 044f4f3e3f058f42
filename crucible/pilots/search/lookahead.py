"""The `search` policy: a race between its options, and then a mix of the finalists.

Every option that is still running meets the same worlds, replies and dice, so they differ by merit
and not by luck. All run in the first round, the better half in the second, and two in the last.
"""

import math
from typing import Final

from mypy_extensions import i64

from crucible.dex.view import Ask, Chooser, View
from crucible.pilots.odds import index_at, total
from crucible.pilots.search.lines import Line, Lines, depth_for, stakes
from crucible.pilots.search.mixing import REPLIES, PayoffTable, best_mix

VERSION: Final = 3  # Raise it with any change in how this Pilot plays, or in how `net` does.
DEFAULT_STEPS: Final = 40  # A step is one joint choice, played on the engine and judged by `net`.

_FINALISTS: Final = 2
_STEPS_FOR_A_TABLE: Final = 40  # Of the budget. One takes up to twelve.
_MOST_TABLES: Final = 6
# A point of the network's score counts as this much chance of winning, beside one Line.
_TRUST: Final = 0.008


class _Option:
    def __init__(self, action: i64, prior: float) -> None:
        self.action: Final = action
        self.lines: Final[list[Line]] = []
        self._prior: Final = prior

    def worth(self) -> float:
        count = float(len(self.lines))
        return total([line.chance for line in self.lines]) / count + self._prior / math.sqrt(count)


class Search(Chooser):
    """The policy for one side of one battle. Its choice depends on the View alone."""

    def __init__(self, view: View, steps: i64) -> None:
        self.mix: dict[int, float] = {}  # How likely it was to take each finalist, when last asked.
        self._view: Final = view
        self._steps: Final = steps
        self._lines: Lines | None = None  # The View has no Teams until it is first asked.

    def choose(self) -> i64:
        return self.ranked()[0]

    def ranked(self) -> list[int]:
        return [*self.scores()]  # One that dropped out early may have a higher score, by luck.

    def scores(self) -> dict[int, float]:
        """Of each action, roughly its chance of winning. The first is its choice."""
        lines = self._lines = self._lines or Lines(self._view, uses_of_a_world=2)
        lines.begin()
        if len(lines.priors) < 2:
            self.mix = {max(lines.priors, default=0): 1.0}
            return dict.fromkeys(self.mix, lines.chance)

        best, trust = max(lines.priors.values()), _TRUST * stakes(lines.chance)
        options = [_Option(act, trust * (prior - best)) for act, prior in lines.priors.items()]
        steps, depth = self._steps, depth_for(self._steps)
        steps -= _race(lines, options, len(options), steps * 3 // 10, max(depth - 1, 1))
        steps -= _race(
            lines, options, max((len(options) + 1) // 2, _FINALISTS), steps * 2 // 5, depth
        )

        finalists = options[:_FINALISTS]
        actions = [option.action for option in finalists]
        known = len([action for action in actions if lines.world.foe_knows_of(action)])
        can_be_read = self._view.ask is Ask.TURN and known > 0
        count = min(self._steps // _STEPS_FOR_A_TABLE, _MOST_TABLES) if can_be_read else 0
        tables = [PayoffTable(lines, actions) for _ in range(count)]
        _race(lines, options, _FINALISTS, steps - count * (_FINALISTS + known) * REPLIES, depth)

        mix = best_mix([option.worth() for option in finalists], tables)
        self.mix = dict(zip(actions, mix, strict=True))
        chosen = finalists[index_at(mix, lines.dice.fraction())]
        return {option.action: option.worth() for option in [chosen, *options]}


def _race(lines: Lines, options: list[_Option], count: i64, steps: i64, depth: i64) -> i64:
    """Spend about `steps` on the first `count` options, and sort them. Returns the steps spent."""
    running, cost = options[:count], count * depth
    worlds = max((steps + cost // 2) // cost, 0 if running[0].lines else 1)
    for _ in range(worlds):
        foe = lines.next_foe()
        reply, seed = lines.draw_reply(foe), lines.new_seed()
        for option in running:
            option.lines.append(lines.start(foe, option.action, reply, seed, depth))
    lines.finish()
    options[:count] = sorted(running, key=_Option.worth, reverse=True)
    return worlds * cost
