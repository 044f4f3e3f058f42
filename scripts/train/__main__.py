"""Train `net` by self-play: python -m scripts.train DATA

It goes on from the checkpoint in --out, or else from the shipped weights. It needs the `train`
extra. docs/training.md has more.
"""

import argparse
import shutil
from pathlib import Path

import numpy as np

from crucible.run.checks import usable_cores
from scripts import WEIGHTS
from scripts.train import export, model
from scripts.train.actors import Actors
from scripts.train.config import LONG_RUN, read_config
from scripts.train.teams import TrainingTeams


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, nargs="?", metavar="DATA", help="without it, only our own Teams play")
    add("--out", type=Path, default=Path("build/net"), help="the run's folder")
    add("--config", type=Path, default=LONG_RUN, help="for a new run, which keeps a copy")
    add("--start", type=Path, default=WEIGHTS, help="the weights that a new run goes on from")
    add("--fresh", action="store_true", help="start a new run from random weights")
    add("--actors", type=int, default=usable_cores(), help="it changes only the speed")
    return parser.parse_args()


def main() -> None:
    given = options()
    import torch

    from scripts.train.run import Run

    torch.set_num_threads(1)
    given.out.mkdir(parents=True, exist_ok=True)
    if not (given.out / "checkpoint.pt").exists():
        shutil.copyfile(given.config, given.out / "config.toml")
    config = read_config(given.out / "config.toml")
    if given.fresh:
        run = Run(given.out, config, model.fresh_weights(config.seed), 0)
    else:
        stored = np.load(given.start)
        run = Run(given.out, config, export.weights_of(stored), int(stored["decisions"]))
    with Actors(TrainingTeams.gather(given.data), config, given.actors) as actors:
        run.train(actors)
    print(f"To ship the weights: python -m scripts.train.refit DATA {given.out / 'weights.npz'}")


if __name__ == "__main__":
    main()
