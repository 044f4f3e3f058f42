"""A training run, in a folder of its own. Stopped at any moment, it goes on to the same weights.

A Batch depends only on its seed and the weights that play it, and each is learnt from in the
order in which it was asked for. So a checkpoint needs no battle, and the count of actors changes
nothing.
"""

import io
import json
import time
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from crucible.util.files import write_atomically
from scripts.train.actors import Actors, Measures
from scripts.train.config import Config
from scripts.train.export import Graphs, graphs_of
from scripts.train.model import Weights
from scripts.train.ppo import Learner
from scripts.train.self_play import Batch

Order = tuple[Graphs, str]  # For a Batch: who plays it, and its seed.

_SHOWN = ("entropy", "approx_kl", "explained_variance", "turns", "decisions_a_second")


class Run:
    def __init__(self, folder: Path, config: Config, weights: Weights, decisions: int) -> None:
        """It starts from `weights`, unless the folder has a checkpoint."""
        self._folder, self._config, self._decisions = folder, config, decisions
        self._learner = Learner(weights, config)
        self._orders = deque[Order]()  # Of the Batches that have not been learnt from.
        self._log: list[Measures] = []  # Since the last checkpoint.
        if (folder / "checkpoint.pt").exists():
            self._load()
        else:
            self._keep({"decisions": decisions, **graphs_of(weights)})

    def train(self, actors: Actors) -> None:
        config, playing = self._config, deque(actors.play(*order) for order in self._orders)
        while self._decisions < config.until * 1e6:
            started, before = time.monotonic(), self._decisions
            graphs = graphs_of(self._learner.latest())
            for number in range(len(self._orders), config.lag + 1):
                self._orders.append((graphs, f"{config.seed} {before} {number}"))
                playing.append(actors.play(*self._orders[-1]))
            self._orders.popleft()
            batch, measures = playing.popleft().get()
            measures |= self._learner.learn(batch, before)
            self._decisions += int(measures.pop("decisions"))
            speed = (self._decisions - before) / (time.monotonic() - started)
            measures["decisions_a_second"] = speed
            self._log.append({"decisions": self._decisions, **measures})

            is_last = self._decisions >= config.until * 1e6
            if is_last or self._has_passed(config.trial_every, before):
                self._try_out(actors, batch)
            if is_last or self._has_passed(config.checkpoint_every, before):
                self._save(batch)

    def _has_passed(self, every: float, before: int) -> bool:
        return self._decisions // (every * 1e6) > before // (every * 1e6)

    def _try_out(self, actors: Actors, batch: Batch) -> None:
        """Against the weights from nearest halfway, which shows what a doubling is still worth."""
        half = self._decisions / 2e6
        earlier = min(self._folder.glob("*M.npz"), key=lambda at: abs(float(at.stem[:-1]) - half))
        rates = actors.try_out(graphs_of(self._learner.averaged()), dict(np.load(earlier)))
        self._keep(self._stored(batch))
        self._log[-1] |= rates
        print(
            f"It wins {rates['against_rules']:.1%} against rules,",
            f"and {rates['against_earlier']:.1%} against {earlier.name}.",
            flush=True,
        )

    def _keep(self, stored: Mapping[str, Any]) -> None:
        _save_arrays(self._folder / f"{self._decisions / 1e6:.0f}M.npz", stored)

    def _stored(self, batch: Batch) -> dict[str, Any]:
        """What a weights file holds."""
        graphs, sample = graphs_of(self._learner.averaged()), self._learner.sample_outputs(batch)
        return {"decisions": self._decisions, **graphs, **sample}

    def _save(self, batch: Batch) -> None:
        _save_arrays(self._folder / "weights.npz", self._stored(batch))
        with (self._folder / "log.jsonl").open("a", encoding="utf-8") as file:
            file.writelines(f"{json.dumps(row)}\n" for row in self._log)
        state = {"decisions": self._decisions, "orders": self._orders}
        data = io.BytesIO()
        torch.save({**state, "learner": self._learner.state_dict()}, data)
        write_atomically(self._folder / "checkpoint.pt", data.getvalue())
        medians = (f"{name} {np.median([row[name] for row in self._log]):.5g}" for name in _SHOWN)
        print(f"{self._decisions / 1e6:.2f}M:", ", ".join(medians), flush=True)
        self._log.clear()

    def _load(self) -> None:
        state = torch.load(self._folder / "checkpoint.pt", map_location="cpu", weights_only=False)
        self._decisions, self._orders = state["decisions"], state["orders"]
        self._learner.load_state_dict(state["learner"])


def _save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    data = io.BytesIO()
    np.savez_compressed(data, **arrays)
    write_atomically(path, data.getvalue())
