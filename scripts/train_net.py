"""Train `net` by self-play: python scripts/train_net.py DATA --minutes 60

It goes on from the shipped weights, unless it is given others or --fresh. Actors play on the CPU,
and the learner uses a GPU if there is one. It needs the `train` extra. docs/training.md has more.
"""

import argparse
import gc
import itertools
import multiprocessing
import os
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.queues import Queue
from pathlib import Path
from typing import Any

import numpy as np
import real_teams
from mypy_extensions import u64
from real_teams import RealTeams
from self_play import Rollout, SelfPlay, Weights
from training_teams import Dealer, written_teams

from crucible import Team
from crucible.arena.bout import Bout, choose_together
from crucible.engine.state import TIE
from crucible.pilots.net.network import Network
from crucible.pilots.registry import RULES, net_with

SHIPPED = Path(__file__).parents[1] / "crucible" / "pilots" / "net" / "weights.npz"
BATTLES, STEPS = 384, 48  # A Rollout is this many steps of this many battles.
TRIAL_BATTLES = 2000


@dataclass(frozen=True)
class Job:
    """What an actor needs."""

    real: RealTeams
    written: list[Team]
    latest: Path
    trace: float
    value_trace: float


def options() -> argparse.Namespace:
    parser = real_teams.parser(__doc__)
    add = parser.add_argument
    add("--minutes", type=float, default=60)
    add("--start", type=Path, default=SHIPPED, help="the weights to go on from")
    add("--fresh", action="store_true", help="start from random weights")
    add("--out", type=Path, default=Path("build/net"), help="a folder for the checkpoints")
    add("--seed", type=int, default=0)
    add("--actors", type=int, default=max((os.cpu_count() or 2) - 1, 1))
    add("--rate", type=float, nargs=2, default=[3e-4, 5e-5], metavar=("FIRST", "LAST"))
    add("--entropy", type=float, nargs=2, default=[0.02, 0.01], metavar=("FIRST", "LAST"))
    add("--batch", type=int, default=2048, help="steps of battles in an update")
    add("--trace", type=float, default=0.75, help="λ, for the advantages")
    add("--value-trace", type=float, default=0.85, help="λ, for the value's targets")
    add("--optimiser", choices=["soap", "adam"], default="soap")
    add("--trial-every", type=float, default=5, help="million decisions between checkpoints")
    return parser.parse_args()


def main() -> None:
    given = options()
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    import ppo
    import torch

    weights = ppo.fresh_weights(given.seed) if given.fresh else load(given.start)
    decisions = 0 if given.fresh else int(np.load(given.start)["decisions"])
    learner = ppo.Learner(weights, "cuda" if torch.cuda.is_available() else "cpu", given.optimiser)
    given.out.mkdir(parents=True, exist_ok=True)
    real = RealTeams.from_folder(given.data)
    job = Job(real, written_teams(), given.out / "latest.npz", given.trace, given.value_trace)
    save(job.latest, weights, decisions)

    spawning = multiprocessing.get_context("spawn")
    rollouts: Queue[Rollout] = spawning.Queue(1)
    trials: Queue[Path] = spawning.Queue()
    for number in range(given.actors):
        seed = f"{given.seed} {decisions} {number}"
        spawning.Process(target=act, args=(job, seed, rollouts, trials), daemon=True).start()

    started, every = time.monotonic(), round(given.trial_every * 1e6)
    while (done := (time.monotonic() - started) / (60 * given.minutes)) < 1:
        rollout = rollouts.get()
        rate, entropy = (np.interp(done, [0, 1], ends) for ends in (given.rate, given.entropy))
        measures = learner.learn(rollout, ppo.Pace(float(rate), float(entropy), given.batch))
        before, decisions = decisions, decisions + int(rollout.is_asked.sum())
        save(job.latest, learner.latest(), decisions)
        shown = " ".join(f"{name} {value:.4f}" for name, value in measures.items())
        turns, seconds = np.mean(rollout.turns or [0]), time.monotonic() - started
        print(f"{seconds:.0f} s, {decisions / 1e6:.2f}M: turns {turns:.0f} {shown}", flush=True)
        if decisions // every > before // every:
            checkpoint = given.out / f"{decisions // every * given.trial_every:g}M.npz"
            save(checkpoint, learner.averaged(), decisions, np.float16)
            trials.put(checkpoint)
    save(given.out / "weights.npz", learner.averaged(), decisions, np.float16)
    trial(given.out / "weights.npz", real.modern)
    print(f"To ship them, copy {given.out / 'weights.npz'} to {SHIPPED}.")


def act(job: Job, seed: str, rollouts: "Queue[Rollout]", trials: "Queue[Path]") -> None:
    play = SelfPlay(Dealer(job.real, job.written, seed), seed, BATTLES)
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    while True:
        rollouts.put(play.play(load(job.latest), STEPS, job.trace, job.value_trace))
        if not trials.empty():
            trial(trials.get(), job.real.modern)


def trial(checkpoint: Path, teams: Sequence[Team]) -> None:
    """Against `rules`, on expert Teams that it trains on. The test Teams are left for the end."""
    net, draws = net_with(Network(load(checkpoint))), random.Random("trial")
    score = 0.0
    for _ in range(TRIAL_BATTLES // 100):
        pairings = [draws.sample(teams, 2) for _ in range(50)]
        sides = itertools.product(pairings, ((net, RULES), (RULES, net)))
        every = bouts = [Bout(one, other, 500, *pilots) for (one, other), pilots in sides]
        for bout in bouts:
            dice, first, second = (u64(draws.getrandbits(62)) for _ in range(3))
            bout.begin(dice, first, second, False)
        while bouts := [bout for bout in bouts if not bout.battle.is_over()]:
            choose_together(bouts)
            for bout in bouts:
                bout.advance()
        for bout in every:
            winner = bout.battle.winner
            score += 0.5 if winner == TIE else bout.policies[winner] is net
    print(f"{checkpoint.name} against rules: {score / TRIAL_BATTLES:.1%}", flush=True)


def load(path: Path) -> Weights:
    with np.load(path) as file:
        return {name: file[name].astype(np.float32) for name in file if name != "decisions"}


def save(path: Path, weights: Weights, decisions: int, kind: type = np.float32) -> None:
    draft = path.with_suffix(".draft.npz")
    arrays: dict[str, Any] = {name: each.astype(kind) for name, each in weights.items()}
    np.savez(draft, decisions=decisions, **arrays)
    draft.replace(path)


if __name__ == "__main__":
    main()
