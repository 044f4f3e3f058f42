"""Train `net` by self-play: python scripts/train_net.py DATA --minutes 60

It goes on from the shipped weights, unless it is given others or --fresh. Actors play on the CPU,
and the learner uses a GPU if there is one. It needs the `train` extra. docs/training.md has more.
"""

import argparse
import os
import time
from pathlib import Path
from typing import Any

import numpy as np
import real_teams
from actors import Actors, Job
from real_teams import RealTeams
from self_play import Weights
from training_teams import written_teams

from crucible.pilots.net.network import SHAPES

SAMPLES = 32  # Positions whose outputs are stored with the weights.
SHIPPED = Path(__file__).parents[1] / "crucible" / "pilots" / "net" / "weights.npz"


def options() -> argparse.Namespace:
    parser = real_teams.parser(__doc__)
    add = parser.add_argument
    add("--minutes", type=float, default=60)
    add("--start", type=Path, default=SHIPPED, help="the weights to go on from")
    add("--fresh", action="store_true", help="start from random weights")
    add("--out", type=Path, default=Path("build/net"), help="a folder for the checkpoints")
    add("--seed", type=int, default=0)
    add("--actors", type=int, default=os.cpu_count())
    add("--rate", type=float, nargs=2, default=[6e-4, 3e-5], metavar=("FIRST", "LAST"))
    add("--entropy", type=float, nargs=2, default=[0.04, 0.02], metavar=("FIRST", "LAST"))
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
    job = Job(RealTeams.from_folder(given.data), written_teams(), given.trace, given.value_trace)
    actors = Actors(job, given.actors, f"{given.seed} {decisions}", weights)

    started, every = time.monotonic(), round(given.trial_every * 1e6)
    while (done := (time.monotonic() - started) / (60 * given.minutes)) < 1:
        rollout = actors.next_rollout(learner.latest())
        rate, entropy = (np.interp(done, [0, 1], ends) for ends in (given.rate, given.entropy))
        measures = learner.learn(rollout, ppo.Pace(float(rate), float(entropy), given.batch))
        before, decisions = decisions, decisions + int(rollout.is_asked.sum())
        snapshot = learner.snapshot(rollout.inputs[-SAMPLES:])
        save(given.out / "weights.npz", snapshot, decisions)
        shown = " ".join(f"{name} {value:.4f}" for name, value in measures.items())
        turns, seconds = np.mean(rollout.turns or [0]), time.monotonic() - started
        print(f"{seconds:.0f} s, {decisions / 1e6:.2f}M: turns {turns:.0f} {shown}", flush=True)
        if decisions // every > before // every:
            name = f"{decisions // every * given.trial_every:g}M"
            save(given.out / f"{name}.npz", snapshot, decisions)
            actors.try_out(name, learner.averaged())
    actors.try_out("At the end", learner.averaged(), wait=True)
    print(f"To ship the weights, copy {given.out / 'weights.npz'} to {SHIPPED}.")


def load(path: Path) -> Weights:
    with np.load(path) as file:
        return {name: file[name].astype(np.float32) for name in SHAPES}


def save(path: Path, snapshot: dict[str, Any], decisions: int) -> None:
    draft = path.with_suffix(".draft.npz")
    np.savez_compressed(draft, decisions=decisions, **snapshot)
    draft.replace(path)


if __name__ == "__main__":
    main()
