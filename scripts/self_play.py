"""Self-play for training `net`: many battles stepped together, and what to learn from each step.

Both sides' Views are recorded at every step, even where one has nothing to choose. The critic
sees both, and so judges a position with far less noise than either side could.
"""

import random
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from mypy_extensions import u64
from numpy.typing import NDArray
from scipy.special import expit
from training_teams import Dealer

from crucible.arena.bout import Bout
from crucible.dex.view import Ask
from crucible.engine import turn
from crucible.engine.choices import legal_actions
from crucible.engine.sight import look
from crucible.engine.state import TIE
from crucible.pilots.net.inputs import Inputs
from crucible.pilots.net.layout import OPTIONS_AT, WIDTH, Writer
from crucible.pilots.net.network import Network

TURN_CAP = 300
BATTLES_A_PAIRING = 4
# Once the critic is this sure, each step has this chance to end the battle at the critic's word.
DECIDED, CUT = 0.96, 0.15

Weights = Mapping[str, NDArray[np.float32]]
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Rollout:
    """A row for each step. The first four have a column for each side."""

    inputs: NDArray[np.int8]
    is_asked: NDArray[np.bool_]
    options: NDArray[np.int64]
    log_chances: Floats  # Of the options that were drawn.
    advantages: Floats  # Player 1's, as is the next.
    returns: Floats
    turns: list[int]  # Of the battles that ended.


class _Table:
    """One battle after another."""

    def __init__(self, dealer: Dealer, draws: random.Random) -> None:
        self._dealer, self._draws, self._played = dealer, draws, 0
        self.begin()

    def begin(self) -> None:
        if self._played % BATTLES_A_PAIRING == 0:
            self.bout = Bout(*self._dealer.pairing(), TURN_CAP)
            self.bout.is_chronicled = True
        self._played += 1
        dice, first, second = (u64(self._draws.getrandbits(62)) for _ in range(3))
        self.bout.begin(dice, first, second, True)
        self._seats = [
            (seat.side, seat.view, Inputs(seat.view)) for seat in (self.bout.p1, self.bout.p2)
        ]

    def write(self, out: Writer, is_asked: list[bool]) -> None:
        for side, view, inputs in self._seats:
            look(side, view)
            if side.ask is None:
                view.ask = Ask.TURN
            inputs.write(out)
            is_asked.append(side.ask is not None)

    def step(self, options: list[int]) -> float:
        """Returns player 1's score if that ends the battle, and otherwise -1."""
        actions = []
        for (side, _, inputs), option in zip(self._seats, options, strict=True):
            action, legal = int(inputs.action(option)), int(legal_actions(side))
            # Only Imprison refuses what a View offers.
            actions.append(action if legal >> action & 1 else (legal & -legal).bit_length() - 1)
        battle = self.bout.battle
        turn.step(battle, actions[0], actions[1])
        if not battle.is_over():
            return -1
        return 0.5 if battle.winner == TIE else float(battle.winner == 0)


class SelfPlay:
    def __init__(self, dealer: Dealer, seed: str, battles: int) -> None:
        draws = random.Random(seed)
        self._noise = np.random.default_rng(draws.getrandbits(64))
        self._tables = [_Table(dealer, draws) for _ in range(battles)]

    def play(self, weights: Weights, steps: int, trace: float, value_trace: float) -> Rollout:
        """`steps` more of each battle. The traces are λ, for the advantages and for the returns."""
        network, tables = Network(weights), self._tables
        shape = steps + 1, len(tables)
        inputs = np.empty((*shape, 2, WIDTH), np.int8)
        is_asked, options = np.empty((*shape, 2), np.bool_), np.empty((*shape, 2), np.int64)
        log_chances, values = np.empty((*shape, 2), np.float32), np.empty(shape, np.float32)
        scores, turns = np.full(shape, -1, np.float32), []
        for step in range(steps + 1):  # The last is only judged.
            out, asked = Writer(2 * WIDTH * len(tables)), list[bool]()
            for table in tables:
                table.write(out, asked)
            rows = np.frombuffer(out.data, np.int8).reshape(-1, WIDTH)
            judged = network.judge(rows)
            drawn, odds = self._draw(judged.scores, rows[:, OPTIONS_AT:] != 0)
            inputs[step], is_asked[step] = rows.reshape(-1, 2, WIDTH), np.reshape(asked, (-1, 2))
            options[step], log_chances[step] = drawn.reshape(-1, 2), odds.reshape(-1, 2)
            values[step] = expit(network.judge_both(judged.trunk))
            if step < steps:
                scores[step] = [*map(_Table.step, tables, options[step].tolist())]
                is_cut = (abs(values[step] - 0.5) > DECIDED - 0.5) & (scores[step] < 0)
                is_cut &= self._noise.random(len(tables)) < CUT
                scores[step] = np.where(is_cut, values[step], scores[step])
                for index in np.flatnonzero(scores[step] >= 0):
                    turns.append(int(tables[index].bout.battle.turn))
                    tables[index].begin()
        advantages = _lambda_returns(values, scores, trace) - values[:-1]
        returns = _lambda_returns(values, scores, value_trace)
        return Rollout(
            inputs[:-1].reshape(-1, 2, WIDTH),
            is_asked[:-1].reshape(-1, 2),
            options[:-1].reshape(-1, 2),
            log_chances[:-1].reshape(-1, 2),
            advantages.reshape(-1),
            returns.reshape(-1),
            turns,
        )

    def _draw(self, scores: Floats, offered: NDArray[np.bool_]) -> tuple[NDArray[np.int64], Floats]:
        scores = np.where(offered, scores, -1e4)
        scores -= scores.max(1, keepdims=True)
        drawn = (scores + self._noise.gumbel(size=scores.shape)).argmax(1)
        return drawn, scores[np.arange(len(drawn)), drawn] - np.log(np.exp(scores).sum(1))


def _lambda_returns(values: Floats, scores: Floats, trace: float) -> Floats:
    """Only the end of a battle is rewarded, and nothing is discounted."""
    returns = values.copy()
    for step in reversed(range(len(values) - 1)):
        ahead = (1 - trace) * values[step + 1] + trace * returns[step + 1]
        returns[step] = np.where(scores[step] >= 0, scores[step], ahead)
    return returns[:-1]
