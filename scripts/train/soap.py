"""SOAP, an optimiser: Adam, in the eigenbasis of each matrix's gradients (Vyas et al., 2024).

It gets far more out of each batch than Adam does.
"""

import torch

MOMENTUM, SMOOTHING, BASIS_SMOOTHING = 0.9, 0.99, 0.99
REFRESH = 20  # Steps between renewals of the bases.


class Soap(torch.optim.Optimizer):  # type: ignore[misc]
    """For matrices. Its products are taken at the `precision` of its one group."""

    def __init__(self, matrices: list[torch.Tensor], weight_decay: float, precision: torch.dtype):
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})
        self._precision = precision

    def step(self) -> None:
        [group] = self.param_groups
        for matrix in group["params"]:
            state = self.state[matrix] = self.state[matrix] or _fresh_state(matrix)
            state["step"] += 1
            steps, gradient = state["step"], matrix.grad
            correction = (1 - SMOOTHING**steps) ** 0.5 / (1 - MOMENTUM**steps)
            direction = self._direction(state, gradient)
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.sub_(direction, alpha=group["lr"] * correction)
            self._learn_bases(state, gradient.to(self._precision))

    def _direction(self, state: dict[str, torch.Tensor], gradient: torch.Tensor) -> torch.Tensor:
        left, right = (state[f"basis {side}"].to(self._precision) for side in (0, 1))

        def rotated(matrix: torch.Tensor) -> torch.Tensor:
            return (left.T @ matrix.to(self._precision) @ right).float()

        state["mean"].lerp_(gradient, 1 - MOMENTUM)
        state["square"].lerp_(rotated(gradient).square(), 1 - SMOOTHING)
        scaled = rotated(state["mean"]) / (state["square"].sqrt() + 1e-8)
        return (left @ scaled.to(self._precision) @ right.T).float()

    def _learn_bases(self, state: dict[str, torch.Tensor], gradient: torch.Tensor) -> None:
        for side, product in enumerate((gradient @ gradient.T, gradient.T @ gradient)):
            covariance = state[f"covariance {side}"].lerp_(product.float(), 1 - BASIS_SMOOTHING)
            if state["step"] % REFRESH == 1:
                # One step of orthogonal iteration, with the largest directions first.
                basis = state[f"basis {side}"]
                image = covariance @ basis + 1e-20 * basis
                order = (basis * image).sum(0).argsort(descending=True)
                state["square"] = state["square"].index_select(side, order)
                basis.copy_(torch.linalg.qr(image[:, order].double()).Q)


def _fresh_state(matrix: torch.Tensor) -> dict[str, torch.Tensor | int]:
    state = {"step": 0, "mean": torch.zeros_like(matrix), "square": torch.zeros_like(matrix)}
    for side, size in enumerate(matrix.shape):
        state[f"basis {side}"] = torch.eye(size, device=matrix.device)
        state[f"covariance {side}"] = torch.zeros(size, size, device=matrix.device)
    return state
