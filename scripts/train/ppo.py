"""Learning from a Batch: PPO for the policy, and regression for the forecasts and the critic."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss

from crucible.pilots.net.layout import MOVES, OPTIONS_AT
from scripts.train import model
from scripts.train.config import Config, scheduled
from scripts.train.model import CEILING, STEP, Weights
from scripts.train.self_play import Batch
from scripts.train.soap import Soap

Matrices = Mapping[str, torch.Tensor]
Measures = dict[str, torch.Tensor]

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_AT_ONCE = 256  # Steps in a pass. More would spill a CPU's cache.
_HAS_BFLOAT16 = DEVICE == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16")
_PRECISION = torch.bfloat16 if _HAS_BFLOAT16 else torch.float32
_SAMPLES = 32  # Steps whose outputs are stored with the weights.


class TorchLayers:
    """With the weights rounded as in play. Activations are not, since that has no gradient."""

    def __init__(self, weights: Weights, precision: torch.dtype) -> None:
        self.matrices = {}
        for name, matrix in weights.items():
            is_output = matrix.shape[1] <= 2  # Its sums need more digits than bfloat16 has.
            played = torch.from_numpy(np.multiply(*model.quantised(matrix)))
            played = played.to(DEVICE, torch.float32 if is_output else precision)
            self.matrices[name] = played.requires_grad_()

    def linear(self, name: str, inputs: torch.Tensor) -> torch.Tensor:
        matrix = self.matrices[name]
        return inputs.to(matrix.dtype) @ (matrix if inputs.is_floating_point() else matrix * STEP)

    def activate(self, sums: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.hardtanh(sums, 0, CEILING)

    def join(self, parts: Sequence[torch.Tensor]) -> torch.Tensor:
        return torch.cat(parts, 1)

    def judge(self, steps: Batch) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The scores and the forecasts of each side in turn, and the critic's odds."""
        scores, forecasts, trunk, team = model.policy(self, steps.inputs.flatten(0, 1))
        return scores, forecasts, model.critic(self, trunk, team, steps.truth.flatten(0, 1))


