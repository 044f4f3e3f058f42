"""Fit the value of `search` to self-play: python scripts/fit_value.py BACKUP

`rules` plays both sides, and now and then an action is taken at random, so that the value also
learns what the mistakes that a search must try will cost. A position's target is a blend of the
outcome and of the values of the positions that followed it (TD-lambda), which is far less noisy.
"""

import json
import random
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import team_pool
from mypy_extensions import u64
from scipy import signal
from value_network import Array, Network

from crucible import Team
from crucible.arena.bout import Bout, Seat
from crucible.dex.view import Ask
from crucible.engine import turn
from crucible.engine.choices import legal_actions
from crucible.pilots.search.survey import HALF_WIDTH, Survey

OUT = Path(__file__).parents[1] / "crucible" / "pilots" / "search" / "value.json"
BATTLES, IN_A_ROW = 100_000, 4
TURN_CAP = 200
AT_RANDOM = 0.05
FOR_A_POKEMON, FOR_BOTH = 32, 48  # The widths of the two layers.
LAMBDAS = (0.95, 0.85, 0.8, 0.7, 0.7, 0.7)  # One for each pass over the battles.
PACE, BATCH = 0.004, 512


@dataclass(frozen=True)
class Battles:
    positions: Array  # One battle after another.
    lengths: Array
    outcomes: Array  # For player 1.


def main() -> None:
    parser = team_pool.parser(__doc__)
    parser.add_argument("--battles", type=int, default=BATTLES)
    arguments = parser.parse_args()
    kinds = team_pool.pool(arguments.backup)
    taught, tested = play(kinds, arguments.battles, "taught"), play(kinds, 4000, "tested")
    network = Network(FOR_A_POKEMON, FOR_BOTH, np.random.default_rng(0))
    train(network, taught, tested)
    layers = (
        f'"{name}": {json.dumps(each, separators=(",", ":"))}'
        for name, each in network.rounded().items()
    )
    OUT.write_text("{\n" + ",\n".join(layers) + "\n}\n", encoding="utf-8")


def play(kinds: team_pool.Pool, count: int, seed: str) -> Battles:
    draws = random.Random(seed)
    pairings = [team_pool.pairing(kinds, draws) for _ in range(count // IN_A_ROW)]
    with ProcessPoolExecutor() as workers:
        played = [one for some in workers.map(_series, pairings, chunksize=50) for one in some]
    positions = np.frombuffer(b"".join(each for each, _ in played), np.uint8)
    lengths = np.array([len(each) // (2 * HALF_WIDTH) for each, _ in played])
    outcomes = np.array([outcome for _, outcome in played])
    return Battles(positions.reshape(-1, 2 * HALF_WIDTH), lengths, outcomes)


def train(network: Network, taught: Battles, tested: Battles) -> None:
    draws, count = np.random.default_rng(0), len(taught.positions)
    for number, blend in enumerate(LAMBDAS):
        targets = _targets(taught, _values(network, taught), blend)
        order = draws.permutation(count)
        for start in range(0, count, BATCH):
            batch, done = order[start : start + BATCH], (number + start / count) / len(LAMBDAS)
            network.learn(taught.positions[batch], targets[batch], PACE * (1.01 - done))
        outcomes = np.repeat(tested.outcomes, tested.lengths)
        explained = 1 - np.mean((_values(network, tested) - outcomes) ** 2) / np.mean(outcomes**2)
        print(f"Pass {number + 1}: it explains {explained:.1%} of other outcomes", flush=True)


def _series(pairing: tuple[Team, Team, int]) -> list[tuple[bytes, float]]:
    first, second, seed = pairing
    bout, draws, played = Bout(first, second, TURN_CAP), random.Random(seed), []
    battle, survey = bout.battle, Survey(bout.battle)
    for _ in range(IN_A_ROW):
        dice, one, other = (u64(draws.getrandbits(60)) for _ in range(3))
        bout.begin(dice, one, other, False)
        while not battle.is_over():
            if battle.p1.ask is Ask.TURN:
                survey.take()
            turn.step(battle, _action(bout.p1, draws), _action(bout.p2, draws))
        played.append((survey.hand_over(), (1.0, -1.0, 0.0)[battle.winner]))
    return played


def _action(seat: Seat, draws: random.Random) -> int:
    if seat.side.ask is None:
        return -1
    chosen = seat.choose()
    if draws.random() > AT_RANDOM:
        return chosen
    legal = legal_actions(seat.side)
    return draws.choice([action for action in range(10) if legal >> action & 1])


def _values(network: Network, battles: Battles) -> Array:
    starts = range(0, len(battles.positions), BATCH)
    return np.concatenate([network.judge(battles.positions[at : at + BATCH]) for at in starts])


def _targets(battles: Battles, values: Array, blend: float) -> Array:
    targets = []
    own_values = np.split(values, np.cumsum(battles.lengths)[:-1])
    for own, outcome in zip(own_values, battles.outcomes, strict=True):
        backwards = np.append(outcome, (1 - blend) * own[:0:-1])
        targets.append(signal.lfilter([1], [1, -blend], backwards)[::-1])
    return np.concatenate(targets).astype(np.float32)


if __name__ == "__main__":
    main()
