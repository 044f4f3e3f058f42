"""Self-play: whole battles, stepped together, and what to learn from each step.

Both sides' Views are recorded at every step, even where one has nothing to choose. The critic
sees both, and so judges a position with far less noise than either side could.
"""

import itertools
import random
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np
from mypy_extensions import u64
from numpy.typing import NDArray

from crucible.dex.chronicle import Chronicle
from crucible.dex.view import Ask, View
from crucible.engine import turn
from crucible.engine.build import Build, builds_of
from crucible.engine.choices import legal_actions
from crucible.engine.sight import look
from crucible.engine.state import TIE, Battle
from crucible.pilots.net.inputs import Inputs, Truth
from crucible.pilots.net.layout import OPTIONS_AT, TEAM, TRUTH_WIDTH, WIDTH, Writer
from crucible.pilots.net.network import Network
from crucible.sets.belief.history import History
from scripts.train.config import Config
from scripts.train.model import Floats, Tensor
from scripts.train.teams import TeamMix

AT_ONCE = 24  # Battles.
TURN_CAP = 300
# Once the critic is this sure, each step has this chance to end the battle at the critic's word.
DECIDED, CUT = 0.96, 0.12
_CRITICS_PART = 0.2  # What the critic's error adds to a step's gradient, beside the policy's.


class Batch(NamedTuple):
    """A row for each step, in numpy or in torch. The first five have a column for each side."""

    inputs: Tensor
    truth: Tensor
    is_asked: Tensor
    options: Tensor
    log_probs: Tensor  # Of the options that were drawn.
    advantages: Tensor  # Player 1's, as is the next.
    returns: Tensor  # A column for each of the critic's: plain, and discounted.
    weights: Tensor  # How much it counts for. Their mean is near 1.

    @property
    def steps(self) -> int:
        return len(self.inputs)


class _Step(NamedTuple):
    """Of the battles that were under way."""

    battles: NDArray[np.int64]
    values: Floats
    record: tuple[NDArray[np.generic], ...]  # The first five fields of a Batch.


class _Battle:
    def __init__(self, number: int, builds: list[list[Build]], draws: random.Random) -> None:
        self.number, self.state = number, Battle(builds[0], builds[1], TURN_CAP)
        self.state.chronicle = Chronicle(True)
        turn.start(self.state, u64(draws.getrandbits(62)))
        views, history = zip(self.state.sides, (View(u64(0)), View(u64(0))), strict=True), History()
        self._seats = [(side, view, Inputs(view, history)) for side, view in views]

    def write(self, out: Writer, truth: Truth, is_asked: list[bool]) -> None:
        for side, view, inputs in self._seats:
            look(side, view)
            is_asked.append(side.ask is not None)
            if not is_asked[-1]:
                view.ask = Ask.TURN
            inputs.write(out)
        truth.write(self._seats[0][2], self._seats[1][2])

    def step(self, options: list[int]) -> bool:
        """Returns whether that ends it."""
        actions = []
        for (side, _, inputs), option in zip(self._seats, options, strict=True):
            action, legal = int(inputs.action(option)), int(legal_actions(side))
            # Only Imprison refuses what a View offers.
            actions.append(action if legal >> action & 1 else (legal & -legal).bit_length() - 1)
        turn.step(self.state, actions[0], actions[1])
        return self.state.is_over()

    def score(self) -> float:
        return 0.5 if self.state.winner == TIE else float(self.state.winner == 0)


