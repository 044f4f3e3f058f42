"""The `search` policy: a race between its options, and then a mix of the finalists.

Every option that is still running meets the same worlds, replies and dice, so they differ by merit
and not by luck. `net`'s favourites run in the first round, the better half of them in the second,
and two in the last. A clear lead ends the race early.
"""

import math
from collections.abc import Collection
from typing import Final

from mypy_extensions import i64

from crucible.dex.view import Ask, Chooser, View
from crucible.pilots.search.lines import Line, Lines, depth_for, stakes
from crucible.pilots.search.mixing import REPLIES, PayoffTable, best_mix
from crucible.sets.odds import index_at, total

VERSION: Final = 4  # Raise it with any change in how this Pilot plays, or in how `net` does.
DEFAULT_STEPS: Final = 70  # A step is one joint choice, played on the engine and judged by `net`.

_FEWEST_STARTERS: Final = 4
_STEPS_FOR_A_STARTER: Final = 40  # Of the budget. On too few Lines, a bad option wins by luck.
_FINALISTS: Final = 2
_STEPS_FOR_A_TABLE: Final = 40  # Of the budget. One takes up to twelve.
_MOST_TABLES: Final = 6
# scripts/tune_search.py fits these two to the weights.
_TRUST: Final = 0.014  # The chance of winning that a point of score counts as, beside one Line.
_CLEAR_LEAD: Final = 0.24  # Over one Line. More Lines would seldom overturn it.


class _Option:
    def __init__(self, action: i64, chance: float, prior: float) -> None:
        self.action: Final = action
        self.lines: Final[list[Line]] = []
        self._chance: Final = chance  # The position's, which stands in until it has a Line.
        self._prior: Final = prior

    def worth(self) -> float:
        if not self.lines:
            return self._chance + self._prior
        count = float(len(self.lines))
        return total([line.chance for line in self.lines]) / count + self._prior / math.sqrt(count)


class Search(Chooser):
    """The policy for one side of one battle. Its choice depends on the View alone."""

    def __init__(self, view: View, steps: i64, barred: Collection[int] = ()) -> None:
        self.mix: dict[int, float] = {}  # How likely it was to take each finalist, when last asked.
        self._view: Final = view
        self._steps: Final = steps
        self._barred: Final = barred  # Actions that it must not choose.
        self._lines: Lines | None = None  # The View has no Teams until it is first asked.

    def choose(self) -> i64:
        return self.ranked()[0]

    def ranked(self) -> list[int]:
        return [*self.scores()]  # One that dropped out early may have a higher score, by luck.

    def scores(self) -> dict[int, float]:
        """Of each action, roughly its chance of winning. The first is its choice."""
        lines = self._lines = self._lines or Lines(self._view, uses_of_a_world=2)
        lines.begin()
        priors = {each: prior for each, prior in lines.priors.items() if each not in self._barred}
        if len(priors) < 2:
            self.mix = {max(priors, default=0): 1.0}
            return dict.fromkeys(self.mix, lines.chance)

        best, trust = max(priors.values()), _TRUST * stakes(lines.chance)
        options = [
            _Option(action, lines.chance, trust * (priors[action] - best))
            for action in sorted(priors, key=priors.__getitem__, reverse=True)
        ]
        mix = self._compare(lines, options)
        self.mix = {options[at].action: share for at, share in enumerate(mix)}
        chosen = options[index_at(mix, lines.dice.fraction())]
        return {option.action: option.worth() for option in [chosen, *options]}

    def _compare(self, lines: Lines, options: list[_Option]) -> list[float]:
        """Put the finalists first, and say how often to take each."""
        steps, depth = self._steps, depth_for(self._steps)
        starters: i64 = min(len(options), _FEWEST_STARTERS + steps // _STEPS_FOR_A_STARTER)
        steps -= _race(lines, options, starters, steps * 3 // 10, max(depth - 1, 1))
        if _is_decided(lines, options):
            return [1.0]
        steps -= _race(lines, options, max((starters + 1) // 2, _FINALISTS), steps * 2 // 5, depth)
        if _is_decided(lines, options):
            return [1.0]

        finalists = options[:_FINALISTS]
        actions = [option.action for option in finalists]
        known = len([action for action in actions if lines.world.foe_knows_of(action)])
        can_be_read = self._view.ask is Ask.TURN and known > 0
        count = min(self._steps // _STEPS_FOR_A_TABLE, _MOST_TABLES) if can_be_read else 0
        tables = [PayoffTable(lines, actions) for _ in range(count)]
        steps -= count * (_FINALISTS + known) * REPLIES
        _race(lines, finalists.copy(), _FINALISTS, steps, depth)  # The tables need them unsorted.
        return best_mix([option.worth() for option in finalists], tables)


def _is_decided(lines: Lines, options: list[_Option]) -> bool:
    lead = options[0].worth() - options[1].worth()
    return lead * math.sqrt(float(len(options[0].lines))) > _CLEAR_LEAD * stakes(lines.chance)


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
