"""What each option is worth, for a person to read. All get the same worlds, replies and dice."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from mypy_extensions import i64

from crucible.dex.moves import Move
from crucible.dex.scramble import GOLDEN, scrambled
from crucible.dex.species import Species
from crucible.dex.view import SWITCH, View
from crucible.engine.choices import chosen_move
from crucible.engine.state import Side
from crucible.pilots.search.lookahead import Search
from crucible.pilots.search.rollouts import Line, Lines, depth_for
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
    choice: Move | Species | None  # A switch goes by who comes in. None is a Pokémon not yet seen.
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
    lines = Lines(view)
    lines.begin()
    depth = depth_for(2 * steps)  # As for a choice between two options.
    worlds = max(steps // depth, 2)
    played: dict[int, list[Line]] = {action: [] for action in lines.priors}
    replies: dict[Move | Species | None, float] = {}
    for _ in range(worlds):
        foe = lines.next_foe()
        for at, action in enumerate(foe.replies):
            if action >= 0 and not view.foe.recharging:
                choice = choice_of(foe.side, action)
                replies[choice] = replies.get(choice, 0.0) + foe.chances[at] / float(worlds)
        reply, seed = lines.draw_reply(foe), lines.new_seed()
        for action, each in played.items():
            each.append(lines.start(foe, action, reply, seed, depth))
    lines.finish()

    options = []
    for action, each in played.items():
        chances = [line.chance for line in each]
        chance, error = mean_and_error(chances)
        options.append(Option(action, chance, error, chances))
    options.sort(key=lambda option: -option.chance)
    likeliest = sorted(replies, key=replies.__getitem__, reverse=True)
    return Analysis(options, [Reply(choice, replies[choice]) for choice in likeliest])


def choice_of(side: Side, action: i64) -> Move | Species | None:
    if action < SWITCH:
        return chosen_move(side.active, action).plain
    entering = side.team[action - SWITCH]
    return entering.species if entering.shown.order >= 0 else None


def mean_and_error(values: list[float]) -> tuple[float, float]:
    """The error is the standard one."""
    count = float(len(values))
    mean = total(values) / count
    squares = total([(value - mean) * (value - mean) for value in values])
    return mean, math.sqrt(squares / (count - 1.0) / count)
