"""The Pilot `search`: a race between its options, and then a mix of the finalists.

Every option that is still running meets the same worlds, replies and dice, so they differ by merit
and not by luck. `net`'s favourites run in the first round, the better half of them in the second,
and two in the last. A clear lead ends the race early.

Most of the time the foe is taken to reply as it usually would. The rest of the time it has read us,
and leans to what does best against our choices. We mix where that makes a fixed choice pay less.
The foe reads only what it could: moves and Pokémon that it has seen, with the sets that it takes
them to have, judged from its own View.
"""

import math
from collections.abc import Collection
from typing import Final

from mypy_extensions import i64

from crucible.dex.view import Ask, Chooser, View
from crucible.pilots.net.fitted import CLEAR_LEAD, TRUST
from crucible.pilots.search.rollouts import Rollout, Rollouts, depth_for, stakes
from crucible.sets.odds import index_at, softmax, total

VERSION: Final = 4  # Raise it with any change in how this Pilot plays, or in how `net` does.
DEFAULT_STEPS: Final = 70  # A step is one joint choice, played on the engine and judged by `net`.

_FEWEST_STARTERS: Final = 4
_STEPS_FOR_A_STARTER: Final = 40  # Of the budget. On too few rollouts, a bad option wins by luck.
_FINALISTS: Final = 2
_STEPS_FOR_A_TABLE: Final = 40  # Of the budget. One takes up to twelve.
_MOST_TABLES: Final = 6

_REPLIES: Final = 3  # The foe's likeliest, which are all that it turns to.

_READ: Final = 0.35  # The share of the time that the foe has read us.
_INERTIA: Final = 0.008  # The chance of winning that it would give for a point of its own score.
_SHARPNESS: Final = 0.012  # A reply that is better by this much is e times as likely.
_ROUNDS: Final = 24


class _Option:
    def __init__(self, action: i64, chance: float, prior: float) -> None:
        self.action: Final = action
        self.rollouts: Final[list[Rollout]] = []
        self._chance: Final = chance  # The position's, which stands in until it has a rollout.
        self._prior: Final = prior

    def worth(self) -> float:
        if not self.rollouts:
            return self._chance + self._prior
        count = float(len(self.rollouts))
        mean = total([each.chance for each in self.rollouts]) / count
        return mean + self._prior / math.sqrt(count)


