"""Learning from a Rollout: PPO for the policy, and regression for the value and the critic."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from self_play import Floats, Rollout, Weights
from soap import Soap

from crucible.pilots.net.layout import OPTIONS_AT, WIDTH
from crucible.pilots.net.network import CEILING, SHAPES, Layers

CLIP = 0.25
CRITIC_WEIGHT, VALUE_WEIGHT = 4.0, 1.5
WEIGHT_DECAY = 0.01
AVERAGING = 0.002  # How far the averaged weights move towards the latest, at each update.
AT_ONCE = {"cpu": 512, "cuda": 1 << 20}  # Steps in a pass. On a CPU, more would spill the cache.


def fresh_weights(seed: int) -> Weights:
    draws = np.random.default_rng(seed)

    def matrix(name: str, shape: tuple[int, int]) -> Floats:
        gain = 0.1 if shape[1] == 1 else 0.5 if name == "trunk" else 1.0
        return draws.normal(0, gain / shape[0] ** 0.5, shape).astype(np.float32)

    return {name: matrix(name, shape) for name, shape in SHAPES.items()}


@dataclass(frozen=True)
class Pace:
    rate: float
    entropy: float  # The bonus for keeping options open.
    batch: int  # Steps of battles in one update.


class _TorchLayers(Layers):
    """With no rounding, which has no gradient."""

    def _activate(self, sums: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.hardtanh(sums, 0, CEILING)

    def _relu(self, sums: torch.Tensor) -> torch.Tensor:
        return sums.relu()

    def _split(self, array: torch.Tensor, sizes: list[int], axis: int) -> list[torch.Tensor]:
        return [*array.split(sizes, axis)]


class Learner:
    def __init__(self, weights: Weights, device: str, optimiser: str) -> None:
        self._device = device
        self._weights = {
            name: torch.tensor(matrix, dtype=torch.float32, device=device, requires_grad=True)
            for name, matrix in weights.items()
        }
        self._averaged = {name: matrix.detach().clone() for name, matrix in self._weights.items()}
        self._layers = _TorchLayers(self._weights, torch)
        self._optimiser = Soap(self._weights.values(), rotates=optimiser == "soap")
        self._updates = 0

    def latest(self) -> Weights:
        return {name: each.detach().cpu().numpy().copy() for name, each in self._weights.items()}

    def averaged(self) -> Weights:
        """These play better than the latest, which carry the noise of the last few updates."""
        return {name: each.cpu().numpy().copy() for name, each in self._averaged.items()}

    def snapshot(self, inputs: NDArray[np.int8]) -> dict[str, Any]:
        """The averaged weights, with what they make of some inputs here. Play is tested on that."""
        halved = {name: each.half() for name, each in self._averaged.items()}
        layers = _TorchLayers({name: each.float() for name, each in halved.items()}, torch)
        sample = torch.from_numpy(inputs.reshape(-1, WIDTH)).to(self._device)
        judged = layers.judge(sample)
        outputs = {
            "sample_inputs": sample,
            "sample_scores": judged.scores,
            "sample_value": judged.value,
            "sample_critic": layers.judge_both(judged.trunk),
        }
        return {name: each.cpu().numpy() for name, each in (halved | outputs).items()}

    def learn(self, rollout: Rollout, pace: Pace) -> dict[str, float]:
        """Each step is used once. Returns the means of a few measures."""
        advantages = rollout.advantages / rollout.advantages.std()
        arrays = (rollout.inputs, rollout.is_asked, rollout.options, rollout.log_chances)
        columns = [torch.from_numpy(each).to(self._device) for each in arrays]
        columns += [
            torch.from_numpy(each).to(self._device) for each in (advantages, rollout.returns)
        ]
        totals = Counter[str]()
        for batch in torch.randperm(len(advantages), device=self._device).split(pace.batch):
            for some in batch.split(AT_ONCE[self._device]):
                loss, measures = self._loss(pace, *(each.index_select(0, some) for each in columns))
                (loss * len(some) / len(batch)).backward()
                totals.update({name: float(value) * len(some) for name, value in measures.items()})
            self._update(pace.rate)
        return {name: total / len(advantages) for name, total in totals.items()}

    def _update(self, rate: float) -> None:
        self._updates += 1
        self._optimiser.step(rate * min(self._updates / 60, 1), WEIGHT_DECAY)
        for name, matrix in self._averaged.items():
            matrix.lerp_(self._weights[name].detach(), max(AVERAGING, 8 / (8 + self._updates)))

    def _loss(
        self, pace: Pace, *columns: torch.Tensor
    ) -> tuple[torch.Tensor, dict[str, torch.Tensor]]:
        inputs, is_asked, options, old_log_chances, advantages, returns = columns
        inputs, asked = inputs.reshape(-1, WIDTH), is_asked.reshape(-1).float()
        judged = self._layers.judge(inputs)
        log_chances = judged.scores.masked_fill(inputs[:, OPTIONS_AT:] == 0, -1e4).log_softmax(1)
        change = log_chances.gather(1, options.reshape(-1, 1))[:, 0] - old_log_chances.reshape(-1)
        ratio, gain = change.exp(), torch.stack([advantages, -advantages], 1).reshape(-1)
        policy = torch.minimum(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain)
        entropy = -(log_chances.exp() * log_chances).sum(1)

        error = torch.nn.functional.binary_cross_entropy_with_logits
        own_returns = torch.stack([returns, 1 - returns], 1).reshape(-1)
        value = error(judged.value, own_returns, reduction="none")
        both = self._layers.judge_both(judged.trunk)
        loss = ((VALUE_WEIGHT * value - policy - pace.entropy * entropy) * asked).mean()
        with torch.no_grad():
            measures = {
                "entropy": (entropy * asked).mean(),
                "drift": ((ratio - 1 - change) * asked).mean(),
                "critic": (both.sigmoid() - returns).square().mean(),
                "spread": (returns - 0.5).square().mean(),
            }
        return loss + CRITIC_WEIGHT * error(both, returns), measures
