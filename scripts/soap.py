"""SOAP, an optimiser: Adam, in the eigenbasis of each matrix's gradients (Vyas et al., 2024).

It costs a small network next to nothing, and gets far more out of each batch than Adam does.
"""

from collections.abc import Iterable

import torch

MOMENTUM, SMOOTHING, BASIS_SMOOTHING = 0.9, 0.99, 0.99
REFRESH = 20  # Steps between renewals of the bases.


class Soap:
    def __init__(self, matrices: Iterable[torch.Tensor], rotates: bool = True) -> None:
        """Unless it `rotates`, it is plain Adam."""
        self._states = [_State(matrix) for matrix in matrices]
        self._rotates, self._steps = rotates, 0

    def step(self, rate: float, decay: float) -> None:
        """Follow the gradients, and clear them."""
        self._steps += 1
        correction = (1 - SMOOTHING**self._steps) ** 0.5 / (1 - MOMENTUM**self._steps)
        with torch.no_grad():
            for state in self._states:
                direction = state.direction()
                state.matrix.mul_(1 - rate * decay).sub_(direction, alpha=rate * correction)
                if self._rotates:
                    state.learn_bases(self._steps)
                state.matrix.grad = None


class _State:
    def __init__(self, matrix: torch.Tensor) -> None:
        self.matrix = matrix
        self._mean, self._square = torch.zeros_like(matrix), torch.zeros_like(matrix)
        self._bases = [torch.eye(size, device=matrix.device) for size in matrix.shape]
        self._covariances = [torch.zeros_like(basis) for basis in self._bases]

    def direction(self) -> torch.Tensor:
        gradient, (left, right) = self.matrix.grad, self._bases
        self._mean.lerp_(gradient, 1 - MOMENTUM)
        self._square.lerp_((left.T @ gradient @ right).square(), 1 - SMOOTHING)
        return left @ (left.T @ self._mean @ right / (self._square.sqrt() + 1e-8)) @ right.T

    def learn_bases(self, steps: int) -> None:
        gradient = self.matrix.grad
        for side, product in enumerate((gradient @ gradient.T, gradient.T @ gradient)):
            covariance = self._covariances[side].lerp_(product, 1 - BASIS_SMOOTHING)
            if steps % REFRESH == 1:
                # One step of orthogonal iteration, with the largest directions first.
                image = covariance @ self._bases[side] + 1e-20 * self._bases[side]
                order = (self._bases[side] * image).sum(0).argsort(descending=True)
                self._square = self._square.index_select(side, order)
                self._bases[side] = torch.linalg.qr(image[:, order].double()).Q.float()
