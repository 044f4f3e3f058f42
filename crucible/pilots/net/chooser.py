"""The `net` policy: take the option that the network scores highest, after a little noise."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.view import Chooser, View
from crucible.pilots.net.inputs import Inputs
from crucible.pilots.net.layout import OPTIONS, WIDTH, Writer
from crucible.pilots.net.network import Network, shipped
from crucible.pilots.odds import chance_from, gumbel

VERSION: Final = 2  # Raise it with any change in the weights, the inputs, `rules` or the library.
TEMPERATURE: Final = 0.25  # At 1 it would draw from its policy, as it did in training.


class Net(Chooser):
    """The policy for one side of one battle. Its choice depends on the View alone."""

    def __init__(
        self, view: View, network: Network | None = None, temperature: float = TEMPERATURE
    ) -> None:
        self.network: Final = network or shipped()
        self.inputs: Final = Inputs(view)
        self._view: Final = view
        self._temperature: Final = temperature

    def choose(self) -> i64:
        return choose_all([self])[0]

    def scores(self) -> dict[int, float]:
        row: list[float] = self.network.judge_bytes(self._written()).scores[0].tolist()
        offered = [option for option in range(OPTIONS) if self.inputs.offers(option)]
        return {self.inputs.action(each): row[each] + self._noise(each) for each in offered}

    def chance_of_winning(self) -> float:
        """With a tie as half a win, if `net` plays both sides from here."""
        return chance_from(float(self.network.judge_bytes(self._written()).value[0]))

    def only_action(self) -> i64:
        """-1 if there is a choice to make."""
        only: i64 = -1
        for option in range(OPTIONS):
            if self.inputs.offers(option):
                if only >= 0:
                    return -1
                only = option
        return self.inputs.action(max(only, 0))

    def best_action(self, scores: list[float]) -> i64:
        best: i64 = -1
        best_score = 0.0
        for option in range(OPTIONS):
            if self.inputs.offers(option):
                score = scores[option] + self._noise(option)
                if best < 0 or score > best_score:
                    best, best_score = option, score
        return self.inputs.action(best)

    def _written(self) -> bytearray:
        out = Writer(WIDTH)
        self.inputs.write(out)
        return out.data

    def _noise(self, option: i64) -> float:
        """It grows while both sides only switch, so that no loop lasts for ever."""
        view = self._view
        moment = (view.turn * 8 + view.me.place) * 2 + i64(view.is_midturn)
        looping = max(min(view.me.switch_streak, view.foe.switch_streak) - 2, 0)
        return (self._temperature + 0.25 * float(looping)) * gumbel(view.seed, moment * 16 + option)


def chances_of_first(nets: list[Net]) -> list[float]:
    """From the two sides of each battle in turn, the critic's chance that the first wins."""
    out = Writer(len(nets) * WIDTH)
    for net in nets:
        net.inputs.write(out)
    network = nets[0].network
    odds: list[float] = network.judge_both(network.judge_bytes(out.data).trunk).tolist()
    return [chance_from(each) for each in odds]


def choose_all(nets: list[Net]) -> list[int]:
    """Each one's action, from one pass through the network that they share."""
    actions = [int(net.only_action()) for net in nets]
    choosing = [index for index, action in enumerate(actions) if action < 0]
    if choosing:
        out = Writer(len(choosing) * WIDTH)
        for index in choosing:
            nets[index].inputs.write(out)
        rows: list[list[float]] = nets[0].network.judge_bytes(out.data).scores.tolist()
        for index, row in zip(choosing, rows, strict=True):
            actions[index] = nets[index].best_action(row)
    return actions
