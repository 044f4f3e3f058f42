"""What each option is worth, for a person to read. All get the same worlds, replies and dice."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from mypy_extensions import i64

from crucible.dex.scramble import GOLDEN, scrambled
from crucible.dex.view import View
from crucible.pilots.search.lookahead import Search
from crucible.pilots.search.rollouts import MoveOrSwitch, Rollouts, depth_for
from crucible.sets.odds import total


@dataclass(frozen=True)
class Option:
    """Errors are standard errors. They cover worlds and dice, not the network's mistakes."""

    action: int
    chance: float  # Of winning, if `net` plays both sides afterwards.
    error: float
    chances: list[float]  # In each world.

    def loss_to(self, other: "Option") -> tuple[float, float]:
        """How far its chance falls short of the other's, and the error of that."""
        pairs = zip(other.chances, self.chances, strict=True)
        return mean_and_error([theirs - own for theirs, own in pairs])


@dataclass(frozen=True)
class Reply:
    choice: MoveOrSwitch
    chance: float


@dataclass(frozen=True)
class Analysis:
    options: list[Option]  # From the highest chance down.
    replies: list[Reply]  # From the likeliest down. Empty if the foe has no choice to make.


def best_action(view: View, steps: i64, barred: Collection[int] = ()) -> i64:
    """What `search` picks, in other worlds and with other dice than those of `analyse`.

    The top option of an analysis is partly the luckiest, so a loss to it would err high.
    """
    seed = view.seed
    view.seed = scrambled(seed ^ GOLDEN)
    action = Search(view, steps, barred).choose()
    view.seed = seed
    return action


def analyse(view: View, steps: i64) -> Analysis:
    """`steps` is the budget of each option. Equal Views give equal answers."""
    rollouts = Rollouts(view)
    rollouts.begin()
    depth = depth_for(2 * steps)  # As for a choice between two options.
    worlds = max(steps // depth, 2)
    actions = [*rollouts.priors]
    played = rollouts.play(actions, worlds, depth)
    replies: dict[MoveOrSwitch, float] = {}
    if played and not view.foe.recharging:
        for rollout in played[0]:
            for choice, chance in rollout.replies:
                replies[choice] = replies.get(choice, 0.0) + chance / float(worlds)

    options = []
    for action, each in zip(actions, played, strict=True):
        chances = [rollout.chance for rollout in each]
        chance, error = mean_and_error(chances)
        options.append(Option(action, chance, error, chances))
    options.sort(key=lambda option: -option.chance)
    likeliest = sorted(replies, key=replies.__getitem__, reverse=True)
    return Analysis(options, [Reply(choice, replies[choice]) for choice in likeliest])


def mean_and_error(values: list[float]) -> tuple[float, float]:
    """The error is the standard one."""
    count = float(len(values))
    mean = total(values) / count
    squares = total([(value - mean) * (value - mean) for value in values])
    return mean, math.sqrt(squares / (count - 1.0) / count)