def play(
    network: Network, mix: TeamMix, config: Config, seed: str
) -> tuple[Batch, dict[str, float]]:
    """With what the log shows of it. Equal arguments give an equal Batch."""
    draws = random.Random(seed)
    noise = np.random.default_rng(draws.getrandbits(64))
    waiting, playing = _battles(mix, config, draws), list[_Battle]()
    steps, scores, turns = [], np.zeros((config.battles, 2), np.float32), []
    while playing := [*playing, *itertools.islice(waiting, AT_ONCE - len(playing))]:
        step, options = _choose(network, playing, noise)
        steps.append(step)
        is_cut = (abs(step.values[:, 0] - 0.5) > DECIDED - 0.5) & (noise.random(len(playing)) < CUT)
        is_over = np.array([*map(_Battle.step, playing, options)])
        for at in np.flatnonzero(is_over | is_cut)[::-1]:
            battle = playing.pop(at)
            scores[battle.number] = battle.score() if is_over[at] else step.values[at]
            turns.append(int(battle.state.turn))

    values = np.concatenate([step.values for step in steps])
    advantages = (_lambda_returns(steps, scores, config.gamma, config.gae_lambda) - values)[:, 1]
    advantages /= advantages.std()
    returns = _lambda_returns(steps, scores, config.gamma, config.value_lambda)
    records = map(np.concatenate, zip(*(step.record for step in steps), strict=True))
    outcomes = _lambda_returns(steps, scores, 1, 1)[:, 0]
    whole = Batch._make([*records, advantages, returns, np.ones_like(advantages)])
    return _sample(whole, (returns - values)[:, 0], config.sampling, noise), {
        "decisions": int(whole.is_asked.sum()),
        "explained_variance": float(1 - np.var(outcomes - values[:, 0]) / np.var(outcomes)),
        "turns": fmean(turns),
        "capped": fmean(each >= TURN_CAP for each in turns),
    }


def _battles(mix: TeamMix, config: Config, draws: random.Random) -> Iterator[_Battle]:
    for number in range(config.battles):
        if number % config.battles_a_pairing == 0:
            builds = [*map(builds_of, mix.pairing())]
        yield _Battle(number, builds, draws)


def _choose(
    network: Network, battles: list[_Battle], noise: np.random.Generator
) -> tuple[_Step, list[list[int]]]:
    """Draw each side's option from the policy."""
    count = len(battles)
    out, truth, is_asked = Writer(2 * WIDTH * count), Truth(count), list[bool]()
    for battle in battles:
        battle.write(out, truth, is_asked)
    judged = network.judge(out.data)
    values = 1 / (1 + np.exp(-network.judge_both(judged, truth.out.data)))

    inputs = np.frombuffer(out.data, np.int8).reshape(count, 2, WIDTH)
    scores = np.where(inputs[..., OPTIONS_AT:] != 0, judged.scores.reshape(count, 2, -1), -1e4)
    scores -= scores.max(2, keepdims=True)
    options = (scores + noise.gumbel(size=scores.shape)).argmax(2)
    drawn = np.take_along_axis(scores, options[..., None], 2)[..., 0]
    record = (
        inputs,
        np.frombuffer(truth.out.data, np.int8).reshape(count, 2, TEAM, TRUTH_WIDTH),
        np.reshape(is_asked, (count, 2)),
        options,
        drawn - np.log(np.exp(scores).sum(2)),
    )
    return _Step(np.array([each.number for each in battles]), values, record), options.tolist()


def _sample(whole: Batch, errors: Floats, rate: float, noise: np.random.Generator) -> Batch:
    """The steps to learn from. Most teach next to nothing, since both sides did the obvious and
    the critic was not surprised. So each is kept with a chance that follows the size of its
    gradient, and weighted to stand for those that are dropped."""
    doubts = (whole.is_asked * np.expm1(whole.log_probs) ** 2).sum(1)
    surprises = (errors / errors.std()) ** 2 + 0.25  # Every step must have some chance.
    sizes = np.sqrt(doubts * whole.advantages**2 + _CRITICS_PART**2 * surprises)
    chances = np.minimum(rate * sizes, 1, dtype=np.float32)
    is_kept = noise.random(whole.steps) < chances
    weighted = whole._replace(weights=chances.mean() / chances)
    return Batch._make(each[is_kept] for each in weighted)


def _lambda_returns(steps: list[_Step], scores: Floats, gamma: float, lambda_: float) -> Floats:
    """The second column is discounted towards a tie, which suits both sides alike."""
    ahead, returns, discounts = scores.copy(), [], np.array([1, gamma], np.float32)
    for step in reversed(steps):
        returns.append(0.5 + discounts * (ahead[step.battles] - 0.5))
        ahead[step.battles] = (1 - lambda_) * step.values + lambda_ * returns[-1]
    return np.concatenate(returns[::-1])