class Search(Chooser):
    """The Pilot for one side of one battle. Its choice depends on the View alone."""

    def __init__(self, view: View, steps: i64, barred: Collection[int] = ()) -> None:
        self.mix: dict[int, float] = {}  # How likely it was to take each finalist, when last asked.
        self._view: Final = view
        self._steps: Final = steps
        self._barred: Final = barred  # Actions that it must not choose.
        self._rollouts: Rollouts | None = None  # The View has no Teams until it is first asked.

    def choose(self) -> i64:
        return self.ranked()[0]

    def ranked(self) -> list[int]:
        return [*self.scores()]  # One that dropped out early may have a higher score, by luck.

    def scores(self) -> dict[int, float]:
        """Of each action, roughly its chance of winning. The first is its choice."""
        rollouts = self._rollouts = self._rollouts or Rollouts(self._view, uses_of_a_world=2)
        rollouts.begin()
        priors = {at: prior for at, prior in rollouts.priors.items() if at not in self._barred}
        if len(priors) < 2:
            self.mix = {max(priors, default=0): 1.0}
            return dict.fromkeys(self.mix, rollouts.chance)

        best, trust = max(priors.values()), TRUST * stakes(rollouts.chance)
        options = [
            _Option(action, rollouts.chance, trust * (priors[action] - best))
            for action in sorted(priors, key=priors.__getitem__, reverse=True)
        ]
        mix = self._compare(rollouts, options)
        self.mix = {options[at].action: share for at, share in enumerate(mix)}
        chosen = options[index_at(mix, rollouts.dice.fraction())]
        return {option.action: option.worth() for option in [chosen, *options]}

    def _compare(self, rollouts: Rollouts, options: list[_Option]) -> list[float]:
        """Put the finalists first, and say how often to take each."""
        steps, depth = self._steps, depth_for(self._steps)
        starters: i64 = min(len(options), _FEWEST_STARTERS + steps // _STEPS_FOR_A_STARTER)
        steps -= _race(rollouts, options, starters, steps * 3 // 10, max(depth - 1, 1))
        if _is_decided(rollouts, options):
            return [1.0]
        half: i64 = max((starters + 1) // 2, _FINALISTS)
        steps -= _race(rollouts, options, half, steps * 2 // 5, depth)
        if _is_decided(rollouts, options):
            return [1.0]

        finalists = options[:_FINALISTS]
        actions = [option.action for option in finalists]
        known = len([action for action in actions if rollouts.world.foe_knows_of(action)])
        can_be_read = self._view.ask is Ask.TURN and known > 0
        count = min(self._steps // _STEPS_FOR_A_TABLE, _MOST_TABLES) if can_be_read else 0
        tables = [PayoffTable(rollouts, actions) for _ in range(count)]
        steps -= count * (_FINALISTS + known) * _REPLIES
        # A race sorts its options, and the tables need them as they are.
        _race(rollouts, finalists.copy(), _FINALISTS, steps, depth)
        return best_mix([option.worth() for option in finalists], tables)


def _is_decided(rollouts: Rollouts, options: list[_Option]) -> bool:
    lead = options[0].worth() - options[1].worth()
    return lead * math.sqrt(float(len(options[0].rollouts))) > CLEAR_LEAD * stakes(rollouts.chance)


def _race(rollouts: Rollouts, options: list[_Option], count: i64, steps: i64, depth: i64) -> i64:
    """Spend about `steps` on the first `count` options, and sort them. Returns the steps spent."""
    running, cost = options[:count], count * depth
    worlds = max((steps + cost // 2) // cost, 0 if running[0].rollouts else 1)
    played = rollouts.play([option.action for option in running], worlds, depth)
    for option, own in zip(running, played, strict=True):
        option.rollouts.extend(own)
    options[:count] = sorted(running, key=_Option.worth, reverse=True)
    return worlds * cost


class PayoffTable:
    """Each finalist against each of the foe's likeliest replies, for one step in one world."""

    def __init__(self, rollouts: Rollouts, actions: list[int]) -> None:
        foe, seed = rollouts.next_foe(), rollouts.new_seed()
        likeliest = sorted(range(len(foe.replies)), key=foe.chances.__getitem__, reverse=True)
        replies = [foe.replies[at] for at in likeliest[:_REPLIES]]
        self._scores: Final = [foe.scores[at] for at in likeliest[:_REPLIES]]
        chances = [foe.chances[at] for at in likeliest[:_REPLIES]]
        self._usual: Final = [chance / total(chances) for chance in chances]
        self._stakes: Final = stakes(foe.chance)
        self._rows: Final[list[list[Rollout]]] = []
        # As the foe imagines them. A row is empty for an option that it has not seen.
        self._foes_rows: Final[list[list[Rollout]]] = []
        for action in actions:
            self._rows.append([rollouts.start(foe, action, reply, seed, 1) for reply in replies])
            known = replies if rollouts.world.foe_knows_of(action) else []
            self._foes_rows.append(
                [rollouts.start(foe, action, reply, seed, 1, as_guessed=True) for reply in known]
            )

    def replies_to(self, mix: list[float]) -> list[float]:
        """How likely each reply is, from a foe who has read us."""
        gains = [0.0] * len(self._scores)
        known = 0.0
        for index, row in enumerate(self._foes_rows):
            if row:
                known += mix[index]
                for at, rollout in enumerate(row):
                    gains[at] += mix[index] * rollout.foes_chance / self._stakes
        if known == 0.0:
            return self._usual
        read = softmax(
            [
                (gain / known + _INERTIA * self._scores[at]) / _SHARPNESS
                for at, gain in enumerate(gains)
            ]
        )
        return [usual + known * (read[at] - usual) for at, usual in enumerate(self._usual)]

    def change(self, option: i64, replies: list[float]) -> float:
        """What those replies do to one option's chance, in place of the usual ones."""
        change = 0.0
        for at, rollout in enumerate(self._rows[option]):
            change += (replies[at] - self._usual[at]) * rollout.chance
        return change


def best_mix(worths: list[float], tables: list[PayoffTable]) -> list[float]:
    """How often to take each option, given its worth against the usual replies.

    It is found by fictitious play: each round takes the option that is best against a foe who has
    read the rounds so far.
    """
    counts = [0.0] * len(worths)
    mix = [float(worth == max(worths)) for worth in worths]
    for played in range(1, _ROUNDS + 1):
        now = worths.copy()
        for table in tables:
            replies = table.replies_to(mix)
            for option in range(len(now)):
                now[option] += _READ * table.change(option, replies) / float(len(tables))
        counts[now.index(max(now))] += 1.0
        mix = [count / float(played) for count in counts]
    return mix
