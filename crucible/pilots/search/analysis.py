"""What each option is worth, for a person to read. All get the same worlds, replies and dice."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from mypy_extensions import i64

from crucible.dex.moves import Move
from crucible.dex.species import Species
from crucible.dex.view import SWITCH, View
from crucible.engine.choices import chosen_move
from crucible.engine.state import Side
from crucible.pilots.odds import total
from crucible.pilots.search.lines import Line, Lines, depth_for


@dataclass(frozen=True)
class Option:
    """Its errors are standard errors. They cover worlds and dice, not the network's mistakes."""

    action: int
    chance: float  # Of winning, if `net` plays both sides afterwards.
    error: float
    loss: float  # How far that falls short of the best option's chance.
    loss_error: float  # Often below `error`, since the two options shared their luck.


@dataclass(frozen=True)
class Reply:
    choice: Move | Species | None  # A switch goes by who comes in. None is a Pokémon not yet seen.
    chance: float


@dataclass(frozen=True)
class Analysis:
    options: list[Option]  # From the best down.
    replies: list[Reply]  # From the likeliest down. Empty if the foe has no choice to make.


def analyse(view: View, steps: i64, doubtful: Collection[int] = ()) -> Analysis:
    """`steps` is the budget of each option. Equal Views give equal answers.

    The best option is picked on the Lines that measure it, so among near ties a loss errs high.
    It is never one of the `doubtful` actions, which come last and may have a loss below 0.
    """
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

    chances = {action: [line.chance for line in each] for action, each in played.items()}
    ranked = sorted(chances, key=lambda action: (action in doubtful, -total(chances[action])))
    options = []
    for action in ranked:
        chance, error = mean_and_error(chances[action])
        losses = [best - own for best, own in zip(chances[ranked[0]], chances[action], strict=True)]
        loss, loss_error = mean_and_error(losses)
        options.append(Option(action, chance, error, loss, loss_error))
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
