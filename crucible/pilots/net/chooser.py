"""The Pilot `net`: take the option that the network scores highest, after a little noise."""

from collections.abc import Iterable
from typing import Final

from mypy_extensions import i64

from crucible.dex.view import Chooser, View
from crucible.pilots.net.fitted import chance_in_play
from crucible.pilots.net.inputs import Inputs, Truth
from crucible.pilots.net.layout import OPTIONS, WIDTH, Writer
from crucible.pilots.net.network import Network, shipped
from crucible.sets.odds import gumbel

VERSION: Final = 2  # Raise it with any change in the weights, the inputs, `rules` or the library.
TEMPERATURE: Final = 0.25  # At 1 it would draw from its policy, as it did in training.
_OPENING_TEMPERATURE: Final = 1.0  # On the first turn, which is the same in battle after battle.
_EVEN: Final = [0.0] * OPTIONS


class Net(Chooser):
    """The Pilot for one side of one battle. Its choice depends on the View alone."""

    def __init__(
        self, view: View, network: Network | None = None, temperature: float = TEMPERATURE
    ) -> None:
        self.network: Final = network or shipped()
        self.inputs: Final = Inputs(view)
        self._view: Final = view
        self._temperature: Final = temperature
        self._offered: i64 = 0  # When it was last asked.

    def choose(self) -> i64:
        return choose_all([self])[0]

    def scores(self) -> dict[int, float]:
        row: list[float] = self.network.judge(self._written()).scores[0].tolist()
        actions = enumerate(self.inputs.actions())
        return {action: row[at] + self._noise(at) for at, action in actions if action >= 0}

    def chance_of_winning(self) -> float:
        """With a tie as half a win, if `net` plays both sides from here."""
        return chance_in_play(float(self.network.judge(self._written()).value[0]))

    def ask(self, out: Writer) -> None:
        """Write its inputs, unless it has no choice to make. `answer` takes the network's reply."""
        self._offered = self.inputs.offered()
        if self.has_a_choice():
            self.inputs.write(out)

    def has_a_choice(self) -> bool:
        return self._offered & (self._offered - 1) != 0

    def answer(self, scores: list[float]) -> i64:
        best: i64 = -1
        best_score = 0.0
        for option in range(OPTIONS):
            if self._offered >> option & 1 == 1:
                score = scores[option] + self._noise(option)
                if best < 0 or score > best_score:
                    best, best_score = option, score
        return self.inputs.action(max(best, 0))

    def _written(self) -> bytearray:
        out = Writer(WIDTH)
        self.inputs.write(out)
        return out.data

    def _noise(self, option: i64) -> float:
        """It grows while both sides only switch, so that no loop lasts for ever."""
        view = self._view
        moment = (view.turn * 8 + view.me.place) * 2 + i64(view.is_midturn)
        looping = max(min(view.me.switch_streak, view.foe.switch_streak) - 2, 0)
        usual = _OPENING_TEMPERATURE if view.turn == 1 else self._temperature
        return (usual + 0.25 * float(looping)) * gumbel(view.seed, moment * 16 + option)


def chances_of_first(nets: list[Net]) -> list[float]:
    """From the two sides of each battle in turn, the critic's chance that the first wins."""
    out, truth = Writer(len(nets) * WIDTH), Truth(len(nets) // 2)
    for first, second in zip(nets[::2], nets[1::2], strict=True):
        first.inputs.write(out)
        second.inputs.write(out)
        truth.write(first.inputs, second.inputs)
    network = nets[0].network
    odds: list[float] = network.judge_both(network.judge(out.data), truth.out.data)[:, 0].tolist()
    return [chance_in_play(each) for each in odds]


def choose_all(nets: Iterable[Net]) -> list[int]:
    """Each one's action, from one pass through the network that they share.

    Each is read as soon as it is given, while its View is still in the processor's cache.
    """
    asked: list[Net] = []
    rows: list[bytearray] = []
    for net in nets:
        out = Writer(WIDTH)
        net.ask(out)
        asked.append(net)
        if net.has_a_choice():
            rows.append(out.data)
    scores: list[list[float]] = (
        asked[0].network.judge(b"".join(rows)).scores.tolist() if rows else []
    )
    scores.reverse()
    return [net.answer(scores.pop() if net.has_a_choice() else _EVEN) for net in asked]