class Learner:
    def __init__(self, weights: Weights, config: Config) -> None:
        self._config = config
        self._latest = {name: torch.tensor(each, device=DEVICE) for name, each in weights.items()}
        self._averaged = {name: each.clone() for name, each in self._latest.items()}
        self._optimiser = Soap([*self._latest.values()], config.weight_decay, _PRECISION)
        self._updates = 0

    def latest(self) -> Weights:
        return _as_weights(self._latest)

    def averaged(self) -> Weights:
        """These play better than the latest, which carry the noise of the last few updates."""
        return _as_weights(self._averaged)

    def sample_outputs(self, batch: Batch) -> dict[str, NDArray[Any]]:
        """What the averaged weights make of a few steps here. Play is tested against that."""
        some = _select(_as_tensors(batch), torch.linspace(0, batch.steps - 1, _SAMPLES).long())
        with torch.no_grad():
            scores, forecasts, odds = TorchLayers(self.averaged(), torch.float32).judge(some)
        sample = {"inputs": some.inputs, "truth": some.truth}
        sample |= {"scores": scores, "forecasts": forecasts, "odds": odds}
        return {f"sample_{name}": each.cpu().numpy() for name, each in sample.items()}

    def learn(self, batch: Batch, decisions: int) -> dict[str, float]:
        """`decisions` have been learnt from so far. Returns what the log shows."""
        config, totals = self._config, Counter[str]()
        learning_rate = scheduled(config.learning_rate, decisions)
        ent_coef = scheduled(config.ent_coef, decisions)
        steps = _as_tensors(batch)
        draws = np.random.default_rng([config.seed, decisions])
        minibatches = [
            minibatch
            for _ in range(config.update_epochs)
            for minibatch in _minibatches(draws.permutation(batch.steps), config.minibatch_size)
        ]
        passes = sum(map(len, minibatches))
        for minibatch in minibatches:
            layers = TorchLayers(self.latest(), _PRECISION)
            for some in minibatch:
                loss, measures = self._loss(layers, _select(steps, some), ent_coef)
                self._add_gradients(loss / len(minibatch), layers)
                totals.update({name: float(each) / passes for name, each in measures.items()})
            self._update(learning_rate)
        return {"learning_rate": learning_rate, "ent_coef": ent_coef, **totals}

    def state_dict(self) -> dict[str, Any]:
        weights = {"latest": self._latest, "averaged": self._averaged}
        return {**weights, "optimiser": self._optimiser.state_dict(), "updates": self._updates}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name in self._latest:
            self._latest[name].copy_(state["latest"][name])
            self._averaged[name].copy_(state["averaged"][name])
        self._optimiser.load_state_dict(state["optimiser"])
        self._updates = state["updates"]

    def _loss(
        self, layers: TorchLayers, steps: Batch, ent_coef: float
    ) -> tuple[torch.Tensor, Measures]:
        config, weights = self._config, (steps.is_asked * steps.weights[:, None]).flatten()
        scores, forecasts, odds = layers.judge(steps)

        def mean(values: torch.Tensor) -> torch.Tensor:
            return (values * weights).sum() / weights.sum()

        is_barred = steps.inputs.flatten(0, 1)[:, OPTIONS_AT:] == 0
        log_probs = scores.masked_fill(is_barred, -1e4).log_softmax(1)
        log_ratio = log_probs.gather(1, steps.options.view(-1, 1))[:, 0] - steps.log_probs.flatten()
        ratio, advantages = log_ratio.exp(), _for_each_side(steps.advantages, -steps.advantages)
        clipped = ratio.clamp(1 - config.clip_coef, 1 + config.clip_coef)
        policy_loss = -mean(torch.minimum(ratio * advantages, clipped * advantages))
        entropy = -mean((log_probs.exp() * log_probs).sum(1))

        foe_switches = ((steps.options >= MOVES) & steps.is_asked).flip(1).flatten()
        wins = _for_each_side(steps.returns[:, 0], 1 - steps.returns[:, 0])
        errors = log_loss(forecasts, torch.stack([wins, foe_switches], 1), reduction="none")
        value_loss, foe_switch_loss = mean(errors[:, 0]), mean(errors[:, 1])
        critic_loss = log_loss(odds, steps.returns, steps.weights[:, None])

        loss = policy_loss - ent_coef * entropy + config.vf_coef * value_loss
        loss = loss + config.critic_coef * critic_loss + config.foe_switch_coef * foe_switch_loss
        with torch.no_grad():
            return loss, {
                "policy_loss": policy_loss.detach(),
                "value_loss": value_loss.detach(),
                "critic_loss": critic_loss.detach(),
                "foe_switch_loss": foe_switch_loss.detach(),
                "entropy": entropy.detach(),
                "approx_kl": mean(ratio - 1 - log_ratio),
                "clipfrac": mean(ratio != clipped),
            }

    def _add_gradients(self, loss: torch.Tensor, layers: TorchLayers) -> None:
        """Those of the rounded weights count as those of the latest."""
        gradients = torch.autograd.grad(loss, [*layers.matrices.values()])
        for matrix, gradient in zip(self._latest.values(), gradients, strict=True):
            matrix.grad = gradient.float() if matrix.grad is None else matrix.grad.add_(gradient)

    def _update(self, learning_rate: float) -> None:
        self._updates += 1
        warmth = min(self._updates / self._config.warmup_updates, 1)
        self._optimiser.param_groups[0]["lr"] = learning_rate * warmth
        self._optimiser.step()
        self._optimiser.zero_grad()
        share = max(self._config.averaging, 8 / (8 + self._updates))
        for name, matrix in self._averaged.items():
            matrix.lerp_(self._latest[name], share)


def _minibatches(order: NDArray[np.int64], size: int) -> list[Sequence[torch.Tensor]]:
    """Each is a few passes, which a GPU takes as one. A pass of a new length would have torch
    compile new code, so the steps that do not fill one are left out."""
    at_once = min(_AT_ONCE, size)
    passes = torch.from_numpy(order).split(at_once)[: max(len(order) // at_once, 1)]
    count = min(max(round(len(order) / size), 1), len(passes))
    minibatches = [passes[first::count] for first in range(count)]
    return [[torch.cat(each)] if DEVICE == "cuda" else each for each in minibatches]


def _as_weights(matrices: Matrices) -> Weights:
    return {name: each.cpu().numpy().copy() for name, each in matrices.items()}


def _as_tensors(batch: Batch) -> Batch:
    return Batch(*(torch.from_numpy(each).to(DEVICE) for each in batch))


def _select(steps: Batch, some: torch.Tensor) -> Batch:
    return Batch(*(each.index_select(0, some.to(DEVICE)) for each in steps))


def _for_each_side(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    return torch.stack([first, second], 1).flatten()
